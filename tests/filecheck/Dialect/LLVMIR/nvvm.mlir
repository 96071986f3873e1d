// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-LABEL: @barriers(
llvm.func @barriers(%x: i32, %y: i32, %ptr: !llvm.ptr) {
  %size = llvm.mlir.constant(128 : i32) : i32
  // CHECK: nvvm.barrier id = %arg0 number_of_threads = %arg1
  nvvm.barrier id = %x number_of_threads = %y
  // CHECK: nvvm.barrier #nvvm.reduction<popc> %arg0 -> i32
  %1 = nvvm.barrier #nvvm.reduction<popc> %x -> i32
  // CHECK: nvvm.barrier0
  nvvm.barrier0
  // CHECK: nvvm.barrier.arrive id = %arg0 number_of_threads = %arg1
  nvvm.barrier.arrive id = %x number_of_threads = %y
  // CHECK: nvvm.cluster.arrive {aligned}
  nvvm.cluster.arrive {aligned}
  // CHECK: nvvm.cluster.arrive.relaxed
  nvvm.cluster.arrive.relaxed
  // CHECK: nvvm.cluster.wait
  nvvm.cluster.wait
  // CHECK: nvvm.memory.barrier <sys>
  nvvm.memory.barrier #nvvm.mem_scope<sys>
  // CHECK: nvvm.fence.sc.cluster
  nvvm.fence.sc.cluster
  // CHECK: nvvm.fence.mbarrier.init
  nvvm.fence.mbarrier.init
  // CHECK: nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cluster>}
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cluster>}
  // CHECK: nvvm.fence.proxy.acquire <cta> %arg2, %0
  nvvm.fence.proxy.acquire #nvvm.mem_scope<cta> %ptr, %size to_proxy = #nvvm.proxy_kind<tensormap>
  // CHECK: nvvm.fence.proxy.acquire <sys> %arg2, %0
  nvvm.fence.proxy.acquire #nvvm.mem_scope<sys> %ptr, %size
  // CHECK: nvvm.fence.proxy.release <cta>
  nvvm.fence.proxy.release #nvvm.mem_scope<cta> from_proxy = #nvvm.proxy_kind<generic>
  // CHECK: nvvm.fence.sync_restrict {order = #nvvm.mem_order<release>}
  nvvm.fence.sync_restrict {order = #nvvm.mem_order<release>}
  // CHECK: nvvm.fence.proxy.sync_restrict {order = #nvvm.mem_order<acquire>}
  nvvm.fence.proxy.sync_restrict {order = #nvvm.mem_order<acquire>}
  llvm.return
}

// CHECK-LABEL: @control(
llvm.func @control(%x: i32, %wide: i128, %mbar: !llvm.ptr<3>, %shared: !llvm.ptr<3>) {
  // CHECK: nvvm.exit
  nvvm.exit
  // CHECK: nvvm.breakpoint
  nvvm.breakpoint
  // CHECK: nvvm.nanosleep %arg0
  nvvm.nanosleep %x
  // CHECK: nvvm.pmevent id = 0
  nvvm.pmevent id = 0
  // CHECK: nvvm.setmaxregister increase 24
  nvvm.setmaxregister increase 24
  // CHECK: nvvm.setmaxregister decrease 24
  nvvm.setmaxregister decrease 24
  // CHECK: nvvm.griddepcontrol wait
  nvvm.griddepcontrol wait
  // CHECK: nvvm.griddepcontrol launch_dependents
  nvvm.griddepcontrol launch_dependents
  // CHECK: nvvm.clusterlaunchcontrol.try.cancel multicast, %arg3, %arg2
  nvvm.clusterlaunchcontrol.try.cancel multicast, %shared, %mbar
  // CHECK: nvvm.clusterlaunchcontrol.query.cancel query = is_canceled, %arg1 : i1
  %9 = nvvm.clusterlaunchcontrol.query.cancel query = is_canceled, %wide : i1
  // CHECK: nvvm.clusterlaunchcontrol.query.cancel query = get_first_cta_id_x, %arg1 : i32
  %10 = nvvm.clusterlaunchcontrol.query.cancel query = get_first_cta_id_x, %wide : i32
  // CHECK: nvvm.clusterlaunchcontrol.query.cancel query = get_first_cta_id_z, %arg1 : i32
  %11 = nvvm.clusterlaunchcontrol.query.cancel query = get_first_cta_id_z, %wide : i32
  llvm.return
}

// CHECK-LABEL: @copies(
llvm.func @copies(%x: i32, %long: i64, %pred: i1, %short: i16, %mbar: !llvm.ptr<3>, %ptr: !llvm.ptr, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>, %const: !llvm.ptr<4>, %local: !llvm.ptr<5>, %cluster: !llvm.ptr<7>) {
  // CHECK: nvvm.cp.async.commit.group
  nvvm.cp.async.commit.group
  // CHECK: nvvm.cp.async.bulk.commit.group
  nvvm.cp.async.bulk.commit.group
  // CHECK: nvvm.cp.async.wait.group 2
  nvvm.cp.async.wait.group 2
  // CHECK: nvvm.cp.async.shared.global %arg7, %arg6, 4, cache = ca : !llvm.ptr<3>, !llvm.ptr<1>
  nvvm.cp.async.shared.global %shared, %global, 4, cache = ca : !llvm.ptr<3>, !llvm.ptr<1>
  // CHECK: nvvm.cp.async.shared.global %arg7, %arg6, 16, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
  nvvm.cp.async.shared.global %shared, %global, 16, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
  // CHECK: nvvm.cp.async.bulk.wait_group 0 {read}
  nvvm.cp.async.bulk.wait_group 0 {read}
  // CHECK: nvvm.cp.async.bulk.shared.cluster.global %arg7, %arg6, %arg7, %arg0 l2_cache_hint = %arg1 :
  nvvm.cp.async.bulk.shared.cluster.global %shared, %global, %shared, %x l2_cache_hint = %long : !llvm.ptr<3>, !llvm.ptr<1>
  // CHECK: nvvm.cp.async.bulk.shared.cluster.global %arg10, %arg6, %arg7, %arg0 multicast_mask = %arg3 :
  nvvm.cp.async.bulk.shared.cluster.global %cluster, %global, %shared, %x multicast_mask = %short : !llvm.ptr<7>, !llvm.ptr<1>
  // CHECK: nvvm.cp.async.bulk.shared.cluster.shared.cta %arg10, %arg7, %arg4, %arg0 :
  nvvm.cp.async.bulk.shared.cluster.shared.cta %cluster, %shared, %mbar, %x : !llvm.ptr<7>, !llvm.ptr<3>
  // CHECK: nvvm.cp.async.bulk.global.shared.cta %arg6, %arg7, %arg0 l2_cache_hint = %arg1 byte_mask = %arg3 :
  nvvm.cp.async.bulk.global.shared.cta %global, %shared, %x l2_cache_hint = %long byte_mask = %short : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: nvvm.cp.async.bulk.prefetch %arg6, %arg0 l2_cache_hint = %arg1 :
  nvvm.cp.async.bulk.prefetch %global, %x l2_cache_hint = %long : !llvm.ptr<1>
  // CHECK: nvvm.prefetch level = L1, %arg9 : !llvm.ptr<5>
  nvvm.prefetch level = L1, %local : !llvm.ptr<5>
  // CHECK: nvvm.prefetch level = L2, evict_priority = evict_last, %arg6 : !llvm.ptr<1>
  nvvm.prefetch level = L2, evict_priority = evict_last, %global : !llvm.ptr<1>
  // CHECK: nvvm.prefetch level = L2, evict_priority = evict_normal, %arg6 : !llvm.ptr<1>
  nvvm.prefetch level = L2, evict_priority = evict_normal, %global : !llvm.ptr<1>
  // CHECK: nvvm.prefetch level = L1 uniform, %arg5 : !llvm.ptr
  nvvm.prefetch level = L1 uniform, %ptr : !llvm.ptr
  // CHECK: nvvm.prefetch tensormap, %arg8 : !llvm.ptr<4>
  nvvm.prefetch tensormap, %const : !llvm.ptr<4>
  // CHECK: nvvm.prefetch tensormap in_param_space, %arg5 : !llvm.ptr
  nvvm.prefetch tensormap in_param_space, %ptr : !llvm.ptr
  // CHECK: nvvm.prefetch tensormap, %arg5, predicate = %arg2 : !llvm.ptr, i1
  nvvm.prefetch tensormap, %ptr, predicate = %pred : !llvm.ptr, i1
  // CHECK: nvvm.st.bulk %arg7, size = %arg1 : !llvm.ptr<3>
  nvvm.st.bulk %shared, size = %long, init = 0 : !llvm.ptr<3>
  // CHECK: nvvm.mapa %arg7, %arg0 : !llvm.ptr<3> -> !llvm.ptr<7>
  %19 = nvvm.mapa %shared, %x : !llvm.ptr<3> -> !llvm.ptr<7>
  llvm.return
}

// CHECK-LABEL: @wgmma(
llvm.func @wgmma(%long: i64, %desc: i64) {
  // CHECK: nvvm.wgmma.fence.aligned
  nvvm.wgmma.fence.aligned
  // CHECK: nvvm.wgmma.commit.group.sync.aligned
  nvvm.wgmma.commit.group.sync.aligned
  // CHECK: nvvm.wgmma.wait.group.sync.aligned 1
  nvvm.wgmma.wait.group.sync.aligned 1
  %acc3 = llvm.mlir.undef : !llvm.struct<(f32, f32, f32, f32)>
  // CHECK: nvvm.wgmma.mma_async %arg0, %arg1, %0, <m = 64, n = 8, k = 16>, D[<f32>, <one>], A[<f16>, <one>, <row>], B[<f16>, <one>, <col>] :
  %3 = nvvm.wgmma.mma_async %long, %desc, %acc3, #nvvm.shape<m = 64, n = 8, k = 16>, D[<f32>, <one>], A[<f16>, <one>, <row>], B[<f16>, <one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// CHECK-LABEL: @warp(
llvm.func @warp(%x: i32, %y: i32, %f: f32, %long: i64, %pred: i1) {
  // CHECK: nvvm.bar.warp.sync %arg0 : i32
  nvvm.bar.warp.sync %x : i32
  // CHECK: nvvm.shfl.sync idx %arg0, %arg2, %arg1, %arg1 {return_value_and_is_valid} : f32 -> !llvm.struct<(f32, i1)>
  %1 = nvvm.shfl.sync idx %x, %f, %y, %y {return_value_and_is_valid} : f32 -> !llvm.struct<(f32, i1)>
  // CHECK: nvvm.vote.sync uni %arg0, %arg4 -> i1
  %2 = nvvm.vote.sync uni %x, %pred -> i1
  // CHECK: nvvm.vote.sync ballot %arg0, %arg4 -> i32
  %3 = nvvm.vote.sync ballot %x, %pred -> i32
  // CHECK: nvvm.match.sync all %arg0, %arg3 : i64 -> !llvm.struct<(i32, i1)>
  %4 = nvvm.match.sync all %x, %long : i64 -> !llvm.struct<(i32, i1)>
  // CHECK: nvvm.redux.sync fmax %arg2, %arg1 : f32 -> f32
  %5 = nvvm.redux.sync fmax %f, %y : f32 -> f32
  // CHECK: nvvm.elect.sync -> i1
  %6 = nvvm.elect.sync -> i1
  llvm.return
}

// CHECK-LABEL: @registers(
llvm.func @registers() {
  // CHECK: nvvm.read.ptx.sreg.aggr.smem.size : i32
  %0 = nvvm.read.ptx.sreg.aggr.smem.size : i32
  // CHECK: nvvm.read.ptx.sreg.ntid.x : i32
  %1 = nvvm.read.ptx.sreg.ntid.x : i32
  // CHECK: nvvm.read.ptx.sreg.ntid.y : i32
  %2 = nvvm.read.ptx.sreg.ntid.y : i32
  // CHECK: nvvm.read.ptx.sreg.ntid.z : i32
  %3 = nvvm.read.ptx.sreg.ntid.z : i32
  // CHECK: nvvm.read.ptx.sreg.ctaid.x : i32
  %4 = nvvm.read.ptx.sreg.ctaid.x : i32
  // CHECK: nvvm.read.ptx.sreg.ctaid.y : i32
  %5 = nvvm.read.ptx.sreg.ctaid.y : i32
  // CHECK: nvvm.read.ptx.sreg.ctaid.z : i32
  %6 = nvvm.read.ptx.sreg.ctaid.z : i32
  // CHECK: nvvm.read.ptx.sreg.cluster.ctaid.x : i32
  %7 = nvvm.read.ptx.sreg.cluster.ctaid.x : i32
  // CHECK: nvvm.read.ptx.sreg.cluster.ctaid.y : i32
  %8 = nvvm.read.ptx.sreg.cluster.ctaid.y : i32
  // CHECK: nvvm.read.ptx.sreg.cluster.ctaid.z : i32
  %9 = nvvm.read.ptx.sreg.cluster.ctaid.z : i32
  // CHECK: nvvm.read.ptx.sreg.clock : i32
  %10 = nvvm.read.ptx.sreg.clock : i32
  // CHECK: nvvm.read.ptx.sreg.cluster.nctaid.x : i32
  %11 = nvvm.read.ptx.sreg.cluster.nctaid.x : i32
  // CHECK: nvvm.read.ptx.sreg.cluster.nctaid.y : i32
  %12 = nvvm.read.ptx.sreg.cluster.nctaid.y : i32
  // CHECK: nvvm.read.ptx.sreg.cluster.nctaid.z : i32
  %13 = nvvm.read.ptx.sreg.cluster.nctaid.z : i32
  // CHECK: nvvm.read.ptx.sreg.cluster.nctarank : i32
  %14 = nvvm.read.ptx.sreg.cluster.nctarank : i32
  // CHECK: nvvm.read.ptx.sreg.nclusterid.x : i32
  %15 = nvvm.read.ptx.sreg.nclusterid.x : i32
  // CHECK: nvvm.read.ptx.sreg.nclusterid.y : i32
  %16 = nvvm.read.ptx.sreg.nclusterid.y : i32
  // CHECK: nvvm.read.ptx.sreg.nclusterid.z : i32
  %17 = nvvm.read.ptx.sreg.nclusterid.z : i32
  // CHECK: nvvm.read.ptx.sreg.cluster.ctarank : i32
  %18 = nvvm.read.ptx.sreg.cluster.ctarank : i32
  // CHECK: nvvm.read.ptx.sreg.clusterid.x : i32
  %19 = nvvm.read.ptx.sreg.clusterid.x : i32
  // CHECK: nvvm.read.ptx.sreg.clusterid.y : i32
  %20 = nvvm.read.ptx.sreg.clusterid.y : i32
  // CHECK: nvvm.read.ptx.sreg.clusterid.z : i32
  %21 = nvvm.read.ptx.sreg.clusterid.z : i32
  // CHECK: nvvm.read.ptx.sreg.dynamic.smem.size : i32
  %22 = nvvm.read.ptx.sreg.dynamic.smem.size : i32
  // CHECK: nvvm.read.ptx.sreg.envreg0 : i32
  %23 = nvvm.read.ptx.sreg.envreg0 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg1 : i32
  %24 = nvvm.read.ptx.sreg.envreg1 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg2 : i32
  %25 = nvvm.read.ptx.sreg.envreg2 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg3 : i32
  %26 = nvvm.read.ptx.sreg.envreg3 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg4 : i32
  %27 = nvvm.read.ptx.sreg.envreg4 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg5 : i32
  %28 = nvvm.read.ptx.sreg.envreg5 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg6 : i32
  %29 = nvvm.read.ptx.sreg.envreg6 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg7 : i32
  %30 = nvvm.read.ptx.sreg.envreg7 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg8 : i32
  %31 = nvvm.read.ptx.sreg.envreg8 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg9 : i32
  %32 = nvvm.read.ptx.sreg.envreg9 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg10 : i32
  %33 = nvvm.read.ptx.sreg.envreg10 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg11 : i32
  %34 = nvvm.read.ptx.sreg.envreg11 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg12 : i32
  %35 = nvvm.read.ptx.sreg.envreg12 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg13 : i32
  %36 = nvvm.read.ptx.sreg.envreg13 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg14 : i32
  %37 = nvvm.read.ptx.sreg.envreg14 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg15 : i32
  %38 = nvvm.read.ptx.sreg.envreg15 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg16 : i32
  %39 = nvvm.read.ptx.sreg.envreg16 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg17 : i32
  %40 = nvvm.read.ptx.sreg.envreg17 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg18 : i32
  %41 = nvvm.read.ptx.sreg.envreg18 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg19 : i32
  %42 = nvvm.read.ptx.sreg.envreg19 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg20 : i32
  %43 = nvvm.read.ptx.sreg.envreg20 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg21 : i32
  %44 = nvvm.read.ptx.sreg.envreg21 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg22 : i32
  %45 = nvvm.read.ptx.sreg.envreg22 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg23 : i32
  %46 = nvvm.read.ptx.sreg.envreg23 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg24 : i32
  %47 = nvvm.read.ptx.sreg.envreg24 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg25 : i32
  %48 = nvvm.read.ptx.sreg.envreg25 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg26 : i32
  %49 = nvvm.read.ptx.sreg.envreg26 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg27 : i32
  %50 = nvvm.read.ptx.sreg.envreg27 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg28 : i32
  %51 = nvvm.read.ptx.sreg.envreg28 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg29 : i32
  %52 = nvvm.read.ptx.sreg.envreg29 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg30 : i32
  %53 = nvvm.read.ptx.sreg.envreg30 : i32
  // CHECK: nvvm.read.ptx.sreg.envreg31 : i32
  %54 = nvvm.read.ptx.sreg.envreg31 : i32
  // CHECK: nvvm.read.ptx.sreg.globaltimer.lo : i32
  %55 = nvvm.read.ptx.sreg.globaltimer.lo : i32
  // CHECK: nvvm.read.ptx.sreg.nctaid.x : i32
  %56 = nvvm.read.ptx.sreg.nctaid.x : i32
  // CHECK: nvvm.read.ptx.sreg.nctaid.y : i32
  %57 = nvvm.read.ptx.sreg.nctaid.y : i32
  // CHECK: nvvm.read.ptx.sreg.nctaid.z : i32
  %58 = nvvm.read.ptx.sreg.nctaid.z : i32
  // CHECK: nvvm.read.ptx.sreg.gridid : i32
  %59 = nvvm.read.ptx.sreg.gridid : i32
  // CHECK: nvvm.read.ptx.sreg.laneid : i32
  %60 = nvvm.read.ptx.sreg.laneid : i32
  // CHECK: nvvm.read.ptx.sreg.lanemask.eq : i32
  %61 = nvvm.read.ptx.sreg.lanemask.eq : i32
  // CHECK: nvvm.read.ptx.sreg.lanemask.ge : i32
  %62 = nvvm.read.ptx.sreg.lanemask.ge : i32
  // CHECK: nvvm.read.ptx.sreg.lanemask.gt : i32
  %63 = nvvm.read.ptx.sreg.lanemask.gt : i32
  // CHECK: nvvm.read.ptx.sreg.lanemask.le : i32
  %64 = nvvm.read.ptx.sreg.lanemask.le : i32
  // CHECK: nvvm.read.ptx.sreg.lanemask.lt : i32
  %65 = nvvm.read.ptx.sreg.lanemask.lt : i32
  // CHECK: nvvm.read.ptx.sreg.nsmid : i32
  %66 = nvvm.read.ptx.sreg.nsmid : i32
  // CHECK: nvvm.read.ptx.sreg.smid : i32
  %67 = nvvm.read.ptx.sreg.smid : i32
  // CHECK: nvvm.read.ptx.sreg.tid.x range <i32, -1, -1> : i32
  %68 = nvvm.read.ptx.sreg.tid.x range <i32, -1, -1> : i32
  // CHECK: nvvm.read.ptx.sreg.tid.y : i32
  %69 = nvvm.read.ptx.sreg.tid.y : i32
  // CHECK: nvvm.read.ptx.sreg.tid.z : i32
  %70 = nvvm.read.ptx.sreg.tid.z : i32
  // CHECK: nvvm.read.ptx.sreg.total.smem.size : i32
  %71 = nvvm.read.ptx.sreg.total.smem.size : i32
  // CHECK: nvvm.read.ptx.sreg.nwarpid : i32
  %72 = nvvm.read.ptx.sreg.nwarpid : i32
  // CHECK: nvvm.read.ptx.sreg.warpid : i32
  %73 = nvvm.read.ptx.sreg.warpid : i32
  // CHECK: nvvm.read.ptx.sreg.warpsize : i32
  %74 = nvvm.read.ptx.sreg.warpsize : i32
  // CHECK: nvvm.read.ptx.sreg.clock64 : i64
  %75 = nvvm.read.ptx.sreg.clock64 : i64
  // CHECK: nvvm.read.ptx.sreg.globaltimer : i64
  %76 = nvvm.read.ptx.sreg.globaltimer : i64
  llvm.return
}

// CHECK-LABEL: @mbarrier(
llvm.func @mbarrier(%x: i32, %y: i32, %pred: i1, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>, %cluster: !llvm.ptr<7>) {
  // CHECK: nvvm.mbarrier.init %arg4, %arg0 : !llvm.ptr<3>, i32
  nvvm.mbarrier.init %shared, %x : !llvm.ptr<3>, i32
  // CHECK: nvvm.mbarrier.init %arg3, %arg0, predicate = %arg2 : !llvm.ptr, i32, i1
  nvvm.mbarrier.init %ptr, %x, predicate = %pred : !llvm.ptr, i32, i1
  // CHECK: nvvm.mbarrier.inval %arg3 : !llvm.ptr
  nvvm.mbarrier.inval %ptr : !llvm.ptr
  // CHECK: nvvm.cp.async.mbarrier.arrive %arg3 {noinc = true} : !llvm.ptr
  nvvm.cp.async.mbarrier.arrive %ptr {noinc = true} : !llvm.ptr
  // CHECK: nvvm.mbarrier.expect_tx %arg5, %arg0 : !llvm.ptr<7>, i32
  nvvm.mbarrier.expect_tx %cluster, %x {scope = #nvvm.mem_scope<cta>} : !llvm.ptr<7>, i32
  // CHECK: nvvm.mbarrier.complete_tx %arg4, %arg0 : !llvm.ptr<3>, i32
  nvvm.mbarrier.complete_tx %shared, %x {scope = #nvvm.mem_scope<cta>} : !llvm.ptr<3>, i32
  // CHECK: nvvm.mbarrier.arrive.nocomplete %arg4, %arg0 : !llvm.ptr<3>, i32 -> i64
  %6 = nvvm.mbarrier.arrive.nocomplete %shared, %x : !llvm.ptr<3>, i32 -> i64
  // CHECK: nvvm.mbarrier.arrive_drop.nocomplete %arg3, %arg0 : !llvm.ptr, i32 -> i64
  %7 = nvvm.mbarrier.arrive_drop.nocomplete %ptr, %x : !llvm.ptr, i32 -> i64
  // CHECK: nvvm.mbarrier.arrive %arg3 {relaxed = true, scope = #nvvm.mem_scope<cluster>} : !llvm.ptr -> i64
  %8 = nvvm.mbarrier.arrive %ptr {scope = #nvvm.mem_scope<cluster>, relaxed = true} : !llvm.ptr -> i64
  // CHECK: nvvm.mbarrier.arrive_drop %arg3 : !llvm.ptr -> i64
  %9 = nvvm.mbarrier.arrive_drop %ptr : !llvm.ptr -> i64
  // CHECK: nvvm.mbarrier.arrive.expect_tx %arg3, %arg0 {relaxed = true, scope = #nvvm.mem_scope<cluster>} : !llvm.ptr, i32 -> i64
  %10 = nvvm.mbarrier.arrive.expect_tx %ptr, %x {scope = #nvvm.mem_scope<cluster>, relaxed = true} : !llvm.ptr, i32 -> i64
  // CHECK: nvvm.mbarrier.arrive.expect_tx %arg3, %arg0, predicate = %arg2 : !llvm.ptr, i32, i1
  nvvm.mbarrier.arrive.expect_tx %ptr, %x, predicate = %pred : !llvm.ptr, i32, i1
  // CHECK: nvvm.mbarrier.arrive_drop.expect_tx %arg3, %arg0 : !llvm.ptr, i32 -> i64
  %12 = nvvm.mbarrier.arrive_drop.expect_tx %ptr, %x : !llvm.ptr, i32 -> i64
  // CHECK: nvvm.mbarrier.test.wait %arg3, %arg0 {relaxed = true, scope = #nvvm.mem_scope<cluster>} : !llvm.ptr, i32 -> i1
  %13 = nvvm.mbarrier.test.wait %ptr, %x {scope = #nvvm.mem_scope<cluster>, relaxed = true} : !llvm.ptr, i32 -> i1
  // CHECK: nvvm.mbarrier.try_wait %arg3, %arg0, %arg1 : !llvm.ptr, i32, i32 -> i1
  %14 = nvvm.mbarrier.try_wait %ptr, %x, %y : !llvm.ptr, i32, i32 -> i1
  // CHECK: nvvm.mbarrier.try_wait.parity %arg3, %arg0, %arg1 : !llvm.ptr, i32, i32
  nvvm.mbarrier.try_wait.parity %ptr, %x, %y : !llvm.ptr, i32, i32
  llvm.return
}

// CHECK-LABEL: @tensor_copies(
llvm.func @tensor_copies(%x: i32, %y: i32, %long: i64, %pred: i1, %short: i16, %mbar: !llvm.ptr<3>, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>, %cluster: !llvm.ptr<7>) {
  // CHECK: nvvm.cp.async.bulk.tensor.shared.cluster.global %arg8, %arg6, %arg7, box[%arg0] predicate = %arg3 : !llvm.ptr<7>, !llvm.ptr
  nvvm.cp.async.bulk.tensor.shared.cluster.global %cluster, %ptr, %shared, box[%x] predicate = %pred : !llvm.ptr<7>, !llvm.ptr
  // CHECK: nvvm.cp.async.bulk.tensor.shared.cluster.global %arg8, %arg6, %arg7, box[%arg0, %arg1, %arg0, %arg0, %arg1] multicast_mask = %arg4 l2_cache_hint = %arg2 {group = #nvvm.cta_group<cta_2>, mode = #nvvm.tma_load_mode<tile_gather4>} :
  nvvm.cp.async.bulk.tensor.shared.cluster.global %cluster, %ptr, %shared, box[%x, %y, %x, %x, %y] multicast_mask = %short l2_cache_hint = %long {mode = #nvvm.tma_load_mode<tile_gather4>, group = #nvvm.cta_group<cta_2>} : !llvm.ptr<7>, !llvm.ptr
  // CHECK: nvvm.cp.async.bulk.tensor.shared.cluster.global %arg7, %arg6, %arg5, box[%arg0, %arg1, %arg0] im2col[%arg4] {isCTAOnly = true, mode = #nvvm.tma_load_mode<im2col>} :
  nvvm.cp.async.bulk.tensor.shared.cluster.global %shared, %ptr, %mbar, box[%x, %y, %x] im2col[%short] {mode = #nvvm.tma_load_mode<im2col>, isCTAOnly = true} : !llvm.ptr<3>, !llvm.ptr
  // CHECK: nvvm.cp.async.bulk.tensor.prefetch %arg6, box[%arg0, %arg1, %arg0] im2col[%arg4] {mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr
  nvvm.cp.async.bulk.tensor.prefetch %ptr, box[%x, %y, %x] im2col[%short] {mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr
  // CHECK: nvvm.cp.async.bulk.tensor.prefetch %arg6, box[%arg0, %arg1, %arg0, %arg0, %arg1] l2_cache_hint = %arg2 {mode = #nvvm.tma_load_mode<tile_gather4>} : !llvm.ptr
  nvvm.cp.async.bulk.tensor.prefetch %ptr, box[%x, %y, %x, %x, %y] l2_cache_hint = %long {mode = #nvvm.tma_load_mode<tile_gather4>} : !llvm.ptr
  // CHECK: nvvm.cp.async.bulk.tensor.global.shared.cta %arg6, %arg7, box[%arg0], predicate = %arg3 :
  nvvm.cp.async.bulk.tensor.global.shared.cta %ptr, %shared, box[%x], predicate = %pred : !llvm.ptr, !llvm.ptr<3>
  // CHECK: nvvm.cp.async.bulk.tensor.global.shared.cta %arg6, %arg7, box[%arg0, %arg1, %arg0] {mode = #nvvm.tma_store_mode<im2col>} :
  nvvm.cp.async.bulk.tensor.global.shared.cta %ptr, %shared, box[%x, %y, %x] {mode = #nvvm.tma_store_mode<im2col>} : !llvm.ptr, !llvm.ptr<3>
  // CHECK: nvvm.cp.async.bulk.tensor.global.shared.cta %arg6, %arg7, box[%arg0, %arg1, %arg0, %arg0, %arg1] l2_cache_hint = %arg2 {mode = #nvvm.tma_store_mode<tile_scatter4>} :
  nvvm.cp.async.bulk.tensor.global.shared.cta %ptr, %shared, box[%x, %y, %x, %x, %y] l2_cache_hint = %long {mode = #nvvm.tma_store_mode<tile_scatter4>} : !llvm.ptr, !llvm.ptr<3>
  // CHECK: nvvm.cp.async.bulk.tensor.reduce %arg6, %arg7, box[%arg0] l2_cache_hint = %arg2 {redKind = #nvvm.tma_redux_kind<add>} :
  nvvm.cp.async.bulk.tensor.reduce %ptr, %shared, box[%x] l2_cache_hint = %long {redKind = #nvvm.tma_redux_kind<add>} : !llvm.ptr, !llvm.ptr<3>
  // CHECK: nvvm.cp.async.bulk.tensor.reduce %arg6, %arg7, box[%arg0, %arg1, %arg0] {mode = #nvvm.tma_store_mode<im2col>, redKind = #nvvm.tma_redux_kind<xor>} :
  nvvm.cp.async.bulk.tensor.reduce %ptr, %shared, box[%x, %y, %x] {redKind = #nvvm.tma_redux_kind<xor>, mode = #nvvm.tma_store_mode<im2col>} : !llvm.ptr, !llvm.ptr<3>
  llvm.return
}

// CHECK-LABEL: @conversions(
llvm.func @conversions(%x: i32, %f: f32, %g: f32, %byte: i8, %h2: vector<2xf16>, %bf2: vector<2xbf16>, %f4: vector<4xf32>, %b2: vector<2xi8>) {
  // CHECK: nvvm.convert.float.to.tf32 %arg1 {rnd = #nvvm.fp_rnd_mode<rna>}
  %0 = nvvm.convert.float.to.tf32 %f {rnd = #nvvm.fp_rnd_mode<rna>}
  // CHECK: nvvm.convert.f32x2.to.f16x2 %arg1, %arg2 {relu = true, rnd = #nvvm.fp_rnd_mode<rz>} : vector<2xf16>
  %1 = nvvm.convert.f32x2.to.f16x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rz>, relu = true} : vector<2xf16>
  // CHECK: nvvm.convert.f32x2.to.f16x2 %arg1, %arg2, %arg0 {rnd = #nvvm.fp_rnd_mode<rs>} : vector<2xf16>
  %2 = nvvm.convert.f32x2.to.f16x2 %f, %g, %x {rnd = #nvvm.fp_rnd_mode<rs>} : vector<2xf16>
  // CHECK: nvvm.convert.f32x2.to.bf16x2 %arg1, %arg2 {rnd = #nvvm.fp_rnd_mode<rn>} : vector<2xbf16>
  %3 = nvvm.convert.f32x2.to.bf16x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rn>} : vector<2xbf16>
  // CHECK: nvvm.convert.f32x2.to.f4x2 %arg1, %arg2 {relu = true} : i8(f4E2M1FN)
  %4 = nvvm.convert.f32x2.to.f4x2 %f, %g {relu = true} : i8 (f4E2M1FN)
  // CHECK: nvvm.convert.f32x2.to.f6x2 %arg1, %arg2 : vector<2xi8>(f6E2M3FN)
  %5 = nvvm.convert.f32x2.to.f6x2 %f, %g : vector<2xi8> (f6E2M3FN)
  // CHECK: nvvm.convert.f32x2.to.f8x2 %arg1, %arg2 {rnd = #nvvm.fp_rnd_mode<rz>} : i16(f8E8M0FNU)
  %6 = nvvm.convert.f32x2.to.f8x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rz>} : i16 (f8E8M0FNU)
  // CHECK: nvvm.convert.f16x2.to.f8x2 %arg4 : vector<2xf16> -> i16(f8E4M3FN)
  %7 = nvvm.convert.f16x2.to.f8x2 %h2 : vector<2xf16> -> i16 (f8E4M3FN)
  // CHECK: nvvm.convert.bf16x2.to.f8x2 %arg5 {rnd = #nvvm.fp_rnd_mode<rp>} : vector<2xbf16> -> i16(f8E8M0FNU)
  %8 = nvvm.convert.bf16x2.to.f8x2 %bf2 {rnd = #nvvm.fp_rnd_mode<rp>} : vector<2xbf16> -> i16 (f8E8M0FNU)
  // CHECK: nvvm.convert.f32x4.to.f8x4 %arg6, %arg0 {relu = true} : vector<4xf32> -> vector<4xi8>(f8E5M2)
  %9 = nvvm.convert.f32x4.to.f8x4 %f4, %x {relu = true} : vector<4xf32> -> vector<4xi8> (f8E5M2)
  // CHECK: nvvm.convert.f32x4.to.f6x4 %arg6, %arg0 : vector<4xf32> -> vector<4xi8>(f6E3M2FN)
  %10 = nvvm.convert.f32x4.to.f6x4 %f4, %x : vector<4xf32> -> vector<4xi8> (f6E3M2FN)
  // CHECK: nvvm.convert.f32x4.to.f4x4 %arg6, %arg0 : vector<4xf32> -> i16(f4E2M1FN)
  %11 = nvvm.convert.f32x4.to.f4x4 %f4, %x : vector<4xf32> -> i16 (f4E2M1FN)
  // CHECK: nvvm.convert.f8x2.to.f16x2 %arg7 {relu = true} : vector<2xi8>(f8E5M2) -> vector<2xf16>
  %12 = nvvm.convert.f8x2.to.f16x2 %b2 {relu = true} : vector<2xi8> (f8E5M2) -> vector<2xf16>
  // CHECK: nvvm.convert.f6x2.to.f16x2 %arg7 : vector<2xi8>(f6E3M2FN) -> vector<2xf16>
  %13 = nvvm.convert.f6x2.to.f16x2 %b2 : vector<2xi8> (f6E3M2FN) -> vector<2xf16>
  // CHECK: nvvm.convert.f4x2.to.f16x2 %arg3 : i8(f4E2M1FN) -> vector<2xf16>
  %14 = nvvm.convert.f4x2.to.f16x2 %byte : i8 (f4E2M1FN) -> vector<2xf16>
  // CHECK: nvvm.convert.f8x2.to.bf16x2 %arg7 : vector<2xi8>(f8E8M0FNU) -> vector<2xbf16>
  %15 = nvvm.convert.f8x2.to.bf16x2 %b2 : vector<2xi8> (f8E8M0FNU) -> vector<2xbf16>
  llvm.return
}

// CHECK-LABEL: @arithmetic(
llvm.func @arithmetic(%x: i32, %y: i32, %f: f32, %b4: vector<4xi8>, %s2: vector<2xi16>) {
  %one = llvm.mlir.constant(1 : i32) : i32
  // CHECK: nvvm.rcp.approx.ftz.f %arg2 : f32
  %0 = nvvm.rcp.approx.ftz.f %f : f32
  // CHECK: nvvm.prmt <b4e> %arg0, %arg1, %0 : i32
  %1 = nvvm.prmt #nvvm.permute_mode<b4e> %x, %y, %one : i32
  // CHECK: nvvm.prmt <rc16> %arg0, %arg1 : i32
  %2 = nvvm.prmt #nvvm.permute_mode<rc16> %x, %y : i32
  // CHECK: nvvm.dot.accumulate.4way %arg3 <signed>, %arg3 <signed>, %arg0 : vector<4xi8>, vector<4xi8>
  %3 = nvvm.dot.accumulate.4way %b4 <signed>, %b4 <signed>, %x : vector<4xi8>, vector<4xi8>
  // CHECK: nvvm.dot.accumulate.2way %arg4 <signed>, %arg3 <signed>, %arg0 {b_hi = false} : vector<2xi16>, vector<4xi8>
  %4 = nvvm.dot.accumulate.2way %s2 <signed>, %b4 <signed>, %x {b_hi = false} : vector<2xi16>, vector<4xi8>
  llvm.return
}

// CHECK-LABEL: @tcgen05(
llvm.func @tcgen05(%x: i32, %long: i64, %short: i16, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>, %tmem: !llvm.ptr<6>) {
  %two = llvm.mlir.constant(2 : i64) : i64
  // CHECK: nvvm.tcgen05.alloc %arg4, %arg0 {group = #nvvm.cta_group<cta_2>} : !llvm.ptr<3>, i32
  nvvm.tcgen05.alloc %shared, %x {group = #nvvm.cta_group<cta_2>} : !llvm.ptr<3>, i32
  // CHECK: nvvm.tcgen05.dealloc %arg5, %arg0 : !llvm.ptr<6>, i32
  nvvm.tcgen05.dealloc %tmem, %x : !llvm.ptr<6>, i32
  // CHECK: nvvm.tcgen05.relinquish_alloc_permit
  nvvm.tcgen05.relinquish_alloc_permit
  // CHECK: nvvm.tcgen05.commit %arg3, multicast_mask = %arg2 : !llvm.ptr, i16
  nvvm.tcgen05.commit %ptr, multicast_mask = %short : !llvm.ptr, i16
  // CHECK: nvvm.tcgen05.shift %arg5 : !llvm.ptr<6>
  nvvm.tcgen05.shift %tmem : !llvm.ptr<6>
  // CHECK: nvvm.tcgen05.fence <after>
  nvvm.tcgen05.fence <after>
  // CHECK: nvvm.tcgen05.wait <store>
  nvvm.tcgen05.wait <store>
  // CHECK: nvvm.tcgen05.cp %arg5, %arg1 {multicast = #nvvm.tcgen05_cp_multicast<warpx4>, shape = #nvvm.tcgen05_cp_shape<shape_32x128b>}
  nvvm.tcgen05.cp %tmem, %long {shape = #nvvm.tcgen05_cp_shape<shape_32x128b>, multicast = #nvvm.tcgen05_cp_multicast<warpx4>}
  // CHECK: nvvm.tcgen05.ld %arg5 {shape = #nvvm.tcgen05_ldst_shape<shape_32x32b>} : vector<4xi32>
  %8 = nvvm.tcgen05.ld %tmem {shape = #nvvm.tcgen05_ldst_shape<shape_32x32b>} : vector<4xi32>
  // CHECK: nvvm.tcgen05.ld %arg5 pack {shape = #nvvm.tcgen05_ldst_shape<shape_16x64b>} : i32
  %9 = nvvm.tcgen05.ld %tmem pack {shape = #nvvm.tcgen05_ldst_shape<shape_16x64b>} : i32
  // CHECK: nvvm.tcgen05.ld %arg5, %0 {shape = #nvvm.tcgen05_ldst_shape<shape_16x32bx2>} : vector<128xi32>
  %10 = nvvm.tcgen05.ld %tmem, %two {shape = #nvvm.tcgen05_ldst_shape<shape_16x32bx2>} : vector<128xi32>
  // CHECK: nvvm.tcgen05.st %arg5, %arg0 unpack {shape = #nvvm.tcgen05_ldst_shape<shape_16x64b>} : i32
  nvvm.tcgen05.st %tmem, %x unpack {shape = #nvvm.tcgen05_ldst_shape<shape_16x64b>} : i32
  llvm.return
}

// CHECK-LABEL: @tcgen05_mma(
llvm.func @tcgen05_mma(%x: i32, %y: i32, %long: i64, %desc: i64, %pred: i1, %byte: i8, %x4: vector<4xi32>, %x8: vector<8xi32>, %tmem2: !llvm.ptr<6>, %tmem: !llvm.ptr<6>) {
  %two = llvm.mlir.constant(2 : i64) : i64
  // CHECK: nvvm.tcgen05.mma_smem_desc(%arg0, %arg1, %arg0, %arg5, %arg4, %arg5) : (i32, i32, i32, i8, i1, i8) -> i64
  %0 = nvvm.tcgen05.mma_smem_desc (%x, %y, %x, %byte, %pred, %byte) : (i32, i32, i32, i8, i1, i8) -> i64
  // CHECK: nvvm.tcgen05.mma %arg9, %arg8, %arg2, %arg0, %arg4 scale = %0 mask = %arg6 {aShift, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, ctaGroup = #nvvm.cta_group<cta_1>, kind = #nvvm.tcgen05_mma_kind<f16>} :
  nvvm.tcgen05.mma %tmem, %tmem2, %long, %x, %pred scale = %two mask = %x4 {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, aShift} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, i64, vector<4xi32>)
  // CHECK: nvvm.tcgen05.mma %arg9, %arg3, %arg2, %arg0, %arg4 mask = %arg7 {collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, ctaGroup = #nvvm.cta_group<cta_2>, kind = #nvvm.tcgen05_mma_kind<f16>} :
  nvvm.tcgen05.mma %tmem, %desc, %long, %x, %pred mask = %x8 {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_2>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>} : (!llvm.ptr<6>, i64, i64, i32, i1, vector<8xi32>)
  // CHECK: nvvm.tcgen05.mma.block_scale %arg9, %arg3, %arg2, %arg0, %arg4, %arg9, %arg8 {blockScale = #nvvm.tcgen05_mma_block_scale<block16>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, ctaGroup = #nvvm.cta_group<cta_1>, kind = #nvvm.block_scale_kind<mxf4nvf4>} :
  nvvm.tcgen05.mma.block_scale %tmem, %desc, %long, %x, %pred, %tmem, %tmem2 {kind = #nvvm.block_scale_kind<mxf4nvf4>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, blockScale = #nvvm.tcgen05_mma_block_scale<block16>} : (!llvm.ptr<6>, i64, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>)
  // CHECK: nvvm.tcgen05.mma.ws %arg9, %arg8, %arg2, %arg0, %arg4, %arg3 {collectorBBuffer = #nvvm.tcgen05_mma_collectorb<b2>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, kind = #nvvm.tcgen05_mma_kind<f16>} :
  nvvm.tcgen05.mma.ws %tmem, %tmem2, %long, %x, %pred, %desc {kind = #nvvm.tcgen05_mma_kind<f16>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, collectorBBuffer = #nvvm.tcgen05_mma_collectorb<b2>} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, i64)
  // CHECK: nvvm.tcgen05.mma.ws %arg9, %arg3, %arg2, %arg0, %arg4 {collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, kind = #nvvm.tcgen05_mma_kind<f16>} :
  nvvm.tcgen05.mma.ws %tmem, %desc, %long, %x, %pred {kind = #nvvm.tcgen05_mma_kind<f16>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>} : (!llvm.ptr<6>, i64, i64, i32, i1)
  // CHECK: nvvm.tcgen05.mma.sp %arg9, %arg8, %arg2, %arg0, %arg4, %arg9 scale = %0 mask = %arg6 {aShift, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, ctaGroup = #nvvm.cta_group<cta_1>, kind = #nvvm.tcgen05_mma_kind<f16>} :
  nvvm.tcgen05.mma.sp %tmem, %tmem2, %long, %x, %pred, %tmem scale = %two mask = %x4 {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, aShift} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, !llvm.ptr<6>, i64, vector<4xi32>)
  // CHECK: nvvm.tcgen05.mma.sp %arg9, %arg3, %arg2, %arg0, %arg4, %arg9 mask = %arg7 {collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, ctaGroup = #nvvm.cta_group<cta_2>, kind = #nvvm.tcgen05_mma_kind<f16>} :
  nvvm.tcgen05.mma.sp %tmem, %desc, %long, %x, %pred, %tmem mask = %x8 {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_2>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>} : (!llvm.ptr<6>, i64, i64, i32, i1, !llvm.ptr<6>, vector<8xi32>)
  // CHECK: nvvm.tcgen05.mma.sp.block_scale %arg9, %arg3, %arg2, %arg0, %arg4, %arg9, %arg9, %arg8 {blockScale = #nvvm.tcgen05_mma_block_scale<block16>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, ctaGroup = #nvvm.cta_group<cta_1>, kind = #nvvm.block_scale_kind<mxf4nvf4>} :
  nvvm.tcgen05.mma.sp.block_scale %tmem, %desc, %long, %x, %pred, %tmem, %tmem, %tmem2 {kind = #nvvm.block_scale_kind<mxf4nvf4>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, blockScale = #nvvm.tcgen05_mma_block_scale<block16>} : (!llvm.ptr<6>, i64, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>, !llvm.ptr<6>)
  // CHECK: nvvm.tcgen05.mma.ws.sp %arg9, %arg8, %arg2, %arg0, %arg4, %arg9, %arg3 {collectorBBuffer = #nvvm.tcgen05_mma_collectorb<b2>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, kind = #nvvm.tcgen05_mma_kind<f16>} :
  nvvm.tcgen05.mma.ws.sp %tmem, %tmem2, %long, %x, %pred, %tmem, %desc {kind = #nvvm.tcgen05_mma_kind<f16>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, collectorBBuffer = #nvvm.tcgen05_mma_collectorb<b2>} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, !llvm.ptr<6>, i64)
  // CHECK: nvvm.tcgen05.mma.ws.sp %arg9, %arg3, %arg2, %arg0, %arg4, %arg9 {collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, kind = #nvvm.tcgen05_mma_kind<f16>} :
  nvvm.tcgen05.mma.ws.sp %tmem, %desc, %long, %x, %pred, %tmem {kind = #nvvm.tcgen05_mma_kind<f16>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>} : (!llvm.ptr<6>, i64, i64, i32, i1, !llvm.ptr<6>)
  llvm.return
}

// CHECK-LABEL: @ldmatrix(
llvm.func @ldmatrix(%x: i32, %shared: !llvm.ptr<3>) {
  // CHECK: nvvm.stmatrix %arg1, %arg0 {eltType = #nvvm.ld_st_matrix_elt_type<b16>, layout = #nvvm.mma_layout<col>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>} :
  nvvm.stmatrix %shared, %x {layout = #nvvm.mma_layout<col>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : !llvm.ptr<3>, i32
  // CHECK: nvvm.stmatrix %arg1, %arg0, %arg0, %arg0, %arg0 {eltType = #nvvm.ld_st_matrix_elt_type<b16>, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>} :
  nvvm.stmatrix %shared, %x, %x, %x, %x {layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : !llvm.ptr<3>, i32, i32, i32, i32
  // CHECK: nvvm.stmatrix %arg1, %arg0, %arg0 {eltType = #nvvm.ld_st_matrix_elt_type<b8>, layout = #nvvm.mma_layout<col>, shape = #nvvm.ld_st_matrix_shape<m = 16, n = 8>} :
  nvvm.stmatrix %shared, %x, %x {layout = #nvvm.mma_layout<col>, shape = #nvvm.ld_st_matrix_shape<m = 16, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b8>} : !llvm.ptr<3>, i32, i32
  // CHECK: nvvm.ldmatrix %arg1 {eltType = #nvvm.ld_st_matrix_elt_type<b8>, layout = #nvvm.mma_layout<col>, num = 1 :
  %3 = nvvm.ldmatrix %shared {num = 1 : i32, layout = #nvvm.mma_layout<col>, shape = #nvvm.ld_st_matrix_shape<m = 16, n = 16>, eltType = #nvvm.ld_st_matrix_elt_type<b8>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32)>
  llvm.return
}

// CHECK-LABEL: @wmma(
llvm.func @wmma(%x: i32, %f: f32, %d: f64, %h2: vector<2xf16>, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>) {
  // CHECK: nvvm.wmma.load %arg5, %arg0 {eltype = #nvvm.mma_type<f64>, frag = #nvvm.mma_frag<a>, k = 4 :
  %0 = nvvm.wmma.load %shared, %x {m = 8 : i32, n = 8 : i32, k = 4 : i32, layout = #nvvm.mma_layout<col>, eltype = #nvvm.mma_type<f64>, frag = #nvvm.mma_frag<a>} : (!llvm.ptr<3>) -> f64
  // CHECK: nvvm.wmma.store %arg4, %arg0, %arg3, %arg3, %arg3, %arg3 {eltype = #nvvm.mma_type<f16>, k = 16 :
  nvvm.wmma.store %global, %x, %h2, %h2, %h2, %h2 {m = 16 : i32, n = 16 : i32, k = 16 : i32, layout = #nvvm.mma_layout<row>, eltype = #nvvm.mma_type<f16>} : !llvm.ptr<1>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>
  // CHECK: nvvm.wmma.mma %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3 {eltypeA = #nvvm.mma_type<f16>, eltypeB = #nvvm.mma_type<f16>, k = 16 :
  %2 = nvvm.wmma.mma %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2 {m = 16 : i32, n = 16 : i32, k = 16 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<f16>, eltypeB = #nvvm.mma_type<f16>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>)>
  // CHECK: nvvm.wmma.mma %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0 {eltypeA = #nvvm.mma_type<u8>, eltypeB = #nvvm.mma_type<s32>, k = 16 :
  %3 = nvvm.wmma.mma %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x {m = 16 : i32, n = 16 : i32, k = 16 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<u8>, eltypeB = #nvvm.mma_type<s32>} : (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32, i32, i32, i32, i32)>
  // CHECK: nvvm.wmma.mma %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg3, %arg1, %arg1, %arg1, %arg1, %arg1, %arg1, %arg1, %arg1 {eltypeA = #nvvm.mma_type<f16>, eltypeB = #nvvm.mma_type<f32>, k = 16 :
  %4 = nvvm.wmma.mma %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %f, %f, %f, %f, %f, %f, %f, %f {m = 32 : i32, n = 8 : i32, k = 16 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<f16>, eltypeB = #nvvm.mma_type<f32>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, f32, f32, f32, f32, f32, f32, f32, f32) -> !llvm.struct<(f32, f32, f32, f32, f32, f32, f32, f32)>
  // CHECK: nvvm.wmma.mma %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0 {eltypeA = #nvvm.mma_type<s8>, eltypeB = #nvvm.mma_type<s32>, k = 16 :
  %5 = nvvm.wmma.mma %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x {m = 8 : i32, n = 32 : i32, k = 16 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<s8>, eltypeB = #nvvm.mma_type<s32>} : (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32, i32, i32, i32, i32)>
  // CHECK: nvvm.wmma.mma %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg1, %arg1, %arg1, %arg1, %arg1, %arg1, %arg1, %arg1 {eltypeA = #nvvm.mma_type<tf32>, eltypeB = #nvvm.mma_type<f32>, k = 8 :
  %6 = nvvm.wmma.mma %x, %x, %x, %x, %x, %x, %x, %x, %f, %f, %f, %f, %f, %f, %f, %f {m = 16 : i32, n = 16 : i32, k = 8 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<tf32>, eltypeB = #nvvm.mma_type<f32>} : (i32, i32, i32, i32, i32, i32, i32, i32, f32, f32, f32, f32, f32, f32, f32, f32) -> !llvm.struct<(f32, f32, f32, f32, f32, f32, f32, f32)>
  // CHECK: nvvm.wmma.mma %arg2, %arg2, %arg2, %arg2 {eltypeA = #nvvm.mma_type<f64>, eltypeB = #nvvm.mma_type<f64>, k = 4 :
  %7 = nvvm.wmma.mma %d, %d, %d, %d {m = 8 : i32, n = 8 : i32, k = 4 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<f64>, eltypeB = #nvvm.mma_type<f64>} : (f64, f64, f64, f64) -> !llvm.struct<(f64, f64)>
  llvm.return
}

// CHECK-LABEL: @mma(
llvm.func @mma(%x: i32, %y: i32, %f: f32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %id = llvm.mlir.constant(0 : i16) : i16
  // CHECK: nvvm.mma.sync A[%arg0, %arg0, %arg0, %arg0] B[%arg0, %arg0] C[%arg0, %arg0, %arg0, %arg0] {b1Op = #nvvm.mma_b1op<xor_popc>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, multiplicandAPtxType = #nvvm.mma_type<b1>, multiplicandBPtxType = #nvvm.mma_type<b1>, shape = #nvvm.shape<m = 16, n = 8, k = 256>} :
  %0 = nvvm.mma.sync A[%x, %x, %x, %x] B[%x, %x] C[%x, %x, %x, %x] {shape = #nvvm.shape<m = 16, n = 8, k = 256>, multiplicandAPtxType = #nvvm.mma_type<b1>, multiplicandBPtxType = #nvvm.mma_type<b1>, b1Op = #nvvm.mma_b1op<xor_popc>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  // CHECK: nvvm.mma.block_scale A[%arg0, %arg0, %arg0, %arg0] B[%arg0, %arg0] C[%arg2, %arg2, %arg2, %arg2] scaleA[%arg0, %1, %1] scaleB[%arg1, %1, %1] {blockScaleFormat = #nvvm.block_scale_format<ue4m3>, kind = #nvvm.block_scale_kind<mxf4nvf4>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x4>, shape = #nvvm.shape<m = 16, n = 8, k = 64>} :
  %1 = nvvm.mma.block_scale A[%x, %x, %x, %x] B[%x, %x] C[%f, %f, %f, %f] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x4>, blockScaleFormat = #nvvm.block_scale_format<ue4m3>, kind = #nvvm.block_scale_kind<mxf4nvf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK: nvvm.mma.sp.sync A[%arg0, %arg0, %arg0, %arg0] B[%arg0, %arg0, %arg0, %arg0] C[%arg0, %arg0, %arg0, %arg0] sparseMetadata[%arg0] selector[%0] {intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>, multiplicandAPtxType = #nvvm.mma_type<u4>, multiplicandBPtxType = #nvvm.mma_type<s4>, shape = #nvvm.shape<m = 16, n = 8, k = 128>} :
  %2 = nvvm.mma.sp.sync A[%x, %x, %x, %x] B[%x, %x, %x, %x] C[%x, %x, %x, %x] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 128>, multiplicandAPtxType = #nvvm.mma_type<u4>, multiplicandBPtxType = #nvvm.mma_type<s4>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  // CHECK: nvvm.mma.sp.block_scale A[%arg0, %arg0, %arg0, %arg0] B[%arg0, %arg0, %arg0, %arg0] C[%arg2, %arg2, %arg2, %arg2] sparseMetadata[%arg0] selector[%0] scaleA[%arg0, %1, %1] scaleB[%arg1, %1, %1] {blockScaleFormat = #nvvm.block_scale_format<ue4m3>, kind = #nvvm.block_scale_kind<mxf4nvf4>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, orderedMetadata, scaleVecSize = #nvvm.scale_vec_size<x4>, shape = #nvvm.shape<m = 16, n = 8, k = 128>} :
  %3 = nvvm.mma.sp.block_scale A[%x, %x, %x, %x] B[%x, %x, %x, %x] C[%f, %f, %f, %f] sparseMetadata[%x] selector[%zero] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 128>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x4>, blockScaleFormat = #nvvm.block_scale_format<ue4m3>, kind = #nvvm.block_scale_kind<mxf4nvf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// CHECK-LABEL: @inline_ptx(
llvm.func @inline_ptx(%x: i32, %f: f32, %pred: i1) {
  // CHECK: nvvm.inline_ptx "exit;"
  nvvm.inline_ptx "exit;"
  // CHECK: nvvm.inline_ptx "any" ro(%arg0, %arg0 : i32, i32) rw(%arg1 : f32), predicate = %arg2 -> i16, i64
  %0:2 = nvvm.inline_ptx "any" ro(%x, %x : i32, i32) rw(%f : f32), predicate = %pred -> i16, i64
  llvm.return
}
