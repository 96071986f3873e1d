// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --gpu-infer-launch-bounds | FileCheck %s
// RUN: xgpu compile %s --target gfx942 --emit llvm | FileCheck %s --check-prefix=AMD

module attributes {gpu.container_module} {
  gpu.module @device {
    // CHECK:      @two_sites() kernel
    // CHECK-SAME: known_grid_size = array<i32: 1, 1, 1>
    // CHECK-SAME: xgpu.max_block_size = array<i32: 512, 4, 1>, xgpu.max_threads = 512 : i32, xgpu.min_block_size = array<i32: 64, 1, 1>
    // Emitted code may be launched by anyone, and no driver refuses fewer threads.
    // AMD-DAG:    "amdgpu-flat-work-group-size"="1,512"
    gpu.func @two_sites() kernel {
      func.call @shared() : () -> ()
      gpu.return
    }
    // CHECK:   @exact() kernel attributes {known_block_size = array<i32: 640, 1, 1>, known_grid_size = array<i32: 1, 1, 1>, xgpu.inferred = ["known_block_size", "known_grid_size"]}
    // AMD-DAG: "amdgpu-flat-work-group-size"="640,640"
    gpu.func @exact() kernel {
      func.call @shared() : () -> ()
      func.call @recursive() : () -> ()
      func.call @also_elsewhere() : () -> ()
      gpu.return
    }
    // CHECK:      @ranged() kernel
    // CHECK-SAME: xgpu.max_block_size = array<i32: 96, 1, 1>, xgpu.max_grid_size = array<i32: 32, 1, 1>, xgpu.max_threads = 96 : i32}
    gpu.func @ranged() kernel { gpu.return }
    // CHECK:      @run_time() kernel
    // CHECK-SAME: xgpu.max_threads = 1024 : i32
    // AMD-DAG:    "amdgpu-flat-work-group-size"="1,1024"
    gpu.func @run_time() kernel { gpu.return }
    // CHECK: @never_launched() kernel {
    gpu.func @never_launched() kernel {
      func.call @also_elsewhere() : () -> ()
      gpu.return
    }
    // CHECK:      func.func @shared()
    // CHECK-SAME: xgpu.max_block_size = array<i32: 640, 4, 1>, xgpu.max_threads = 640 : i32
    func.func @shared() { return }
    // CHECK: func.func @recursive() attributes {gpu.known_block_size = array<i32: 640, 1, 1>
    func.func @recursive() {
      func.call @recursive() : () -> ()
      return
    }
    // CHECK: func.func @also_elsewhere() {
    func.func @also_elsewhere() { return }
  }

  func.func @host(%n: index, %bytes: memref<?xi8>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c64 = arith.constant 64 : index
    %c96 = arith.constant 96 : index
    %c512 = arith.constant 512 : index
    %same = arith.muli %c64, %c1 : index
    %many = affine.apply affine_map<(d) -> (d * 10)>(%same)
    gpu.launch_func @device::@two_sites blocks in (%c1, %c1, %c1) threads in (%c64, %c4, %c1)
    gpu.launch_func @device::@two_sites blocks in (%c1, %c1, %c1) threads in (%c512, %c1, %c1)
    gpu.launch_func @device::@exact blocks in (%c1, %c1, %c1) threads in (%many, %c1, %c1)
    gpu.launch_func @device::@run_time blocks in (%n, %n, %n) threads in (%n, %n, %c1)
    %size = memref.dim %bytes, %c0 : memref<?xi8>
    %is_small = arith.cmpi ult, %size, %c512 : index
    scf.if %is_small {
      %threads = arith.minui %n, %c96 : index
      %blocks = affine.apply affine_map<(d) -> (d ceildiv 16)>(%size)
      gpu.launch_func @device::@ranged blocks in (%blocks, %c1, %c1) threads in (%threads, %c1, %c1)
    }
    return
  }
}
