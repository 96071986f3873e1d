// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx950 | FileCheck %s

// CHECK-LABEL: @wider(
func.func @wider(%v8f16: vector<8xf16>, %v4f32: vector<4xf32>, %v8bf16: vector<8xbf16>,
    %v16f32: vector<16xf32>, %v16i8: vector<16xi8>, %v4i32: vector<4xi32>,
    %v8e4: vector<8xf8E4M3FN>, %v32bf6: vector<32xf6E3M2FN>, %v32fp4: vector<32xf4E2M1FN>,
    %v4e8: vector<4xf8E8M0FNU>, %v32e5: vector<32xf8E5M2>, %e8: f8E8M0FNU,
    %v32fp6: vector<32xf6E2M3FN>, %v16bf16: vector<16xbf16>, %v4i8: vector<4xi8>) {
  // CHECK: rocdl.mfma.f32.16x16x32.f16
  %0 = amdgpu.mfma 16x16x32 %v8f16 * %v8f16 + %v4f32 blgp = none : vector<8xf16>, vector<8xf16>, vector<4xf32>
  // CHECK: rocdl.mfma.f32.32x32x16.bf16 {{.*}} : (vector<8xbf16>,
  %1 = amdgpu.mfma 32x32x16 %v8bf16 * %v8bf16 + %v16f32 blgp = none : vector<8xbf16>, vector<8xbf16>, vector<16xf32>
  // CHECK: rocdl.mfma.i32.16x16x64.i8 {{.*}} : (vector<4xi32>,
  %2 = amdgpu.mfma 16x16x64 %v16i8 * %v16i8 + %v4i32 blgp = none : vector<16xi8>, vector<16xi8>, vector<4xi32>
  // CHECK: rocdl.mfma.f32.16x16x32.fp8.fp8
  %3 = amdgpu.mfma 16x16x32 %v8e4 * %v8e4 + %v4f32 blgp = none : vector<8xf8E4M3FN>, vector<8xf8E4M3FN>, vector<4xf32>
  // CHECK: constant(3 : i32)
  // CHECK: constant(4 : i32)
  // CHECK: rocdl.mfma.scale.f32.32x32x64.f8f6f4 {{.*}} : (vector<6xi32>, vector<4xi32>,
  %4 = amdgpu.mfma 32x32x64 %v32bf6 * %v32fp4 + %v16f32 blgp = none : vector<32xf6E3M2FN>, vector<32xf4E2M1FN>, vector<16xf32>
  // CHECK: vector<4xi8> to i32
  // CHECK: llvm.zext
  // CHECK: rocdl.mfma.scale.f32.16x16x128.f8f6f4 {{.*}} : (vector<8xi32>, vector<6xi32>,
  %5 = amdgpu.scaled_mfma 16x16x128 (%v4e8[2] * %v32e5) * (%e8[0] * %v32fp6) + %v4f32 : vector<4xf8E8M0FNU>, vector<32xf8E5M2>, f8E8M0FNU, vector<32xf6E2M3FN>, vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x64.bf16 {{.*}} : (vector<8xbf16>,
  %6 = amdgpu.sparse_mfma 16x16x64 %v8bf16 * %v16bf16 + %v4f32 sparse(%v4i8 : vector<4xi8>) : vector<8xbf16>, vector<16xbf16>, vector<4xf32>
  return
}
