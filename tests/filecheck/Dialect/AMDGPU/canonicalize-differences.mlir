// RUN: xgpu-opt %s --canonicalize | FileCheck %s
// MLIR takes the first to be out of bounds, and the second to differ from null.
// UNSUPPORTED: mlir-oracle

// CHECK-LABEL: @strided(
// CHECK: amdgpu.raw_buffer_load
func.func @strided(%m: memref<4xf32, strided<[8]>>) -> f32 {
  %i = arith.constant 3 : i32
  %0 = amdgpu.raw_buffer_load %m[%i] : memref<4xf32, strided<[8]>>, i32 -> f32
  return %0 : f32
}

// CHECK-LABEL: @stack(
// CHECK: llvm.icmp
llvm.func @stack(%n: i32) -> i1 {
  %slot = llvm.alloca %n x i8 : (i32) -> !llvm.ptr<5>
  %zero = llvm.mlir.zero : !llvm.ptr<5>
  %0 = llvm.icmp "eq" %slot, %zero : !llvm.ptr<5>
  llvm.return %0 : i1
}
