// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-LABEL: @for(
// CHECK-NEXT: scf.for %arg3 = %arg0 to %arg0 step %arg0 {
// CHECK-NEXT: } {note}
// CHECK-NEXT: %0 = scf.for unsigned %arg3 = %arg1 to %arg1 step %arg1 iter_args(%arg4 = %arg2) -> (f32) : i32 {
// CHECK-NEXT: scf.yield %arg4 : f32
func.func @for(%n: index, %w: i32, %x: f32) {
  scf.for %i = %n to %n step %n {
  } {note}
  %0 = scf.for unsigned %i = %w to %w step %w iter_args(%sum = %x) -> f32 : i32 {
    scf.yield %sum : f32
  }
  return
}

// CHECK-LABEL: @while(
// CHECK-NEXT: %0 = scf.while (%arg3 = %arg1) : (i32) -> f32 {
// CHECK-NEXT: scf.condition(%arg0) %arg2 : f32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg3: f32):
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: } attributes {note}
// CHECK-NEXT: scf.while : () -> () {
// CHECK-NEXT: scf.condition(%arg0)
// CHECK-NEXT: } do {
// CHECK-NEXT: scf.yield
func.func @while(%c: i1, %w: i32, %x: f32) {
  %0 = scf.while (%a = %w) : (i32) -> f32 {
    scf.condition(%c) %x : f32
  } do {
  ^bb0(%b: f32):
    scf.yield %w : i32
  } attributes {note}
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}

// CHECK-LABEL: @branches(
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: }
// CHECK-NEXT: %0 = scf.if %arg0 -> (f32) {
// CHECK-NEXT: scf.yield %arg2 : f32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg2 : f32
// CHECK-NEXT: } {note}
// CHECK-NEXT: %1 = scf.index_switch %arg1 -> f32
// CHECK-NEXT: case -2 {
// CHECK-NEXT: scf.yield %arg2 : f32
// CHECK-NEXT: }
// CHECK-NEXT: default {
// CHECK-NEXT: scf.yield %0 : f32
// CHECK-NEXT: }
// CHECK-NEXT: scf.index_switch %arg1
// CHECK-NEXT: default {
// CHECK-NEXT: }
// CHECK-NEXT: %2 = scf.execute_region -> f32 no_inline {
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: scf.yield %arg2 : f32
func.func @branches(%c: i1, %n: index, %x: f32) {
  scf.if %c {
  }
  %0 = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %x : f32
  } {note}
  %1 = scf.index_switch %n -> f32
  case -2 {
    scf.yield %x : f32
  }
  default {
    scf.yield %0 : f32
  }
  scf.index_switch %n
  default {
  }
  %2 = scf.execute_region -> f32 no_inline {
    cf.br ^next
  ^next:
    scf.yield %x : f32
  }
  return
}

// CHECK-LABEL: @parallel(
// CHECK-NEXT: scf.parallel (%arg3, %arg4) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) {
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: %0:2 = scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) init (%arg1, %arg2) -> (f32, i32) {
// CHECK-NEXT: scf.reduce(%arg1, %arg2 : f32, i32) {
// CHECK-NEXT: ^bb0(%arg4: f32, %arg5: f32):
// CHECK-NEXT: scf.reduce.return %arg4 : f32
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0(%arg4: i32, %arg5: i32):
// CHECK-NEXT: scf.reduce.return %arg5 : i32
func.func @parallel(%n: index, %x: f32, %w: i32) {
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
  }
  %0:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %w) -> (f32, i32) {
    scf.reduce(%x, %w : f32, i32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }, {
    ^bb0(%a: i32, %b: i32):
      scf.reduce.return %b : i32
    }
  }
  return
}

// CHECK-LABEL: @forall(
// CHECK-NEXT: scf.forall (%arg2, %arg3) in (4, %arg0) {
// CHECK-NEXT: } {mapping = [#gpu.block<x>, #gpu.block<y>]}
// CHECK-NEXT: %0 = scf.forall (%arg2) = (1) to (%arg0) step (2) shared_outs(%arg3 = %arg1) -> (tensor<4xf32>) {
// CHECK-NEXT: scf.forall.in_parallel {
func.func @forall(%n: index, %t: tensor<4xf32>) {
  scf.forall (%i, %j) in (4, %n) {
  } {mapping = [#gpu.block<x>, #gpu.block<y>]}
  %0 = scf.forall (%i) = (1) to (%n) step (2) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
    }
  }
  return
}
