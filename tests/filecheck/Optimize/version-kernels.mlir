// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --gpu-version-kernels | FileCheck %s
// RUN: xgpu-opt %s --gpu-version-kernels --lower-affine --gpu-annotate-buffers \
// RUN:   --convert-scf-to-cf --convert-gpu-to-nvvm='fold=false forward-fields' --gpu-mark-fast-bodies \
// RUN:   | FileCheck %s --check-prefix=LLVM

!row = memref<64xf32>
gpu.module @device {
  // Each load of %from would wait for the store before it.
  // CHECK-LABEL: gpu.func @copy
  // CHECK: memref.alloca
  // CHECK: arith.cmpi uge
  // CHECK: scf.if
  // CHECK-NEXT: memref.assume_alignment %{{.*}}, 16 {xgpu.distinct, xgpu.tested}
  // CHECK-NEXT: memref.assume_alignment
  // CHECK-NEXT: }
  // CHECK-NEXT: affine.for
  // LLVM-LABEL: llvm.func @copy
  // LLVM: llvm.cond_br
  // LLVM: llvm.load %{{.*}} invariant {alias_scopes
  // LLVM: llvm.return
  // LLVM: llvm.load %{{[^ ]*}} : !llvm.ptr
  // LLVM: llvm.return
  gpu.func @copy(%from: !row, %to: !row) kernel {
    %own = memref.alloca() : memref<f32>
    affine.for %i = 0 to 64 {
      %value = memref.load %from[%i] : !row
      memref.store %value, %to[%i] : !row
    }
    gpu.return
  }

  // No fact would help.
  // CHECK-LABEL: gpu.func @one_each
  // CHECK-NOT: scf.if
  gpu.func @one_each(%from: !row, %to: !row) kernel {
    %i = gpu.thread_id x
    %value = memref.load %from[%i] : !row
    memref.store %value, %to[%i] : !row
    gpu.return
  }

  // CHECK-LABEL: gpu.func @promised
  // CHECK-NOT: scf.if
  gpu.func @promised(%from: !row {xgpu.distinct, xgpu.align = 16}, %to: !row {xgpu.align = 16}) kernel {
    affine.for %i = 0 to 64 {
      %value = memref.load %from[%i] : !row
      memref.store %value, %to[%i] : !row
    }
    gpu.return
  }

  // A test of the sizes of %from would not cover what the kernel reads.
  // CHECK-LABEL: gpu.func @reaches_further
  // CHECK-NOT: xgpu.distinct
  gpu.func @reaches_further(%from: !row, %to: !row) kernel {
    affine.for %i = 0 to 64 {
      %more = memref.reinterpret_cast %from to offset: [0], sizes: [4096], strides: [1]
          : !row to memref<4096xf32>
      %value = memref.load %more[%i] : memref<4096xf32>
      memref.store %value, %to[%i] : !row
    }
    gpu.return
  }

  // Nothing is known of what the callee writes.
  // CHECK-LABEL: gpu.func @calls_out
  // CHECK-NOT: scf.if
  gpu.func @calls_out(%from: !row, %to: !row) kernel {
    affine.for %i = 0 to 64 {
      %value = memref.load %from[%i] : !row
      memref.store %value, %to[%i] : !row
      func.call @unseen() : () -> ()
    }
    gpu.return
  }
  func.func private @unseen()
}
