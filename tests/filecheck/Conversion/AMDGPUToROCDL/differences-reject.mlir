// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx950 --split-input-file --verify-diagnostics
// UNSUPPORTED: mlir-oracle
// MLIR 22 crashes on most of these, or lowers them to something else than they say.

func.func @bad(%v4e4z: vector<4xf8E4M3FNUZ>) {
  // expected-error @+1 {{gfx950 has no instructions for f8E4M3FNUZ}}
  %0 = amdgpu.ext_packed_fp8 %v4e4z[0] : vector<4xf8E4M3FNUZ> to f32
  return
}

// -----
func.func @bad(%v4e4: vector<4xf8E4M3FN>, %f32: f32) {
  // expected-error @+1 {{so there is no pair 2}}
  %0 = amdgpu.scaled_ext_packed %v4e4[2], %f32 : vector<4xf8E4M3FN> to vector<2xf32>
  return
}

// -----
func.func @bad(%i32: i32) {
  // expected-error @+1 {{each mask must be 0 to 31}}
  %0 = amdgpu.swizzle_bitmode %i32 32 0 0 : i32
  return
}

// -----
func.func @bad(%ptr: !llvm.ptr) {
  // expected-error @+1 {{it moves numbers and vectors}}
  %0 = amdgpu.dpp %ptr %ptr row_mirror : !llvm.ptr
  return
}

// -----
func.func @bad(%nibbles: memref<64xi4>, %i32: i32) {
  // expected-error @+1 {{needs elements of whole bytes}}
  %0 = amdgpu.raw_buffer_load %nibbles[%i32] : memref<64xi4>, i32 -> vector<8xi4>
  return
}

// -----
func.func @bad(%bbuf: memref<64xi8>, %i32: i32) {
  // expected-error @+1 {{a buffer access cannot move vector<3xi8>}}
  %0 = amdgpu.raw_buffer_load %bbuf[%i32] : memref<64xi8>, i32 -> vector<3xi8>
  return
}

// -----
func.func @bad(%lds: memref<16x64xf16, #gpu.address_space<workgroup>>, %ix: index) {
  // expected-error @+1 {{takes 2 indices, not 1}}
  %0 = amdgpu.transpose_load %lds[%ix] : memref<16x64xf16, #gpu.address_space<workgroup>> -> vector<4xf16>
  return
}

// -----
func.func @bad(%small: memref<64xi4, 3>, %ix: index) {
  // expected-error @+1 {{are not packed}}
  %0 = amdgpu.transpose_load %small[%ix] : memref<64xi4, 3> -> vector<16xi4>
  return
}

// -----
func.func @bad(%v32fp4: vector<32xf4E2M1FN>, %v4f32: vector<4xf32>) {
  // expected-error @+1 {{takes no cbsz, abid or blgp}}
  %0 = amdgpu.mfma 16x16x128 %v32fp4 * %v32fp4 + %v4f32 blgp = bcast_first_32 : vector<32xf4E2M1FN>, vector<32xf4E2M1FN>, vector<4xf32>
  return
}
