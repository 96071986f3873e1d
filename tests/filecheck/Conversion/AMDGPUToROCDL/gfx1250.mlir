// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1250 | FileCheck %s

// CHECK-LABEL: @products(
func.func @products(%v2f32: vector<2xf32>, %v8f32: vector<8xf32>, %v16bf16: vector<16xbf16>,
    %v8bf16: vector<8xbf16>, %v64e5: vector<64xf8E5M2>, %v64e4: vector<64xf8E4M3FN>,
    %v8f16: vector<8xf16>, %v32i8: vector<32xi8>, %v8i32: vector<8xi32>, %v4e8: vector<4xf8E8M0FNU>,
    %v64fp6: vector<64xf6E2M3FN>, %v4e4: vector<4xf8E4M3FN>, %v64fp4: vector<64xf4E2M1FN>,
    %v8e8: vector<8xf8E8M0FNU>, %v128fp4: vector<128xf4E2M1FN>, %v16f32: vector<16xf32>) {
  // CHECK: rocdl.wmma.f32.16x16x4.f32
  %0 = amdgpu.wmma 16x16x4 %v2f32 * %v2f32 + %v8f32 : vector<2xf32>, vector<2xf32>, vector<8xf32>
  // CHECK: rocdl.wmma.bf16.16x16x32.bf16 {{.*}} : (vector<16xbf16>,
  %1 = amdgpu.wmma 16x16x32 %v16bf16 * %v16bf16 + %v8bf16 : vector<16xbf16>, vector<16xbf16>, vector<8xbf16>
  // CHECK: rocdl.wmma.f16.16x16x128.bf8_fp8 {{.*}} : (vector<16xi32>,
  %2 = amdgpu.wmma 16x16x128 %v64e5 * %v64e4 + %v8f16 : vector<64xf8E5M2>, vector<64xf8E4M3FN>, vector<8xf16>
  // CHECK: rocdl.wmma.i32.16x16x64.iu8 {{.*}} {clamp = true, signA = true, signB = true}
  %3 = amdgpu.wmma 16x16x64 %v32i8 * %v32i8 + %v8i32 {clamp} : vector<32xi8>, vector<32xi8>, vector<8xi32>
  // CHECK: rocdl.wmma.scale.f32.16x16x128.f8f6f4 {{.*}} {fmtA = 2 : i32, fmtB = 4 : i32, fmtScaleB = 2 : i32, scaleAType = 1 : i32}
  %4 = amdgpu.scaled_wmma 16x16x128 (%v4e8 * %v64fp6) * (%v4e4 * %v64fp4) + %v8f32 {a_first_scale_lane = 16 : i32, b_first_scale_lane = 0 : i32} : vector<4xf8E8M0FNU>, vector<64xf6E2M3FN>, vector<4xf8E4M3FN>, vector<64xf4E2M1FN>, vector<8xf32>
  // CHECK: rocdl.wmma.scale16.f32.32x16x128.f4 {{.*}} {scaleBType = 1 : i32} {{.*}} i64, i64)
  %5 = amdgpu.scaled_wmma 32x16x128 (%v8e8 * %v128fp4) * (%v8e8 * %v64fp4) + %v16f32 {a_first_scale_lane = 0 : i32, b_first_scale_lane = 16 : i32} : vector<8xf8E8M0FNU>, vector<128xf4E2M1FN>, vector<8xf8E8M0FNU>, vector<64xf4E2M1FN>, vector<16xf32>
  return
}

// CHECK-LABEL: @extensions(
func.func @extensions(%v8fp4: vector<8xf4E2M1FN>, %v4e8: vector<4xf8E8M0FNU>,
    %v8e5: vector<8xf8E5M2>, %v16bf6: vector<16xf6E3M2FN>) {
  // CHECK: rocdl.cvt.scale.pk8.f16.fp4 {{.*}}[6]
  %0 = amdgpu.scaled_ext_packed_matrix %v8fp4 scale(%v4e8) blockSize(32) firstScaleLane(16) firstScaleByte(2) : vector<8xf4E2M1FN>, vector<4xf8E8M0FNU> -> vector<8xf16>
  // CHECK: rocdl.cvt.scale.pk8.f32.bf8 {{.*}}[13]
  %1 = amdgpu.scaled_ext_packed_matrix %v8e5 scale(%v4e8) blockSize(16) firstScaleLane(16) firstScaleByte(2) : vector<8xf8E5M2>, vector<4xf8E8M0FNU> -> vector<8xf32>
  // CHECK: rocdl.cvt.scale.pk16.bf16.bf6 {{.*}}[1]
  %2 = amdgpu.scaled_ext_packed_matrix %v16bf6 scale(%v4e8) blockSize(16) firstScaleLane(0) firstScaleByte(0) : vector<16xf6E3M2FN>, vector<4xf8E8M0FNU> -> vector<16xbf16>
  return
}

// CHECK-LABEL: @tensors(
func.func @tensors(%src: memref<16x64xf16>, %ix: index,
    %lds: memref<16x64xf16, #gpu.address_space<workgroup>>, %i32: i32,
    %barrier: memref<2xi64, #gpu.address_space<workgroup>>, %v3i16: vector<3xi16>) {
  // CHECK: llvm.ptrtoint {{.*}}<3> to i32
  // CHECK: llvm.ptrtoint {{.*}} to i64
  // CHECK-COUNT-4: llvm.insertelement {{.*}} : vector<4xi32>
  %0 = amdgpu.make_dma_base %src[%ix, %ix], %lds[%ix, %ix] : memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>> -> !amdgpu.tdm_base<f16>
  // CHECK: llvm.intr.cttz
  // CHECK-COUNT-8: llvm.insertelement {{.*}} : vector<8xi32>
  %1 = amdgpu.make_dma_descriptor %0 globalSize [%ix, 64] globalStride [64, 1] sharedSize [4, 64] padShared(%i32 every %i32) atomicBarrier(%barrier[%ix] : memref<2xi64, #gpu.address_space<workgroup>>) iterate %ix, %i32, %ix : !amdgpu.tdm_base<f16> -> !amdgpu.tdm_descriptor
  // CHECK: rocdl.tensor.load.to.lds {{.*}} cachepolicy 0
  amdgpu.tensor_load_to_lds %1 : !amdgpu.tdm_descriptor
  // CHECK: llvm.ptrtoint
  %2 = amdgpu.make_gather_dma_base %src[%ix, %ix], %lds[%ix, %ix] : memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>> -> !amdgpu.tdm_gather_base<f16, i16>
  // CHECK-COUNT-3: llvm.extractelement {{.*}} : vector<3xi16>
  %3 = amdgpu.make_gather_dma_descriptor %2[%v3i16] globalSize [8, 64] globalStride [64, 1] sharedSize [3, 64] : !amdgpu.tdm_gather_base<f16, i16>, vector<3xi16> -> !amdgpu.tdm_descriptor
  // CHECK: rocdl.tensor.store.from.lds
  amdgpu.tensor_store_from_lds %3 : !amdgpu.tdm_descriptor
  // CHECK: rocdl.s.wait.tensorcnt 0
  amdgpu.memory_counter_wait tensor(0)
  return
}
