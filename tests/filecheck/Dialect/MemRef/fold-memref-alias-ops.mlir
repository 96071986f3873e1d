// RUN: xgpu-opt %s --fold-memref-alias-ops --mlir-print-local-scope | FileCheck %s

!whole = memref<64x64xf32>
!row = memref<8xf32, strided<[2], offset: ?>>

// CHECK-LABEL: @fewer_dimensions
// CHECK-SAME: (%[[A:.*]]: memref<64x64xf32>, %[[I:.*]]: index, %[[J:.*]]: index)
// CHECK-NEXT: %[[AT:.*]] = affine.apply affine_map<()[s0] -> (s0 * 2 + 3)>()[%[[J]]]
// CHECK-NEXT: memref.load %[[A]][%[[I]], %[[AT]]] : memref<64x64xf32>
func.func @fewer_dimensions(%a: !whole, %i: index, %j: index) -> f32 {
  %row = memref.subview %a[%i, 3] [1, 8] [1, 2] : !whole to !row
  %v = memref.load %row[%j] : !row
  return %v : f32
}

// CHECK-LABEL: @counter_is_a_dimension
// CHECK: affine.for %[[I:.*]] = 0 to 4
// CHECK-NEXT: %[[AT:.*]] = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%[[I]])[%{{.*}}]
// CHECK-NEXT: memref.store %{{.*}}, %{{.*}}[%[[AT]]] : memref<?xf32>
func.func @counter_is_a_dimension(%a: memref<?xf32>, %first: index, %v: f32) {
  %part = memref.subview %a[%first] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
  affine.for %i = 0 to 4 {
    memref.store %v, %part[%i] : memref<4xf32, strided<[1], offset: ?>>
  }
  return
}

// CHECK-LABEL: @reshapes
// CHECK-SAME: (%[[A:.*]]: memref<64x64xf32>, %[[I:.*]]: index, %[[J:.*]]: index)
// CHECK-NEXT: %[[SPLIT:.*]]:2 = affine.delinearize_index %[[J]] into (64, 64)
// CHECK-NEXT: %[[V:.*]] = memref.load %[[A]][%[[SPLIT]]#0, %[[SPLIT]]#1]
// CHECK-NEXT: %[[JOINED:.*]] = affine.linearize_index disjoint [%[[I]], %[[J]]] by (4, 16)
// CHECK-NEXT: memref.store %[[V]], %[[A]][%[[I]], %[[JOINED]]]
func.func @reshapes(%a: !whole, %i: index, %j: index) {
  %flat = memref.collapse_shape %a [[0, 1]] : !whole into memref<4096xf32>
  %v = memref.load %flat[%j] : memref<4096xf32>
  %cube = memref.expand_shape %a [[0], [1, 2]] output_shape [64, 4, 16] : !whole into memref<64x4x16xf32>
  memref.store %v, %cube[%i, %i, %j] : memref<64x4x16xf32>
  return
}

// CHECK-LABEL: @view_of_a_view
// CHECK-NEXT: %[[VIEW:.*]] = memref.subview %{{.*}}[9, 20] [1, 4] [1, 1]
// CHECK-NEXT: return %[[VIEW]]
func.func @view_of_a_view(%a: !whole) -> memref<4xf32, strided<[1], offset: 596>> {
  %tile = memref.subview %a[8, 16] [8, 8] [1, 1] : !whole to memref<8x8xf32, strided<[64, 1], offset: 528>>
  %part = memref.subview %tile[1, 4] [1, 4] [1, 1]
      : memref<8x8xf32, strided<[64, 1], offset: 528>> to memref<4xf32, strided<[1], offset: 596>>
  return %part : memref<4xf32, strided<[1], offset: 596>>
}
