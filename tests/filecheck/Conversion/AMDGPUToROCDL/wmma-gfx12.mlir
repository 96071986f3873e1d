// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1201 | FileCheck %s

// CHECK-LABEL: @products(
func.func @products(%v8e4: vector<8xf8E4M3FN>, %v8e5: vector<8xf8E5M2>, %v8f32: vector<8xf32>,
    %v4i4: vector<4xi4>, %v4i32: vector<4xi32>, %v16i4: vector<16xi4>, %v8i32: vector<8xi32>) {
  // CHECK: rocdl.wmma.f32.16x16x16.fp8_bf8 {{.*}} : (vector<2xi32>,
  %0 = amdgpu.wmma 16x16x16 %v8e4 * %v8e5 + %v8f32 : vector<8xf8E4M3FN>, vector<8xf8E5M2>, vector<8xf32>
  // CHECK: llvm.zext
  // CHECK: rocdl.wmma.i32.16x16x16.iu4 {{.*}} : (i32, i32,
  %1 = amdgpu.wmma 16x16x16 %v4i4 * %v4i4 + %v4i32 : vector<4xi4>, vector<4xi4>, vector<4xi32>
  // CHECK: rocdl.wmma.i32.16x16x32.iu4
  %2 = amdgpu.wmma 16x16x32 %v16i4 * %v16i4 + %v8i32 : vector<16xi4>, vector<16xi4>, vector<8xi32>
  return
}
