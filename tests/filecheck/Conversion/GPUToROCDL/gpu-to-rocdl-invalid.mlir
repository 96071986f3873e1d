// RUN: xgpu-opt %s --convert-gpu-to-rocdl --split-input-file --verify-diagnostics

gpu.module @no_runtime {
  gpu.func @prints() {
    // expected-error @+1 {{without knowing the runtime}}
    gpu.printf "hello"
    gpu.return
  }
}

// -----

gpu.module @no_clusters {
  gpu.func @asks() -> index {
    // expected-error @+1 {{AMD chips have no 'gpu.cluster_id'}}
    %0 = gpu.cluster_id x
    gpu.return %0 : index
  }
}

// -----

gpu.module @no_chip {
  gpu.func @sums(%x: f32) -> f32 {
    // expected-error @+1 {{needs the size of a subgroup}}
    %0 = gpu.subgroup_reduce add %x : (f32) -> f32
    gpu.return %0 : f32
  }
}
