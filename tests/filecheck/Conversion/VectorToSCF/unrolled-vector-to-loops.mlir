// RUN: xgpu-opt %s --scf-forall-to-parallel --convert-vector-to-scf=full-unroll=true | FileCheck %s

// CHECK-LABEL: func.func @rows(
func.func @rows(%m: memref<8x8xf32>, %v: vector<2x4xf32>) {
  // CHECK: scf.parallel
  // CHECK-COUNT-2: vector.{{store|transfer_write}} %{{.*}}vector<4xf32>
  scf.forall (%i, %j) in (2, 2) {
    vector.transfer_write %v, %m[%i, %j] {in_bounds = [true, true]} : vector<2x4xf32>, memref<8x8xf32>
  }
  return
}
