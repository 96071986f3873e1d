// RUN: xgpu-opt %s --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv=1 --split-input-file --verify-diagnostics

gpu.module @left_over {
  gpu.func @allocates() -> memref<4xf32> {
    // expected-error @+1 {{cannot lower 'gpu.alloc'}}
    %0 = gpu.alloc() : memref<4xf32>
    gpu.return %0 : memref<4xf32>
  }
}

// -----

gpu.module @divergent {
  gpu.func @sum(%x: f32) -> f32 {
    // expected-error @+1 {{that only some threads of a block may reach}}
    %0 = gpu.all_reduce add %x {} : (f32) -> f32
    gpu.return %0 : f32
  }
}

// -----

gpu.module @not_bare {
  // expected-error @+1 {{bare pointer}}
  gpu.func @takes(%m: memref<?xf32>) kernel {
    gpu.return
  }
}

// -----

gpu.module @m {
  func.func @f(%x: f32) {
    // expected-error@+1 {{a cluster of 32 lanes, 2 apart, exceeds a subgroup of 32}}
    %0 = gpu.subgroup_reduce add %x cluster(size = 32, stride = 2) : (f32) -> f32
    return
  }
}
