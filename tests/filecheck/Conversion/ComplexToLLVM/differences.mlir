// MLIR lowers these only by way of convert-complex-to-standard.
// UNSUPPORTED: mlir-oracle
// RUN: xgpu-opt %s --convert-to-llvm=filter-dialects=complex | FileCheck %s

// CHECK: func.func @signs(
func.func @signs(%z: complex<f64>) -> (i1, i1) {
  // CHECK-COUNT-3: llvm.fneg
  // CHECK-NOT: llvm.fneg
  %0 = complex.neg %z : complex<f64>
  %1 = complex.conj %z : complex<f64>
  // CHECK-COUNT-2: llvm.fcmp "oeq"
  // CHECK-NEXT: llvm.and
  %2 = complex.eq %0, %1 : complex<f64>
  // CHECK-COUNT-2: llvm.fcmp "une"
  // CHECK-NEXT: llvm.or
  %3 = complex.neq %0, %1 : complex<f64>
  return %2, %3 : i1, i1
}
