// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx942 | FileCheck %s

// CHECK-LABEL: @dense(
func.func @dense(%f32: f32, %v32f32: vector<32xf32>, %v2f32: vector<2xf32>, %v4f32: vector<4xf32>,
    %v4f16: vector<4xf16>, %v2bf16: vector<2xbf16>, %v16f32: vector<16xf32>,
    %v4bf16: vector<4xbf16>, %v4i8: vector<4xi8>, %v4i32: vector<4xi32>, %v8i8: vector<8xi8>,
    %v8e5z: vector<8xf8E5M2FNUZ>, %v8e4z: vector<8xf8E4M3FNUZ>, %f64: f64) {
  // CHECK: constant(1 : i32)
  // CHECK: constant(1 : i32)
  // CHECK: constant(3 : i32)
  // CHECK: rocdl.mfma.f32.32x32x1f32
  %0 = amdgpu.mfma 32x32x1 %f32 * %f32 + %v32f32 {abid = 1 : i32, blocks = 2 : i32, cbsz = 1 : i32} blgp = rotate_16_right : f32, f32, vector<32xf32>
  // CHECK: rocdl.mfma.f32.16x16x8.xf32
  %1 = amdgpu.mfma 16x16x8 %v2f32 * %v2f32 + %v4f32 {reducePrecision} blgp = none : vector<2xf32>, vector<2xf32>, vector<4xf32>
  // CHECK: rocdl.mfma.f32.4x4x4f16
  %2 = amdgpu.mfma 4x4x4 %v4f16 * %v4f16 + %v4f32 {blocks = 16 : i32} blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
  // CHECK: rocdl.mfma.f32.32x32x4bf16 {{.*}} : (vector<2xi16>,
  %3 = amdgpu.mfma 32x32x4 %v2bf16 * %v2bf16 + %v16f32 blgp = none : vector<2xbf16>, vector<2xbf16>, vector<16xf32>
  // CHECK: rocdl.mfma.f32.32x32x4bf16.1k {{.*}} : (vector<4xi16>,
  %4 = amdgpu.mfma 32x32x4 %v4bf16 * %v4bf16 + %v32f32 {blocks = 2 : i32} blgp = none : vector<4xbf16>, vector<4xbf16>, vector<32xf32>
  // CHECK: rocdl.mfma.i32.16x16x16i8 {{.*}} : (i32, i32,
  %5 = amdgpu.mfma 16x16x16 %v4i8 * %v4i8 + %v4i32 blgp = none : vector<4xi8>, vector<4xi8>, vector<4xi32>
  // CHECK: rocdl.mfma.i32.16x16x32.i8 {{.*}} : (i64, i64,
  %6 = amdgpu.mfma 16x16x32 %v8i8 * %v8i8 + %v4i32 blgp = none : vector<8xi8>, vector<8xi8>, vector<4xi32>
  // CHECK: rocdl.mfma.f32.32x32x16.bf8.fp8 {{.*}} : (i64, i64,
  %7 = amdgpu.mfma 32x32x16 %v8e5z * %v8e4z + %v16f32 blgp = none : vector<8xf8E5M2FNUZ>, vector<8xf8E4M3FNUZ>, vector<16xf32>
  // CHECK: constant(5 : i32)
  // CHECK: rocdl.mfma.f64.4x4x4f64
  %8 = amdgpu.mfma 4x4x4 %f64 * %f64 + %f64 {blocks = 4 : i32, negateA, negateC} blgp = none : f64, f64, f64
  return
}

// CHECK-LABEL: @sparse(
func.func @sparse(%v4bf16: vector<4xbf16>, %v8bf16: vector<8xbf16>, %v4f32: vector<4xf32>,
    %v4i8: vector<4xi8>, %v8e4z: vector<8xf8E4M3FNUZ>, %v16e5z: vector<16xf8E5M2FNUZ>,
    %v16f32: vector<16xf32>, %v2i16: vector<2xi16>) {
  // CHECK: rocdl.smfmac.f32.16x16x32.bf16 {{.*}} : (vector<4xi16>, vector<8xi16>, vector<4xf32>, i32,
  %0 = amdgpu.sparse_mfma 16x16x32 %v4bf16 * %v8bf16 + %v4f32 sparse(%v4i8 : vector<4xi8>) : vector<4xbf16>, vector<8xbf16>, vector<4xf32>
  // CHECK: rocdl.smfmac.f32.32x32x32.fp8.bf8 {{.*}} : (vector<2xi32>, vector<4xi32>,
  %1 = amdgpu.sparse_mfma 32x32x32 %v8e4z * %v16e5z + %v16f32 sparse(%v2i16 : vector<2xi16>) {abid = 1 : i32} : vector<8xf8E4M3FNUZ>, vector<16xf8E5M2FNUZ>, vector<16xf32>
  return
}
