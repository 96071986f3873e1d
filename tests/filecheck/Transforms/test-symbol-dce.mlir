// RUN: xgpu-opt %s --symbol-dce | FileCheck %s

// CHECK-NOT: @dead
// CHECK: gpu.module @kernels
// CHECK-NEXT: func.func private @helper
// CHECK-NOT: @dead
// CHECK: func.func private @used
// CHECK-NEXT: func.func @main
module attributes {gpu.container_module} {
  func.func private @dead_recursion() {
    func.call @dead_recursion() : () -> ()
    return
  }
  memref.global "private" @dead_table : memref<4xf32>
  gpu.module @kernels {
    func.func private @dead_helper()
    func.func private @helper()
    gpu.func @kernel() kernel {
      func.call @helper() : () -> ()
      gpu.return
    }
  }
  func.func nested @dead_nested() {
    return
  }
  func.func private @used()
  func.func @main() {
    func.call @used() : () -> ()
    return
  }
}
