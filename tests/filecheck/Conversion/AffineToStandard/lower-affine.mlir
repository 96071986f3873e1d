// RUN: xgpu-opt %s --lower-affine | FileCheck %s

// CHECK-LABEL: @indices(
// CHECK-NEXT: %0 = arith.muli %arg0, %arg1 overflow<nsw> : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %1 = arith.remsi %arg0, %c4 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %2 = arith.cmpi slt, %1, %c0 : index
// CHECK-NEXT: %3 = arith.addi %1, %c4 : index
// CHECK-NEXT: %4 = arith.select %2, %3, %1 : index
// CHECK-NEXT: %5 = arith.addi %0, %4 : index
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %6 = arith.minsi %arg0, %c7 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c0_0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %7 = arith.cmpi sle, %arg1, %c0_0 : index
// CHECK-NEXT: %8 = arith.subi %c0_0, %arg1 : index
// CHECK-NEXT: %9 = arith.subi %arg1, %c1 : index
// CHECK-NEXT: %10 = arith.select %7, %8, %9 : index
// CHECK-NEXT: %11 = arith.divsi %10, %c2 : index
// CHECK-NEXT: %12 = arith.subi %c0_0, %11 : index
// CHECK-NEXT: %13 = arith.addi %11, %c1 : index
// CHECK-NEXT: %14 = arith.select %7, %12, %13 : index
// CHECK-NEXT: %c0_1 = arith.constant 0 : index
// CHECK-NEXT: %15 = arith.maxsi %14, %c0_1 : index
// CHECK-NEXT: %c8 = arith.constant 8 : index
// CHECK-NEXT: %c32 = arith.constant 32 : index
// CHECK-NEXT: %c0_2 = arith.constant 0 : index
// CHECK-NEXT: %16 = arith.floordivsi %arg0, %c32 : index
// CHECK-NEXT: %17 = arith.remsi %arg0, %c32 : index
// CHECK-NEXT: %18 = arith.cmpi slt, %17, %c0_2 : index
// CHECK-NEXT: %19 = arith.addi %17, %c32 overflow<nsw> : index
// CHECK-NEXT: %20 = arith.select %18, %19, %17 : index
// CHECK-NEXT: %21 = arith.divsi %20, %c8 : index
// CHECK-NEXT: %22 = arith.remsi %arg0, %c8 : index
// CHECK-NEXT: %23 = arith.cmpi slt, %22, %c0_2 : index
// CHECK-NEXT: %24 = arith.addi %22, %c8 overflow<nsw> : index
// CHECK-NEXT: %25 = arith.select %23, %24, %22 : index
// CHECK-NEXT: %26 = arith.muli %16, %arg1 overflow<nsw> : index
// CHECK-NEXT: %27 = arith.addi %26, %21 overflow<nsw> : index
func.func @indices(%i: index, %n: index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 * s0 + d0 mod 4)>(%i)[%n] {note}
  %1 = affine.min affine_map<(d0) -> (d0, 7)>(%i)
  %2 = affine.max affine_map<()[s0] -> (s0 ceildiv 2, 0)>()[%n]
  %3:3 = affine.delinearize_index %i into (4, 8) : index, index, index
  %4 = affine.linearize_index disjoint [%3#0, %3#1] by (2, %n) : index
  return
}

// CHECK-LABEL: @accesses(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c-1 = arith.constant -1 : index
// CHECK-NEXT: %0 = arith.cmpi slt, %arg1, %c0 : index
// CHECK-NEXT: %1 = arith.subi %c-1, %arg1 : index
// CHECK-NEXT: %2 = arith.select %0, %1, %arg1 : index
// CHECK-NEXT: %3 = arith.divsi %2, %c2 : index
// CHECK-NEXT: %4 = arith.subi %c-1, %3 : index
// CHECK-NEXT: %5 = arith.select %0, %4, %3 : index
// CHECK-NEXT: %c-1_0 = arith.constant -1 : index
// CHECK-NEXT: %6 = arith.addi %5, %c-1_0 : index
// CHECK-NEXT: %7 = arith.addi %arg1, %arg2 : index
// CHECK-NEXT: %8 = memref.load %arg0[%6, %7] : memref<8x8xf32>
// CHECK-NEXT: %c0_1 = arith.constant 0 : index
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %9 = arith.muli %arg1, %c3 overflow<nsw> : index
// CHECK-NEXT: memref.store %8, %arg0[%c0_1, %9] : memref<8x8xf32>
// CHECK-NEXT: %10 = vector.load %arg0[%arg1, %arg1] : memref<8x8xf32>, vector<4xf32>
// CHECK-NEXT: %c2_2 = arith.constant 2 : index
// CHECK-NEXT: %11 = arith.remsi %arg1, %c2_2 : index
// CHECK-NEXT: %c0_3 = arith.constant 0 : index
// CHECK-NEXT: %12 = arith.cmpi slt, %11, %c0_3 : index
// CHECK-NEXT: %13 = arith.addi %11, %c2_2 : index
// CHECK-NEXT: %14 = arith.select %12, %13, %11 : index
// CHECK-NEXT: vector.store %10, %arg0[%arg2, %14] : memref<8x8xf32>, vector<4xf32>
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: memref.prefetch %arg0[%arg1, %c1], write, locality<2>, data : memref<8x8xf32>
func.func @accesses(%m: memref<8x8xf32>, %i: index, %n: index) {
  %0 = affine.load %m[%i floordiv 2 - 1, symbol(%n) + %i] : memref<8x8xf32>
  affine.store %0, %m[0, %i * 3] {note} : memref<8x8xf32>
  %1 = affine.vector_load %m[%i, %i] : memref<8x8xf32>, vector<4xf32>
  affine.vector_store %1, %m[%n, %i mod 2] : memref<8x8xf32>, vector<4xf32>
  affine.prefetch %m[%i, 1], write, locality<2>, data : memref<8x8xf32>
  return
}

