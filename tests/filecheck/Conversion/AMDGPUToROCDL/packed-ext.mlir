// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx950 | FileCheck %s

// CHECK-LABEL: @extensions(
func.func @extensions(%v2e4: vector<2xf8E4M3FN>, %v2e5: vector<2xf8E5M2>, %f32: f32,
    %v8fp4: vector<8xf4E2M1FN>) {
  // CHECK: rocdl.cvt.f32.fp8 %{{.*}}[1]
  %0 = amdgpu.ext_packed_fp8 %v2e4[1] : vector<2xf8E4M3FN> to f32
  // CHECK: llvm.mlir.zero : vector<4xi8>
  // CHECK: rocdl.cvt.scalef32.pk.f16.bf8 %{{.*}}[false]
  %1 = amdgpu.scaled_ext_packed %v2e5[0], %f32 : vector<2xf8E5M2> to vector<2xf16>
  // CHECK: vector<8xi4> to i32
  // CHECK: rocdl.cvt.scalef32.pk.f32.fp4 %{{.*}}[3]
  %2 = amdgpu.scaled_ext_packed %v8fp4[3], %f32 : vector<8xf4E2M1FN> to vector<2xf32>
  return
}
