// RUN: xgpu-opt %s --amdgpu-resolve-strided-metadata --amdgpu-fold-memrefs-ops | FileCheck %s

#buffer = #amdgpu.address_space<fat_raw_buffer>
!Row = memref<?xf16, strided<[?], offset: ?>>
!View = memref<?xf16, strided<[?]>, #buffer>

// CHECK-LABEL: @metadata(
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[VIEW:.*]] = amdgpu.fat_raw_buffer_cast %arg0 resetOffset
// CHECK-NEXT: %{{.*}}, %{{.*}}, %{{.*}}, %[[STRIDE:.*]] = memref.extract_strided_metadata %arg0
// CHECK-NEXT: %[[BASE:.*]] = memref.reinterpret_cast %[[VIEW]] to offset: [0], sizes: [], strides: []
// CHECK-NEXT: return %[[BASE]], %[[ZERO]], %[[STRIDE]]
func.func @metadata(%row: !Row) -> (memref<f16, #buffer>, index, index) {
  %view = amdgpu.fat_raw_buffer_cast %row resetOffset : !Row to !View
  %base, %offset, %size, %stride = memref.extract_strided_metadata %view : !View -> memref<f16, #buffer>, index, index, index
  return %base, %offset, %stride : memref<f16, #buffer>, index, index
}

// CHECK-LABEL: @gather(
// CHECK: %[[SHIFTED:.*]] = affine.apply #{{.*}}()[%arg2]
// CHECK-NEXT: %[[FLAT:.*]] = affine.linearize_index [%arg2, %arg2] by (4, 16)
// CHECK-NEXT: amdgpu.gather_to_lds %arg0[%[[SHIFTED]]], %arg1[%[[FLAT]]]
func.func @gather(%from: memref<99xf32, 1>, %to: memref<64xf32, 3>, %i: index) {
  %tail = memref.subview %from[35] [64] [1] : memref<99xf32, 1> to memref<64xf32, strided<[1], offset: 35>, 1>
  %rows = memref.expand_shape %to [[0, 1]] output_shape [4, 16] : memref<64xf32, 3> into memref<4x16xf32, 3>
  amdgpu.gather_to_lds %tail[%i], %rows[%i, %i] : f32, memref<64xf32, strided<[1], offset: 35>, 1>, memref<4x16xf32, 3>
  return
}
