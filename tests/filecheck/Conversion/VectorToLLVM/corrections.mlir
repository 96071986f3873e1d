// RUN: xgpu-opt %s --convert-vector-to-llvm | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR 22 gives wrong code for the first two, and needs other passes for the rest.

// CHECK-LABEL: @masked_extremes
// CHECK: llvm.mlir.constant(dense<0xFF800000>
// CHECK: llvm.intr.vector.reduce.fmaximum
// CHECK: llvm.mlir.constant(dense<0x7F800000>
// CHECK: llvm.intr.vector.reduce.fminimum
func.func @masked_extremes(%v: vector<4xf32>, %k: vector<4xi1>) {
  %a = vector.mask %k { vector.reduction <maximumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %b = vector.mask %k { vector.reduction <minimumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// CHECK-LABEL: @one_element
// CHECK: %[[ONE:.*]] = llvm.shufflevector {{.*}} : vector<1xf32>
// CHECK-NEXT: return %[[ONE]]
func.func @one_element(%v: vector<4xf32>) -> vector<1xf32> {
  %a = vector.extract %v[2] : vector<1xf32> from vector<4xf32>
  return %a : vector<1xf32>
}

// CHECK-LABEL: @print_vector
// CHECK-COUNT-2: llvm.call @printOpen
// CHECK: llvm.call @printF32
// CHECK-NEXT: llvm.call @printComma
// CHECK-NEXT: llvm.call @printF32
// CHECK-NEXT: llvm.call @printClose
// CHECK-NEXT: llvm.call @printClose
// CHECK-NEXT: llvm.call @printNewline
func.func @print_vector(%v: vector<1x2xf32>) {
  vector.print %v : vector<1x2xf32>
  return
}

// CHECK-LABEL: @unrolled
// CHECK-COUNT-2: llvm.load %{{.*}} -> vector<4xf32>
// CHECK-COUNT-2: llvm.store
// CHECK: arith.cmpi eq
// CHECK: arith.addf
// CHECK-COUNT-2: llvm.intr.vector.reduce.fmul
// CHECK-NOT: = vector.
func.func @unrolled(%m: memref<?x?xf32>, %i: index, %acc: vector<2xf32>) {
  %a = vector.load %m[%i, %i] : memref<?x?xf32>, vector<2x4xf32>
  vector.store %a, %m[%i, %i] : memref<?x?xf32>, vector<2x4xf32>
  %b = vector.extract %a[%i] : vector<4xf32> from vector<2x4xf32>
  %c:2 = vector.scan <add>, %a, %b {inclusive = true, reduction_dim = 0} : vector<2x4xf32>, vector<4xf32>
  %d = vector.multi_reduction <mul>, %a, %acc [1] : vector<2x4xf32> to vector<2xf32>
  return
}

// CHECK-LABEL: @rows_by_index(
func.func @rows_by_index(%row: vector<4xf32>, %a: vector<2x4xf32>, %i: index) -> vector<2x4xf32> {
  // A row that is chosen at run time is a choice among all of them.
  // CHECK-COUNT-2: arith.select
  %0 = vector.insert %row, %a[%i] : vector<4xf32> into vector<2x4xf32>
  // CHECK: arith.addf
  %1:2 = vector.scan <add>, %0, %row {inclusive = false, reduction_dim = 0} : vector<2x4xf32>, vector<4xf32>
  return %1#0 : vector<2x4xf32>
}

// CHECK-LABEL: @columns(
func.func @columns(%a: memref<8x8xf32>, %i: index, %x: f32) {
  // The elements of a column are not next to each other.
  // CHECK-COUNT-2: load
  %0 = vector.transfer_read %a[%i, %i], %x {in_bounds = [true], permutation_map = affine_map<(r, c) -> (r)>} : memref<8x8xf32>, vector<2xf32>
  // CHECK-COUNT-2: store
  vector.transfer_write %0, %a[%i, %i] {in_bounds = [true], permutation_map = affine_map<(r, c) -> (r)>} : vector<2xf32>, memref<8x8xf32>
  return
}

// CHECK-LABEL: @widened_product(
func.func @widened_product(%a: vector<4xi8>, %b: vector<4xi8>, %n: i32) -> i32 {
  // CHECK-COUNT-2: arith.extsi %{{.*}} : vector<4xi8> to vector<4xi32>
  // CHECK: llvm.intr.vector.reduce.add
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %a, %b, %n : vector<4xi8>, vector<4xi8> into i32
  return %0 : i32
}
