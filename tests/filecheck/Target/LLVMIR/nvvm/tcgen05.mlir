// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK-LABEL: @tcgen05(
llvm.func @tcgen05(%x: i32, %long: i64, %short: i16, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>, %tmem: !llvm.ptr<6>) {
  %two = llvm.mlir.constant(2 : i64) : i64
  // CHECK-NEXT: @llvm.nvvm.tcgen05.alloc.cg1(ptr %3, i32 %0)
  nvvm.tcgen05.alloc %ptr, %x : !llvm.ptr, i32
  // CHECK-NEXT: @llvm.nvvm.tcgen05.alloc.shared.cg2(ptr addrspace(3) %4, i32 %0)
  nvvm.tcgen05.alloc %shared, %x {group = #nvvm.cta_group<cta_2>} : !llvm.ptr<3>, i32
  // CHECK-NEXT: @llvm.nvvm.tcgen05.dealloc.cg1(ptr addrspace(6) %5, i32 %0)
  nvvm.tcgen05.dealloc %tmem, %x : !llvm.ptr<6>, i32
  // CHECK-NEXT: @llvm.nvvm.tcgen05.relinq.alloc.permit.cg1()
  nvvm.tcgen05.relinquish_alloc_permit
  // CHECK-NEXT: @llvm.nvvm.tcgen05.commit.mc.cg1(ptr %3, i16 %2)
  nvvm.tcgen05.commit %ptr, multicast_mask = %short : !llvm.ptr, i16
  // CHECK-NEXT: @llvm.nvvm.tcgen05.shift.down.cg1(ptr addrspace(6) %5)
  nvvm.tcgen05.shift %tmem : !llvm.ptr<6>
  // CHECK-NEXT: @llvm.nvvm.tcgen05.fence.before.thread.sync()
  nvvm.tcgen05.fence <before>
  // CHECK-NEXT: @llvm.nvvm.tcgen05.fence.after.thread.sync()
  nvvm.tcgen05.fence <after>
  // CHECK-NEXT: @llvm.nvvm.tcgen05.wait.ld()
  nvvm.tcgen05.wait <load>
  // CHECK-NEXT: @llvm.nvvm.tcgen05.wait.st()
  nvvm.tcgen05.wait <store>
  // CHECK-NEXT: @llvm.nvvm.tcgen05.cp.128x256b.b6x16_p32.cg2(ptr addrspace(6) %5, i64 %1)
  nvvm.tcgen05.cp %tmem, %long {shape = #nvvm.tcgen05_cp_shape<shape_128x256b>, multicast = #nvvm.tcgen05_cp_multicast<none>, srcFormat = #nvvm.tcgen05_cp_src_fmt<b6x16_p32>, group = #nvvm.cta_group<cta_2>}
  // CHECK-NEXT: @llvm.nvvm.tcgen05.cp.128x128b.cg1(ptr addrspace(6) %5, i64 %1)
  nvvm.tcgen05.cp %tmem, %long {shape = #nvvm.tcgen05_cp_shape<shape_128x128b>, multicast = #nvvm.tcgen05_cp_multicast<none>}
  // CHECK-NEXT: @llvm.nvvm.tcgen05.cp.64x128b_warpx2_02_13.cg1(ptr addrspace(6) %5, i64 %1)
  nvvm.tcgen05.cp %tmem, %long {shape = #nvvm.tcgen05_cp_shape<shape_64x128b>, multicast = #nvvm.tcgen05_cp_multicast<warpx2_02_13>}
  // CHECK-NEXT: @llvm.nvvm.tcgen05.cp.64x128b_warpx2_01_23.cg1(ptr addrspace(6) %5, i64 %1)
  nvvm.tcgen05.cp %tmem, %long {shape = #nvvm.tcgen05_cp_shape<shape_64x128b>, multicast = #nvvm.tcgen05_cp_multicast<warpx2_01_23>}
  // CHECK-NEXT: @llvm.nvvm.tcgen05.cp.32x128b_warpx4.cg1(ptr addrspace(6) %5, i64 %1)
  nvvm.tcgen05.cp %tmem, %long {shape = #nvvm.tcgen05_cp_shape<shape_32x128b>, multicast = #nvvm.tcgen05_cp_multicast<warpx4>}
  // CHECK-NEXT: @llvm.nvvm.tcgen05.ld.16x128b.x2(ptr addrspace(6) %5, i1 false)
  %15 = nvvm.tcgen05.ld %tmem {shape = #nvvm.tcgen05_ldst_shape<shape_16x128b>} : vector<4xi32>
  // CHECK-NEXT: @llvm.nvvm.tcgen05.ld.16x128b.x64(ptr addrspace(6) %5, i1 false)
  %16 = nvvm.tcgen05.ld %tmem {shape = #nvvm.tcgen05_ldst_shape<shape_16x128b>} : vector<128xi32>
  // CHECK-NEXT: @llvm.nvvm.tcgen05.ld.16x256b.x32(ptr addrspace(6) %5, i1 false)
  %17 = nvvm.tcgen05.ld %tmem {shape = #nvvm.tcgen05_ldst_shape<shape_16x256b>} : vector<128xi32>
  // CHECK-NEXT: @llvm.nvvm.tcgen05.ld.32x32b.x4(ptr addrspace(6) %5, i1 false)
  %18 = nvvm.tcgen05.ld %tmem {shape = #nvvm.tcgen05_ldst_shape<shape_32x32b>} : vector<4xi32>
  // CHECK-NEXT: @llvm.nvvm.tcgen05.ld.16x64b.x1(ptr addrspace(6) %5, i1 true)
  %19 = nvvm.tcgen05.ld %tmem pack {shape = #nvvm.tcgen05_ldst_shape<shape_16x64b>} : i32
  // CHECK-NEXT: @llvm.nvvm.tcgen05.ld.16x32bx2.x128(ptr addrspace(6) %5, i64 2, i1 false)
  %20 = nvvm.tcgen05.ld %tmem, %two {shape = #nvvm.tcgen05_ldst_shape<shape_16x32bx2>} : vector<128xi32>
  // CHECK-NEXT: @llvm.nvvm.tcgen05.st.16x64b.x1(ptr addrspace(6) %5, i32 %0, i1 true)
  nvvm.tcgen05.st %tmem, %x unpack {shape = #nvvm.tcgen05_ldst_shape<shape_16x64b>} : i32
  llvm.return
}

// CHECK-LABEL: @tcgen05_mma(
llvm.func @tcgen05_mma(%x: i32, %y: i32, %long: i64, %desc: i64, %pred: i1, %byte: i8, %x4: vector<4xi32>, %x8: vector<8xi32>, %tmem2: !llvm.ptr<6>, %tmem: !llvm.ptr<6>) {
  %two = llvm.mlir.constant(2 : i64) : i64
  // CHECK-NEXT: and i32 %0, 16383
  // CHECK-NEXT: zext i32 %11 to i64
  // CHECK-NEXT: shl i64 %12, 0
  // CHECK-NEXT: or i64 0, %13
  // CHECK-NEXT: and i32 %1, 16383
  // CHECK-NEXT: zext i32 %15 to i64
  // CHECK-NEXT: shl i64 %16, 16
  // CHECK-NEXT: or i64 %14, %17
  // CHECK-NEXT: and i32 %0, 16383
  // CHECK-NEXT: zext i32 %19 to i64
  // CHECK-NEXT: shl i64 %20, 32
  // CHECK-NEXT: or i64 %18, %21
  // CHECK-NEXT: or i64 %22, 70368744177664
  // CHECK-NEXT: zext i8 %5 to i32
  // CHECK-NEXT: and i32 %24, 7
  // CHECK-NEXT: zext i32 %25 to i64
  // CHECK-NEXT: shl i64 %26, 49
  // CHECK-NEXT: or i64 %23, %27
  // CHECK-NEXT: zext i1 %4 to i32
  // CHECK-NEXT: and i32 %29, 1
  // CHECK-NEXT: zext i32 %30 to i64
  // CHECK-NEXT: shl i64 %31, 52
  // CHECK-NEXT: or i64 %28, %32
  // CHECK-NEXT: zext i8 %5 to i32
  // CHECK-NEXT: and i32 %34, 7
  // CHECK-NEXT: zext i32 %35 to i64
  // CHECK-NEXT: shl i64 %36, 61
  // CHECK-NEXT: or i64 %33, %37
  %0 = nvvm.tcgen05.mma_smem_desc (%x, %y, %x, %byte, %pred, %byte) : (i32, i32, i32, i8, i1, i8) -> i64
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.tensor.scale_d.disable_output_lane.cg1.ashift(ptr addrspace(6) %9, ptr addrspace(6) %8, i64 %2, i32 %0, i1 %4, i64 2, <4 x i32> %6, i32 0, i32 1)
  nvvm.tcgen05.mma %tmem, %tmem2, %long, %x, %pred scale = %two mask = %x4 {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, aShift} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, i64, vector<4xi32>)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.shared.disable_output_lane.cg2(ptr addrspace(6) %9, i64 %3, i64 %2, i32 %0, i1 %4, <8 x i32> %7, i32 0, i32 1)
  nvvm.tcgen05.mma %tmem, %desc, %long, %x, %pred mask = %x8 {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_2>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>} : (!llvm.ptr<6>, i64, i64, i32, i1, vector<8xi32>)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.tensor.mxf8f6f4.block_scale.block32(ptr addrspace(6) %9, ptr addrspace(6) %8, i64 %2, i32 %0, i1 %4, ptr addrspace(6) %9, ptr addrspace(6) %8, i32 1, i32 1)
  nvvm.tcgen05.mma.block_scale %tmem, %tmem2, %long, %x, %pred, %tmem, %tmem2 {kind = #nvvm.block_scale_kind<mxf8f6f4>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, blockScale = #nvvm.tcgen05_mma_block_scale<block32>} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.tensor.mxf4.block_scale(ptr addrspace(6) %9, ptr addrspace(6) %8, i64 %2, i32 %0, i1 %4, ptr addrspace(6) %9, ptr addrspace(6) %8, i32 1, i32 1)
  nvvm.tcgen05.mma.block_scale %tmem, %tmem2, %long, %x, %pred, %tmem, %tmem2 {kind = #nvvm.block_scale_kind<mxf4>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, blockScale = #nvvm.tcgen05_mma_block_scale<default>} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.shared.mxf4nvf4.block_scale.block16(ptr addrspace(6) %9, i64 %3, i64 %2, i32 %0, i1 %4, ptr addrspace(6) %9, ptr addrspace(6) %8, i32 1, i32 1)
  nvvm.tcgen05.mma.block_scale %tmem, %desc, %long, %x, %pred, %tmem, %tmem2 {kind = #nvvm.block_scale_kind<mxf4nvf4>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, blockScale = #nvvm.tcgen05_mma_block_scale<block16>} : (!llvm.ptr<6>, i64, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.ws.tensor.zero_col_mask(ptr addrspace(6) %9, ptr addrspace(6) %8, i64 %2, i32 %0, i1 %4, i64 %3, i32 0, i32 2, i32 1)
  nvvm.tcgen05.mma.ws %tmem, %tmem2, %long, %x, %pred, %desc {kind = #nvvm.tcgen05_mma_kind<f16>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, collectorBBuffer = #nvvm.tcgen05_mma_collectorb<b2>} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, i64)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.ws.shared(ptr addrspace(6) %9, i64 %3, i64 %2, i32 %0, i1 %4, i32 0, i32 0, i32 1)
  nvvm.tcgen05.mma.ws %tmem, %desc, %long, %x, %pred {kind = #nvvm.tcgen05_mma_kind<f16>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>} : (!llvm.ptr<6>, i64, i64, i32, i1)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.sp.tensor.scale_d.disable_output_lane.cg1.ashift(ptr addrspace(6) %9, ptr addrspace(6) %8, i64 %2, i32 %0, i1 %4, ptr addrspace(6) %9, i64 2, <4 x i32> %6, i32 0, i32 1)
  nvvm.tcgen05.mma.sp %tmem, %tmem2, %long, %x, %pred, %tmem scale = %two mask = %x4 {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, aShift} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, !llvm.ptr<6>, i64, vector<4xi32>)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.sp.shared.disable_output_lane.cg2(ptr addrspace(6) %9, i64 %3, i64 %2, i32 %0, i1 %4, ptr addrspace(6) %9, <8 x i32> %7, i32 0, i32 1)
  nvvm.tcgen05.mma.sp %tmem, %desc, %long, %x, %pred, %tmem mask = %x8 {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_2>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>} : (!llvm.ptr<6>, i64, i64, i32, i1, !llvm.ptr<6>, vector<8xi32>)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.sp.tensor.mxf8f6f4.block_scale.block32(ptr addrspace(6) %9, ptr addrspace(6) %8, i64 %2, i32 %0, i1 %4, ptr addrspace(6) %9, ptr addrspace(6) %9, ptr addrspace(6) %8, i32 1, i32 1)
  nvvm.tcgen05.mma.sp.block_scale %tmem, %tmem2, %long, %x, %pred, %tmem, %tmem, %tmem2 {kind = #nvvm.block_scale_kind<mxf8f6f4>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, blockScale = #nvvm.tcgen05_mma_block_scale<block32>} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>, !llvm.ptr<6>)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.sp.tensor.mxf4.block_scale(ptr addrspace(6) %9, ptr addrspace(6) %8, i64 %2, i32 %0, i1 %4, ptr addrspace(6) %9, ptr addrspace(6) %9, ptr addrspace(6) %8, i32 1, i32 1)
  nvvm.tcgen05.mma.sp.block_scale %tmem, %tmem2, %long, %x, %pred, %tmem, %tmem, %tmem2 {kind = #nvvm.block_scale_kind<mxf4>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, blockScale = #nvvm.tcgen05_mma_block_scale<default>} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>, !llvm.ptr<6>)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.sp.shared.mxf4nvf4.block_scale.block16(ptr addrspace(6) %9, i64 %3, i64 %2, i32 %0, i1 %4, ptr addrspace(6) %9, ptr addrspace(6) %9, ptr addrspace(6) %8, i32 1, i32 1)
  nvvm.tcgen05.mma.sp.block_scale %tmem, %desc, %long, %x, %pred, %tmem, %tmem, %tmem2 {kind = #nvvm.block_scale_kind<mxf4nvf4>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, blockScale = #nvvm.tcgen05_mma_block_scale<block16>} : (!llvm.ptr<6>, i64, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>, !llvm.ptr<6>)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.ws.sp.tensor.zero_col_mask(ptr addrspace(6) %9, ptr addrspace(6) %8, i64 %2, i32 %0, i1 %4, ptr addrspace(6) %9, i64 %3, i32 0, i32 2, i32 1)
  nvvm.tcgen05.mma.ws.sp %tmem, %tmem2, %long, %x, %pred, %tmem, %desc {kind = #nvvm.tcgen05_mma_kind<f16>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, collectorBBuffer = #nvvm.tcgen05_mma_collectorb<b2>} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, !llvm.ptr<6>, i64)
  // CHECK-NEXT: @llvm.nvvm.tcgen05.mma.ws.sp.shared(ptr addrspace(6) %9, i64 %3, i64 %2, i32 %0, i1 %4, ptr addrspace(6) %9, i32 0, i32 0, i32 1)
  nvvm.tcgen05.mma.ws.sp %tmem, %desc, %long, %x, %pred, %tmem {kind = #nvvm.tcgen05_mma_kind<f16>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>} : (!llvm.ptr<6>, i64, i64, i32, i1, !llvm.ptr<6>)
  llvm.return
}
