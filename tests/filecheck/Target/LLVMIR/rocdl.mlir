// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// One case for each op. The unit tests also compile these for each chip.

// CHECK-LABEL: @arithmetic(
llvm.func @arithmetic(%f32: f32) {
  // CHECK: @llvm.amdgcn.cos.f32({{.*}})
  %0 = rocdl.cos %f32 f32 -> f32
  // CHECK: @llvm.amdgcn.exp2.f32({{.*}})
  %1 = rocdl.exp2 %f32 f32 -> f32
  // CHECK: @llvm.amdgcn.fmed3.f32({{.*}})
  %2 = rocdl.fmed3 %f32, %f32, %f32 : f32
  // CHECK: @llvm.amdgcn.log.f32({{.*}})
  %3 = rocdl.log %f32 f32 -> f32
  // CHECK: @llvm.amdgcn.rcp.f32({{.*}})
  %4 = rocdl.rcp %f32 f32 -> f32
  // CHECK: @llvm.amdgcn.sin.f32({{.*}})
  %5 = rocdl.sin %f32 f32 -> f32
  // CHECK: @llvm.amdgcn.sqrt.f32({{.*}})
  %6 = rocdl.sqrt %f32 f32 -> f32
  // CHECK: @llvm.amdgcn.tanh.f32({{.*}})
  %7 = rocdl.tanh %f32 f32 -> f32
  llvm.return
}

// CHECK-LABEL: @unused_product(
llvm.func @unused_product(%a: f32, %c: vector<4xf32>) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  // CHECK: call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(
  %0 = rocdl.mfma.f32.4x4x1f32 %a, %a, %c, %zero, %zero, %zero : (f32, f32, vector<4xf32>, i32, i32, i32) -> vector<4xi32>
  llvm.return
}

// CHECK-LABEL: @buffers(
llvm.func @buffers(%global: !llvm.ptr<1>, %i16: i16, %i64: i64, %i32: i32, %v4i32: vector<4xi32>,
    %f32: f32, %f64: f64, %rsrc: !llvm.ptr<8>, %lds: !llvm.ptr<3>) {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  %c4 = llvm.mlir.constant(4 : i32) : i32
  // CHECK: @llvm.amdgcn.make.buffer.rsrc.p8.p1({{.*}})
  %0 = rocdl.make.buffer.rsrc %global, %i16, %i64, %i32 : !llvm.ptr<1> to !llvm.ptr<8>
  // CHECK: @llvm.amdgcn.raw.buffer.atomic.cmpswap.i32({{.*}}, i32 0)
  %1 = rocdl.raw.buffer.atomic.cmpswap(%i32, %i32, %v4i32, %i32, %i32, %c0) : i32, vector<4xi32>
  // CHECK: @llvm.amdgcn.raw.buffer.atomic.fadd.f32({{.*}}, i32 0)
  rocdl.raw.buffer.atomic.fadd %f32, %v4i32, %i32, %i32, %c0 : f32
  // CHECK: @llvm.amdgcn.raw.buffer.atomic.fmax.f64({{.*}}, i32 0)
  rocdl.raw.buffer.atomic.fmax %f64, %v4i32, %i32, %i32, %c0 : f64
  // CHECK: @llvm.amdgcn.raw.buffer.atomic.smax.i32({{.*}}, i32 0)
  rocdl.raw.buffer.atomic.smax %i32, %v4i32, %i32, %i32, %c0 : i32
  // CHECK: @llvm.amdgcn.raw.buffer.atomic.umin.i32({{.*}}, i32 0)
  rocdl.raw.buffer.atomic.umin %i32, %v4i32, %i32, %i32, %c0 : i32
  // CHECK: @llvm.amdgcn.raw.buffer.load.i32({{.*}}, i32 0)
  %2 = rocdl.raw.buffer.load %v4i32, %i32, %i32, %c0 : i32
  // CHECK: @llvm.amdgcn.raw.buffer.store.i32({{.*}}, i32 0)
  rocdl.raw.buffer.store %i32, %v4i32, %i32, %i32, %c0 : i32
  // CHECK: @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap.i32({{.*}}, i32 0)
  %3 = rocdl.raw.ptr.buffer.atomic.cmpswap %i32, %i32, %rsrc, %i32, %i32, %c0 : i32
  // CHECK: @llvm.amdgcn.raw.ptr.buffer.atomic.fadd.f32({{.*}}, i32 0)
  rocdl.raw.ptr.buffer.atomic.fadd %f32, %rsrc, %i32, %i32, %c0 : f32
  // CHECK: @llvm.amdgcn.raw.ptr.buffer.atomic.fmax.f64({{.*}}, i32 0)
  rocdl.raw.ptr.buffer.atomic.fmax %f64, %rsrc, %i32, %i32, %c0 : f64
  // CHECK: @llvm.amdgcn.raw.ptr.buffer.atomic.smax.i32({{.*}}, i32 0)
  rocdl.raw.ptr.buffer.atomic.smax %i32, %rsrc, %i32, %i32, %c0 : i32
  // CHECK: @llvm.amdgcn.raw.ptr.buffer.atomic.umin.i32({{.*}}, i32 0)
  rocdl.raw.ptr.buffer.atomic.umin %i32, %rsrc, %i32, %i32, %c0 : i32
  // CHECK: @llvm.amdgcn.raw.ptr.buffer.load.i32({{.*}}, i32 0)
  %4 = rocdl.raw.ptr.buffer.load %rsrc, %i32, %i32, %c0 : i32
  // CHECK: @llvm.amdgcn.raw.ptr.buffer.load.lds({{.*}}, i32 4, {{.*}}, i32 0, i32 0)
  rocdl.raw.ptr.buffer.load.lds %rsrc, %lds, %c4, %i32, %i32, %c0, %c0
  // CHECK: @llvm.amdgcn.raw.ptr.buffer.store.i32({{.*}}, i32 0)
  rocdl.raw.ptr.buffer.store %i32, %rsrc, %i32, %i32, %c0 : i32
  llvm.return
}

// CHECK-LABEL: @conversions(
llvm.func @conversions(%i32: i32, %f32: f32) {
  // CHECK: @llvm.amdgcn.cvt.f32.bf8({{.*}}, i32 1)
  %0 = rocdl.cvt.f32.bf8 %i32[1] : f32
  // CHECK: @llvm.amdgcn.cvt.f32.fp8({{.*}}, i32 1)
  %1 = rocdl.cvt.f32.fp8 %i32[1] : f32
  // CHECK: @llvm.amdgcn.cvt.pk.bf8.f32({{.*}}, i1 true)
  %2 = rocdl.cvt.pk.bf8.f32 %f32, %f32 -> %i32[true] : i32
  // CHECK: @llvm.amdgcn.cvt.pk.f32.bf8({{.*}}, i1 true)
  %3 = rocdl.cvt.pk.f32.bf8 %i32[true] : vector<2xf32>
  // CHECK: @llvm.amdgcn.cvt.pk.f32.fp8({{.*}}, i1 true)
  %4 = rocdl.cvt.pk.f32.fp8 %i32[true] : vector<2xf32>
  // CHECK: @llvm.amdgcn.cvt.pk.fp8.f32({{.*}}, i1 true)
  %5 = rocdl.cvt.pk.fp8.f32 %f32, %f32 -> %i32[true] : i32
  // CHECK: @llvm.amdgcn.cvt.pkrtz({{.*}})
  %6 = rocdl.cvt.pkrtz %f32, %f32 : vector<2xf16>
  // CHECK: @llvm.amdgcn.cvt.sr.bf8.f32({{.*}}, i32 1)
  %7 = rocdl.cvt.sr.bf8.f32 %f32, %i32 -> %i32[1] : i32
  // CHECK: @llvm.amdgcn.cvt.sr.fp8.f32({{.*}}, i32 1)
  %8 = rocdl.cvt.sr.fp8.f32 %f32, %i32 -> %i32[1] : i32
  llvm.return
}

