// RUN: xgpu-opt %s --gpu-merge-modules --split-input-file --verify-diagnostics | FileCheck %s
// UNSUPPORTED: mlir-oracle

module attributes {gpu.container_module} {
  // CHECK: gpu.module @first {
  // CHECK-NEXT: func.func private @outside()
  // CHECK-NEXT: memref.global "private" @count :
  // CHECK-NEXT: gpu.func @k()
  gpu.module @first {
    func.func private @outside()
    memref.global "private" @count : memref<i32> = dense<1>
    gpu.func @k() kernel { gpu.return }
  }
  // CHECK-NOT: gpu.module
  // CHECK-NOT: @outside
  // CHECK: memref.global "private" @count_0 :
  // CHECK-NEXT: gpu.func @k_0()
  // CHECK-NEXT: memref.get_global @count_0
  // CHECK-NEXT: func.call @outside()
  gpu.module @second {
    func.func private @outside()
    memref.global "private" @count : memref<i32> = dense<2>
    gpu.func @k() kernel {
      %0 = memref.get_global @count : memref<i32>
      func.call @outside() : () -> ()
      gpu.return
    }
  }
  // CHECK: gpu.launch_func {{ *}}@first::@k_0
  func.func @host(%n: index) {
    gpu.launch_func @second::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

gpu.module @first {
  // expected-note @+1 {{it is something else here}}
  func.func private @outside()
}
gpu.module @second {
  // expected-error @+1 {{cannot join modules that disagree on @outside}}
  func.func private @outside(i32)
}

// -----

// A declaration names a function of a library, and not another module's own.
gpu.module @defines {
  // expected-note @+1 {{it is something else here}}
  func.func private @outside() { return }
}
gpu.module @declares {
  // expected-error @+1 {{cannot join modules that disagree on @outside}}
  func.func private @outside()
}
