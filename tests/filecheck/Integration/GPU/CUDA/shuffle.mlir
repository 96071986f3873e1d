// UNSUPPORTED: mlir-oracle
// RUN: xgpu run %s --target sm_90 --target gfx942 | FileCheck %s

// CHECK: 0 gets 1, 0 (0) and 3
// CHECK-NEXT: 1 gets 0, 0 (1) and 0
// CHECK-NEXT: 2 gets 3, 1 (1) and 1
// CHECK-NEXT: 3 gets 2, 2 (1) and 2
func.func @main() {
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %four, %sy = %one, %sz = %one) {
    %i = arith.index_cast %tx : index to i32
    %step = arith.constant 1 : i32
    %width = arith.constant 4 : i32
    %pair, %0 = gpu.shuffle xor %i, %step, %width : i32
    %below, %exists = gpu.shuffle up %i, %step, %width : i32
    %kept = arith.select %exists, %below, %i : i32
    %turned, %1 = gpu.rotate %i, 3, 4 : i32
    gpu.printf "%d gets %d, %d (%d) and %d\n", %i, %pair, %kept, %exists, %turned : i32, i32, i32, i1, i32
    gpu.terminator
  }
  return
}
