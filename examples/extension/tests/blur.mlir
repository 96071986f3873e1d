// RUN: xgpu-opt %s --padded-drop-guards | FileCheck %s --check-prefix=GUARDS
// RUN: xgpu run %s --check --target sm_90 --device sim | FileCheck %s
// RUN: xgpu run %s --check --target gfx942 --device sim -p padded-drop-guards | FileCheck %s

// Only the thread's own element is sure to exist.
// GUARDS: gpu.launch
// GUARDS: padded.load
// GUARDS: memref.load
// GUARDS: padded.load

// CHECK: [3 6 9 7]

memref.global constant @input : memref<4xi32> = dense<[1, 2, 3, 4]>

func.func @main() -> memref<4xi32> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %in = memref.get_global @input : memref<4xi32>
  %out = memref.alloc() : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %zero = arith.constant 0 : i32
    %before = arith.subi %tx, %c1 : index
    %after = arith.addi %tx, %c1 : index
    %left = padded.load %in[%before] else %zero : memref<4xi32>, i32 -> i32
    %own = padded.load %in[%tx] else %zero : memref<4xi32>, i32 -> i32
    %right = padded.load %in[%after] else %zero : memref<4xi32>, i32 -> i32
    %two = arith.addi %left, %own : i32
    %three = arith.addi %two, %right : i32
    memref.store %three, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  return %out : memref<4xi32>
}
