// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-LABEL: @branches(
// CHECK-NEXT: cf.cond_br %arg0 weights([3, 1]), ^bb1(%arg1 : index), ^bb3
// CHECK-NEXT: ^bb1(%0: index):
// CHECK-NEXT: cf.switch %arg2 : i32, [
// CHECK-NEXT: default: ^bb3,
// CHECK-NEXT: 1: ^bb1(%0 : index),
// CHECK-NEXT: 7: ^bb2
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb1(%arg1 : index)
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
// CHECK-NEXT: cf.assert %arg0, "no"
func.func @assertion(%c: i1) {
  cf.assert %c, "no"
  return
}
