// RUN: xgpu-opt %s '--convert-gpu-to-rocdl=use-bare-ptr-memref-call-conv=1 index-bitwidth=32' | FileCheck %s

gpu.module @bare {
  // The sizes and strides of the descriptor come from the type.
  // CHECK: llvm.func @corner(%[[TILE:.*]]: !llvm.ptr {llvm.noalias})
  // CHECK-DAG: llvm.insertvalue %[[TILE]], %{{.*}}[1] : !llvm.struct<(ptr, ptr, i32, array<2 x i32>, array<2 x i32>)>
  // CHECK-DAG: llvm.mlir.constant(6 : index) : i32
  // CHECK: llvm.store %{{.*}} : i8, !llvm.ptr
  gpu.func @corner(%tile: memref<5x6xi8> {llvm.noalias}) kernel {
    %i = gpu.thread_id x
    %one = arith.constant 1 : i8
    memref.store %one, %tile[%i, %i] : memref<5x6xi8>
    gpu.return
  }
}
