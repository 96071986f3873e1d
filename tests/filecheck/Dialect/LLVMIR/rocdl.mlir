// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-LABEL: @arithmetic(
llvm.func @arithmetic(%f32: f32) {
  // CHECK: rocdl.cos %{{.*}} f32 -> f32
  %0 = rocdl.cos %f32 f32 -> f32
  // CHECK: rocdl.exp %{{.*}} f32 -> f32
  %1 = rocdl.exp %f32 f32 -> f32
  // CHECK: rocdl.exp2 %{{.*}} f32 -> f32
  %2 = rocdl.exp2 %f32 f32 -> f32
  // CHECK: rocdl.fmed3 %{{.*}} : f32
  %3 = rocdl.fmed3 %f32, %f32, %f32 : f32
  // CHECK: rocdl.log %{{.*}} f32 -> f32
  %4 = rocdl.log %f32 f32 -> f32
  // CHECK: rocdl.rcp %{{.*}} f32 -> f32
  %5 = rocdl.rcp %f32 f32 -> f32
  // CHECK: rocdl.sin %{{.*}} f32 -> f32
  %6 = rocdl.sin %f32 f32 -> f32
  // CHECK: rocdl.sqrt %{{.*}} f32 -> f32
  %7 = rocdl.sqrt %f32 f32 -> f32
  // CHECK: rocdl.tanh %{{.*}} f32 -> f32
  %8 = rocdl.tanh %f32 f32 -> f32
  llvm.return
}

// CHECK-LABEL: @buffers(
llvm.func @buffers(%global: !llvm.ptr<1>, %i16: i16, %i64: i64, %i32: i32, %v4i32: vector<4xi32>,
    %f32: f32, %f64: f64, %rsrc: !llvm.ptr<8>, %lds: !llvm.ptr<3>) {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  %c4 = llvm.mlir.constant(4 : i32) : i32
  // CHECK: rocdl.make.buffer.rsrc %{{.*}} : {{.*}} to {{.*}}
  %0 = rocdl.make.buffer.rsrc %global, %i16, %i64, %i32 : !llvm.ptr<1> to !llvm.ptr<8>
  // CHECK: rocdl.raw.buffer.atomic.cmpswap(%{{.*}}) : i32, vector<4xi32>
  %1 = rocdl.raw.buffer.atomic.cmpswap(%i32, %i32, %v4i32, %i32, %i32, %c0) : i32, vector<4xi32>
  // CHECK: rocdl.raw.buffer.atomic.fadd %{{.*}} : f32
  rocdl.raw.buffer.atomic.fadd %f32, %v4i32, %i32, %i32, %c0 : f32
  // CHECK: rocdl.raw.buffer.atomic.fmax %{{.*}} : f64
  rocdl.raw.buffer.atomic.fmax %f64, %v4i32, %i32, %i32, %c0 : f64
  // CHECK: rocdl.raw.buffer.atomic.smax %{{.*}} : i32
  rocdl.raw.buffer.atomic.smax %i32, %v4i32, %i32, %i32, %c0 : i32
  // CHECK: rocdl.raw.buffer.atomic.umin %{{.*}} : i32
  rocdl.raw.buffer.atomic.umin %i32, %v4i32, %i32, %i32, %c0 : i32
  // CHECK: rocdl.raw.buffer.load %{{.*}} : i32
  %2 = rocdl.raw.buffer.load %v4i32, %i32, %i32, %c0 : i32
  // CHECK: rocdl.raw.buffer.store %{{.*}} : i32
  rocdl.raw.buffer.store %i32, %v4i32, %i32, %i32, %c0 : i32
  // CHECK: rocdl.raw.ptr.buffer.atomic.cmpswap %{{.*}} : i32
  %3 = rocdl.raw.ptr.buffer.atomic.cmpswap %i32, %i32, %rsrc, %i32, %i32, %c0 : i32
  // CHECK: rocdl.raw.ptr.buffer.atomic.fadd %{{.*}} : f32
  rocdl.raw.ptr.buffer.atomic.fadd %f32, %rsrc, %i32, %i32, %c0 : f32
  // CHECK: rocdl.raw.ptr.buffer.atomic.fmax %{{.*}} : f64
  rocdl.raw.ptr.buffer.atomic.fmax %f64, %rsrc, %i32, %i32, %c0 : f64
  // CHECK: rocdl.raw.ptr.buffer.atomic.smax %{{.*}} : i32
  rocdl.raw.ptr.buffer.atomic.smax %i32, %rsrc, %i32, %i32, %c0 : i32
  // CHECK: rocdl.raw.ptr.buffer.atomic.umin %{{.*}} : i32
  rocdl.raw.ptr.buffer.atomic.umin %i32, %rsrc, %i32, %i32, %c0 : i32
  // CHECK: rocdl.raw.ptr.buffer.load %{{.*}} : i32
  %4 = rocdl.raw.ptr.buffer.load %rsrc, %i32, %i32, %c0 : i32
  // CHECK: rocdl.raw.ptr.buffer.load.lds %{{.*}}
  rocdl.raw.ptr.buffer.load.lds %rsrc, %lds, %c4, %i32, %i32, %c0, %c0
  // CHECK: rocdl.raw.ptr.buffer.store %{{.*}} : i32
  rocdl.raw.ptr.buffer.store %i32, %rsrc, %i32, %i32, %c0 : i32
  llvm.return
}

// CHECK-LABEL: @conversions(
llvm.func @conversions(%i32: i32, %f32: f32) {
  // CHECK: rocdl.cvt.f32.bf8 %{{.*}}[1] : f32
  %0 = rocdl.cvt.f32.bf8 %i32[1] : f32
  // CHECK: rocdl.cvt.f32.fp8 %{{.*}}[1] : f32
  %1 = rocdl.cvt.f32.fp8 %i32[1] : f32
  // CHECK: rocdl.cvt.pk.bf8.f32 %{{.*}} -> %{{.*}}[true] : i32
  %2 = rocdl.cvt.pk.bf8.f32 %f32, %f32 -> %i32[true] : i32
  // CHECK: rocdl.cvt.pk.f32.bf8 %{{.*}}[true] : vector<2xf32>
  %3 = rocdl.cvt.pk.f32.bf8 %i32[true] : vector<2xf32>
  // CHECK: rocdl.cvt.pk.f32.fp8 %{{.*}}[true] : vector<2xf32>
  %4 = rocdl.cvt.pk.f32.fp8 %i32[true] : vector<2xf32>
  // CHECK: rocdl.cvt.pk.fp8.f32 %{{.*}} -> %{{.*}}[true] : i32
  %5 = rocdl.cvt.pk.fp8.f32 %f32, %f32 -> %i32[true] : i32
  // CHECK: rocdl.cvt.pkrtz %{{.*}} : vector<2xf16>
  %6 = rocdl.cvt.pkrtz %f32, %f32 : vector<2xf16>
  // CHECK: rocdl.cvt.sr.bf8.f32 %{{.*}} -> %{{.*}}[1] : i32
  %7 = rocdl.cvt.sr.bf8.f32 %f32, %i32 -> %i32[1] : i32
  // CHECK: rocdl.cvt.sr.fp8.f32 %{{.*}} -> %{{.*}}[1] : i32
  %8 = rocdl.cvt.sr.fp8.f32 %f32, %i32 -> %i32[1] : i32
  llvm.return
}

// CHECK-LABEL: @lanes(
llvm.func @lanes(%i1: i1, %i32: i32) {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  // CHECK: rocdl.ballot %{{.*}} : i64
  %0 = rocdl.ballot %i1 : i64
  // CHECK: rocdl.ds_bpermute %{{.*}} : ({{.*}}) -> i32
  %1 = rocdl.ds_bpermute %i32, %i32 : (i32, i32) -> i32
  // CHECK: rocdl.ds_swizzle %{{.*}} : ({{.*}}) -> i32
  %2 = rocdl.ds_swizzle %i32, %c0 : (i32, i32) -> i32
  // CHECK: rocdl.mbcnt.hi %{{.*}} : ({{.*}}) -> i32
  %3 = rocdl.mbcnt.hi %i32, %i32 : (i32, i32) -> i32
  // CHECK: rocdl.mbcnt.lo %{{.*}} : ({{.*}}) -> i32
  %4 = rocdl.mbcnt.lo %i32, %i32 : (i32, i32) -> i32
  // CHECK: rocdl.permlane16.swap %{{.*}}, false, true : ({{.*}}) -> {{.*}}
  %5 = rocdl.permlane16.swap %i32, %i32, false, true : (i32, i32) -> !llvm.struct<(i32, i32)>
  // CHECK: rocdl.permlane32.swap %{{.*}}, false, true : ({{.*}}) -> {{.*}}
  %6 = rocdl.permlane32.swap %i32, %i32, false, true : (i32, i32) -> !llvm.struct<(i32, i32)>
  // CHECK: rocdl.permlanex16 %{{.*}}, false, true : i32, i32
  %7 = rocdl.permlanex16 %i32, %i32, %i32, %i32, false, true : i32, i32
  // CHECK: rocdl.readfirstlane %{{.*}} : i32
  %8 = rocdl.readfirstlane %i32 : i32
  // CHECK: rocdl.readlane %{{.*}} : ({{.*}}) -> i32
  %9 = rocdl.readlane %i32, %i32 : (i32, i32) -> i32
  // CHECK: rocdl.update.dpp %{{.*}} with 273, 15, 7, true : i32
  %10 = rocdl.update.dpp %i32, %i32 with 273, 15, 7, true : i32
  llvm.return
}

