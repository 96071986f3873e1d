// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK-LABEL: @copies(
llvm.func @copies(%x: i32, %long: i64, %short: i16, %mbar: !llvm.ptr<3>, %ptr: !llvm.ptr, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>, %const: !llvm.ptr<4>, %local: !llvm.ptr<5>, %cluster: !llvm.ptr<7>) {
  // CHECK-NEXT: @llvm.nvvm.cp.async.commit.group()
  nvvm.cp.async.commit.group
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.commit.group()
  nvvm.cp.async.bulk.commit.group
  // CHECK-NEXT: @llvm.nvvm.cp.async.wait.group(i32 2)
  nvvm.cp.async.wait.group 2
  // CHECK-NEXT: @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) %6, ptr addrspace(1) %5)
  nvvm.cp.async.shared.global %shared, %global, 4, cache = ca : !llvm.ptr<3>, !llvm.ptr<1>
  // CHECK-NEXT: @llvm.nvvm.cp.async.cg.shared.global.16(ptr addrspace(3) %6, ptr addrspace(1) %5)
  nvvm.cp.async.shared.global %shared, %global, 16, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.wait.group.read(i32 0)
  nvvm.cp.async.bulk.wait_group 0 {read}
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.global.to.shared.cta(ptr addrspace(3) %6, ptr addrspace(3) %6, ptr addrspace(1) %5, i32 %0, i64 %1, i1 true)
  nvvm.cp.async.bulk.shared.cluster.global %shared, %global, %shared, %x l2_cache_hint = %long : !llvm.ptr<3>, !llvm.ptr<1>
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.global.to.shared.cluster(ptr addrspace(7) %9, ptr addrspace(3) %6, ptr addrspace(1) %5, i32 %0, i16 %2, i64 0, i1 true, i1 false)
  nvvm.cp.async.bulk.shared.cluster.global %cluster, %global, %shared, %x multicast_mask = %short : !llvm.ptr<7>, !llvm.ptr<1>
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.shared.cta.to.cluster(ptr addrspace(7) %9, ptr addrspace(3) %3, ptr addrspace(3) %6, i32 %0)
  nvvm.cp.async.bulk.shared.cluster.shared.cta %cluster, %shared, %mbar, %x : !llvm.ptr<7>, !llvm.ptr<3>
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.shared.cta.to.global.bytemask(ptr addrspace(1) %5, ptr addrspace(3) %6, i32 %0, i64 %1, i1 true, i16 %2)
  nvvm.cp.async.bulk.global.shared.cta %global, %shared, %x l2_cache_hint = %long byte_mask = %short : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.prefetch.L2(ptr addrspace(1) %5, i32 %0, i64 %1, i1 true)
  nvvm.cp.async.bulk.prefetch %global, %x l2_cache_hint = %long : !llvm.ptr<1>
  // CHECK-NEXT: @llvm.nvvm.prefetch.local.L1(ptr addrspace(5) %8)
  nvvm.prefetch level = L1, %local : !llvm.ptr<5>
  // CHECK-NEXT: @llvm.nvvm.prefetch.global.L2.evict.last(ptr addrspace(1) %5)
  nvvm.prefetch level = L2, evict_priority = evict_last, %global : !llvm.ptr<1>
  // CHECK-NEXT: @llvm.nvvm.prefetch.global.L2.evict.normal(ptr addrspace(1) %5)
  nvvm.prefetch level = L2, evict_priority = evict_normal, %global : !llvm.ptr<1>
  // CHECK-NEXT: @llvm.nvvm.prefetchu.L1(ptr %4)
  nvvm.prefetch level = L1 uniform, %ptr : !llvm.ptr
  // CHECK-NEXT: @llvm.nvvm.prefetch.tensormap.p0(ptr %4)
  nvvm.prefetch tensormap, %ptr : !llvm.ptr
  // CHECK-NEXT: @llvm.nvvm.prefetch.tensormap.p4(ptr addrspace(4) %7)
  nvvm.prefetch tensormap, %const : !llvm.ptr<4>
  // CHECK-NEXT: addrspacecast ptr %4 to ptr addrspace(101)
  // CHECK-NEXT: @llvm.nvvm.prefetch.tensormap.p101(ptr addrspace(101) %11)
  nvvm.prefetch tensormap in_param_space, %ptr : !llvm.ptr
  // CHECK-NEXT: @llvm.nvvm.st.bulk.shared.cta(ptr addrspace(3) %6, i64 %1, i64 0)
  nvvm.st.bulk %shared, size = %long, init = 0 : !llvm.ptr<3>
  // CHECK-NEXT: @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) %6, i32 %0)
  %19 = nvvm.mapa %shared, %x : !llvm.ptr<3> -> !llvm.ptr<7>
  llvm.return
}

