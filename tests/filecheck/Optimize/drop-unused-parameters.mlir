// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --convert-gpu-to-nvvm --gpu-drop-unused-parameters --gpu-drop-unused-parameters | FileCheck %s

module attributes {gpu.container_module} {
  gpu.module @device {
    // CHECK: llvm.func @kernel() attributes
    gpu.func @kernel(%unused: i32) kernel { gpu.return }
  }

  // A launch that loses an operand still waits for its token.
  // CHECK: gpu.launch_func [%arg0] @device::@kernel {{.*}}) : i32{{ *$}}
  func.func @host(%token: !gpu.async.token, %n: i32) {
    gpu.launch_func [%token] @device::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) : i32 args(%n : i32)
    return
  }
}
