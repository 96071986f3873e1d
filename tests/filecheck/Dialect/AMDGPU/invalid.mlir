// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

func.func @bad(%v4i8: vector<4xi8>) {
  // expected-error @+1 {{but got vector<4xi8>}}
  %0 = amdgpu.ext_packed_fp8 %v4i8[0] : vector<4xi8> to f32
  return
}

// -----
func.func @bad(%v4e4: vector<4xf8E4M3FN>) {
  // expected-error @+1 {{expected one of}}
  %0 = amdgpu.ext_packed_fp8 %v4e4[4] : vector<4xf8E4M3FN> to f32
  return
}

// -----
func.func @bad(%f32: f32, %v4e5: vector<4xf8E5M2>) {
  // expected-error @+1 {{packs into vector<4xf8E5M2>, so it cannot give}}
  %0 = amdgpu.packed_trunc_2xfp8 %f32, undef into %v4e5[word 0] : f32 to vector<4xf8E4M3FN> into vector<4xf8E5M2>
  return
}

// -----
func.func @bad(%v8e4: vector<8xf8E4M3FN>, %v4e8: vector<4xf8E8M0FNU>) {
  // expected-error @+1 {{needs a result as long as its source}}
  %0 = amdgpu.scaled_ext_packed_matrix %v8e4 scale(%v4e8) blockSize(32) firstScaleLane(0) firstScaleByte(0) : vector<8xf8E4M3FN>, vector<4xf8E8M0FNU> -> vector<16xf16>
  return
}

// -----
func.func @bad(%v8e4: vector<8xf8E4M3FN>, %v4e8: vector<4xf8E8M0FNU>) {
  // expected-error @+1 {{needs a firstScaleByte in [2]}}
  %0 = amdgpu.scaled_ext_packed_matrix %v8e4 scale(%v4e8) blockSize(16) firstScaleLane(16) firstScaleByte(0) : vector<8xf8E4M3FN>, vector<4xf8E8M0FNU> -> vector<8xf16>
  return
}

// -----
func.func @bad(%v8fp4: vector<8xf4E2M1FN>, %v4e8: vector<4xf8E8M0FNU>) {
  // expected-error @+1 {{needs a firstScaleByte in [0, 2]}}
  %0 = amdgpu.scaled_ext_packed_matrix %v8fp4 scale(%v4e8) blockSize(32) firstScaleLane(0) firstScaleByte(1) : vector<8xf4E2M1FN>, vector<4xf8E8M0FNU> -> vector<8xf16>
  return
}

// -----
func.func @bad(%buf: memref<64xf32>) {
  // expected-error @+1 {{gives memref<64xf32, #amdgpu.address_space<fat_raw_buffer>>}}
  %0 = amdgpu.fat_raw_buffer_cast %buf : memref<64xf32> to memref<64xf32>
  return
}

// -----
func.func @bad(%mapped: memref<8xf32, affine_map<(i) -> (i + 1)>>) {
  // expected-error @+1 {{cannot reset the offset}}
  %0 = amdgpu.fat_raw_buffer_cast %mapped resetOffset : memref<8xf32, affine_map<(i) -> (i + 1)>> to memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>
  return
}

// -----
func.func @bad(%lds: memref<16x64xf16, #gpu.address_space<workgroup>>, %i32: i32) {
  // expected-error @+1 {{needs its memref in global memory}}
  %0 = amdgpu.raw_buffer_load %lds[%i32, %i32] : memref<16x64xf16, #gpu.address_space<workgroup>>, i32, i32 -> f16
  return
}

// -----
func.func @bad(%buf: memref<64xf32>) {
  // expected-error @+1 {{needs 1 indices, but has 0}}
  %0 = amdgpu.raw_buffer_load %buf[] : memref<64xf32> -> f32
  return
}

// -----
func.func @bad(%i32: i32, %buf: memref<64xf32>) {
  // expected-error @+1 {{needs one element type}}
  amdgpu.raw_buffer_store %i32 -> %buf[%i32] : i32 -> memref<64xf32>, i32
  return
}

// -----
func.func @bad(%i128: i128) {
  // expected-error @+1 {{moves at most 64 bits}}
  %0 = amdgpu.dpp %i128 %i128 row_mirror : i128
  return
}

// -----
func.func @bad(%f32: f32) {
  // expected-error @+1 {{needs a list of four lanes}}
  %0 = amdgpu.dpp %f32 %f32 quad_perm([0 : i32, 1 : i32, 2 : i32, 4 : i32]) : f32
  return
}

