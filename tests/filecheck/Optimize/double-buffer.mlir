// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --gpu-double-buffer=chip=sm_80 | FileCheck %s --check-prefixes=CHECK,ASYNC
// RUN: xgpu-opt %s --gpu-double-buffer=chip=gfx942 | FileCheck %s --check-prefixes=CHECK,STAGED

!row = memref<?xf32>
!tile = memref<64xf32, #gpu.address_space<workgroup>>
gpu.module @device {
  // CHECK-LABEL: gpu.func @sum
  // CHECK-SAME: workgroup(%[[EVEN:[^ ]*]] : memref<64xf32, {{[^%]*}}%[[ODD:[^ ]*]] :
  // STAGED-SAME: private(%[[HELD:[^ ]*]] : memref<1xf32
  // CHECK: scf.if
  // ASYNC: nvgpu.device_async_copy %{{.*}}, %[[EVEN]][
  // STAGED: memref.store %{{.*}}, %[[EVEN]][
  // CHECK: scf.for
  // ASYNC-NEXT: nvgpu.device_async_create_group
  // ASYNC-NEXT: nvgpu.device_async_wait
  // CHECK-NEXT: gpu.barrier
  // CHECK: %[[NOW:.*]] = arith.select %{{.*}}, %[[ODD]], %[[EVEN]]
  // CHECK-NEXT: %[[NEXT:.*]] = arith.select %{{.*}}, %[[EVEN]], %[[ODD]]
  // CHECK-NEXT: scf.if
  // ASYNC: nvgpu.device_async_copy %{{.*}}, %[[NEXT]][
  // STAGED: memref.store %{{.*}}, %[[HELD]][
  // CHECK: memref.load %[[NOW]][
  // CHECK-NOT: gpu.barrier
  // STAGED: memref.load %[[HELD]][
  // STAGED-NEXT: memref.store %{{.*}}, %[[NEXT]][
  // CHECK: scf.yield
  // CHECK: scf.if
  // CHECK-NEXT: gpu.barrier
  gpu.func @sum(%from: !row, %n: index) workgroup(%tile: !tile) kernel {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %zero = arith.constant 0.0 : f32
    %t = gpu.thread_id x
    %sum = scf.for %base = %c0 to %n step %c64 iter_args(%s = %zero) -> f32 {
      %i = arith.addi %base, %t : index
      %v = memref.load %from[%i] : !row
      memref.store %v, %tile[%t] : !tile
      gpu.barrier
      %first = memref.load %tile[%c0] : !tile
      %r = arith.addf %s, %first : f32
      gpu.barrier
      scf.yield %r : f32
    }
    gpu.return
  }

  // Asynchronous copies to one element would land in any order.
  // CHECK-LABEL: gpu.func @overwrite
  // CHECK-SAME: private(%{{[^ ]*}} : memref<2xf32
  // CHECK-NOT: nvgpu
  gpu.func @overwrite(%from: !row, %n: index) workgroup(%tile: !tile) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %t = gpu.thread_id x
    scf.for %base = %c0 to %n step %c1 {
      scf.for %k = %c0 to %c2 step %c1 {
        %v = memref.load %from[%k] : !row
        memref.store %v, %tile[%t] : !tile
      }
      gpu.barrier
    }
    gpu.return
  }
}
