// RUN: xgpu-opt %s --convert-scf-to-cf | FileCheck %s
// MLIR compares only the low 32 bits of the index.
// UNSUPPORTED: mlir-oracle

// CHECK-LABEL: @index_switch(
// CHECK-NEXT: %0 = arith.index_cast %arg0 : index to i64
// CHECK-NEXT: cf.switch %0 : i64, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 4294967297: ^bb1
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.br ^bb3(%arg1 : i32)
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb3(%arg2 : i32)
// CHECK-NEXT: ^bb3(%1: i32):
// CHECK-NEXT: return %1 : i32
func.func @index_switch(%n: index, %a: i32, %b: i32) -> i32 {
  %0 = scf.index_switch %n -> i32
  case 4294967297 {
    scf.yield %a : i32
  }
  default {
    scf.yield %b : i32
  }
  return %0 : i32
}