// CHECK-LABEL: @loops(
// CHECK-NEXT: %c-1 = arith.constant -1 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: scf.for %arg2 = %c-1 to %arg0 step %c2 {
// CHECK-NEXT: %c0_4 = arith.constant 0 : index
// CHECK-NEXT: %3 = arith.maxsi %arg2, %c0_4 : index
// CHECK-NEXT: %c9 = arith.constant 9 : index
// CHECK-NEXT: %4 = arith.minsi %arg0, %c9 : index
// CHECK-NEXT: %c1_5 = arith.constant 1 : index
// CHECK-NEXT: %5 = scf.for %arg3 = %3 to %4 step %c1_5 iter_args(%arg4 = %arg1) -> (f32) {
// CHECK-NEXT: %6 = arith.addf %arg4, %arg1 : f32
// CHECK-NEXT: scf.yield %6 : f32
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c8 = arith.constant 8 : index
// CHECK-NEXT: %0 = arith.minsi %arg0, %c8 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %1 = arith.maxsi %arg0, %c1 : index
// CHECK-NEXT: %c16 = arith.constant 16 : index
// CHECK-NEXT: %c1_0 = arith.constant 1 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %2 = scf.parallel (%arg2, %arg3) = (%c0, %1) to (%0, %c16) step (%c1_0, %c4) init (%cst) -> f32 {
// CHECK-NEXT: scf.reduce(%arg1 : f32) {
// CHECK-NEXT: ^bb0(%arg4: f32, %arg5: f32):
// CHECK-NEXT: %3 = arith.addf %arg4, %arg5 : f32
// CHECK-NEXT: scf.reduce.return %3 : f32
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: %c0_1 = arith.constant 0 : index
// CHECK-NEXT: %c4_2 = arith.constant 4 : index
// CHECK-NEXT: %c1_3 = arith.constant 1 : index
// CHECK-NEXT: scf.parallel (%arg2) = (%c0_1) to (%c4_2) step (%c1_3) {
// CHECK-NEXT: scf.reduce
func.func @loops(%n: index, %x: f32) {
  affine.for %i = -1 to %n step 2 {
    %0 = affine.for %j = max affine_map<(d0) -> (d0, 0)>(%i) to min affine_map<()[s0] -> (s0, 9)>()[%n] iter_args(%a = %x) -> f32 {
      %sum = arith.addf %a, %x : f32
      affine.yield %sum : f32
    }
  }
  %1 = affine.parallel (%i, %j) = (0, max(%n, 1)) to (min(symbol(%n), 8), 16) step (1, 4) reduce ("addf") -> f32 {
    affine.yield %x : f32
  }
  affine.parallel (%i) = (0) to (4) {
  }
  return
}

// CHECK-LABEL: @conditions(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c-1 = arith.constant -1 : index
// CHECK-NEXT: %0 = arith.muli %arg1, %c-1 overflow<nsw> : index
// CHECK-NEXT: %1 = arith.addi %arg0, %0 : index
// CHECK-NEXT: %2 = arith.cmpi sge, %1, %c0 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %3 = arith.remsi %arg0, %c2 : index
// CHECK-NEXT: %c0_0 = arith.constant 0 : index
// CHECK-NEXT: %4 = arith.cmpi slt, %3, %c0_0 : index
// CHECK-NEXT: %5 = arith.addi %3, %c2 : index
// CHECK-NEXT: %6 = arith.select %4, %5, %3 : index
// CHECK-NEXT: %7 = arith.cmpi eq, %6, %c0 : index
// CHECK-NEXT: %8 = arith.andi %2, %7 : i1
// CHECK-NEXT: scf.if %8 {
// CHECK-NEXT: }
// CHECK-NEXT: %c0_1 = arith.constant 0 : index
// CHECK-NEXT: %9 = arith.cmpi sge, %arg0, %c0_1 : index
// CHECK-NEXT: %10 = scf.if %9 -> (f32) {
// CHECK-NEXT: scf.yield %arg2 : f32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg2 : f32
func.func @conditions(%i: index, %n: index, %x: f32) {
  affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>(%i)[%n] {
  }
  %0 = affine.if affine_set<(d0) : (d0 >= 0)>(%i) -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %x : f32
  }
  return
}

// CHECK-LABEL: @dma(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = arith.addi %arg3, %c1 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c0_0 = arith.constant 0 : index
// CHECK-NEXT: memref.dma_start %arg0[%0], %arg1[%c0], %arg3, %arg2[%c0_0], %arg3, %arg3 : memref<8xf32>, memref<8xf32>, memref<1xi32>
// CHECK-NEXT: %c0_1 = arith.constant 0 : index
// CHECK-NEXT: memref.dma_wait %arg2[%c0_1], %arg3 : memref<1xi32>
func.func @dma(%a: memref<8xf32>, %b: memref<8xf32>, %tag: memref<1xi32>, %n: index) {
  affine.dma_start %a[%n + 1], %b[0], %tag[0], %n, %n, %n : memref<8xf32>, memref<8xf32>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
