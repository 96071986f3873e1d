// RUN: xgpu-opt %s --inline --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @outer
// CHECK-NEXT: arith.muli {{.*}} loc(callsite("inner.py":1:1 at callsite("middle.py":2:2 at "outer.py":3:3)))
func.func @outer(%x: i32) -> i32 {
  %0 = call @middle(%x) : (i32) -> i32 loc("outer.py":3:3)
  return %0 : i32
}
func.func @middle(%x: i32) -> i32 {
  %0 = call @inner(%x) : (i32) -> i32 loc("middle.py":2:2)
  return %0 : i32
}
func.func @inner(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32 loc("inner.py":1:1)
  return %0 : i32
}
