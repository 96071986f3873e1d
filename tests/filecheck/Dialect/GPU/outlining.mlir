// RUN: xgpu-opt %s --split-input-file --gpu-kernel-outlining | FileCheck %s
// RUN: xgpu-opt %s --split-input-file '--gpu-kernel-outlining=data-layout-str=#dlti.dl_spec<#dlti.dl_entry<index,32:i32>>' | FileCheck %s --check-prefix=LAYOUT

// CHECK: module attributes {gpu.container_module}
// CHECK-LABEL: func.func @twice(
// CHECK-SAME: %[[OUT:.*]]: memref<?xindex>, %[[N:.*]]: index, %[[BYTES:.*]]: i32)
// CHECK: gpu.launch_func @twice_kernel::@twice_kernel {{.*}} args(%[[N]] : index, %[[OUT]] : memref<?xindex>)
// CHECK: %[[DONE:.*]] = gpu.launch_func async [%{{.*}}] @twice_kernel_0::@twice_kernel {{.*}} dynamic_shared_memory_size %[[BYTES]]
// CHECK: gpu.wait [%[[DONE]]]
// CHECK: gpu.module @twice_kernel
// CHECK-NEXT: gpu.func @twice_kernel(%[[VALUE:.*]]: index, %[[TO:.*]]: memref<?xindex>) kernel attributes {known_block_size = array<i32: 64, 1, 1>, known_grid_size = array<i32: 1, 1, 64>}
// CHECK: %[[T:.*]] = gpu.thread_id y
// CHECK: memref.store %[[VALUE]], %[[TO]][%[[T]]]
// CHECK: gpu.module @twice_kernel_0
// CHECK-NEXT: gpu.func @twice_kernel() workgroup(%{{.*}} : memref<4xf32>) private(%[[OWN:.*]] : memref<i8>) kernel {
// CHECK: cf.br
// CHECK: memref.load %[[OWN]][]
// CHECK-NEXT: gpu.return
// LAYOUT: gpu.module @twice_kernel attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>}
func.func @twice(%out: memref<?xindex>, %n: index, %bytes: i32) {
  %one = arith.constant 1 : index
  %many = arith.constant 64 : index
  gpu.launch blocks(%a, %b, %c) in (%d = %one, %e = %one, %f = %many) threads(%g, %h, %i) in (%j = %many, %k = %one, %l = %one) {
    memref.store %n, %out[%h] : memref<?xindex>
    gpu.terminator
  }
  %start = gpu.wait async
  %done = gpu.launch async [%start] blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n)
      dynamic_shared_memory_size %bytes workgroup(%shared : memref<4xf32>) private(%own : memref<i8>) {
    cf.br ^next
  ^next:
    %0 = memref.load %own[] : memref<i8>
    gpu.terminator
  }
  gpu.wait [%done]
  return
}

// -----

// What a kernel refers to is copied, once.
// CHECK-LABEL: func.func @named
// CHECK: gpu.launch_func @home::@worker
// CHECK: gpu.module @home
// CHECK-NEXT: gpu.func @worker()
// CHECK: func.func @helper
// CHECK: memref.global @table
// CHECK-NEXT: }
func.func @named(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) module(@home) function(@worker) {
    func.call @helper() : () -> ()
    func.call @helper() : () -> ()
    gpu.terminator
  }
  return
}
func.func @helper() {
  %0 = memref.get_global @table : memref<i8>
  call @helper() : () -> ()
  return
}
memref.global @table : memref<i8> = dense<1>
