// RUN: xgpu-opt %s --pass-pipeline='builtin.module(gpu.module(convert-to-llvm{dynamic=true}))' | FileCheck %s

gpu.module @targeted [#nvvm.target<chip = "sm_80">] {
  // CHECK-LABEL: llvm.func @both(
  func.func @both(%x: f32) -> (index, f32) {
    // CHECK: nvvm.read.ptx.sreg.tid.x
    // CHECK: llvm.call @__nv_expf
    %id = gpu.thread_id x
    %y = math.exp %x : f32
    return %id, %y : index, f32
  }
}
