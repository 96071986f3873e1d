// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1250 | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR 22 crashes on these, makes invalid casts, or drops a part of what they say.

// CHECK-LABEL: @odd_widths(
func.func @odd_widths(%v3f16: vector<3xf16>, %v2f32: vector<2xf32>) {
  // CHECK: llvm.zext %{{.*}} : i48 to i64
  // CHECK-COUNT-2: rocdl.ds_swizzle
  // CHECK: llvm.trunc %{{.*}} : i64 to i48
  %0 = amdgpu.swizzle_bitmode %v3f16 31 0 1 : vector<3xf16>
  // CHECK-COUNT-2: rocdl.update.dpp {{.*}} : i32
  %1 = amdgpu.dpp %v2f32 %v2f32 row_mirror : vector<2xf32>
  return
}

// CHECK-LABEL: @negative_offset(
func.func @negative_offset(%buf: memref<64xf32>, %i32: i32) {
  // CHECK: constant(-2 : i32)
  // CHECK-NEXT: llvm.add
  %0 = amdgpu.raw_buffer_load {indexOffset = -2 : i32} %buf[%i32] : memref<64xf32>, i32 -> f32
  return
}

// CHECK-LABEL: @unsigned_elements(
func.func @unsigned_elements(%v32ui8: vector<32xui8>, %v8i32: vector<8xi32>) {
  // CHECK: rocdl.wmma.i32.16x16x64.iu8 %{{[0-9]+}}, %{{[0-9]+}}, %arg1 :
  %0 = amdgpu.wmma 16x16x64 %v32ui8 * %v32ui8 + %v8i32 : vector<32xui8>, vector<32xui8>, vector<8xi32>
  return
}

// CHECK-LABEL: @fourth_tile_size(
func.func @fourth_tile_size(%base: !amdgpu.tdm_base<f16>) {
  // CHECK: constant(131075 : i32)
  // CHECK: constant(729 : i32)
  // CHECK-NEXT: constant(65536 : i32)
  %0 = amdgpu.make_dma_descriptor %base globalSize [9, 9, 9, 9] globalStride [729, 81, 9, 1] sharedSize [1, 2, 3, 4] : !amdgpu.tdm_base<f16> -> !amdgpu.tdm_descriptor
  return
}

// CHECK-LABEL: @early_timeout(
func.func @early_timeout(%base: !amdgpu.tdm_base<f16>, %v16i1: vector<16xi1>, %i1: i1) {
  // CHECK: %[[FLAG:.*]] = llvm.zext %arg2 : i1 to i32
  // CHECK: %[[BIT:.*]] = llvm.mlir.constant(21 : i32)
  // CHECK: llvm.shl %[[FLAG]], %[[BIT]]
  %0 = amdgpu.make_dma_descriptor %base globalSize [8] globalStride [1] sharedSize [8] workgroupMask %v16i1 earlyTimeout %i1 : !amdgpu.tdm_base<f16> -> !amdgpu.tdm_descriptor
  return
}
