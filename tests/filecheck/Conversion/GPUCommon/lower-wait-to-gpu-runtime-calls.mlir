// RUN: xgpu-opt %s --gpu-to-llvm | FileCheck %s

// The event is recorded where its token is defined, before the stream gets more work.
// CHECK-LABEL: llvm.func @join(
// CHECK-SAME: %[[GIVEN:[a-z0-9]+]]: !llvm.ptr,
// CHECK: %[[FIRST:.*]] = llvm.call @mgpuStreamCreate()
// CHECK-NEXT: %[[EVENT:.*]] = llvm.call @mgpuEventCreate()
// CHECK-NEXT: llvm.call @mgpuEventRecord(%[[EVENT]], %[[FIRST]])
// CHECK: llvm.call @mgpuMemFree(
// CHECK-NEXT: %[[SECOND:.*]] = llvm.call @mgpuStreamCreate()
// CHECK-NEXT: llvm.call @mgpuStreamWaitEvent(%[[SECOND]], %[[EVENT]])
// CHECK-NEXT: llvm.call @mgpuEventDestroy(%[[EVENT]])
// CHECK-NEXT: llvm.call @mgpuEventSynchronize(%[[GIVEN]])
// CHECK-NEXT: llvm.call @mgpuEventDestroy(%[[GIVEN]])
func.func @join(%given: !gpu.async.token, %m: memref<f32>) {
  %0 = gpu.wait async
  %1 = gpu.dealloc async [%0] %m : memref<f32>
  %2 = gpu.wait async [%0]
  gpu.wait [%given]
  return
}
