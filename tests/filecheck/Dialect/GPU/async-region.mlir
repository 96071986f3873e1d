// RUN: xgpu-opt %s --gpu-async-region | FileCheck %s

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @kernel() kernel {
      gpu.return
    }
  }
  func.func private @observe()

  // CHECK-LABEL: func.func @chain(
  func.func @chain(%n: index, %host: memref<?xf32>) {
    // CHECK-NEXT: %[[T0:.*]] = gpu.wait async
    // CHECK-NEXT: %{{.*}}, %[[T1:.*]] = gpu.alloc async [%[[T0]]]
    %device = gpu.alloc(%n) : memref<?xf32>
    // CHECK-NEXT: %[[T2:.*]] = gpu.memcpy async [%[[T1]]]
    gpu.memcpy %device, %host : memref<?xf32>, memref<?xf32>
    // CHECK-NEXT: arith.addi
    %twice = arith.addi %n, %n : index
    // CHECK-NEXT: %[[T3:.*]] = gpu.launch_func async [%[[T2]]]
    gpu.launch_func @kernels::@kernel blocks in (%twice, %n, %n) threads in (%n, %n, %n)
    // CHECK-NEXT: gpu.wait [%[[T3]]]
    // CHECK-NEXT: call @observe
    func.call @observe() : () -> ()
    // CHECK-NEXT: %[[T4:.*]] = gpu.wait async
    // CHECK-NEXT: %[[T5:.*]] = gpu.dealloc async [%[[T4]]]
    gpu.dealloc %device : memref<?xf32>
    // CHECK-NEXT: gpu.wait [%[[T5]]]
    // CHECK-NEXT: return
    return
  }
}