// -----
func.func @bad(%f32: f32) {
  // expected-error @+1 {{needs a distance of 1 to 15}}
  %0 = amdgpu.dpp %f32 %f32 row_shr(16 : i32) : f32
  return
}

// -----
func.func @bad(%f32: f32) {
  // expected-error @+1 {{takes no argument for wave_shl}}
  %0 = amdgpu.dpp %f32 %f32 wave_shl(1 : i32) : f32
  return
}

// -----
func.func @bad(%ix: index) {
  // expected-error @+1 {{a signless integer or a float}}
  %0 = amdgpu.swizzle_bitmode %ix 1 2 3 : index
  return
}

// -----
func.func @bad(%f32: f32) {
  // expected-error @+1 {{expected one of}}
  %0 = amdgpu.permlane_swap %f32 8 : f32
  return
}

// -----
func.func @bad(%v4f16: vector<4xf16>, %v4bf16: vector<4xbf16>, %v4f32: vector<4xf32>) {
  // expected-error @+1 {{cannot multiply vector<4xf16> by vector<4xbf16>}}
  %0 = amdgpu.mfma 16x16x16 %v4f16 * %v4bf16 + %v4f32 blgp = none : vector<4xf16>, vector<4xbf16>, vector<4xf32>
  return
}

// -----
func.func @bad(%v4f16: vector<4xf16>, %v4f32: vector<4xf32>) {
  // expected-error @+1 {{needs 8 elements of A in each lane, but has 4}}
  %0 = amdgpu.mfma 16x16x32 %v4f16 * %v4f16 + %v4f32 blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
  return
}

// -----
func.func @bad(%v4f16: vector<4xf16>, %v16f32: vector<16xf32>) {
  // expected-error @+1 {{needs 4 elements of C in each lane, but has 16}}
  %0 = amdgpu.mfma 16x16x16 %v4f16 * %v4f16 + %v16f32 blgp = none : vector<4xf16>, vector<4xf16>, vector<16xf32>
  return
}

// -----
func.func @bad(%f64: f64, %v4f64: vector<4xf64>) {
  // expected-error @+1 {{cannot permute the lanes of f64 matrices}}
  %0 = amdgpu.mfma 16x16x4 %f64 * %f64 + %v4f64 blgp = rotate_16_right : f64, f64, vector<4xf64>
  return
}

// -----
func.func @bad(%f32: f32, %v4f32: vector<4xf32>) {
  // expected-error @+1 {{can negate only f64 matrices}}
  %0 = amdgpu.mfma 16x16x4 %f32 * %f32 + %v4f32 {negateA} blgp = none : f32, f32, vector<4xf32>
  return
}

// -----
func.func @bad(%f32: f32, %v4f32: vector<4xf32>) {
  // expected-error @+1 {{needs an abid below 2 ** cbsz}}
  %0 = amdgpu.mfma 16x16x4 %f32 * %f32 + %v4f32 {abid = 2 : i32, cbsz = 1 : i32} blgp = none : f32, f32, vector<4xf32>
  return
}

// -----
func.func @bad(%v4f16: vector<4xf16>, %v8bf16: vector<8xbf16>, %v4f32: vector<4xf32>,
    %v4i8: vector<4xi8>) {
  // expected-error @+1 {{needs one element type}}
  %0 = amdgpu.sparse_mfma 16x16x32 %v4f16 * %v8bf16 + %v4f32 sparse(%v4i8 : vector<4xi8>) : vector<4xf16>, vector<8xbf16>, vector<4xf32>
  return
}

// -----
func.func @bad(%v4f16: vector<4xf16>, %v16f16: vector<16xf16>, %v4f32: vector<4xf32>,
    %v4i8: vector<4xi8>) {
  // expected-error @+1 {{needs 8 elements of B}}
  %0 = amdgpu.sparse_mfma 16x16x32 %v4f16 * %v16f16 + %v4f32 sparse(%v4i8 : vector<4xi8>) : vector<4xf16>, vector<16xf16>, vector<4xf32>
  return
}

// -----
func.func @bad(%v4f16: vector<4xf16>, %v8f16: vector<8xf16>, %v4f32: vector<4xf32>,
    %v2i16: vector<2xi16>) {
  // expected-error @+1 {{needs sparse indices of vector<4xi8>}}
  %0 = amdgpu.sparse_mfma 16x16x32 %v4f16 * %v8f16 + %v4f32 sparse(%v2i16 : vector<2xi16>) : vector<4xf16>, vector<8xf16>, vector<4xf32>
  return
}

