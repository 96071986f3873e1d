// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-LABEL: @matrices(
func.func @matrices(%tile: memref<32x64xbf16, #gpu.address_space<workgroup>>, %i: index,
    %a: vector<2x1xf32>, %b: vector<1x1xf32>, %c: vector<2x2xf32>, %h: vector<2x2xf16>,
    %meta: vector<2xi16>) {
  // CHECK: nvgpu.ldmatrix %{{.*}}[%{{.*}}, %{{.*}}] {numTiles = 2 : i32, transpose = true} : memref<32x64xbf16, #gpu.address_space<workgroup>> -> vector<2x2xbf16>
  %0 = nvgpu.ldmatrix %tile[%i, %i] {numTiles = 2 : i32, transpose = true}
      : memref<32x64xbf16, #gpu.address_space<workgroup>> -> vector<2x2xbf16>
  // CHECK: nvgpu.mma.sync(%{{.*}}) {mmaShape = [16, 8, 4], tf32Enabled} : (vector<2x1xf32>, vector<1x1xf32>, vector<2x2xf32>) -> vector<2x2xf32>
  %1 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 4], tf32Enabled}
      : (vector<2x1xf32>, vector<1x1xf32>, vector<2x2xf32>) -> vector<2x2xf32>
  // CHECK: nvgpu.mma.sp.sync(%{{.*}}) metadata(%{{.*}}) {mmaShape = [16, 8, 16]} : (
  %2 = nvgpu.mma.sp.sync(%h, %h, %c) metadata(%meta) {mmaShape = [16, 8, 16]}
      : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
  // CHECK: {mmaShape = [16, 8, 16], sparsitySelector = 1 : i32}
  %3 = nvgpu.mma.sp.sync(%h, %h, %h) metadata(%meta) {mmaShape = [16, 8, 16], sparsitySelector = 1 : i32}
      : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  // CHECK: nvgpu.rcp %{{.*}}{rounding = approx, ftz} : vector<2x2xf32>
  %4 = nvgpu.rcp %c {rounding = approx, ftz} : vector<2x2xf32>
  return
}

// CHECK-LABEL: @copies(
func.func @copies(%from: memref<?xi16>, %to: memref<4x64xi16, 3>, %i: index) {
  // CHECK: %[[A:.*]] = nvgpu.device_async_copy %{{.*}}[%{{.*}}], %{{.*}}[%{{.*}}, %{{.*}}], 2 : memref<?xi16> to memref<4x64xi16, 3>
  %a = nvgpu.device_async_copy %from[%i], %to[%i, %i], 2 : memref<?xi16> to memref<4x64xi16, 3>
  // CHECK: %[[B:.*]] = nvgpu.device_async_copy {{.*}}], 8, %{{.*}} {bypassL1} :
  %b = nvgpu.device_async_copy %from[%i], %to[%i, %i], 8, %i {bypassL1} : memref<?xi16> to memref<4x64xi16, 3>
  // CHECK: %[[G:.*]] = nvgpu.device_async_create_group %[[A]], %[[B]]
  %g = nvgpu.device_async_create_group %a, %b
  // CHECK: nvgpu.device_async_wait %[[G]] {numGroups = 2 : i32}
  nvgpu.device_async_wait %g {numGroups = 2 : i32}
  return
}

!group = !nvgpu.mbarrier.group<num_barriers = 3, memorySpace = #gpu.address_space<workgroup>>

