// RUN: xgpu-opt %s --convert-gpu-to-nvvm --split-input-file --verify-diagnostics
// RUN: xgpu-opt %s --convert-gpu-to-rocdl --split-input-file --verify-diagnostics
// MLIR 22 accepts them all.
// UNSUPPORTED: mlir-oracle

gpu.module @empty {
  // expected-error @+1 {{the cluster size in z is 0 by 'known_cluster_size', but must be positive}}
  gpu.func @k() kernel attributes {known_cluster_size = array<i32: 1, 1, 0>} { gpu.return }
}

// -----

gpu.module @too_many {
  // expected-error @+1 {{the number of threads is at least 2048 by 'known_block_size', but at most 1024 by}}
  gpu.func @k() kernel attributes {known_block_size = array<i32: 64, 32, 1>} { gpu.return }
}

// -----

gpu.module @spellings {
  // expected-error @+1 {{in x is at least 64 by 'gpu.known_block_size', but at most 32 by 'known_block_size'}}
  gpu.func @k() kernel attributes {known_block_size = array<i32: 32, 1, 1>, gpu.known_block_size = array<i32: 64, 1, 1>} { gpu.return }
}

// -----

gpu.module @vendors {
  // expected-error @+1 {{at least 128 by 'rocdl.flat_work_group_size', but at most 64 by 'nvvm.maxntid'}}
  gpu.func @k() kernel attributes {nvvm.maxntid = array<i32: 64>, rocdl.flat_work_group_size = "128,256"} { gpu.return }
}

// -----

gpu.module @grid {
  // expected-error @+1 {{in y is at least 9 by 'known_grid_size', but at most 8 by 'rocdl.num_work_groups'}}
  gpu.func @k() kernel attributes {known_grid_size = array<i32: 1, 9, 1>, rocdl.num_work_groups = 8} { gpu.return }
}

// -----

gpu.module @cluster {
  // expected-error @+1 {{the cluster size in y is 2 by 'known_cluster_size', which does not divide the grid size, 5}}
  gpu.func @k() kernel attributes {known_cluster_size = array<i32: 1, 2, 1>, known_grid_size = array<i32: 1, 5, 1>} { gpu.return }
}

// -----

gpu.module @op {
  // expected-note @+1 {{'known_block_size' is here}}
  gpu.func @k() kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    // expected-error @+1 {{at least 64 by 'known_block_size', but at most 16 by 'upper_bound'}}
    %0 = gpu.thread_id x upper_bound 16
    gpu.return
  }
}

// -----

gpu.module @lanes {
  gpu.func @k() kernel {
    // expected-error @+1 {{the subgroup size is at least 32 by the chip, but at most 16 by 'upper_bound'}}
    %0 = gpu.subgroup_size upper_bound 16 : index
    gpu.return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device {
    // expected-note @+1 {{'known_block_size' is here}}
    gpu.func @k() kernel attributes {known_block_size = array<i32: 64, 1, 1>} { gpu.return }
  }
  func.func @host(%n: index) {
    %many = arith.constant 128 : index
    // expected-error @+1 {{at least 128 by this launch, but at most 64 by 'known_block_size'}}
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%many, %n, %n)
    return
  }
}
