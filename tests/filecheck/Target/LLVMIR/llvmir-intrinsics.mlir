// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s
// RUN: xgpu-opt %s | xgpu-translate --mlir-to-llvmir | FileCheck %s
// RUN: xgpu-opt %s --mlir-print-op-generic | xgpu-translate --mlir-to-llvmir | FileCheck %s

llvm.mlir.global external thread_local @own() : i32

// CHECK-LABEL: define void @floats(
llvm.func @floats(%f: f32, %v: vector<4xf32>, %i: i32) {
  // CHECK: call float @llvm.acos.f32(float %0)
  %0 = llvm.intr.acos(%f) : (f32) -> f32
  // CHECK: call float @llvm.asin.f32(float %0)
  %1 = llvm.intr.asin(%f) : (f32) -> f32
  // CHECK: call float @llvm.atan.f32(float %0)
  %2 = llvm.intr.atan(%f) : (f32) -> f32
  // CHECK: call float @llvm.cos.f32(float %0)
  %3 = llvm.intr.cos(%f) : (f32) -> f32
  // CHECK: call float @llvm.cosh.f32(float %0)
  %4 = llvm.intr.cosh(%f) : (f32) -> f32
  // CHECK: call float @llvm.exp.f32(float %0)
  %5 = llvm.intr.exp(%f) : (f32) -> f32
  // CHECK: call float @llvm.exp2.f32(float %0)
  %6 = llvm.intr.exp2(%f) : (f32) -> f32
  // CHECK: call float @llvm.exp10.f32(float %0)
  %7 = llvm.intr.exp10(%f) : (f32) -> f32
  // CHECK: call float @llvm.fabs.f32(float %0)
  %8 = llvm.intr.fabs(%f) : (f32) -> f32
  // CHECK: call float @llvm.ceil.f32(float %0)
  %9 = llvm.intr.ceil(%f) : (f32) -> f32
  // CHECK: call float @llvm.floor.f32(float %0)
  %10 = llvm.intr.floor(%f) : (f32) -> f32
  // CHECK: call float @llvm.trunc.f32(float %0)
  %11 = llvm.intr.trunc(%f) : (f32) -> f32
  // CHECK: call <4 x float> @llvm.log.v4f32(<4 x float> %1)
  %12 = llvm.intr.log(%v) : (vector<4xf32>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.log2.v4f32(<4 x float> %1)
  %13 = llvm.intr.log2(%v) : (vector<4xf32>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.log10.v4f32(<4 x float> %1)
  %14 = llvm.intr.log10(%v) : (vector<4xf32>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.nearbyint.v4f32(<4 x float> %1)
  %15 = llvm.intr.nearbyint(%v) : (vector<4xf32>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.rint.v4f32(<4 x float> %1)
  %16 = llvm.intr.rint(%v) : (vector<4xf32>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.round.v4f32(<4 x float> %1)
  %17 = llvm.intr.round(%v) : (vector<4xf32>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.roundeven.v4f32(<4 x float> %1)
  %18 = llvm.intr.roundeven(%v) : (vector<4xf32>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.sin.v4f32(<4 x float> %1)
  %19 = llvm.intr.sin(%v) : (vector<4xf32>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.sinh.v4f32(<4 x float> %1)
  %20 = llvm.intr.sinh(%v) : (vector<4xf32>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.tan.v4f32(<4 x float> %1)
  %21 = llvm.intr.tan(%v) : (vector<4xf32>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.tanh.v4f32(<4 x float> %1)
  %22 = llvm.intr.tanh(%v) : (vector<4xf32>) -> vector<4xf32>
  // CHECK: call afn float @llvm.sqrt.f32(float %0)
  %23 = llvm.intr.sqrt(%f) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  // CHECK: call float @llvm.atan2.f32(float %0, float %0)
  %24 = llvm.intr.atan2(%f, %f) : (f32, f32) -> f32
  // CHECK: call float @llvm.copysign.f32(float %0, float %0)
  %25 = llvm.intr.copysign(%f, %f) : (f32, f32) -> f32
  // CHECK: call float @llvm.maximum.f32(float %0, float %0)
  %26 = llvm.intr.maximum(%f, %f) : (f32, f32) -> f32
  // CHECK: call float @llvm.maxnum.f32(float %0, float %0)
  %27 = llvm.intr.maxnum(%f, %f) : (f32, f32) -> f32
  // CHECK: call float @llvm.minimum.f32(float %0, float %0)
  %28 = llvm.intr.minimum(%f, %f) : (f32, f32) -> f32
  // CHECK: call float @llvm.minnum.f32(float %0, float %0)
  %29 = llvm.intr.minnum(%f, %f) : (f32, f32) -> f32
  // CHECK: call float @llvm.pow.f32(float %0, float %0)
  %30 = llvm.intr.pow(%f, %f) : (f32, f32) -> f32
  // CHECK: call <4 x float> @llvm.fma.v4f32(<4 x float> %1, <4 x float> %1, <4 x float> %1)
  %31 = llvm.intr.fma(%v, %v, %v) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %1, <4 x float> %1, <4 x float> %1)
  %32 = llvm.intr.fmuladd(%v, %v, %v) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  // CHECK: call float @llvm.ldexp.f32.i32(float %0, i32 %2)
  %33 = llvm.intr.ldexp(%f, %i) : (f32, i32) -> f32
  // CHECK: call float @llvm.powi.f32.i32(float %0, i32 %2)
  %34 = llvm.intr.powi(%f, %i) : (f32, i32) -> f32
  // CHECK: call i64 @llvm.lround.i64.f32(float %0)
  %35 = llvm.intr.lround(%f) : (f32) -> i64
  // CHECK: call i64 @llvm.llround.i64.f32(float %0)
  %36 = llvm.intr.llround(%f) : (f32) -> i64
  // CHECK: call <4 x i64> @llvm.lrint.v4i64.v4f32(<4 x float> %1)
  %37 = llvm.intr.lrint(%v) : (vector<4xf32>) -> vector<4xi64>
  // CHECK: call <4 x i64> @llvm.llrint.v4i64.v4f32(<4 x float> %1)
  %38 = llvm.intr.llrint(%v) : (vector<4xf32>) -> vector<4xi64>
  // CHECK: call { float, i32 } @llvm.frexp.f32.i32(float %0)
  %39 = llvm.intr.frexp(%f) : (f32) -> !llvm.struct<(f32, i32)>
  // CHECK: call nnan { float, float } @llvm.sincos.f32(float %0)
  %40 = llvm.intr.sincos(%f) {fastmathFlags = #llvm.fastmath<nnan>} : (f32) -> !llvm.struct<(f32, f32)>
  // CHECK: call <4 x i1> @llvm.is.fpclass.v4f32(<4 x float> %1, i32 3)
  %41 = "llvm.intr.is.fpclass"(%v) <{bit = 3 : i32}> : (vector<4xf32>) -> vector<4xi1>
  // CHECK: call half @llvm.experimental.constrained.fptrunc.f16.f32(float %0, metadata !"round.upward", metadata !"fpexcept.strict") #
  %42 = llvm.intr.experimental.constrained.fptrunc %f upward strict : f32 to f16
  // CHECK: call float @llvm.experimental.constrained.sitofp.f32.i32(i32 %2, metadata !"round.towardzero", metadata !"fpexcept.ignore") #
  %43 = llvm.intr.experimental.constrained.sitofp %i towardzero ignore : i32 to f32
  // CHECK: call float @llvm.experimental.constrained.uitofp.f32.i32(i32 %2, metadata !"round.dynamic", metadata !"fpexcept.maytrap") #
  %44 = llvm.intr.experimental.constrained.uitofp %i dynamic maytrap : i32 to f32
  // CHECK: call double @llvm.experimental.constrained.fpext.f64.f32(float %0, metadata !"fpexcept.strict") #
  %45 = llvm.intr.experimental.constrained.fpext %f strict : f32 to f64
  llvm.return
}

// CHECK-LABEL: define void @integers(
llvm.func @integers(%i: i32, %w: vector<4xi32>, %l: i64) {
  // CHECK: call i32 @llvm.bitreverse.i32(i32 %0)
  %0 = llvm.intr.bitreverse(%i) : (i32) -> i32
  // CHECK: call i32 @llvm.bswap.i32(i32 %0)
  %1 = llvm.intr.bswap(%i) : (i32) -> i32
  // CHECK: call i32 @llvm.ctpop.i32(i32 %0)
  %2 = llvm.intr.ctpop(%i) : (i32) -> i32
  // CHECK: call i32 @llvm.smax.i32(i32 %0, i32 %0)
  %3 = llvm.intr.smax(%i, %i) : (i32, i32) -> i32
  // CHECK: call i32 @llvm.smin.i32(i32 %0, i32 %0)
  %4 = llvm.intr.smin(%i, %i) : (i32, i32) -> i32
  // CHECK: call i32 @llvm.umax.i32(i32 %0, i32 %0)
  %5 = llvm.intr.umax(%i, %i) : (i32, i32) -> i32
  // CHECK: call i32 @llvm.umin.i32(i32 %0, i32 %0)
  %6 = llvm.intr.umin(%i, %i) : (i32, i32) -> i32
  // CHECK: call i32 @llvm.sadd.sat.i32(i32 %0, i32 %0)
  %7 = llvm.intr.sadd.sat(%i, %i) : (i32, i32) -> i32
  // CHECK: call i32 @llvm.uadd.sat.i32(i32 %0, i32 %0)
  %8 = llvm.intr.uadd.sat(%i, %i) : (i32, i32) -> i32
  // CHECK: call i32 @llvm.ssub.sat.i32(i32 %0, i32 %0)
  %9 = llvm.intr.ssub.sat(%i, %i) : (i32, i32) -> i32
  // CHECK: call i32 @llvm.usub.sat.i32(i32 %0, i32 %0)
  %10 = llvm.intr.usub.sat(%i, %i) : (i32, i32) -> i32
  // CHECK: call i32 @llvm.sshl.sat.i32(i32 %0, i32 %0)
  %11 = llvm.intr.sshl.sat(%i, %i) : (i32, i32) -> i32
  // CHECK: call i32 @llvm.ushl.sat.i32(i32 %0, i32 %0)
  %12 = llvm.intr.ushl.sat(%i, %i) : (i32, i32) -> i32
  // CHECK: call <4 x i32> @llvm.fshl.v4i32(<4 x i32> %1, <4 x i32> %1, <4 x i32> %1)
  %13 = llvm.intr.fshl(%w, %w, %w) : (vector<4xi32>, vector<4xi32>, vector<4xi32>) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.fshr.v4i32(<4 x i32> %1, <4 x i32> %1, <4 x i32> %1)
  %14 = llvm.intr.fshr(%w, %w, %w) : (vector<4xi32>, vector<4xi32>, vector<4xi32>) -> vector<4xi32>
  // CHECK: call i2 @llvm.scmp.i2.i64(i64 %2, i64 %2)
  %15 = llvm.intr.scmp(%l, %l) : (i64, i64) -> i2
  // CHECK: call i2 @llvm.ucmp.i2.i64(i64 %2, i64 %2)
  %16 = llvm.intr.ucmp(%l, %l) : (i64, i64) -> i2
  // CHECK: call i32 @llvm.ctlz.i32(i32 %0, i1 true)
  %17 = "llvm.intr.ctlz"(%i) <{is_zero_poison = true}> : (i32) -> i32
  // CHECK: call i32 @llvm.cttz.i32(i32 %0, i1 true)
  %18 = "llvm.intr.cttz"(%i) <{is_zero_poison = true}> : (i32) -> i32
  // CHECK: call <4 x i32> @llvm.abs.v4i32(<4 x i32> %1, i1 false)
  %19 = "llvm.intr.abs"(%w) <{is_int_min_poison = false}> : (vector<4xi32>) -> vector<4xi32>
  // CHECK: call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %0, i32 %0)
  %20 = "llvm.intr.sadd.with.overflow"(%i, %i) : (i32, i32) -> !llvm.struct<(i32, i1)>
  // CHECK: call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %0, i32 %0)
  %21 = "llvm.intr.ssub.with.overflow"(%i, %i) : (i32, i32) -> !llvm.struct<(i32, i1)>
  // CHECK: call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %0, i32 %0)
  %22 = "llvm.intr.smul.with.overflow"(%i, %i) : (i32, i32) -> !llvm.struct<(i32, i1)>
  // CHECK: call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %0, i32 %0)
  %23 = "llvm.intr.uadd.with.overflow"(%i, %i) : (i32, i32) -> !llvm.struct<(i32, i1)>
  // CHECK: call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %0, i32 %0)
  %24 = "llvm.intr.usub.with.overflow"(%i, %i) : (i32, i32) -> !llvm.struct<(i32, i1)>
  // CHECK: call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %0, i32 %0)
  %25 = "llvm.intr.umul.with.overflow"(%i, %i) : (i32, i32) -> !llvm.struct<(i32, i1)>
  llvm.return
}

// CHECK-LABEL: define void @memory(
llvm.func @memory(%i: i32, %p: !llvm.ptr, %c: i8, %l: i64, %s: !llvm.ptr<3>, ...) {
  %slot = llvm.alloca %i x i8 : (i32) -> !llvm.ptr
  %own = llvm.mlir.addressof @own : !llvm.ptr
  // CHECK: call void @llvm.memcpy.p0.p3.i64(ptr %1, ptr addrspace(3) %4, i64 %3, i1 false)
  "llvm.intr.memcpy"(%p, %s, %l) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr<3>, i64) -> ()
  // CHECK: call void @llvm.memmove.p0.p3.i64(ptr %1, ptr addrspace(3) %4, i64 %3, i1 false)
  "llvm.intr.memmove"(%p, %s, %l) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr<3>, i64) -> ()
  // CHECK: call void @llvm.memcpy.inline.p0.p3.i32(ptr %1, ptr addrspace(3) %4, i32 8, i1 true)
  "llvm.intr.memcpy.inline"(%p, %s) <{isVolatile = true, len = 8 : i32}> : (!llvm.ptr, !llvm.ptr<3>) -> ()
  // CHECK: call void @llvm.memset.p0.i32(ptr align 8 %1, i8 %2, i32 %0, i1 false)
  "llvm.intr.memset"(%p, %c, %i) <{arg_attrs = [{llvm.align = 8 : i64}, {}, {}], isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  // CHECK: call void @llvm.memset.inline.p3.i64(ptr addrspace(3) %4, i8 %2, i64 4, i1 false)
  "llvm.intr.memset.inline"(%s, %c) <{isVolatile = false, len = 4 : i64}> : (!llvm.ptr<3>, i8) -> ()
  // CHECK: call void @llvm.prefetch.p0(ptr %1, i32 0, i32 3, i32 1)
  "llvm.intr.prefetch"(%p) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
  // CHECK: call ptr @llvm.ptrmask.p0.i64(ptr %1, i64 %3)
  %6 = llvm.intr.ptrmask %p, %l : (!llvm.ptr, i64) -> !llvm.ptr
  // CHECK: call void @llvm.lifetime.start.p0(ptr %6)
  llvm.intr.lifetime.start %slot : !llvm.ptr
  // CHECK: call void @llvm.lifetime.end.p0(ptr %6)
  llvm.intr.lifetime.end %slot : !llvm.ptr
  // CHECK: call ptr addrspace(5) @llvm.stacksave.p5()
  %9 = llvm.intr.stacksave : !llvm.ptr<5>
  // CHECK: call void @llvm.stackrestore.p0(ptr %1)
  llvm.intr.stackrestore %p : !llvm.ptr
  // CHECK: call ptr @llvm.invariant.start.p3(i64 16, ptr addrspace(3) %4)
  %11 = llvm.intr.invariant.start 16, %s : !llvm.ptr<3>
  // CHECK: call void @llvm.invariant.end.p3(ptr %1, i64 16, ptr addrspace(3) %4)
  llvm.intr.invariant.end %p, 16, %s : !llvm.ptr<3>
  // CHECK: call ptr @llvm.launder.invariant.group.p0(ptr %1)
  %13 = llvm.intr.launder.invariant.group %p : !llvm.ptr
  // CHECK: call ptr addrspace(3) @llvm.strip.invariant.group.p3(ptr addrspace(3) %4)
  %14 = llvm.intr.strip.invariant.group %s : !llvm.ptr<3>
  // CHECK: call void @llvm.va_start.p0(ptr %1)
  llvm.intr.vastart %p : !llvm.ptr
  // CHECK: call void @llvm.va_copy.p0(ptr %1, ptr %6)
  llvm.intr.vacopy %slot to %p : !llvm.ptr, !llvm.ptr
  // CHECK: call void @llvm.va_end.p0(ptr %1)
  llvm.intr.vaend %p : !llvm.ptr
  // CHECK: call ptr @llvm.threadlocal.address.p0(ptr @own)
  %18 = "llvm.intr.threadlocal.address"(%own) : (!llvm.ptr) -> !llvm.ptr
  llvm.return
}

// CHECK-LABEL: define void @hints(
llvm.func @hints(%f: f32, %i: i32, %p: !llvm.ptr, %b: i1, %l: i64, %s: !llvm.ptr<3>) {
  %true = llvm.mlir.constant(true) : i1
  // CHECK: call void @llvm.assume(i1 %3)
  llvm.intr.assume %b : i1
  // CHECK: call void @llvm.assume(i1 true) [ "align"(ptr %2, i32 %1), "nonnull"(ptr %2) ]
  llvm.intr.assume %true ["align"(%p, %i : !llvm.ptr, i32), "nonnull"(%p : !llvm.ptr)] : i1
  // CHECK: call i32 @llvm.expect.i32(i32 %1, i32 %1)
  %2 = llvm.intr.expect %i, %i : i32
  // CHECK: call i32 @llvm.expect.with.probability.i32(i32 %1, i32 %1, double 2.500000e-01)
  %3 = llvm.intr.expect.with.probability %i, %i, 2.500000e-01 : i32
  // CHECK: call float @llvm.ssa.copy.f32(float %0)
  %4 = llvm.intr.ssa.copy %f : f32
  // CHECK: call i32 @llvm.eh.typeid.for.p0(ptr %2)
  %5 = llvm.intr.eh.typeid.for %p : (!llvm.ptr) -> i32
  // CHECK: call void @llvm.trap()
  llvm.intr.trap
  // CHECK: call void @llvm.debugtrap()
  llvm.intr.debugtrap
  // CHECK: call void @llvm.ubsantrap(i8 9)
  llvm.intr.ubsantrap <{failureKind = 9 : i8}>
  // CHECK: call i1 @llvm.is.constant.f32(float %0)
  %9 = "llvm.intr.is.constant"(%f) : (f32) -> i1
  // CHECK: call void @llvm.var.annotation.p0.p3(ptr %2, ptr addrspace(3) %5, ptr addrspace(3) %5, i32 %1, ptr addrspace(3) %5)
  "llvm.intr.var.annotation"(%p, %s, %s, %i, %s) : (!llvm.ptr, !llvm.ptr<3>, !llvm.ptr<3>, i32, !llvm.ptr<3>) -> ()
  // CHECK: call ptr @llvm.ptr.annotation.p0.p3(ptr %2, ptr addrspace(3) %5, ptr addrspace(3) %5, i32 %1, ptr addrspace(3) %5)
  %11 = "llvm.intr.ptr.annotation"(%p, %s, %s, %i, %s) : (!llvm.ptr, !llvm.ptr<3>, !llvm.ptr<3>, i32, !llvm.ptr<3>) -> !llvm.ptr
  // CHECK: call i64 @llvm.annotation.i64.p3(i64 %4, ptr addrspace(3) %5, ptr addrspace(3) %5, i32 %1)
  %12 = "llvm.intr.annotation"(%l, %s, %s, %i) : (i64, !llvm.ptr<3>, !llvm.ptr<3>, i32) -> i64
  llvm.return
}

// CHECK-LABEL: define void @coroutines(
llvm.func @coroutines(%i: i32, %p: !llvm.ptr, %b: i1) {
  %slot = llvm.alloca %i x i8 : (i32) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %t = llvm.mlir.none : !llvm.token
  // CHECK: call token @llvm.coro.id(i32 %0, ptr %4, ptr null, ptr null)
  %0 = llvm.intr.coro.id %i, %slot, %null, %null : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
  // CHECK: call ptr @llvm.coro.begin(token none, ptr %1)
  %1 = llvm.intr.coro.begin %t, %p : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  // CHECK: call i64 @llvm.coro.size.i64()
  %2 = llvm.intr.coro.size : i64
  // CHECK: call i32 @llvm.coro.align.i32()
  %3 = llvm.intr.coro.align : i32
  // CHECK: call token @llvm.coro.save(ptr %1)
  %4 = llvm.intr.coro.save %p : (!llvm.ptr) -> !llvm.token
  // CHECK: call i8 @llvm.coro.suspend(token none, i1 %2)
  %5 = llvm.intr.coro.suspend %t, %b : i8
  // CHECK: call ptr @llvm.coro.free(token none, ptr %1)
  %6 = llvm.intr.coro.free %t, %p : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  // CHECK: call ptr @llvm.coro.promise(ptr %1, i32 %0, i1 %2)
  %7 = llvm.intr.coro.promise %p, %i, %b : (!llvm.ptr, i32, i1) -> !llvm.ptr
  // CHECK: call void @llvm.coro.resume(ptr %1)
  llvm.intr.coro.resume %p : !llvm.ptr
  // CHECK: call void @llvm.coro.end(ptr %1, i1 %2, token none)
  %9 = llvm.intr.coro.end %p, %b, %t : (!llvm.ptr, i1, !llvm.token) -> i1
  llvm.return
}

// CHECK-LABEL: define void @vectors(
llvm.func @vectors(%f: f32, %v: vector<4xf32>, %i: i32, %w: vector<4xi32>, %m: vector<4xi1>, %p: !llvm.ptr, %ps: vector<4x!llvm.ptr>, %l: i64, %s: !llvm.ptr<3>) {
  // CHECK: call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %3)
  %0 = "llvm.intr.vector.reduce.add"(%w) : (vector<4xi32>) -> i32
  // CHECK: call i32 @llvm.vector.reduce.mul.v4i32(<4 x i32> %3)
  %1 = "llvm.intr.vector.reduce.mul"(%w) : (vector<4xi32>) -> i32
  // CHECK: call i32 @llvm.vector.reduce.and.v4i32(<4 x i32> %3)
  %2 = "llvm.intr.vector.reduce.and"(%w) : (vector<4xi32>) -> i32
  // CHECK: call i32 @llvm.vector.reduce.or.v4i32(<4 x i32> %3)
  %3 = "llvm.intr.vector.reduce.or"(%w) : (vector<4xi32>) -> i32
  // CHECK: call i32 @llvm.vector.reduce.xor.v4i32(<4 x i32> %3)
  %4 = "llvm.intr.vector.reduce.xor"(%w) : (vector<4xi32>) -> i32
  // CHECK: call i32 @llvm.vector.reduce.smax.v4i32(<4 x i32> %3)
  %5 = "llvm.intr.vector.reduce.smax"(%w) : (vector<4xi32>) -> i32
  // CHECK: call i32 @llvm.vector.reduce.smin.v4i32(<4 x i32> %3)
  %6 = "llvm.intr.vector.reduce.smin"(%w) : (vector<4xi32>) -> i32
  // CHECK: call i32 @llvm.vector.reduce.umax.v4i32(<4 x i32> %3)
  %7 = "llvm.intr.vector.reduce.umax"(%w) : (vector<4xi32>) -> i32
  // CHECK: call i32 @llvm.vector.reduce.umin.v4i32(<4 x i32> %3)
  %8 = "llvm.intr.vector.reduce.umin"(%w) : (vector<4xi32>) -> i32
  // CHECK: call float @llvm.vector.reduce.fmax.v4f32(<4 x float> %1)
  %9 = llvm.intr.vector.reduce.fmax(%v) : (vector<4xf32>) -> f32
  // CHECK: call float @llvm.vector.reduce.fmin.v4f32(<4 x float> %1)
  %10 = llvm.intr.vector.reduce.fmin(%v) : (vector<4xf32>) -> f32
  // CHECK: call float @llvm.vector.reduce.fmaximum.v4f32(<4 x float> %1)
  %11 = llvm.intr.vector.reduce.fmaximum(%v) : (vector<4xf32>) -> f32
  // CHECK: call float @llvm.vector.reduce.fminimum.v4f32(<4 x float> %1)
  %12 = llvm.intr.vector.reduce.fminimum(%v) : (vector<4xf32>) -> f32
  // CHECK: call reassoc float @llvm.vector.reduce.fadd.v4f32(float %0, <4 x float> %1)
  %13 = "llvm.intr.vector.reduce.fadd"(%f, %v) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<4xf32>) -> f32
  // CHECK: call reassoc float @llvm.vector.reduce.fmul.v4f32(float %0, <4 x float> %1)
  %14 = "llvm.intr.vector.reduce.fmul"(%f, %v) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<4xf32>) -> f32
  // CHECK: call <8 x float> @llvm.vector.interleave2.v8f32(<4 x float> %1, <4 x float> %1)
  %15 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<8xf32>
  // CHECK: call { <2 x float>, <2 x float> } @llvm.vector.deinterleave2.v4f32(<4 x float> %1)
  %16 = "llvm.intr.vector.deinterleave2"(%v) : (vector<4xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xf32>)>
  // CHECK: call i64 @llvm.vscale.i64()
  %17 = "llvm.intr.vscale"() : () -> i64
  // CHECK: call <2 x float> @llvm.vector.extract.v2f32.v4f32(<4 x float> %1, i64 2)
  %18 = llvm.intr.vector.extract %v[2] : vector<2xf32> from vector<4xf32>
  // CHECK: call <4 x float> @llvm.vector.insert.v4f32.v4f32(<4 x float> %1, <4 x float> %1, i64 0)
  %19 = llvm.intr.vector.insert %v, %v[0] : vector<4xf32> into vector<4xf32>
  // CHECK: call <4 x i32> @llvm.stepvector.v4i32()
  %20 = llvm.intr.stepvector : vector<4xi32>
  // CHECK: call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %2, i32 %2)
  %21 = llvm.intr.get.active.lane.mask %i, %i : i32, i32 to vector<4xi1>
  // CHECK: call <4 x float> @llvm.masked.load.v4f32.p0(ptr align 4 %5, <4 x i1> %4, <4 x float> poison)
  %22 = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.masked.load.v4f32.p0(ptr align 16 %5, <4 x i1> %4, <4 x float> %1), !nontemporal
  %23 = llvm.intr.masked.load %p, %m, %v {alignment = 16 : i32, nontemporal} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  // CHECK: call void @llvm.masked.store.v4f32.p3(<4 x float> %1, ptr addrspace(3) align 8 %8, <4 x i1> %4)
  llvm.intr.masked.store %v, %s, %m {alignment = 8 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr<3>
  // CHECK: call <4 x float> @llvm.masked.gather.v4f32.v4p0(<4 x ptr> align 4 %6, <4 x i1> %4, <4 x float> %1)
  %25 = llvm.intr.masked.gather %ps, %m, %v {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  // CHECK: call void @llvm.masked.scatter.v4f32.v4p0(<4 x float> %1, <4 x ptr> align 4 %6, <4 x i1> %4)
  llvm.intr.masked.scatter %v, %ps, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  // CHECK: call <4 x float> @llvm.matrix.column.major.load.v4f32.i64(ptr align 4 %5, i64 %7, i1 false, i32 2, i32 2)
  %27 = llvm.intr.matrix.column.major.load %p, <stride = %l> {columns = 2 : i32, isVolatile = false, rows = 2 : i32} : vector<4xf32> from !llvm.ptr stride i64
  // CHECK: call void @llvm.matrix.column.major.store.v4f32.i64(<4 x float> %1, ptr align 4 %5, i64 %7, i1 true, i32 2, i32 2)
  llvm.intr.matrix.column.major.store %v, %p, <stride = %l> {columns = 2 : i32, isVolatile = true, rows = 2 : i32} : vector<4xf32> to !llvm.ptr stride i64
  // CHECK: call <1 x float> @llvm.matrix.multiply.v1f32.v4f32.v4f32(<4 x float> %1, <4 x float> %1, i32 1, i32 4, i32 1)
  %29 = llvm.intr.matrix.multiply %v, %v {lhs_columns = 4 : i32, lhs_rows = 1 : i32, rhs_columns = 1 : i32} : (vector<4xf32>, vector<4xf32>) -> vector<1xf32>
  // CHECK: call <4 x float> @llvm.matrix.transpose.v4f32(<4 x float> %1, i32 4, i32 1)
  %30 = llvm.intr.matrix.transpose %v {columns = 1 : i32, rows = 4 : i32} : vector<4xf32> into vector<4xf32>
  // CHECK: call <4 x float> @llvm.masked.expandload.v4f32(ptr %5, <4 x i1> %4, <4 x float> %1)
  %31 = "llvm.intr.masked.expandload"(%p, %m, %v) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  // CHECK: call void @llvm.masked.compressstore.v4f32(<4 x float> %1, ptr align 4 %5, <4 x i1> %4)
  "llvm.intr.masked.compressstore"(%v, %p, %m) <{arg_attrs = [{}, {llvm.align = 4 : i64}, {}]}> : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
  llvm.return
}

// CHECK-LABEL: define void @predicated(
llvm.func @predicated(%f: f32, %v: vector<4xf32>, %i: i32, %w: vector<4xi32>, %m: vector<4xi1>, %p: !llvm.ptr, %ps: vector<4x!llvm.ptr>, %l: i64, %d: vector<4xf64>, %g: vector<4xi64>) {
  // CHECK: call <4 x i32> @llvm.vp.add.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %0 = "llvm.intr.vp.add"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.sub.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %1 = "llvm.intr.vp.sub"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.mul.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %2 = "llvm.intr.vp.mul"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.sdiv.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %3 = "llvm.intr.vp.sdiv"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.udiv.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %4 = "llvm.intr.vp.udiv"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.srem.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %5 = "llvm.intr.vp.srem"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.urem.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %6 = "llvm.intr.vp.urem"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.ashr.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %7 = "llvm.intr.vp.ashr"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.lshr.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %8 = "llvm.intr.vp.lshr"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.shl.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %9 = "llvm.intr.vp.shl"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.and.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %10 = "llvm.intr.vp.and"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.or.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %11 = "llvm.intr.vp.or"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.xor.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %12 = "llvm.intr.vp.xor"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.smax.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %13 = "llvm.intr.vp.smax"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.smin.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %14 = "llvm.intr.vp.smin"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.umax.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %15 = "llvm.intr.vp.umax"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.umin.v4i32(<4 x i32> %3, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %16 = "llvm.intr.vp.umin"(%w, %w, %m, %i) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x float> @llvm.vp.fadd.v4f32(<4 x float> %1, <4 x float> %1, <4 x i1> %4, i32 %2)
  %17 = "llvm.intr.vp.fadd"(%v, %v, %m, %i) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.vp.fsub.v4f32(<4 x float> %1, <4 x float> %1, <4 x i1> %4, i32 %2)
  %18 = "llvm.intr.vp.fsub"(%v, %v, %m, %i) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.vp.fmul.v4f32(<4 x float> %1, <4 x float> %1, <4 x i1> %4, i32 %2)
  %19 = "llvm.intr.vp.fmul"(%v, %v, %m, %i) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.vp.fdiv.v4f32(<4 x float> %1, <4 x float> %1, <4 x i1> %4, i32 %2)
  %20 = "llvm.intr.vp.fdiv"(%v, %v, %m, %i) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.vp.frem.v4f32(<4 x float> %1, <4 x float> %1, <4 x i1> %4, i32 %2)
  %21 = "llvm.intr.vp.frem"(%v, %v, %m, %i) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.vp.fneg.v4f32(<4 x float> %1, <4 x i1> %4, i32 %2)
  %22 = "llvm.intr.vp.fneg"(%v, %m, %i) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.vp.fma.v4f32(<4 x float> %1, <4 x float> %1, <4 x float> %1, <4 x i1> %4, i32 %2)
  %23 = "llvm.intr.vp.fma"(%v, %v, %v, %m, %i) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.vp.fmuladd.v4f32(<4 x float> %1, <4 x float> %1, <4 x float> %1, <4 x i1> %4, i32 %2)
  %24 = "llvm.intr.vp.fmuladd"(%v, %v, %v, %m, %i) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call i32 @llvm.vp.reduce.add.v4i32(i32 %2, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %25 = "llvm.intr.vp.reduce.add"(%i, %w, %m, %i) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  // CHECK: call i32 @llvm.vp.reduce.mul.v4i32(i32 %2, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %26 = "llvm.intr.vp.reduce.mul"(%i, %w, %m, %i) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  // CHECK: call i32 @llvm.vp.reduce.and.v4i32(i32 %2, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %27 = "llvm.intr.vp.reduce.and"(%i, %w, %m, %i) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  // CHECK: call i32 @llvm.vp.reduce.or.v4i32(i32 %2, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %28 = "llvm.intr.vp.reduce.or"(%i, %w, %m, %i) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  // CHECK: call i32 @llvm.vp.reduce.xor.v4i32(i32 %2, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %29 = "llvm.intr.vp.reduce.xor"(%i, %w, %m, %i) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  // CHECK: call i32 @llvm.vp.reduce.smax.v4i32(i32 %2, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %30 = "llvm.intr.vp.reduce.smax"(%i, %w, %m, %i) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  // CHECK: call i32 @llvm.vp.reduce.smin.v4i32(i32 %2, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %31 = "llvm.intr.vp.reduce.smin"(%i, %w, %m, %i) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  // CHECK: call i32 @llvm.vp.reduce.umax.v4i32(i32 %2, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %32 = "llvm.intr.vp.reduce.umax"(%i, %w, %m, %i) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  // CHECK: call i32 @llvm.vp.reduce.umin.v4i32(i32 %2, <4 x i32> %3, <4 x i1> %4, i32 %2)
  %33 = "llvm.intr.vp.reduce.umin"(%i, %w, %m, %i) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  // CHECK: call float @llvm.vp.reduce.fadd.v4f32(float %0, <4 x float> %1, <4 x i1> %4, i32 %2)
  %34 = "llvm.intr.vp.reduce.fadd"(%f, %v, %m, %i) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  // CHECK: call float @llvm.vp.reduce.fmul.v4f32(float %0, <4 x float> %1, <4 x i1> %4, i32 %2)
  %35 = "llvm.intr.vp.reduce.fmul"(%f, %v, %m, %i) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  // CHECK: call float @llvm.vp.reduce.fmax.v4f32(float %0, <4 x float> %1, <4 x i1> %4, i32 %2)
  %36 = "llvm.intr.vp.reduce.fmax"(%f, %v, %m, %i) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  // CHECK: call float @llvm.vp.reduce.fmin.v4f32(float %0, <4 x float> %1, <4 x i1> %4, i32 %2)
  %37 = "llvm.intr.vp.reduce.fmin"(%f, %v, %m, %i) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  // CHECK: call <4 x float> @llvm.vp.select.v4f32(<4 x i1> %4, <4 x float> %1, <4 x float> %1, i32 %2)
  %38 = "llvm.intr.vp.select"(%m, %v, %v, %i) : (vector<4xi1>, vector<4xf32>, vector<4xf32>, i32) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.vp.merge.v4f32(<4 x i1> %4, <4 x float> %1, <4 x float> %1, i32 %2)
  %39 = "llvm.intr.vp.merge"(%m, %v, %v, %i) : (vector<4xi1>, vector<4xf32>, vector<4xf32>, i32) -> vector<4xf32>
  // CHECK: call <4 x i32> @llvm.vp.trunc.v4i32.v4i64(<4 x i64> %9, <4 x i1> %4, i32 %2)
  %40 = "llvm.intr.vp.trunc"(%g, %m, %i) : (vector<4xi64>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i64> @llvm.vp.zext.v4i64.v4i32(<4 x i32> %3, <4 x i1> %4, i32 %2)
  %41 = "llvm.intr.vp.zext"(%w, %m, %i) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
  // CHECK: call <4 x i64> @llvm.vp.sext.v4i64.v4i32(<4 x i32> %3, <4 x i1> %4, i32 %2)
  %42 = "llvm.intr.vp.sext"(%w, %m, %i) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
  // CHECK: call <4 x float> @llvm.vp.uitofp.v4f32.v4i32(<4 x i32> %3, <4 x i1> %4, i32 %2)
  %43 = "llvm.intr.vp.uitofp"(%w, %m, %i) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call <4 x float> @llvm.vp.sitofp.v4f32.v4i32(<4 x i32> %3, <4 x i1> %4, i32 %2)
  %44 = "llvm.intr.vp.sitofp"(%w, %m, %i) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call <4 x ptr> @llvm.vp.inttoptr.v4p0.v4i64(<4 x i64> %9, <4 x i1> %4, i32 %2)
  %45 = "llvm.intr.vp.inttoptr"(%g, %m, %i) : (vector<4xi64>, vector<4xi1>, i32) -> vector<4x!llvm.ptr>
  // CHECK: call <4 x i64> @llvm.vp.ptrtoint.v4i64.v4p0(<4 x ptr> %6, <4 x i1> %4, i32 %2)
  %46 = "llvm.intr.vp.ptrtoint"(%ps, %m, %i) : (vector<4x!llvm.ptr>, vector<4xi1>, i32) -> vector<4xi64>
  // CHECK: call <4 x float> @llvm.vp.fptrunc.v4f32.v4f64(<4 x double> %8, <4 x i1> %4, i32 %2)
  %47 = "llvm.intr.vp.fptrunc"(%d, %m, %i) : (vector<4xf64>, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call <4 x double> @llvm.vp.fpext.v4f64.v4f32(<4 x float> %1, <4 x i1> %4, i32 %2)
  %48 = "llvm.intr.vp.fpext"(%v, %m, %i) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf64>
  // CHECK: call <4 x i32> @llvm.vp.fptoui.v4i32.v4f32(<4 x float> %1, <4 x i1> %4, i32 %2)
  %49 = "llvm.intr.vp.fptoui"(%v, %m, %i) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x i32> @llvm.vp.fptosi.v4i32.v4f32(<4 x float> %1, <4 x i1> %4, i32 %2)
  %50 = "llvm.intr.vp.fptosi"(%v, %m, %i) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi32>
  // CHECK: call <4 x float> @llvm.vp.load.v4f32.p0(ptr %5, <4 x i1> %4, i32 %2)
  %51 = "llvm.intr.vp.load"(%p, %m, %i) : (!llvm.ptr, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call void @llvm.vp.store.v4f32.p0(<4 x float> %1, ptr %5, <4 x i1> %4, i32 %2)
  "llvm.intr.vp.store"(%v, %p, %m, %i) : (vector<4xf32>, !llvm.ptr, vector<4xi1>, i32) -> ()
  // CHECK: call <4 x float> @llvm.experimental.vp.strided.load.v4f32.p0.i64(ptr %5, i64 %7, <4 x i1> %4, i32 %2)
  %53 = "llvm.intr.experimental.vp.strided.load"(%p, %l, %m, %i) : (!llvm.ptr, i64, vector<4xi1>, i32) -> vector<4xf32>
  // CHECK: call void @llvm.experimental.vp.strided.store.v4f32.p0.i64(<4 x float> %1, ptr %5, i64 %7, <4 x i1> %4, i32 %2)
  "llvm.intr.experimental.vp.strided.store"(%v, %p, %l, %m, %i) : (vector<4xf32>, !llvm.ptr, i64, vector<4xi1>, i32) -> ()
  llvm.return
}
