// RUN: xgpu-opt %s --gpu-decompose-memrefs | FileCheck %s

// CHECK-DAG: #[[ROW:.*]] = affine_map<()[s0, s1, s2] -> (s0 * s1 + s2)>
// CHECK-DAG: #[[TRIPLE:.*]] = affine_map<()[s0] -> (s0 * 3)>
// CHECK: func.func @decompose
// CHECK-DAG: %[[IN:.*]], %{{.*}}, %{{.*}}, %[[STRIDES:.*]]:2 = memref.extract_strided_metadata %{{.*}} : memref<?x?xf32>
// CHECK-DAG: %[[OUT:.*]], %{{.*}}, %{{.*}}, %{{.*}} = memref.extract_strided_metadata %{{.*}} : memref<4x4xf32>
// CHECK: gpu.launch
// CHECK-DAG: %[[STRIDE:.*]] = affine.apply #[[TRIPLE]]()[%[[STRIDES]]#0]
// CHECK-DAG: %[[START:.*]] = affine.apply #[[ROW]]()[%{{.*}}, %[[STRIDES]]#0, %{{.*}}]
// CHECK: memref.reinterpret_cast %[[IN]] to offset: [%[[START]]], sizes: [2, 2], strides: [%[[STRIDE]], 1]
// CHECK: memref.load %{{.*}}[] : memref<f32, strided<[], offset: ?>>
// CHECK-NEXT: %[[ELEMENT:.*]] = memref.reinterpret_cast %[[OUT]] to offset: [5], sizes: [], strides: []
// CHECK-NEXT: memref.store %{{.*}}, %[[ELEMENT]][]
// CHECK: memref.load %{{.*}}[%{{.*}}, %{{.*}}] : memref<4x4xf32>
!view = memref<2x2xf32, strided<[?, 1], offset: ?>>
func.func @decompose(%in: memref<?x?xf32>, %out: memref<4x4xf32>, %n: index) -> f32 {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%x, %y, %z) in (%sx = %n, %sy = %n, %sz = %n) {
    %view = memref.subview %in[%bx, %by] [2, 2] [3, 1] : memref<?x?xf32> to !view
    %0 = memref.load %view[%x, %y] : !view
    memref.store %0, %out[%c1, %c1] : memref<4x4xf32>
    gpu.terminator
  }
  %1 = memref.load %out[%c1, %c1] : memref<4x4xf32>
  return %1 : f32
}
