// RUN: xgpu-opt %s --split-input-file --finalize-memref-to-llvm | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR 22 gives wrong or invalid code for these, or leaves them unconverted.

// CHECK-LABEL: @stack_of_the_target
// CHECK: %[[PRIVATE:.*]] = llvm.alloca %{{.*}} x f32 : (i64) -> !llvm.ptr<5>
// CHECK-NEXT: llvm.addrspacecast %[[PRIVATE]] : !llvm.ptr<5> to !llvm.ptr
// CHECK: llvm.intr.stacksave : !llvm.ptr<5>
// CHECK: llvm.alloca %{{.*}} x i8 : (i64) -> !llvm.ptr<5>
// CHECK-NOT: addrspacecast
module attributes {llvm.data_layout = "e-p5:32:32-A5"} {
  func.func @stack_of_the_target() {
    %a = memref.alloca() : memref<4xf32>
    memref.alloca_scope {
      %b = memref.alloca() : memref<4xi8, 5>
    }
    return
  }
}

// -----

// CHECK-LABEL: @pointer_sizes_of_the_target
// CHECK: %[[POINTER:.*]] = llvm.mlir.constant(4 : index)
// CHECK-NEXT: llvm.mul %{{.*}}, %[[POINTER]]
module attributes {llvm.data_layout = "e-p3:32:32"} {
  func.func @pointer_sizes_of_the_target(%u: memref<*xf32>) {
    %a = memref.memory_space_cast %u : memref<*xf32> to memref<*xf32, 3>
    return
  }
}

// -----

// CHECK-LABEL: @narrow_index_keeps_the_address
// CHECK-NOT: llvm.inttoptr
// CHECK: llvm.getelementptr %{{.*}} : (!llvm.ptr, i32) -> !llvm.ptr, i8
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {
  func.func @narrow_index_keeps_the_address() {
    %a = memref.alloc() {alignment = 64} : memref<4xf32>
    return
  }
}

// -----

// CHECK-LABEL: @free_from_another_space
// CHECK: %[[GENERIC:.*]] = llvm.addrspacecast %{{.*}} : !llvm.ptr<1> to !llvm.ptr
// CHECK-NEXT: llvm.call @free(%[[GENERIC]])
func.func @free_from_another_space(%m: memref<4xf32, 1>) {
  memref.dealloc %m : memref<4xf32, 1>
  return
}

// CHECK-LABEL: @negative_stride
// CHECK: llvm.mul %{{.*}} overflow<nsw> : i64
// CHECK-NEXT: llvm.getelementptr inbounds %
func.func @negative_stride(%m: memref<4xf32, strided<[-1], offset: 3>>, %i: index) {
  %x = memref.load %m[%i] : memref<4xf32, strided<[-1], offset: 3>>
  return
}

// CHECK-LABEL: @stride_that_may_be_negative
// CHECK: llvm.mul %{{.*}} overflow<nsw> : i64
// CHECK-NEXT: llvm.getelementptr inbounds %
func.func @stride_that_may_be_negative(%m: memref<4xf32, strided<[?]>>, %i: index) {
  %x = memref.load %m[%i] : memref<4xf32, strided<[?]>>
  return
}

// CHECK-LABEL: @narrow_shape
// CHECK: %[[SIZE:.*]] = llvm.load %{{.*}} -> i32
// CHECK-NEXT: llvm.sext %[[SIZE]] : i32 to i64
func.func @narrow_shape(%m: memref<4xf32>, %shape: memref<?xi32>) {
  %a = memref.reshape %m(%shape) : (memref<4xf32>, memref<?xi32>) -> memref<*xf32>
  return
}

// CHECK-LABEL: @realloc
// CHECK: llvm.call @malloc
// CHECK: llvm.intr.umin
// CHECK: llvm.intr.memcpy
// CHECK: llvm.call @free
func.func @realloc(%m: memref<?xf32>) {
  %a = memref.realloc %m : memref<?xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: @atomic_product
// CHECK: llvm.bitcast %{{.*}} : i32 to f32
// CHECK-NEXT: llvm.fmul
// CHECK: llvm.cmpxchg %{{.*}} : !llvm.ptr, i32
func.func @atomic_product(%m: memref<f32>, %x: f32) {
  %old = memref.atomic_rmw mulf %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

// CHECK-LABEL: @copy_without_a_runtime
// CHECK-COUNT-2: llvm.icmp "slt"
// CHECK: llvm.load
// CHECK: llvm.store
gpu.module @device {
  func.func @copy_without_a_runtime(%a: memref<2x3xf32>, %b: memref<2x3xf32, strided<[1, 2]>>) {
    memref.copy %a, %b : memref<2x3xf32> to memref<2x3xf32, strided<[1, 2]>>
    return
  }
}
