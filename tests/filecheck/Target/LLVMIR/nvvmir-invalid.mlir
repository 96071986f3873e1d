// RUN: xgpu-translate --mlir-to-llvmir %s --split-input-file --verify-diagnostics
// UNSUPPORTED: mlir-oracle
// MLIR 22 drops these attributes and predicates, or crashes, or prints invalid LLVM IR.

// expected-error @below {{unknown attribute 'nvvm.maxntids'}}
llvm.func @f() attributes {nvvm.maxntids = array<i32: 32>} { llvm.return }

// -----

// expected-error @below {{'nvvm.reqntid' requires 256 threads, but 'nvvm.maxntid' allows 128}}
llvm.func @f() attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128>, nvvm.reqntid = array<i32: 16, 16>} { llvm.return }

// -----

// expected-error @below {{'nvvm.maxntid' has a size below 1}}
llvm.func @f() attributes {nvvm.kernel, nvvm.maxntid = array<i32: 32, 0>} { llvm.return }

// -----

// expected-error @below {{'nvvm.maxnreg' must be an unsigned 32-bit number}}
llvm.func @f() attributes {nvvm.kernel, nvvm.maxnreg = -1} { llvm.return }

// -----

llvm.func @f() {
  // expected-error @below {{gives i64, not i32}}
  %0 = nvvm.read.ptx.sreg.clock64 : i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{a range of i64 for an i32 register}}
  %0 = nvvm.read.ptx.sreg.tid.x range <i64, 0, 8> : i32
  llvm.return
}

// -----

llvm.func @f(%a: !llvm.ptr, %x: i32, %p: i1) {
  // expected-error @below {{no intrinsic for this 'nvvm.mbarrier.init'}}
  nvvm.mbarrier.init %a, %x, predicate = %p : !llvm.ptr, i32, i1
  llvm.return
}

// -----

llvm.func @f(%a: !llvm.ptr, %x: i32, %p: i1) {
  // expected-error @below {{no intrinsic for this 'nvvm.mbarrier.arrive.expect_tx'}}
  nvvm.mbarrier.arrive.expect_tx %a, %x, predicate = %p : !llvm.ptr, i32, i1
  llvm.return
}

// -----

llvm.func @f(%a: !llvm.ptr, %p: i1) {
  // expected-error @below {{no intrinsic for this 'nvvm.prefetch'}}
  nvvm.prefetch tensormap, %a, predicate = %p : !llvm.ptr, i1
  llvm.return
}

// -----

llvm.func @f(%a: !llvm.ptr<1>) {
  // expected-error @below {{not !llvm.ptr<1>}}
  nvvm.tcgen05.commit %a : !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @f(%t: !llvm.ptr<6>, %l: i64, %x: i32, %p: i1) {
  // expected-error @below {{cannot scale D in a product of kind i8}}
  nvvm.tcgen05.mma %t, %l, %l, %x, %p scale = %l {kind = #nvvm.tcgen05_mma_kind<i8>, ctaGroup = #nvvm.cta_group<cta_1>} : (!llvm.ptr<6>, i64, i64, i32, i1, i64)
  llvm.return
}

// -----

llvm.func @f(%x: i32, %c: i32) {
  // expected-error @below {{cannot multiply s8 by s4}}
  %0 = nvvm.mma.sp.sync A[%x, %x, %x, %x] B[%x, %x, %x, %x] C[%c, %c, %c, %c] sparseMetadata[%x] selector[%x] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s4>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %c: f32) {
  // expected-error @below {{needs 4 x i32 as A and as B}}
  %0 = nvvm.mma.sp.sync A[%x, %x] B[%x, %x] C[%c, %c, %c, %c] sparseMetadata[%x] selector[%x] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e4m3>, multiplicandBPtxType = #nvvm.mma_type<e4m3>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %c: f32) {
  // expected-error @below {{needs 'orderedMetadata' with these element types}}
  %0 = nvvm.mma.sp.sync A[%x, %x, %x, %x] B[%x, %x, %x, %x] C[%c, %c, %c, %c] sparseMetadata[%x] selector[%x] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e4m3>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %c: f32) {
  // expected-error @below {{cannot saturate a product of e4m3}}
  %0 = nvvm.mma.sp.sync A[%x, %x, %x, %x] B[%x, %x, %x, %x] C[%c, %c, %c, %c] sparseMetadata[%x] selector[%x] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e4m3>, multiplicandBPtxType = #nvvm.mma_type<e4m3>, intOverflowBehavior = #nvvm.mma_int_overflow<satfinite>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{needs 'xor_popc' or 'and_popc'}}
  %0 = nvvm.mma.sync A[%x] B[%x] C[%x, %x] {shape = #nvvm.shape<m = 8, n = 8, k = 128>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, multiplicandAPtxType = #nvvm.mma_type<b1>, multiplicandBPtxType = #nvvm.mma_type<b1>, b1Op = #nvvm.mma_b1op<none>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  llvm.return
}

// -----

llvm.func @f(%h: vector<2xf16>, %f: f32) {
  // expected-error @below {{cannot add f32 to give f16}}
  %0 = nvvm.mma.sync A[%h, %h] B[%h, %h] C[%f, %f, %f, %f, %f, %f, %f, %f] {shape = #nvvm.shape<m = 8, n = 8, k = 4>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (vector<2xf16>, vector<2xf16>, f32) -> !llvm.struct<(vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %s: i16, %f: f32) {
  // expected-error @below {{takes 4 x i32, 2 x i32 and 4 x f32}}
  %0 = nvvm.mma.block_scale A[%x] B[%x] C[%f] scaleA[%x, %s, %s] scaleB[%x, %s, %s] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, kind = #nvvm.block_scale_kind<mxf4>, scaleVecSize = #nvvm.scale_vec_size<x2>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>} : (i32, i32, f32) -> !llvm.struct<(f32)>
  llvm.return
}
