// RUN: xgpu-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @waits(
// CHECK-NEXT: gpu.wait [%arg0]
// CHECK-NEXT: return
func.func @waits(%earlier: !gpu.async.token) {
  %done = gpu.wait async
  %same = gpu.wait async [%earlier]
  gpu.wait [%done, %same]
  gpu.wait
  return
}

// CHECK-LABEL: @copies(
// CHECK-NEXT: gpu.memcpy %arg0, %arg1 : memref<6xf32>, memref<6xf32>
// CHECK-NEXT: return
func.func @copies(%to: memref<6xf32>, %from: memref<6xf32>) {
  %unread = memref.alloc() : memref<6xf32>
  gpu.memcpy %unread, %from : memref<6xf32>, memref<6xf32>
  memref.dealloc %unread : memref<6xf32>
  %any = memref.cast %to : memref<6xf32> to memref<?xf32>
  gpu.memcpy %any, %from : memref<?xf32>, memref<6xf32>
  return
}

// CHECK-LABEL: @size(
// CHECK: return %arg1
func.func @size(%rows: index, %columns: index) -> index {
  %two = arith.constant 2 : index
  %buffer = gpu.alloc (%rows, %columns) : memref<?x3x?xi8>
  %0 = memref.dim %buffer, %two : memref<?x3x?xi8>
  return %0 : index
}

// CHECK-LABEL: @launch(
// CHECK: %[[ZERO:.*]] = arith.constant 0 : index
// CHECK: gpu.launch {{.*}} threads(%[[X:[^,]*]],
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: %[[SUM:.*]] = gpu.all_reduce add %arg1 uniform
// CHECK: memref.store %[[SUM]], %arg0[%[[ZERO]], %[[X]]]
func.func @launch(%out: memref<?x?xf32>, %value: f32, %n: index) {
  %one = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%a = %n, %b = %one, %c = %one)
             threads(%x, %y, %z) in (%d = %n, %e = %one, %f = %one) {
    gpu.barrier
    gpu.barrier
    %own = gpu.subgroup_reduce mul %value cluster(size = 1) : (f32) -> f32
    %sum = gpu.all_reduce add %own {} : (f32) -> f32
    memref.store %sum, %out[%by, %x] : memref<?x?xf32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @broadcasts(
// CHECK-NEXT: %[[FIRST:.*]] = gpu.subgroup_broadcast %arg0, first_active_lane
// CHECK-NEXT: return %[[FIRST]]
func.func @broadcasts(%x: f32, %lane: i32) -> f32 {
  %0 = gpu.subgroup_broadcast %x, first_active_lane : f32
  %1 = gpu.subgroup_broadcast %0, specific_lane %lane : f32
  return %1 : f32
}
