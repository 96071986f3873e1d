// RUN: xgpu-opt %s --gpu-launch-sink-index-computations | FileCheck %s

// A size is sunk only if the launch uses its buffer anyway.
// CHECK-LABEL: func.func @sizes(
// CHECK-SAME: %[[USED:.*]]: memref<?xindex>, %[[UNUSED:.*]]: memref<?xindex>,
// CHECK: %[[OUTSIDE:.*]] = memref.dim %[[UNUSED]]
// CHECK: gpu.launch
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0
// CHECK-NEXT: %[[INSIDE:.*]] = memref.dim %[[USED]], %[[ZERO]]
// CHECK-NEXT: memref.store %[[INSIDE]], %[[USED]][%[[OUTSIDE]]]
func.func @sizes(%used: memref<?xindex>, %unused: memref<?xindex>, %n: index) {
  %zero = arith.constant 0 : index
  %0 = memref.dim %used, %zero : memref<?xindex>
  %1 = memref.dim %unused, %zero : memref<?xindex>
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    memref.store %0, %used[%1] : memref<?xindex>
    gpu.terminator
  }
  return
}
