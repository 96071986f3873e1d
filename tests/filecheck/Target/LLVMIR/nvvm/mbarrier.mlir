// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK-LABEL: @mbarrier(
llvm.func @mbarrier(%x: i32, %y: i32, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>, %cluster: !llvm.ptr<7>) {
  // CHECK-NEXT: @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) %3, i32 %0)
  nvvm.mbarrier.init %shared, %x : !llvm.ptr<3>, i32
  // CHECK-NEXT: @llvm.nvvm.mbarrier.inval(ptr %2)
  nvvm.mbarrier.inval %ptr : !llvm.ptr
  // CHECK-NEXT: @llvm.nvvm.cp.async.mbarrier.arrive.noinc(ptr %2)
  nvvm.cp.async.mbarrier.arrive %ptr {noinc = true} : !llvm.ptr
  // CHECK-NEXT: @llvm.nvvm.mbarrier.expect.tx.scope.cta.space.cluster(ptr addrspace(7) %4, i32 %0)
  nvvm.mbarrier.expect_tx %cluster, %x {scope = #nvvm.mem_scope<cta>} : !llvm.ptr<7>, i32
  // CHECK-NEXT: @llvm.nvvm.mbarrier.complete.tx.scope.cta.space.cta(ptr addrspace(3) %3, i32 %0)
  nvvm.mbarrier.complete_tx %shared, %x {scope = #nvvm.mem_scope<cta>} : !llvm.ptr<3>, i32
  // CHECK-NEXT: @llvm.nvvm.mbarrier.arrive.noComplete.shared(ptr addrspace(3) %3, i32 %0)
  %5 = nvvm.mbarrier.arrive.nocomplete %shared, %x : !llvm.ptr<3>, i32 -> i64
  // CHECK-NEXT: @llvm.nvvm.mbarrier.arrive.drop.noComplete(ptr %2, i32 %0)
  %6 = nvvm.mbarrier.arrive_drop.nocomplete %ptr, %x : !llvm.ptr, i32 -> i64
  // CHECK-NEXT: addrspacecast ptr %2 to ptr addrspace(3)
  // CHECK-NEXT: @llvm.nvvm.mbarrier.arrive.shared(ptr addrspace(3) %8)
  %7 = nvvm.mbarrier.arrive %ptr : !llvm.ptr -> i64
  // CHECK-NEXT: addrspacecast ptr %2 to ptr addrspace(3)
  // CHECK-NEXT: @llvm.nvvm.mbarrier.arrive.relaxed.scope.cluster.space.cta(ptr addrspace(3) %10, i32 1)
  %8 = nvvm.mbarrier.arrive %ptr {scope = #nvvm.mem_scope<cluster>, relaxed = true} : !llvm.ptr -> i64
  // CHECK-NEXT: addrspacecast ptr %2 to ptr addrspace(3)
  // CHECK-NEXT: @llvm.nvvm.mbarrier.arrive.drop.scope.cta.space.cta(ptr addrspace(3) %12, i32 1)
  %9 = nvvm.mbarrier.arrive_drop %ptr : !llvm.ptr -> i64
  // CHECK-NEXT: addrspacecast ptr %2 to ptr addrspace(3)
  // CHECK-NEXT: @llvm.nvvm.mbarrier.arrive.expect.tx.relaxed.scope.cluster.space.cta(ptr addrspace(3) %14, i32 %0)
  %10 = nvvm.mbarrier.arrive.expect_tx %ptr, %x {scope = #nvvm.mem_scope<cluster>, relaxed = true} : !llvm.ptr, i32 -> i64
  // CHECK-NEXT: addrspacecast ptr %2 to ptr addrspace(3)
  // CHECK-NEXT: @llvm.nvvm.mbarrier.arrive.drop.expect.tx.scope.cta.space.cta(ptr addrspace(3) %16, i32 %0)
  %11 = nvvm.mbarrier.arrive_drop.expect_tx %ptr, %x : !llvm.ptr, i32 -> i64
  // CHECK-NEXT: addrspacecast ptr %2 to ptr addrspace(3)
  // CHECK-NEXT: @llvm.nvvm.mbarrier.test.wait.parity.relaxed.scope.cluster.space.cta(ptr addrspace(3) %18, i32 %0)
  %12 = nvvm.mbarrier.test.wait %ptr, %x {scope = #nvvm.mem_scope<cluster>, relaxed = true} : !llvm.ptr, i32 -> i1
  // CHECK-NEXT: addrspacecast ptr %2 to ptr addrspace(3)
  // CHECK-NEXT: @llvm.nvvm.mbarrier.try.wait.parity.tl.scope.cta.space.cta(ptr addrspace(3) %20, i32 %0, i32 %1)
  %13 = nvvm.mbarrier.try_wait %ptr, %x, %y : !llvm.ptr, i32, i32 -> i1
  llvm.return
}
