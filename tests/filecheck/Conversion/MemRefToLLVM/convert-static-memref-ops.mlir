// RUN: xgpu-opt %s --finalize-memref-to-llvm | FileCheck %s

// CHECK: llvm.mlir.global external @unit(2.500000e+00 : f32)
memref.global @unit : memref<f32> = dense<2.5>

// CHECK-LABEL: @known_sizes(
func.func @known_sizes(%i: index, %a: memref<f32>) -> (i16, index, index) {
  // CHECK: llvm.mlir.constant(35 : index)
  // CHECK: llvm.alloca %{{.*}} x i16 {alignment = 32 : i64}
  %0 = memref.alloca() {alignment = 32} : memref<5x7xi16>
  // CHECK: %[[STRIDE:.*]] = llvm.mlir.constant(7 : index)
  // CHECK: llvm.mul %{{.*}}, %[[STRIDE]] overflow<nsw, nuw>
  // CHECK: llvm.load
  %1 = memref.load %0[%i, %i] : memref<5x7xi16>
  // CHECK: llvm.mlir.constant(2 : index) : i64
  %2 = memref.rank %0 : memref<5x7xi16>
  // CHECK: llvm.extractvalue %{{.*}}[1]
  // CHECK: llvm.ptrtoint
  %3 = memref.extract_aligned_pointer_as_index %a : memref<f32> -> index
  return %1, %2, %3 : i16, index, index
}
