// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-LABEL: @conversions(
func.func @conversions(%v4e4z: vector<4xf8E4M3FNUZ>, %e5: f8E5M2, %v8fp4: vector<8xf4E2M1FN>,
    %f32: f32, %v16fp6: vector<16xf6E2M3FN>, %v4e8: vector<4xf8E8M0FNU>, %v4e4: vector<4xf8E4M3FN>,
    %i32: i32, %v2f16: vector<2xf16>) {
  // CHECK: amdgpu.ext_packed_fp8 %{{.*}}[3] : vector<4xf8E4M3FNUZ> to f32
  %0 = amdgpu.ext_packed_fp8 %v4e4z[3] : vector<4xf8E4M3FNUZ> to f32
  // CHECK: amdgpu.ext_packed_fp8 %{{.*}}[0] : f8E5M2 to vector<2xf32>
  %1 = amdgpu.ext_packed_fp8 %e5[0] : f8E5M2 to vector<2xf32>
  // CHECK: amdgpu.scaled_ext_packed %{{.*}}[2], %{{.*}} : vector<8xf4E2M1FN> to vector<2xbf16>
  %2 = amdgpu.scaled_ext_packed %v8fp4[2], %f32 : vector<8xf4E2M1FN> to vector<2xbf16>
  // CHECK: amdgpu.scaled_ext_packed_matrix %{{.*}} scale(%{{.*}}) blockSize(16) firstScaleLane(16) firstScaleByte(1) : vector<16xf6E2M3FN>, vector<4xf8E8M0FNU> -> vector<16xf16>
  %3 = amdgpu.scaled_ext_packed_matrix %v16fp6 scale(%v4e8) blockSize(16) firstScaleLane(16) firstScaleByte(1) : vector<16xf6E2M3FN>, vector<4xf8E8M0FNU> -> vector<16xf16>
  // CHECK: amdgpu.packed_trunc_2xfp8 %{{.*}}, undef into undef[word 0] : f32 to vector<4xf8E4M3FN>
  %4 = amdgpu.packed_trunc_2xfp8 %f32, undef into undef[word 0] : f32 to vector<4xf8E4M3FN>
  // CHECK: amdgpu.packed_trunc_2xfp8 %{{.*}} into %{{.*}}[word 1] : f32 to vector<4xf8E4M3FN> into vector<4xf8E4M3FN>
  %5 = amdgpu.packed_trunc_2xfp8 %f32, %f32 into %v4e4[word 1] : f32 to vector<4xf8E4M3FN> into vector<4xf8E4M3FN>
  // CHECK: amdgpu.packed_stoch_round_fp8 %{{.*}} + %{{.*}} into %{{.*}}[2] : f32 to vector<4xf8E4M3FN> into vector<4xf8E4M3FN>
  %6 = amdgpu.packed_stoch_round_fp8 %f32 + %i32 into %v4e4[2] : f32 to vector<4xf8E4M3FN> into vector<4xf8E4M3FN>
  // CHECK: amdgpu.packed_scaled_trunc %{{.*}} into undef[3], %{{.*}} : vector<2xf16> to vector<8xf4E2M1FN>
  %7 = amdgpu.packed_scaled_trunc %v2f16 into undef[3], %f32 : vector<2xf16> to vector<8xf4E2M1FN>
  return
}

