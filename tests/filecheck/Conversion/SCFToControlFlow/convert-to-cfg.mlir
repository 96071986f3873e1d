// RUN: xgpu-opt %s --convert-scf-to-cf | FileCheck %s

// CHECK-LABEL: @for(
// CHECK-NEXT: cf.br ^bb1(%arg0, %arg1 : i32, f32)
// CHECK-NEXT: ^bb1(%0: i32, %1: f32):
// CHECK-NEXT: %2 = arith.cmpi ult, %0, %arg0 : i32
// CHECK-NEXT: cf.cond_br %2, ^bb2, ^bb3
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %3 = arith.addf %1, %arg1 : f32
// CHECK-NEXT: %4 = arith.addi %0, %arg0 : i32
// CHECK-NEXT: cf.br ^bb1(%4, %3 : i32, f32)
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: return %1 : f32
func.func @for(%n: i32, %x: f32) -> f32 {
  %0 = scf.for unsigned %i = %n to %n step %n iter_args(%sum = %x) -> f32 : i32 {
    %1 = arith.addf %sum, %x : f32
    scf.yield %1 : f32
  }
  return %0 : f32
}

// CHECK-LABEL: @if_in_while(
// CHECK-NEXT: cf.br ^bb1(%arg1 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: cf.cond_br %arg0, ^bb2(%0 : i32), ^bb7
// CHECK-NEXT: ^bb2(%1: i32):
// CHECK-NEXT: cf.cond_br %arg0, ^bb3, ^bb4
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: cf.br ^bb5(%1 : i32)
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: cf.br ^bb5(%arg1 : i32)
// CHECK-NEXT: ^bb5(%2: i32):
// CHECK-NEXT: cf.br ^bb6
// CHECK-NEXT: ^bb6:
// CHECK-NEXT: cf.br ^bb1(%2 : i32)
// CHECK-NEXT: ^bb7:
// CHECK-NEXT: return %0 : i32
func.func @if_in_while(%c: i1, %a: i32) -> i32 {
  %0 = scf.while (%x = %a) : (i32) -> i32 {
    scf.condition(%c) %x : i32
  } do {
  ^bb0(%y: i32):
    %1 = scf.if %c -> i32 {
      scf.yield %y : i32
    } else {
      scf.yield %a : i32
    }
    scf.yield %1 : i32
  }
  return %0 : i32
}

// CHECK-LABEL: @do_while(
// CHECK-NEXT: cf.br ^bb1(%arg1 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: cf.cond_br %arg0, ^bb1(%0 : i32), ^bb2
// CHECK-NEXT: ^bb2:
func.func @do_while(%c: i1, %a: i32) {
  %0 = scf.while (%x = %a) : (i32) -> i32 {
    scf.condition(%c) %x : i32
  } do {
  ^bb0(%y: i32):
    scf.yield %y : i32
  }
  return
}

// CHECK-LABEL: @reduction(
// CHECK-NEXT: cf.br ^bb1(%arg0, %arg1 : index, f32)
// CHECK-NEXT: ^bb1(%0: index, %1: f32):
// CHECK-NEXT: %2 = arith.cmpi slt, %0, %arg0 : index
// CHECK-NEXT: cf.cond_br %2, ^bb2, ^bb6
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb3(%arg0, %1 : index, f32)
// CHECK-NEXT: ^bb3(%3: index, %4: f32):
// CHECK-NEXT: %5 = arith.cmpi slt, %3, %arg0 : index
// CHECK-NEXT: cf.cond_br %5, ^bb4, ^bb5
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: %6 = arith.subf %4, %arg1 : f32
// CHECK-NEXT: %7 = arith.addi %3, %arg0 : index
// CHECK-NEXT: cf.br ^bb3(%7, %6 : index, f32)
// CHECK-NEXT: ^bb5:
// CHECK-NEXT: %8 = arith.addi %0, %arg0 : index
// CHECK-NEXT: cf.br ^bb1(%8, %4 : index, f32)
// CHECK-NEXT: ^bb6:
// CHECK-NEXT: return %1 : f32
func.func @reduction(%n: index, %x: f32) -> f32 {
  %0 = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      %1 = arith.subf %a, %b : f32
      scf.reduce.return %1 : f32
    }
  }
  return %0 : f32
}

// CHECK-LABEL: @if_in_forall(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: cf.br ^bb1(%c0 : index)
// CHECK-NEXT: ^bb1(%0: index):
// CHECK-NEXT: %1 = arith.cmpi slt, %0, %c4 : index
// CHECK-NEXT: cf.cond_br %1, ^bb2, ^bb5
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.cond_br %arg0, ^bb3, ^bb4
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: memref.store %arg0, %arg1[%0] : memref<4xi1>
// CHECK-NEXT: cf.br ^bb4
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: %2 = arith.addi %0, %c1 : index
// CHECK-NEXT: cf.br ^bb1(%2 : index)
// CHECK-NEXT: ^bb5:
func.func @if_in_forall(%c: i1, %m: memref<4xi1>) {
  scf.forall (%i) in (4) {
    scf.if %c {
      memref.store %c, %m[%i] : memref<4xi1>
    }
  }
  return
}

// CHECK-LABEL: @execute_region(
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.cond_br %arg0, ^bb2, ^bb3
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb4(%arg1 : i32)
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: cf.br ^bb4(%arg2 : i32)
// CHECK-NEXT: ^bb4(%0: i32):
// CHECK-NEXT: return %0 : i32
func.func @execute_region(%c: i1, %a: i32, %b: i32) -> i32 {
  %0 = scf.execute_region -> i32 {
    cf.cond_br %c, ^yes, ^no
  ^yes:
    scf.yield %a : i32
  ^no:
    scf.yield %b : i32
  }
  return %0 : i32
}
