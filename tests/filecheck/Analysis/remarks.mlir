// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --gpu-print-analyses='chip=sm_90' --verify-diagnostics -o /dev/null

gpu.module @device {
  // expected-remark@below {{launch bounds: block.x 32, block.y 4, block.z 1, threads 128}}
  // expected-remark@below {{uniformity of %in: grid}}
  // expected-remark@below {{uniformity of %out: grid}}
  gpu.func @transpose(%in: memref<32x32xf32>, %out: memref<32x32xf32>) kernel
      attributes {known_block_size = array<i32: 32, 4, 1>, xgpu.remark} {
    %x = gpu.thread_id x
    // expected-remark@below {{range of %y: [0, 3]}}
    // expected-remark@below {{uniformity of %y: subgroup}}
    %y = gpu.thread_id y {xgpu.remark}
    %v = memref.load %in[%y, %x] : memref<32x32xf32>
    // expected-remark@below {{%out may alias: %in}}
    // expected-remark@below {{writes %out}}
    // expected-remark@below {{lane stride: 32}}
    memref.store %v, %out[%x, %y] {xgpu.remark} : memref<32x32xf32>
    // expected-remark@below {{may touch any memory}}
    gpu.barrier {xgpu.remark}
    gpu.return
  }
}
