// RUN: xgpu-opt %s --convert-nvgpu-to-nvvm | FileCheck %s

// CHECK: memref.global "private" @__mbarrier : memref<3xi64, 3> {alignment = 8 : i64}

// CHECK-LABEL: @ldmatrix(
func.func @ldmatrix(%tile: memref<16x24xf16, 3>, %i: index, %j: index) -> vector<2x2xf16> {
  // CHECK: %[[AT:.*]] = llvm.getelementptr {{.*}} -> !llvm.ptr<3>, f16
  // CHECK: %[[WORDS:.*]] = nvvm.ldmatrix %[[AT]] {{.*}}layout = #nvvm.mma_layout<col>, num = 2 : i32
  // CHECK: %[[WORD:.*]] = llvm.extractvalue %[[WORDS]][1]
  // CHECK: llvm.bitcast %[[WORD]] : i32 to vector<2xf16>
  %0 = nvgpu.ldmatrix %tile[%i, %j] {numTiles = 2 : i32, transpose = true} : memref<16x24xf16, 3> -> vector<2x2xf16>
  return %0 : vector<2x2xf16>
}

// CHECK-LABEL: @mma_tf32(
func.func @mma_tf32(%a: vector<2x1xf32>, %b: vector<1x1xf32>, %c: vector<2x2xf32>) -> vector<2x2xf32> {
  // CHECK-COUNT-3: llvm.bitcast %{{.*}} : vector<1xf32> to i32
  // CHECK-COUNT-4: llvm.extractelement
  // CHECK: nvvm.mma.sync {{.*}}multiplicandAPtxType = #nvvm.mma_type<tf32>{{.*}} -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-COUNT-4: llvm.insertelement
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 4], tf32Enabled}
      : (vector<2x1xf32>, vector<1x1xf32>, vector<2x2xf32>) -> vector<2x2xf32>
  return %0 : vector<2x2xf32>
}

// CHECK-LABEL: @mma_i8(
func.func @mma_i8(%a: vector<1x4xi8>, %c: vector<1x2xi32>) -> vector<1x2xi32> {
  // CHECK: nvvm.mma.sync {{.*}}intOverflowBehavior = #nvvm.mma_int_overflow<satfinite>{{.*}}<s8>, shape = #nvvm.shape<m = 8, n = 8, k = 16>
  %0 = nvgpu.mma.sync(%a, %a, %c) {mmaShape = [8, 8, 16]}
      : (vector<1x4xi8>, vector<1x4xi8>, vector<1x2xi32>) -> vector<1x2xi32>
  return %0 : vector<1x2xi32>
}

// CHECK-LABEL: @sparse(
func.func @sparse(%h: vector<2x2xf16>, %c: vector<2x2xf32>, %meta: vector<2xi16>) -> vector<2x2xf32> {
  // CHECK: %[[META:.*]] = llvm.bitcast %{{.*}} : vector<2xi16> to i32
  // CHECK: llvm.inline_asm has_side_effects asm_dialect = att
  // CHECK-SAME: "mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {$0,$1,$2,$3},{$4,$5},{$6,$7},{$8,$9,$10,$11},$12,0x1;"
  // CHECK-SAME: "=r,=r,=r,=r,r,r,r,r,r,r,r,r,r" {{.*}}, %[[META]] :
  %0 = nvgpu.mma.sp.sync(%h, %h, %c) metadata(%meta) {mmaShape = [16, 8, 16], sparsitySelector = 1 : i32}
      : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return %0 : vector<2x2xf32>
}

// CHECK-LABEL: @rcp(
func.func @rcp(%v: vector<2x3xf32>) -> vector<2x3xf32> {
  // CHECK-COUNT-6: nvvm.rcp.approx.ftz.f
  // CHECK-NOT: nvvm.rcp
  %0 = nvgpu.rcp %v {rounding = approx, ftz} : vector<2x3xf32>
  return %0 : vector<2x3xf32>
}

