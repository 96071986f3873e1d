// RUN: xgpu-opt %s --convert-func-to-llvm --reconcile-unrealized-casts | FileCheck %s

// A function is passed as a pointer.
// CHECK: llvm.func @fold(!llvm.ptr, i64) -> !llvm.ptr
func.func private @fold((f32, f32) -> f32, index) -> (() -> ())
// CHECK: llvm.func @nested(!llvm.struct<(i64, array<2 x i64>)>, !llvm.struct<(f32, f32)>)
func.func private @nested(!llvm.struct<(i64, array<2 x i64>)>, complex<f32>)
func.func private @split(f64) -> (i32, i32)

// CHECK-LABEL: @indirect(
func.func @indirect(%x: f64) -> i32 {
  // CHECK: %[[F:.*]] = llvm.mlir.addressof @split : !llvm.ptr
  %0 = constant @split : (f64) -> (i32, i32)
  // CHECK: %[[BOTH:.*]] = llvm.call %[[F]](%arg0) : !llvm.ptr, (f64) -> !llvm.struct<(i32, i32)>
  // CHECK: llvm.extractvalue %[[BOTH]][1]
  %1:2 = call_indirect %0(%x) : (f64) -> (i32, i32)
  return %1#1 : i32
}
