// RUN: xgpu-opt %s --gpu-to-llvm | FileCheck %s --check-prefixes=CHECK,FIELDS
// RUN: xgpu-opt %s '--gpu-to-llvm=use-bare-pointers-for-kernels intersperse-sizes-for-kernels use-bare-pointers-for-host' | FileCheck %s --check-prefixes=CHECK,BARE

module attributes {gpu.container_module} {
  gpu.binary @compiled [#gpu.object<#nvvm.target, "">]

  // BARE: llvm.func @host(%{{.*}}: i64, %{{.*}}: i32, %{{[a-z0-9]+}}: !llvm.ptr)
  // CHECK: %[[STREAM:.*]] = llvm.call @mgpuStreamCreate()
  // BARE: %[[SIZE:.*]] = llvm.mlir.constant(24 : index)
  // CHECK: gpu.launch_func <%[[STREAM]] : !llvm.ptr> @compiled::@work clusters in ({{.*}}) : i64 dynamic_shared_memory_size
  // FIELDS-SAME: args(%{{.*}} : !llvm.ptr, %{{.*}} : !llvm.ptr, %{{.*}} : i64, %{{.*}} : i64, %{{.*}} : i64)
  // BARE-SAME: args(%{{[a-z0-9]+}} : !llvm.ptr, %[[SIZE]] : i64)
  // CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
  // CHECK: gpu.launch_func @compiled::@work blocks
  func.func @host(%n: index, %bytes: i32, %m: memref<6xf32>) {
    %t = gpu.launch_func async @compiled::@work clusters in (%n, %n, %n) blocks in (%n, %n, %n) threads in (%n, %n, %n)
        dynamic_shared_memory_size %bytes args(%m : memref<6xf32>)
    gpu.wait [%t]
    gpu.launch_func @compiled::@work blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}
