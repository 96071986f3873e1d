// MLIR has no such pass.
// UNSUPPORTED: mlir-oracle
// RUN: xgpu-opt %s --gpu-offload-pipeline | FileCheck %s
// RUN: xgpu-opt %s --gpu-offload-pipeline=tile-sizes=64,2 | FileCheck %s --check-prefix=TILES
// RUN: xgpu compile %s --offload --tile-sizes 64,2 --target sm_90 | FileCheck %s --check-prefix=PTX

// PTX: .reqntid 64, 2, 1

// Only the rows need a guard, and the sum stays in a register.
// CHECK-LABEL: @product
// CHECK: cf.assert %{{.*}}, "cannot run in parallel: argument #2 is written, and overlaps argument #0"
// CHECK: gpu.launch blocks(%[[BX:[^,]*]], %[[BY:[^,]*]], %{{.*}}) in ({{.*}}) threads(%[[TX:[^,]*]], %[[TY:[^,]*]], %
// CHECK: %[[I:.*]] = arith.addi %{{.*}}, %[[TY]]
// CHECK: arith.cmpi slt, %[[I]]
// CHECK-NEXT: scf.if
// CHECK: %[[J:.*]] = arith.addi %{{.*}}, %[[TX]]
// CHECK-NEXT: %[[OLD:.*]] = memref.load %[[C:.*]][%[[I]], %[[J]]]
// CHECK-NEXT: %[[SUM:.*]] = scf.for {{.*}} iter_args(%{{.*}} = %[[OLD]])
// CHECK: memref.store %[[SUM]], %[[C]][%[[I]], %[[J]]]
// TILES-LABEL: @product
// TILES: gpu.launch
// TILES-NOT: scf.if
// TILES: gpu.terminator
func.func @product(%a: memref<30x7xf32>, %b: memref<7x64xf32>, %c: memref<30x64xf32>) {
  linalg.matmul ins(%a, %b : memref<30x7xf32>, memref<7x64xf32>) outs(%c : memref<30x64xf32>)
  return
}

// CHECK-LABEL: @halo
// CHECK-SAME: (%[[IN:.*]]: memref<258xf32>, %[[OUT:.*]]: memref<256xf32>)
// CHECK-NOT: memref.subview
// CHECK: gpu.launch
// CHECK: memref.load %[[IN]][
// CHECK: memref.store %{{.*}}, %[[OUT]][
func.func @halo(%in: !stencil.field<[-1,257]xf32>, %out: !stencil.field<[0,256]xf32>) {
  %all = stencil.load %in : !stencil.field<[-1,257]xf32> -> !stencil.temp<?xf32>
  %left = stencil.apply(%x = %all : !stencil.temp<?xf32>) -> (!stencil.temp<?xf32>) {
    %v = stencil.access %x[-1] : !stencil.temp<?xf32>
    stencil.return %v : f32
  }
  stencil.store %left to %out(<[0], [256]>) : !stencil.temp<?xf32> to !stencil.field<[0,256]xf32>
  return
}
