// RUN: xgpu-opt %s --scf-parallel-loop-tiling=parallel-loop-tile-sizes=8,4 --mlir-print-local-scope | FileCheck %s --check-prefixes=CHECK,MIN
// RUN: xgpu-opt %s --scf-parallel-loop-tiling="parallel-loop-tile-sizes=8,4 no-min-max-bounds" | FileCheck %s --check-prefixes=CHECK,GUARD
// RUN: xgpu-opt %s --scf-parallel-loop-tiling=parallel-loop-tile-sizes=8 --canonicalize | FileCheck %s --check-prefix=FOLDED

// CHECK-LABEL: @one_partial_dimension
// CHECK-SAME: %[[LOW:[^ ]*]]: index, %[[END:[^ ]*]]: index
// CHECK: %[[ROWS:.*]] = arith.muli
// CHECK-NEXT: %[[COLUMNS:.*]] = arith.muli
// CHECK-NEXT: scf.parallel (%[[A:[^ ]*]], %[[B:[^ ]*]]) = (%[[LOW]], %{{.*}}) to (%[[END]], %{{.*}}) step (%[[ROWS]], %[[COLUMNS]])
// MIN-NEXT: %[[REST:.*]] = affine.min affine_map<(d0, d1, d2) -> (d0, d1 - d2)>(%[[ROWS]], %[[END]], %[[A]])
// MIN-NEXT: scf.parallel (%[[X:[^ ]*]], %[[Y:[^ ]*]]) = ({{.*}}) to (%[[REST]], %[[COLUMNS]])
// GUARD-NEXT: scf.parallel (%[[X:[^ ]*]], %[[Y:[^ ]*]]) = ({{.*}}) to (%[[ROWS]], %[[COLUMNS]])
// CHECK-NEXT: %[[I:.*]] = arith.addi %[[X]], %[[A]]
// CHECK-NEXT: %[[J:.*]] = arith.addi %[[Y]], %[[B]]
// GUARD: arith.cmpi {{.lt}}, %{{.*}}, %[[END]]
// GUARD: scf.if
// CHECK-NEXT: memref.store %{{.*}}, %{{.*}}[%[[I]], %[[J]]]

// A tile of one trip needs no inner dimension.
// FOLDED-LABEL: @one_partial_dimension
// FOLDED: scf.parallel (%{{[^ ]*}}, %[[J:[^ ]*]]) =
// FOLDED-NEXT: affine.min
// FOLDED-NEXT: scf.parallel (%{{[^ ,]*}}) =
// FOLDED: memref.store %{{.*}}, %{{.*}}[%{{.*}}, %[[J]]]
func.func @one_partial_dimension(%a: memref<?x?xf32>, %low: index, %end: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c24 = arith.constant 24 : index
  scf.parallel (%i, %j) = (%low, %c0) to (%end, %c24) step (%c1, %c2) {
    memref.store %v, %a[%i, %j] : memref<?x?xf32>
  }
  return
}

// The two loops of full tiles become one.
// FOLDED-LABEL: @full_tiles
// FOLDED: scf.parallel (%{{[^ ]*}}, %{{[^ ]*}}) =
// FOLDED-NEXT: arith.addi
func.func @full_tiles(%a: memref<24xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c24 = arith.constant 24 : index
  scf.parallel (%i) = (%c0) to (%c24) step (%c1) {
    memref.store %v, %a[%i] : memref<24xf32>
  }
  return
}

// CHECK-LABEL: @reduction
// CHECK: scf.parallel
// CHECK-NEXT: scf.reduce
func.func @reduction(%n: index, %v: f32) -> f32 {
  %sum = scf.parallel (%i) = (%n) to (%n) step (%n) init (%v) -> f32 {
    scf.reduce(%v : f32) {
    ^bb0(%x: f32, %y: f32):
      %r = arith.addf %x, %y : f32
      scf.reduce.return %r : f32
    }
  }
  return %sum : f32
}