// CHECK-LABEL: @buffers(
func.func @buffers(%buf: memref<64xf32>, %tail: memref<?xf32, strided<[1], offset: ?>>, %i14: i14,
    %i64: i64, %view: memref<?x8xf32, strided<[?, 1], offset: ?>>, %cell: memref<f32>, %i32: i32,
    %f32: f32, %ibuf: memref<64xi32>) {
  // CHECK: amdgpu.fat_raw_buffer_cast %{{.*}} : memref<64xf32> to memref<64xf32, #amdgpu.address_space<fat_raw_buffer>>
  %0 = amdgpu.fat_raw_buffer_cast %buf : memref<64xf32> to memref<64xf32, #amdgpu.address_space<fat_raw_buffer>>
  // CHECK: validBytes(%{{.*}}) cacheSwizzleStride(%{{.*}}) boundsCheck(false) resetOffset :
  %1 = amdgpu.fat_raw_buffer_cast %tail resetOffset boundsCheck(false) cacheSwizzleStride(%i14) validBytes(%i64) : memref<?xf32, strided<[1], offset: ?>> to memref<?xf32, #amdgpu.address_space<fat_raw_buffer>>
  // CHECK: amdgpu.fat_raw_buffer_cast %{{.*}} resetOffset : memref<?x8xf32, strided<[?, 1], offset: ?>> to memref<?x8xf32, strided<[?, 1]>, #amdgpu.address_space<fat_raw_buffer>>
  %2 = amdgpu.fat_raw_buffer_cast %view resetOffset : memref<?x8xf32, strided<[?, 1], offset: ?>> to memref<?x8xf32, strided<[?, 1]>, #amdgpu.address_space<fat_raw_buffer>>
  // CHECK: amdgpu.raw_buffer_load %{{.*}}[] : memref<f32> -> f32
  %3 = amdgpu.raw_buffer_load %cell[] : memref<f32> -> f32
  // CHECK: amdgpu.raw_buffer_load {boundsCheck = false, indexOffset = 2 : i32} %{{.*}}[%{{.*}}] sgprOffset %{{.*}} : memref<?x8xf32, strided<[?, 1], offset: ?>>, i32, i32 -> vector<4xf32>
  %4 = amdgpu.raw_buffer_load {boundsCheck = false, indexOffset = 2 : i32} %view[%i32, %i32] sgprOffset %i32 : memref<?x8xf32, strided<[?, 1], offset: ?>>, i32, i32 -> vector<4xf32>
  // CHECK: amdgpu.raw_buffer_store %{{.*}} -> %{{.*}}[%{{.*}}] : f32 -> memref<64xf32>, i32
  amdgpu.raw_buffer_store %f32 -> %buf[%i32] : f32 -> memref<64xf32>, i32
  // CHECK: amdgpu.raw_buffer_atomic_fadd %{{.*}} -> %{{.*}}[%{{.*}}] : f32 -> memref<64xf32>, i32
  amdgpu.raw_buffer_atomic_fadd %f32 -> %buf[%i32] : f32 -> memref<64xf32>, i32
  // CHECK: amdgpu.raw_buffer_atomic_fmax %{{.*}} -> %{{.*}}[%{{.*}}] sgprOffset %{{.*}} : f32 -> memref<64xf32>, i32
  amdgpu.raw_buffer_atomic_fmax %f32 -> %buf[%i32] sgprOffset %i32 : f32 -> memref<64xf32>, i32
  // CHECK: amdgpu.raw_buffer_atomic_smax %{{.*}} -> %{{.*}}[%{{.*}}] : i32 -> memref<64xi32>, i32
  amdgpu.raw_buffer_atomic_smax %i32 -> %ibuf[%i32] : i32 -> memref<64xi32>, i32
  // CHECK: amdgpu.raw_buffer_atomic_umin %{{.*}} -> %{{.*}}[%{{.*}}] : i32 -> memref<64xi32>, i32
  amdgpu.raw_buffer_atomic_umin %i32 -> %ibuf[%i32] : i32 -> memref<64xi32>, i32
  // CHECK: amdgpu.raw_buffer_atomic_cmpswap %{{.*}} -> %{{.*}}[%{{.*}}] : f32 -> memref<64xf32>, i32
  %5 = amdgpu.raw_buffer_atomic_cmpswap %f32, %f32 -> %buf[%i32] : f32 -> memref<64xf32>, i32
  return
}

// CHECK-LABEL: @lanes_and_waits(
func.func @lanes_and_waits(%f32: f32, %i32: i32, %v2f16: vector<2xf16>) {
  // CHECK: quad_perm([1 : i32, 0 : i32, 3 : i32, 2 : i32]) {row_mask = 5 : i32} : f32
  %0 = amdgpu.dpp %f32 %f32 quad_perm([1 : i32, 0 : i32, 3 : i32, 2 : i32]) {row_mask = 5 : i32} : f32
  // CHECK: row_shl(3 : i32) {bound_ctrl = true} : i32
  %1 = amdgpu.dpp %i32 %i32 row_shl(3 : i32) {bound_ctrl = true} : i32
  // CHECK: row_mirror : i32
  %2 = amdgpu.dpp %i32 %i32 row_mirror : i32
  // CHECK: amdgpu.swizzle_bitmode %{{.*}} 31 0 4 : vector<2xf16>
  %3 = amdgpu.swizzle_bitmode %v2f16 31 0 4 : vector<2xf16>
  // CHECK: amdgpu.permlane_swap %{{.*}} 16 {fetch_inactive = true} : f32
  %4 = amdgpu.permlane_swap %f32 16 {fetch_inactive = true} : f32
  // CHECK: amdgpu.lds_barrier
  amdgpu.lds_barrier
  // CHECK: amdgpu.sched_barrier allow = <none>
  amdgpu.sched_barrier allow = <none>
  // CHECK: allow = <valu|ds_read>
  amdgpu.sched_barrier allow = <ds_read|valu>
  // CHECK: load(1) store(2) ds(3) exp(4) tensor(5)
  amdgpu.memory_counter_wait tensor(5) exp(4) ds(3) store(2) load(1)
  return
}

