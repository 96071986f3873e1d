// RUN: xgpu-opt %s --cse | FileCheck %s

// CHECK-LABEL: @dominance(
// CHECK-NEXT: %0 = arith.addi %arg1, %arg2 : i32
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %1 = arith.subi %0, %arg2 : i32
// CHECK-NEXT: return %1 : i32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %2 = arith.subi %0, %arg2 : i32
// CHECK-NEXT: return %2 : i32
func.func @dominance(%c: i1, %a: i32, %b: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  cf.cond_br %c, ^left, ^right
^left:
  %1 = arith.addi %b, %a : i32
  %2 = arith.subi %1, %b : i32
  return %2 : i32
^right:
  %3 = arith.subi %0, %b : i32
  return %3 : i32
}

// CHECK-LABEL: @regions(
// CHECK-NEXT: %0 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: %1 = scf.if %arg0 -> (i32) {
// CHECK-NEXT: %3 = arith.xori %0, %arg1 : i32
// CHECK-NEXT: scf.yield %3 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %arg1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: %2 = arith.xori %0, %arg1 : i32
// CHECK-NEXT: return %1, %2 : i32, i32
func.func @regions(%c: i1, %a: i32) -> (i32, i32) {
  %0 = arith.muli %a, %a : i32
  %1 = scf.if %c -> i32 {
    %2 = arith.muli %a, %a : i32
    %3 = arith.xori %2, %a : i32
    scf.yield %3 : i32
  } else {
    scf.yield %a : i32
  }
  %4 = arith.xori %0, %a : i32
  return %1, %4 : i32, i32
}

// CHECK-LABEL: func.func @attributes_differ(%arg0: i32) -> (f32, f32, i32, i32) {
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant -0.000000e+00 : f32
// CHECK-NEXT: %0 = arith.addi %arg0, %arg0 : i32
// CHECK-NEXT: %1 = arith.addi %arg0, %arg0 overflow<nsw> : i32
// CHECK-NEXT: return %cst, %cst_0, %0, %1 : f32, f32, i32, i32
func.func @attributes_differ(%a: i32) -> (f32, f32, i32, i32) {
  %0 = arith.constant 0.0 : f32
  %1 = arith.constant -0.0 : f32
  %2 = arith.addi %a, %a : i32
  %3 = arith.addi %a, %a overflow<nsw> : i32
  return %0, %1, %2, %3 : f32, f32, i32, i32
}

// CHECK-LABEL: @loads(
// CHECK-NEXT: %0 = memref.load %arg0[] : memref<f32>
// CHECK-NEXT: memref.store %0, %arg0[] : memref<f32>
// CHECK-NEXT: %1 = memref.load %arg0[] : memref<f32>
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: %2 = memref.load %arg0[] : memref<f32>
// CHECK-NEXT: return %0, %1, %2 : f32, f32, f32
func.func @loads(%m: memref<f32>) -> (f32, f32, f32) {
  %0 = memref.load %m[] : memref<f32>
  %1 = memref.load %m[] : memref<f32>
  memref.store %1, %m[] : memref<f32>
  %2 = memref.load %m[] : memref<f32>
  gpu.barrier
  %3 = memref.load %m[] : memref<f32>
  return %0, %2, %3 : f32, f32, f32
}

// CHECK-LABEL: @allocations(
// CHECK-NEXT: %[[V0:.+]] = memref.alloc() : memref<f32>
// CHECK-NEXT: %[[V1:.+]] = memref.alloc() : memref<f32>
// CHECK-NEXT: return %[[V0]], %[[V1]] : memref<f32>, memref<f32>
func.func @allocations() -> (memref<f32>, memref<f32>) {
  %0 = memref.alloc() : memref<f32>
  %1 = memref.alloc() : memref<f32>
  return %0, %1 : memref<f32>, memref<f32>
}
