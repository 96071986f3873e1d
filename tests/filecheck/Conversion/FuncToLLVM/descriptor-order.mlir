// RUN: xgpu-opt %s --convert-func-to-llvm | FileCheck %s

// A descriptor is made only if it is needed, and before those that were needed earlier.
// CHECK-LABEL: llvm.func @two_of_three(
// CHECK-NEXT: llvm.mlir.poison
// CHECK-NEXT: llvm.insertvalue %arg6,
// CHECK-NOT: llvm.insertvalue %arg3,
// CHECK: llvm.insertvalue %arg0,
// CHECK-NOT: llvm.insertvalue %arg3,
// CHECK: llvm.call @take
func.func @two_of_three(%a: memref<f32>, %unused: memref<f32>, %c: memref<f32>) {
  call @take(%a, %c) : (memref<f32>, memref<f32>) -> ()
  return
}
func.func private @take(memref<f32>, memref<f32>)