// CHECK-LABEL: @matrices(
func.func @matrices(%f32: f32, %v32f32: vector<32xf32>, %f64: f64, %v4f64: vector<4xf64>,
    %v4f16: vector<4xf16>, %v8f16: vector<8xf16>, %v4f32: vector<4xf32>, %v4i8: vector<4xi8>,
    %v4e8: vector<4xf8E8M0FNU>, %v32fp4: vector<32xf4E2M1FN>, %e8: f8E8M0FNU,
    %v32e5: vector<32xf8E5M2>, %v16i8: vector<16xi8>, %v8i32: vector<8xi32>,
    %v64e4: vector<64xf8E4M3FN>, %v64fp6: vector<64xf6E2M3FN>, %v8f32: vector<8xf32>) {
  // CHECK: amdgpu.mfma 32x32x1 %{{.*}} * %{{.*}} + %{{.*}} {abid = 1 : i32, blocks = 2 : i32, cbsz = 1 : i32} blgp = bcast_second_32 : f32, f32, vector<32xf32>
  %0 = amdgpu.mfma 32x32x1 %f32 * %f32 + %v32f32 {abid = 1 : i32, blocks = 2 : i32, cbsz = 1 : i32} blgp = bcast_second_32 : f32, f32, vector<32xf32>
  // CHECK: amdgpu.mfma 16x16x4 %{{.*}} * %{{.*}} + %{{.*}} {negateB} blgp = none : f64, f64, vector<4xf64>
  %1 = amdgpu.mfma 16x16x4 %f64 * %f64 + %v4f64 {negateB} blgp = none : f64, f64, vector<4xf64>
  // CHECK: amdgpu.sparse_mfma 16x16x32 %{{.*}} * %{{.*}} + %{{.*}} sparse(%{{.*}} : vector<4xi8>) {abid = 3 : i32} : vector<4xf16>, vector<8xf16>, vector<4xf32>
  %2 = amdgpu.sparse_mfma 16x16x32 %v4f16 * %v8f16 + %v4f32 sparse(%v4i8 : vector<4xi8>) {abid = 3 : i32} : vector<4xf16>, vector<8xf16>, vector<4xf32>
  // CHECK: amdgpu.scaled_mfma 16x16x128 (%{{.*}}[1] * %{{.*}}) * (%{{.*}}[0] * %{{.*}}) + %{{.*}} : vector<4xf8E8M0FNU>, vector<32xf4E2M1FN>, f8E8M0FNU, vector<32xf8E5M2>, vector<4xf32>
  %3 = amdgpu.scaled_mfma 16x16x128 (%v4e8[1] * %v32fp4) * (%e8[0] * %v32e5) + %v4f32 : vector<4xf8E8M0FNU>, vector<32xf4E2M1FN>, f8E8M0FNU, vector<32xf8E5M2>, vector<4xf32>
  // CHECK: amdgpu.wmma 16x16x16 %{{.*}} * %{{.*}} + %{{.*}} {clamp, unsignedA} : vector<16xi8>, vector<16xi8>, vector<8xi32>
  %4 = amdgpu.wmma 16x16x16 %v16i8 * %v16i8 + %v8i32 {clamp, unsignedA} : vector<16xi8>, vector<16xi8>, vector<8xi32>
  // CHECK: amdgpu.scaled_wmma 16x16x128 (%{{.*}} * %{{.*}}) * (%{{.*}} * %{{.*}}) + %{{.*}} {a_first_scale_lane = 0 : i32, b_first_scale_lane = 16 : i32} : vector<4xf8E8M0FNU>, vector<64xf8E4M3FN>, vector<4xf8E8M0FNU>, vector<64xf6E2M3FN>, vector<8xf32>
  %5 = amdgpu.scaled_wmma 16x16x128 (%v4e8 * %v64e4) * (%v4e8 * %v64fp6) + %v8f32 {a_first_scale_lane = 0 : i32, b_first_scale_lane = 16 : i32} : vector<4xf8E8M0FNU>, vector<64xf8E4M3FN>, vector<4xf8E8M0FNU>, vector<64xf6E2M3FN>, vector<8xf32>
  return
}

