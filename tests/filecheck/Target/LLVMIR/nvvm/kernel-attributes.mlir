// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK: define ptx_kernel void @bounded(ptr byval(i64) "nvvm.grid_constant" %0) #0
llvm.func @bounded(%p: !llvm.ptr {llvm.byval = i64, nvvm.grid_constant}) attributes {
    nvvm.kernel, nvvm.maxntid = array<i32: 64, 2>, nvvm.minctasm = 4, nvvm.maxnreg = 40,
    nvvm.cluster_max_blocks = 8} {
  llvm.return
}

// CHECK: define ptx_kernel void @exact() #1
llvm.func @exact() attributes {nvvm.kernel, nvvm.reqntid = array<i32: 32, 4, 1>,
    nvvm.cluster_dim = array<i32: 2, 1, 1>, nvvm.blocksareclusters} {
  llvm.return
}

// CHECK: #0 = { "nvvm.maxclusterrank"="8" "nvvm.maxnreg"="40" "nvvm.maxntid"="64,2" "nvvm.minctasm"="4" }
// CHECK: #1 = { "nvvm.blocksareclusters" "nvvm.cluster_dim"="2,1,1" "nvvm.reqntid"="32,4,1" }
