// RUN: xgpu-opt %s --convert-gpu-to-nvvm | FileCheck %s

// A module keeps its targets, and is lowered whether or not it has one.
// CHECK: gpu.module @ampere [#nvvm.target<chip = "sm_80">]
gpu.module @ampere [#nvvm.target<chip = "sm_80">] {
  // CHECK: llvm.func @clustered() attributes {{.*}}nvvm.kernel
  gpu.func @clustered() kernel {
    gpu.return
  }
}

// CHECK: gpu.module @several [#nvvm.target<chip = "sm_80">, #nvvm.target<chip = "sm_90">]
gpu.module @several [#nvvm.target<chip = "sm_80">, #nvvm.target<chip = "sm_90">] {
  func.func @row() -> index {
    // CHECK: nvvm.read.ptx.sreg.tid.y
    %0 = gpu.thread_id y
    return %0 : index
  }
}
