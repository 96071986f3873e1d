// RUN: xgpu-opt %s --convert-vector-to-llvm | FileCheck %s
// MLIR needs passes for tests to lower most of these.
// UNSUPPORTED: mlir-oracle

// CHECK-LABEL: @rows(
func.func @rows(%n: index, %a: memref<8x8xf32>, %x: f32, %b: vector<2xf32>, %flat: memref<?xf32>, %offsets: vector<2x4xi32>) -> (vector<2xf32>, vector<2x4xf32>) {
  // CHECK-COUNT-2: arith.select
  %0 = vector.create_mask %n, %n : vector<2x4xi1>
  // CHECK-COUNT-2: llvm.intr.masked.load
  %1 = vector.mask %0 { vector.transfer_read %a[%n, %n], %x {in_bounds = [true, true]} : memref<8x8xf32>, vector<2x4xf32> } : vector<2x4xi1> -> vector<2x4xf32>
  // CHECK-COUNT-2: llvm.intr.masked.store
  vector.mask %0 { vector.transfer_write %1, %a[%n, %n] {in_bounds = [true, true]} : vector<2x4xf32>, memref<8x8xf32> } : vector<2x4xi1>
  // CHECK-COUNT-2: reduce.fadd
  %2 = vector.mask %0 { vector.multi_reduction <add>, %1, %b [1] : vector<2x4xf32> to vector<2xf32> } : vector<2x4xi1> -> vector<2xf32>
  // CHECK-COUNT-2: llvm.intr.masked.scatter
  vector.scatter %flat[%n] [%offsets], %0, %1 : memref<?xf32>, vector<2x4xi32>, vector<2x4xi1>, vector<2x4xf32>
  // CHECK-COUNT-2: llvm.intr.masked.gather
  %3 = vector.mask %0 { vector.gather %flat[%n] [%offsets], %0, %1 : memref<?xf32>, vector<2x4xi32>, vector<2x4xi1>, vector<2x4xf32> into vector<2x4xf32> } : vector<2x4xi1> -> vector<2x4xf32>
  return %2, %3 : vector<2xf32>, vector<2x4xf32>
}

// CHECK-LABEL: @product(
func.func @product(%k: vector<4xi1>, %a: vector<4xf32>, %x: f32) -> f32 {
  // CHECK: reduce.fadd
  %0 = vector.mask %k { vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %a, %a, %x : vector<4xf32>, vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %0 : f32
}
