// RUN: xgpu-opt %s --pass-pipeline='builtin.module(func.func(convert-affine-for-to-gpu{gpu-block-dims=1 gpu-thread-dims=2}))' | FileCheck %s

// CHECK-LABEL: func.func @nest(
func.func @nest(%m: memref<? x ? x ? x f32>, %n: index, %x: f32) {
  // CHECK: %[[ROWS:.*]] = arith.ceildivsi
  // CHECK: gpu.launch blocks(%[[BLOCK:[^,]*]], {{[^)]*}}) in (%{{[^ ]*}} = %[[ROWS]],
  // CHECK: %[[SCALED:.*]] = arith.muli %{{.*}}, %[[BLOCK]]
  // CHECK: %[[I:.*]] = arith.addi %{{.*}}, %[[SCALED]]
  // CHECK-NOT: affine.for
  // CHECK: memref.store %{{.*}}[%[[I]],
  affine.for %i = 1 to %n step 3 {
    affine.for %j = 0 to 8 {
      affine.for %k = 2 to 6 {
        memref.store %x, %m[%i, %j, %k] : memref<?x?x?xf32>
      }
    }
  }
  return
}
