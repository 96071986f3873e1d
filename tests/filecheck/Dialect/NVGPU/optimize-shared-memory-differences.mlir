// RUN: xgpu-opt %s --nvgpu-optimize-shared-memory | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR permutes these buffers, which changes what is read.

!tile = memref<16x32xf32, 3>

// CHECK-LABEL: @odd_rows(
// CHECK-NOT: arith.xori
func.func @odd_rows(%i: index, %x: f32) -> f32 {
  %tile = memref.alloc() : memref<16x48xf32, 3>
  memref.store %x, %tile[%i, %i] : memref<16x48xf32, 3>
  %0 = memref.load %tile[%i, %i] : memref<16x48xf32, 3>
  return %0 : f32
}

// CHECK-LABEL: @escapes(
// CHECK-NOT: arith.xori
func.func @escapes(%i: index, %x: f32) -> (f32, !tile) {
  %tile = memref.alloc() : !tile
  memref.store %x, %tile[%i, %i] : !tile
  %0 = memref.load %tile[%i, %i] : !tile
  return %0, %tile : f32, !tile
}

// CHECK-LABEL: @spans_pieces(
// CHECK-NOT: arith.xori
func.func @spans_pieces(%i: index, %x: f32) -> (vector<8xf32>, vector<2xf32>) {
  %c3 = arith.constant 3 : index
  %wide = memref.alloc() : !tile
  memref.store %x, %wide[%i, %i] : !tile
  %0 = vector.load %wide[%i, %i] : !tile, vector<8xf32>
  %askew = memref.alloc() : !tile
  memref.store %x, %askew[%i, %i] : !tile
  %1 = vector.load %askew[%i, %c3] : !tile, vector<2xf32>
  return %0, %1 : vector<8xf32>, vector<2xf32>
}