// CHECK-LABEL: @memory(
llvm.func @memory(%global: !llvm.ptr<1>, %lds: !llvm.ptr<3>, %i32: i32, %i64: i64, %flat: !llvm.ptr,
    %v4i32: vector<4xi32>, %v8i32: vector<8xi32>) {
  // CHECK: rocdl.cluster.load.async.to.lds.b8 %{{.*}}, 16, 0, %{{.*}} : !llvm.ptr<1>, !llvm.ptr<3>
  rocdl.cluster.load.async.to.lds.b8 %global, %lds, 16, 0, %i32 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: rocdl.cluster.load.async.to.lds.b32 %{{.*}}, 16, 0, %{{.*}} : !llvm.ptr<1>, !llvm.ptr<3>
  rocdl.cluster.load.async.to.lds.b32 %global, %lds, 16, 0, %i32 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: rocdl.cluster.load.async.to.lds.b64 %{{.*}}, 16, 0, %{{.*}} : !llvm.ptr<1>, !llvm.ptr<3>
  rocdl.cluster.load.async.to.lds.b64 %global, %lds, 16, 0, %i32 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: rocdl.cluster.load.async.to.lds.b128 %{{.*}}, 16, 0, %{{.*}} : !llvm.ptr<1>, !llvm.ptr<3>
  rocdl.cluster.load.async.to.lds.b128 %global, %lds, 16, 0, %i32 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: rocdl.ds.atomic.async.barrier.arrive.b64 %{{.*}} : !llvm.ptr<3>
  rocdl.ds.atomic.async.barrier.arrive.b64 %lds : !llvm.ptr<3>
  // CHECK: rocdl.ds.atomic.barrier.arrive.rtn.b64 %{{.*}} : !llvm.ptr<3>, i64 -> i64
  %0 = rocdl.ds.atomic.barrier.arrive.rtn.b64 %lds, %i64 : !llvm.ptr<3>, i64 -> i64
  // CHECK: rocdl.ds.load.tr4.b64 %{{.*}} : !llvm.ptr<3> -> vector<2xi32>
  %1 = rocdl.ds.load.tr4.b64 %lds : !llvm.ptr<3> -> vector<2xi32>
  // CHECK: rocdl.ds.load.tr6.b96 %{{.*}} : !llvm.ptr<3> -> vector<3xi32>
  %2 = rocdl.ds.load.tr6.b96 %lds : !llvm.ptr<3> -> vector<3xi32>
  // CHECK: rocdl.ds.load.tr8.b64 %{{.*}} : !llvm.ptr<3> -> vector<2xi32>
  %3 = rocdl.ds.load.tr8.b64 %lds : !llvm.ptr<3> -> vector<2xi32>
  // CHECK: rocdl.ds.load.tr16.b128 %{{.*}} : !llvm.ptr<3> -> vector<8xf16>
  %4 = rocdl.ds.load.tr16.b128 %lds : !llvm.ptr<3> -> vector<8xf16>
  // CHECK: rocdl.ds.read.tr4.b64 %{{.*}} : {{.*}} -> vector<2xi32>
  %5 = rocdl.ds.read.tr4.b64 %lds : !llvm.ptr<3> -> vector<2xi32>
  // CHECK: rocdl.ds.read.tr6.b96 %{{.*}} : {{.*}} -> vector<3xi32>
  %6 = rocdl.ds.read.tr6.b96 %lds : !llvm.ptr<3> -> vector<3xi32>
  // CHECK: rocdl.ds.read.tr8.b64 %{{.*}} : {{.*}} -> vector<2xi32>
  %7 = rocdl.ds.read.tr8.b64 %lds : !llvm.ptr<3> -> vector<2xi32>
  // CHECK: rocdl.ds.read.tr16.b64 %{{.*}} : {{.*}} -> vector<4xf16>
  %8 = rocdl.ds.read.tr16.b64 %lds : !llvm.ptr<3> -> vector<4xf16>
  // CHECK: rocdl.flat.prefetch %{{.*}}, scope 8 : !llvm.ptr
  rocdl.flat.prefetch %flat, scope 8 : !llvm.ptr
  // CHECK: rocdl.global.load.async.to.lds.b8 %{{.*}}, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  rocdl.global.load.async.to.lds.b8 %global, %lds, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: rocdl.global.load.async.to.lds.b32 %{{.*}}, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  rocdl.global.load.async.to.lds.b32 %global, %lds, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: rocdl.global.load.async.to.lds.b64 %{{.*}}, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  rocdl.global.load.async.to.lds.b64 %global, %lds, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: rocdl.global.load.async.to.lds.b128 %{{.*}}, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  rocdl.global.load.async.to.lds.b128 %global, %lds, 16, 0 : !llvm.ptr<1>, !llvm.ptr<3>
  // CHECK: rocdl.global.load.lds %{{.*}}, 4, 16, 0
  rocdl.global.load.lds %global, %lds, 4, 16, 0
  // CHECK: rocdl.global.load.tr4.b64 %{{.*}} : !llvm.ptr<1> -> vector<2xi32>
  %9 = rocdl.global.load.tr4.b64 %global : !llvm.ptr<1> -> vector<2xi32>
  // CHECK: rocdl.global.load.tr6.b96 %{{.*}} : !llvm.ptr<1> -> vector<3xi32>
  %10 = rocdl.global.load.tr6.b96 %global : !llvm.ptr<1> -> vector<3xi32>
  // CHECK: rocdl.global.load.tr.b64 %{{.*}} : !llvm.ptr<1> -> vector<2xi32>
  %11 = rocdl.global.load.tr.b64 %global : !llvm.ptr<1> -> vector<2xi32>
  // CHECK: rocdl.global.load.tr.b128 %{{.*}} : !llvm.ptr<1> -> vector<8xf16>
  %12 = rocdl.global.load.tr.b128 %global : !llvm.ptr<1> -> vector<8xf16>
  // CHECK: rocdl.global.prefetch %{{.*}}, scope 8 : !llvm.ptr<1>
  rocdl.global.prefetch %global, scope 8 : !llvm.ptr<1>
  // CHECK: rocdl.load.to.lds %{{.*}}, 4, 16, 0 : {{.*}}
  rocdl.load.to.lds %global, %lds, 4, 16, 0 : !llvm.ptr<1>
  // CHECK: rocdl.tensor.load.to.lds %{{.*}} cachepolicy 0 : vector<4xi32>, vector<8xi32>
  rocdl.tensor.load.to.lds %v4i32, %v8i32, %v4i32, %v4i32 cachepolicy 0 : vector<4xi32>, vector<8xi32>
  // CHECK: rocdl.tensor.load.to.lds.d2 %{{.*}} cachepolicy 0 : vector<4xi32>, vector<8xi32>
  rocdl.tensor.load.to.lds.d2 %v4i32, %v8i32 cachepolicy 0 : vector<4xi32>, vector<8xi32>
  // CHECK: rocdl.tensor.store.from.lds %{{.*}} cachepolicy 0 : vector<4xi32>, vector<8xi32>
  rocdl.tensor.store.from.lds %v4i32, %v8i32, %v4i32, %v4i32 cachepolicy 0 : vector<4xi32>, vector<8xi32>
  // CHECK: rocdl.tensor.store.from.lds.d2 %{{.*}} cachepolicy 0 : vector<4xi32>, vector<8xi32>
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
  // CHECK: rocdl.mfma.f32.4x4x1f32 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %0 = rocdl.mfma.f32.4x4x1f32 %f32, %f32, %v4f32, %c0, %c0, %c0 : (f32, f32, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.4x4x2bf16 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %1 = rocdl.mfma.f32.4x4x2bf16 %v2i16, %v2i16, %v4f32, %c0, %c0, %c0 : (vector<2xi16>, vector<2xi16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.4x4x4bf16.1k %{{.*}} : ({{.*}}) -> vector<4xf32>
  %2 = rocdl.mfma.f32.4x4x4bf16.1k %v4i16, %v4i16, %v4f32, %c0, %c0, %c0 : (vector<4xi16>, vector<4xi16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.4x4x4f16 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %3 = rocdl.mfma.f32.4x4x4f16 %v4f16, %v4f16, %v4f32, %c0, %c0, %c0 : (vector<4xf16>, vector<4xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.16x16x1f32 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %4 = rocdl.mfma.f32.16x16x1f32 %f32, %f32, %v16f32, %c0, %c0, %c0 : (f32, f32, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.16x16x2bf16 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %5 = rocdl.mfma.f32.16x16x2bf16 %v2i16, %v2i16, %v16f32, %c0, %c0, %c0 : (vector<2xi16>, vector<2xi16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.16x16x4bf16.1k %{{.*}} : ({{.*}}) -> vector<16xf32>
  %6 = rocdl.mfma.f32.16x16x4bf16.1k %v4i16, %v4i16, %v16f32, %c0, %c0, %c0 : (vector<4xi16>, vector<4xi16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.16x16x4f16 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %7 = rocdl.mfma.f32.16x16x4f16 %v4f16, %v4f16, %v16f32, %c0, %c0, %c0 : (vector<4xf16>, vector<4xf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.16x16x4f32 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %8 = rocdl.mfma.f32.16x16x4f32 %f32, %f32, %v4f32, %c0, %c0, %c0 : (f32, f32, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.16x16x8.xf32 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %9 = rocdl.mfma.f32.16x16x8.xf32 %v2f32, %v2f32, %v4f32, %c0, %c0, %c0 : (vector<2xf32>, vector<2xf32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.16x16x8bf16 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %10 = rocdl.mfma.f32.16x16x8bf16 %v2i16, %v2i16, %v4f32, %c0, %c0, %c0 : (vector<2xi16>, vector<2xi16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.16x16x16bf16.1k %{{.*}} : ({{.*}}) -> vector<4xf32>
  %11 = rocdl.mfma.f32.16x16x16bf16.1k %v4i16, %v4i16, %v4f32, %c0, %c0, %c0 : (vector<4xi16>, vector<4xi16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.16x16x16f16 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %12 = rocdl.mfma.f32.16x16x16f16 %v4f16, %v4f16, %v4f32, %c0, %c0, %c0 : (vector<4xf16>, vector<4xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.16x16x32.bf8.bf8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %13 = rocdl.mfma.f32.16x16x32.bf8.bf8 %i64, %i64, %v4f32, %c0, %c0, %c0 : (i64, i64, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.16x16x32.bf8.fp8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %14 = rocdl.mfma.f32.16x16x32.bf8.fp8 %i64, %i64, %v4f32, %c0, %c0, %c0 : (i64, i64, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.16x16x32.bf16 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %15 = rocdl.mfma.f32.16x16x32.bf16 %v8bf16, %v8bf16, %v4f32, %c0, %c0, %c0 : (vector<8xbf16>, vector<8xbf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.16x16x32.f16 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %16 = rocdl.mfma.f32.16x16x32.f16 %v8f16, %v8f16, %v4f32, %c0, %c0, %c0 : (vector<8xf16>, vector<8xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.16x16x32.fp8.bf8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %17 = rocdl.mfma.f32.16x16x32.fp8.bf8 %i64, %i64, %v4f32, %c0, %c0, %c0 : (i64, i64, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.16x16x32.fp8.fp8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %18 = rocdl.mfma.f32.16x16x32.fp8.fp8 %i64, %i64, %v4f32, %c0, %c0, %c0 : (i64, i64, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.f32.32x32x1f32 %{{.*}} : ({{.*}}) -> vector<32xf32>
  %19 = rocdl.mfma.f32.32x32x1f32 %f32, %f32, %v32f32, %c0, %c0, %c0 : (f32, f32, vector<32xf32>, i32, i32, i32) -> vector<32xf32>
  // CHECK: rocdl.mfma.f32.32x32x2bf16 %{{.*}} : ({{.*}}) -> vector<32xf32>
  %20 = rocdl.mfma.f32.32x32x2bf16 %v2i16, %v2i16, %v32f32, %c0, %c0, %c0 : (vector<2xi16>, vector<2xi16>, vector<32xf32>, i32, i32, i32) -> vector<32xf32>
  // CHECK: rocdl.mfma.f32.32x32x2f32 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %21 = rocdl.mfma.f32.32x32x2f32 %f32, %f32, %v16f32, %c0, %c0, %c0 : (f32, f32, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.32x32x4.xf32 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %22 = rocdl.mfma.f32.32x32x4.xf32 %v2f32, %v2f32, %v16f32, %c0, %c0, %c0 : (vector<2xf32>, vector<2xf32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.32x32x4bf16 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %23 = rocdl.mfma.f32.32x32x4bf16 %v2i16, %v2i16, %v16f32, %c0, %c0, %c0 : (vector<2xi16>, vector<2xi16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.32x32x4bf16.1k %{{.*}} : ({{.*}}) -> vector<32xf32>
  %24 = rocdl.mfma.f32.32x32x4bf16.1k %v4i16, %v4i16, %v32f32, %c0, %c0, %c0 : (vector<4xi16>, vector<4xi16>, vector<32xf32>, i32, i32, i32) -> vector<32xf32>
  // CHECK: rocdl.mfma.f32.32x32x4f16 %{{.*}} : ({{.*}}) -> vector<32xf32>
  %25 = rocdl.mfma.f32.32x32x4f16 %v4f16, %v4f16, %v32f32, %c0, %c0, %c0 : (vector<4xf16>, vector<4xf16>, vector<32xf32>, i32, i32, i32) -> vector<32xf32>
  // CHECK: rocdl.mfma.f32.32x32x8bf16.1k %{{.*}} : ({{.*}}) -> vector<16xf32>
  %26 = rocdl.mfma.f32.32x32x8bf16.1k %v4i16, %v4i16, %v16f32, %c0, %c0, %c0 : (vector<4xi16>, vector<4xi16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.32x32x8f16 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %27 = rocdl.mfma.f32.32x32x8f16 %v4f16, %v4f16, %v16f32, %c0, %c0, %c0 : (vector<4xf16>, vector<4xf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.32x32x16.bf8.bf8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %28 = rocdl.mfma.f32.32x32x16.bf8.bf8 %i64, %i64, %v16f32, %c0, %c0, %c0 : (i64, i64, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.32x32x16.bf8.fp8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %29 = rocdl.mfma.f32.32x32x16.bf8.fp8 %i64, %i64, %v16f32, %c0, %c0, %c0 : (i64, i64, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.32x32x16.bf16 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %30 = rocdl.mfma.f32.32x32x16.bf16 %v8bf16, %v8bf16, %v16f32, %c0, %c0, %c0 : (vector<8xbf16>, vector<8xbf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.32x32x16.f16 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %31 = rocdl.mfma.f32.32x32x16.f16 %v8f16, %v8f16, %v16f32, %c0, %c0, %c0 : (vector<8xf16>, vector<8xf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.32x32x16.fp8.bf8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %32 = rocdl.mfma.f32.32x32x16.fp8.bf8 %i64, %i64, %v16f32, %c0, %c0, %c0 : (i64, i64, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f32.32x32x16.fp8.fp8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %33 = rocdl.mfma.f32.32x32x16.fp8.fp8 %i64, %i64, %v16f32, %c0, %c0, %c0 : (i64, i64, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.mfma.f64.4x4x4f64 %{{.*}} : ({{.*}}) -> f64
  %34 = rocdl.mfma.f64.4x4x4f64 %f64, %f64, %f64, %c0, %c0, %c0 : (f64, f64, f64, i32, i32, i32) -> f64
  // CHECK: rocdl.mfma.f64.16x16x4f64 %{{.*}} : ({{.*}}) -> vector<4xf64>
  %35 = rocdl.mfma.f64.16x16x4f64 %f64, %f64, %v4f64, %c0, %c0, %c0 : (f64, f64, vector<4xf64>, i32, i32, i32) -> vector<4xf64>
  // CHECK: rocdl.mfma.i32.4x4x4i8 %{{.*}} : ({{.*}}) -> vector<4xi32>
  %36 = rocdl.mfma.i32.4x4x4i8 %i32, %i32, %v4i32, %c0, %c0, %c0 : (i32, i32, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: rocdl.mfma.i32.16x16x4i8 %{{.*}} : ({{.*}}) -> vector<16xi32>
  %37 = rocdl.mfma.i32.16x16x4i8 %i32, %i32, %v16i32, %c0, %c0, %c0 : (i32, i32, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  // CHECK: rocdl.mfma.i32.16x16x16i8 %{{.*}} : ({{.*}}) -> vector<4xi32>
  %38 = rocdl.mfma.i32.16x16x16i8 %i32, %i32, %v4i32, %c0, %c0, %c0 : (i32, i32, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: rocdl.mfma.i32.16x16x32.i8 %{{.*}} : ({{.*}}) -> vector<4xi32>
  %39 = rocdl.mfma.i32.16x16x32.i8 %i64, %i64, %v4i32, %c0, %c0, %c0 : (i64, i64, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: rocdl.mfma.i32.16x16x64.i8 %{{.*}} : ({{.*}}) -> vector<4xi32>
  %40 = rocdl.mfma.i32.16x16x64.i8 %v4i32, %v4i32, %v4i32, %c0, %c0, %c0 : (vector<4xi32>, vector<4xi32>, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: rocdl.mfma.i32.32x32x4i8 %{{.*}} : ({{.*}}) -> vector<32xi32>
  %41 = rocdl.mfma.i32.32x32x4i8 %i32, %i32, %v32i32, %c0, %c0, %c0 : (i32, i32, vector<32xi32>, i32, i32, i32) -> vector<32xi32>
  // CHECK: rocdl.mfma.i32.32x32x8i8 %{{.*}} : ({{.*}}) -> vector<16xi32>
  %42 = rocdl.mfma.i32.32x32x8i8 %i32, %i32, %v16i32, %c0, %c0, %c0 : (i32, i32, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  // CHECK: rocdl.mfma.i32.32x32x16.i8 %{{.*}} : ({{.*}}) -> vector<16xi32>
  %43 = rocdl.mfma.i32.32x32x16.i8 %i64, %i64, %v16i32, %c0, %c0, %c0 : (i64, i64, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  // CHECK: rocdl.mfma.i32.32x32x32.i8 %{{.*}} : ({{.*}}) -> vector<16xi32>
  %44 = rocdl.mfma.i32.32x32x32.i8 %v4i32, %v4i32, %v16i32, %c0, %c0, %c0 : (vector<4xi32>, vector<4xi32>, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  // CHECK: rocdl.mfma.scale.f32.16x16x128.f8f6f4 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %45 = rocdl.mfma.scale.f32.16x16x128.f8f6f4 %v8i32, %v8i32, %v4f32, %c0, %c0, %c0, %i32, %c0, %i32 : (vector<8xi32>, vector<8xi32>, vector<4xf32>, i32, i32, i32, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.mfma.scale.f32.32x32x64.f8f6f4 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %46 = rocdl.mfma.scale.f32.32x32x64.f8f6f4 %v8i32, %v8i32, %v16f32, %c0, %c0, %c0, %i32, %c0, %i32 : (vector<8xi32>, vector<8xi32>, vector<16xf32>, i32, i32, i32, i32, i32, i32) -> vector<16xf32>
  llvm.return
}

// CHECK-LABEL: @registers(
llvm.func @registers() {
  // CHECK: rocdl.cluster.id.x : i32
  %0 = rocdl.cluster.id.x : i32
  // CHECK: rocdl.cluster.id.y : i32
  %1 = rocdl.cluster.id.y : i32
  // CHECK: rocdl.cluster.id.z : i32
  %2 = rocdl.cluster.id.z : i32
  // CHECK: rocdl.grid.dim.x : i64
  %3 = rocdl.grid.dim.x : i64
  // CHECK: rocdl.grid.dim.y : i64
  %4 = rocdl.grid.dim.y : i64
  // CHECK: rocdl.grid.dim.z : i64
  %5 = rocdl.grid.dim.z : i64
  // CHECK: rocdl.wavefrontsize : i32
  %6 = rocdl.wavefrontsize : i32
  // CHECK: rocdl.workgroup.dim.x : i64
  %7 = rocdl.workgroup.dim.x : i64
  // CHECK: rocdl.workgroup.dim.y : i64
  %8 = rocdl.workgroup.dim.y : i64
  // CHECK: rocdl.workgroup.dim.z : i64
  %9 = rocdl.workgroup.dim.z : i64
  // CHECK: rocdl.workgroup.id.x : i32
  %10 = rocdl.workgroup.id.x : i32
  // CHECK: rocdl.workgroup.id.y : i32
  %11 = rocdl.workgroup.id.y : i32
  // CHECK: rocdl.workgroup.id.z : i32
  %12 = rocdl.workgroup.id.z : i32
  // CHECK: rocdl.workitem.id.x : i32
  %13 = rocdl.workitem.id.x : i32
  // CHECK: rocdl.workitem.id.y : i32
  %14 = rocdl.workitem.id.y : i32
  // CHECK: rocdl.workitem.id.z : i32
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
  // CHECK: rocdl.cvt.scale.pk8.bf16.bf8 %{{.*}}[1] : vector<8xbf16>
  %0 = rocdl.cvt.scale.pk8.bf16.bf8 %v2i32, %i32[1] : vector<8xbf16>
  // CHECK: rocdl.cvt.scale.pk8.bf16.fp4 %{{.*}}[1] : vector<8xbf16>
  %1 = rocdl.cvt.scale.pk8.bf16.fp4 %i32, %i32[1] : vector<8xbf16>
  // CHECK: rocdl.cvt.scale.pk8.bf16.fp8 %{{.*}}[1] : vector<8xbf16>
  %2 = rocdl.cvt.scale.pk8.bf16.fp8 %v2i32, %i32[1] : vector<8xbf16>
  // CHECK: rocdl.cvt.scale.pk8.f16.bf8 %{{.*}}[1] : vector<8xf16>
  %3 = rocdl.cvt.scale.pk8.f16.bf8 %v2i32, %i32[1] : vector<8xf16>
  // CHECK: rocdl.cvt.scale.pk8.f16.fp4 %{{.*}}[1] : vector<8xf16>
  %4 = rocdl.cvt.scale.pk8.f16.fp4 %i32, %i32[1] : vector<8xf16>
  // CHECK: rocdl.cvt.scale.pk8.f16.fp8 %{{.*}}[1] : vector<8xf16>
  %5 = rocdl.cvt.scale.pk8.f16.fp8 %v2i32, %i32[1] : vector<8xf16>
  // CHECK: rocdl.cvt.scale.pk8.f32.bf8 %{{.*}}[1] : vector<8xf32>
  %6 = rocdl.cvt.scale.pk8.f32.bf8 %v2i32, %i32[1] : vector<8xf32>
  // CHECK: rocdl.cvt.scale.pk8.f32.fp4 %{{.*}}[1] : vector<8xf32>
  %7 = rocdl.cvt.scale.pk8.f32.fp4 %i32, %i32[1] : vector<8xf32>
  // CHECK: rocdl.cvt.scale.pk8.f32.fp8 %{{.*}}[1] : vector<8xf32>
  %8 = rocdl.cvt.scale.pk8.f32.fp8 %v2i32, %i32[1] : vector<8xf32>
  // CHECK: rocdl.cvt.scale.pk16.bf16.bf6 %{{.*}}[1] : vector<16xbf16>
  %9 = rocdl.cvt.scale.pk16.bf16.bf6 %v3i32, %i32[1] : vector<16xbf16>
  // CHECK: rocdl.cvt.scale.pk16.bf16.fp6 %{{.*}}[1] : vector<16xbf16>
  %10 = rocdl.cvt.scale.pk16.bf16.fp6 %v3i32, %i32[1] : vector<16xbf16>
  // CHECK: rocdl.cvt.scale.pk16.f16.bf6 %{{.*}}[1] : vector<16xf16>
  %11 = rocdl.cvt.scale.pk16.f16.bf6 %v3i32, %i32[1] : vector<16xf16>
  // CHECK: rocdl.cvt.scale.pk16.f16.fp6 %{{.*}}[1] : vector<16xf16>
  %12 = rocdl.cvt.scale.pk16.f16.fp6 %v3i32, %i32[1] : vector<16xf16>
  // CHECK: rocdl.cvt.scale.pk16.f32.bf6 %{{.*}}[1] : vector<16xf32>
  %13 = rocdl.cvt.scale.pk16.f32.bf6 %v3i32, %i32[1] : vector<16xf32>
  // CHECK: rocdl.cvt.scale.pk16.f32.fp6 %{{.*}}[1] : vector<16xf32>
  %14 = rocdl.cvt.scale.pk16.f32.fp6 %v3i32, %i32[1] : vector<16xf32>
  // CHECK: rocdl.cvt.scalef32.2xpk16.bf6.f32 %{{.*}} : vector<6xi32>
  %15 = rocdl.cvt.scalef32.2xpk16.bf6.f32 %v16f32, %v16f32, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.2xpk16.fp6.f32 %{{.*}} : vector<6xi32>
  %16 = rocdl.cvt.scalef32.2xpk16.fp6.f32 %v16f32, %v16f32, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.f16.bf8 %{{.*}}[2], %{{.*}} -> %{{.*}}[true] : vector<2xf16>
  %17 = rocdl.cvt.scalef32.f16.bf8 %i32[2], %f32 -> %v2f16[true] : vector<2xf16>
  // CHECK: rocdl.cvt.scalef32.f16.fp8 %{{.*}}[2], %{{.*}} -> %{{.*}}[true] : vector<2xf16>
  %18 = rocdl.cvt.scalef32.f16.fp8 %i32[2], %f32 -> %v2f16[true] : vector<2xf16>
  // CHECK: rocdl.cvt.scalef32.f32.bf8 %{{.*}}[2], %{{.*}} : f32
  %19 = rocdl.cvt.scalef32.f32.bf8 %i32[2], %f32 : f32
  // CHECK: rocdl.cvt.scalef32.f32.fp8 %{{.*}}[2], %{{.*}} : f32
  %20 = rocdl.cvt.scalef32.f32.fp8 %i32[2], %f32 : f32
  // CHECK: rocdl.cvt.scalef32.pk8.bf8.bf16 %{{.*}} : vector<2xi32>
  %21 = rocdl.cvt.scalef32.pk8.bf8.bf16 %v8bf16, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.pk8.bf8.f16 %{{.*}} : vector<2xi32>
  %22 = rocdl.cvt.scalef32.pk8.bf8.f16 %v8f16, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.pk8.bf8.f32 %{{.*}} : vector<2xi32>
  %23 = rocdl.cvt.scalef32.pk8.bf8.f32 %v8f32, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.pk8.fp4.bf16 %{{.*}} : i32
  %24 = rocdl.cvt.scalef32.pk8.fp4.bf16 %v8bf16, %f32 : i32
  // CHECK: rocdl.cvt.scalef32.pk8.fp4.f16 %{{.*}} : i32
  %25 = rocdl.cvt.scalef32.pk8.fp4.f16 %v8f16, %f32 : i32
  // CHECK: rocdl.cvt.scalef32.pk8.fp4.f32 %{{.*}} : i32
  %26 = rocdl.cvt.scalef32.pk8.fp4.f32 %v8f32, %f32 : i32
  // CHECK: rocdl.cvt.scalef32.pk8.fp8.bf16 %{{.*}} : vector<2xi32>
  %27 = rocdl.cvt.scalef32.pk8.fp8.bf16 %v8bf16, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.pk8.fp8.f16 %{{.*}} : vector<2xi32>
  %28 = rocdl.cvt.scalef32.pk8.fp8.f16 %v8f16, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.pk8.fp8.f32 %{{.*}} : vector<2xi32>
  %29 = rocdl.cvt.scalef32.pk8.fp8.f32 %v8f32, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.pk16.bf6.bf16 %{{.*}} : vector<3xi32>
  %30 = rocdl.cvt.scalef32.pk16.bf6.bf16 %v16bf16, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.pk16.bf6.f16 %{{.*}} : vector<3xi32>
  %31 = rocdl.cvt.scalef32.pk16.bf6.f16 %v16f16, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.pk16.bf6.f32 %{{.*}} : vector<3xi32>
  %32 = rocdl.cvt.scalef32.pk16.bf6.f32 %v16f32, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.pk16.fp6.bf16 %{{.*}} : vector<3xi32>
  %33 = rocdl.cvt.scalef32.pk16.fp6.bf16 %v16bf16, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.pk16.fp6.f16 %{{.*}} : vector<3xi32>
  %34 = rocdl.cvt.scalef32.pk16.fp6.f16 %v16f16, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.pk16.fp6.f32 %{{.*}} : vector<3xi32>
  %35 = rocdl.cvt.scalef32.pk16.fp6.f32 %v16f32, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.pk32.bf6.bf16 %{{.*}} : vector<6xi32>
  %36 = rocdl.cvt.scalef32.pk32.bf6.bf16 %v32bf16, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.pk32.bf6.f16 %{{.*}} : vector<6xi32>
  %37 = rocdl.cvt.scalef32.pk32.bf6.f16 %v32f16, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.pk32.bf16.bf6 %{{.*}} : vector<32xbf16>
  %38 = rocdl.cvt.scalef32.pk32.bf16.bf6 %v6i32, %f32 : vector<32xbf16>
  // CHECK: rocdl.cvt.scalef32.pk32.bf16.fp6 %{{.*}} : vector<32xbf16>
  %39 = rocdl.cvt.scalef32.pk32.bf16.fp6 %v6i32, %f32 : vector<32xbf16>
  // CHECK: rocdl.cvt.scalef32.pk32.f16.bf6 %{{.*}} : vector<32xf16>
  %40 = rocdl.cvt.scalef32.pk32.f16.bf6 %v6i32, %f32 : vector<32xf16>
  // CHECK: rocdl.cvt.scalef32.pk32.f16.fp6 %{{.*}} : vector<32xf16>
  %41 = rocdl.cvt.scalef32.pk32.f16.fp6 %v6i32, %f32 : vector<32xf16>
  // CHECK: rocdl.cvt.scalef32.pk32.f32.bf6 %{{.*}} : vector<32xf32>
  %42 = rocdl.cvt.scalef32.pk32.f32.bf6 %v6i32, %f32 : vector<32xf32>
  // CHECK: rocdl.cvt.scalef32.pk32.f32.fp6 %{{.*}} : vector<32xf32>
  %43 = rocdl.cvt.scalef32.pk32.f32.fp6 %v6i32, %f32 : vector<32xf32>
  // CHECK: rocdl.cvt.scalef32.pk32.fp6.bf16 %{{.*}} : vector<6xi32>
  %44 = rocdl.cvt.scalef32.pk32.fp6.bf16 %v32bf16, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.pk32.fp6.f16 %{{.*}} : vector<6xi32>
  %45 = rocdl.cvt.scalef32.pk32.fp6.f16 %v32f16, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.pk.bf8.bf16 %{{.*}} -> %{{.*}}[true] : vector<2xi16>
  %46 = rocdl.cvt.scalef32.pk.bf8.bf16 %v2bf16, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: rocdl.cvt.scalef32.pk.bf8.f16 %{{.*}} -> %{{.*}}[true] : vector<2xi16>
  %47 = rocdl.cvt.scalef32.pk.bf8.f16 %v2f16, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: rocdl.cvt.scalef32.pk.bf8.f32 %{{.*}} -> %{{.*}}[true] : vector<2xi16>
  %48 = rocdl.cvt.scalef32.pk.bf8.f32 %f32, %f32, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: rocdl.cvt.scalef32.pk.bf16.bf8 %{{.*}}[true], %{{.*}} : vector<2xbf16>
  %49 = rocdl.cvt.scalef32.pk.bf16.bf8 %i32[true], %f32 : vector<2xbf16>
  // CHECK: rocdl.cvt.scalef32.pk.bf16.fp4 %{{.*}}[2], %{{.*}} : vector<2xbf16>
  %50 = rocdl.cvt.scalef32.pk.bf16.fp4 %i32[2], %f32 : vector<2xbf16>
  // CHECK: rocdl.cvt.scalef32.pk.bf16.fp8 %{{.*}}[true], %{{.*}} : vector<2xbf16>
  %51 = rocdl.cvt.scalef32.pk.bf16.fp8 %i32[true], %f32 : vector<2xbf16>
  // CHECK: rocdl.cvt.scalef32.pk.f16.bf8 %{{.*}}[true], %{{.*}} : vector<2xf16>
  %52 = rocdl.cvt.scalef32.pk.f16.bf8 %i32[true], %f32 : vector<2xf16>
  // CHECK: rocdl.cvt.scalef32.pk.f16.fp4 %{{.*}}[2], %{{.*}} : vector<2xf16>
  %53 = rocdl.cvt.scalef32.pk.f16.fp4 %i32[2], %f32 : vector<2xf16>
  // CHECK: rocdl.cvt.scalef32.pk.f16.fp8 %{{.*}}[true], %{{.*}} : vector<2xf16>
  %54 = rocdl.cvt.scalef32.pk.f16.fp8 %i32[true], %f32 : vector<2xf16>
  // CHECK: rocdl.cvt.scalef32.pk.f32.bf8 %{{.*}}[true], %{{.*}} : vector<2xf32>
  %55 = rocdl.cvt.scalef32.pk.f32.bf8 %i32[true], %f32 : vector<2xf32>
  // CHECK: rocdl.cvt.scalef32.pk.f32.fp4 %{{.*}}[2], %{{.*}} : vector<2xf32>
  %56 = rocdl.cvt.scalef32.pk.f32.fp4 %i32[2], %f32 : vector<2xf32>
  // CHECK: rocdl.cvt.scalef32.pk.f32.fp8 %{{.*}}[true], %{{.*}} : vector<2xf32>
  %57 = rocdl.cvt.scalef32.pk.f32.fp8 %i32[true], %f32 : vector<2xf32>
  // CHECK: rocdl.cvt.scalef32.pk.fp4.bf16 %{{.*}} -> %{{.*}}[3] : i32
  %58 = rocdl.cvt.scalef32.pk.fp4.bf16 %v2bf16, %f32 -> %i32[3] : i32
  // CHECK: rocdl.cvt.scalef32.pk.fp4.f16 %{{.*}} -> %{{.*}}[3] : i32
  %59 = rocdl.cvt.scalef32.pk.fp4.f16 %v2f16, %f32 -> %i32[3] : i32
  // CHECK: rocdl.cvt.scalef32.pk.fp4.f32 %{{.*}} -> %{{.*}}[3] : i32
  %60 = rocdl.cvt.scalef32.pk.fp4.f32 %f32, %f32, %f32 -> %i32[3] : i32
  // CHECK: rocdl.cvt.scalef32.pk.fp8.bf16 %{{.*}} -> %{{.*}}[true] : vector<2xi16>
  %61 = rocdl.cvt.scalef32.pk.fp8.bf16 %v2bf16, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: rocdl.cvt.scalef32.pk.fp8.f16 %{{.*}} -> %{{.*}}[true] : vector<2xi16>
  %62 = rocdl.cvt.scalef32.pk.fp8.f16 %v2f16, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: rocdl.cvt.scalef32.pk.fp8.f32 %{{.*}} -> %{{.*}}[true] : vector<2xi16>
  %63 = rocdl.cvt.scalef32.pk.fp8.f32 %f32, %f32, %f32 -> %v2i16[true] : vector<2xi16>
  // CHECK: rocdl.cvt.scalef32.sr.bf8.bf16 %{{.*}} -> %{{.*}}[3] : i32
  %64 = rocdl.cvt.scalef32.sr.bf8.bf16 %bf16, %i32, %f32 -> %i32[3] : i32
  // CHECK: rocdl.cvt.scalef32.sr.bf8.f16 %{{.*}} -> %{{.*}}[3] : i32
  %65 = rocdl.cvt.scalef32.sr.bf8.f16 %f16, %i32, %f32 -> %i32[3] : i32
  // CHECK: rocdl.cvt.scalef32.sr.bf8.f32 %{{.*}} -> %{{.*}}[3] : i32
  %66 = rocdl.cvt.scalef32.sr.bf8.f32 %f32, %i32, %f32 -> %i32[3] : i32
  // CHECK: rocdl.cvt.scalef32.sr.fp8.bf16 %{{.*}} -> %{{.*}}[3] : i32
  %67 = rocdl.cvt.scalef32.sr.fp8.bf16 %bf16, %i32, %f32 -> %i32[3] : i32
  // CHECK: rocdl.cvt.scalef32.sr.fp8.f16 %{{.*}} -> %{{.*}}[3] : i32
  %68 = rocdl.cvt.scalef32.sr.fp8.f16 %f16, %i32, %f32 -> %i32[3] : i32
  // CHECK: rocdl.cvt.scalef32.sr.fp8.f32 %{{.*}} -> %{{.*}}[3] : i32
  %69 = rocdl.cvt.scalef32.sr.fp8.f32 %f32, %i32, %f32 -> %i32[3] : i32
  // CHECK: rocdl.cvt.scalef32.sr.pk8.bf8.bf16 %{{.*}} : vector<2xi32>
  %70 = rocdl.cvt.scalef32.sr.pk8.bf8.bf16 %v8bf16, %i32, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk8.bf8.f16 %{{.*}} : vector<2xi32>
  %71 = rocdl.cvt.scalef32.sr.pk8.bf8.f16 %v8f16, %i32, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk8.bf8.f32 %{{.*}} : vector<2xi32>
  %72 = rocdl.cvt.scalef32.sr.pk8.bf8.f32 %v8f32, %i32, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk8.fp4.bf16 %{{.*}} : i32
  %73 = rocdl.cvt.scalef32.sr.pk8.fp4.bf16 %v8bf16, %i32, %f32 : i32
  // CHECK: rocdl.cvt.scalef32.sr.pk8.fp4.f16 %{{.*}} : i32
  %74 = rocdl.cvt.scalef32.sr.pk8.fp4.f16 %v8f16, %i32, %f32 : i32
  // CHECK: rocdl.cvt.scalef32.sr.pk8.fp4.f32 %{{.*}} : i32
  %75 = rocdl.cvt.scalef32.sr.pk8.fp4.f32 %v8f32, %i32, %f32 : i32
  // CHECK: rocdl.cvt.scalef32.sr.pk8.fp8.bf16 %{{.*}} : vector<2xi32>
  %76 = rocdl.cvt.scalef32.sr.pk8.fp8.bf16 %v8bf16, %i32, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk8.fp8.f16 %{{.*}} : vector<2xi32>
  %77 = rocdl.cvt.scalef32.sr.pk8.fp8.f16 %v8f16, %i32, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk8.fp8.f32 %{{.*}} : vector<2xi32>
  %78 = rocdl.cvt.scalef32.sr.pk8.fp8.f32 %v8f32, %i32, %f32 : vector<2xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk16.bf6.bf16 %{{.*}} : vector<3xi32>
  %79 = rocdl.cvt.scalef32.sr.pk16.bf6.bf16 %v16bf16, %i32, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk16.bf6.f16 %{{.*}} : vector<3xi32>
  %80 = rocdl.cvt.scalef32.sr.pk16.bf6.f16 %v16f16, %i32, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk16.bf6.f32 %{{.*}} : vector<3xi32>
  %81 = rocdl.cvt.scalef32.sr.pk16.bf6.f32 %v16f32, %i32, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk16.fp6.bf16 %{{.*}} : vector<3xi32>
  %82 = rocdl.cvt.scalef32.sr.pk16.fp6.bf16 %v16bf16, %i32, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk16.fp6.f16 %{{.*}} : vector<3xi32>
  %83 = rocdl.cvt.scalef32.sr.pk16.fp6.f16 %v16f16, %i32, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk16.fp6.f32 %{{.*}} : vector<3xi32>
  %84 = rocdl.cvt.scalef32.sr.pk16.fp6.f32 %v16f32, %i32, %f32 : vector<3xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk32.bf6.bf16 %{{.*}} : vector<6xi32>
  %85 = rocdl.cvt.scalef32.sr.pk32.bf6.bf16 %v32bf16, %i32, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk32.bf6.f16 %{{.*}} : vector<6xi32>
  %86 = rocdl.cvt.scalef32.sr.pk32.bf6.f16 %v32f16, %i32, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk32.bf6.f32 %{{.*}} : vector<6xi32>
  %87 = rocdl.cvt.scalef32.sr.pk32.bf6.f32 %v32f32, %i32, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk32.fp6.bf16 %{{.*}} : vector<6xi32>
  %88 = rocdl.cvt.scalef32.sr.pk32.fp6.bf16 %v32bf16, %i32, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk32.fp6.f16 %{{.*}} : vector<6xi32>
  %89 = rocdl.cvt.scalef32.sr.pk32.fp6.f16 %v32f16, %i32, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk32.fp6.f32 %{{.*}} : vector<6xi32>
  %90 = rocdl.cvt.scalef32.sr.pk32.fp6.f32 %v32f32, %i32, %f32 : vector<6xi32>
  // CHECK: rocdl.cvt.scalef32.sr.pk.fp4.bf16 %{{.*}} -> %{{.*}}[3] : i32
  %91 = rocdl.cvt.scalef32.sr.pk.fp4.bf16 %v2bf16, %i32, %f32 -> %i32[3] : i32
  // CHECK: rocdl.cvt.scalef32.sr.pk.fp4.f16 %{{.*}} -> %{{.*}}[3] : i32
  %92 = rocdl.cvt.scalef32.sr.pk.fp4.f16 %v2f16, %i32, %f32 -> %i32[3] : i32
  // CHECK: rocdl.cvt.scalef32.sr.pk.fp4.f32 %{{.*}} -> %{{.*}}[3] : i32
  %93 = rocdl.cvt.scalef32.sr.pk.fp4.f32 %v2f32, %i32, %f32 -> %i32[3] : i32
  llvm.return
}

// CHECK-LABEL: @smfmac(
llvm.func @smfmac(%v4i16: vector<4xi16>, %v8i16: vector<8xi16>, %v4f32: vector<4xf32>, %i32: i32,
    %v4f16: vector<4xf16>, %v8f16: vector<8xf16>, %v2i32: vector<2xi32>, %v4i32: vector<4xi32>,
    %v8bf16: vector<8xbf16>, %v16bf16: vector<16xbf16>, %v16f16: vector<16xf16>,
    %v8i32: vector<8xi32>, %v16f32: vector<16xf32>, %v16i32: vector<16xi32>) {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  // CHECK: rocdl.smfmac.f32.16x16x32.bf16 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %0 = rocdl.smfmac.f32.16x16x32.bf16 %v4i16, %v8i16, %v4f32, %i32, %c0, %c0 : (vector<4xi16>, vector<8xi16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x32.f16 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %1 = rocdl.smfmac.f32.16x16x32.f16 %v4f16, %v8f16, %v4f32, %i32, %c0, %c0 : (vector<4xf16>, vector<8xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x64.bf8.bf8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %2 = rocdl.smfmac.f32.16x16x64.bf8.bf8 %v2i32, %v4i32, %v4f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x64.bf8.fp8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %3 = rocdl.smfmac.f32.16x16x64.bf8.fp8 %v2i32, %v4i32, %v4f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x64.bf16 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %4 = rocdl.smfmac.f32.16x16x64.bf16 %v8bf16, %v16bf16, %v4f32, %i32, %c0, %c0 : (vector<8xbf16>, vector<16xbf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x64.f16 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %5 = rocdl.smfmac.f32.16x16x64.f16 %v8f16, %v16f16, %v4f32, %i32, %c0, %c0 : (vector<8xf16>, vector<16xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x64.fp8.bf8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %6 = rocdl.smfmac.f32.16x16x64.fp8.bf8 %v2i32, %v4i32, %v4f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x64.fp8.fp8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %7 = rocdl.smfmac.f32.16x16x64.fp8.fp8 %v2i32, %v4i32, %v4f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x128.bf8.bf8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %8 = rocdl.smfmac.f32.16x16x128.bf8.bf8 %v4i32, %v8i32, %v4f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x128.bf8.fp8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %9 = rocdl.smfmac.f32.16x16x128.bf8.fp8 %v4i32, %v8i32, %v4f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x128.fp8.bf8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %10 = rocdl.smfmac.f32.16x16x128.fp8.bf8 %v4i32, %v8i32, %v4f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.16x16x128.fp8.fp8 %{{.*}} : ({{.*}}) -> vector<4xf32>
  %11 = rocdl.smfmac.f32.16x16x128.fp8.fp8 %v4i32, %v8i32, %v4f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  // CHECK: rocdl.smfmac.f32.32x32x16.bf16 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %12 = rocdl.smfmac.f32.32x32x16.bf16 %v4i16, %v8i16, %v16f32, %i32, %c0, %c0 : (vector<4xi16>, vector<8xi16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.f32.32x32x16.f16 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %13 = rocdl.smfmac.f32.32x32x16.f16 %v4f16, %v8f16, %v16f32, %i32, %c0, %c0 : (vector<4xf16>, vector<8xf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.f32.32x32x32.bf8.bf8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %14 = rocdl.smfmac.f32.32x32x32.bf8.bf8 %v2i32, %v4i32, %v16f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.f32.32x32x32.bf8.fp8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %15 = rocdl.smfmac.f32.32x32x32.bf8.fp8 %v2i32, %v4i32, %v16f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.f32.32x32x32.bf16 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %16 = rocdl.smfmac.f32.32x32x32.bf16 %v8bf16, %v16bf16, %v16f32, %i32, %c0, %c0 : (vector<8xbf16>, vector<16xbf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.f32.32x32x32.f16 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %17 = rocdl.smfmac.f32.32x32x32.f16 %v8f16, %v16f16, %v16f32, %i32, %c0, %c0 : (vector<8xf16>, vector<16xf16>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.f32.32x32x32.fp8.bf8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %18 = rocdl.smfmac.f32.32x32x32.fp8.bf8 %v2i32, %v4i32, %v16f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.f32.32x32x32.fp8.fp8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %19 = rocdl.smfmac.f32.32x32x32.fp8.fp8 %v2i32, %v4i32, %v16f32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.f32.32x32x64.bf8.bf8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %20 = rocdl.smfmac.f32.32x32x64.bf8.bf8 %v4i32, %v8i32, %v16f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.f32.32x32x64.bf8.fp8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %21 = rocdl.smfmac.f32.32x32x64.bf8.fp8 %v4i32, %v8i32, %v16f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.f32.32x32x64.fp8.bf8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %22 = rocdl.smfmac.f32.32x32x64.fp8.bf8 %v4i32, %v8i32, %v16f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.f32.32x32x64.fp8.fp8 %{{.*}} : ({{.*}}) -> vector<16xf32>
  %23 = rocdl.smfmac.f32.32x32x64.fp8.fp8 %v4i32, %v8i32, %v16f32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<16xf32>, i32, i32, i32) -> vector<16xf32>
  // CHECK: rocdl.smfmac.i32.16x16x64.i8 %{{.*}} : ({{.*}}) -> vector<4xi32>
  %24 = rocdl.smfmac.i32.16x16x64.i8 %v2i32, %v4i32, %v4i32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: rocdl.smfmac.i32.16x16x128.i8 %{{.*}} : ({{.*}}) -> vector<4xi32>
  %25 = rocdl.smfmac.i32.16x16x128.i8 %v4i32, %v8i32, %v4i32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<4xi32>, i32, i32, i32) -> vector<4xi32>
  // CHECK: rocdl.smfmac.i32.32x32x32.i8 %{{.*}} : ({{.*}}) -> vector<16xi32>
  %26 = rocdl.smfmac.i32.32x32x32.i8 %v2i32, %v4i32, %v16i32, %i32, %c0, %c0 : (vector<2xi32>, vector<4xi32>, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  // CHECK: rocdl.smfmac.i32.32x32x64.i8 %{{.*}} : ({{.*}}) -> vector<16xi32>
  %27 = rocdl.smfmac.i32.32x32x64.i8 %v4i32, %v8i32, %v16i32, %i32, %c0, %c0 : (vector<4xi32>, vector<8xi32>, vector<16xi32>, i32, i32, i32) -> vector<16xi32>
  llvm.return
}

// CHECK-LABEL: @synchronization(
llvm.func @synchronization(%lds: !llvm.ptr<3>) {
  // CHECK: rocdl.barrier
  rocdl.barrier
  // CHECK: rocdl.iglp.opt 1
  rocdl.iglp.opt 1
  // CHECK: rocdl.s.barrier
  rocdl.s.barrier
  // CHECK: rocdl.s.barrier.init %{{.*}} member_cnt = 1 : !llvm.ptr<3>
  rocdl.s.barrier.init %lds member_cnt = 1 : !llvm.ptr<3>
  // CHECK: rocdl.s.barrier.join %{{.*}} : !llvm.ptr<3>
  rocdl.s.barrier.join %lds : !llvm.ptr<3>
  // CHECK: rocdl.s.barrier.leave id = -1
  rocdl.s.barrier.leave id = -1
  // CHECK: rocdl.s.barrier.signal id = -1
  rocdl.s.barrier.signal id = -1
  // CHECK: rocdl.s.barrier.signal.isfirst id = -1 -> i1
  %0 = rocdl.s.barrier.signal.isfirst id = -1 -> i1
  // CHECK: rocdl.s.barrier.signal.var %{{.*}} member_cnt = 1 : !llvm.ptr<3>
  rocdl.s.barrier.signal.var %lds member_cnt = 1 : !llvm.ptr<3>
  // CHECK: rocdl.s.barrier.wait id = -1
  rocdl.s.barrier.wait id = -1
  // CHECK: rocdl.s.get.barrier.state id = -1 -> i32
  %1 = rocdl.s.get.barrier.state id = -1 -> i32
  // CHECK: rocdl.s.get.named.barrier.state %{{.*}} : !llvm.ptr<3> -> i32
  %2 = rocdl.s.get.named.barrier.state %lds : !llvm.ptr<3> -> i32
  // CHECK: rocdl.s.nop 1
  rocdl.s.nop 1
  // CHECK: rocdl.s.setprio 1
  rocdl.s.setprio 1
  // CHECK: rocdl.s.sleep 1
  rocdl.s.sleep 1
  // CHECK: rocdl.s.wait.asynccnt 1
  rocdl.s.wait.asynccnt 1
  // CHECK: rocdl.s.wait.dscnt 1
  rocdl.s.wait.dscnt 1
  // CHECK: rocdl.s.wait.expcnt 1
  rocdl.s.wait.expcnt 1
  // CHECK: rocdl.s.wait.loadcnt 1
  rocdl.s.wait.loadcnt 1
  // CHECK: rocdl.s.wait.storecnt 1
  rocdl.s.wait.storecnt 1
  // CHECK: rocdl.s.wait.tensorcnt 1
  rocdl.s.wait.tensorcnt 1
  // CHECK: rocdl.s.waitcnt 1
  rocdl.s.waitcnt 1
  // CHECK: rocdl.s.wakeup.barrier %{{.*}} : !llvm.ptr<3>
  rocdl.s.wakeup.barrier %lds : !llvm.ptr<3>
  // CHECK: rocdl.sched.barrier 8
  rocdl.sched.barrier 8
  // CHECK: rocdl.sched.group.barrier 8, 4, 0
  rocdl.sched.group.barrier 8, 4, 0
  llvm.return
}

// CHECK-LABEL: @wmma(
llvm.func @wmma(%v8i16: vector<8xi16>, %v16bf16: vector<16xbf16>, %v8bf16: vector<8xbf16>,
    %v8f32: vector<8xf32>, %v8f16: vector<8xf16>, %v16f16: vector<16xf16>, %v8i32: vector<8xi32>,
    %v16i32: vector<16xi32>, %v2f32: vector<2xf32>, %v2i32: vector<2xi32>, %i32: i32, %i64: i64,
    %v16f32: vector<16xf32>) {
  // CHECK: rocdl.wmma.bf16.16x16x16.bf16 %{{.*}} : ({{.*}}) -> vector<8xi16>
  %0 = rocdl.wmma.bf16.16x16x16.bf16 %v8i16, %v8i16, %v8i16 : (vector<8xi16>, vector<8xi16>, vector<8xi16>) -> vector<8xi16>
  // CHECK: rocdl.wmma.bf16.16x16x32.bf16 %{{.*}} {modC = 1 : i16, reuseB = true, signA = true} : ({{.*}}) -> vector<8xbf16>
  %1 = rocdl.wmma.bf16.16x16x32.bf16 %v16bf16, %v16bf16, %v8bf16 {modC = 1 : i16, reuseB = true, signA = true} : (vector<16xbf16>, vector<16xbf16>, vector<8xbf16>) -> vector<8xbf16>
  // CHECK: rocdl.wmma.bf16f32.16x16x32.bf16 %{{.*}} {modC = 1 : i16, reuseB = true, signA = true} : ({{.*}}) -> vector<8xbf16>
  %2 = rocdl.wmma.bf16f32.16x16x32.bf16 %v16bf16, %v16bf16, %v8f32 {modC = 1 : i16, reuseB = true, signA = true} : (vector<16xbf16>, vector<16xbf16>, vector<8xf32>) -> vector<8xbf16>
  // CHECK: rocdl.wmma.f16.16x16x16.f16 %{{.*}} : ({{.*}}) -> vector<8xf16>
  %3 = rocdl.wmma.f16.16x16x16.f16 %v8f16, %v8f16, %v8f16 : (vector<8xf16>, vector<8xf16>, vector<8xf16>) -> vector<8xf16>
  // CHECK: rocdl.wmma.f16.16x16x32.f16 %{{.*}} {modC = 1 : i16, reuseB = true, signA = true} : ({{.*}}) -> vector<8xf16>
  %4 = rocdl.wmma.f16.16x16x32.f16 %v16f16, %v16f16, %v8f16 {modC = 1 : i16, reuseB = true, signA = true} : (vector<16xf16>, vector<16xf16>, vector<8xf16>) -> vector<8xf16>
  // CHECK: rocdl.wmma.f16.16x16x64.bf8_bf8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf16>
  %5 = rocdl.wmma.f16.16x16x64.bf8_bf8 %v8i32, %v8i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: rocdl.wmma.f16.16x16x64.bf8_fp8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf16>
  %6 = rocdl.wmma.f16.16x16x64.bf8_fp8 %v8i32, %v8i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: rocdl.wmma.f16.16x16x64.fp8_bf8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf16>
  %7 = rocdl.wmma.f16.16x16x64.fp8_bf8 %v8i32, %v8i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: rocdl.wmma.f16.16x16x64.fp8_fp8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf16>
  %8 = rocdl.wmma.f16.16x16x64.fp8_fp8 %v8i32, %v8i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: rocdl.wmma.f16.16x16x128.bf8_bf8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf16>
  %9 = rocdl.wmma.f16.16x16x128.bf8_bf8 %v16i32, %v16i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: rocdl.wmma.f16.16x16x128.bf8_fp8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf16>
  %10 = rocdl.wmma.f16.16x16x128.bf8_fp8 %v16i32, %v16i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: rocdl.wmma.f16.16x16x128.fp8_bf8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf16>
  %11 = rocdl.wmma.f16.16x16x128.fp8_bf8 %v16i32, %v16i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: rocdl.wmma.f16.16x16x128.fp8_fp8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf16>
  %12 = rocdl.wmma.f16.16x16x128.fp8_fp8 %v16i32, %v16i32, %v8f16 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf16>) -> vector<8xf16>
  // CHECK: rocdl.wmma.f32.16x16x4.f32 %{{.*}} {modC = 1 : i16, reuseB = true, signA = true} : ({{.*}}) -> vector<8xf32>
  %13 = rocdl.wmma.f32.16x16x4.f32 %v2f32, %v2f32, %v8f32 {modC = 1 : i16, reuseB = true, signA = true} : (vector<2xf32>, vector<2xf32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x16.bf8_bf8 %{{.*}} : ({{.*}}) -> vector<8xf32>
  %14 = rocdl.wmma.f32.16x16x16.bf8_bf8 %v2i32, %v2i32, %v8f32 : (vector<2xi32>, vector<2xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x16.bf8_fp8 %{{.*}} : ({{.*}}) -> vector<8xf32>
  %15 = rocdl.wmma.f32.16x16x16.bf8_fp8 %v2i32, %v2i32, %v8f32 : (vector<2xi32>, vector<2xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x16.bf16 %{{.*}} : ({{.*}}) -> vector<8xf32>
  %16 = rocdl.wmma.f32.16x16x16.bf16 %v8i16, %v8i16, %v8f32 : (vector<8xi16>, vector<8xi16>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x16.f16 %{{.*}} : ({{.*}}) -> vector<8xf32>
  %17 = rocdl.wmma.f32.16x16x16.f16 %v8f16, %v8f16, %v8f32 : (vector<8xf16>, vector<8xf16>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x16.fp8_bf8 %{{.*}} : ({{.*}}) -> vector<8xf32>
  %18 = rocdl.wmma.f32.16x16x16.fp8_bf8 %v2i32, %v2i32, %v8f32 : (vector<2xi32>, vector<2xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x16.fp8_fp8 %{{.*}} : ({{.*}}) -> vector<8xf32>
  %19 = rocdl.wmma.f32.16x16x16.fp8_fp8 %v2i32, %v2i32, %v8f32 : (vector<2xi32>, vector<2xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x32.bf16 %{{.*}} {modC = 1 : i16, reuseB = true, signA = true} : ({{.*}}) -> vector<8xf32>
  %20 = rocdl.wmma.f32.16x16x32.bf16 %v16bf16, %v16bf16, %v8f32 {modC = 1 : i16, reuseB = true, signA = true} : (vector<16xbf16>, vector<16xbf16>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x32.f16 %{{.*}} {modC = 1 : i16, reuseB = true, signA = true} : ({{.*}}) -> vector<8xf32>
  %21 = rocdl.wmma.f32.16x16x32.f16 %v16f16, %v16f16, %v8f32 {modC = 1 : i16, reuseB = true, signA = true} : (vector<16xf16>, vector<16xf16>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x64.bf8_bf8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf32>
  %22 = rocdl.wmma.f32.16x16x64.bf8_bf8 %v8i32, %v8i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x64.bf8_fp8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf32>
  %23 = rocdl.wmma.f32.16x16x64.bf8_fp8 %v8i32, %v8i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x64.fp8_bf8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf32>
  %24 = rocdl.wmma.f32.16x16x64.fp8_bf8 %v8i32, %v8i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x64.fp8_fp8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf32>
  %25 = rocdl.wmma.f32.16x16x64.fp8_fp8 %v8i32, %v8i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<8xi32>, vector<8xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x128.bf8_bf8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf32>
  %26 = rocdl.wmma.f32.16x16x128.bf8_bf8 %v16i32, %v16i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x128.bf8_fp8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf32>
  %27 = rocdl.wmma.f32.16x16x128.bf8_fp8 %v16i32, %v16i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x128.fp8_bf8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf32>
  %28 = rocdl.wmma.f32.16x16x128.fp8_bf8 %v16i32, %v16i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.f32.16x16x128.fp8_fp8 %{{.*}} {modC = 1 : i16, reuseB = true} : ({{.*}}) -> vector<8xf32>
  %29 = rocdl.wmma.f32.16x16x128.fp8_fp8 %v16i32, %v16i32, %v8f32 {modC = 1 : i16, reuseB = true} : (vector<16xi32>, vector<16xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: rocdl.wmma.i32.16x16x16.iu4 %{{.*}} {clamp = true, signA = true} : ({{.*}}) -> vector<8xi32>
  %30 = rocdl.wmma.i32.16x16x16.iu4 %i32, %i32, %v8i32 {clamp = true, signA = true} : (i32, i32, vector<8xi32>) -> vector<8xi32>
  // CHECK: rocdl.wmma.i32.16x16x16.iu8 %{{.*}} {clamp = true, signA = true} : ({{.*}}) -> vector<8xi32>
  %31 = rocdl.wmma.i32.16x16x16.iu8 %v2i32, %v2i32, %v8i32 {clamp = true, signA = true} : (vector<2xi32>, vector<2xi32>, vector<8xi32>) -> vector<8xi32>
  // CHECK: rocdl.wmma.i32.16x16x32.iu4 %{{.*}} {clamp = true, signA = true} : ({{.*}}) -> vector<8xi32>
  %32 = rocdl.wmma.i32.16x16x32.iu4 %v2i32, %v2i32, %v8i32 {clamp = true, signA = true} : (vector<2xi32>, vector<2xi32>, vector<8xi32>) -> vector<8xi32>
  // CHECK: rocdl.wmma.i32.16x16x64.iu8 %{{.*}} {clamp = true, reuseB = true, signA = true} : ({{.*}}) -> vector<8xi32>
  %33 = rocdl.wmma.i32.16x16x64.iu8 %v8i32, %v8i32, %v8i32 {clamp = true, reuseB = true, signA = true} : (vector<8xi32>, vector<8xi32>, vector<8xi32>) -> vector<8xi32>
  // CHECK: rocdl.wmma.scale16.f32.16x16x128.f8f6f4 %{{.*}} {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : ({{.*}}) -> vector<8xf32>
  %34 = rocdl.wmma.scale16.f32.16x16x128.f8f6f4 %v16i32, %v16i32, %v8f32, %i64, %i64 {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : (vector<16xi32>, vector<16xi32>, vector<8xf32>, i64, i64) -> vector<8xf32>
  // CHECK: rocdl.wmma.scale16.f32.32x16x128.f4 %{{.*}} {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : ({{.*}}) -> vector<16xf32>
  %35 = rocdl.wmma.scale16.f32.32x16x128.f4 %v16i32, %v8i32, %v16f32, %i64, %i64 {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : (vector<16xi32>, vector<8xi32>, vector<16xf32>, i64, i64) -> vector<16xf32>
  // CHECK: rocdl.wmma.scale.f32.16x16x128.f8f6f4 %{{.*}} {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : ({{.*}}) -> vector<8xf32>
  %36 = rocdl.wmma.scale.f32.16x16x128.f8f6f4 %v16i32, %v16i32, %v8f32, %i32, %i32 {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : (vector<16xi32>, vector<16xi32>, vector<8xf32>, i32, i32) -> vector<8xf32>
  // CHECK: rocdl.wmma.scale.f32.32x16x128.f4 %{{.*}} {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : ({{.*}}) -> vector<16xf32>
  %37 = rocdl.wmma.scale.f32.32x16x128.f4 %v16i32, %v8i32, %v16f32, %i32, %i32 {modC = 1 : i16, reuseB = true, scaleBType = 1 : i32} : (vector<16xi32>, vector<8xi32>, vector<16xf32>, i32, i32) -> vector<16xf32>
  llvm.return
}

// CHECK-LABEL: @ranges(
llvm.func @ranges(%mask: i32, %fat: !llvm.ptr<7>, %lds: !llvm.ptr<3>) {
  // CHECK: rocdl.workitem.id.x range <i32, 0, 64> : i32
  %0 = rocdl.workitem.id.x range <i32, 0, 64> : i32
  // CHECK: rocdl.grid.dim.z range <i32, 1, 9> {note} : i64
  %1 = rocdl.grid.dim.z range #llvm.constant_range<i32, 1, 9> {note} : i64
  // CHECK: rocdl.mbcnt.lo %{{.*}} {res_attrs = [{llvm.noundef}]}
  %2 = rocdl.mbcnt.lo %mask, %mask {res_attrs = [{llvm.noundef}]} : (i32, i32) -> i32
  // CHECK: rocdl.load.to.lds %{{.*}}, 4, 0, 0 : {{.*}}<7>
  rocdl.load.to.lds %fat, %lds, 4, 0, 0 : <7>
  llvm.return
}

// CHECK: a = #rocdl.target, test.b = #rocdl.target,
// CHECK-SAME: c = #rocdl.target<O = 3, chip = "gfx942", abi = "500", flags = {fast}, link = ["x.bc"]>
module attributes {
  test.a = #rocdl.target, test.b = #rocdl.target<O = 2>,
  test.c = #rocdl.target<link = ["x.bc"], flags = {fast}, abi = "500", chip = "gfx942", O = 3>
} {}
