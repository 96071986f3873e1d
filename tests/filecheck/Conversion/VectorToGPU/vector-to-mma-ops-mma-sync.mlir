// RUN: xgpu-opt %s --convert-vector-to-gpu=use-nvgpu --canonicalize --mlir-print-local-scope | FileCheck %s

#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
!tile = memref<64x32xf16, #gpu.address_space<workgroup>>

// CHECK-LABEL: @from_shared_memory(
// CHECK-SAME: %[[TILE:[^:]*]]: {{.*}}, %[[OUT:.*]]: memref<?x?xf32>, %[[I:.*]]: index
func.func @from_shared_memory(%tile: !tile, %out: memref<?x?xf32>, %i: index) {
  %c8 = arith.constant 8 : index
  %pad = arith.constant 0.0 : f16
  // CHECK: %[[C:.*]] = arith.constant dense<2.000000e+00> : vector<2x2xf32>
  %c = arith.constant dense<2.0> : vector<16x8xf32>
  // CHECK: %[[LANE:.*]] = gpu.lane_id
  // CHECK: %[[ROW:.*]] = affine.apply affine_map<()[s0] -> (s0 mod 16 + 8)>()[%[[LANE]]]
  // CHECK: %[[COLUMN:.*]] = affine.apply affine_map<()[s0, s1] -> (s1 + (s0 floordiv 16) * 8)>()[%[[LANE]], %[[I]]]
  // CHECK: %[[A:.*]] = nvgpu.ldmatrix %[[TILE]][%[[ROW]], %[[COLUMN]]] {numTiles = 4 : i32, transpose = false}
  %a = vector.transfer_read %tile[%c8, %i], %pad {in_bounds = [true, true]} : !tile, vector<16x16xf16>
  // CHECK: %[[B:.*]] = nvgpu.ldmatrix {{.*}} {numTiles = 2 : i32, transpose = true}
  %b = vector.transfer_read %tile[%c8, %c8], %pad {in_bounds = [true, true]} : !tile, vector<16x8xf16>
  // CHECK: %[[D:.*]] = nvgpu.mma.sync(%[[A]], %[[B]], %[[C]]) {mmaShape = [16, 8, 16]}
  %d = vector.contract #product %a, %b, %c : vector<16x16xf16>, vector<16x8xf16> into vector<16x8xf32>
  // CHECK: vector.extract %[[D]][0]
  // CHECK: vector.store {{.*}}, %[[OUT]]
  // CHECK: %[[PAIR:.*]] = vector.extract %[[D]][1]
  // CHECK: %[[ROW:.*]] = affine.apply affine_map<()[s0] -> (s0 floordiv 4 + 16)>
  // CHECK: %[[COLUMN:.*]] = affine.apply affine_map<()[s0] -> (s0 * 2 - (s0 floordiv 4) * 8 + 8)>
  // CHECK: vector.store %[[PAIR]], %[[OUT]][%[[ROW]], %[[COLUMN]]]
  vector.transfer_write %d, %out[%c8, %c8] {in_bounds = [true, true]} : vector<16x8xf32>, memref<?x?xf32>
  return
}

// A lane's elements of B are in a column, so each is loaded by itself.
// CHECK-LABEL: @from_global_memory(
func.func @from_global_memory(%bytes: memref<64x64xi8>, %out: memref<8x8xi32>, %i: index) {
  %pad = arith.constant 0 : i8
  %c = arith.constant dense<0> : vector<8x8xi32>
  // CHECK: vector.load {{.*}} vector<4xi8>
  %a = vector.transfer_read %bytes[%i, %i], %pad {in_bounds = [true, true]} : memref<64x64xi8>, vector<8x16xi8>
  // CHECK-COUNT-4: memref.load
  // CHECK-NOT: load
  %b = vector.transfer_read %bytes[%i, %i], %pad {in_bounds = [true, true]} : memref<64x64xi8>, vector<16x8xi8>
  // CHECK: nvgpu.mma.sync{{.*}} : (vector<1x4xi8>, vector<1x4xi8>, vector<1x2xi32>)
  %d = vector.contract #product %a, %b, %c : vector<8x16xi8>, vector<16x8xi8> into vector<8x8xi32>
  vector.transfer_write %d, %out[%i, %i] {in_bounds = [true, true]} : vector<8x8xi32>, memref<8x8xi32>
  return
}
