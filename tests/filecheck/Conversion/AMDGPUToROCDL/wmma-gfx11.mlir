// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1100 | FileCheck %s

// CHECK-LABEL: @products(
func.func @products(%v16f16: vector<16xf16>, %v8f32: vector<8xf32>, %v16bf16: vector<16xbf16>,
    %v16i8: vector<16xi8>, %v8i32: vector<8xi32>, %v16i4: vector<16xi4>) {
  // CHECK: rocdl.wmma.f32.16x16x16.f16
  %0 = amdgpu.wmma 16x16x16 %v16f16 * %v16f16 + %v8f32 : vector<16xf16>, vector<16xf16>, vector<8xf32>
  // CHECK: rocdl.wmma.bf16.16x16x16.bf16 {{.*}} {opsel = true} : (vector<16xi16>,
  // CHECK: vector<16xi16> to vector<16xbf16>
  %1 = amdgpu.wmma 16x16x16 %v16bf16 * %v16bf16 + %v16bf16 {subwordOffset = 1 : i32} : vector<16xbf16>, vector<16xbf16>, vector<16xbf16>
  // CHECK: rocdl.wmma.i32.16x16x16.iu8 {{.*}} {clamp = true, signB = true} : (vector<4xi32>,
  %2 = amdgpu.wmma 16x16x16 %v16i8 * %v16i8 + %v8i32 {clamp, unsignedA} : vector<16xi8>, vector<16xi8>, vector<8xi32>
  // CHECK: rocdl.wmma.i32.16x16x16.iu4 {{.*}} {signA = true, signB = true} : (vector<2xi32>,
  %3 = amdgpu.wmma 16x16x16 %v16i4 * %v16i4 + %v8i32 : vector<16xi4>, vector<16xi4>, vector<8xi32>
  return
}
