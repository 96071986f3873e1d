// RUN: xgpu-opt %s --gpu-map-parallel-loops --convert-parallel-loops-to-gpu=store-once | FileCheck %s
// MLIR drops the initial value, and lets every thread run the ops around the inner loop unordered.
// UNSUPPORTED: mlir-oracle

// CHECK: #map = affine_map<(d0)[s0, s1] -> ((d0 - s0) ceildiv s1)>
// CHECK: #map1 = affine_map<(d0)[s0, s1] -> (d0 * s0 + s1)>

// CHECK-LABEL: @initial_value(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = affine.apply #map(%arg4)[%arg2, %arg3]
// CHECK-NEXT: %1 = affine.apply #map(%arg4)[%arg2, %arg3]
// CHECK-NEXT: gpu.launch blocks(%arg5, %arg6, %arg7) in (%arg11 = %0, %arg12 = %c1, %arg13 = %c1) threads(%arg8, %arg9, %arg10) in (%arg14 = %1, %arg15 = %c1, %arg16 = %c1) {
// CHECK-NEXT: %2 = affine.apply #map1(%arg5)[%arg3, %arg2]
// CHECK-NEXT: %3 = memref.load %arg1[%2] : memref<?xf32>
// CHECK-NEXT: %4 = affine.apply #map1(%arg8)[%arg3, %arg2]
// CHECK-NEXT: %5 = gpu.all_reduce %arg0 {
// CHECK-NEXT: ^bb0(%arg17: f32, %arg18: f32):
// CHECK-NEXT: %8 = arith.addf %arg17, %arg18 : f32
// CHECK-NEXT: gpu.yield %8 : f32
// CHECK-NEXT: } : (f32) -> f32
// CHECK-NEXT: %6 = arith.addf %3, %5 : f32
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %7 = arith.cmpi eq, %arg8, %c0 : index
// CHECK-NEXT: scf.if %7 {
// CHECK-NEXT: memref.store %6, %arg1[%2] : memref<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: gpu.terminator
// CHECK-NEXT: } {SCFToGPU_visited}
func.func @initial_value(%x: f32, %sums: memref<?xf32>, %zero: index, %one: index, %n: index) {
  scf.parallel (%i) = (%zero) to (%n) step (%one) {
    %old = memref.load %sums[%i] : memref<?xf32>
    %sum = scf.parallel (%j) = (%zero) to (%n) step (%one) init (%old) -> f32 {
      scf.reduce(%x : f32) {
      ^bb0(%a: f32, %b: f32):
        %0 = arith.addf %a, %b : f32
        scf.reduce.return %0 : f32
      }
    }
    memref.store %sum, %sums[%i] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: @before_and_after(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = affine.apply #map(%arg3)[%arg1, %arg2]
// CHECK-NEXT: %1 = affine.apply #map(%arg3)[%arg1, %arg2]
// CHECK-NEXT: gpu.launch blocks(%arg4, %arg5, %arg6) in (%arg10 = %0, %arg11 = %c1, %arg12 = %c1) threads(%arg7, %arg8, %arg9) in (%arg13 = %1, %arg14 = %c1, %arg15 = %c1) {
// CHECK-NEXT: %2 = affine.apply #map1(%arg4)[%arg2, %arg1]
// CHECK-NEXT: %3 = memref.load %arg0[%2, %arg1] : memref<?x?xf32>
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: %4 = affine.apply #map1(%arg7)[%arg2, %arg1]
// CHECK-NEXT: memref.store %3, %arg0[%2, %4] : memref<?x?xf32>
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %5 = arith.cmpi eq, %arg7, %c0 : index
// CHECK-NEXT: scf.if %5 {
// CHECK-NEXT: %6 = memref.atomic_rmw addf %3, %arg0[%2, %arg2] : (f32, memref<?x?xf32>) -> f32
// CHECK-NEXT: }
// CHECK-NEXT: gpu.terminator
// CHECK-NEXT: } {SCFToGPU_visited}
func.func @before_and_after(%m: memref<?x?xf32>, %zero: index, %one: index, %n: index) {
  scf.parallel (%i) = (%zero) to (%n) step (%one) {
    %first = memref.load %m[%i, %zero] : memref<?x?xf32>
    scf.parallel (%j) = (%zero) to (%n) step (%one) {
      memref.store %first, %m[%i, %j] : memref<?x?xf32>
    }
    %0 = memref.atomic_rmw addf %first, %m[%i, %one] : (f32, memref<?x?xf32>) -> f32
  }
  return
}
