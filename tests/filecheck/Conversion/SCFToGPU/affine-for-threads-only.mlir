// RUN: xgpu-opt %s --pass-pipeline='builtin.module(func.func(convert-affine-for-to-gpu{gpu-block-dims=0 gpu-thread-dims=1}))' | FileCheck %s

// CHECK-LABEL: func.func @every_third(
// CHECK-NEXT: %[[START:.*]] = arith.constant 2 : index
// CHECK-NEXT: %[[END:.*]] = arith.constant 50 : index
// CHECK-NEXT: %[[SPAN:.*]] = arith.subi %[[END]], %[[START]]
// CHECK-NEXT: %[[STEP:.*]] = arith.constant 3 : index
// CHECK-NEXT: %[[COUNT:.*]] = arith.ceildivsi %[[SPAN]], %[[STEP]]
// CHECK-NEXT: %[[ONE:.*]] = arith.constant 1 : index
// CHECK-NEXT: gpu.launch blocks({{[^)]*}}) in (%{{[^ ]*}} = %[[ONE]], {{.*}} threads(%[[ID:[^,]*]], {{[^)]*}}) in (%{{[^ ]*}} = %[[COUNT]],
// CHECK-NEXT: %[[SCALED:.*]] = arith.muli %[[STEP]], %[[ID]]
// CHECK-NEXT: arith.addi %[[START]], %[[SCALED]]
func.func @every_third(%m: memref<50xf32>, %x: f32) {
  affine.for %i = 2 to 50 step 3 {
    memref.store %x, %m[%i] : memref<50xf32>
  }
  return
}
