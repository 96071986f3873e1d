// RUN: xgpu-opt %s --convert-vector-to-llvm | FileCheck %s
// RUN: xgpu-opt %s --convert-vector-to-llvm='vector-transpose-lowering=shuffle1d vector-contract-lowering=outerproduct' | FileCheck %s --check-prefix=OTHER

!square = vector<2x2xf32>

// CHECK-LABEL: @broadcast
// CHECK: %[[ROW:.*]] = llvm.shufflevector %{{.*}} [0, 0, 0]
// CHECK: llvm.insertvalue %[[ROW]], %{{.*}}[0]
// CHECK: llvm.insertvalue %[[ROW]], %{{.*}}[1]
func.func @broadcast(%v: vector<1xf32>) -> vector<2x3xf32> {
  %a = vector.broadcast %v : vector<1xf32> to vector<2x3xf32>
  return %a : vector<2x3xf32>
}

// CHECK-LABEL: @slices
// CHECK: llvm.shufflevector %{{.*}} [2, 3] : vector<5xi8>
// CHECK: llvm.shufflevector %{{.*}} [0, 1, 0, 0, 0] : vector<2xi8>
// CHECK: llvm.shufflevector %{{.*}} [5, 0, 1, 8, 9] : vector<5xi8>
func.func @slices(%v: vector<5xi8>, %w: vector<5xi8>) -> vector<5xi8> {
  %a = vector.extract_strided_slice %v {offsets = [2], sizes = [2], strides = [1]} : vector<5xi8> to vector<2xi8>
  %b = vector.insert_strided_slice %a, %w {offsets = [1], strides = [1]} : vector<2xi8> into vector<5xi8>
  return %b : vector<5xi8>
}

// CHECK-LABEL: @shape_cast
// CHECK: llvm.shufflevector %{{.*}} [0, 1] : vector<4xf32>
// CHECK: llvm.shufflevector %{{.*}} [2, 3] : vector<4xf32>
func.func @shape_cast(%v: vector<4xf32>) -> !square {
  %a = vector.shape_cast %v : vector<4xf32> to !square
  return %a : !square
}

// CHECK-LABEL: @transpose
// CHECK-COUNT-4: llvm.insertelement
// OTHER-LABEL: @transpose
// OTHER: llvm.shufflevector %{{.*}} [0, 2, 1, 3]
func.func @transpose(%m: !square) -> !square {
  %a = vector.transpose %m, [1, 0] : !square to !square
  return %a : !square
}

// CHECK-LABEL: @row_by_row
// CHECK-COUNT-2: llvm.intr.fmuladd
// CHECK-COUNT-2: llvm.shufflevector %{{.*}} [0, 2, 1, 3]
// CHECK-COUNT-2: llvm.bitcast %{{.*}} to vector<2xi64>
// CHECK-COUNT-2: llvm.shufflevector %{{.*}} [1]
func.func @row_by_row(%m: !square) -> vector<2x1xi64> {
  %a = vector.fma %m, %m, %m : !square
  %b = vector.interleave %a, %m : !square -> vector<2x4xf32>
  %c = vector.bitcast %b : vector<2x4xf32> to vector<2x2xi64>
  %d:2 = vector.deinterleave %c : vector<2x2xi64> -> vector<2x1xi64>
  return %d#1 : vector<2x1xi64>
}

// CHECK-LABEL: @elements
// CHECK-COUNT-2: llvm.extractelement
// CHECK-COUNT-2: llvm.insertvalue %{{.*}} : !llvm.array<2 x vector<1xi8>>
func.func @elements(%v: vector<2xi8>) -> vector<2x1xi8> {
  %a, %b = vector.to_elements %v : vector<2xi8>
  %c = vector.from_elements %b, %a : vector<2x1xi8>
  return %c : vector<2x1xi8>
}

// CHECK-LABEL: @contract
// CHECK-COUNT-2: llvm.intr.vector.reduce.fadd
// CHECK: arith.addf
// OTHER-LABEL: @contract
// OTHER-COUNT-2: llvm.intr.fmuladd
func.func @contract(%m: !square, %v: vector<2xf32>) -> vector<2xf32> {
  %a = vector.contract {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]} %m, %v, %v : !square, vector<2xf32> into vector<2xf32>
  return %a : vector<2xf32>
}

// CHECK-LABEL: @outer_product
// CHECK: arith.muli
// CHECK-NEXT: arith.maxsi
// CHECK: arith.select
func.func @outer_product(%v: vector<2xi32>, %x: i32, %k: vector<2xi1>) -> vector<2xi32> {
  %a = vector.mask %k { vector.outerproduct %v, %x, %v {kind = #vector.kind<maxsi>} : vector<2xi32>, i32 } : vector<2xi1> -> vector<2xi32>
  return %a : vector<2xi32>
}

// CHECK-LABEL: @gather
// CHECK-COUNT-2: llvm.intr.masked.gather
func.func @gather(%m: memref<?xf32>, %i: index, %x: vector<2x2xi32>, %k: vector<2x2xi1>, %rest: !square) -> !square {
  %a = vector.gather %m[%i] [%x], %k, %rest : memref<?xf32>, vector<2x2xi32>, vector<2x2xi1>, !square into !square
  return %a : !square
}

// CHECK-LABEL: @constants
// CHECK-DAG: arith.constant dense<[0, 1, 2]> : vector<3xindex>
// CHECK-DAG: arith.constant dense<[true, true, false]> : vector<3xi1>
func.func @constants() -> (vector<3xindex>, vector<3xi1>) {
  %a = vector.step : vector<3xindex>
  %b = vector.constant_mask [2] : vector<3xi1>
  return %a, %b : vector<3xindex>, vector<3xi1>
}

// CHECK-LABEL: @stretched(
func.func @stretched(%a: vector<1x1xf32>) -> vector<2x4xf32> {
  // CHECK: llvm.shufflevector
  // CHECK-COUNT-2: llvm.insertvalue %{{.*}} : !llvm.array<2 x vector<4xf32>>
  %0 = vector.broadcast %a : vector<1x1xf32> to vector<2x4xf32>
  return %0 : vector<2x4xf32>
}