// CHECK-LABEL: @barriers(
// CHECK-SAME: !nvgpu.mbarrier.group<memorySpace = 3 : i64>
func.func @barriers(%one: !nvgpu.mbarrier.group<memorySpace = 3, num_barriers = 1>, %i: index, %p: i1) {
  // CHECK: %[[G:.*]] = nvgpu.mbarrier.create -> <memorySpace = #gpu.address_space<workgroup>, num_barriers = 3>
  %g = nvgpu.mbarrier.create -> !group
  // CHECK: nvgpu.mbarrier.init %[[G]][%{{.*}}], %{{.*}}, predicate = %{{.*}} : <memorySpace
  nvgpu.mbarrier.init %g[%i], %i, predicate = %p : !group
  // CHECK: nvgpu.mbarrier.get %{{.*}} : <memorySpace = 3 : i64> -> i64
  %0 = nvgpu.mbarrier.get %one[%i] : <memorySpace = 3> -> i64
  // CHECK: %[[T:.*]] = nvgpu.mbarrier.arrive %[[G]][%{{.*}}] : <{{.*}}> -> !nvgpu.mbarrier.token
  %t = nvgpu.mbarrier.arrive %g[%i] : !group -> !nvgpu.mbarrier.token
  // CHECK: nvgpu.mbarrier.arrive.nocomplete %[[G]][%{{.*}}], %{{.*}} -> !nvgpu.mbarrier.token
  %u = nvgpu.mbarrier.arrive.nocomplete %g[%i], %i : !group -> !nvgpu.mbarrier.token
  // CHECK: nvgpu.mbarrier.arrive.expect_tx %[[G]][%{{.*}}], %{{[a-z0-9]*}} : <
  nvgpu.mbarrier.arrive.expect_tx %g[%i], %i : !group
  // CHECK: nvgpu.mbarrier.test.wait %[[G]][%{{.*}}], %[[T]] : <{{.*}}>, !nvgpu.mbarrier.token
  %1 = nvgpu.mbarrier.test.wait %g[%i], %t : !group, !nvgpu.mbarrier.token
  // CHECK: nvgpu.mbarrier.try_wait.parity %[[G]][%{{.*}}], %{{.*}}, %{{.*}} : <
  nvgpu.mbarrier.try_wait.parity %g[%i], %p, %i : !group
  return
}

!box = memref<64x64xf16, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !box, oob = nan, swizzle = swizzle_128b, l2promo = l2promo_256b, interleave = none>
!matrix = !nvgpu.warpgroup.descriptor<tensor = !box>
!sum = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>

// CHECK-LABEL: @tensors(
func.func @tensors(%tensor: memref<*xf16>, %box: !box, %g: !group, %i: index, %mask: i16, %p: i1,
    %out: memref<64x64xf32>) {
  // CHECK: %[[M:.*]] = nvgpu.tma.create.descriptor %{{.*}} box[%{{.*}}, %{{.*}}] : memref<*xf16> -> <tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_256b, oob = nan, interleave = none>
  %m = nvgpu.tma.create.descriptor %tensor box[%i, %i] : memref<*xf16> -> !map
  // CHECK: nvgpu.tma.fence.descriptor %[[M]] : <tensor
  nvgpu.tma.fence.descriptor %m : !map
  // CHECK: nvgpu.tma.prefetch.descriptor %[[M]], predicate = %{{.*}} : <tensor
  nvgpu.tma.prefetch.descriptor %m, predicate = %p : !map
  // CHECK: nvgpu.tma.async.load %[[M]][%{{.*}}], %{{.*}}[%{{.*}}] to %{{.*}} multicast_mask = %{{.*}}, predicate = %{{.*}} : <tensor{{.*}}>, <memorySpace{{.*}}> -> memref<64x64xf16, 3>
  nvgpu.tma.async.load %m[%i, %i], %g[%i] to %box multicast_mask = %mask, predicate = %p : !map, !group -> !box
  // CHECK: nvgpu.tma.async.store %{{.*}} to %[[M]][%{{.*}}] : memref<64x64xf16, 3> -> <tensor
  nvgpu.tma.async.store %box to %m[%i, %i] : !box -> !map
  // CHECK: %[[D:.*]] = nvgpu.warpgroup.generate.descriptor %{{.*}}, %[[M]] : {{.*}} -> <tensor = memref<64x64xf16, 3>>
  %d = nvgpu.warpgroup.generate.descriptor %box, %m : !box, !map -> !matrix
  // CHECK: %[[Z:.*]] = nvgpu.warpgroup.mma.init.accumulator -> <fragmented = vector<64x64xf32>>
  %z = nvgpu.warpgroup.mma.init.accumulator -> !sum
  // CHECK: %[[S:.*]] = nvgpu.warpgroup.mma %[[D]], %[[D]], %[[Z]] {transposeB, waitGroup = 0 : i64} : <tensor
  %s = nvgpu.warpgroup.mma %d, %d, %z {transposeB, waitGroup = 0} : !matrix, !matrix, !sum -> !sum
  // CHECK: nvgpu.warpgroup.mma.store %[[S]], %{{.*}} : <fragmented = vector<64x64xf32>> to memref<64x64xf32>
  nvgpu.warpgroup.mma.store %s, %out : !sum to memref<64x64xf32>
  return
}
