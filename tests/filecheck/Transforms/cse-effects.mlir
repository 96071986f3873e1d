// RUN: xgpu-opt %s --cse | FileCheck %s
// MLIR merges the constrained conversions and the volatile loads.
// UNSUPPORTED: mlir-oracle

// CHECK-LABEL: @shape_changes(
// CHECK-NEXT: memref.reshape
// CHECK-NEXT: memref.store
// CHECK-NEXT: memref.reshape
func.func @shape_changes(%data: memref<?xf32>, %shape: memref<2xindex>, %n: index)
    -> (memref<?x?xf32>, memref<?x?xf32>) {
  %0 = memref.reshape %data(%shape) : (memref<?xf32>, memref<2xindex>) -> memref<?x?xf32>
  memref.store %n, %shape[%n] : memref<2xindex>
  %1 = memref.reshape %data(%shape) : (memref<?xf32>, memref<2xindex>) -> memref<?x?xf32>
  return %0, %1 : memref<?x?xf32>, memref<?x?xf32>
}

llvm.func @set_rounding()

// CHECK-LABEL: @float_environment(
// CHECK-NEXT: dynamic ignore
// CHECK-NEXT: upward ignore
// CHECK-NEXT: llvm.call
// CHECK-NEXT: dynamic ignore
// CHECK-NEXT: upward strict
// CHECK-NEXT: return
func.func @float_environment(%x: f64) -> (f32, f32, f32, f32) {
  %0 = llvm.intr.experimental.constrained.fptrunc %x dynamic ignore : f64 to f32
  %1 = llvm.intr.experimental.constrained.fptrunc %x upward ignore : f64 to f32
  llvm.call @set_rounding() : () -> ()
  %2 = llvm.intr.experimental.constrained.fptrunc %x dynamic ignore : f64 to f32
  %3 = llvm.intr.experimental.constrained.fptrunc %x upward ignore : f64 to f32
  %unused = llvm.intr.experimental.constrained.fptrunc %x upward strict : f64 to f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// CHECK-LABEL: @volatile_buffer(
// CHECK: rocdl.raw.ptr.buffer.load
// CHECK-NEXT: rocdl.raw.ptr.buffer.load
func.func @volatile_buffer(%buffer: !llvm.ptr<8>, %offset: i32) -> (i32, i32) {
  %volatile = llvm.mlir.constant(-2147483648 : i32) : i32
  %0 = rocdl.raw.ptr.buffer.load %buffer, %offset, %offset, %volatile : i32
  %1 = rocdl.raw.ptr.buffer.load %buffer, %offset, %offset, %volatile : i32
  return %0, %1 : i32, i32
}
