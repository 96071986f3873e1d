// RUN: xgpu-opt %s --convert-complex-to-llvm | FileCheck %s --check-prefixes=CHECK,ALONE
// RUN: xgpu-opt %s --llvm-request-c-wrappers --convert-to-llvm | FileCheck %s --check-prefixes=CHECK,ALL

// ALONE: func.func @arithmetic(
// ALL: llvm.func @arithmetic(%{{.*}}: !llvm.struct<(f32, f32)>
func.func @arithmetic(%z: complex<f32>, %x: f32) -> (f32, f32) {
  // CHECK: llvm.mlir.constant([1.000000e+00 : f32, 2.000000e+00 : f32]) : !llvm.struct<(f32, f32)>
  %k = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  // CHECK: llvm.mlir.poison : !llvm.struct<(f32, f32)>
  %w = complex.create %x, %x : complex<f32>
  // CHECK-COUNT-2: llvm.fadd %{{.*}} {fastmathFlags = #llvm.fastmath<nnan>}
  %0 = complex.add %z, %w fastmath<nnan> : complex<f32>
  // CHECK-COUNT-2: llvm.fsub
  %1 = complex.sub %0, %k : complex<f32>
  // CHECK-COUNT-4: llvm.fmul
  %2 = complex.mul %1, %z : complex<f32>
  // CHECK-COUNT-2: llvm.fdiv
  %3 = complex.div %2, %w : complex<f32>
  // CHECK: llvm.intr.sqrt
  %4 = complex.abs %3 : complex<f32>
  // CHECK: llvm.extractvalue %{{.*}}[1]
  %5 = complex.im %3 : complex<f32>
  return %4, %5 : f32, f32
}
// ALL: llvm.func @_mlir_ciface_arithmetic(
