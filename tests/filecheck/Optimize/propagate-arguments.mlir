// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --gpu-propagate-arguments | FileCheck %s
// RUN: xgpu-opt %s --gpu-assume-buffers='distinct alignment=8' | FileCheck %s --check-prefix=PROMISE
// RUN: not xgpu compile %s --target sm_90 --buffer-alignment 12 2>&1 | FileCheck %s --check-prefix=BAD

// BAD: error: the alignment of buffers must be a power of two, not 12

!row = memref<?xindex>
module attributes {gpu.container_module} {
  gpu.module @device {
    // CHECK:      @fresh(%arg0: memref<?xindex> {xgpu.align = 16 : i64, xgpu.distinct}, %arg1: memref<?xindex> {xgpu.distinct}, %arg2: index, %arg3: index)
    // CHECK-NEXT: %[[SIZE:.*]] = arith.constant 64 : index
    // CHECK-NEXT: %[[VIEW:.*]] = memref.reinterpret_cast %arg0 to offset: [0], sizes: [%[[SIZE]]], strides: [1]
    // CHECK-NEXT: %[[ONE:.*]] = arith.constant 1 : index
    // CHECK-NEXT: memref.store %arg3, %[[VIEW]][%[[ONE]]]
    gpu.func @fresh(%a: !row, %b: !row, %same: index, %differs: index) kernel {
      memref.store %differs, %a[%same] : !row
      gpu.return
    }
    // CHECK:   @given(%arg0: memref<?xindex>, %arg1: memref<?xindex>) kernel
    // PROMISE: @given(%arg0: memref<?xindex> {xgpu.align = 8 : i64, xgpu.distinct}, %arg1: memref<?xindex> {xgpu.align = 8 : i64, xgpu.distinct})
    gpu.func @given(%a: !row, %b: !row) kernel { gpu.return }
    // CHECK: @viewed(%arg0: memref<?xindex> {xgpu.align = 16 : i64}, %arg1: memref<2xindex> {xgpu.align = 16 : i64}) kernel
    gpu.func @viewed(%a: !row, %b: memref<2xindex>) kernel { gpu.return }
    // CHECK: @chosen(%arg0: memref<?xindex> {xgpu.align = 16 : i64}, %arg1: memref<?xindex>) kernel
    gpu.func @chosen(%a: !row, %b: !row) kernel { gpu.return }
  }

  func.func @host(%x: !row, %y: !row, %which: i1) {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %own = gpu.alloc (%c64) : !row
    gpu.launch_func @device::@fresh blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%own : !row, %x : !row, %c1 : index, %c1 : index)
    gpu.launch_func @device::@fresh blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%own : !row, %y : !row, %c1 : index, %c64 : index)
    gpu.launch_func @device::@given blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%x : !row, %y : !row)
    %part = memref.subview %own[0] [2] [1] : !row to memref<2xindex>
    gpu.launch_func @device::@viewed blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%own : !row, %part : memref<2xindex>)
    %either = arith.select %which, %own, %x : !row
    gpu.launch_func @device::@chosen blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%own : !row, %either : !row)
    return
  }
}