// CHECK-LABEL: @copies(
func.func @copies(%from: memref<?xi16>, %to: memref<64xi16, 3>, %i: index) {
  // CHECK: %[[FROM:.*]] = llvm.addrspacecast %{{.*}} : !llvm.ptr to !llvm.ptr<1>
  // CHECK: nvvm.cp.async.shared.global %{{.*}}, %[[FROM]], 4, cache = ca :
  %a = nvgpu.device_async_copy %from[%i], %to[%i], 2 : memref<?xi16> to memref<64xi16, 3>
  // CHECK: %[[WIDTH:.*]] = llvm.mlir.constant(16 : i32)
  // CHECK: %[[BITS:.*]] = llvm.mul %[[WIDTH]],
  // CHECK: %[[BYTES:.*]] = llvm.lshr %[[BITS]],
  // CHECK: nvvm.cp.async.shared.global %{{.*}}, 16, cache = cg, %[[BYTES]] :
  %b = nvgpu.device_async_copy %from[%i], %to[%i], 8, %i {bypassL1} : memref<?xi16> to memref<64xi16, 3>
  // CHECK: nvvm.cp.async.commit.group
  %g = nvgpu.device_async_create_group %a, %b
  // CHECK: nvvm.cp.async.wait.group 2
  nvgpu.device_async_wait %g {numGroups = 2 : i32}
  // CHECK: nvvm.cp.async.wait.group 0
  nvgpu.device_async_wait %g
  return
}

!group = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>, num_barriers = 3>

// CHECK-LABEL: @barriers(
func.func @barriers(%i: index, %n: index, %p: i1) -> (i32, i1) {
  // CHECK: memref.get_global @__mbarrier
  %g = nvgpu.mbarrier.create -> !group
  // CHECK: %[[AT:.*]] = llvm.getelementptr {{.*}} -> !llvm.ptr<3>, i64
  // CHECK: nvvm.mbarrier.init %[[AT]], %{{.*}}, predicate = %
  nvgpu.mbarrier.init %g[%i], %n, predicate = %p : !group
  // CHECK: llvm.ptrtoint %{{.*}} : !llvm.ptr<3> to i32
  %0 = nvgpu.mbarrier.get %g[%i] : !group -> i32
  // CHECK: %[[STATE:.*]] = nvvm.mbarrier.arrive %{{.*}} -> i64
  %t = nvgpu.mbarrier.arrive %g[%i] : !group -> !nvgpu.mbarrier.token
  // CHECK: nvvm.mbarrier.arrive.nocomplete
  %u = nvgpu.mbarrier.arrive.nocomplete %g[%i], %n : !group -> !nvgpu.mbarrier.token
  // CHECK: nvvm.mbarrier.arrive.expect_tx %{{.*}} : !llvm.ptr<3>, i32{{$}}
  nvgpu.mbarrier.arrive.expect_tx %g[%i], %n : !group
  // CHECK: nvvm.mbarrier.test.wait %{{.*}}, %[[STATE]] :
  %1 = nvgpu.mbarrier.test.wait %g[%i], %t : !group, !nvgpu.mbarrier.token
  // CHECK: %[[PARITY:.*]] = llvm.zext %{{.*}} : i1 to i32
  // CHECK: nvvm.mbarrier.try_wait.parity %{{.*}}, %[[PARITY]], %
  nvgpu.mbarrier.try_wait.parity %g[%i], %p, %n : !group
  return %0, %1 : i32, i1
}

!box = memref<64x64xbf16, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !box, swizzle = swizzle_128b, l2promo = l2promo_128b, oob = nan, interleave = none>

// CHECK-LABEL: @create_map(
func.func @create_map(%tensor: memref<*xbf16>) -> !map {
  %c64 = arith.constant 64 : index
  // CHECK: %[[TYPE:.*]] = llvm.mlir.constant(9 : i32) : i64
  // CHECK: %[[BOX:.*]] = llvm.alloca
  // CHECK-COUNT-2: llvm.store
  // CHECK: %[[INTERLEAVE:.*]] = llvm.mlir.constant(0 : i32)
  // CHECK: %[[SWIZZLE:.*]] = llvm.mlir.constant(3 : i32)
  // CHECK: %[[L2:.*]] = llvm.mlir.constant(2 : i32)
  // CHECK: %[[FILL:.*]] = llvm.mlir.constant(1 : i32)
  // CHECK: llvm.call @mgpuTensorMapEncodeTiledMemref(%{{.*}}, %[[TYPE]], %[[INTERLEAVE]], %[[SWIZZLE]], %[[L2]], %[[FILL]], %[[BOX]])
  %m = nvgpu.tma.create.descriptor %tensor box[%c64, %c64] : memref<*xbf16> -> !map
  return %m : !map
}

