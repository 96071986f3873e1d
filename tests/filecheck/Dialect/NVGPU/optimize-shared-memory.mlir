// RUN: xgpu-opt %s --nvgpu-optimize-shared-memory | FileCheck %s

// Two rows fill the banks, so bits 1 and 2 of the row choose among its four pieces of 16 elements.
// CHECK-LABEL: @short_rows(
// CHECK-SAME: %[[STAGE:[^:]*]]: index, %[[ROW:[^:]*]]: index, %[[COLUMN:[^:]*]]: index
func.func @short_rows(%stage: index, %row: index, %column: index, %from: memref<?xi8>) -> vector<2x4xi8> {
  %tile = memref.alloc() : memref<3x32x64xi8, #gpu.address_space<workgroup>>
  // CHECK: %[[MASK:.*]] = arith.constant 6 : index
  // CHECK: %[[BITS:.*]] = arith.andi %[[ROW]], %[[MASK]]
  // CHECK: %[[SHIFT:.*]] = arith.constant 3 : index
  // CHECK: %[[FLIP:.*]] = arith.shli %[[BITS]], %[[SHIFT]]
  // CHECK: %[[NEW:.*]] = arith.xori %[[COLUMN]], %[[FLIP]]
  // CHECK: nvgpu.device_async_copy %{{.*}}[%[[COLUMN]]], %{{.*}}[%[[STAGE]], %[[ROW]], %[[NEW]]], 16
  %0 = nvgpu.device_async_copy %from[%column], %tile[%stage, %row, %column], 16
      : memref<?xi8> to memref<3x32x64xi8, #gpu.address_space<workgroup>>
  // CHECK: %[[NEW:.*]] = arith.xori %[[COLUMN]]
  // CHECK: nvgpu.ldmatrix %{{.*}}[%[[STAGE]], %[[ROW]], %[[NEW]]]
  %1 = nvgpu.ldmatrix %tile[%stage, %row, %column] {numTiles = 2 : i32, transpose = false}
      : memref<3x32x64xi8, #gpu.address_space<workgroup>> -> vector<2x4xi8>
  return %1 : vector<2x4xi8>
}

// CHECK-LABEL: @no_shift(
// CHECK-SAME: %[[I:[^:]*]]: index
func.func @no_shift(%i: index, %v: vector<2xf32>) -> f32 {
  %tile = memref.alloc() : memref<16x8xf32, 3>
  // CHECK: %[[BITS:.*]] = arith.andi
  // CHECK-NEXT: %[[NEW:.*]] = arith.xori %[[I]], %[[BITS]]
  // CHECK-NEXT: vector.store %{{.*}}[%[[I]], %[[NEW]]]
  vector.store %v, %tile[%i, %i] : memref<16x8xf32, 3>, vector<2xf32>
  // CHECK: arith.xori
  %0 = memref.load %tile[%i, %i] : memref<16x8xf32, 3>
  return %0 : f32
}

// CHECK-LABEL: @left_alone(
// CHECK-NOT: arith.xori
func.func @left_alone(%i: index, %x: f32) -> (f32, f32) {
  %global = memref.alloc() : memref<16x64xf32>
  memref.store %x, %global[%i, %i] : memref<16x64xf32>
  %0 = memref.load %global[%i, %i] : memref<16x64xf32>
  %narrow = memref.alloc() : memref<16x4xf32, 3>
  memref.store %x, %narrow[%i, %i] : memref<16x4xf32, 3>
  %1 = memref.load %narrow[%i, %i] : memref<16x4xf32, 3>
  %unread = memref.alloc() : memref<16x64xf32, 3>
  memref.store %x, %unread[%i, %i] : memref<16x64xf32, 3>
  return %0, %1 : f32, f32
}
