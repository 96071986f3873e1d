// RUN: xgpu-opt %s --split-input-file --inline | FileCheck %s
// RUN: xgpu-opt %s --split-input-file --inline='inlining-threshold=100 op-pipelines=func.func(cse)' | FileCheck %s --check-prefix=SMALL

// CHECK-NOT: @square
// CHECK-LABEL: func.func @fourth_power
// CHECK-NEXT: %[[SQUARE:.*]] = arith.muli %[[X:.*]], %[[X]]
// CHECK-NEXT: %[[RESULT:.*]] = arith.muli %[[SQUARE]], %[[SQUARE]]
// CHECK-NEXT: return %[[RESULT]]
func.func private @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
func.func @fourth_power(%x: i32) -> i32 {
  %0 = call @square(%x) : (i32) -> i32
  %1 = call @square(%0) : (i32) -> i32
  return %1 : i32
}

// -----

// A loop's body can have only one block.
// CHECK-LABEL: func.func @branches
// CHECK: scf.for
// CHECK-NEXT: func.call @choose
// CHECK: cf.cond_br %{{.*}}, ^[[REST:.*]](%{{.*}} : i32), ^[[OTHER:.*]]
// CHECK: %[[MADE:.*]] = call @make()
// CHECK-NEXT: cf.br ^[[REST]](%[[MADE]] : i32)
// CHECK-NEXT: ^[[REST]](%[[RESULT:.*]]: i32):
// CHECK-NEXT: return %[[RESULT]]
func.func private @make() -> i32
func.func @choose(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^given, ^made
^given:
  return %x : i32
^made:
  %0 = call @make() : () -> i32
  return %0 : i32
}
func.func @branches(%c: i1, %x: i32, %n: index) -> i32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %n step %one {
    %0 = func.call @choose(%c, %x) : (i1, i32) -> i32
  }
  %1 = call @choose(%c, %x) : (i1, i32) -> i32
  return %1 : i32
}

// -----

// CHECK-LABEL: func.func @calls_that_stay
// CHECK-NEXT: call @marked()
// CHECK-NEXT: call @plain() {no_inline}
// CHECK-NEXT: call @recursive()
// CHECK-NEXT: return
func.func private @marked() attributes {no_inline} { return }
func.func private @plain() { return }
func.func private @recursive() {
  call @recursive() : () -> ()
  return
}
func.func @calls_that_stay() {
  call @marked() : () -> ()
  call @plain() {no_inline} : () -> ()
  call @plain() : () -> ()
  call @recursive() : () -> ()
  return
}

// -----

// CHECK-NOT: func.func private
// CHECK-LABEL: func.func @through_an_address
// CHECK-NEXT: %[[RESULT:.*]] = arith.constant 14
// CHECK-NEXT: return %[[RESULT]]
func.func private @double(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}
func.func private @apply(%f: (i32) -> i32, %x: i32) -> i32 {
  %0 = call_indirect %f(%x) : (i32) -> i32
  return %0 : i32
}
func.func @through_an_address() -> i32 {
  %f = constant @double : (i32) -> i32
  %seven = arith.constant 7 : i32
  %0 = call @apply(%f, %seven) : ((i32) -> i32, i32) -> i32
  return %0 : i32
}

// -----

// SMALL-LABEL: func.func @by_size
// SMALL-NEXT: call @large
// SMALL-NEXT: arith.addi
// SMALL-NEXT: return
func.func @large(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %0, %x : i32
  %2 = arith.muli %1, %x : i32
  %3 = arith.muli %2, %x : i32
  return %3 : i32
}
func.func @small(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  %1 = arith.addi %x, %x : i32
  %2 = arith.addi %x, %x : i32
  return %2 : i32
}
func.func @by_size(%x: i32) -> i32 {
  %0 = call @large(%x) : (i32) -> i32
  %1 = call @small(%0) : (i32) -> i32
  return %1 : i32
}