// CHECK-LABEL: @tensor_copies(
func.func @tensor_copies(%m: !map, %box: !box, %g: !group, %i: index, %mask: i16, %p: i1) {
  // CHECK: %[[SIZE:.*]] = llvm.mlir.constant(128 : i32)
  // CHECK: nvvm.fence.proxy.acquire <sys> %[[MAP:.*]], %[[SIZE]]
  nvgpu.tma.fence.descriptor %m : !map
  // CHECK: nvvm.prefetch tensormap, %[[MAP]] :
  nvgpu.tma.prefetch.descriptor %m : !map
  // CHECK: %[[TO:.*]] = llvm.addrspacecast %{{.*}} : !llvm.ptr<3> to !llvm.ptr<7>
  // CHECK: nvvm.cp.async.bulk.tensor.shared.cluster.global %[[TO]], %[[MAP]], %{{.*}}, box[%{{.*}}] multicast_mask = %{{.*}} predicate = %
  nvgpu.tma.async.load %m[%i, %i], %g[%i] to %box multicast_mask = %mask, predicate = %p : !map, !group -> !box
  // CHECK: nvvm.cp.async.bulk.tensor.global.shared.cta %[[MAP]], %{{.*}}, box[%{{.*}}] :
  nvgpu.tma.async.store %box to %m[%i, %i] : !box -> !map
  return
}

!matrix = !nvgpu.warpgroup.descriptor<tensor = !box>
!sum = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>

// CHECK-LABEL: @warpgroup(
func.func @warpgroup(%m: !map, %box: !box, %out: memref<64x64xf32>, %n: index) {
  // CHECK: llvm.mlir.constant(64 : i64)
  // CHECK: llvm.mlir.constant(512 : i64)
  // CHECK: llvm.ptrtoint
  // CHECK-COUNT-4: llvm.or
  // CHECK: %[[D:.*]] = llvm.or
  %d = nvgpu.warpgroup.generate.descriptor %box, %m : !box, !map -> !matrix
  // CHECK: llvm.mlir.constant(0.000000e+00 : f32)
  // CHECK-COUNT-33: llvm.insertvalue
  %z = nvgpu.warpgroup.mma.init.accumulator -> !sum
  // CHECK: scf.for {{.*}} -> (!llvm.struct<(struct<(f32,
  %s = scf.for %i = %n to %n step %n iter_args(%c = %z) -> !sum {
    // CHECK-NOT: unrealized_conversion_cast
    // CHECK: nvvm.wgmma.fence.aligned
    // CHECK: %[[FIRST:.*]] = nvvm.wgmma.mma_async %[[D]], %[[D]], %{{.*}}, <m = 64, n = 64, k = 16>, D{{ ?}}[<f32>, <one>, <wrapped>], A{{ ?}}[<bf16>, <one>, <row>], B{{ ?}}[<bf16>, <one>, <row>]
    // CHECK: %[[A_STEP:.*]] = llvm.mlir.constant(2 : i32) : i64
    // CHECK: %[[A:.*]] = llvm.add %[[D]], %[[A_STEP]]
    // CHECK: %[[B_STEP:.*]] = llvm.mlir.constant(128 : i32) : i64
    // CHECK: %[[B:.*]] = llvm.add %[[D]], %[[B_STEP]]
    // CHECK: nvvm.wgmma.mma_async %[[A]], %[[B]], %[[FIRST]],
    // CHECK-COUNT-2: nvvm.wgmma.mma_async
    // CHECK: nvvm.wgmma.commit.group.sync.aligned
    // CHECK: nvvm.wgmma.wait.group.sync.aligned 0
    %next = nvgpu.warpgroup.mma %d, %d, %c {transposeB, waitGroup = 0} : !matrix, !matrix, !sum -> !sum
    // CHECK-NEXT: scf.yield
    scf.yield %next : !sum
  }
  // CHECK: nvvm.read.ptx.sreg.tid.x
  // CHECK-COUNT-32: memref.store
  // CHECK-NOT: memref.store
  nvgpu.warpgroup.mma.store %s, %out : !sum to memref<64x64xf32>
  return
}
