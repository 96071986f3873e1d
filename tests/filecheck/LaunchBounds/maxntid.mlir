// RUN: xgpu-opt %s --convert-gpu-to-nvvm | FileCheck %s
// RUN: xgpu compile %s --target sm_90 --no-optimize --emit llvm | FileCheck %s --check-prefix=LLVM
// RUN: xgpu compile %s --target sm_90 --no-optimize | FileCheck %s --check-prefix=PTX
// UNSUPPORTED: mlir-oracle

gpu.module @kernels {
  // CHECK: @known() {{.*}}nvvm.maxntid = array<i32: 16, 4, 2>
  // LLVM: define ptx_kernel void @known() #[[KNOWN:[0-9]+]]
  // PTX: .entry known()
  // PTX-NEXT: .maxntid 16, 4, 2
  gpu.func @known() kernel attributes {known_block_size = array<i32: 16, 4, 2>} { gpu.return }

  // CHECK: @discardable() {{.*}}nvvm.maxntid = array<i32: 96, 1, 1>
  // PTX: .entry discardable()
  // PTX-NEXT: .maxntid 96, 1, 1
  gpu.func @discardable() kernel attributes {gpu.known_block_size = array<i32: 96, 1, 1>} { gpu.return }

  // CHECK: @list() {{.*}}nvvm.maxntid = array<i32: 160, 1, 1>
  // PTX: .entry list()
  // PTX-NEXT: .maxntid 160, 1, 1
  gpu.func @list() kernel attributes {nvvm.maxntid = [160 : i32, 1 : i32, 1 : i32]} { gpu.return }

  // PTX: .entry required()
  // PTX-NEXT: .reqntid 64, 1, 1
  // PTX-NOT: .maxntid
  gpu.func @required() kernel attributes {known_block_size = array<i32: 64, 1, 1>, nvvm.reqntid = array<i32: 64, 1, 1>} { gpu.return }
}

// LLVM: attributes #[[KNOWN]] = {{.*}}"nvvm.maxntid"="16,4,2"
