// RUN: xgpu-opt %s --convert-complex-to-llvm --verify-diagnostics
// UNSUPPORTED: mlir-oracle
// MLIR makes an llvm.fadd of integers.

func.func @small_parts(%x: complex<f8E4M3FN>) {
  // expected-error @+1 {{LLVM has no arithmetic on complex<f8E4M3FN>}}
  %sum = complex.add %x, %x : complex<f8E4M3FN>
  return
}
