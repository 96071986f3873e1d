// RUN: xgpu-opt %s --strip-debuginfo --mlir-print-debuginfo | FileCheck %s

// CHECK-NOT: .cu
// CHECK: loc(unknown)
// CHECK-NOT: .cu
func.func @f(%x: i32 loc("a.cu":1:2)) {
  return loc("a.cu":3:4)
} loc("a.cu":5:6)
