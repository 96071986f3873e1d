// MLIR 22 looks only at func.func, and there removes a barrier that a caller may rely on.
// UNSUPPORTED: mlir-oracle
// RUN: xgpu-opt %s --gpu-eliminate-barriers | FileCheck %s

// CHECK: gpu.barrier
func.func @synchronise() {
  gpu.barrier
  return
}

// CHECK: gpu.module
// CHECK-NOT: gpu.barrier
gpu.module @device {
  gpu.func @nothing_to_order() kernel {
    gpu.barrier
    gpu.return
  }
}
