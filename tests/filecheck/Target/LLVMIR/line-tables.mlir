// RUN: xgpu-translate --mlir-to-llvmir --line-tables %s | %llc -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s
// RUN: xgpu-translate --mlir-to-llvmir --line-tables %s | %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 | FileCheck %s
// REQUIRES: llvm
// UNSUPPORTED: mlir-oracle
// MLIR makes line tables in a pass of its own.

// CHECK-NOT: sm_90, debug
// CHECK: .loc {{[0-9]+}} 12 3
// CHECK: .loc {{[0-9]+}} 40 7
llvm.func @copy(%from: !llvm.ptr<1>, %to: !llvm.ptr<1>) {
  %0 = llvm.load %from : !llvm.ptr<1> -> i32 loc("copy.py":12:3)
  llvm.store %0, %to : i32, !llvm.ptr<1> loc(callsite("a \"b\".py":40:7 at "copy.py":13:3))
  llvm.return loc(unknown)
}
