// RUN: xgpu-opt %s --amdgpu-maskedload-to-load | FileCheck %s

!Bytes = memref<3x7xi8, #amdgpu.address_space<fat_raw_buffer>>

// CHECK: #[[ROW_MAJOR:.*]] = affine_map<()[s0, s1] -> (s0 * 7 + s1)>
// CHECK-LABEL: @bytes(
// CHECK-DAG: %[[TOTAL:.*]] = arith.constant 21 : index
// CHECK-DAG: %[[LENGTH:.*]] = arith.constant 6 : index
// CHECK-DAG: %[[IN_A_WORD:.*]] = arith.constant 4 : index
// CHECK: %[[AT:.*]] = affine.apply #[[ROW_MAJOR]]()[%arg1, %arg2]
// CHECK-NEXT: %[[LEFT:.*]] = arith.subi %[[TOTAL]], %[[AT]]
// CHECK-NEXT: arith.cmpi ult, %[[LEFT]], %[[LENGTH]]
// CHECK-NEXT: arith.remui %[[LEFT]], %[[IN_A_WORD]]
// CHECK: scf.if
// CHECK-NEXT: vector.maskedload {{.*}} {amdgpu.buffer_maskedload_needs_mask}
// CHECK: } else {
// CHECK-NEXT: %[[ALL:.*]] = vector.load %arg0[%arg1, %arg2]
// CHECK-NEXT: arith.select %arg3, %[[ALL]], %arg4
func.func @bytes(%m: !Bytes, %i: index, %j: index, %mask: vector<6xi1>, %other: vector<6xi8>) -> vector<6xi8> {
  %0 = vector.maskedload %m[%i, %j], %mask, %other : !Bytes, vector<6xi1>, vector<6xi8> into vector<6xi8>
  return %0 : vector<6xi8>
}

// CHECK-LABEL: @all_or_nothing(
// CHECK: vector.load %arg0
// CHECK-NEXT: %[[FIRST:.*]] = arith.select
// CHECK-NEXT: %[[SECOND:.*]] = scf.if %arg3
// CHECK-NEXT: vector.load %arg1
// CHECK: scf.yield %[[FIRST]]
// CHECK: scf.if %arg3
// CHECK-NEXT: vector.store %[[SECOND]], %arg1
func.func @all_or_nothing(%m: !Bytes, %plain: memref<?xi8>, %i: index, %on: i1, %other: vector<6xi8>) {
  %mask = vector.broadcast %on : i1 to vector<6xi1>
  %0 = vector.maskedload %m[%i, %i], %mask, %other : !Bytes, vector<6xi1>, vector<6xi8> into vector<6xi8>
  %1 = vector.maskedload %plain[%i], %mask, %0 : memref<?xi8>, vector<6xi1>, vector<6xi8> into vector<6xi8>
  vector.maskedstore %plain[%i], %mask, %1 : memref<?xi8>, vector<6xi1>, vector<6xi8>
  return
}