// -----
func.func @bad(%v8i8: vector<8xi8>, %v16i8: vector<16xi8>, %v4i32: vector<4xi32>,
    %v2i16: vector<2xi16>) {
  // expected-error @+1 {{needs an abid below 2}}
  %0 = amdgpu.sparse_mfma 16x16x64 %v8i8 * %v16i8 + %v4i32 sparse(%v2i16 : vector<2xi16>) {abid = 2 : i32} : vector<8xi8>, vector<16xi8>, vector<4xi32>
  return
}

// -----
func.func @bad(%v16f16: vector<16xf16>, %v8f16: vector<8xf16>, %v8f32: vector<8xf32>) {
  // expected-error @+1 {{needs 16 elements of B}}
  %0 = amdgpu.wmma 16x16x16 %v16f16 * %v8f16 + %v8f32 : vector<16xf16>, vector<8xf16>, vector<8xf32>
  return
}

// -----
func.func @bad(%v16f16: vector<16xf16>, %v8i32: vector<8xi32>) {
  // expected-error @+1 {{cannot accumulate products of f16 in i32}}
  %0 = amdgpu.wmma 16x16x16 %v16f16 * %v16f16 + %v8i32 : vector<16xf16>, vector<16xf16>, vector<8xi32>
  return
}

// -----
func.func @bad(%v16f16: vector<16xf16>, %v16bf16: vector<16xbf16>, %v8f32: vector<8xf32>) {
  // expected-error @+1 {{needs one element type}}
  %0 = amdgpu.wmma 16x16x16 %v16f16 * %v16bf16 + %v8f32 : vector<16xf16>, vector<16xbf16>, vector<8xf32>
  return
}

// -----
func.func @bad(%v16f16: vector<16xf16>, %v8f32: vector<8xf32>) {
  // expected-error @+1 {{can have 'clamp' only for integers}}
  %0 = amdgpu.wmma 16x16x16 %v16f16 * %v16f16 + %v8f32 {clamp} : vector<16xf16>, vector<16xf16>, vector<8xf32>
  return
}

// -----
func.func @bad(%v4e8: vector<4xf8E8M0FNU>, %v64e4: vector<64xf8E4M3FN>, %v16f32: vector<16xf32>) {
  // expected-error @+1 {{needs 8 elements of C}}
  %0 = amdgpu.scaled_wmma 16x16x128 (%v4e8 * %v64e4) * (%v4e8 * %v64e4) + %v16f32 {a_first_scale_lane = 0 : i32, b_first_scale_lane = 0 : i32} : vector<4xf8E8M0FNU>, vector<64xf8E4M3FN>, vector<4xf8E8M0FNU>, vector<64xf8E4M3FN>, vector<16xf32>
  return
}

// -----
func.func @bad(%v4e8: vector<4xf8E8M0FNU>, %v128fp4: vector<128xf4E2M1FN>,
    %v64fp4: vector<64xf4E2M1FN>, %v16f32: vector<16xf32>) {
  // expected-error @+1 {{A's scales from lane 0}}
  %0 = amdgpu.scaled_wmma 32x16x128 (%v4e8 * %v128fp4) * (%v4e8 * %v64fp4) + %v16f32 {a_first_scale_lane = 16 : i32, b_first_scale_lane = 0 : i32} : vector<4xf8E8M0FNU>, vector<128xf4E2M1FN>, vector<4xf8E8M0FNU>, vector<64xf4E2M1FN>, vector<16xf32>
  return
}

// -----
func.func @bad(%v4e4: vector<4xf8E4M3FN>, %v64e4: vector<64xf8E4M3FN>, %v4e8: vector<4xf8E8M0FNU>,
    %v8f32: vector<8xf32>) {
  // expected-error @+1 {{cannot scale f8E4M3FN by f8E4M3FN}}
  %0 = amdgpu.scaled_wmma 16x16x128 (%v4e4 * %v64e4) * (%v4e8 * %v64e4) + %v8f32 {a_first_scale_lane = 0 : i32, b_first_scale_lane = 0 : i32} : vector<4xf8E4M3FN>, vector<64xf8E4M3FN>, vector<4xf8E8M0FNU>, vector<64xf8E4M3FN>, vector<8xf32>
  return
}