// CHECK-LABEL: @lanes(
llvm.func @lanes(%i1: i1, %i32: i32) {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  // CHECK: @llvm.amdgcn.ballot.i64({{.*}})
  %0 = rocdl.ballot %i1 : i64
  // CHECK: @llvm.amdgcn.ds.bpermute({{.*}})
  %1 = rocdl.ds_bpermute %i32, %i32 : (i32, i32) -> i32
  // CHECK: @llvm.amdgcn.ds.swizzle({{.*}}, i32 0)
  %2 = rocdl.ds_swizzle %i32, %c0 : (i32, i32) -> i32
  // CHECK: @llvm.amdgcn.mbcnt.hi({{.*}})
  %3 = rocdl.mbcnt.hi %i32, %i32 : (i32, i32) -> i32
  // CHECK: @llvm.amdgcn.mbcnt.lo({{.*}})
  %4 = rocdl.mbcnt.lo %i32, %i32 : (i32, i32) -> i32
  // CHECK: @llvm.amdgcn.permlane16.swap({{.*}}, i1 false, i1 true)
  %5 = rocdl.permlane16.swap %i32, %i32, false, true : (i32, i32) -> !llvm.struct<(i32, i32)>
  // CHECK: @llvm.amdgcn.permlane32.swap({{.*}}, i1 false, i1 true)
  %6 = rocdl.permlane32.swap %i32, %i32, false, true : (i32, i32) -> !llvm.struct<(i32, i32)>
  // CHECK: @llvm.amdgcn.permlanex16.i32({{.*}}, i1 false, i1 true)
  %7 = rocdl.permlanex16 %i32, %i32, %i32, %i32, false, true : i32, i32
  // CHECK: @llvm.amdgcn.readfirstlane.i32({{.*}})
  %8 = rocdl.readfirstlane %i32 : i32
  // CHECK: @llvm.amdgcn.readlane.i32({{.*}})
  %9 = rocdl.readlane %i32, %i32 : (i32, i32) -> i32
  // CHECK: @llvm.amdgcn.update.dpp.i32({{.*}}, i32 273, i32 15, i32 7, i1 true)
  %10 = rocdl.update.dpp %i32, %i32 with 273, 15, 7, true : i32
  llvm.return
}

// CHECK-LABEL: @memory(
llvm.func @memory(%global: !llvm.ptr<1>, %lds: !llvm.ptr<3>, %i32: i32, %i64: i64, %flat: !llvm.ptr,
    %v4i32: vector<4xi32>, %v8i32: vector<8xi32>) {
  // CHECK: @llvm.amdgcn.cluster.load.async.to.lds.b8({{.*}}, i32 16, i32 0, {{.*}})
  rocdl.cluster.load.async.to.lds.b8 %global, %lds, 16, 0, %i32 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.cluster.load.async.to.lds.b32({{.*}}, i32 16, i32 0, {{.*}})
  rocdl.cluster.load.async.to.lds.b32 %global, %lds, 16, 0, %i32 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.cluster.load.async.to.lds.b64({{.*}}, i32 16, i32 0, {{.*}})
  rocdl.cluster.load.async.to.lds.b64 %global, %lds, 16, 0, %i32 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.cluster.load.async.to.lds.b128({{.*}}, i32 16, i32 0, {{.*}})
  rocdl.cluster.load.async.to.lds.b128 %global, %lds, 16, 0, %i32 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.ds.atomic.async.barrier.arrive.b64({{.*}})
  rocdl.ds.atomic.async.barrier.arrive.b64 %lds : !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.ds.atomic.barrier.arrive.rtn.b64({{.*}})
  %0 = rocdl.ds.atomic.barrier.arrive.rtn.b64 %lds, %i64 : !llvm.ptr<3>, i64 -> i64
  // CHECK: @llvm.amdgcn.ds.load.tr4.b64.v2i32({{.*}})
  %1 = rocdl.ds.load.tr4.b64 %lds : !llvm.ptr<3> -> vector<2xi32>
  // CHECK: @llvm.amdgcn.ds.load.tr6.b96.v3i32({{.*}})
  %2 = rocdl.ds.load.tr6.b96 %lds : !llvm.ptr<3> -> vector<3xi32>
  // CHECK: @llvm.amdgcn.ds.load.tr8.b64.v2i32({{.*}})
  %3 = rocdl.ds.load.tr8.b64 %lds : !llvm.ptr<3> -> vector<2xi32>
  // CHECK: @llvm.amdgcn.ds.load.tr16.b128.v8f16({{.*}})
  %4 = rocdl.ds.load.tr16.b128 %lds : !llvm.ptr<3> -> vector<8xf16>
  // CHECK: @llvm.amdgcn.ds.read.tr4.b64.v2i32({{.*}})
  %5 = rocdl.ds.read.tr4.b64 %lds : !llvm.ptr<3> -> vector<2xi32>
  // CHECK: @llvm.amdgcn.ds.read.tr6.b96.v3i32({{.*}})
  %6 = rocdl.ds.read.tr6.b96 %lds : !llvm.ptr<3> -> vector<3xi32>
  // CHECK: @llvm.amdgcn.ds.read.tr8.b64.v2i32({{.*}})
  %7 = rocdl.ds.read.tr8.b64 %lds : !llvm.ptr<3> -> vector<2xi32>
  // CHECK: @llvm.amdgcn.ds.read.tr16.b64.v4f16({{.*}})
  %8 = rocdl.ds.read.tr16.b64 %lds : !llvm.ptr<3> -> vector<4xf16>
  // CHECK: @llvm.amdgcn.flat.prefetch({{.*}}, i32 8)
  rocdl.flat.prefetch %flat, scope 8 : !llvm.ptr
  // CHECK: @llvm.amdgcn.global.load.async.to.lds.b8({{.*}}, i32 16, i32 0)
  rocdl.global.load.async.to.lds.b8 %global, %lds, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.global.load.async.to.lds.b32({{.*}}, i32 16, i32 0)
  rocdl.global.load.async.to.lds.b32 %global, %lds, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.global.load.async.to.lds.b64({{.*}}, i32 16, i32 0)
  rocdl.global.load.async.to.lds.b64 %global, %lds, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.global.load.async.to.lds.b128({{.*}}, i32 16, i32 0)
  rocdl.global.load.async.to.lds.b128 %global, %lds, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.global.load.lds({{.*}}, i32 4, i32 16, i32 0)
  rocdl.global.load.lds %global, %lds, 4, 16, 0
  // CHECK: @llvm.amdgcn.global.load.tr4.b64.v2i32({{.*}})
  %9 = rocdl.global.load.tr4.b64 %global : !llvm.ptr<1> -> vector<2xi32>
  // CHECK: @llvm.amdgcn.global.load.tr6.b96.v3i32({{.*}})
  %10 = rocdl.global.load.tr6.b96 %global : !llvm.ptr<1> -> vector<3xi32>
  // CHECK: @llvm.amdgcn.global.load.tr.b64.v2i32({{.*}})
  %11 = rocdl.global.load.tr.b64 %global : !llvm.ptr<1> -> vector<2xi32>
  // CHECK: @llvm.amdgcn.global.load.tr.b128.v8f16({{.*}})
  %12 = rocdl.global.load.tr.b128 %global : !llvm.ptr<1> -> vector<8xf16>
  // CHECK: @llvm.amdgcn.global.prefetch({{.*}}, i32 8)
  rocdl.global.prefetch %global, scope 8 : !llvm.ptr<1>
  // CHECK: @llvm.amdgcn.load.to.lds.p1({{.*}}, i32 4, i32 16, i32 0)
  rocdl.load.to.lds %global, %lds, 4, 16, 0 : !llvm.ptr<1>
  // CHECK: @llvm.amdgcn.tensor.load.to.lds({{.*}}, i32 0)
  rocdl.tensor.load.to.lds %v4i32, %v8i32, %v4i32, %v4i32 cachepolicy 0 : vector<4xi32>, vector<8xi32>
  // CHECK: @llvm.amdgcn.tensor.load.to.lds.d2({{.*}}, i32 0)
  rocdl.tensor.load.to.lds.d2 %v4i32, %v8i32 cachepolicy 0 : vector<4xi32>, vector<8xi32>
  // CHECK: @llvm.amdgcn.tensor.store.from.lds({{.*}}, i32 0)
  rocdl.tensor.store.from.lds %v4i32, %v8i32, %v4i32, %v4i32 cachepolicy 0 : vector<4xi32>, vector<8xi32>
  // CHECK: @llvm.amdgcn.tensor.store.from.lds.d2({{.*}}, i32 0)
  rocdl.tensor.store.from.lds.d2 %v4i32, %v8i32 cachepolicy 0 : vector<4xi32>, vector<8xi32>
  llvm.return
}

