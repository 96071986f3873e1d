// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx950 | FileCheck %s

// CHECK-LABEL: @ocp(
func.func @ocp(%e4: vector<4xf8E4M3FN>, %e5: vector<4xf8E5M2>, %x: f32, %n: i32) {
  // CHECK: rocdl.cvt.f32.fp8 %{{.*}}[2] : f32
  %0 = amdgpu.ext_packed_fp8 %e4[2] : vector<4xf8E4M3FN> to f32
  // CHECK: rocdl.cvt.pk.f32.bf8 %{{.*}}[true] : vector<2xf32>
  %1 = amdgpu.ext_packed_fp8 %e5[1] : vector<4xf8E5M2> to vector<2xf32>
  // CHECK: rocdl.cvt.pk.fp8.f32 {{.*}}[false] : i32
  %2 = amdgpu.packed_trunc_2xfp8 %x, %x into undef[word 0] : f32 to vector<4xf8E4M3FN>
  // CHECK: rocdl.cvt.sr.bf8.f32 {{.*}}[3] : i32
  %3 = amdgpu.packed_stoch_round_fp8 %x + %n into %e5[3] : f32 to vector<4xf8E5M2> into vector<4xf8E5M2>
  return
}
