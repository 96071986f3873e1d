// RUN: xgpu-opt %s --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: @as_far_out_as_each_can_go
// CHECK-NEXT: arith.constant 0
// CHECK-NEXT: memref.dim
// CHECK-NEXT: arith.muli
// CHECK-NEXT: affine.for
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.parallel
// CHECK-NEXT: memref.store
func.func @as_far_out_as_each_can_go(%a: memref<?xindex>, %n: index) {
  affine.for %i = 0 to 8 {
    scf.parallel (%j) = (%n) to (%n) step (%n) {
      %c0 = arith.constant 0 : index
      %size = memref.dim %a, %c0 : memref<?xindex>
      %area = arith.muli %size, %n : index
      %v = arith.addi %area, %i : index
      memref.store %v, %a[%j] : memref<?xindex>
    }
  }
  return
}

// CHECK-LABEL: @what_may_fail_or_reads_stays
// CHECK-NEXT: arith.constant 4
// CHECK-NEXT: arith.divui
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.divui
// CHECK-NEXT: memref.load
func.func @what_may_fail_or_reads_stays(%a: memref<?xindex>, %n: index) {
  scf.for %i = %n to %n step %n {
    %c4 = arith.constant 4 : index
    %safe = arith.divui %n, %c4 : index
    %unsafe = arith.divui %safe, %n : index
    %v = memref.load %a[%safe] : memref<?xindex>
    memref.store %v, %a[%unsafe] : memref<?xindex>
  }
  return
}
