// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR 22 keeps both bounds, which ptxas refuses, and has these fragments wrong.

// CHECK: @both() #0
llvm.func @both() attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128>, nvvm.reqntid = array<i32: 8, 8>} { llvm.return }

llvm.func @fragments(%p: !llvm.ptr, %x: i32, %c: f32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  // CHECK: call { float, float, float, float } @llvm.nvvm.mma.sp.ordered.metadata.m16n8k64.row.col.kind.f8f6f4.f32.e2m1.e4m3.f32(
  %0 = nvvm.mma.sp.sync A[%x, %x, %x, %x] B[%x, %x, %x, %x] C[%c, %c, %c, %c] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e4m3>, orderedMetadata} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  // CHECK-NEXT: %[[REGISTER:.*]] = call i32 @llvm.nvvm.wmma.m8n32k16.load.a.row.stride.s8.p0(
  // CHECK-NEXT: insertvalue { i32 } poison, i32 %[[REGISTER]], 0
  %1 = nvvm.wmma.load %p, %x {m = 8 : i32, n = 32 : i32, k = 16 : i32, layout = #nvvm.mma_layout<row>, eltype = #nvvm.mma_type<s8>, frag = #nvvm.mma_frag<a>} : (!llvm.ptr) -> !llvm.struct<(i32)>
  llvm.return
}

// CHECK: attributes #0 = { "nvvm.reqntid"="8,8" }
