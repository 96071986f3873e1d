// RUN: xgpu-opt %s --convert-vector-to-llvm | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR 22 gives wrong code for the first two, and needs other passes for the rest.

// CHECK-LABEL: @masked_extremes
// CHECK: llvm.mlir.constant(dense<0xFF800000>
// CHECK: llvm.intr.vector.reduce.fmaximum
// CHECK: llvm.mlir.constant(dense<0x7F800000>
// CHECK: llvm.intr.vector.reduce.fminimum
func.func @masked_extremes(%v: vector<4xf32>, %k: vector<4xi1>) {
  %a = vector.mask %k { vector.reduction <maximumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %b = vector.mask %k { vector.reduction <minimumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// CHECK-LABEL: @one_element
// CHECK: %[[ONE:.*]] = llvm.shufflevector {{.*}} : vector<1xf32>
// CHECK-NEXT: return %[[ONE]]
func.func @one_element(%v: vector<4xf32>) -> vector<1xf32> {
  %a = vector.extract %v[2] : vector<1xf32> from vector<4xf32>
  return %a : vector<1xf32>
}

// CHECK-LABEL: @print_vector
// CHECK-COUNT-2: llvm.call @printOpen
// CHECK: llvm.call @printF32
// CHECK-NEXT: llvm.call @printComma
// CHECK-NEXT: llvm.call @printF32
// CHECK-NEXT: llvm.call @printClose
// CHECK-NEXT: llvm.call @printClose
// CHECK-NEXT: llvm.call @printNewline
func.func @print_vector(%v: vector<1x2xf32>) {
  vector.print %v : vector<1x2xf32>
  return
}

// CHECK-LABEL: @unrolled
// CHECK-COUNT-2: llvm.load %{{.*}} -> vector<4xf32>
// CHECK-COUNT-2: llvm.store
// CHECK: arith.cmpi eq
// CHECK: arith.addf
// CHECK-COUNT-2: llvm.intr.vector.reduce.fmul
// CHECK-NOT: = vector.
func.func @unrolled(%m: memref<?x?xf32>, %i: index, %acc: vector<2xf32>) {
  %a = vector.load %m[%i, %i] : memref<?x?xf32>, vector<2x4xf32>
  vector.store %a, %m[%i, %i] : memref<?x?xf32>, vector<2x4xf32>
  %b = vector.extract %a[%i] : vector<4xf32> from vector<2x4xf32>
  %c:2 = vector.scan <add>, %a, %b {inclusive = true, reduction_dim = 0} : vector<2x4xf32>, vector<4xf32>
  %d = vector.multi_reduction <mul>, %a, %acc [1] : vector<2x4xf32> to vector<2xf32>
  return
}
