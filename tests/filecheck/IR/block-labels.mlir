// RUN: xgpu-opt %s | FileCheck %s

// CHECK-LABEL: @labels(
func.func @labels(%again: i1) {
  cf.br ^loop
// CHECK: ^bb1: // 3 preds: ^bb0, ^bb1, ^bb3
^loop:
  cf.cond_br %again, ^loop, ^done
// CHECK: ^bb2: // pred: ^bb1
^done:
  return
// CHECK: ^bb3: // no predecessors
^never:
  cf.br ^loop
}