// CHECK-LABEL: @transfers(
func.func @transfers(%src: memref<16x64xf16>, %ix: index,
    %lds: memref<16x64xf16, #gpu.address_space<workgroup>>, %base: !amdgpu.tdm_base<f16>, %i32: i32,
    %v16i1: vector<16xi1>, %i1: i1, %barrier: memref<2xi64, #gpu.address_space<workgroup>>,
    %picks: !amdgpu.tdm_gather_base<f16, i16>, %v4i16: vector<4xi16>, %desc: !amdgpu.tdm_descriptor)
    {
  // CHECK: amdgpu.gather_to_lds %{{.*}}[%{{.*}}], %{{.*}}[%{{.*}}] : vector<2xf16>, memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>>
  amdgpu.gather_to_lds %src[%ix, %ix], %lds[%ix, %ix] : vector<2xf16>, memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>>
  // CHECK: amdgpu.transpose_load %{{.*}}[%{{.*}}] : memref<16x64xf16, #gpu.address_space<workgroup>> -> vector<4xf16>
  %0 = amdgpu.transpose_load %lds[%ix, %ix] : memref<16x64xf16, #gpu.address_space<workgroup>> -> vector<4xf16>
  // CHECK: amdgpu.make_dma_base {{.*}} -> {{.*}}<f16>
  %1 = amdgpu.make_dma_base %src[%ix, %ix], %lds[%ix, %ix] : memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>> -> !amdgpu.tdm_base<f16>
  // CHECK: amdgpu.make_gather_dma_base {{.*}} -> {{.*}}<f16, i16>
  %2 = amdgpu.make_gather_dma_base %src[%ix, %ix], %lds[%ix, %ix] : memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>> -> !amdgpu.tdm_gather_base<f16, i16>
  // CHECK: amdgpu.make_dma_descriptor %{{.*}} globalSize [%{{.*}}, 64] globalStride [%{{.*}}, 1] sharedSize [4, %{{.*}}] padShared(%{{.*}} every %{{.*}}) workgroupMask %{{.*}} earlyTimeout %{{.*}} atomicBarrier(%{{.*}}[%{{.*}}] : memref<2xi64, #gpu.address_space<workgroup>>) iterate %{{.*}} : !amdgpu.tdm_base<f16> -> !amdgpu.tdm_descriptor
  %3 = amdgpu.make_dma_descriptor %base globalSize [%ix, 64] globalStride [%ix, 1] sharedSize [4, %ix] padShared(%i32 every %i32) workgroupMask %v16i1 earlyTimeout %i1 atomicBarrier(%barrier[%ix] : memref<2xi64, #gpu.address_space<workgroup>>) iterate %ix, %i32, %ix : !amdgpu.tdm_base<f16> -> !amdgpu.tdm_descriptor
  // CHECK: amdgpu.make_gather_dma_descriptor %{{.*}}[%{{.*}}] globalSize [8, 64] globalStride [64, 1] sharedSize [4, 64] : !amdgpu.tdm_gather_base<f16, i16>, vector<4xi16> -> !amdgpu.tdm_descriptor
  %4 = amdgpu.make_gather_dma_descriptor %picks[%v4i16] globalSize [8, 64] globalStride [64, 1] sharedSize [4, 64] : !amdgpu.tdm_gather_base<f16, i16>, vector<4xi16> -> !amdgpu.tdm_descriptor
  // CHECK: amdgpu.tensor_load_to_lds %{{.*}} : !amdgpu.tdm_descriptor
  amdgpu.tensor_load_to_lds %desc : !amdgpu.tdm_descriptor
  // CHECK: amdgpu.tensor_store_from_lds %{{.*}} : !amdgpu.tdm_descriptor
  amdgpu.tensor_store_from_lds %desc : !amdgpu.tdm_descriptor
  return
}
