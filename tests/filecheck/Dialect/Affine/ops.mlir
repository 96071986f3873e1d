// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK: #map = affine_map<(d0)[s0] -> (d0 * s0 + d0 mod 4)>
// CHECK: #map1 = affine_map<(d0) -> (d0, 7)>
// CHECK: #map2 = affine_map<()[s0] -> (s0 ceildiv 2, 0)>
// CHECK: #map3 = affine_map<(d0) -> (d0, 0)>
// CHECK: #map4 = affine_map<()[s0] -> (s0, 9)>
// CHECK: #set = affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>
// CHECK: #set1 = affine_set<(d0) : (d0 >= 0)>

// CHECK-LABEL: @indices(
// CHECK-NEXT: %0 = affine.apply #map(%arg0)[%arg1] {note}
// CHECK-NEXT: %1 = affine.min #map1(%arg0)
// CHECK-NEXT: %2 = affine.max #map2()[%arg1]
// CHECK-NEXT: %3:3 = affine.delinearize_index %arg0 into (4, 8) : index, index, index
// CHECK-NEXT: %4 = affine.linearize_index disjoint [%3#0, %3#1] by (2, %arg1) : index
func.func @indices(%i: index, %n: index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 * s0 + d0 mod 4)>(%i)[%n] {note}
  %1 = affine.min affine_map<(d0) -> (d0, 7)>(%i)
  %2 = affine.max affine_map<()[s0] -> (s0 ceildiv 2, 0)>()[%n]
  %3:3 = affine.delinearize_index %i into (4, 8) : index, index, index
  %4 = affine.linearize_index disjoint [%3#0, %3#1] by (2, %n) : index
  return
}

// CHECK-LABEL: @accesses(
// CHECK-NEXT: %0 = affine.load %arg0[%arg1 floordiv 2 - 1, %arg1 + symbol(%arg2)] : memref<8x8xf32>
// CHECK-NEXT: affine.store %0, %arg0[0, %arg1 * 3] {note} : memref<8x8xf32>
// CHECK-NEXT: %1 = affine.vector_load %arg0[%arg1, %arg1] : memref<8x8xf32>, vector<4xf32>
// CHECK-NEXT: affine.vector_store %1, %arg0[%arg2, %arg1 mod 2] : memref<8x8xf32>, vector<4xf32>
// CHECK-NEXT: affine.prefetch %arg0[%arg1, 1], write, locality<2>, data : memref<8x8xf32>
func.func @accesses(%m: memref<8x8xf32>, %i: index, %n: index) {
  %0 = affine.load %m[%i floordiv 2 - 1, symbol(%n) + %i] : memref<8x8xf32>
  affine.store %0, %m[0, %i * 3] {note} : memref<8x8xf32>
  %1 = affine.vector_load %m[%i, %i] : memref<8x8xf32>, vector<4xf32>
  affine.vector_store %1, %m[%n, %i mod 2] : memref<8x8xf32>, vector<4xf32>
  affine.prefetch %m[%i, 1], write, locality<2>, data : memref<8x8xf32>
  return
}

// CHECK-LABEL: @loops(
// CHECK-NEXT: affine.for %arg2 = -1 to %arg0 step 2 {
// CHECK-NEXT: %1 = affine.for %arg3 = max #map3(%arg2) to min #map4()[%arg0] iter_args(%arg4 = %arg1) -> (f32) {
// CHECK-NEXT: %2 = arith.addf %arg4, %arg1 : f32
// CHECK-NEXT: affine.yield %2 : f32
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: %0 = affine.parallel (%arg2, %arg3) = (0, max(%arg0, 1)) to (min(symbol(%arg0), 8), 16) step (1, 4) reduce ("addf") -> (f32) {
// CHECK-NEXT: affine.yield %arg1 : f32
// CHECK-NEXT: }
// CHECK-NEXT: affine.parallel (%arg2) = (0) to (4) {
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
// CHECK-NEXT: affine.if #set(%arg0)[%arg1] {
// CHECK-NEXT: }
// CHECK-NEXT: %0 = affine.if #set1(%arg0) -> f32 {
// CHECK-NEXT: affine.yield %arg2 : f32
// CHECK-NEXT: } else {
// CHECK-NEXT: affine.yield %arg2 : f32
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
// CHECK-NEXT: affine.dma_start %arg0[%arg3 + 1], %arg1[0], %arg2[0], %arg3, %arg3, %arg3 : memref<8xf32>, memref<8xf32>, memref<1xi32>
// CHECK-NEXT: affine.dma_wait %arg2[0], %arg3 : memref<1xi32>
func.func @dma(%a: memref<8xf32>, %b: memref<8xf32>, %tag: memref<1xi32>, %n: index) {
  affine.dma_start %a[%n + 1], %b[0], %tag[0], %n, %n, %n : memref<8xf32>, memref<8xf32>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
