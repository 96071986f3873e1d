// RUN: xgpu-opt %s '--convert-gpu-to-rocdl=chipset=gfx942 runtime=HIP' | FileCheck %s

gpu.module @prints {
  // CHECK: llvm.mlir.global internal constant @printfFormat_0("%d%d%d%d%d%d%d%f\00")
  // CHECK: llvm.func @eight(
  gpu.func @eight(%n: i32, %x: f32) {
    // CHECK: %[[BEGUN:.*]] = llvm.call @__ockl_printf_begin
    // CHECK: llvm.mlir.constant(17 : i64)
    // CHECK: %[[FORMATTED:.*]] = llvm.call @__ockl_printf_append_string_n(%[[BEGUN]],
    // CHECK: %[[SEVEN:.*]] = llvm.call @__ockl_printf_append_args(%[[FORMATTED]],
    // CHECK: llvm.call @__ockl_printf_append_args(%[[SEVEN]],
    gpu.printf "%d%d%d%d%d%d%d%f", %n, %n, %n, %n, %n, %n, %n, %x : i32, i32, i32, i32, i32, i32, i32, f32
    gpu.return
  }
}

// CHECK-LABEL: gpu.module @lowered_before
gpu.module @lowered_before {
  // CHECK-NOT: printfFormat_1
  llvm.mlir.global internal constant @printfFormat_0("again\00") {addr_space = 0 : i32}
  // CHECK: llvm.func @again(
  gpu.func @again() {
    // CHECK: llvm.mlir.addressof @printfFormat_0
    gpu.printf "again"
    gpu.return
  }
}
