// RUN: xgpu-opt %s --convert-vector-to-gpu --canonicalize | FileCheck %s
// The pass takes any shape. Small ones keep the mutation tests quick, which compile these as they are.

#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
#plain = {indexing_maps = [#mk, #kn, #mn], iterator_types = ["parallel", "parallel", "reduction"]}
#flipped = {indexing_maps = [#mk, #nk, #mn], iterator_types = ["parallel", "parallel", "reduction"]}

// CHECK-LABEL: @loop_with_bias(
// CHECK-SAME: %[[A:.*]]: memref<4x32x80xf16>, %[[B:.*]]: memref<8x96xf16>, %[[BIAS:.*]]: memref<8xf32>, %[[OUT:.*]]: memref<32x24xf32>
func.func @loop_with_bias(%a: memref<4x32x80xf16>, %b: memref<8x96xf16>, %bias: memref<8xf32>,
    %out: memref<32x24xf32>, %i: index, %n: index, %scale: f32) {
  %c16 = arith.constant 16 : index
  %h = arith.constant 0.0 : f16
  %f = arith.constant 0.0 : f32
  // CHECK: %[[HALF:.*]] = arith.constant 5.000000e-01 : f32
  // CHECK: %[[START:.*]] = gpu.subgroup_mma_constant_matrix %[[HALF]] : !gpu.mma_matrix<4x2xf32, "COp">
  %start = arith.constant dense<0.5> : vector<4x2xf32>
  // CHECK: %[[SUM:.*]] = scf.for {{.*}} iter_args(%[[ACC:.*]] = %[[START]]) -> (!gpu.mma_matrix<4x2xf32, "COp">)
  %sum = scf.for %k = %i to %n step %c16 iter_args(%acc = %start) -> vector<4x2xf32> {
    // CHECK: %[[X:.*]] = gpu.subgroup_mma_load_matrix %[[A]][{{.*}}] {leadDimension = 80 : index} : {{.*}} -> !gpu.mma_matrix<4x3xf16, "AOp">
    %x = vector.transfer_read %a[%i, %i, %k], %h {in_bounds = [true, true]} : memref<4x32x80xf16>, vector<4x3xf16>
    // CHECK: %[[Y:.*]] = gpu.subgroup_mma_load_matrix %[[B]][{{.*}}] {leadDimension = 96 : index, transpose} : {{.*}} -> !gpu.mma_matrix<3x2xf16, "BOp">
    %y = vector.transfer_read %b[%i, %k], %h {in_bounds = [true, true]} : memref<8x96xf16>, vector<2x3xf16>
    // CHECK: %[[NEXT:.*]] = gpu.subgroup_mma_compute %[[X]], %[[Y]], %[[ACC]]
    %next = vector.contract #flipped %x, %y, %acc : vector<4x3xf16>, vector<2x3xf16> into vector<4x2xf32>
    // CHECK: scf.yield %[[NEXT]]
    scf.yield %next : vector<4x2xf32>
  }
  // CHECK: %[[ROW:.*]] = gpu.subgroup_mma_load_matrix %[[BIAS]][{{.*}}] {leadDimension = 0 : index} :
  %row = vector.transfer_read %bias[%i], %f {in_bounds = [true, true], permutation_map = affine_map<(c) -> (0, c)>}
      : memref<8xf32>, vector<4x2xf32>
  // CHECK: %[[LEAST:.*]] = gpu.subgroup_mma_constant_matrix
  %least = vector.broadcast %scale : f32 to vector<4x2xf32>
  // CHECK: %[[MOVED:.*]] = gpu.subgroup_mma_elementwise subf %[[SUM]], %[[ROW]]
  %moved = arith.subf %sum, %row : vector<4x2xf32>
  // CHECK: %[[CUT:.*]] = gpu.subgroup_mma_elementwise maxf %[[MOVED]], %[[LEAST]]
  %cut = arith.maximumf %moved, %least : vector<4x2xf32>
  // CHECK: gpu.subgroup_mma_store_matrix %[[CUT]], %[[OUT]][{{.*}}] {leadDimension = 24 : index}
  vector.transfer_write %cut, %out[%i, %i] {in_bounds = [true, true]} : vector<4x2xf32>, memref<32x24xf32>
  return
}

// An extension tells the sign of bytes, and constant indices show that a read is in bounds.
// CHECK-LABEL: @bytes(
func.func @bytes(%a: memref<16x48xi8>, %c: memref<16x16xi32>) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %pad = arith.constant 0 : i8
  %zero = arith.constant dense<0> : vector<3x3xi32>
  // CHECK: gpu.subgroup_mma_load_matrix {{.*}} -> !gpu.mma_matrix<3x3xui8, "AOp">
  %x = vector.transfer_read %a[%c0, %c0], %pad : memref<16x48xi8>, vector<3x3xi8>
  // CHECK: gpu.subgroup_mma_load_matrix {{.*}} -> !gpu.mma_matrix<3x3xsi8, "BOp">
  %y = vector.transfer_read %a[%c0, %c32], %pad : memref<16x48xi8>, vector<3x3xi8>
  %wide_x = arith.extui %x : vector<3x3xi8> to vector<3x3xi32>
  %wide_y = arith.extsi %y : vector<3x3xi8> to vector<3x3xi32>
  // CHECK-NEXT: gpu.subgroup_mma_compute
  %d = vector.contract #plain %wide_x, %wide_y, %zero : vector<3x3xi32>, vector<3x3xi32> into vector<3x3xi32>
  vector.transfer_write %d, %c[%c0, %c0] : vector<3x3xi32>, memref<16x16xi32>
  return
}

// CHECK-LABEL: @left_alone(
// CHECK-NOT: gpu.
// CHECK-COUNT-3: vector.contract
// CHECK-NOT: gpu.
func.func @left_alone(%a: memref<16x16xf16>, %any: memref<?x?xf16>, %i: index) -> vector<3x3xf16> {
  %pad = arith.constant 0.0 : f16
  %one = arith.constant dense<1.0> : vector<3x3xf16>
  %outside = vector.transfer_read %a[%i, %i], %pad : memref<16x16xf16>, vector<3x3xf16>
  %0 = vector.contract #plain %outside, %one, %one : vector<3x3xf16>, vector<3x3xf16> into vector<3x3xf16>
  vector.transfer_write %0, %a[%i, %i] {in_bounds = [true, true]} : vector<3x3xf16>, memref<16x16xf16>
  %unknown_stride = vector.transfer_read %any[%i, %i], %pad {in_bounds = [true, true]} : memref<?x?xf16>, vector<3x3xf16>
  %1 = vector.contract #plain %unknown_stride, %one, %one : vector<3x3xf16>, vector<3x3xf16> into vector<3x3xf16>
  vector.transfer_write %1, %a[%i, %i] {in_bounds = [true, true]} : vector<3x3xf16>, memref<16x16xf16>
  %x = vector.transfer_read %a[%i, %i], %pad {in_bounds = [true, true]} : memref<16x16xf16>, vector<3x3xf16>
  %returned = vector.contract #plain %x, %one, %one : vector<3x3xf16>, vector<3x3xf16> into vector<3x3xf16>
  return %returned : vector<3x3xf16>
}
