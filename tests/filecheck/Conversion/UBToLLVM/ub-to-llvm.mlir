// RUN: xgpu-opt %s --convert-ub-to-llvm | FileCheck %s

// CHECK-LABEL: @undefined(
// CHECK-NEXT: %0 = llvm.mlir.poison : vector<2xi64>
// CHECK-NEXT: llvm.unreachable
func.func @undefined() {
  %0 = ub.poison : vector<2xindex>
  ub.unreachable
}
