// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK-LABEL: @registers(
llvm.func @registers() {
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.aggr_smem_size()
  %0 = nvvm.read.ptx.sreg.aggr.smem.size : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.ntid.x()
  %1 = nvvm.read.ptx.sreg.ntid.x : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.ntid.y()
  %2 = nvvm.read.ptx.sreg.ntid.y : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.ntid.z()
  %3 = nvvm.read.ptx.sreg.ntid.z : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = nvvm.read.ptx.sreg.ctaid.x : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %5 = nvvm.read.ptx.sreg.ctaid.y : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.ctaid.z()
  %6 = nvvm.read.ptx.sreg.ctaid.z : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.cluster.ctaid.x()
  %7 = nvvm.read.ptx.sreg.cluster.ctaid.x : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.cluster.ctaid.y()
  %8 = nvvm.read.ptx.sreg.cluster.ctaid.y : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.cluster.ctaid.z()
  %9 = nvvm.read.ptx.sreg.cluster.ctaid.z : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.clock()
  %10 = nvvm.read.ptx.sreg.clock : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.cluster.nctaid.x()
  %11 = nvvm.read.ptx.sreg.cluster.nctaid.x : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.cluster.nctaid.y()
  %12 = nvvm.read.ptx.sreg.cluster.nctaid.y : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.cluster.nctaid.z()
  %13 = nvvm.read.ptx.sreg.cluster.nctaid.z : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.cluster.nctarank()
  %14 = nvvm.read.ptx.sreg.cluster.nctarank : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.nclusterid.x()
  %15 = nvvm.read.ptx.sreg.nclusterid.x : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.nclusterid.y()
  %16 = nvvm.read.ptx.sreg.nclusterid.y : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.nclusterid.z()
  %17 = nvvm.read.ptx.sreg.nclusterid.z : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.cluster.ctarank()
  %18 = nvvm.read.ptx.sreg.cluster.ctarank : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.clusterid.x()
  %19 = nvvm.read.ptx.sreg.clusterid.x : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.clusterid.y()
  %20 = nvvm.read.ptx.sreg.clusterid.y : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.clusterid.z()
  %21 = nvvm.read.ptx.sreg.clusterid.z : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.dynamic_smem_size()
  %22 = nvvm.read.ptx.sreg.dynamic.smem.size : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg0()
  %23 = nvvm.read.ptx.sreg.envreg0 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg1()
  %24 = nvvm.read.ptx.sreg.envreg1 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg2()
  %25 = nvvm.read.ptx.sreg.envreg2 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg3()
  %26 = nvvm.read.ptx.sreg.envreg3 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg4()
  %27 = nvvm.read.ptx.sreg.envreg4 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg5()
  %28 = nvvm.read.ptx.sreg.envreg5 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg6()
  %29 = nvvm.read.ptx.sreg.envreg6 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg7()
  %30 = nvvm.read.ptx.sreg.envreg7 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg8()
  %31 = nvvm.read.ptx.sreg.envreg8 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg9()
  %32 = nvvm.read.ptx.sreg.envreg9 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg10()
  %33 = nvvm.read.ptx.sreg.envreg10 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg11()
  %34 = nvvm.read.ptx.sreg.envreg11 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg12()
  %35 = nvvm.read.ptx.sreg.envreg12 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg13()
  %36 = nvvm.read.ptx.sreg.envreg13 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg14()
  %37 = nvvm.read.ptx.sreg.envreg14 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg15()
  %38 = nvvm.read.ptx.sreg.envreg15 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg16()
  %39 = nvvm.read.ptx.sreg.envreg16 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg17()
  %40 = nvvm.read.ptx.sreg.envreg17 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg18()
  %41 = nvvm.read.ptx.sreg.envreg18 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg19()
  %42 = nvvm.read.ptx.sreg.envreg19 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg20()
  %43 = nvvm.read.ptx.sreg.envreg20 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg21()
  %44 = nvvm.read.ptx.sreg.envreg21 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg22()
  %45 = nvvm.read.ptx.sreg.envreg22 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg23()
  %46 = nvvm.read.ptx.sreg.envreg23 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg24()
  %47 = nvvm.read.ptx.sreg.envreg24 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg25()
  %48 = nvvm.read.ptx.sreg.envreg25 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg26()
  %49 = nvvm.read.ptx.sreg.envreg26 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg27()
  %50 = nvvm.read.ptx.sreg.envreg27 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg28()
  %51 = nvvm.read.ptx.sreg.envreg28 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg29()
  %52 = nvvm.read.ptx.sreg.envreg29 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg30()
  %53 = nvvm.read.ptx.sreg.envreg30 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.envreg31()
  %54 = nvvm.read.ptx.sreg.envreg31 : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.globaltimer.lo()
  %55 = nvvm.read.ptx.sreg.globaltimer.lo : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %56 = nvvm.read.ptx.sreg.nctaid.x : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %57 = nvvm.read.ptx.sreg.nctaid.y : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %58 = nvvm.read.ptx.sreg.nctaid.z : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.gridid()
  %59 = nvvm.read.ptx.sreg.gridid : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.laneid()
  %60 = nvvm.read.ptx.sreg.laneid : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.lanemask.eq()
  %61 = nvvm.read.ptx.sreg.lanemask.eq : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.lanemask.ge()
  %62 = nvvm.read.ptx.sreg.lanemask.ge : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.lanemask.gt()
  %63 = nvvm.read.ptx.sreg.lanemask.gt : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.lanemask.le()
  %64 = nvvm.read.ptx.sreg.lanemask.le : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.lanemask.lt()
  %65 = nvvm.read.ptx.sreg.lanemask.lt : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.nsmid()
  %66 = nvvm.read.ptx.sreg.nsmid : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.smid()
  %67 = nvvm.read.ptx.sreg.smid : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.tid.x()
  %68 = nvvm.read.ptx.sreg.tid.x range <i32, -1, -1> : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.tid.y()
  %69 = nvvm.read.ptx.sreg.tid.y : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.tid.z()
  %70 = nvvm.read.ptx.sreg.tid.z : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.total_smem_size()
  %71 = nvvm.read.ptx.sreg.total.smem.size : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.nwarpid()
  %72 = nvvm.read.ptx.sreg.nwarpid : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.warpid()
  %73 = nvvm.read.ptx.sreg.warpid : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.warpsize()
  %74 = nvvm.read.ptx.sreg.warpsize : i32
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.clock64()
  %75 = nvvm.read.ptx.sreg.clock64 : i64
  // CHECK-NEXT: @llvm.nvvm.read.ptx.sreg.globaltimer()
  %76 = nvvm.read.ptx.sreg.globaltimer : i64
  llvm.return
}