// -----
func.func @bad(%v4e4: vector<4xf8E4M3FN>, %v64fp4: vector<64xf4E2M1FN>, %v4e8: vector<4xf8E8M0FNU>,
    %v8f32: vector<8xf32>) {
  // expected-error @+1 {{cannot scale f4E2M1FN by f8E4M3FN}}
  %0 = amdgpu.scaled_wmma 16x16x128 (%v4e4 * %v64fp4) * (%v4e8 * %v64fp4) + %v8f32 {a_first_scale_lane = 0 : i32, b_first_scale_lane = 0 : i32} : vector<4xf8E4M3FN>, vector<64xf4E2M1FN>, vector<4xf8E8M0FNU>, vector<64xf4E2M1FN>, vector<8xf32>
  return
}

// -----
func.func @bad(%src: memref<16x64xf16>, %ix: index, %gaps: memref<8xf16, strided<[2]>, 3>) {
  // expected-error @+1 {{last dimension is contiguous}}
  amdgpu.gather_to_lds %src[%ix, %ix], %gaps[%ix] : f16, memref<16x64xf16>, memref<8xf16, strided<[2]>, 3>
  return
}

// -----
func.func @bad(%buf: memref<64xf32>, %ix: index,
    %lds: memref<16x64xf16, #gpu.address_space<workgroup>>) {
  // expected-error @+1 {{needs one element type}}
  amdgpu.gather_to_lds %buf[%ix], %lds[%ix, %ix] : f32, memref<64xf32>, memref<16x64xf16, #gpu.address_space<workgroup>>
  return
}

// -----
func.func @bad(%src: memref<16x64xf16>, %ix: index,
    %lds: memref<16x64xf16, #gpu.address_space<workgroup>>) {
  // expected-error @+1 {{moves 8, 16, 32, 96 or 128 bits}}
  amdgpu.gather_to_lds %src[%ix, %ix], %lds[%ix, %ix] : vector<4xf16>, memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>>
  return
}

// -----
func.func @bad(%lds: memref<16x64xf16, #gpu.address_space<workgroup>>, %ix: index) {
  // expected-error @+1 {{needs its source in global memory or a fat raw buffer}}
  amdgpu.gather_to_lds %lds[%ix, %ix], %lds[%ix, %ix] : f16, memref<16x64xf16, #gpu.address_space<workgroup>>, memref<16x64xf16, #gpu.address_space<workgroup>>
  return
}

// -----
func.func @bad(%src: memref<16x64xf16>, %ix: index) {
  // expected-error @+1 {{needs its destination in workgroup memory}}
  amdgpu.gather_to_lds %src[%ix, %ix], %src[%ix, %ix] : f16, memref<16x64xf16>, memref<16x64xf16>
  return
}

// -----
func.func @bad(%src: memref<16x64xf16>, %ix: index) {
  // expected-error @+1 {{needs its source in workgroup memory}}
  %0 = amdgpu.transpose_load %src[%ix, %ix] : memref<16x64xf16> -> vector<4xf16>
  return
}

// -----
func.func @bad(%lds: memref<16x64xf16, #gpu.address_space<workgroup>>, %ix: index) {
  // expected-error @+1 {{loads elements of 4, 6, 8 or 16 bits}}
  %0 = amdgpu.transpose_load %lds[%ix, %ix] : memref<16x64xf16, #gpu.address_space<workgroup>> -> vector<2xf32>
  return
}

// -----
func.func @bad(%lds: memref<16x64xf16, #gpu.address_space<workgroup>>, %ix: index) {
  // expected-error @+1 {{loads 4 elements of f16}}
  %0 = amdgpu.transpose_load %lds[%ix, %ix] : memref<16x64xf16, #gpu.address_space<workgroup>> -> vector<8xf16>
  return
}

// -----
func.func @bad(%buf: memref<64xf32>, %ix: index,
    %lds: memref<16x64xf16, #gpu.address_space<workgroup>>) {
  // expected-error @+1 {{needs one element type}}
  %0 = amdgpu.make_dma_base %buf[%ix], %lds[%ix, %ix] : memref<64xf32>, memref<16x64xf16, #gpu.address_space<workgroup>> -> !amdgpu.tdm_base<f16>
  return
}

// -----
func.func @bad(%src: memref<16x64xf16>, %ix: index) {
  // expected-error @+1 {{needs its second memref in workgroup memory}}
  %0 = amdgpu.make_dma_base %src[%ix, %ix], %src[%ix, %ix] : memref<16x64xf16>, memref<16x64xf16> -> !amdgpu.tdm_base<f16>
  return
}

