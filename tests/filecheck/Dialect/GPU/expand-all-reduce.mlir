// RUN: xgpu-opt %s --gpu-expand-all-reduce=subgroup-size=64 | FileCheck %s
// UNSUPPORTED: mlir-oracle

gpu.module @sums {
  // CHECK-LABEL: gpu.func @one_subgroup
  // CHECK-NOT: workgroup(
  // CHECK-COUNT-4: gpu.shuffle {{ *}}xor
  // CHECK-NOT: gpu.barrier
  // CHECK: gpu.shuffle {{ *}}idx
  gpu.func @one_subgroup(%x: f32) kernel attributes {known_block_size = array<i32: 4, 4, 1>} {
    %0 = gpu.all_reduce add %x {} : (f32) -> f32
    gpu.return
  }

  // CHECK-LABEL: gpu.func @one_exchange
  // CHECK-SAME: workgroup(%{{.*}} : memref<3xi32, #gpu.address_space<workgroup>>)
  // CHECK-COUNT-6: gpu.shuffle
  // CHECK: scf.if
  // CHECK-NEXT: memref.store
  // CHECK: gpu.barrier
  // CHECK-COUNT-3: memref.load
  // CHECK-NOT: gpu.barrier
  gpu.func @one_exchange(%x: i32) kernel attributes {known_block_size = array<i32: 192, 1, 1>} {
    %0 = gpu.all_reduce maxui %x {} : (i32) -> i32
    gpu.return
  }

  // CHECK-LABEL: gpu.func @any_block
  // CHECK-SAME: memref<17xi32,
  // CHECK-COUNT-2: gpu.barrier
  gpu.func @any_block(%x: i32) kernel {
    %0 = gpu.all_reduce %x uniform {
    ^combine(%a: i32, %b: i32):
      %both = arith.ori %a, %b : i32
      gpu.yield %both : i32
    } : (i32) -> i32
    gpu.return
  }
}
