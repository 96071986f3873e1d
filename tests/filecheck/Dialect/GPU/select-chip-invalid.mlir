// RUN: xgpu-opt %s --gpu-select-chip=chip=sm_80 --split-input-file --verify-diagnostics
// MLIR has no such pass.
// UNSUPPORTED: mlir-oracle

gpu.module @m {
  llvm.func @f() {
    // expected-error@+1 {{needs sm_90 or later, not sm_80}}
    nvvm.cluster.wait
    llvm.return
  }
}

// -----

gpu.module @m {
  llvm.func @f() {
    // expected-error@+1 {{'rocdl.s.barrier' is not for NVIDIA's chips, such as sm_80}}
    rocdl.s.barrier
    llvm.return
  }
}

// -----

gpu.module @m {
  llvm.func @f() {
    // expected-error@+1 {{cannot lower 'gpu.barrier'}}
    gpu.barrier
    llvm.return
  }
}

// -----

gpu.module @m {
  llvm.func @f(%x: i64) {
    // expected-error@+1 {{cannot lower 'builtin.unrealized_conversion_cast'}}
    %0 = builtin.unrealized_conversion_cast %x : i64 to index
    llvm.return
  }
}

// -----

gpu.module @m {
  // expected-error@+1 {{'nvvm.cluster_dim' asks for clusters, which sm_80 does not have}}
  llvm.func @k() attributes {nvvm.kernel, nvvm.cluster_dim = array<i32: 2, 1, 1>} {
    llvm.return
  }
}
