// RUN: xgpu-opt %s --affine-loop-tile=tile-sizes=16,32 --mlir-print-local-scope | FileCheck %s
// RUN: xgpu-opt %s --affine-loop-tile=cache-size=1 --mlir-print-local-scope | FileCheck %s --check-prefix=CACHE

// CHECK-LABEL: @partial_and_full_tiles
// CHECK-NEXT: affine.for %[[A:.*]] = 0 to 50 step 16 {
// CHECK-NEXT: affine.for %[[B:.*]] = 0 to 128 step 64 {
// CHECK-NEXT: affine.for %[[I:.*]] = affine_map<(d0) -> (d0)>(%[[A]]) to min affine_map<(d0) -> (d0 + 16, 50)>(%[[A]]) {
// CHECK-NEXT: affine.for %[[J:.*]] = affine_map<(d0) -> (d0)>(%[[B]]) to affine_map<(d0) -> (d0 + 64)>(%[[B]]) step 2 {
// CHECK-NEXT: affine.store %{{.*}}, %{{.*}}[%[[I]], %[[J]]]
// CACHE-LABEL: @partial_and_full_tiles
// CACHE-NEXT: affine.for %{{.*}} = 0 to 50 step 5 {
// CACHE-NEXT: affine.for %{{.*}} = 0 to 128 step 8 {
func.func @partial_and_full_tiles(%a: memref<50x128xf32>, %v: f32) {
  affine.for %i = 0 to 50 {
    affine.for %j = 0 to 128 step 2 {
      affine.store %v, %a[%i, %j] : memref<50x128xf32>
    }
  }
  return
}

// Both dependences point forwards, so the nest can be tiled.
// CHECK-LABEL: @sweep
// CHECK-NEXT: affine.for %[[A:.*]] = 0 to %[[N:.*]] step 16 {
// CHECK-NEXT: affine.for %[[B:.*]] = 0 to 9 step 32 {
// CHECK-NEXT: to min affine_map<(d0)[s0] -> (d0 + 16, s0)>(%[[A]])[%[[N]]] {
// CHECK-NEXT: to affine_map<(d0) -> (d0 + 9)>(%[[B]]) {
func.func @sweep(%a: memref<?x10xf32>, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 9 {
      %x = affine.load %a[%i, %j + 1] : memref<?x10xf32>
      %y = affine.load %a[%i + 1, %j] : memref<?x10xf32>
      %z = arith.addf %x, %y : f32
      affine.store %z, %a[%i + 1, %j + 1] : memref<?x10xf32>
    }
  }
  return
}
