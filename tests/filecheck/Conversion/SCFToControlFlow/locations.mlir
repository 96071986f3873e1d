// RUN: xgpu-opt %s --lower-affine --convert-scf-to-cf --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK: cf.br ^bb1({{.*}}) loc("loop")
// CHECK: arith.cmpi {{.*}} loc("loop")
// CHECK: cf.cond_br {{.*}} loc("loop")
// CHECK: memref.store {{.*}} loc("store")
// CHECK: arith.addi {{.*}} loc("loop")
func.func @locations(%m: memref<4xf32>, %x: f32) {
  affine.for %i = 0 to 4 {
    affine.store %x, %m[%i] : memref<4xf32> loc("store")
  } loc("loop")
  return
}
