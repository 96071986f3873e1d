// RUN: xgpu-opt %s --convert-cf-to-llvm | FileCheck %s

// CHECK: llvm.func @abort()
// CHECK: llvm.func @puts(!llvm.ptr)
// CHECK: llvm.mlir.global private constant @assert_msg(dense<[110, 111, 0]> : tensor<3xi8>) {addr_space = 0 : i32} : !llvm.array<3 x i8>

// CHECK-LABEL: @branches(
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg1 : index to i64
// CHECK-NEXT: llvm.cond_br %arg0 weights([3, 1]), ^bb1(%0 : i64), ^bb3
// CHECK-NEXT: ^bb1(%1: i64):
// CHECK-NEXT: llvm.switch %arg2 : i32, ^bb3 [
// CHECK-NEXT: 1: ^bb1(%1 : i64),
// CHECK-NEXT: 7: ^bb2
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: llvm.br ^bb1(%0 : i64)
// CHECK-NEXT: ^bb3:
func.func @branches(%c: i1, %n: index, %k: i32) {
  cf.cond_br %c weights([3, 1]), ^loop(%n : index), ^exit
^loop(%i: index):
  cf.switch %k : i32, [
    default: ^exit,
    1: ^loop(%i : index),
    7: ^again
  ]
^again:
  cf.br ^loop(%n : index)
^exit:
  return
}

// CHECK-LABEL: @assertion(
// CHECK-NEXT: llvm.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: return
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %0 = llvm.mlir.addressof @assert_msg : !llvm.ptr
// CHECK-NEXT: %1 = llvm.getelementptr %0[0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<3 x i8>
// CHECK-NEXT: llvm.call @puts(%1) : (!llvm.ptr) -> ()
// CHECK-NEXT: llvm.call @abort() : () -> ()
// CHECK-NEXT: llvm.unreachable
func.func @assertion(%c: i1) {
  cf.assert %c, "no"
  return
}
