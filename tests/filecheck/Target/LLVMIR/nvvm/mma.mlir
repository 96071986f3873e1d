// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK-LABEL: @wmma(
llvm.func @wmma(%x: i32, %f: f32, %d: f64, %h2: vector<2xf16>, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>) {
  // CHECK-NEXT: @llvm.nvvm.wmma.m16n16k16.load.a.col.stride.f16.p3(ptr addrspace(3) %5, i32 %0)
  %0 = nvvm.wmma.load %shared, %x {m = 16 : i32, n = 16 : i32, k = 16 : i32, layout = #nvvm.mma_layout<col>, eltype = #nvvm.mma_type<f16>, frag = #nvvm.mma_frag<a>} : (!llvm.ptr<3>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>)>
  // CHECK-NEXT: @llvm.nvvm.wmma.m16n16k16.load.a.col.stride.u8.p3(ptr addrspace(3) %5, i32 %0)
  %1 = nvvm.wmma.load %shared, %x {m = 16 : i32, n = 16 : i32, k = 16 : i32, layout = #nvvm.mma_layout<col>, eltype = #nvvm.mma_type<u8>, frag = #nvvm.mma_frag<a>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.wmma.m16n16k16.load.c.col.stride.s32.p3(ptr addrspace(3) %5, i32 %0)
  %2 = nvvm.wmma.load %shared, %x {m = 16 : i32, n = 16 : i32, k = 16 : i32, layout = #nvvm.mma_layout<col>, eltype = #nvvm.mma_type<s32>, frag = #nvvm.mma_frag<c>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32, i32, i32, i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.wmma.m32n8k16.load.c.col.stride.f32.p3(ptr addrspace(3) %5, i32 %0)
  %3 = nvvm.wmma.load %shared, %x {m = 32 : i32, n = 8 : i32, k = 16 : i32, layout = #nvvm.mma_layout<col>, eltype = #nvvm.mma_type<f32>, frag = #nvvm.mma_frag<c>} : (!llvm.ptr<3>) -> !llvm.struct<(f32, f32, f32, f32, f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.wmma.m8n32k16.load.b.col.stride.s8.p3(ptr addrspace(3) %5, i32 %0)
  %4 = nvvm.wmma.load %shared, %x {m = 8 : i32, n = 32 : i32, k = 16 : i32, layout = #nvvm.mma_layout<col>, eltype = #nvvm.mma_type<s8>, frag = #nvvm.mma_frag<b>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.wmma.m16n16k8.load.a.col.stride.tf32.p3(ptr addrspace(3) %5, i32 %0)
  %5 = nvvm.wmma.load %shared, %x {m = 16 : i32, n = 16 : i32, k = 8 : i32, layout = #nvvm.mma_layout<col>, eltype = #nvvm.mma_type<tf32>, frag = #nvvm.mma_frag<a>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.wmma.m8n8k4.load.a.col.stride.f64.p3(ptr addrspace(3) %5, i32 %0)
  %6 = nvvm.wmma.load %shared, %x {m = 8 : i32, n = 8 : i32, k = 4 : i32, layout = #nvvm.mma_layout<col>, eltype = #nvvm.mma_type<f64>, frag = #nvvm.mma_frag<a>} : (!llvm.ptr<3>) -> f64
  // CHECK-NEXT: @llvm.nvvm.wmma.m16n16k16.store.d.row.stride.f16.p1(ptr addrspace(1) %4, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, i32 %0)
  nvvm.wmma.store %global, %x, %h2, %h2, %h2, %h2 {m = 16 : i32, n = 16 : i32, k = 16 : i32, layout = #nvvm.mma_layout<row>, eltype = #nvvm.mma_type<f16>} : !llvm.ptr<1>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>
  // CHECK-NEXT: @llvm.nvvm.wmma.m16n16k16.mma.col.row.f16.f16(<2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3)
  %8 = nvvm.wmma.mma %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2 {m = 16 : i32, n = 16 : i32, k = 16 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<f16>, eltypeB = #nvvm.mma_type<f16>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>)>
  // CHECK-NEXT: @llvm.nvvm.wmma.m16n16k16.mma.col.row.u8(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0)
  %9 = nvvm.wmma.mma %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x {m = 16 : i32, n = 16 : i32, k = 16 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<u8>, eltypeB = #nvvm.mma_type<s32>} : (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32, i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.wmma.m32n8k16.mma.col.row.f32.f32(<2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, <2 x half> %3, float %1, float %1, float %1, float %1, float %1, float %1, float %1, float %1)
  %10 = nvvm.wmma.mma %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %f, %f, %f, %f, %f, %f, %f, %f {m = 32 : i32, n = 8 : i32, k = 16 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<f16>, eltypeB = #nvvm.mma_type<f32>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, f32, f32, f32, f32, f32, f32, f32, f32) -> !llvm.struct<(f32, f32, f32, f32, f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.wmma.m8n32k16.mma.col.row.s8(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0)
  %11 = nvvm.wmma.mma %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x {m = 8 : i32, n = 32 : i32, k = 16 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<s8>, eltypeB = #nvvm.mma_type<s32>} : (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32, i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.wmma.m16n16k8.mma.col.row.tf32(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, float %1, float %1, float %1, float %1, float %1, float %1, float %1, float %1)
  %12 = nvvm.wmma.mma %x, %x, %x, %x, %x, %x, %x, %x, %f, %f, %f, %f, %f, %f, %f, %f {m = 16 : i32, n = 16 : i32, k = 8 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<tf32>, eltypeB = #nvvm.mma_type<f32>} : (i32, i32, i32, i32, i32, i32, i32, i32, f32, f32, f32, f32, f32, f32, f32, f32) -> !llvm.struct<(f32, f32, f32, f32, f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.wmma.m8n8k4.mma.col.row.f64(double %2, double %2, double %2, double %2)
  %13 = nvvm.wmma.mma %d, %d, %d, %d {m = 8 : i32, n = 8 : i32, k = 4 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<f64>, eltypeB = #nvvm.mma_type<f64>} : (f64, f64, f64, f64) -> !llvm.struct<(f64, f64)>
  llvm.return
}

// CHECK-LABEL: @ldmatrix(
llvm.func @ldmatrix(%x: i32, %shared: !llvm.ptr<3>) {
  // CHECK-NEXT: @llvm.nvvm.stmatrix.sync.aligned.m8n8.x1.trans.b16.p3(ptr addrspace(3) %1, i32 %0)
  nvvm.stmatrix %shared, %x {layout = #nvvm.mma_layout<col>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : !llvm.ptr<3>, i32
  // CHECK-NEXT: @llvm.nvvm.stmatrix.sync.aligned.m8n8.x4.b16.p3(ptr addrspace(3) %1, i32 %0, i32 %0, i32 %0, i32 %0)
  nvvm.stmatrix %shared, %x, %x, %x, %x {layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : !llvm.ptr<3>, i32, i32, i32, i32
  // CHECK-NEXT: @llvm.nvvm.stmatrix.sync.aligned.m16n8.x2.trans.b8.p3(ptr addrspace(3) %1, i32 %0, i32 %0)
  nvvm.stmatrix %shared, %x, %x {layout = #nvvm.mma_layout<col>, shape = #nvvm.ld_st_matrix_shape<m = 16, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b8>} : !llvm.ptr<3>, i32, i32
  // CHECK-NEXT: @llvm.nvvm.ldmatrix.sync.aligned.m8n16.x1.b8x16.b6x16_p32.p3(ptr addrspace(3) %1)
  %3 = nvvm.ldmatrix %shared {num = 1 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 16>, eltType = #nvvm.ld_st_matrix_elt_type<b8x16.b6x16_p32>} : (!llvm.ptr<3>) -> i32
  // CHECK-NEXT: @llvm.nvvm.ldmatrix.sync.aligned.m16n16.x1.trans.b8.p3(ptr addrspace(3) %1)
  %4 = nvvm.ldmatrix %shared {num = 1 : i32, layout = #nvvm.mma_layout<col>, shape = #nvvm.ld_st_matrix_shape<m = 16, n = 16>, eltType = #nvvm.ld_st_matrix_elt_type<b8>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32)>
  llvm.return
}

// CHECK-LABEL: @mma(
llvm.func @mma(%x: i32, %y: i32, %f: f32, %d: f64, %h2: vector<2xf16>) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %id = llvm.mlir.constant(0 : i16) : i16
  // CHECK-NEXT: @llvm.nvvm.mma.m8n8k4.row.col.f32.f16(<2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4)
  %0 = nvvm.mma.sync A[%h2, %h2] B[%h2, %h2] C[%h2, %h2, %h2, %h2] {shape = #nvvm.shape<m = 8, n = 8, k = 4>, multiplicandAPtxType = #nvvm.mma_type<f16>, multiplicandBPtxType = #nvvm.mma_type<f16>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(f32, f32, f32, f32, f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.mma.m8n8k4.row.col.f64(double %3, double %3, double %3, double %3)
  %1 = nvvm.mma.sync A[%d] B[%d] C[%d, %d] {shape = #nvvm.shape<m = 8, n = 8, k = 4>, multiplicandAPtxType = #nvvm.mma_type<f64>, multiplicandBPtxType = #nvvm.mma_type<f64>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  // CHECK-NEXT: @llvm.nvvm.mma.m8n8k16.row.col.satfinite.s8.u8(i32 %0, i32 %0, i32 %0, i32 %0)
  %2 = nvvm.mma.sync A[%x] B[%x] C[%x, %x] {shape = #nvvm.shape<m = 8, n = 8, k = 16>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<u8>, intOverflowBehavior = #nvvm.mma_int_overflow<satfinite>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.mma.m8n8k32.row.col.u4.s4(i32 %0, i32 %0, i32 %0, i32 %0)
  %3 = nvvm.mma.sync A[%x] B[%x] C[%x, %x] {shape = #nvvm.shape<m = 8, n = 8, k = 32>, multiplicandAPtxType = #nvvm.mma_type<u4>, multiplicandBPtxType = #nvvm.mma_type<s4>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.mma.xor.popc.m8n8k128.row.col.b1(i32 %0, i32 %0, i32 %0, i32 %0)
  %4 = nvvm.mma.sync A[%x] B[%x] C[%x, %x] {shape = #nvvm.shape<m = 8, n = 8, k = 128>, multiplicandAPtxType = #nvvm.mma_type<b1>, multiplicandBPtxType = #nvvm.mma_type<b1>, b1Op = #nvvm.mma_b1op<xor_popc>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.mma.m16n8k4.row.col.tf32(i32 %0, i32 %0, i32 %0, float %2, float %2, float %2, float %2)
  %5 = nvvm.mma.sync A[%x, %x] B[%x] C[%f, %f, %f, %f] {shape = #nvvm.shape<m = 16, n = 8, k = 4>, multiplicandAPtxType = #nvvm.mma_type<tf32>, multiplicandBPtxType = #nvvm.mma_type<tf32>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.mma.m16n8k8.row.col.bf16(i32 %0, i32 %0, i32 %0, float %2, float %2, float %2, float %2)
  %6 = nvvm.mma.sync A[%x, %x] B[%x] C[%f, %f, %f, %f] {shape = #nvvm.shape<m = 16, n = 8, k = 8>, multiplicandAPtxType = #nvvm.mma_type<bf16>, multiplicandBPtxType = #nvvm.mma_type<bf16>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.mma.m16n8k16.row.col.f16.f16(<2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4)
  %7 = nvvm.mma.sync A[%h2, %h2, %h2, %h2] B[%h2, %h2] C[%h2, %h2] {shape = #nvvm.shape<m = 16, n = 8, k = 16>, multiplicandAPtxType = #nvvm.mma_type<f16>, multiplicandBPtxType = #nvvm.mma_type<f16>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  // CHECK-NEXT: @llvm.nvvm.mma.m16n8k32.row.col.s8(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0)
  %8 = nvvm.mma.sync A[%x, %x, %x, %x] B[%x, %x] C[%x, %x, %x, %x] {shape = #nvvm.shape<m = 16, n = 8, k = 32>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.mma.m16n8k64.row.col.u4.s4(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0)
  %9 = nvvm.mma.sync A[%x, %x, %x, %x] B[%x, %x] C[%x, %x, %x, %x] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<u4>, multiplicandBPtxType = #nvvm.mma_type<s4>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.mma.and.popc.m16n8k128.row.col.b1(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0)
  %10 = nvvm.mma.sync A[%x, %x] B[%x] C[%x, %x, %x, %x] {shape = #nvvm.shape<m = 16, n = 8, k = 128>, multiplicandAPtxType = #nvvm.mma_type<b1>, multiplicandBPtxType = #nvvm.mma_type<b1>, b1Op = #nvvm.mma_b1op<and_popc>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.mma.xor.popc.m16n8k256.row.col.b1(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0)
  %11 = nvvm.mma.sync A[%x, %x, %x, %x] B[%x, %x] C[%x, %x, %x, %x] {shape = #nvvm.shape<m = 16, n = 8, k = 256>, multiplicandAPtxType = #nvvm.mma_type<b1>, multiplicandBPtxType = #nvvm.mma_type<b1>, b1Op = #nvvm.mma_b1op<xor_popc>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.mma.block.scale.m16n8k32.row.col.mxf8f6f4.scale.1x.f32.e4m3.e2m1.f32.ue8m0(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, float %2, float %2, float %2, float %2, i32 %0, i16 0, i16 0, i32 %1, i16 0, i16 0)
  %12 = nvvm.mma.block_scale A[%x, %x, %x, %x] B[%x, %x] C[%f, %f, %f, %f] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 32>, multiplicandAPtxType = #nvvm.mma_type<e4m3>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x1>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf8f6f4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.mma.block.scale.m16n8k64.row.col.mxf4.scale.2x.f32.e2m1.e2m1.f32.ue8m0(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, float %2, float %2, float %2, float %2, i32 %0, i16 0, i16 0, i32 %1, i16 0, i16 0)
  %13 = nvvm.mma.block_scale A[%x, %x, %x, %x] B[%x, %x] C[%f, %f, %f, %f] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x2>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.mma.block.scale.m16n8k64.row.col.mxf4nvf4.scale.4x.f32.e2m1.e2m1.f32.ue4m3(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, float %2, float %2, float %2, float %2, i32 %0, i16 0, i16 0, i32 %1, i16 0, i16 0)
  %14 = nvvm.mma.block_scale A[%x, %x, %x, %x] B[%x, %x] C[%f, %f, %f, %f] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x4>, blockScaleFormat = #nvvm.block_scale_format<ue4m3>, kind = #nvvm.block_scale_kind<mxf4nvf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.mma.sp.m16n8k8.row.col.tf32(i32 %0, i32 %0, i32 %0, i32 %0, float %2, float %2, float %2, float %2, i32 %0, i32 0)
  %15 = nvvm.mma.sp.sync A[%x, %x] B[%x, %x] C[%f, %f, %f, %f] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 8>, multiplicandAPtxType = #nvvm.mma_type<tf32>, multiplicandBPtxType = #nvvm.mma_type<tf32>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.mma.sp.m16n8k16.row.col.f16.f16(<2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, i32 %0, i32 0)
  %16 = nvvm.mma.sp.sync A[%h2, %h2] B[%h2, %h2] C[%h2, %h2] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 16>, multiplicandAPtxType = #nvvm.mma_type<f16>, multiplicandBPtxType = #nvvm.mma_type<f16>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  // CHECK-NEXT: @llvm.nvvm.mma.sp.m16n8k16.row.col.f32.f32(<2 x half> %4, <2 x half> %4, <2 x half> %4, <2 x half> %4, float %2, float %2, float %2, float %2, i32 %0, i32 0)
  %17 = nvvm.mma.sp.sync A[%h2, %h2] B[%h2, %h2] C[%f, %f, %f, %f] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 16>, multiplicandAPtxType = #nvvm.mma_type<f16>, multiplicandBPtxType = #nvvm.mma_type<f16>} : (vector<2xf16>, vector<2xf16>, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.mma.sp.m16n8k16.row.col.bf16(i32 %0, i32 %0, i32 %0, i32 %0, float %2, float %2, float %2, float %2, i32 %0, i32 0)
  %18 = nvvm.mma.sp.sync A[%x, %x] B[%x, %x] C[%f, %f, %f, %f] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 16>, multiplicandAPtxType = #nvvm.mma_type<bf16>, multiplicandBPtxType = #nvvm.mma_type<bf16>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.mma.sp.ordered.metadata.m16n8k32.row.col.satfinite.s8.u8(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 0)
  %19 = nvvm.mma.sp.sync A[%x, %x] B[%x, %x] C[%x, %x, %x, %x] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 32>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<u8>, intOverflowBehavior = #nvvm.mma_int_overflow<satfinite>, orderedMetadata, kind = #nvvm.mma_kind<f8f6f4>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.mma.sp.m16n8k64.row.col.u4.s4(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 0)
  %20 = nvvm.mma.sp.sync A[%x, %x] B[%x, %x] C[%x, %x, %x, %x] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<u4>, multiplicandBPtxType = #nvvm.mma_type<s4>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.mma.sp.m16n8k128.row.col.u4.s4(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 0)
  %21 = nvvm.mma.sp.sync A[%x, %x, %x, %x] B[%x, %x, %x, %x] C[%x, %x, %x, %x] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 128>, multiplicandAPtxType = #nvvm.mma_type<u4>, multiplicandBPtxType = #nvvm.mma_type<s4>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  // CHECK-NEXT: @llvm.nvvm.mma.sp.ordered.metadata.block.scale.m16n8k64.row.col.mxf8f6f4.scale.1x.f32.e4m3.e2m1.f32.ue8m0(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, float %2, float %2, float %2, float %2, i32 %0, i32 0, i32 %0, i16 0, i16 0, i32 %1, i16 0, i16 0)
  %22 = nvvm.mma.sp.block_scale A[%x, %x, %x, %x] B[%x, %x, %x, %x] C[%f, %f, %f, %f] sparseMetadata[%x] selector[%zero] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e4m3>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x1>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf8f6f4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.mma.sp.ordered.metadata.block.scale.m16n8k128.row.col.mxf4.scale.2x.f32.e2m1.e2m1.f32.ue8m0(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, float %2, float %2, float %2, float %2, i32 %0, i32 0, i32 %0, i16 0, i16 0, i32 %1, i16 0, i16 0)
  %23 = nvvm.mma.sp.block_scale A[%x, %x, %x, %x] B[%x, %x, %x, %x] C[%f, %f, %f, %f] sparseMetadata[%x] selector[%zero] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 128>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x2>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-NEXT: @llvm.nvvm.mma.sp.ordered.metadata.block.scale.m16n8k128.row.col.mxf4nvf4.scale.4x.f32.e2m1.e2m1.f32.ue4m3(i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, i32 %0, float %2, float %2, float %2, float %2, i32 %0, i32 0, i32 %0, i16 0, i16 0, i32 %1, i16 0, i16 0)
  %24 = nvvm.mma.sp.block_scale A[%x, %x, %x, %x] B[%x, %x, %x, %x] C[%f, %f, %f, %f] sparseMetadata[%x] selector[%zero] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 128>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x4>, blockScaleFormat = #nvvm.block_scale_format<ue4m3>, kind = #nvvm.block_scale_kind<mxf4nvf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// CHECK-LABEL: @wgmma(
llvm.func @wgmma() {
  // CHECK-NEXT: @llvm.nvvm.wgmma.fence.sync.aligned()
  nvvm.wgmma.fence.aligned
  // CHECK-NEXT: @llvm.nvvm.wgmma.commit_group.sync.aligned()
  nvvm.wgmma.commit.group.sync.aligned
  // CHECK-NEXT: @llvm.nvvm.wgmma.wait_group.sync.aligned(i64 1)
  nvvm.wgmma.wait.group.sync.aligned 1
  llvm.return
}

// CHECK-LABEL: @halves_from_shared_memory(
llvm.func @halves_from_shared_memory(%shared: !llvm.ptr<3>) {
  // CHECK: @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x2.trans.b16.p3(
  %0 = nvvm.ldmatrix %shared {num = 2 : i32, layout = #nvvm.mma_layout<col>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32)>
  llvm.return
}
