// RUN: xgpu-opt %s --gpu-eliminate-barriers | FileCheck %s

// CHECK-LABEL: @write_then_read
// CHECK: memref.store
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: memref.load
// CHECK-NEXT: memref.load
// CHECK-NEXT: return
func.func @write_then_read(%m: memref<?xf32>, %i: index, %x: f32) -> (f32, f32) attributes {__parallel_region_boundary_for_test} {
  gpu.barrier
  memref.store %x, %m[%i] : memref<?xf32>
  gpu.barrier
  %0 = memref.load %m[%i] : memref<?xf32>
  gpu.barrier
  %1 = memref.load %m[%i] : memref<?xf32>
  gpu.barrier
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @distinct
// CHECK-NOT: gpu.barrier
func.func @distinct(%a: memref<f32> {llvm.noalias}, %b: memref<f32> {llvm.noalias}, %x: f32) attributes {__parallel_region_boundary_for_test} {
  %own = memref.alloca() : memref<f32>
  memref.store %x, %a[] : memref<f32>
  gpu.barrier
  memref.store %x, %b[] : memref<f32>
  gpu.barrier
  memref.store %x, %own[] : memref<f32>
  return
}

// CHECK-LABEL: @through_a_view
// CHECK: gpu.barrier
func.func @through_a_view(%a: memref<4xf32> {llvm.noalias}, %i: index, %x: f32) attributes {__parallel_region_boundary_for_test} {
  %view = memref.subview %a[1] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 1>>
  memref.store %x, %a[%i] : memref<4xf32>
  gpu.barrier
  memref.store %x, %view[%i] : memref<2xf32, strided<[1], offset: 1>>
  return
}

// The next iteration follows the barrier.
// CHECK-LABEL: @loop
// CHECK: gpu.barrier
func.func @loop(%m: memref<?xf32>, %n: index, %x: f32) attributes {__parallel_region_boundary_for_test} {
  scf.for %i = %n to %n step %n {
    memref.store %x, %m[%i] : memref<?xf32>
    gpu.barrier
  }
  return
}

// CHECK-LABEL: @unknown_call
// CHECK: gpu.barrier
func.func @unknown_call(%m: memref<f32>, %x: f32) attributes {__parallel_region_boundary_for_test} {
  memref.store %x, %m[] : memref<f32>
  gpu.barrier
  call @elsewhere() : () -> ()
  return
}
func.func private @elsewhere()

memref.global @left : memref<f32>
memref.global @right : memref<f32>

// CHECK-LABEL: @other_global(
func.func @other_global(%n: index, %x: f32) {
  %0 = memref.get_global @left : memref<f32>
  %1 = memref.get_global @right : memref<f32>
  gpu.launch blocks(%2, %3, %4) in (%5 = %n, %6 = %n, %7 = %n) threads(%8, %9, %10) in (%11 = %n, %12 = %n, %13 = %n) {
    // CHECK: memref.store
    // CHECK-NEXT: memref.store
    memref.store %x, %0[] : memref<f32>
    gpu.barrier
    memref.store %x, %1[] : memref<f32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @pointer_from_memory(
func.func @pointer_from_memory(%n: index, %x: f32, %table: memref<memref<f32>>) {
  // What is loaded from the table can be an allocation only if its address got out.
  %0 = memref.alloc() : memref<f32>
  %1 = memref.load %table[] : memref<memref<f32>>
  gpu.launch blocks(%2, %3, %4) in (%5 = %n, %6 = %n, %7 = %n) threads(%8, %9, %10) in (%11 = %n, %12 = %n, %13 = %n) {
    // CHECK: memref.store
    // CHECK-NEXT: memref.store
    memref.store %x, %0[] : memref<f32>
    gpu.barrier
    memref.store %x, %1[] : memref<f32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @escaped_allocation(
func.func @escaped_allocation(%n: index, %x: f32, %table: memref<memref<f32>>) {
  %0 = memref.alloc() : memref<f32>
  memref.store %0, %table[] : memref<memref<f32>>
  %1 = memref.load %table[] : memref<memref<f32>>
  gpu.launch blocks(%2, %3, %4) in (%5 = %n, %6 = %n, %7 = %n) threads(%8, %9, %10) in (%11 = %n, %12 = %n, %13 = %n) {
    // CHECK: gpu.barrier
    memref.store %x, %0[] : memref<f32>
    gpu.barrier
    memref.store %x, %1[] : memref<f32>
    gpu.terminator
  }
  return
}
