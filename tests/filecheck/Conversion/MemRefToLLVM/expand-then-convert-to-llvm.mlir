// RUN: xgpu-opt %s --expand-strided-metadata --finalize-memref-to-llvm --lower-affine --convert-arith-to-llvm | FileCheck %s

// CHECK-LABEL: @row
// CHECK: llvm.mul %{{.*}} overflow<nsw>
// CHECK: llvm.mlir.poison
// CHECK: llvm.load
// CHECK-NOT: memref.
func.func @row(%m: memref<?x24xf32>, %i: index) -> f32 {
  %row = memref.subview %m[%i, 0] [1, 24] [1, 1] : memref<?x24xf32> to memref<24xf32, strided<[1], offset: ?>>
  %x = memref.load %row[%i] : memref<24xf32, strided<[1], offset: ?>>
  return %x : f32
}