// CHECK-LABEL: @warp(
llvm.func @warp(%x: i32, %y: i32, %f: f32, %long: i64, %pred: i1) {
  // CHECK-NEXT: @llvm.nvvm.bar.warp.sync(i32 %0)
  nvvm.bar.warp.sync %x : i32
  // CHECK-NEXT: @llvm.nvvm.shfl.sync.bfly.i32p(i32 %0, i32 %0, i32 %1, i32 %1)
  %1 = nvvm.shfl.sync bfly %x, %x, %y, %y {return_value_and_is_valid} : i32 -> !llvm.struct<(i32, i1)>
  // CHECK-NEXT: @llvm.nvvm.shfl.sync.up.i32(i32 %0, i32 %0, i32 %1, i32 %1)
  %2 = nvvm.shfl.sync up %x, %x, %y, %y : i32 -> i32
  // CHECK-NEXT: @llvm.nvvm.shfl.sync.down.f32(i32 %0, float %2, i32 %1, i32 %1)
  %3 = nvvm.shfl.sync down %x, %f, %y, %y : f32 -> f32
  // CHECK-NEXT: @llvm.nvvm.shfl.sync.idx.f32p(i32 %0, float %2, i32 %1, i32 %1)
  %4 = nvvm.shfl.sync idx %x, %f, %y, %y {return_value_and_is_valid} : f32 -> !llvm.struct<(f32, i1)>
  // CHECK-NEXT: @llvm.nvvm.vote.any.sync(i32 %0, i1 %4)
  %5 = nvvm.vote.sync any %x, %pred -> i1
  // CHECK-NEXT: @llvm.nvvm.vote.all.sync(i32 %0, i1 %4)
  %6 = nvvm.vote.sync all %x, %pred -> i1
  // CHECK-NEXT: @llvm.nvvm.vote.ballot.sync(i32 %0, i1 %4)
  %7 = nvvm.vote.sync ballot %x, %pred -> i32
  // CHECK-NEXT: @llvm.nvvm.vote.uni.sync(i32 %0, i1 %4)
  %8 = nvvm.vote.sync uni %x, %pred -> i1
  // CHECK-NEXT: @llvm.nvvm.match.any.sync.i32(i32 %0, i32 %0)
  %9 = nvvm.match.sync any %x, %x : i32 -> i32
  // CHECK-NEXT: @llvm.nvvm.match.any.sync.i64(i32 %0, i64 %3)
  %10 = nvvm.match.sync any %x, %long : i64 -> i32
  // CHECK-NEXT: @llvm.nvvm.match.all.sync.i32p(i32 %0, i32 %0)
  %11 = nvvm.match.sync all %x, %x : i32 -> !llvm.struct<(i32, i1)>
  // CHECK-NEXT: @llvm.nvvm.match.all.sync.i64p(i32 %0, i64 %3)
  %12 = nvvm.match.sync all %x, %long : i64 -> !llvm.struct<(i32, i1)>
  // CHECK-NEXT: @llvm.nvvm.redux.sync.add(i32 %0, i32 %1)
  %13 = nvvm.redux.sync add %x, %y : i32 -> i32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.and(i32 %0, i32 %1)
  %14 = nvvm.redux.sync and %x, %y : i32 -> i32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.max(i32 %0, i32 %1)
  %15 = nvvm.redux.sync max %x, %y : i32 -> i32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.min(i32 %0, i32 %1)
  %16 = nvvm.redux.sync min %x, %y : i32 -> i32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.or(i32 %0, i32 %1)
  %17 = nvvm.redux.sync or %x, %y : i32 -> i32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.umax(i32 %0, i32 %1)
  %18 = nvvm.redux.sync umax %x, %y : i32 -> i32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.umin(i32 %0, i32 %1)
  %19 = nvvm.redux.sync umin %x, %y : i32 -> i32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.xor(i32 %0, i32 %1)
  %20 = nvvm.redux.sync xor %x, %y : i32 -> i32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.fmin.abs.NaN(float %2, i32 %1)
  %21 = nvvm.redux.sync fmin %f, %y {abs = true, nan = true} : f32 -> f32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.fmax(float %2, i32 %1)
  %22 = nvvm.redux.sync fmax %f, %y : f32 -> f32
  // CHECK-NEXT: @llvm.nvvm.elect.sync(i32 -1)
  // CHECK-NEXT: extractvalue { i32, i1 } %28, 1
  %23 = nvvm.elect.sync -> i1
  llvm.return
}

