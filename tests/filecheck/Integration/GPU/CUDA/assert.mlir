// UNSUPPORTED: mlir-oracle
// RUN: not xgpu run %s --target sm_90 2>&1 | FileCheck %s

// CHECK: assert.mlir:13:5: error: {{.*}}only five rows
func.func @main() {
  %one = arith.constant 1 : index
  %five = arith.constant 5 : index
  %six = arith.constant 6 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %six, %sy = %one, %sz = %one) {
    %fits = arith.cmpi ult, %tx, %five : index
    // Only the last thread fails.
    cf.assert %fits, "only five rows"
    gpu.terminator
  }
  return
}
