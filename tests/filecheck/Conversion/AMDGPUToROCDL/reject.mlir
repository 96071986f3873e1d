// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx942 --split-input-file --verify-diagnostics

func.func @bad(%v8f16: vector<8xf16>, %v4f32: vector<4xf32>) {
  // expected-error @+1 {{'rocdl.mfma.f32.16x16x32.f16' needs gfx950, not gfx942}}
  %0 = amdgpu.mfma 16x16x32 %v8f16 * %v8f16 + %v4f32 blgp = none : vector<8xf16>, vector<8xf16>, vector<4xf32>
  return
}

// -----
func.func @bad(%v2f32: vector<2xf32>, %v4f32: vector<4xf32>) {
  // expected-error @+1 {{no instruction has this shape}}
  %0 = amdgpu.mfma 16x16x8 %v2f32 * %v2f32 + %v4f32 blgp = none : vector<2xf32>, vector<2xf32>, vector<4xf32>
  return
}

// -----
func.func @bad(%v16f16: vector<16xf16>, %v8f32: vector<8xf32>) {
  // expected-error @+1 {{needs gfx11xx or gfx120x, not gfx942}}
  %0 = amdgpu.wmma 16x16x16 %v16f16 * %v16f16 + %v8f32 : vector<16xf16>, vector<16xf16>, vector<8xf32>
  return
}

// -----
func.func @bad(%f32: f32) {
  // expected-error @+1 {{needs gfx950 or gfx125x, not gfx942}}
  %0 = amdgpu.permlane_swap %f32 16 : f32
  return
}

// -----
func.func @bad(%lds: memref<16x64xf16, #gpu.address_space<workgroup>>, %ix: index) {
  // expected-error @+1 {{needs gfx950, not gfx942}}
  %0 = amdgpu.transpose_load %lds[%ix, %ix] : memref<16x64xf16, #gpu.address_space<workgroup>> -> vector<4xf16>
  return
}

// -----
func.func @bad(%src: memref<16x64xf16>, %ix: index,
    %lds: memref<16x64xf16, #gpu.address_space<workgroup>>) {
  // expected-error @+1 {{16 bytes a lane need gfx950}}
  amdgpu.gather_to_lds %src[%ix, %ix], %lds[%ix, %ix] : vector<8xf16>, memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>>
  return
}

// -----
func.func @bad(%buf: memref<64xf32>, %i32: i32) {
  // expected-error @+1 {{a buffer access cannot move vector<8xf32>}}
  %0 = amdgpu.raw_buffer_load %buf[%i32] : memref<64xf32>, i32 -> vector<8xf32>
  return
}

// -----
func.func @bad() {
  // expected-error @+1 {{needs gfx125x, not gfx942}}
  amdgpu.memory_counter_wait tensor(0)
  return
}

// -----
func.func @bad(%src: memref<16x64xf16>, %ix: index,
    %lds: memref<16x64xf16, #gpu.address_space<workgroup>>) {
  // expected-error @+1 {{needs gfx125x, not gfx942}}
  %0 = amdgpu.make_dma_base %src[%ix, %ix], %lds[%ix, %ix] : memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>> -> !amdgpu.tdm_base<f16>
  return
}

// -----

func.func @f(%a: vector<8xf16>, %b: vector<16xf16>, %c: vector<4xf32>, %s: vector<4xi8>) {
  // expected-error@+1 {{cannot lower 'amdgpu.sparse_mfma': 'rocdl.smfmac.f32.16x16x64.f16' needs gfx950, not gfx942}}
  %0 = amdgpu.sparse_mfma 16x16x64 %a * %b + %c sparse(%s : vector<4xi8>) : vector<8xf16>, vector<16xf16>, vector<4xf32>
  return
}
