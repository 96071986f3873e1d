// RUN: xgpu-opt %s --cse | FileCheck %s
// MLIR merges these, though a shuffle depends on which threads run it.
// UNSUPPORTED: mlir-oracle

// CHECK-LABEL: @other_threads(
// CHECK-NEXT: %[[OUTER:.*]], %{{.*}} = gpu.shuffle xor %arg1, %arg1, %arg1 : i32
// CHECK-NEXT: %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: %[[INNER:.*]], %{{.*}} = gpu.shuffle xor %arg1, %arg1, %arg1 : i32
// CHECK-NEXT: scf.yield %[[INNER]] : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %[[OUTER]], %0 : i32, i32
func.func @other_threads(%c: i1, %a: i32) -> (i32, i32) {
  %0, %valid = gpu.shuffle xor %a, %a, %a : i32
  %1 = scf.if %c -> i32 {
    %2, %also_valid = gpu.shuffle xor %a, %a, %a : i32
    scf.yield %2 : i32
  } else {
    scf.yield %a : i32
  }
  return %0, %1 : i32, i32
}
