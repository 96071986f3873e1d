// RUN: xgpu-opt %s --convert-gpu-to-nvvm=index-bitwidth=8 --split-input-file --verify-diagnostics
// MLIR leaves these as they are, or makes wrong code of them.
// UNSUPPORTED: mlir-oracle

gpu.module @m {
  // expected-error@+1 {{an attribution needs a static shape and layout}}
  gpu.func @k() workgroup(%w : memref<?xf32, #gpu.address_space<workgroup>>) kernel {
    gpu.return
  }
}

// -----

gpu.module @m {
  func.func @f(%x: f32) {
    // expected-error@+1 {{cannot rotate 64 lanes in a subgroup of 32}}
    %0, %1 = gpu.rotate %x, 1, 64 : f32
    return
  }
}

// -----

gpu.module @m {
  %0 = gpu.lane_id
  // expected-error@+1 {{'gpu.printf' must be in a function}}
  gpu.printf "outside"
}
