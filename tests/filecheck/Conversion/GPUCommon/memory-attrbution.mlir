// RUN: xgpu-opt %s --convert-gpu-to-nvvm | FileCheck %s --check-prefixes=CHECK,NVVM
// RUN: xgpu-opt %s --convert-gpu-to-rocdl | FileCheck %s --check-prefixes=CHECK,ROCDL

!tile = memref<3x5xf16, #gpu.address_space<workgroup>>
!scratch = memref<6xf16, #gpu.address_space<private>>
gpu.module @spaces {
  // CHECK: llvm.mlir.global internal @__wg_stage_0() {addr_space = 3 : i32, alignment = 32 : i64} : !llvm.array<15 x f16>
  // CHECK: llvm.func @stage(%{{.*}}: !llvm.ptr<1>, %{{.*}}: !llvm.ptr<1>,
  gpu.func @stage(%out: memref<f16, #gpu.address_space<global>>, %i: index)
      workgroup(%tile: !tile {llvm.align = 32 : i64}) private(%scratch: !scratch) kernel {
    // CHECK: llvm.mlir.addressof @__wg_stage_0 : !llvm.ptr<3>
    // CHECK: %[[COUNT:.*]] = llvm.mlir.constant(6 : i64)
    // NVVM: llvm.alloca %[[COUNT]] x f16 : (i64) -> !llvm.ptr{{$}}
    // ROCDL: llvm.alloca %[[COUNT]] x f16 : (i64) -> !llvm.ptr<5>
    // CHECK: llvm.load %{{.*}} : !llvm.ptr<3> -> f16
    %v = memref.load %tile[%i, %i] : !tile
    memref.store %v, %scratch[%i] : !scratch
    // CHECK: llvm.store %{{.*}} : f16, !llvm.ptr<1>
    memref.store %v, %out[] : memref<f16, #gpu.address_space<global>>
    gpu.return
  }
}
