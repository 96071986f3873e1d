// RUN: xgpu-opt %s --convert-vector-to-llvm | FileCheck %s
// RUN: xgpu-opt %s --convert-vector-to-llvm=reassociate-fp-reductions | FileCheck %s --check-prefix=REASSOC

// CHECK-LABEL: @floats
// CHECK: llvm.mlir.constant(1.000000e+00 : f32)
// CHECK-NEXT: llvm.intr.vector.reduce.fmul
// REASSOC: llvm.intr.vector.reduce.fmul{{.*}}reassoc
// CHECK: llvm.intr.vector.reduce.fminimum{{.*}}nnan
// CHECK-NEXT: llvm.intr.minimum
// CHECK: llvm.mlir.constant(0xFFC00000 : f32)
// CHECK: llvm.intr.vp.reduce.fmin
func.func @floats(%v: vector<8xf32>, %k: vector<8xi1>) -> (f32, f32) {
  %a = vector.reduction <mul>, %v : vector<8xf32> into f32
  %b = vector.reduction <minimumf>, %v, %a fastmath<nnan> : vector<8xf32> into f32
  %c = vector.mask %k { vector.reduction <minnumf>, %v : vector<8xf32> into f32 } : vector<8xi1> -> f32
  return %b, %c : f32, f32
}

// CHECK-LABEL: @integers
// CHECK: llvm.intr.vector.reduce.xor
// CHECK-NEXT: llvm.xor
// CHECK: llvm.intr.vector.reduce.umax
// CHECK-NEXT: llvm.icmp "uge"
// CHECK-NEXT: llvm.select
// CHECK: llvm.mlir.constant(-128 : i8)
// CHECK: llvm.intr.vp.reduce.smax
func.func @integers(%v: vector<8xi8>, %x: i8, %k: vector<8xi1>) -> (i8, i8) {
  %a = vector.reduction <xor>, %v, %x : vector<8xi8> into i8
  %b = vector.reduction <maxui>, %v, %a : vector<8xi8> into i8
  %c = vector.mask %k { vector.reduction <maxsi>, %v : vector<8xi8> into i8 } : vector<8xi1> -> i8
  return %b, %c : i8, i8
}