// CHECK-LABEL: @mfma(
llvm.func @mfma(%f32: f32, %v4f32: vector<4xf32>, %v2i16: vector<2xi16>, %v4i16: vector<4xi16>,
    %v4f16: vector<4xf16>, %v16f32: vector<16xf32>, %v2f32: vector<2xf32>, %i64: i64,
    %v8bf16: vector<8xbf16>, %v8f16: vector<8xf16>, %v32f32: vector<32xf32>, %f64: f64,
    %v4f64: vector<4xf64>, %i32: i32, %v4i32: vector<4xi32>, %v16i32: vector<16xi32>,
    %v32i32: vector<32xi32>, %v8i32: vector<8xi32>) {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  // CHECK: @llvm.amdgcn.mfma.f32.4x4x1f32({{.*}}, i32 0, i32 0, i32 0)
  %0 = rocdl.mfma.f32.4x4x1f32 %f32, %f32, %v4f32, %c0, %c0, %c0 : (f32, f32, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.4x4x2bf16({{.*}}, i32 0, i32 0, i32 0)
  %1 = rocdl.mfma.f32.4x4x2bf16 %v2i16, %v2i16, %v4f32, %c0, %c0, %c0 : (vector<2xi16>, vector<2xi16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.4x4x4bf16.1k({{.*}}, i32 0, i32 0, i32 0)
  %2 = rocdl.mfma.f32.4x4x4bf16.1k %v4i16, %v4i16, %v4f32, %c0, %c0, %c0 : (vector<4xi16>, vector<4xi16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.4x4x4f16({{.*}}, i32 0, i32 0, i32 0)
  %3 = rocdl.mfma.f32.4x4x4f16 %v4f16, %v4f16, %v4f32, %c0, %c0, %c0 : (vector<4xf16>, vector<4xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x1f32({{.*}}, i32 0, i32 0, i32 0)
  %4 = rocdl.mfma.f32.16x16x1f32 %f32, %f32, %v16f32, %c0, %c0, %c0 : (f32, f32, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x2bf16({{.*}}, i32 0, i32 0, i32 0)
  %5 = rocdl.mfma.f32.16x16x2bf16 %v2i16, %v2i16, %v16f32, %c0, %c0, %c0 : (vector<2xi16>, vector<2xi16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x4bf16.1k({{.*}}, i32 0, i32 0, i32 0)
  %6 = rocdl.mfma.f32.16x16x4bf16.1k %v4i16, %v4i16, %v16f32, %c0, %c0, %c0 : (vector<4xi16>, vector<4xi16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x4f16({{.*}}, i32 0, i32 0, i32 0)
  %7 = rocdl.mfma.f32.16x16x4f16 %v4f16, %v4f16, %v16f32, %c0, %c0, %c0 : (vector<4xf16>, vector<4xf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x4f32({{.*}}, i32 0, i32 0, i32 0)
  %8 = rocdl.mfma.f32.16x16x4f32 %f32, %f32, %v4f32, %c0, %c0, %c0 : (f32, f32, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x8.xf32({{.*}}, i32 0, i32 0, i32 0)
  %9 = rocdl.mfma.f32.16x16x8.xf32 %v2f32, %v2f32, %v4f32, %c0, %c0, %c0 : (vector<2xf32>, vector<2xf32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x8bf16({{.*}}, i32 0, i32 0, i32 0)
  %10 = rocdl.mfma.f32.16x16x8bf16 %v2i16, %v2i16, %v4f32, %c0, %c0, %c0 : (vector<2xi16>, vector<2xi16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x16bf16.1k({{.*}}, i32 0, i32 0, i32 0)
  %11 = rocdl.mfma.f32.16x16x16bf16.1k %v4i16, %v4i16, %v4f32, %c0, %c0, %c0 : (vector<4xi16>, vector<4xi16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x16f16({{.*}}, i32 0, i32 0, i32 0)
  %12 = rocdl.mfma.f32.16x16x16f16 %v4f16, %v4f16, %v4f32, %c0, %c0, %c0 : (vector<4xf16>, vector<4xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x32.bf8.bf8({{.*}}, i32 0, i32 0, i32 0)
  %13 = rocdl.mfma.f32.16x16x32.bf8.bf8 %i64, %i64, %v4f32, %c0, %c0, %c0 : (i64, i64, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x32.bf8.fp8({{.*}}, i32 0, i32 0, i32 0)
  %14 = rocdl.mfma.f32.16x16x32.bf8.fp8 %i64, %i64, %v4f32, %c0, %c0, %c0 : (i64, i64, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x32.bf16({{.*}}, i32 0, i32 0, i32 0)
  %15 = rocdl.mfma.f32.16x16x32.bf16 %v8bf16, %v8bf16, %v4f32, %c0, %c0, %c0 : (vector<8xbf16>, vector<8xbf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x32.f16({{.*}}, i32 0, i32 0, i32 0)
  %16 = rocdl.mfma.f32.16x16x32.f16 %v8f16, %v8f16, %v4f32, %c0, %c0, %c0 : (vector<8xf16>, vector<8xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x32.fp8.bf8({{.*}}, i32 0, i32 0, i32 0)
  %17 = rocdl.mfma.f32.16x16x32.fp8.bf8 %i64, %i64, %v4f32, %c0, %c0, %c0 : (i64, i64, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.16x16x32.fp8.fp8({{.*}}, i32 0, i32 0, i32 0)
  %18 = rocdl.mfma.f32.16x16x32.fp8.fp8 %i64, %i64, %v4f32, %c0, %c0, %c0 : (i64, i64, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x1f32({{.*}}, i32 0, i32 0, i32 0)
  %19 = rocdl.mfma.f32.32x32x1f32 %f32, %f32, %v32f32, %c0, %c0, %c0 : (f32, f32, vector<32xf32>, i32, i32, i32) -> vector<32xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x2bf16({{.*}}, i32 0, i32 0, i32 0)
  %20 = rocdl.mfma.f32.32x32x2bf16 %v2i16, %v2i16, %v32f32, %c0, %c0, %c0 : (vector<2xi16>, vector<2xi16>, vector<32xf32>, i32, i32, i32) -> vector<32xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x2f32({{.*}}, i32 0, i32 0, i32 0)
  %21 = rocdl.mfma.f32.32x32x2f32 %f32, %f32, %v16f32, %c0, %c0, %c0 : (f32, f32, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x4.xf32({{.*}}, i32 0, i32 0, i32 0)
  %22 = rocdl.mfma.f32.32x32x4.xf32 %v2f32, %v2f32, %v16f32, %c0, %c0, %c0 : (vector<2xf32>, vector<2xf32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x4bf16({{.*}}, i32 0, i32 0, i32 0)
  %23 = rocdl.mfma.f32.32x32x4bf16 %v2i16, %v2i16, %v16f32, %c0, %c0, %c0 : (vector<2xi16>, vector<2xi16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x4bf16.1k({{.*}}, i32 0, i32 0, i32 0)
  %24 = rocdl.mfma.f32.32x32x4bf16.1k %v4i16, %v4i16, %v32f32, %c0, %c0, %c0 : (vector<4xi16>, vector<4xi16>, vector<32xf32>, i32, i32, i32) -> vector<32xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x4f16({{.*}}, i32 0, i32 0, i32 0)
  %25 = rocdl.mfma.f32.32x32x4f16 %v4f16, %v4f16, %v32f32, %c0, %c0, %c0 : (vector<4xf16>, vector<4xf16>, vector<32xf32>, i32, i32, i32) -> vector<32xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x8bf16.1k({{.*}}, i32 0, i32 0, i32 0)
  %26 = rocdl.mfma.f32.32x32x8bf16.1k %v4i16, %v4i16, %v16f32, %c0, %c0, %c0 : (vector<4xi16>, vector<4xi16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x8f16({{.*}}, i32 0, i32 0, i32 0)
  %27 = rocdl.mfma.f32.32x32x8f16 %v4f16, %v4f16, %v16f32, %c0, %c0, %c0 : (vector<4xf16>, vector<4xf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x16.bf8.bf8({{.*}}, i32 0, i32 0, i32 0)
  %28 = rocdl.mfma.f32.32x32x16.bf8.bf8 %i64, %i64, %v16f32, %c0, %c0, %c0 : (i64, i64, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x16.bf8.fp8({{.*}}, i32 0, i32 0, i32 0)
  %29 = rocdl.mfma.f32.32x32x16.bf8.fp8 %i64, %i64, %v16f32, %c0, %c0, %c0 : (i64, i64, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x16.bf16({{.*}}, i32 0, i32 0, i32 0)
  %30 = rocdl.mfma.f32.32x32x16.bf16 %v8bf16, %v8bf16, %v16f32, %c0, %c0, %c0 : (vector<8xbf16>, vector<8xbf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x16.f16({{.*}}, i32 0, i32 0, i32 0)
  %31 = rocdl.mfma.f32.32x32x16.f16 %v8f16, %v8f16, %v16f32, %c0, %c0, %c0 : (vector<8xf16>, vector<8xf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x16.fp8.bf8({{.*}}, i32 0, i32 0, i32 0)
  %32 = rocdl.mfma.f32.32x32x16.fp8.bf8 %i64, %i64, %v16f32, %c0, %c0, %c0 : (i64, i64, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f32.32x32x16.fp8.fp8({{.*}}, i32 0, i32 0, i32 0)
  %33 = rocdl.mfma.f32.32x32x16.fp8.fp8 %i64, %i64, %v16f32, %c0, %c0, %c0 : (i64, i64, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.mfma.f64.4x4x4f64({{.*}}, i32 0, i32 0, i32 0)
  %34 = rocdl.mfma.f64.4x4x4f64 %f64, %f64, %f64, %c0, %c0, %c0 : (f64, f64, f64, i32, i32, i32) -> f64
  // CHECK: @llvm.amdgcn.mfma.f64.16x16x4f64({{.*}}, i32 0, i32 0, i32 0)
  %35 = rocdl.mfma.f64.16x16x4f64 %f64, %f64, %v4f64, %c0, %c0, %c0 : (f64, f64, vector<4xf64>, i32, i32, i32) -> vector<4xf64>
  // CHECK: @llvm.amdgcn.mfma.i32.4x4x4i8({{.*}}, i32 0, i32 0, i32 0)
  %36 = rocdl.mfma.i32.4x4x4i8 %i32, %i32, %v4i32, %c0, %c0, %c0 : (i32, i32, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: @llvm.amdgcn.mfma.i32.16x16x4i8({{.*}}, i32 0, i32 0, i32 0)
  %37 = rocdl.mfma.i32.16x16x4i8 %i32, %i32, %v16i32, %c0, %c0, %c0 : (i32, i32, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  // CHECK: @llvm.amdgcn.mfma.i32.16x16x16i8({{.*}}, i32 0, i32 0, i32 0)
  %38 = rocdl.mfma.i32.16x16x16i8 %i32, %i32, %v4i32, %c0, %c0, %c0 : (i32, i32, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: @llvm.amdgcn.mfma.i32.16x16x32.i8({{.*}}, i32 0, i32 0, i32 0)
  %39 = rocdl.mfma.i32.16x16x32.i8 %i64, %i64, %v4i32, %c0, %c0, %c0 : (i64, i64, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: @llvm.amdgcn.mfma.i32.16x16x64.i8({{.*}}, i32 0, i32 0, i32 0)
  %40 = rocdl.mfma.i32.16x16x64.i8 %v4i32, %v4i32, %v4i32, %c0, %c0, %c0 : (vector<4xi32>, vector<4xi32>, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: @llvm.amdgcn.mfma.i32.32x32x4i8({{.*}}, i32 0, i32 0, i32 0)
  %41 = rocdl.mfma.i32.32x32x4i8 %i32, %i32, %v32i32, %c0, %c0, %c0 : (i32, i32, vector<32xi32>, i32, i32, i32) -> vector<32xi32>
  // CHECK: @llvm.amdgcn.mfma.i32.32x32x8i8({{.*}}, i32 0, i32 0, i32 0)
  %42 = rocdl.mfma.i32.32x32x8i8 %i32, %i32, %v16i32, %c0, %c0, %c0 : (i32, i32, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  // CHECK: @llvm.amdgcn.mfma.i32.32x32x16.i8({{.*}}, i32 0, i32 0, i32 0)
  %43 = rocdl.mfma.i32.32x32x16.i8 %i64, %i64, %v16i32, %c0, %c0, %c0 : (i64, i64, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  // CHECK: @llvm.amdgcn.mfma.i32.32x32x32.i8({{.*}}, i32 0, i32 0, i32 0)
  %44 = rocdl.mfma.i32.32x32x32.i8 %v4i32, %v4i32, %v16i32, %c0, %c0, %c0 : (vector<4xi32>, vector<4xi32>, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  // CHECK: @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v8i32({{.*}}, i32 0, i32 0, i32 0, {{.*}}, i32 0, {{.*}})
  %45 = rocdl.mfma.scale.f32.16x16x128.f8f6f4 %v8i32, %v8i32, %v4f32, %c0, %c0, %c0, %i32, %c0, %i32 : (vector<8xi32>, vector<8xi32>, vector<4xf32>, i32, i32, i32, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.mfma.scale.f32.32x32x64.f8f6f4.v8i32.v8i32({{.*}}, i32 0, i32 0, i32 0, {{.*}}, i32 0, {{.*}})
  %46 = rocdl.mfma.scale.f32.32x32x64.f8f6f4 %v8i32, %v8i32, %v16f32, %c0, %c0, %c0, %i32, %c0, %i32 : (vector<8xi32>, vector<8xi32>, vector<16xf32>, i32, i32, i32, i32, i32, i32) -> vector<16xf32>
  llvm.return
}

// CHECK-LABEL: @registers(
llvm.func @registers() {
  // CHECK: @llvm.amdgcn.cluster.id.x()
  %0 = rocdl.cluster.id.x : i32
  // CHECK: @llvm.amdgcn.cluster.id.y()
  %1 = rocdl.cluster.id.y : i32
  // CHECK: @llvm.amdgcn.cluster.id.z()
  %2 = rocdl.cluster.id.z : i32
  // CHECK: @__ockl_get_num_groups(i32 0)
  %3 = rocdl.grid.dim.x : i64
  // CHECK: @__ockl_get_num_groups(i32 1)
  %4 = rocdl.grid.dim.y : i64
  // CHECK: @__ockl_get_num_groups(i32 2)
  %5 = rocdl.grid.dim.z : i64
  // CHECK: @llvm.amdgcn.wavefrontsize()
  %6 = rocdl.wavefrontsize : i32
  // CHECK: @__ockl_get_local_size(i32 0)
  %7 = rocdl.workgroup.dim.x : i64
  // CHECK: @__ockl_get_local_size(i32 1)
  %8 = rocdl.workgroup.dim.y : i64
  // CHECK: @__ockl_get_local_size(i32 2)
  %9 = rocdl.workgroup.dim.z : i64
  // CHECK: @llvm.amdgcn.workgroup.id.x()
  %10 = rocdl.workgroup.id.x : i32
  // CHECK: @llvm.amdgcn.workgroup.id.y()
  %11 = rocdl.workgroup.id.y : i32
  // CHECK: @llvm.amdgcn.workgroup.id.z()
  %12 = rocdl.workgroup.id.z : i32
  // CHECK: @llvm.amdgcn.workitem.id.x()
  %13 = rocdl.workitem.id.x : i32
  // CHECK: @llvm.amdgcn.workitem.id.y()
  %14 = rocdl.workitem.id.y : i32
  // CHECK: @llvm.amdgcn.workitem.id.z()
  %15 = rocdl.workitem.id.z : i32
  llvm.return
}

// CHECK-LABEL: @scaled_conversions(
llvm.func @scaled_conversions(%v2i32: vector<2xi32>, %i32: i32, %v3i32: vector<3xi32>,
    %v16f32: vector<16xf32>, %f32: f32, %v2f16: vector<2xf16>, %v8bf16: vector<8xbf16>,
    %v8f16: vector<8xf16>, %v8f32: vector<8xf32>, %v16bf16: vector<16xbf16>,
    %v16f16: vector<16xf16>, %v32bf16: vector<32xbf16>, %v32f16: vector<32xf16>,
    %v6i32: vector<6xi32>, %v2i16: vector<2xi16>, %v2bf16: vector<2xbf16>, %bf16: bf16, %f16: f16,
    %v32f32: vector<32xf32>, %v2f32: vector<2xf32>) {
  // CHECK: @llvm.amdgcn.cvt.scale.pk8.bf16.bf8({{.*}}, i32 1)
  %0 = rocdl.cvt.scale.pk8.bf16.bf8 %v2i32, %i32[1] : vector<8xbf16>
  // CHECK: @llvm.amdgcn.cvt.scale.pk8.bf16.fp4({{.*}}, i32 1)
  %1 = rocdl.cvt.scale.pk8.bf16.fp4 %i32, %i32[1] : vector<8xbf16>
  // CHECK: @llvm.amdgcn.cvt.scale.pk8.bf16.fp8({{.*}}, i32 1)
  %2 = rocdl.cvt.scale.pk8.bf16.fp8 %v2i32, %i32[1] : vector<8xbf16>
  // CHECK: @llvm.amdgcn.cvt.scale.pk8.f16.bf8({{.*}}, i32 1)
  %3 = rocdl.cvt.scale.pk8.f16.bf8 %v2i32, %i32[1] : vector<8xf16>
  // CHECK: @llvm.amdgcn.cvt.scale.pk8.f16.fp4({{.*}}, i32 1)
  %4 = rocdl.cvt.scale.pk8.f16.fp4 %i32, %i32[1] : vector<8xf16>
  // CHECK: @llvm.amdgcn.cvt.scale.pk8.f16.fp8({{.*}}, i32 1)
  %5 = rocdl.cvt.scale.pk8.f16.fp8 %v2i32, %i32[1] : vector<8xf16>
  // CHECK: @llvm.amdgcn.cvt.scale.pk8.f32.bf8({{.*}}, i32 1)
  %6 = rocdl.cvt.scale.pk8.f32.bf8 %v2i32, %i32[1] : vector<8xf32>
  // CHECK: @llvm.amdgcn.cvt.scale.pk8.f32.fp4({{.*}}, i32 1)
  %7 = rocdl.cvt.scale.pk8.f32.fp4 %i32, %i32[1] : vector<8xf32>
  // CHECK: @llvm.amdgcn.cvt.scale.pk8.f32.fp8({{.*}}, i32 1)
  %8 = rocdl.cvt.scale.pk8.f32.fp8 %v2i32, %i32[1] : vector<8xf32>
  // CHECK: @llvm.amdgcn.cvt.scale.pk16.bf16.bf6({{.*}}, i32 1)
  %9 = rocdl.cvt.scale.pk16.bf16.bf6 %v3i32, %i32[1] : vector<16xbf16>
  // CHECK: @llvm.amdgcn.cvt.scale.pk16.bf16.fp6({{.*}}, i32 1)
  %10 = rocdl.cvt.scale.pk16.bf16.fp6 %v3i32, %i32[1] : vector<16xbf16>
  // CHECK: @llvm.amdgcn.cvt.scale.pk16.f16.bf6({{.*}}, i32 1)
  %11 = rocdl.cvt.scale.pk16.f16.bf6 %v3i32, %i32[1] : vector<16xf16>
  // CHECK: @llvm.amdgcn.cvt.scale.pk16.f16.fp6({{.*}}, i32 1)
  %12 = rocdl.cvt.scale.pk16.f16.fp6 %v3i32, %i32[1] : vector<16xf16>
  // CHECK: @llvm.amdgcn.cvt.scale.pk16.f32.bf6({{.*}}, i32 1)
  %13 = rocdl.cvt.scale.pk16.f32.bf6 %v3i32, %i32[1] : vector<16xf32>
  // CHECK: @llvm.amdgcn.cvt.scale.pk16.f32.fp6({{.*}}, i32 1)
  %14 = rocdl.cvt.scale.pk16.f32.fp6 %v3i32, %i32[1] : vector<16xf32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.2xpk16.bf6.f32({{.*}})
  %15 = rocdl.cvt.scalef32.2xpk16.bf6.f32 %v16f32, %v16f32, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.2xpk16.fp6.f32({{.*}})
  %16 = rocdl.cvt.scalef32.2xpk16.fp6.f32 %v16f32, %v16f32, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.f16.bf8({{.*}}, i32 2, i1 true)
  %17 = rocdl.cvt.scalef32.f16.bf8 %i32[2], %f32 -> %v2f16[true] : vector<2xf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.f16.fp8({{.*}}, i32 2, i1 true)
  %18 = rocdl.cvt.scalef32.f16.fp8 %i32[2], %f32 -> %v2f16[true] : vector<2xf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.f32.bf8({{.*}}, i32 2)
  %19 = rocdl.cvt.scalef32.f32.bf8 %i32[2], %f32 : f32
  // CHECK: @llvm.amdgcn.cvt.scalef32.f32.fp8({{.*}}, i32 2)
  %20 = rocdl.cvt.scalef32.f32.fp8 %i32[2], %f32 : f32
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk8.bf8.bf16({{.*}})
  %21 = rocdl.cvt.scalef32.pk8.bf8.bf16 %v8bf16, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk8.bf8.f16({{.*}})
  %22 = rocdl.cvt.scalef32.pk8.bf8.f16 %v8f16, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk8.bf8.f32({{.*}})
  %23 = rocdl.cvt.scalef32.pk8.bf8.f32 %v8f32, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk8.fp4.bf16({{.*}})
  %24 = rocdl.cvt.scalef32.pk8.fp4.bf16 %v8bf16, %f32 : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk8.fp4.f16({{.*}})
  %25 = rocdl.cvt.scalef32.pk8.fp4.f16 %v8f16, %f32 : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk8.fp4.f32({{.*}})
  %26 = rocdl.cvt.scalef32.pk8.fp4.f32 %v8f32, %f32 : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk8.fp8.bf16({{.*}})
  %27 = rocdl.cvt.scalef32.pk8.fp8.bf16 %v8bf16, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk8.fp8.f16({{.*}})
  %28 = rocdl.cvt.scalef32.pk8.fp8.f16 %v8f16, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk8.fp8.f32({{.*}})
  %29 = rocdl.cvt.scalef32.pk8.fp8.f32 %v8f32, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk16.bf6.bf16({{.*}})
  %30 = rocdl.cvt.scalef32.pk16.bf6.bf16 %v16bf16, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk16.bf6.f16({{.*}})
  %31 = rocdl.cvt.scalef32.pk16.bf6.f16 %v16f16, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk16.bf6.f32({{.*}})
  %32 = rocdl.cvt.scalef32.pk16.bf6.f32 %v16f32, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk16.fp6.bf16({{.*}})
  %33 = rocdl.cvt.scalef32.pk16.fp6.bf16 %v16bf16, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk16.fp6.f16({{.*}})
  %34 = rocdl.cvt.scalef32.pk16.fp6.f16 %v16f16, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk16.fp6.f32({{.*}})
  %35 = rocdl.cvt.scalef32.pk16.fp6.f32 %v16f32, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk32.bf6.bf16({{.*}})
  %36 = rocdl.cvt.scalef32.pk32.bf6.bf16 %v32bf16, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk32.bf6.f16({{.*}})
  %37 = rocdl.cvt.scalef32.pk32.bf6.f16 %v32f16, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk32.bf16.bf6({{.*}})
  %38 = rocdl.cvt.scalef32.pk32.bf16.bf6 %v6i32, %f32 : vector<32xbf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk32.bf16.fp6({{.*}})
  %39 = rocdl.cvt.scalef32.pk32.bf16.fp6 %v6i32, %f32 : vector<32xbf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk32.f16.bf6({{.*}})
  %40 = rocdl.cvt.scalef32.pk32.f16.bf6 %v6i32, %f32 : vector<32xf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk32.f16.fp6({{.*}})
  %41 = rocdl.cvt.scalef32.pk32.f16.fp6 %v6i32, %f32 : vector<32xf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk32.f32.bf6({{.*}})
  %42 = rocdl.cvt.scalef32.pk32.f32.bf6 %v6i32, %f32 : vector<32xf32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk32.f32.fp6({{.*}})
  %43 = rocdl.cvt.scalef32.pk32.f32.fp6 %v6i32, %f32 : vector<32xf32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk32.fp6.bf16({{.*}})
  %44 = rocdl.cvt.scalef32.pk32.fp6.bf16 %v32bf16, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk32.fp6.f16({{.*}})
  %45 = rocdl.cvt.scalef32.pk32.fp6.f16 %v32f16, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.bf8.bf16({{.*}}, i1 true)
  %46 = rocdl.cvt.scalef32.pk.bf8.bf16 %v2bf16, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.bf8.f16({{.*}}, i1 true)
  %47 = rocdl.cvt.scalef32.pk.bf8.f16 %v2f16, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.bf8.f32({{.*}}, i1 true)
  %48 = rocdl.cvt.scalef32.pk.bf8.f32 %f32, %f32, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.bf16.bf8({{.*}}, i1 true)
  %49 = rocdl.cvt.scalef32.pk.bf16.bf8 %i32[true], %f32 : vector<2xbf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.bf16.fp4({{.*}}, i32 2)
  %50 = rocdl.cvt.scalef32.pk.bf16.fp4 %i32[2], %f32 : vector<2xbf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.bf16.fp8({{.*}}, i1 true)
  %51 = rocdl.cvt.scalef32.pk.bf16.fp8 %i32[true], %f32 : vector<2xbf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.f16.bf8({{.*}}, i1 true)
  %52 = rocdl.cvt.scalef32.pk.f16.bf8 %i32[true], %f32 : vector<2xf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.f16.fp4({{.*}}, i32 2)
  %53 = rocdl.cvt.scalef32.pk.f16.fp4 %i32[2], %f32 : vector<2xf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.f16.fp8({{.*}}, i1 true)
  %54 = rocdl.cvt.scalef32.pk.f16.fp8 %i32[true], %f32 : vector<2xf16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.f32.bf8({{.*}}, i1 true)
  %55 = rocdl.cvt.scalef32.pk.f32.bf8 %i32[true], %f32 : vector<2xf32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.f32.fp4({{.*}}, i32 2)
  %56 = rocdl.cvt.scalef32.pk.f32.fp4 %i32[2], %f32 : vector<2xf32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.f32.fp8({{.*}}, i1 true)
  %57 = rocdl.cvt.scalef32.pk.f32.fp8 %i32[true], %f32 : vector<2xf32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.fp4.bf16({{.*}}, i32 3)
  %58 = rocdl.cvt.scalef32.pk.fp4.bf16 %v2bf16, %f32 -> %i32[3] : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.fp4.f16({{.*}}, i32 3)
  %59 = rocdl.cvt.scalef32.pk.fp4.f16 %v2f16, %f32 -> %i32[3] : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.fp4.f32({{.*}}, i32 3)
  %60 = rocdl.cvt.scalef32.pk.fp4.f32 %f32, %f32, %f32 -> %i32[3] : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.fp8.bf16({{.*}}, i1 true)
  %61 = rocdl.cvt.scalef32.pk.fp8.bf16 %v2bf16, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.fp8.f16({{.*}}, i1 true)
  %62 = rocdl.cvt.scalef32.pk.fp8.f16 %v2f16, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.pk.fp8.f32({{.*}}, i1 true)
  %63 = rocdl.cvt.scalef32.pk.fp8.f32 %f32, %f32, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.bf8.bf16({{.*}}, i32 3)
  %64 = rocdl.cvt.scalef32.sr.bf8.bf16 %bf16, %i32, %f32 -> %i32[3] : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.bf8.f16({{.*}}, i32 3)
  %65 = rocdl.cvt.scalef32.sr.bf8.f16 %f16, %i32, %f32 -> %i32[3] : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.bf8.f32({{.*}}, i32 3)
  %66 = rocdl.cvt.scalef32.sr.bf8.f32 %f32, %i32, %f32 -> %i32[3] : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.fp8.bf16({{.*}}, i32 3)
  %67 = rocdl.cvt.scalef32.sr.fp8.bf16 %bf16, %i32, %f32 -> %i32[3] : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.fp8.f16({{.*}}, i32 3)
  %68 = rocdl.cvt.scalef32.sr.fp8.f16 %f16, %i32, %f32 -> %i32[3] : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.fp8.f32({{.*}}, i32 3)
  %69 = rocdl.cvt.scalef32.sr.fp8.f32 %f32, %i32, %f32 -> %i32[3] : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk8.bf8.bf16({{.*}})
  %70 = rocdl.cvt.scalef32.sr.pk8.bf8.bf16 %v8bf16, %i32, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk8.bf8.f16({{.*}})
  %71 = rocdl.cvt.scalef32.sr.pk8.bf8.f16 %v8f16, %i32, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk8.bf8.f32({{.*}})
  %72 = rocdl.cvt.scalef32.sr.pk8.bf8.f32 %v8f32, %i32, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk8.fp4.bf16({{.*}})
  %73 = rocdl.cvt.scalef32.sr.pk8.fp4.bf16 %v8bf16, %i32, %f32 : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk8.fp4.f16({{.*}})
  %74 = rocdl.cvt.scalef32.sr.pk8.fp4.f16 %v8f16, %i32, %f32 : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk8.fp4.f32({{.*}})
  %75 = rocdl.cvt.scalef32.sr.pk8.fp4.f32 %v8f32, %i32, %f32 : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk8.fp8.bf16({{.*}})
  %76 = rocdl.cvt.scalef32.sr.pk8.fp8.bf16 %v8bf16, %i32, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk8.fp8.f16({{.*}})
  %77 = rocdl.cvt.scalef32.sr.pk8.fp8.f16 %v8f16, %i32, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk8.fp8.f32({{.*}})
  %78 = rocdl.cvt.scalef32.sr.pk8.fp8.f32 %v8f32, %i32, %f32 : vector<2xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk16.bf6.bf16({{.*}})
  %79 = rocdl.cvt.scalef32.sr.pk16.bf6.bf16 %v16bf16, %i32, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk16.bf6.f16({{.*}})
  %80 = rocdl.cvt.scalef32.sr.pk16.bf6.f16 %v16f16, %i32, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk16.bf6.f32({{.*}})
  %81 = rocdl.cvt.scalef32.sr.pk16.bf6.f32 %v16f32, %i32, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk16.fp6.bf16({{.*}})
  %82 = rocdl.cvt.scalef32.sr.pk16.fp6.bf16 %v16bf16, %i32, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk16.fp6.f16({{.*}})
  %83 = rocdl.cvt.scalef32.sr.pk16.fp6.f16 %v16f16, %i32, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk16.fp6.f32({{.*}})
  %84 = rocdl.cvt.scalef32.sr.pk16.fp6.f32 %v16f32, %i32, %f32 : vector<3xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk32.bf6.bf16({{.*}})
  %85 = rocdl.cvt.scalef32.sr.pk32.bf6.bf16 %v32bf16, %i32, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk32.bf6.f16({{.*}})
  %86 = rocdl.cvt.scalef32.sr.pk32.bf6.f16 %v32f16, %i32, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk32.bf6.f32({{.*}})
  %87 = rocdl.cvt.scalef32.sr.pk32.bf6.f32 %v32f32, %i32, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk32.fp6.bf16({{.*}})
  %88 = rocdl.cvt.scalef32.sr.pk32.fp6.bf16 %v32bf16, %i32, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk32.fp6.f16({{.*}})
  %89 = rocdl.cvt.scalef32.sr.pk32.fp6.f16 %v32f16, %i32, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk32.fp6.f32({{.*}})
  %90 = rocdl.cvt.scalef32.sr.pk32.fp6.f32 %v32f32, %i32, %f32 : vector<6xi32>
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk.fp4.bf16({{.*}}, i32 3)
  %91 = rocdl.cvt.scalef32.sr.pk.fp4.bf16 %v2bf16, %i32, %f32 -> %i32[3] : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk.fp4.f16({{.*}}, i32 3)
  %92 = rocdl.cvt.scalef32.sr.pk.fp4.f16 %v2f16, %i32, %f32 -> %i32[3] : i32
  // CHECK: @llvm.amdgcn.cvt.scalef32.sr.pk.fp4.f32({{.*}}, i32 3)
  %93 = rocdl.cvt.scalef32.sr.pk.fp4.f32 %v2f32, %i32, %f32 -> %i32[3] : i32
  llvm.return
}

// CHECK-LABEL: @smfmac(
llvm.func @smfmac(%v4i16: vector<4xi16>, %v8i16: vector<8xi16>, %v4f32: vector<4xf32>, %i32: i32,
    %v4f16: vector<4xf16>, %v8f16: vector<8xf16>, %v2i32: vector<2xi32>, %v4i32: vector<4xi32>,
    %v8bf16: vector<8xbf16>, %v16bf16: vector<16xbf16>, %v16f16: vector<16xf16>,
    %v8i32: vector<8xi32>, %v16f32: vector<16xf32>, %v16i32: vector<16xi32>) {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x32.bf16({{.*}}, i32 0, i32 0)
  %0 = rocdl.smfmac.f32.16x16x32.bf16 %v4i16, %v8i16, %v4f32, %i32, %c0, %c0 : (vector<4xi16>, vector<8xi16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x32.f16({{.*}}, i32 0, i32 0)
  %1 = rocdl.smfmac.f32.16x16x32.f16 %v4f16, %v8f16, %v4f32, %i32, %c0, %c0 : (vector<4xf16>, vector<8xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x64.bf8.bf8({{.*}}, i32 0, i32 0)
  %2 = rocdl.smfmac.f32.16x16x64.bf8.bf8 %v2i32, %v4i32, %v4f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x64.bf8.fp8({{.*}}, i32 0, i32 0)
  %3 = rocdl.smfmac.f32.16x16x64.bf8.fp8 %v2i32, %v4i32, %v4f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x64.bf16({{.*}}, i32 0, i32 0)
  %4 = rocdl.smfmac.f32.16x16x64.bf16 %v8bf16, %v16bf16, %v4f32, %i32, %c0, %c0 : (vector<8xbf16>, vector<16xbf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x64.f16({{.*}}, i32 0, i32 0)
  %5 = rocdl.smfmac.f32.16x16x64.f16 %v8f16, %v16f16, %v4f32, %i32, %c0, %c0 : (vector<8xf16>, vector<16xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x64.fp8.bf8({{.*}}, i32 0, i32 0)
  %6 = rocdl.smfmac.f32.16x16x64.fp8.bf8 %v2i32, %v4i32, %v4f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x64.fp8.fp8({{.*}}, i32 0, i32 0)
  %7 = rocdl.smfmac.f32.16x16x64.fp8.fp8 %v2i32, %v4i32, %v4f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x128.bf8.bf8({{.*}}, i32 0, i32 0)
  %8 = rocdl.smfmac.f32.16x16x128.bf8.bf8 %v4i32, %v8i32, %v4f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x128.bf8.fp8({{.*}}, i32 0, i32 0)
  %9 = rocdl.smfmac.f32.16x16x128.bf8.fp8 %v4i32, %v8i32, %v4f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x128.fp8.bf8({{.*}}, i32 0, i32 0)
  %10 = rocdl.smfmac.f32.16x16x128.fp8.bf8 %v4i32, %v8i32, %v4f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.16x16x128.fp8.fp8({{.*}}, i32 0, i32 0)
  %11 = rocdl.smfmac.f32.16x16x128.fp8.fp8 %v4i32, %v8i32, %v4f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x16.bf16({{.*}}, i32 0, i32 0)
  %12 = rocdl.smfmac.f32.32x32x16.bf16 %v4i16, %v8i16, %v16f32, %i32, %c0, %c0 : (vector<4xi16>, vector<8xi16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x16.f16({{.*}}, i32 0, i32 0)
  %13 = rocdl.smfmac.f32.32x32x16.f16 %v4f16, %v8f16, %v16f32, %i32, %c0, %c0 : (vector<4xf16>, vector<8xf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x32.bf8.bf8({{.*}}, i32 0, i32 0)
  %14 = rocdl.smfmac.f32.32x32x32.bf8.bf8 %v2i32, %v4i32, %v16f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x32.bf8.fp8({{.*}}, i32 0, i32 0)
  %15 = rocdl.smfmac.f32.32x32x32.bf8.fp8 %v2i32, %v4i32, %v16f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x32.bf16({{.*}}, i32 0, i32 0)
  %16 = rocdl.smfmac.f32.32x32x32.bf16 %v8bf16, %v16bf16, %v16f32, %i32, %c0, %c0 : (vector<8xbf16>, vector<16xbf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x32.f16({{.*}}, i32 0, i32 0)
  %17 = rocdl.smfmac.f32.32x32x32.f16 %v8f16, %v16f16, %v16f32, %i32, %c0, %c0 : (vector<8xf16>, vector<16xf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x32.fp8.bf8({{.*}}, i32 0, i32 0)
  %18 = rocdl.smfmac.f32.32x32x32.fp8.bf8 %v2i32, %v4i32, %v16f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x32.fp8.fp8({{.*}}, i32 0, i32 0)
  %19 = rocdl.smfmac.f32.32x32x32.fp8.fp8 %v2i32, %v4i32, %v16f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x64.bf8.bf8({{.*}}, i32 0, i32 0)
  %20 = rocdl.smfmac.f32.32x32x64.bf8.bf8 %v4i32, %v8i32, %v16f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x64.bf8.fp8({{.*}}, i32 0, i32 0)
  %21 = rocdl.smfmac.f32.32x32x64.bf8.fp8 %v4i32, %v8i32, %v16f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x64.fp8.bf8({{.*}}, i32 0, i32 0)
  %22 = rocdl.smfmac.f32.32x32x64.fp8.bf8 %v4i32, %v8i32, %v16f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.f32.32x32x64.fp8.fp8({{.*}}, i32 0, i32 0)
  %23 = rocdl.smfmac.f32.32x32x64.fp8.fp8 %v4i32, %v8i32, %v16f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.smfmac.i32.16x16x64.i8({{.*}}, i32 0, i32 0)
  %24 = rocdl.smfmac.i32.16x16x64.i8 %v2i32, %v4i32, %v4i32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: @llvm.amdgcn.smfmac.i32.16x16x128.i8({{.*}}, i32 0, i32 0)
  %25 = rocdl.smfmac.i32.16x16x128.i8 %v4i32, %v8i32, %v4i32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: @llvm.amdgcn.smfmac.i32.32x32x32.i8({{.*}}, i32 0, i32 0)
  %26 = rocdl.smfmac.i32.32x32x32.i8 %v2i32, %v4i32, %v16i32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  // CHECK: @llvm.amdgcn.smfmac.i32.32x32x64.i8({{.*}}, i32 0, i32 0)
  %27 = rocdl.smfmac.i32.32x32x64.i8 %v4i32, %v8i32, %v16i32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  llvm.return
}

// CHECK-LABEL: @synchronization(
llvm.func @synchronization(%lds: !llvm.ptr<3>) {
  // CHECK: fence syncscope("workgroup") release
  // CHECK: @llvm.amdgcn.s.barrier()
  // CHECK: fence syncscope("workgroup") acquire
  rocdl.barrier
  // CHECK: @llvm.amdgcn.iglp.opt(i32 1)
  rocdl.iglp.opt 1
  // CHECK: @llvm.amdgcn.s.barrier()
  rocdl.s.barrier
  // CHECK: @llvm.amdgcn.s.barrier.init({{.*}}, i32 1)
  rocdl.s.barrier.init %lds member_cnt = 1 : !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.s.barrier.join({{.*}})
  rocdl.s.barrier.join %lds : !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.s.barrier.leave(i16 -1)
  rocdl.s.barrier.leave id = -1
  // CHECK: @llvm.amdgcn.s.barrier.signal(i32 -1)
  rocdl.s.barrier.signal id = -1
  // CHECK: @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  %0 = rocdl.s.barrier.signal.isfirst id = -1 -> i1
  // CHECK: @llvm.amdgcn.s.barrier.signal.var({{.*}}, i32 1)
  rocdl.s.barrier.signal.var %lds member_cnt = 1 : !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.s.barrier.wait(i16 -1)
  rocdl.s.barrier.wait id = -1
  // CHECK: @llvm.amdgcn.s.get.barrier.state(i32 -1)
  %1 = rocdl.s.get.barrier.state id = -1 -> i32
  // CHECK: @llvm.amdgcn.s.get.named.barrier.state({{.*}})
  %2 = rocdl.s.get.named.barrier.state %lds : !llvm.ptr<3> -> i32
  // CHECK: @llvm.amdgcn.s.nop(i16 1)
  rocdl.s.nop 1
  // CHECK: @llvm.amdgcn.s.setprio(i16 1)
  rocdl.s.setprio 1
  // CHECK: @llvm.amdgcn.s.sleep(i32 1)
  rocdl.s.sleep 1
  // CHECK: @llvm.amdgcn.s.wait.asynccnt(i16 1)
  rocdl.s.wait.asynccnt 1
  // CHECK: @llvm.amdgcn.s.wait.dscnt(i16 1)
  rocdl.s.wait.dscnt 1
  // CHECK: @llvm.amdgcn.s.wait.expcnt(i16 1)
  rocdl.s.wait.expcnt 1
  // CHECK: @llvm.amdgcn.s.wait.loadcnt(i16 1)
  rocdl.s.wait.loadcnt 1
  // CHECK: @llvm.amdgcn.s.wait.storecnt(i16 1)
  rocdl.s.wait.storecnt 1
  // CHECK: @llvm.amdgcn.s.wait.tensorcnt(i16 1)
  rocdl.s.wait.tensorcnt 1
  // CHECK: @llvm.amdgcn.s.waitcnt(i32 1)
  rocdl.s.waitcnt 1
  // CHECK: @llvm.amdgcn.s.wakeup.barrier({{.*}})
  rocdl.s.wakeup.barrier %lds : !llvm.ptr<3>
  // CHECK: @llvm.amdgcn.sched.barrier(i32 8)
  rocdl.sched.barrier 8
  // CHECK: @llvm.amdgcn.sched.group.barrier(i32 8, i32 4, i32 0)
  rocdl.sched.group.barrier 8, 4, 0
  llvm.return
}

// CHECK-LABEL: @wmma(
llvm.func @wmma(%v8i16: vector<8xi16>, %v16bf16: vector<16xbf16>, %v8bf16: vector<8xbf16>,
    %v8f32: vector<8xf32>, %v8f16: vector<8xf16>, %v16f16: vector<16xf16>, %v8i32: vector<8xi32>,
    %v16i32: vector<16xi32>, %v2f32: vector<2xf32>, %v2i32: vector<2xi32>, %i32: i32, %i64: i64,
    %v16f32: vector<16xf32>) {
  // CHECK: @llvm.amdgcn.wmma.bf16.16x16x16.bf16.v8i16.v8i16({{.*}}, i1 false)
  %0 = rocdl.wmma.bf16.16x16x16.bf16 %v8i16, %v8i16, %v8i16 : (vector<8xi16>, vector<8xi16>, vector<8xi16>) -> vector<8xi16>
  // CHECK: @llvm.amdgcn.wmma.bf16.16x16x32.bf16.v8bf16.v16bf16(i1 true, {{.*}}, i1 false, {{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %1 = rocdl.wmma.bf16.16x16x32.bf16 %v16bf16, %v16bf16, %v8bf16 {modC = 1 : i16, reuseB = true, signA = true} : (vector<16xbf16>, vector<16xbf16>, vector<8xbf16>) -> vector<8xbf16>
  // CHECK: @llvm.amdgcn.wmma.bf16f32.16x16x32.bf16.v8bf16.v16bf16.v8f32(i1 true, {{.*}}, i1 false, {{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %2 = rocdl.wmma.bf16f32.16x16x32.bf16 %v16bf16, %v16bf16, %v8f32 {modC = 1 : i16, reuseB = true, signA = true} : (vector<16xbf16>, vector<16xbf16>, vector<8xf32>) -> vector<8xbf16>
  // CHECK: @llvm.amdgcn.wmma.f16.16x16x16.f16.v8f16.v8f16({{.*}}, i1 false)
  %3 = rocdl.wmma.f16.16x16x16.f16 %v8f16, %v8f16, %v8f16 : (vector<8xf16>, vector<8xf16>, vector<8xf16>) -> vector<8xf16>
  // CHECK: @llvm.amdgcn.wmma.f16.16x16x32.f16.v8f16.v16f16(i1 true, {{.*}}, i1 false, {{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %4 = rocdl.wmma.f16.16x16x32.f16 %v16f16, %v16f16, %v8f16 {modC = 1 : i16, reuseB = true, signA = true} : (vector<16xf16>, vector<16xf16>, vector<8xf16>) -> vector<8xf16>
  // CHECK: @llvm.amdgcn.wmma.f16.16x16x64.bf8.bf8.v8f16.v8i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %5 = rocdl.wmma.f16.16x16x64.bf8_bf8 %v8i32, %v8i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: @llvm.amdgcn.wmma.f16.16x16x64.bf8.fp8.v8f16.v8i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %6 = rocdl.wmma.f16.16x16x64.bf8_fp8 %v8i32, %v8i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: @llvm.amdgcn.wmma.f16.16x16x64.fp8.bf8.v8f16.v8i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %7 = rocdl.wmma.f16.16x16x64.fp8_bf8 %v8i32, %v8i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: @llvm.amdgcn.wmma.f16.16x16x64.fp8.fp8.v8f16.v8i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %8 = rocdl.wmma.f16.16x16x64.fp8_fp8 %v8i32, %v8i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: @llvm.amdgcn.wmma.f16.16x16x128.bf8.bf8.v8f16.v16i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %9 = rocdl.wmma.f16.16x16x128.bf8_bf8 %v16i32, %v16i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: @llvm.amdgcn.wmma.f16.16x16x128.bf8.fp8.v8f16.v16i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %10 = rocdl.wmma.f16.16x16x128.bf8_fp8 %v16i32, %v16i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: @llvm.amdgcn.wmma.f16.16x16x128.fp8.bf8.v8f16.v16i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %11 = rocdl.wmma.f16.16x16x128.fp8_bf8 %v16i32, %v16i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: @llvm.amdgcn.wmma.f16.16x16x128.fp8.fp8.v8f16.v16i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %12 = rocdl.wmma.f16.16x16x128.fp8_fp8 %v16i32, %v16i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x4.f32.v8f32.v2f32(i1 true, {{.*}}, i1 false, {{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %13 = rocdl.wmma.f32.16x16x4.f32 %v2f32, %v2f32, %v8f32 {modC = 1 : i16, reuseB = true, signA = true} : (vector<2xf32>, vector<2xf32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x16.bf8.bf8.v8f32.v2i32({{.*}})
  %14 = rocdl.wmma.f32.16x16x16.bf8_bf8 %v2i32, %v2i32, %v8f32 : (vector<2xi32>, vector<2xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x16.bf8.fp8.v8f32.v2i32({{.*}})
  %15 = rocdl.wmma.f32.16x16x16.bf8_fp8 %v2i32, %v2i32, %v8f32 : (vector<2xi32>, vector<2xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x16.bf16.v8f32.v8i16({{.*}})
  %16 = rocdl.wmma.f32.16x16x16.bf16 %v8i16, %v8i16, %v8f32 : (vector<8xi16>, vector<8xi16>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v8f16({{.*}})
  %17 = rocdl.wmma.f32.16x16x16.f16 %v8f16, %v8f16, %v8f32 : (vector<8xf16>, vector<8xf16>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x16.fp8.bf8.v8f32.v2i32({{.*}})
  %18 = rocdl.wmma.f32.16x16x16.fp8_bf8 %v2i32, %v2i32, %v8f32 : (vector<2xi32>, vector<2xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x16.fp8.fp8.v8f32.v2i32({{.*}})
  %19 = rocdl.wmma.f32.16x16x16.fp8_fp8 %v2i32, %v2i32, %v8f32 : (vector<2xi32>, vector<2xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x32.bf16.v8f32.v16bf16(i1 true, {{.*}}, i1 false, {{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %20 = rocdl.wmma.f32.16x16x32.bf16 %v16bf16, %v16bf16, %v8f32 {modC = 1 : i16, reuseB = true, signA = true} : (vector<16xbf16>, vector<16xbf16>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x32.f16.v8f32.v16f16(i1 true, {{.*}}, i1 false, {{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %21 = rocdl.wmma.f32.16x16x32.f16 %v16f16, %v16f16, %v8f32 {modC = 1 : i16, reuseB = true, signA = true} : (vector<16xf16>, vector<16xf16>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x64.bf8.bf8.v8f32.v8i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %22 = rocdl.wmma.f32.16x16x64.bf8_bf8 %v8i32, %v8i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x64.bf8.fp8.v8f32.v8i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %23 = rocdl.wmma.f32.16x16x64.bf8_fp8 %v8i32, %v8i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x64.fp8.bf8.v8f32.v8i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %24 = rocdl.wmma.f32.16x16x64.fp8_bf8 %v8i32, %v8i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x64.fp8.fp8.v8f32.v8i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %25 = rocdl.wmma.f32.16x16x64.fp8_fp8 %v8i32, %v8i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x128.bf8.bf8.v8f32.v16i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %26 = rocdl.wmma.f32.16x16x128.bf8_bf8 %v16i32, %v16i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x128.bf8.fp8.v8f32.v16i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %27 = rocdl.wmma.f32.16x16x128.bf8_fp8 %v16i32, %v16i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x128.fp8.bf8.v8f32.v16i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %28 = rocdl.wmma.f32.16x16x128.fp8_bf8 %v16i32, %v16i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.f32.16x16x128.fp8.fp8.v8f32.v16i32({{.*}}, i16 1, {{.*}}, i1 false, i1 true)
  %29 = rocdl.wmma.f32.16x16x128.fp8_fp8 %v16i32, %v16i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.i32.16x16x16.iu4.v8i32.i32(i1 true, {{.*}}, i1 false, {{.*}}, i1 true)
  %30 = rocdl.wmma.i32.16x16x16.iu4 %i32, %i32, %v8i32 {clamp = true, signA = true} : (i32, i32, vector<8xi32>) -> vector<8xi32>
  // CHECK: @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v2i32(i1 true, {{.*}}, i1 false, {{.*}}, i1 true)
  %31 = rocdl.wmma.i32.16x16x16.iu8 %v2i32, %v2i32, %v8i32 {clamp = true, signA = true} : (vector<2xi32>, vector<2xi32>, vector<8xi32>) -> vector<8xi32>
  // CHECK: @llvm.amdgcn.wmma.i32.16x16x32.iu4.v8i32.v2i32(i1 true, {{.*}}, i1 false, {{.*}}, i1 true)
  %32 = rocdl.wmma.i32.16x16x32.iu4 %v2i32, %v2i32, %v8i32 {clamp = true, signA = true} : (vector<2xi32>, vector<2xi32>, vector<8xi32>) -> vector<8xi32>
  // CHECK: @llvm.amdgcn.wmma.i32.16x16x64.iu8.v8i32.v8i32(i1 true, {{.*}}, i1 false, {{.*}}, i1 false, i1 true, i1 true)
  %33 = rocdl.wmma.i32.16x16x64.iu8 %v8i32, %v8i32, %v8i32 {clamp = true, reuseB = true, signA = true} : (vector<8xi32>, vector<8xi32>, vector<8xi32>) -> vector<8xi32>
  // CHECK: @llvm.amdgcn.wmma.scale16.f32.16x16x128.f8f6f4.v8f32.v16i32.v16i32(i32 0, {{.*}}, i32 0, {{.*}}, i16 1, {{.*}}, i32 0, i32 0, {{.*}}, i32 1, i32 0, {{.*}}, i1 false, i1 true)
  %34 = rocdl.wmma.scale16.f32.16x16x128.f8f6f4 %v16i32, %v16i32, %v8f32, %i64, %i64 {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : (vector<16xi32>, vector<16xi32>, vector<8xf32>, i64, i64) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.scale16.f32.32x16x128.f4.v16f32.v16i32.v8i32({{.*}}, i16 1, {{.*}}, i32 0, i32 0, {{.*}}, i32 1, i32 0, {{.*}}, i1 false, i1 true)
  %35 = rocdl.wmma.scale16.f32.32x16x128.f4 %v16i32, %v8i32, %v16f32, %i64, %i64 {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : (vector<16xi32>, vector<8xi32>, vector<16xf32>, i64, i64) -> vector<16xf32>
  // CHECK: @llvm.amdgcn.wmma.scale.f32.16x16x128.f8f6f4.v8f32.v16i32.v16i32(i32 0, {{.*}}, i32 0, {{.*}}, i16 1, {{.*}}, i32 0, i32 0, {{.*}}, i32 1, i32 0, {{.*}}, i1 false, i1 true)
  %36 = rocdl.wmma.scale.f32.16x16x128.f8f6f4 %v16i32, %v16i32, %v8f32, %i32, %i32 {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : (vector<16xi32>, vector<16xi32>, vector<8xf32>, i32, i32) -> vector<8xf32>
  // CHECK: @llvm.amdgcn.wmma.scale.f32.32x16x128.f4.v16f32.v16i32.v8i32({{.*}}, i16 1, {{.*}}, i32 0, i32 0, {{.*}}, i32 1, i32 0, {{.*}}, i1 false, i1 true)
  %37 = rocdl.wmma.scale.f32.32x16x128.f4 %v16i32, %v8i32, %v16f32, %i32, %i32 {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : (vector<16xi32>, vector<8xi32>, vector<16xf32>, i32, i32) -> vector<16xf32>
  llvm.return
}
