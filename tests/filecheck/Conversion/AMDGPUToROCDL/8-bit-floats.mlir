// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx942 | FileCheck %s

// CHECK-LABEL: @fnuz(
func.func @fnuz(%e5z: f8E5M2FNUZ, %v4e4z: vector<4xf8E4M3FNUZ>, %f32: f32, %i32: i32,
    %v4e5z: vector<4xf8E5M2FNUZ>) {
  // CHECK: llvm.mlir.undef : vector<4xi8>
  // CHECK: rocdl.cvt.f32.bf8 %{{.*}}[0] : f32
  %0 = amdgpu.ext_packed_fp8 %e5z[0] : f8E5M2FNUZ to f32
  // CHECK: rocdl.cvt.pk.f32.fp8 %{{.*}}[true] : vector<2xf32>
  %1 = amdgpu.ext_packed_fp8 %v4e4z[1] : vector<4xf8E4M3FNUZ> to vector<2xf32>
  // CHECK: llvm.mlir.undef : f32
  // CHECK: llvm.mlir.undef : i32
  // CHECK: rocdl.cvt.pk.fp8.f32 {{.*}}[false]
  %2 = amdgpu.packed_trunc_2xfp8 %f32, undef into undef[word 0] : f32 to vector<4xf8E4M3FNUZ>
  // CHECK: rocdl.cvt.sr.bf8.f32 {{.*}}[3]
  // CHECK: i32 to vector<4xi8>
  %3 = amdgpu.packed_stoch_round_fp8 %f32 + %i32 into %v4e5z[3] : f32 to vector<4xf8E5M2FNUZ> into vector<4xf8E5M2FNUZ>
  return
}
