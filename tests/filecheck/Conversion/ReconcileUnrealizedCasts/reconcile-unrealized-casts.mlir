// RUN: xgpu-opt %s --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: @round_trip(
// CHECK-NEXT: return %arg0 : i64
func.func @round_trip(%a: i64) -> i64 {
  %0:2 = builtin.unrealized_conversion_cast %a : i64 to i32, i32
  %1 = builtin.unrealized_conversion_cast %0#0, %0#1 : i32, i32 to index
  %2 = builtin.unrealized_conversion_cast %1 : index to i64
  return %2 : i64
}

// CHECK-LABEL: @used_on_the_way(
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : i64 to index
// CHECK-NEXT: return %0, %arg0 : index, i64
func.func @used_on_the_way(%a: i64) -> (index, i64) {
  %0 = builtin.unrealized_conversion_cast %a : i64 to index
  %1 = builtin.unrealized_conversion_cast %0 : index to i64
  return %0, %1 : index, i64
}

// CHECK-LABEL: @swapped(
// CHECK-NEXT: %0:2 = builtin.unrealized_conversion_cast %arg0 : i64 to i32, i32
// CHECK-NEXT: %1 = builtin.unrealized_conversion_cast %0#1, %0#0 : i32, i32 to i64
// CHECK-NEXT: return %1 : i64
func.func @swapped(%a: i64) -> i64 {
  %0:2 = builtin.unrealized_conversion_cast %a : i64 to i32, i32
  %1 = builtin.unrealized_conversion_cast %0#1, %0#0 : i32, i32 to i64
  return %1 : i64
}
