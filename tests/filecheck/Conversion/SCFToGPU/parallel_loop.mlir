// RUN: xgpu-opt %s --gpu-map-parallel-loops --convert-parallel-loops-to-gpu | FileCheck %s

// CHECK: #map = affine_map<(d0)[s0, s1] -> ((d0 - s0) ceildiv s1)>
// CHECK: #map1 = affine_map<(d0)[s0, s1] -> (d0 * s0 + s1)>
// CHECK: #map2 = affine_map<(d0)[s0] -> (32, -d0 + s0)>
// CHECK: #map3 = affine_map<(d0)[s0, s1] -> (((d0 - s0) ceildiv s1) floordiv 2)>
// CHECK: #map4 = affine_map<(d0)[s0, s1] -> ((d0 * s0 + s1) * 2)>

// CHECK-LABEL: @tiles(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = affine.apply #map(%arg4)[%arg2, %arg5]
// CHECK-NEXT: %c32 = arith.constant 32 : index
// CHECK-NEXT: %1 = affine.apply #map(%c32)[%arg2, %arg3]
// CHECK-NEXT: gpu.launch blocks(%arg6, %arg7, %arg8) in (%arg12 = %0, %arg13 = %c1, %arg14 = %c1) threads(%arg9, %arg10, %arg11) in (%arg15 = %1, %arg16 = %c1, %arg17 = %c1) {
// CHECK-NEXT: %2 = affine.apply #map1(%arg6)[%arg5, %arg2]
// CHECK-NEXT: %3 = affine.min #map2(%2)[%arg4]
// CHECK-NEXT: %4 = affine.apply #map1(%arg9)[%arg3, %arg2]
// CHECK-NEXT: %5 = arith.cmpi slt, %4, %3 : index
// CHECK-NEXT: scf.if %5 {
// CHECK-NEXT: scf.for %arg18 = %arg2 to %4 step %arg3 {
// CHECK-NEXT: memref.store %arg1, %arg0[%arg18] : memref<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: gpu.terminator
// CHECK-NEXT: } {SCFToGPU_visited, note}
func.func @tiles(%m: memref<?xf32>, %x: f32, %zero: index, %one: index, %n: index, %tile: index) {
  scf.parallel (%i) = (%zero) to (%n) step (%tile) {
    %size = affine.min affine_map<(d0)[s0] -> (32, s0 - d0)>(%i)[%n]
    scf.parallel (%j) = (%zero) to (%size) step (%one) {
      scf.parallel (%k) = (%zero) to (%j) step (%one) {
        memref.store %x, %m[%k] : memref<?xf32>
      }
    }
  } {note}
  return
}

// CHECK-LABEL: @reduction(
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = affine.apply #map(%arg4)[%arg2, %arg3]
// CHECK-NEXT: %1 = affine.apply #map(%arg4)[%arg2, %arg3]
// CHECK-NEXT: gpu.launch blocks(%arg5, %arg6, %arg7) in (%arg11 = %0, %arg12 = %c1, %arg13 = %c1) threads(%arg8, %arg9, %arg10) in (%arg14 = %1, %arg15 = %c1, %arg16 = %c1) {
// CHECK-NEXT: %2 = affine.apply #map1(%arg5)[%arg3, %arg2]
// CHECK-NEXT: %3 = affine.apply #map1(%arg8)[%arg3, %arg2]
// CHECK-NEXT: %4 = memref.load %arg0[%3] : memref<?xf32>
// CHECK-NEXT: %5 = gpu.all_reduce %4 {
// CHECK-NEXT: ^bb0(%arg17: f32, %arg18: f32):
// CHECK-NEXT: %6 = arith.addf %arg17, %arg18 : f32
// CHECK-NEXT: gpu.yield %6 : f32
// CHECK-NEXT: } : (f32) -> f32
// CHECK-NEXT: memref.store %5, %arg1[%2] : memref<?xf32>
// CHECK-NEXT: gpu.terminator
// CHECK-NEXT: } {SCFToGPU_visited}
func.func @reduction(%m: memref<?xf32>, %sums: memref<?xf32>, %zero: index, %one: index, %n: index) {
  %neutral = arith.constant 0.0 : f32
  scf.parallel (%i) = (%zero) to (%n) step (%one) {
    %sum = scf.parallel (%j) = (%zero) to (%n) step (%one) init (%neutral) -> f32 {
      %x = memref.load %m[%j] : memref<?xf32>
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

// CHECK-LABEL: @own_maps(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = affine.apply #map3(%arg3)[%arg1, %arg2]
// CHECK-NEXT: gpu.launch blocks(%arg4, %arg5, %arg6) in (%arg10 = %c1, %arg11 = %c1, %arg12 = %c1) threads(%arg7, %arg8, %arg9) in (%arg13 = %c1, %arg14 = %c1, %arg15 = %0) {
// CHECK-NEXT: %1 = affine.apply #map4(%arg9)[%arg2, %arg1]
// CHECK-NEXT: memref.store %1, %arg0[%1] : memref<?xindex>
// CHECK-NEXT: gpu.terminator
// CHECK-NEXT: } {SCFToGPU_visited}
func.func @own_maps(%m: memref<?xindex>, %zero: index, %one: index, %n: index) {
  scf.parallel (%i) = (%zero) to (%n) step (%one) {
    memref.store %i, %m[%i] : memref<?xindex>
  } {mapping = [#gpu.loop_dim_map<processor = thread_z, map = (d0) -> (d0 * 2), bound = (d0) -> (d0 floordiv 2)>]}
  return
}

// CHECK-LABEL: @unbounded_stays(
// CHECK-NEXT: scf.parallel (%arg3) = (%arg0) to (%arg2) step (%arg1) {
// CHECK-NEXT: scf.parallel (%arg4) = (%arg0) to (%arg3) step (%arg1) {
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: } {mapping = [#gpu.loop_dim_map<processor = thread_x, map = (d0) -> (d0), bound = (d0) -> (d0)>]}
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: } {mapping = [#gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>]}
func.func @unbounded_stays(%zero: index, %one: index, %n: index) {
  scf.parallel (%i) = (%zero) to (%n) step (%one) {
    scf.parallel (%j) = (%zero) to (%i) step (%one) {
    }
  }
  return
}
