// RUN: xgpu-opt %s --split-input-file --expand-strided-metadata --mlir-print-local-scope | FileCheck %s

!any = memref<?x?xf32, strided<[?, ?], offset: ?>>
// CHECK-LABEL: @subview
// CHECK: memref.extract_strided_metadata
// CHECK: %[[STRIDE:.*]] = affine.apply affine_map<()[s0] -> (s0 * 2)>
// CHECK: %[[OFFSET:.*]] = affine.apply affine_map<()[s0, s1, s2, s3] -> (s0 + s1 * s2 + s3 * 5)>
// CHECK: memref.reinterpret_cast %{{.*}} to offset: [%[[OFFSET]]], sizes: [7], strides: [%[[STRIDE]]]
func.func @subview(%m: !any, %i: index) -> memref<7xf32, strided<[?], offset: ?>> {
  %a = memref.subview %m[%i, 5] [1, 7] [1, 2] : !any to memref<7xf32, strided<[?], offset: ?>>
  return %a : memref<7xf32, strided<[?], offset: ?>>
}

// -----

// CHECK-LABEL: @collapse
// CHECK: %[[SIZE:.*]] = affine.apply affine_map<()[s0] -> (s0 * 3)>
// CHECK: memref.reinterpret_cast {{.*}} sizes: [%[[SIZE]], 5], strides: [5, 1]
func.func @collapse(%m: memref<?x3x1x5xf32>) -> memref<?x5xf32> {
  %a = memref.collapse_shape %m [[0, 1, 2], [3]] : memref<?x3x1x5xf32> into memref<?x5xf32>
  return %a : memref<?x5xf32>
}

// CHECK-LABEL: @expand
// CHECK: %[[SIZE:.*]] = affine.apply affine_map<()[s0] -> (s0 floordiv 6)>
// CHECK: %[[STRIDE:.*]] = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>
// CHECK: memref.reinterpret_cast {{.*}} sizes: [2, %[[SIZE]], 3], strides: [%[[STRIDE]], 3, 1]
func.func @expand(%m: memref<?xf32>, %n: index) -> memref<2x?x3xf32> {
  %a = memref.expand_shape %m [[0, 1, 2]] output_shape [2, %n, 3] : memref<?xf32> into memref<2x?x3xf32>
  return %a : memref<2x?x3xf32>
}

// CHECK-LABEL: @metadata_of_alloc
// CHECK-SAME: %[[N:.*]]: index
// CHECK-NOT: extract_strided_metadata
// CHECK: return %[[N]], %[[N]]
func.func @metadata_of_alloc(%n: index) -> (index, index) {
  %a = memref.alloc(%n) : memref<2x?xi8>
  %b = memref.cast %a : memref<2x?xi8> to memref<?x?xi8>
  %parts:6 = memref.extract_strided_metadata %b : memref<?x?xi8> -> memref<i8>, index, index, index, index, index
  return %parts#3, %parts#4 : index, index
}

// CHECK-LABEL: @pointer_of_view
// CHECK-NOT: memref.reinterpret_cast
// CHECK: memref.extract_aligned_pointer_as_index
func.func @pointer_of_view(%m: memref<8xi8>) -> index {
  %a = memref.subview %m[2] [4] [1] : memref<8xi8> to memref<4xi8, strided<[1], offset: 2>>
  %p = memref.extract_aligned_pointer_as_index %a : memref<4xi8, strided<[1], offset: 2>> -> index
  return %p : index
}
