// RUN: xgpu compile %s --target sm_90 | FileCheck %s --check-prefix=GUARDED
// RUN: xgpu compile %s --target sm_90 -p padded-drop-guards | FileCheck %s --check-prefix=GUARDED
// RUN: xdsl-opt %s -f xgpu -p padded-drop-guards | FileCheck %s

// The size is dynamic, so no range can remove the guard.
// CHECK: padded.load
// GUARDED: setp
// GUARDED: ld.global

gpu.module @kernels {
  gpu.func @copy(%in: memref<?xf32>, %out: memref<64xf32>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %i = gpu.thread_id x
    %zero = arith.constant 0.0 : f32
    %value = padded.load %in[%i] else %zero : memref<?xf32>, f32 -> f32
    memref.store %value, %out[%i] : memref<64xf32>
    gpu.return
  }
}