// CHECK-LABEL: @tensor_copies(
llvm.func @tensor_copies(%x: i32, %y: i32, %long: i64, %short: i16, %mbar: !llvm.ptr<3>, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>, %cluster: !llvm.ptr<7>) {
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.tensor.g2s.tile.gather4.2d(ptr addrspace(7) %7, ptr addrspace(3) %6, ptr %5, i32 %0, i32 %1, i32 %0, i32 %0, i32 %1, i16 %3, i64 %2, i1 true, i1 true, i32 2)
  nvvm.cp.async.bulk.tensor.shared.cluster.global %cluster, %ptr, %shared, box[%x, %y, %x, %x, %y] multicast_mask = %short l2_cache_hint = %long {mode = #nvvm.tma_load_mode<tile_gather4>, group = #nvvm.cta_group<cta_2>} : !llvm.ptr<7>, !llvm.ptr
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.tensor.g2s.cta.im2col.3d(ptr addrspace(3) %6, ptr addrspace(3) %4, ptr %5, i32 %0, i32 %1, i32 %0, i16 %3, i64 0, i1 false)
  nvvm.cp.async.bulk.tensor.shared.cluster.global %shared, %ptr, %mbar, box[%x, %y, %x] im2col[%short] {mode = #nvvm.tma_load_mode<im2col>, isCTAOnly = true} : !llvm.ptr<3>, !llvm.ptr
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.tensor.prefetch.im2col.3d(ptr %5, i32 %0, i32 %1, i32 %0, i16 %3, i64 0, i1 false)
  nvvm.cp.async.bulk.tensor.prefetch %ptr, box[%x, %y, %x] im2col[%short] {mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.tensor.prefetch.tile.gather4.2d(ptr %5, i32 %0, i32 %1, i32 %0, i32 %0, i32 %1, i64 %2, i1 true)
  nvvm.cp.async.bulk.tensor.prefetch %ptr, box[%x, %y, %x, %x, %y] l2_cache_hint = %long {mode = #nvvm.tma_load_mode<tile_gather4>} : !llvm.ptr
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.tensor.s2g.im2col.3d(ptr addrspace(3) %6, ptr %5, i32 %0, i32 %1, i32 %0, i64 0, i1 false)
  nvvm.cp.async.bulk.tensor.global.shared.cta %ptr, %shared, box[%x, %y, %x] {mode = #nvvm.tma_store_mode<im2col>} : !llvm.ptr, !llvm.ptr<3>
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.tensor.s2g.tile.scatter4.2d(ptr addrspace(3) %6, ptr %5, i32 %0, i32 %1, i32 %0, i32 %0, i32 %1, i64 %2, i1 true)
  nvvm.cp.async.bulk.tensor.global.shared.cta %ptr, %shared, box[%x, %y, %x, %x, %y] l2_cache_hint = %long {mode = #nvvm.tma_store_mode<tile_scatter4>} : !llvm.ptr, !llvm.ptr<3>
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.tensor.reduce.add.tile.1d(ptr addrspace(3) %6, ptr %5, i32 %0, i64 %2, i1 true)
  nvvm.cp.async.bulk.tensor.reduce %ptr, %shared, box[%x] l2_cache_hint = %long {redKind = #nvvm.tma_redux_kind<add>} : !llvm.ptr, !llvm.ptr<3>
  // CHECK-NEXT: @llvm.nvvm.cp.async.bulk.tensor.reduce.xor.im2col.3d(ptr addrspace(3) %6, ptr %5, i32 %0, i32 %1, i32 %0, i64 0, i1 false)
  nvvm.cp.async.bulk.tensor.reduce %ptr, %shared, box[%x, %y, %x] {redKind = #nvvm.tma_redux_kind<xor>, mode = #nvvm.tma_store_mode<im2col>} : !llvm.ptr, !llvm.ptr<3>
  llvm.return
}
