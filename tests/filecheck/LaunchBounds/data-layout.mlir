// RUN: xgpu-opt %s --convert-gpu-to-rocdl=chipset=gfx942 | FileCheck %s
// RUN: xgpu compile %s --target gfx942 --emit llvm | FileCheck %s --check-prefix=LLVM
// RUN: xgpu compile %s --target gfx942 | FileCheck %s --check-prefix=ASM
// RUN: sed 's/^gpu.module @kernels/& attributes {llvm.data_layout = "e"}/' %s | not xgpu compile --target gfx942 2>&1 | FileCheck %s --check-prefix=OTHER
// UNSUPPORTED: mlir-oracle

// CHECK: llvm.data_layout = "e-p:64:64-{{.*}}-p3:32:32-{{.*}}-A5-G1-ni:7:8:9"
// LLVM: target datalayout = "e-p:64:64-{{.*}}-p3:32:32-{{.*}}-A5-G1-ni:7:8:9"
// OTHER: error: the module was lowered with 64-bit pointers in address space 2, but those of gfx942 have 32 bits
gpu.module @kernels {
  // A pointer to workgroup memory takes four bytes of the kernel's arguments.
  // ASM: .address_space: local
  // ASM: .size: 4
  gpu.func @widen(%shared: memref<*xf32, 3>, %local: memref<f32, 3>) kernel {
    // So the descriptor behind an unranked memref has its offset 2 * 4 bytes in.
    // CHECK: llvm.addrspacecast %{{.*}} : !llvm.ptr<3> to !llvm.ptr
    // CHECK: llvm.intr.memcpy
    %generic = memref.memory_space_cast %shared : memref<*xf32, 3> to memref<*xf32>
    %ranked = memref.cast %generic : memref<*xf32> to memref<f32>
    %value = memref.load %ranked[] : memref<f32>
    memref.store %value, %local[] : memref<f32, 3>
    gpu.return
  }
}