// -----
func.func @bad(%lds: memref<16x64xf16, #gpu.address_space<workgroup>>, %ix: index) {
  // expected-error @+1 {{needs its first memref in global memory}}
  %0 = amdgpu.make_dma_base %lds[%ix, %ix], %lds[%ix, %ix] : memref<16x64xf16, #gpu.address_space<workgroup>>, memref<16x64xf16, #gpu.address_space<workgroup>> -> !amdgpu.tdm_base<f16>
  return
}

// -----
func.func @bad(%small_src: memref<64xi4>, %ix: index, %small: memref<64xi4, 3>) {
  // expected-error @+1 {{needs scalar elements of 1, 2, 4 or 8 bytes}}
  %0 = amdgpu.make_dma_base %small_src[%ix], %small[%ix] : memref<64xi4>, memref<64xi4, 3> -> !amdgpu.tdm_base<i4>
  return
}

// -----
func.func @bad(%src: memref<16x64xf16>, %ix: index,
    %lds: memref<16x64xf16, #gpu.address_space<workgroup>>) {
  // expected-error @+1 {{needs i16 or i32 indices}}
  %0 = amdgpu.make_gather_dma_base %src[%ix, %ix], %lds[%ix, %ix] : memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>> -> !amdgpu.tdm_gather_base<f16, i64>
  return
}

// -----
func.func @bad(%base: !amdgpu.tdm_base<f16>) {
  // expected-error @+1 {{needs a last stride of 1}}
  %0 = amdgpu.make_dma_descriptor %base globalSize [8] globalStride [2] sharedSize [8] : !amdgpu.tdm_base<f16> -> !amdgpu.tdm_descriptor
  return
}

// -----
func.func @bad(%base: !amdgpu.tdm_base<f16>) {
  // expected-error @+1 {{needs as many strides and shared sizes}}
  %0 = amdgpu.make_dma_descriptor %base globalSize [8] globalStride [1] sharedSize [8, 8] : !amdgpu.tdm_base<f16> -> !amdgpu.tdm_descriptor
  return
}

// -----
func.func @bad(%odd_base: !amdgpu.tdm_base<i4>) {
  // expected-error @+1 {{needs scalar elements of 1, 2, 4 or 8 bytes}}
  %0 = amdgpu.make_dma_descriptor %odd_base globalSize [8] globalStride [1] sharedSize [8] : !amdgpu.tdm_base<i4> -> !amdgpu.tdm_descriptor
  return
}

// -----
func.func @bad(%base: !amdgpu.tdm_base<f16>, %buf: memref<64xf32>, %ix: index) {
  // expected-error @+1 {{needs its barrier in workgroup memory}}
  %0 = amdgpu.make_dma_descriptor %base globalSize [8] globalStride [1] sharedSize [8] atomicBarrier(%buf[%ix] : memref<64xf32>) : !amdgpu.tdm_base<f16> -> !amdgpu.tdm_descriptor
  return
}

// -----
func.func @bad(%base: !amdgpu.tdm_base<f16>, %i1: i1) {
  // expected-error @+1 {{needs a workgroup mask}}
  %0 = "amdgpu.make_dma_descriptor"(%base, %i1) <{global_static_sizes = array<i64: 8>, global_static_strides = array<i64: 1>, shared_static_sizes = array<i64: 8>, operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0>}> : (!amdgpu.tdm_base<f16>, i1) -> !amdgpu.tdm_descriptor
  return
}

// -----
func.func @bad(%picks: !amdgpu.tdm_gather_base<f16, i16>, %v4i16: vector<4xi16>) {
  // expected-error @+1 {{takes at most 2 dimensions}}
  %0 = amdgpu.make_gather_dma_descriptor %picks[%v4i16] globalSize [2, 2, 2] globalStride [4, 2, 1] sharedSize [2, 2, 2] : !amdgpu.tdm_gather_base<f16, i16>, vector<4xi16> -> !amdgpu.tdm_descriptor
  return
}

// -----
func.func @bad(%picks: !amdgpu.tdm_gather_base<f16, i16>, %v4i32: vector<4xi32>) {
  // expected-error @+1 {{needs one element type}}
  %0 = amdgpu.make_gather_dma_descriptor %picks[%v4i32] globalSize [8] globalStride [1] sharedSize [8] : !amdgpu.tdm_gather_base<f16, i16>, vector<4xi32> -> !amdgpu.tdm_descriptor
  return
}
