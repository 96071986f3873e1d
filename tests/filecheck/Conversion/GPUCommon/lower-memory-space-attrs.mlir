// RUN: xgpu-opt %s --convert-gpu-to-nvvm | FileCheck %s --check-prefixes=CHECK,NVVM
// RUN: xgpu-opt %s --convert-gpu-to-rocdl | FileCheck %s --check-prefixes=CHECK,ROCDL

gpu.module @spaces_module {
  // CHECK-LABEL: @spaces(
  func.func @spaces(%global: memref<i16, #gpu.address_space<global>>, %shared: memref<i16, #gpu.address_space<workgroup>>, %own: memref<i16, #gpu.address_space<private>>, %numbered: memref<i16, 4>) {
    // CHECK: llvm.load %{{.*}} : !llvm.ptr<1> -> i16
    %0 = memref.load %global[] : memref<i16, #gpu.address_space<global>>
    // CHECK: llvm.store %{{.*}} : i16, !llvm.ptr<3>
    memref.store %0, %shared[] : memref<i16, #gpu.address_space<workgroup>>
    // NVVM: llvm.store %{{.*}} : i16, !llvm.ptr{{$}}
    // ROCDL: llvm.store %{{.*}} : i16, !llvm.ptr<5>
    memref.store %0, %own[] : memref<i16, #gpu.address_space<private>>
    // CHECK: llvm.store %{{.*}} : i16, !llvm.ptr<4>
    memref.store %0, %numbered[] : memref<i16, 4>
    return
  }
}
