// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx950 | FileCheck %s

// CHECK-LABEL: @truncations(
func.func @truncations(%f32: f32, %v4e5: vector<4xf8E5M2>, %v2f32: vector<2xf32>,
    %v1bf16: vector<1xbf16>, %v8fp4: vector<8xf4E2M1FN>) {
  // CHECK: rocdl.cvt.pk.bf8.f32 {{.*}}[true]
  %0 = amdgpu.packed_trunc_2xfp8 %f32, %f32 into %v4e5[word 1] : f32 to vector<4xf8E5M2> into vector<4xf8E5M2>
  // CHECK: llvm.mlir.zero : vector<2xi16>
  // CHECK-COUNT-2: llvm.extractelement
  // CHECK: rocdl.cvt.scalef32.pk.fp8.f32 {{.*}}[true]
  %1 = amdgpu.packed_scaled_trunc %v2f32 into undef[1], %f32 : vector<2xf32> to vector<4xf8E4M3FN>
  // CHECK: llvm.mlir.zero : vector<2xbf16>
  // CHECK: rocdl.cvt.scalef32.pk.fp4.bf16 {{.*}}[2]
  // CHECK: i32 to vector<8xi4>
  %2 = amdgpu.packed_scaled_trunc %v1bf16 into %v8fp4[2], %f32 : vector<1xbf16> to vector<8xf4E2M1FN> into vector<8xf4E2M1FN>
  return
}
