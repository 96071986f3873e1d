// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --gpu-annotate-buffers | FileCheck %s
// RUN: xgpu compile %s --target sm_90 --emit llvm | FileCheck %s --check-prefix=LLVM

!cell = memref<f32>
gpu.module @device {
  func.func @copy(%from: !cell, %to: !cell) {
    %x = memref.load %from[] : !cell
    memref.store %x, %to[] : !cell
    return
  }

  // CHECK: @plain(%arg0: memref<f32> {xgpu.distinct, xgpu.noalias, xgpu.readonly}, %arg1: memref<f32> {xgpu.distinct, xgpu.noalias})
  gpu.func @plain(%a: !cell {xgpu.distinct}, %b: !cell {xgpu.distinct}) kernel {
    %view = memref.assume_alignment %b, 4 : !cell
    func.call @copy(%a, %view) : (!cell, !cell) -> ()
    gpu.return
  }

  // Another thread may write the second buffer before the barrier.
  // CHECK:      @barrier(%arg0: memref<f32> {xgpu.distinct, xgpu.noalias, xgpu.readonly}, %arg1: memref<f32> {xgpu.distinct})
  // CHECK-SAME: memref<8xf32, 3> {llvm.align = 16 : i64}, %{{.*}} : memref<2xf32, 3>)
  gpu.func @barrier(%a: !cell {xgpu.distinct}, %b: !cell {xgpu.distinct}) workgroup(%tile: memref<8xf32, 3>, %pair: memref<2xf32, 3>) kernel {
    gpu.barrier
    func.call @copy(%a, %b) : (!cell, !cell) -> ()
    gpu.return
  }

  // CHECK: @forged(%arg0: memref<f32> {xgpu.distinct, xgpu.readonly}, %arg1: i64)
  gpu.func @forged(%a: !cell {xgpu.distinct}, %address: i64) kernel {
    %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
    %x = memref.load %a[] : !cell
    llvm.store %x, %pointer : f32, !llvm.ptr
    gpu.return
  }

  // CHECK: @lost(%arg0: memref<f32>, %arg1: memref<f32>, %arg2: i1, %arg3: f32)
  gpu.func @lost(%a: !cell, %b: !cell, %which: i1, %x: f32) kernel {
    %either = arith.select %which, %a, %b : !cell
    memref.store %x, %either[] : !cell
    gpu.return
  }

  // Threads share this buffer across a barrier, whatever was declared.
  // CHECK:     @declared_but_shared(%arg0: memref<f32>, %arg1: f32)
  gpu.func @declared_but_shared(%a: !cell {llvm.noalias}, %x: f32) kernel {
    memref.store %x, %a[] : !cell
    gpu.barrier
    gpu.return
  }

  // CHECK:     @declared(%arg0: memref<f32> {xgpu.align = 16 : i64, xgpu.noalias, xgpu.readonly}, %arg1: memref<f32>)
  // LLVM:      @declared(ptr %0, ptr {{.*}}noalias{{[^,]*}} %1, i64 %2, ptr %3, ptr %4, i64 %5)
  // LLVM:      load float, ptr %1{{.*}} !invariant.load
  gpu.func @declared(%a: !cell {llvm.noalias, xgpu.align = 16}, %b: !cell) kernel {
    %x = memref.load %a[] : !cell
    memref.store %x, %b[] : !cell
    gpu.return
  }
}
