// RUN: xgpu-opt %s '--convert-gpu-to-rocdl=chipset=gfx942 runtime=OpenCL' | FileCheck %s

gpu.module @prints {
  // CHECK: llvm.mlir.global internal constant @printfFormat_0("%d\00") {addr_space = 4 : i32}
  // CHECK: llvm.func @printf(!llvm.ptr<4>, ...) -> i32
  // CHECK: llvm.func @one(%[[N:.*]]: i32)
  gpu.func @one(%n: i32) {
    // CHECK: llvm.call @printf(%{{.*}}, %[[N]]) vararg
    gpu.printf "%d", %n : i32
    gpu.return
  }
}
