// RUN: xgpu-opt %s --convert-vector-to-llvm | FileCheck %s
// RUN: xgpu-opt %s --convert-vector-to-llvm='force-32bit-vector-indices=0 use-vector-alignment' | FileCheck %s --check-prefix=WIDE

// CHECK: %[[SIZE:.*]] = memref.dim
// CHECK: %[[LEFT:.*]] = arith.subi %[[SIZE]]
// CHECK: arith.index_cast %[[LEFT]] : index to i32
// CHECK: %[[WITHIN:.*]] = arith.cmpi sgt, %{{.*}} : vector<4xi32>
// CHECK: %[[MASK:.*]] = arith.andi %[[WITHIN]]
// CHECK: llvm.intr.masked.load %{{.*}}, %[[MASK]], %{{.*}} {alignment = 4 : i32}
// CHECK: llvm.store %{{.*}} {alignment = 4 : i64}
// WIDE: arith.cmpi sgt, %{{.*}} : vector<4xi64>
// WIDE: llvm.store %{{.*}} {alignment = 16 : i64}
func.func @transfer(%m: memref<?xf32>, %i: index, %pad: f32, %k: vector<4xi1>) {
  %a = vector.transfer_read %m[%i], %pad, %k : memref<?xf32>, vector<4xf32>
  vector.transfer_write %a, %m[%i] {in_bounds = [true]} : vector<4xf32>, memref<?xf32>
  return
}
