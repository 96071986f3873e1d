// RUN: xgpu-opt %s --gpu-to-llvm | FileCheck %s

// CHECK-LABEL: llvm.func @round_trip
func.func @round_trip(%n: index, %host: memref<?x4xf32>, %x: f32) {
  // CHECK: %[[STREAM:.*]] = llvm.call @mgpuStreamCreate()
  %0 = gpu.wait async
  // CHECK: %[[COUNT:.*]] = llvm.mul
  // CHECK: llvm.getelementptr %{{.*}}[%[[COUNT]]] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  // CHECK: %[[PRIVATE:.*]] = llvm.mlir.constant(0 : i8)
  // CHECK: llvm.call @mgpuMemAlloc(%{{.*}}, %[[STREAM]], %[[PRIVATE]])
  %m, %1 = gpu.alloc async [%0] (%n) : memref<?x4xf32>
  // CHECK: %[[BITS:.*]] = llvm.bitcast %{{.*}} : f32 to i32
  // CHECK: llvm.call @mgpuMemset32(%{{.*}}, %[[BITS]], %{{.*}}, %[[STREAM]])
  %2 = gpu.memset async [%1] %m, %x : memref<?x4xf32>, f32
  // CHECK: llvm.call @mgpuMemcpy({{.*}}, %[[STREAM]])
  %3 = gpu.memcpy async [%2] %host, %m : memref<?x4xf32>, memref<?x4xf32>
  // CHECK: llvm.call @mgpuMemFree(%{{.*}}, %[[STREAM]])
  %4 = gpu.dealloc async [%3] %m : memref<?x4xf32>
  // CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
  // CHECK-NEXT: llvm.call @mgpuStreamDestroy(%[[STREAM]])
  gpu.wait [%4]
  return
}

// CHECK-LABEL: llvm.func @blocking
func.func @blocking(%any: memref<*xf16>, %device: i32) {
  // CHECK: llvm.call @mgpuSetDefaultDevice(
  gpu.set_default_device %device
  // CHECK: %[[SHARED:.*]] = llvm.mlir.constant(1 : i8)
  // CHECK: llvm.call @mgpuMemAlloc(%{{.*}}, %[[SHARED]])
  %m = gpu.alloc host_shared () : memref<4xf32>
  // CHECK: gpu.dealloc
  gpu.dealloc %m : memref<4xf32>
  // CHECK: llvm.call @mgpuMemHostRegisterMemRef({{.*}}) : (i64, !llvm.ptr, i64) -> ()
  gpu.host_register %any : memref<*xf16>
  // CHECK: llvm.call @mgpuMemHostUnregisterMemRef(
  gpu.host_unregister %any : memref<*xf16>
  return
}
