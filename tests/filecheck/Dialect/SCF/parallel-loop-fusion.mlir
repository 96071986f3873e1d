// RUN: xgpu-opt %s --scf-parallel-loop-fusion | FileCheck %s

!m = memref<9xf32>

// CHECK-LABEL: @own_element
// CHECK: scf.parallel (%[[I:.*]]) =
// CHECK-NEXT: memref.store %{{.*}}, %[[T:.*]][%[[I]]]
// CHECK-NEXT: %[[X:.*]] = memref.load %[[T]][%[[I]]]
// CHECK-NEXT: memref.store %[[X]], %{{.*}}[%[[I]]]
// CHECK-NOT: scf.parallel
func.func @own_element(%out: !m, %low: index, %end: index, %v: f32) {
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : !m
  scf.parallel (%i) = (%low) to (%end) step (%c1) {
    memref.store %v, %t[%i] : !m
  }
  scf.parallel (%i) = (%low) to (%end) step (%c1) {
    %x = memref.load %t[%i] : !m
    memref.store %x, %out[%i] : !m
  }
  return
}

// CHECK-LABEL: @neighbour
// CHECK-COUNT-2: scf.parallel
func.func @neighbour(%out: !m, %low: index, %end: index, %v: f32) {
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : !m
  scf.parallel (%i) = (%low) to (%end) step (%c1) {
    memref.store %v, %t[%i] : !m
  }
  scf.parallel (%i) = (%low) to (%end) step (%c1) {
    %next = arith.addi %i, %c1 : index
    %x = memref.load %t[%next] : !m
    memref.store %x, %out[%i] : !m
  }
  return
}

// CHECK-LABEL: @arguments_may_overlap
// CHECK-COUNT-2: scf.parallel
func.func @arguments_may_overlap(%a: !m, %b: !m, %low: index, %end: index, %v: f32) {
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%low) to (%end) step (%c1) {
    memref.store %v, %a[%i] : !m
  }
  scf.parallel (%i) = (%low) to (%end) step (%c1) {
    %x = memref.load %b[%i] : !m
    memref.store %x, %b[%i] : !m
  }
  return
}

// CHECK-LABEL: @reductions
// CHECK: %[[BOTH:.*]]:2 = scf.parallel
// CHECK: arith.addf
// CHECK: arith.mulf
// CHECK: scf.parallel {{.*}} init (%[[BOTH]]#1)
func.func @reductions(%low: index, %end: index, %v: f32) -> (f32, f32) {
  %c1 = arith.constant 1 : index
  %sum = scf.parallel (%i) = (%low) to (%end) step (%c1) init (%v) -> f32 {
    scf.reduce(%v : f32) {
    ^bb0(%x: f32, %y: f32):
      %r = arith.addf %x, %y : f32
      scf.reduce.return %r : f32
    }
  }
  %product = scf.parallel (%i) = (%low) to (%end) step (%c1) init (%v) -> f32 {
    scf.reduce(%v : f32) {
    ^bb0(%x: f32, %y: f32):
      %r = arith.mulf %x, %y : f32
      scf.reduce.return %r : f32
    }
  }
  %later = scf.parallel (%i) = (%low) to (%end) step (%c1) init (%product) -> f32 {
    scf.reduce(%v : f32) {
    ^bb0(%x: f32, %y: f32):
      scf.reduce.return %x : f32
    }
  }
  return %sum, %later : f32, f32
}
