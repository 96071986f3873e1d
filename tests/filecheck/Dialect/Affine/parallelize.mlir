// RUN: xgpu-opt %s --affine-parallelize | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: xgpu-opt %s --affine-parallelize="max-nested=1 parallel-reductions" | FileCheck %s --check-prefixes=CHECK,OPTIONS

// CHECK-LABEL: @row_sums
// CHECK-NEXT: affine.parallel (%{{.*}}) = (0) to (symbol(%{{.*}})) step (2) {
// PLAIN-NEXT: affine.parallel (%{{.*}}) = (0) to (8) {
// OPTIONS-NEXT: affine.for
// CHECK-NEXT: affine.for
func.func @row_sums(%a: memref<?x8x8xf32>, %out: memref<?x8xf32>, %n: index) {
  affine.for %i = 0 to %n step 2 {
    affine.for %j = 0 to 8 {
      affine.for %k = 0 to 8 {
        %x = affine.load %a[%i, %j, %k] : memref<?x8x8xf32>
        %old = affine.load %out[%i, %j] : memref<?x8xf32>
        %new = arith.addf %old, %x : f32
        affine.store %new, %out[%i, %j] : memref<?x8xf32>
      }
    }
  }
  return
}

// Each step reads only the row before it.
// CHECK-LABEL: @steps
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.parallel
func.func @steps(%a: memref<9x9xf32>) {
  affine.for %t = 0 to 8 {
    affine.for %i = 0 to 8 {
      %x = affine.load %a[%t, %i + 1] : memref<9x9xf32>
      affine.store %x, %a[%t + 1, %i] : memref<9x9xf32>
    }
  }
  return
}

// CHECK-LABEL: @tiles
// CHECK-NEXT: affine.parallel (%[[T:.*]]) = (0) to (50) step (16) {
// PLAIN-NEXT: affine.parallel (%{{.*}}) = (%[[T]]) to (min(%[[T]] + 16, 50)) {
func.func @tiles(%a: memref<50xf32>, %v: f32) {
  affine.for %t = 0 to 50 step 16 {
    affine.for %i = affine_map<(t) -> (t)>(%t) to min affine_map<(t) -> (t + 16, 50)>(%t) {
      affine.store %v, %a[%i] : memref<50xf32>
    }
  }
  return
}

func.func private @anything()

// CHECK-LABEL: @unknown_effects
// CHECK-NEXT: affine.for
func.func @unknown_effects() {
  affine.for %i = 0 to 8 {
    func.call @anything() : () -> ()
  }
  return
}

// CHECK-LABEL: @sum
// PLAIN-NEXT: affine.for
// OPTIONS-NEXT: %[[SUM:.*]] = affine.parallel (%{{.*}}) = (0) to (8) reduce ("addf") -> ({{f32}}) {
// OPTIONS-NEXT: %[[X:.*]] = affine.load
// OPTIONS-NEXT: affine.yield %[[X]]
// OPTIONS: arith.addf %{{.*}}, %[[SUM]]
func.func @sum(%a: memref<8xf32>, %start: f32) -> f32 {
  %sum = affine.for %i = 0 to 8 iter_args(%old = %start) -> f32 {
    %x = affine.load %a[%i] : memref<8xf32>
    %new = arith.addf %old, %x : f32
    affine.yield %new : f32
  }
  return %sum : f32
}
