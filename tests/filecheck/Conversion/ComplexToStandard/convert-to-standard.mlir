// The values are checked in tests/unit/lowering/test_complex.py.
// RUN: xgpu-opt %s --convert-complex-to-standard | FileCheck %s
// RUN: xgpu-opt %s --convert-complex-to-standard=complex-range=basic | FileCheck %s --check-prefix=BASIC

// CHECK-LABEL: func @sum
// CHECK-DAG:     arith.addf {{.*}} fastmath<nnan> : f32
// CHECK-DAG:     arith.addf {{.*}} fastmath<nnan> : f32
// CHECK:         %[[SUM:.*]] = complex.create
// CHECK-NEXT:    return %[[SUM]]
func.func @sum(%z: complex<f32>, %w: complex<f32>) -> complex<f32> {
  %0 = complex.add %z, %w fastmath<nnan> : complex<f32>
  return %0 : complex<f32>
}

// CHECK-LABEL: func @quotient
// CHECK:         math.absf
// CHECK:         arith.select
// BASIC-LABEL: func @quotient
// BASIC-NOT:     arith.select
// BASIC:         arith.divf
// BASIC-NOT:     arith.select
// BASIC:         return
func.func @quotient(%z: complex<f64>, %w: complex<f64>) -> complex<f64> {
  %0 = complex.div %z, %w : complex<f64>
  return %0 : complex<f64>
}

// CHECK-LABEL: func @functions
// CHECK-NOT:     complex.{{(exp|log|powi|sqrt) }}
// CHECK-DAG:     math.exp
// CHECK-DAG:     math.atan2
// CHECK-DAG:     math.sqrt
// CHECK-DAG:     arith.sitofp
// CHECK-NOT:     complex.{{(exp|log|powi|sqrt) }}
func.func @functions(%z: complex<f32>, %n: i32) -> complex<f32> {
  %0 = complex.exp %z : complex<f32>
  %1 = complex.log %0 : complex<f32>
  %2 = complex.sqrt %1 : complex<f32>
  %3 = complex.powi %2, %n : complex<f32>, i32
  return %3 : complex<f32>
}
