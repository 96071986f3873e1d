// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --gpu-pad-workgroup-buffers="elements=4 chip=sm_90" | FileCheck %s

!square = memref<32x32xf32, #gpu.address_space<workgroup>>
!odd = memref<32x33xf32, #gpu.address_space<workgroup>>
gpu.module @device {
  // Only buffers whose columns lie in one bank, and are accessed, grow.
  // CHECK-LABEL: gpu.func @tiles
  // CHECK-SAME: %[[COLUMNS:arg0]] : memref<32x36xf32,
  // CHECK-SAME: %[[ROWS:arg1]] : memref<32x32xf32,
  // CHECK-SAME: %[[PADDED:arg2]] : memref<32x33xf32,
  // CHECK-SAME: %[[WIDE:arg3]] : memref<32x36xf32,
  // CHECK: memref.load %[[COLUMNS]][{{.*}}] : memref<32x36xf32,
  gpu.func @tiles() workgroup(%columns: !square, %rows: !square, %padded: !odd, %wide: !square)
      kernel attributes {known_block_size = array<i32: 32, 8, 1>} {
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %0 = memref.load %columns[%x, %y] : !square
    %1 = memref.load %rows[%y, %x] : !square
    %2 = memref.load %padded[%x, %y] : !odd
    %3 = vector.load %wide[%x, %y] : !square, vector<4xf32>
    gpu.return
  }
}
