// MLIR makes wrong code of each of these.
// UNSUPPORTED: mlir-oracle
// RUN: xgpu-opt %s --scf-parallel-loop-tiling="parallel-loop-tile-sizes=4 no-min-max-bounds" | FileCheck %s --check-prefix=GUARD
// RUN: xgpu-opt %s --scf-parallel-loop-fusion | FileCheck %s --check-prefix=FUSE
// RUN: xgpu-opt %s --affine-loop-tile=tile-size=4 2>&1 | FileCheck %s --check-prefix=TILE

// TILE: warning: this loop is not tiled

// GUARD-LABEL: @negative_start_and_a_step
// GUARD: %[[I:.*]] = arith.addi
// GUARD-NEXT: arith.cmpi slt, %[[I]],
func.func @negative_start_and_a_step(%out: memref<i64>, %end: index) {
  %low = arith.constant -4 : index
  %c2 = arith.constant 2 : index
  scf.parallel (%i) = (%low) to (%end) step (%c2) {
    %v = arith.index_cast %i : index to i64
    %old = memref.atomic_rmw addi %v, %out[] : (i64, memref<i64>) -> i64
  }
  return
}

// FUSE-LABEL: @overwrites_a_neighbour
// FUSE-COUNT-2: scf.parallel
func.func @overwrites_a_neighbour(%a: memref<9xindex>, %low: index, %end: index) {
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%low) to (%end) step (%c1) {
    memref.store %low, %a[%i] : memref<9xindex>
  }
  scf.parallel (%i) = (%low) to (%end) step (%c1) {
    %next = arith.addi %i, %c1 : index
    memref.store %end, %a[%next] : memref<9xindex>
  }
  return
}

// TILE-LABEL: @reads_up_and_right
// TILE-NEXT: affine.for %{{.*}} = 0 to 8 step 4
// TILE-NEXT: affine.for
// TILE-NEXT: affine.for %{{.*}} = 0 to 8 {
func.func @reads_up_and_right(%a: memref<9x9xf32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %x = affine.load %a[%i, %j + 1] : memref<9x9xf32>
      affine.store %x, %a[%i + 1, %j] : memref<9x9xf32>
    }
  }
  return
}
