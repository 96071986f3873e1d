// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1250 --split-input-file --verify-diagnostics

func.func @bad(%v16f16: vector<16xf16>, %v8f16: vector<8xf16>) {
  // expected-error @+1 {{subwordOffset needs gfx11}}
  %0 = amdgpu.wmma 16x16x32 %v16f16 * %v16f16 + %v8f16 {subwordOffset = 1 : i32} : vector<16xf16>, vector<16xf16>, vector<8xf16>
  return
}

// -----
func.func @bad(%v4e8: vector<4xf8E8M0FNU>, %v64e4: vector<64xf8E4M3FN>, %v8e8: vector<8xf8E8M0FNU>,
    %v8f32: vector<8xf32>) {
  // expected-error @+1 {{A and B need the same number of scales}}
  %0 = amdgpu.scaled_wmma 16x16x128 (%v4e8 * %v64e4) * (%v8e8 * %v64e4) + %v8f32 {a_first_scale_lane = 0 : i32, b_first_scale_lane = 0 : i32} : vector<4xf8E8M0FNU>, vector<64xf8E4M3FN>, vector<8xf8E8M0FNU>, vector<64xf8E4M3FN>, vector<8xf32>
  return
}

// -----
func.func @bad(%src: memref<16x64xf16>, %ix: index,
    %lds: memref<16x64xf16, #gpu.address_space<workgroup>>) {
  // expected-error @+1 {{needs gfx9xx or gfx10xx, not gfx1250}}
  amdgpu.gather_to_lds %src[%ix, %ix], %lds[%ix, %ix] : f16, memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>>
  return
}

// -----
func.func @bad(%f32: f32, %v4f32: vector<4xf32>) {
  // expected-error @+1 {{not gfx1250}}
  %0 = amdgpu.mfma 16x16x4 %f32 * %f32 + %v4f32 blgp = none : f32, f32, vector<4xf32>
  return
}
