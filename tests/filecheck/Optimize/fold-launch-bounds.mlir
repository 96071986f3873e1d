// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --gpu-fold-launch-bounds | FileCheck %s

gpu.module @device {
  func.func private @use(index)

  // CHECK-LABEL: @sizes
  // CHECK-DAG:   %[[ZERO:.*]] = arith.constant 0 : index
  // CHECK-DAG:   %[[ALL:.*]] = arith.constant 512 : index
  // CHECK:       call @use(%[[ALL]])
  // CHECK-NEXT:  call @use(%[[ZERO]])
  // CHECK-NEXT:  gpu.block_id x
  // CHECK:       %[[ID:.*]] = arith.addi
  // CHECK-NEXT:  call @use(%[[ID]])
  // CHECK-NEXT:  call @use(%[[ID]])
  // CHECK-NEXT:  arith.cmpi ult, %[[ID]], %arg0
  // CHECK-NEXT:  scf.if
  gpu.func @sizes(%n: index) kernel attributes {known_block_size = array<i32: 128, 1, 1>, known_grid_size = array<i32: 4, 1, 1>} {
    %block = gpu.block_dim x
    %grid = gpu.grid_dim x
    %all = arith.muli %block, %grid : index
    func.call @use(%all) : (index) -> ()
    %y = gpu.thread_id y
    func.call @use(%y) : (index) -> ()
    %id = gpu.global_id x
    %always = arith.cmpi ult, %id, %all : index
    scf.if %always {
      func.call @use(%id) : (index) -> ()
    } else {
      func.call @use(%n) : (index) -> ()
    }
    %same = arith.remui %id, %all : index
    %least = arith.minsi %all, %same : index
    func.call @use(%least) : (index) -> ()
    %unknown = arith.cmpi ult, %id, %n : index
    scf.if %unknown {
      func.call @use(%id) : (index) -> ()
    }
    gpu.return
  }

  // CHECK-LABEL: @loops
  // CHECK-DAG:   %[[ZERO:.*]] = arith.constant 0 : index
  // CHECK-DAG:   %[[STEP:.*]] = arith.constant 128 : index
  // CHECK-DAG:   %[[ID:.*]] = gpu.thread_id x
  // CHECK:       scf.for %[[K:.*]] = %[[ZERO]] to %{{.*}} step %[[STEP]] {
  // CHECK-NEXT:    %[[I:.*]] = arith.addi %[[ID]], %[[K]]
  // CHECK-NEXT:    call @use(%[[I]])
  // CHECK:       scf.for %[[K:.*]] = %[[ZERO]] to
  // CHECK-NEXT:    %[[I:.*]] = arith.addi %[[ID]], %[[K]]
  // CHECK-NEXT:    arith.cmpi slt, %[[I]]
  // CHECK-NEXT:    scf.if
  // CHECK:       scf.for %{{.*}} = %[[ID]] to %arg0 step %[[STEP]]
  gpu.func @loops(%n: index) kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
    %even = arith.constant 512 : index
    %ragged = arith.constant 500 : index
    %id = gpu.thread_id x
    %step = gpu.block_dim x
    scf.for %i = %id to %even step %step { func.call @use(%i) : (index) -> () }
    scf.for %i = %id to %ragged step %step { func.call @use(%i) : (index) -> () }
    scf.for %i = %id to %n step %step { func.call @use(%i) : (index) -> () }
    gpu.return
  }
}

// CHECK-LABEL: @host
// CHECK:       arith.addi
func.func @host() -> index {
  %one = arith.constant 1 : index
  %two = arith.addi %one, %one : index
  return %two : index
}
