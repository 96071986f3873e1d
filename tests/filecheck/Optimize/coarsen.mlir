// UNSUPPORTED: mlir-oracle
// MLIR has no such passes.
// RUN: xgpu-opt %s --gpu-coarsen-threads=factors=2 | FileCheck %s --check-prefix=THREADS
// RUN: xgpu-opt %s --gpu-coarsen-blocks=factors=2 | FileCheck %s --check-prefix=BLOCKS

!row = memref<?xf32>
!tile = memref<64xf32, #gpu.address_space<workgroup>>
!own = memref<f32, #gpu.address_space<private>>
module attributes {gpu.container_module} {
  gpu.module @device {
    // THREADS-LABEL: gpu.func @weigh
    // THREADS-SAME: known_block_size = array<i32: 32, 1, 1>
    // THREADS-SAME: xgpu.coarsened = [array<i32: 3, 2, 0>]
    // THREADS: %[[T0:.*]] = gpu.thread_id x
    // THREADS: %[[T1:.*]] = arith.addi %[[T0]]
    // THREADS: scf.for {{.*}} -> (f32, f32)
    // THREADS-NEXT: %[[W:.*]] = memref.load
    // THREADS-NEXT: memref.load %{{.*}}[%[[T0]]]
    // THREADS-NEXT: memref.load %{{.*}}[%[[T1]]]
    // THREADS-NEXT: math.fma %[[W]],
    // THREADS-NEXT: math.fma %[[W]],
    // THREADS-NEXT: gpu.barrier
    // THREADS-NEXT: scf.yield
    // THREADS: %[[BOTH:.*]] = arith.addf
    // THREADS-NEXT: gpu.all_reduce add %[[BOTH]] uniform
    // THREADS-NOT: gpu.all_reduce

    // The last block may have only one to run.
    // BLOCKS-LABEL: gpu.func @weigh
    // BLOCKS-SAME: i32) workgroup(%{{[^ ]*}} : memref<64xf32, #gpu.address_space<workgroup>>, %{{[^ ]*}} : memref<64xf32
    // BLOCKS-SAME: xgpu.coarsened = [array<i32: 0, 2, 1>]
    // BLOCKS: scf.if
    // BLOCKS: scf.for {{.*}} -> (f32, f32)
    // BLOCKS: gpu.barrier
    // BLOCKS-NEXT: scf.yield
    // BLOCKS-COUNT-2: gpu.all_reduce
    // BLOCKS: } else {
    // BLOCKS-NEXT: scf.for
    // BLOCKS: memref.store
    // BLOCKS-NEXT: gpu.barrier
    gpu.func @weigh(%weights: !row, %n: index) workgroup(%tile: !tile) kernel
        attributes {known_block_size = array<i32: 64, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0.0 : f32
      %t = gpu.thread_id x
      %b = gpu.block_id x
      %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %zero) -> f32 {
        %w = memref.load %weights[%i] : !row
        %v = memref.load %tile[%t] : !tile
        %r = math.fma %w, %v, %s : f32
        gpu.barrier
        scf.yield %r : f32
      }
      %all = gpu.all_reduce add %sum {} : (f32) -> f32
      memref.store %all, %weights[%b] : !row
      gpu.return
    }

    // Each copy has its own private memory, and takes a branch that it alone decides by itself.
    // THREADS-LABEL: gpu.func @guarded
    // THREADS-SAME: private(%[[P0:[^ ]*]] : memref<f32, #gpu.address_space<private>>, %[[P1:[^ ]*]] :
    // THREADS: scf.if
    // THREADS: scf.if
    // THREADS-NEXT: memref.store %{{.*}}, %[[P0]][]
    // THREADS: scf.if
    // THREADS-NEXT: memref.store %{{.*}}, %[[P1]][]
    // THREADS: } else {
    // THREADS-NEXT: scf.for
    gpu.func @guarded(%x: f32, %n: index) private(%own: !own) kernel {
      %i = gpu.global_id x
      %inside = arith.cmpi ult, %i, %n : index
      scf.if %inside {
        memref.store %x, %own[] : !own
      }
      gpu.return
    }
  }

  // THREADS-LABEL: func.func @host
  // THREADS: %[[HALF:.*]] = arith.constant 32 : index
  // THREADS-NEXT: gpu.launch_func @device::@weigh {{.*}} threads in (%[[HALF]],
  // THREADS-NEXT: %[[FEWER:.*]] = arith.constant 3 : index
  // THREADS: gpu.launch_func @device::@guarded {{.*}} threads in (%[[FEWER]], {{.*}} : i32)

  // BLOCKS-LABEL: func.func @host
  // BLOCKS: %[[FEWER:.*]] = arith.ceildivui %[[N:.*]], %{{.*}} : index
  // BLOCKS-NEXT: %[[OLD:.*]] = arith.index_cast %[[N]] : index to i32
  // BLOCKS-NEXT: gpu.launch_func @device::@weigh blocks in (%[[FEWER]], {{.*}}, %[[OLD]] : i32)
  func.func @host(%weights: !row, %n: index, %x: f32) {
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %c64 = arith.constant 64 : index
    gpu.launch_func @device::@weigh blocks in (%n, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%weights : !row, %n : index)
    gpu.launch_func @device::@guarded blocks in (%c64, %c1, %c1) threads in (%c5, %c1, %c1)
        args(%x : f32, %n : index)
    return
  }
}
