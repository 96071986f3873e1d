// RUN: xgpu-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @constants_into_a_minimum
// CHECK: scf.for %[[I:[^ ]*]] =
// CHECK-NEXT: affine.min affine_map<(d0)[s0] -> (-d0 + s0, 8)>(%[[I]])[%{{.*}}]
func.func @constants_into_a_minimum(%out: memref<?xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %n step %c8 {
    %size = affine.min affine_map<(a, b, c) -> (a, b - c)>(%c8, %n, %i)
    memref.store %size, %out[%i] : memref<?xindex>
  }
  return
}

// CHECK-LABEL: @composed
// CHECK-NEXT: %[[R:.*]] = affine.apply affine_map<()[s0] -> (s0 * 5 + 2)>()[%{{.*}}]
// CHECK-NEXT: return %[[R]]
func.func @composed(%n: index) -> index {
  %a = affine.apply affine_map<(x) -> (x * 2 + 1)>(%n)
  %b = affine.max affine_map<(x, y) -> (x * 2 + y, y + x + x)>(%a, %n)
  return %b : index
}

// CHECK-LABEL: @subscripts_and_bounds
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 8 {
// CHECK-NEXT: affine.store %{{.*}}, %{{.*}}[%[[I]] + 8]
func.func @subscripts_and_bounds(%out: memref<16xf32>, %v: f32) {
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to %c8 {
    %at = affine.apply affine_map<(x)[y] -> (x + y)>(%i)[%c8]
    affine.store %v, %out[%at] : memref<16xf32>
  }
  return
}
