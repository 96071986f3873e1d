// RUN: xgpu-opt %s --split-input-file --verify-diagnostics --convert-nvgpu-to-nvvm | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR steps through tiles and stores rightly only for some shapes, and lacks some types.

!a = !nvgpu.warpgroup.descriptor<tensor = memref<128x32xf16, 3>>
!b = !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>
!sum = !nvgpu.warpgroup.accumulator<fragmented = vector<128x8xf32>>

// In both matrices k is innermost, so its second half is 32 bytes on. Rows are 128 bytes apart.
// CHECK-LABEL: @steps(
func.func @steps(%a: !a, %b: !b, %c: !sum) -> !sum {
  // CHECK: nvvm.wgmma.mma_async
  // CHECK-COUNT-2: llvm.mlir.constant(2 : i32)
  // CHECK: nvvm.wgmma.mma_async
  // CHECK: llvm.mlir.constant(512 : i32)
  // CHECK: nvvm.wgmma.mma_async
  // CHECK: llvm.mlir.constant(514 : i32)
  %0 = nvgpu.warpgroup.mma %a, %b, %c : !a, !b, !sum -> !sum
  return %0 : !sum
}

gpu.module @kernels {
  // CHECK-LABEL: @two_warpgroups(
  gpu.func @two_warpgroups(%c: !sum, %out: memref<128x8xf32>) kernel
      attributes {known_block_size = array<i32: 256, 1, 1>} {
    // CHECK: %[[THREAD:.*]] = nvvm.read.ptx.sreg.tid.x
    // CHECK: %[[SIZE:.*]] = llvm.mlir.constant(128 : i32)
    // CHECK: llvm.urem %[[THREAD]], %[[SIZE]]
    // CHECK-COUNT-4: memref.store
    // CHECK: llvm.mlir.constant(64 : i32)
    nvgpu.warpgroup.mma.store %c, %out : !sum to memref<128x8xf32>
    gpu.return
  }
}

// -----
// CHECK-LABEL: @bf16(
func.func @bf16(%a: vector<2x2xbf16>, %b: vector<1x2xbf16>, %c: vector<2x2xf32>) -> vector<2x2xf32> {
  // CHECK: nvvm.mma.sync {{.*}}#nvvm.mma_type<bf16>{{.*}} : (i32, i32, f32)
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8]}
      : (vector<2x2xbf16>, vector<1x2xbf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return %0 : vector<2x2xf32>
}

// -----
func.func @f32(%a: vector<2x1xf32>, %b: vector<1x1xf32>, %c: vector<2x2xf32>) {
  // expected-error @+1 {{tensor cores round f32 to tf32}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 4]}
      : (vector<2x1xf32>, vector<1x1xf32>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}

// -----
func.func @no_instruction(%a: vector<4x2xf16>, %b: vector<1x2xf16>, %c: vector<4x2xf32>) {
  // expected-error @+1 {{has no m32n8k8 variant for f16}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [32, 8, 8]}
      : (vector<4x2xf16>, vector<1x2xf16>, vector<4x2xf32>) -> vector<4x2xf32>
  return
}

// -----
gpu.module @kernels {
  func.func @map_on_device(%tensor: memref<*xf32>, %i: index) {
    // expected-error @+1 {{in a kernel}}
    %0 = nvgpu.tma.create.descriptor %tensor box[%i] : memref<*xf32>
        -> <tensor = memref<8xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
    return
  }
}