// CHECK-LABEL: @barriers(
llvm.func @barriers(%x: i32, %y: i32, %ptr: !llvm.ptr) {
  %size = llvm.mlir.constant(128 : i32) : i32
  // CHECK-NEXT: @llvm.nvvm.barrier.cta.sync.aligned.count(i32 %0, i32 %1)
  nvvm.barrier id = %x number_of_threads = %y
  // CHECK-NEXT: icmp ne i32 %0, 0
  // CHECK-NEXT: @llvm.nvvm.barrier.cta.red.and.aligned.all(i32 0, i1 %4)
  // CHECK-NEXT: zext i1 %5 to i32
  %1 = nvvm.barrier #nvvm.reduction<and> %x -> i32
  // CHECK-NEXT: icmp ne i32 %0, 0
  // CHECK-NEXT: @llvm.nvvm.barrier.cta.red.or.aligned.all(i32 0, i1 %7)
  // CHECK-NEXT: zext i1 %8 to i32
  %2 = nvvm.barrier #nvvm.reduction<or> %x -> i32
  // CHECK-NEXT: icmp ne i32 %0, 0
  // CHECK-NEXT: @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %10)
  %3 = nvvm.barrier #nvvm.reduction<popc> %x -> i32
  // CHECK-NEXT: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  nvvm.barrier0
  // CHECK-NEXT: @llvm.nvvm.barrier.cluster.arrive.aligned()
  nvvm.cluster.arrive {aligned}
  // CHECK-NEXT: @llvm.nvvm.barrier.cluster.arrive.relaxed()
  nvvm.cluster.arrive.relaxed
  // CHECK-NEXT: @llvm.nvvm.barrier.cluster.wait()
  nvvm.cluster.wait
  // CHECK-NEXT: @llvm.nvvm.membar.cta()
  nvvm.memory.barrier #nvvm.mem_scope<cta>
  // CHECK-NEXT: @llvm.nvvm.fence.sc.cluster()
  nvvm.memory.barrier #nvvm.mem_scope<cluster>
  // CHECK-NEXT: @llvm.nvvm.membar.gl()
  nvvm.memory.barrier #nvvm.mem_scope<gpu>
  // CHECK-NEXT: @llvm.nvvm.membar.sys()
  nvvm.memory.barrier #nvvm.mem_scope<sys>
  // CHECK-NEXT: @llvm.nvvm.fence.sc.cluster()
  nvvm.fence.sc.cluster
  // CHECK-NEXT: @llvm.nvvm.fence.mbarrier_init.release.cluster()
  nvvm.fence.mbarrier.init
  // CHECK-NEXT: @llvm.nvvm.fence.proxy.alias()
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<alias>}
  // CHECK-NEXT: @llvm.nvvm.fence.proxy.async.global()
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.global>}
  // CHECK-NEXT: @llvm.nvvm.fence.proxy.async.shared_cta()
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cta>}
  // CHECK-NEXT: @llvm.nvvm.fence.proxy.async.shared_cluster()
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cluster>}
  // CHECK-NEXT: @llvm.nvvm.fence.proxy.tensormap_generic.acquire.cta(ptr %2, i32 128)
  nvvm.fence.proxy.acquire #nvvm.mem_scope<cta> %ptr, %size to_proxy = #nvvm.proxy_kind<tensormap>
  // CHECK-NEXT: @llvm.nvvm.fence.proxy.tensormap_generic.acquire.cluster(ptr %2, i32 128)
  nvvm.fence.proxy.acquire #nvvm.mem_scope<cluster> %ptr, %size
  // CHECK-NEXT: @llvm.nvvm.fence.proxy.tensormap_generic.acquire.gpu(ptr %2, i32 128)
  nvvm.fence.proxy.acquire #nvvm.mem_scope<gpu> %ptr, %size
  // CHECK-NEXT: @llvm.nvvm.fence.proxy.tensormap_generic.acquire.sys(ptr %2, i32 128)
  nvvm.fence.proxy.acquire #nvvm.mem_scope<sys> %ptr, %size
  // CHECK-NEXT: @llvm.nvvm.fence.proxy.tensormap_generic.release.cta()
  nvvm.fence.proxy.release #nvvm.mem_scope<cta> from_proxy = #nvvm.proxy_kind<generic>
  // CHECK-NEXT: @llvm.nvvm.fence.acquire.sync_restrict.space.cluster.scope.cluster()
  nvvm.fence.sync_restrict {order = #nvvm.mem_order<acquire>}
  // CHECK-NEXT: @llvm.nvvm.fence.release.sync_restrict.space.cta.scope.cluster()
  nvvm.fence.sync_restrict {order = #nvvm.mem_order<release>}
  // CHECK-NEXT: @llvm.nvvm.fence.proxy.async_generic.acquire.sync_restrict.space.cluster.scope.cluster()
  nvvm.fence.proxy.sync_restrict {order = #nvvm.mem_order<acquire>}
  llvm.return
}

// CHECK-LABEL: @control(
llvm.func @control(%x: i32, %wide: i128, %mbar: !llvm.ptr<3>, %shared: !llvm.ptr<3>) {
  // CHECK-NEXT: @llvm.nvvm.exit()
  nvvm.exit
  // CHECK-NEXT: @llvm.debugtrap()
  nvvm.breakpoint
  // CHECK-NEXT: @llvm.nvvm.nanosleep(i32 %0)
  nvvm.nanosleep %x
  // CHECK-NEXT: @llvm.nvvm.pm.event.mask(i16 1)
  nvvm.pmevent id = 0
  // CHECK-NEXT: @llvm.nvvm.setmaxnreg.inc.sync.aligned.u32(i32 24)
  nvvm.setmaxregister increase 24
  // CHECK-NEXT: @llvm.nvvm.setmaxnreg.dec.sync.aligned.u32(i32 24)
  nvvm.setmaxregister decrease 24
  // CHECK-NEXT: @llvm.nvvm.griddepcontrol.wait()
  nvvm.griddepcontrol wait
  // CHECK-NEXT: @llvm.nvvm.griddepcontrol.launch.dependents()
  nvvm.griddepcontrol launch_dependents
  // CHECK-NEXT: @llvm.nvvm.clusterlaunchcontrol.try_cancel.async.multicast.shared(ptr addrspace(3) %3, ptr addrspace(3) %2)
  nvvm.clusterlaunchcontrol.try.cancel multicast, %shared, %mbar
  // CHECK-NEXT: @llvm.nvvm.clusterlaunchcontrol.query_cancel.is_canceled(i128 %1)
  %9 = nvvm.clusterlaunchcontrol.query.cancel query = is_canceled, %wide : i1
  // CHECK-NEXT: @llvm.nvvm.clusterlaunchcontrol.query_cancel.get_first_ctaid.x(i128 %1)
  %10 = nvvm.clusterlaunchcontrol.query.cancel query = get_first_cta_id_x, %wide : i32
  // CHECK-NEXT: @llvm.nvvm.clusterlaunchcontrol.query_cancel.get_first_ctaid.z(i128 %1)
  %11 = nvvm.clusterlaunchcontrol.query.cancel query = get_first_cta_id_z, %wide : i32
  llvm.return
}

// CHECK-LABEL: @arithmetic(
llvm.func @arithmetic(%x: i32, %y: i32, %f: f32, %b4: vector<4xi8>, %s2: vector<2xi16>) {
  %one = llvm.mlir.constant(1 : i32) : i32
  // CHECK-NEXT: @llvm.nvvm.rcp.approx.ftz.f(float %2)
  %0 = nvvm.rcp.approx.ftz.f %f : f32
  // CHECK-NEXT: @llvm.nvvm.prmt.f4e(i32 %1, i32 1, i32 %0)
  %1 = nvvm.prmt #nvvm.permute_mode<f4e> %x, %y, %one : i32
  // CHECK-NEXT: @llvm.nvvm.prmt.b4e(i32 %1, i32 1, i32 %0)
  %2 = nvvm.prmt #nvvm.permute_mode<b4e> %x, %y, %one : i32
  // CHECK-NEXT: @llvm.nvvm.prmt.rc8(i32 %1, i32 %0)
  %3 = nvvm.prmt #nvvm.permute_mode<rc8> %x, %y : i32
  // CHECK-NEXT: @llvm.nvvm.prmt.ecl(i32 %1, i32 %0)
  %4 = nvvm.prmt #nvvm.permute_mode<ecl> %x, %y : i32
  // CHECK-NEXT: @llvm.nvvm.prmt.ecr(i32 %1, i32 %0)
  %5 = nvvm.prmt #nvvm.permute_mode<ecr> %x, %y : i32
  // CHECK-NEXT: @llvm.nvvm.prmt.rc16(i32 %1, i32 %0)
  %6 = nvvm.prmt #nvvm.permute_mode<rc16> %x, %y : i32
  // CHECK-NEXT: bitcast <4 x i8> %3 to i32
  // CHECK-NEXT: bitcast <4 x i8> %3 to i32
  // CHECK-NEXT: @llvm.nvvm.idp4a.s.s(i32 %13, i32 %14, i32 %0)
  %7 = nvvm.dot.accumulate.4way %b4 <signed>, %b4 <signed>, %x : vector<4xi8>, vector<4xi8>
  // CHECK-NEXT: bitcast <2 x i16> %4 to i32
  // CHECK-NEXT: bitcast <4 x i8> %3 to i32
  // CHECK-NEXT: @llvm.nvvm.idp2a.s.s(i32 %16, i32 %17, i1 true, i32 %0)
  %8 = nvvm.dot.accumulate.2way %s2 <signed>, %b4 <signed>, %x {b_hi = true} : vector<2xi16>, vector<4xi8>
  // CHECK-NEXT: bitcast <2 x i16> %4 to i32
  // CHECK-NEXT: bitcast <4 x i8> %3 to i32
  // CHECK-NEXT: @llvm.nvvm.idp2a.s.s(i32 %19, i32 %20, i1 false, i32 %0)
  %9 = nvvm.dot.accumulate.2way %s2 <signed>, %b4 <signed>, %x {b_hi = false} : vector<2xi16>, vector<4xi8>
  llvm.return
}
