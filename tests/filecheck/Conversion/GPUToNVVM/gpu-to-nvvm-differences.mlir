// RUN: xgpu-opt %s --convert-gpu-to-nvvm=has-redux=1 | FileCheck %s
// MLIR 22 refuses or miscompiles each of these.
// UNSUPPORTED: mlir-oracle

!shared = memref<8xf32, #gpu.address_space<workgroup>>
gpu.module @beyond {
  // CHECK: llvm.mlir.global external @__dynamic_shmem__0() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<0 x i8>
  // CHECK-LABEL: llvm.func @up(
  gpu.func @up(%v: f64, %by: i32, %width: i32) -> f64 {
    // CHECK: %[[FIRST:.*]] = llvm.mlir.constant(0 : i32)
    // CHECK: nvvm.shfl.sync {{ *}}up %{{.*}}, %{{.*}}, %{{.*}}, %[[FIRST]] : i32 -> i32
    // CHECK: nvvm.shfl.sync {{ *}}up
    %0, %valid = gpu.shuffle up %v, %by, %width : f64
    gpu.return %0 : f64
  }

  // CHECK: llvm.mlir.global internal @__wg_memory_alloca() {addr_space = 3 : i32} : !llvm.array<8 x f32>
  // CHECK-LABEL: llvm.func @memory(
  gpu.func @memory() -> (!shared, memref<?xi8, #gpu.address_space<workgroup>>) {
    // CHECK-NOT: llvm.alloca
    // CHECK: llvm.mlir.addressof @__dynamic_shmem__0
    %0 = memref.alloca() : !shared
    %1 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.return %0, %1 : !shared, memref<?xi8, #gpu.address_space<workgroup>>
  }

  // CHECK-LABEL: llvm.func @prints_in_a_loop(
  gpu.func @prints_in_a_loop(%small: i8) {
    // CHECK: llvm.alloca
    // CHECK: ^bb1:
    // CHECK: llvm.sext %{{.*}} : i8 to i32
    // CHECK: llvm.zext %{{.*}} : i8 to i32
    cf.br ^again
  ^again:
    gpu.printf "%d%% %x\n", %small, %small : i8, i8
    cf.br ^again
  }

  // CHECK-LABEL: llvm.func @unsigned_and_clustered(
  gpu.func @unsigned_and_clustered(%n: i32) -> i32 {
    // CHECK: nvvm.redux.sync {{ *}}umin
    %0 = gpu.subgroup_reduce minui %n uniform : (i32) -> i32
    // CHECK-NOT: redux
    // CHECK-COUNT-2: nvvm.shfl.sync
    %1 = gpu.subgroup_reduce add %0 uniform cluster(size = 4) : (i32) -> i32
    gpu.return %1 : i32
  }

  // CHECK-LABEL: llvm.func @subgroups(
  gpu.func @subgroups() -> (index, index) {
    // CHECK: llvm.udiv
    // CHECK: llvm.icmp "ult"
    // CHECK-NEXT: llvm.intr.assume
    %0 = gpu.subgroup_id upper_bound 4 : index
    // CHECK: llvm.udiv
    %1 = gpu.num_subgroups : index
    gpu.return %0, %1 : index, index
  }
}

gpu.module @lanes_module {
  // CHECK-LABEL: @lanes(
  func.func @lanes(%x: f32) -> f32 {
    // CHECK: llvm.nvvm.activemask
    // CHECK: nvvm.shfl.sync {{ *}}idx
    %0 = gpu.subgroup_broadcast %x, first_active_lane : f32
    // CHECK: nvvm.shfl.sync {{ *}}idx
    %1, %2 = gpu.rotate %0, 1, 32 : f32
    // CHECK-COUNT-2: llvm.fmul
    %3 = gpu.subgroup_reduce mul %1 uniform cluster(size = 4, stride = 2) : (f32) -> f32
    return %3 : f32
  }
}
