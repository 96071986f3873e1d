// UNSUPPORTED: mlir-oracle
// MLIR leaves calls in kernels, lets the stack grow, and keeps promises that no longer hold.
// RUN: xgpu-opt %s --split-input-file --inline | FileCheck %s

gpu.module @kernels {
  func.func private @use(memref<4xf32>)
  func.func private @fixed() {
    %0 = memref.alloca() : memref<4xf32>
    call @use(%0) : (memref<4xf32>) -> ()
    return
  }
  func.func private @sized(%n: index) {
    %0 = memref.alloca(%n) : memref<?xf32>
    %1 = memref.cast %0 : memref<?xf32> to memref<4xf32>
    call @use(%1) : (memref<4xf32>) -> ()
    return
  }
  // CHECK-LABEL: gpu.func @stack_in_a_loop
  // CHECK: %[[FIXED:.*]] = memref.alloca()
  // CHECK: scf.for
  // CHECK-NEXT: func.call @use(%[[FIXED]])
  // CHECK-NEXT: func.call @sized
  // CHECK: memref.alloca(%
  gpu.func @stack_in_a_loop(%from: index, %to: index, %step: index) kernel {
    scf.for %i = %from to %to step %step {
      func.call @fixed() : () -> ()
      func.call @sized(%i) : (index) -> ()
    }
    func.call @sized(%to) : (index) -> ()
    gpu.return
  }
}

// -----

llvm.func @keep(!llvm.ptr)
llvm.func @read_what_was_kept()
llvm.func weak @replaceable() { llvm.return }
llvm.func @escapes(%p: !llvm.ptr {llvm.noalias}) {
  llvm.call tail @keep(%p) : (!llvm.ptr) -> ()
  llvm.call @read_what_was_kept() : () -> ()
  llvm.return
}

// CHECK-LABEL: llvm.func @promises
// CHECK-NEXT: llvm.call @replaceable
// CHECK: llvm.call @keep(%{{.*}}) :
// CHECK-NEXT: llvm.call @read_what_was_kept() :
llvm.func @promises(%p: !llvm.ptr) {
  llvm.call @replaceable() : () -> ()
  llvm.call @escapes(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

// CHECK-LABEL: func.func @into_a_cycle
// CHECK-NEXT: call @even
// CHECK-NEXT: return
func.func @into_a_cycle() {
  call @even() : () -> ()
  return
}
func.func private @even() {
  call @odd() : () -> ()
  return
}
func.func private @odd() {
  call @even() : () -> ()
  return
}

// -----

func.func @weak() attributes {llvm.linkage = #llvm.linkage<weak>} {
  return
}
func.func private @own_copy(%p: !llvm.ptr {llvm.byval = i32}, %v: i32) {
  llvm.store %v, %p : i32, !llvm.ptr
  return
}
// CHECK-LABEL: func.func @llvm_attributes_of_func
// CHECK-NEXT: call @weak
// CHECK-NEXT: call @own_copy
func.func @llvm_attributes_of_func(%p: !llvm.ptr, %v: i32) {
  call @weak() : () -> ()
  call @own_copy(%p, %v) : (!llvm.ptr, i32) -> ()
  return
}
