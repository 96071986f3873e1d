// RUN: xgpu-opt %s --cse --canonicalize --symbol-dce --mlir-print-ir-before=cse --mlir-print-ir-after-all --mlir-print-ir-after-change --verify-roundtrip --verify-each=0 -o /dev/null 2>&1 | FileCheck %s

// CHECK: IR Dump Before {{.*}}cse
// CHECK-NOT: IR Dump After {{.*}}cse
// CHECK: IR Dump After {{.*}}canonicalize
// CHECK-NOT: IR Dump After {{.*}}symbol-dce
func.func @one() -> i32 {
  %0 = arith.constant 1 : i32
  %1 = arith.muli %0, %0 : i32
  return %1 : i32
}
