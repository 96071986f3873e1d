// RUN: xgpu-translate --mlir-to-llvmir --split-input-file %s | FileCheck %s

// Instructions, globals and functions.

llvm.func @integers(%a: i32, %b: i32, %v: vector<2xi8>) -> i1 {
  %0 = llvm.add %a, %b overflow<nsw, nuw> : i32
  %1 = llvm.sub %0, %b overflow<nsw> : i32
  %2 = llvm.mul %1, %b overflow<nuw> : i32
  %3 = llvm.shl %2, %b : i32
  %4 = llvm.lshr exact %3, %b : i32
  %5 = llvm.ashr %4, %b : i32
  %6 = llvm.sdiv exact %5, %b : i32
  %7 = llvm.udiv %6, %b : i32
  %8 = llvm.srem %7, %b : i32
  %9 = llvm.urem %8, %b : i32
  %10 = llvm.or disjoint %9, %b : i32
  %11 = llvm.and %v, %v : vector<2xi8>
  %12 = llvm.xor %10, %b : i32
  %13 = llvm.freeze %12 : i32
  %14 = llvm.icmp "ule" %13, %b : i32
  llvm.return %14 : i1
}
llvm.func @floats(%a: f32, %c: i1, %n: i8) {
  %0 = llvm.fadd %a, %a {fastmathFlags = #llvm.fastmath<fast>} : f32
  %1 = llvm.fsub %0, %a {fastmathFlags = #llvm.fastmath<nnan, reassoc, contract>} : f32
  %2 = llvm.fmul %1, %a : f32
  %3 = llvm.fdiv %2, %a : f32
  %4 = llvm.frem %3, %a : f32
  %5 = llvm.fneg %4 {fastmathFlags = #llvm.fastmath<nsz>} : f32
  %6 = llvm.fcmp "_true" %5, %a {fastmathFlags = #llvm.fastmath<ninf>} : f32
  %7 = llvm.select %c, %a, %5 {fastmathFlags = #llvm.fastmath<afn>} : i1, f32
  %8 = llvm.select %c, %n, %n {fastmathFlags = #llvm.fastmath<afn>} : i1, i8
  llvm.return
}
llvm.func @casts(%i: i32, %f: f32, %p: !llvm.ptr) -> i32 {
  %0 = llvm.sext %i : i32 to i64
  %1 = llvm.zext nneg %i : i32 to i64
  %2 = llvm.trunc %i overflow<nuw> : i32 to i8
  %3 = llvm.sitofp %i : i32 to f16
  %4 = llvm.uitofp nneg %i : i32 to bf16
  %5 = llvm.fptosi %f : f32 to i16
  %6 = llvm.fptoui %f : f32 to i16
  %7 = llvm.fpext %f : f32 to f64
  %8 = llvm.fptrunc %f : f32 to f16
  %9 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<3>
  %10 = llvm.ptrtoint %9 : !llvm.ptr<3> to i32
  %11 = llvm.inttoptr %0 : i64 to !llvm.ptr
  %12 = llvm.bitcast %f : f32 to vector<2xf16>
  %same = llvm.bitcast %i : i32 to i32
  llvm.return %same : i32
}
llvm.func @parts(%s: !llvm.struct<(i8, array<2 x f32>)>, %v: vector<2xf32>, %i: i64) {
  %0 = llvm.extractvalue %s[1, 0] : !llvm.struct<(i8, array<2 x f32>)>
  %1 = llvm.insertvalue %0, %s[1, 1] : !llvm.struct<(i8, array<2 x f32>)>
  %2 = llvm.extractelement %v[%i : i64] : vector<2xf32>
  %3 = llvm.insertelement %0, %v[%i : i64] : vector<2xf32>
  %4 = llvm.shufflevector %v, %3 [3, -1, 0] : vector<2xf32>
  %5 = llvm.shufflevector %v, %3 [0, 0] : vector<2xf32>
  llvm.return
}
// CHECK: define i1 @integers(i32 %0, i32 %1, <2 x i8> %2) {
// CHECK-NEXT: %4 = add nuw nsw i32 %0, %1
// CHECK-NEXT: %5 = sub nsw i32 %4, %1
// CHECK-NEXT: %6 = mul nuw i32 %5, %1
// CHECK-NEXT: %7 = shl i32 %6, %1
// CHECK-NEXT: %8 = lshr exact i32 %7, %1
// CHECK-NEXT: %9 = ashr i32 %8, %1
// CHECK-NEXT: %10 = sdiv exact i32 %9, %1
// CHECK-NEXT: %11 = udiv i32 %10, %1
// CHECK-NEXT: %12 = srem i32 %11, %1
// CHECK-NEXT: %13 = urem i32 %12, %1
// CHECK-NEXT: %14 = or disjoint i32 %13, %1
// CHECK-NEXT: %15 = and <2 x i8> %2, %2
// CHECK-NEXT: %16 = xor i32 %14, %1
// CHECK-NEXT: %17 = freeze i32 %16
// CHECK-NEXT: %18 = icmp ule i32 %17, %1
// CHECK-NEXT: ret i1 %18
// CHECK: define void @floats(float %0, i1 %1, i8 %2) {
// CHECK-NEXT: %4 = fadd fast float %0, %0
// CHECK-NEXT: %5 = fsub reassoc nnan contract float %4, %0
// CHECK-NEXT: %6 = fmul float %5, %0
// CHECK-NEXT: %7 = fdiv float %6, %0
// CHECK-NEXT: %8 = frem float %7, %0
// CHECK-NEXT: %9 = fneg nsz float %8
// CHECK-NEXT: %10 = fcmp ninf true float %9, %0
// CHECK-NEXT: %11 = select afn i1 %1, float %0, float %9
// CHECK-NEXT: %12 = select i1 %1, i8 %2, i8 %2
// CHECK-NEXT: ret void
// CHECK: define i32 @casts(i32 %0, float %1, ptr %2) {
// CHECK-NEXT: %4 = sext i32 %0 to i64
// CHECK-NEXT: %5 = zext nneg i32 %0 to i64
// CHECK-NEXT: %6 = trunc nuw i32 %0 to i8
// CHECK-NEXT: %7 = sitofp i32 %0 to half
// CHECK-NEXT: %8 = uitofp nneg i32 %0 to bfloat
// CHECK-NEXT: %9 = fptosi float %1 to i16
// CHECK-NEXT: %10 = fptoui float %1 to i16
// CHECK-NEXT: %11 = fpext float %1 to double
// CHECK-NEXT: %12 = fptrunc float %1 to half
// CHECK-NEXT: %13 = addrspacecast ptr %2 to ptr addrspace(3)
// CHECK-NEXT: %14 = ptrtoint ptr addrspace(3) %13 to i32
// CHECK-NEXT: %15 = inttoptr i64 %4 to ptr
// CHECK-NEXT: %16 = bitcast float %1 to <2 x half>
// CHECK-NEXT: ret i32 %0
// CHECK: define void @parts({ i8, [2 x float] } %0, <2 x float> %1, i64 %2) {
// CHECK-NEXT: %4 = extractvalue { i8, [2 x float] } %0, 1, 0
// CHECK-NEXT: %5 = insertvalue { i8, [2 x float] } %0, float %4, 1, 1
// CHECK-NEXT: %6 = extractelement <2 x float> %1, i64 %2
// CHECK-NEXT: %7 = insertelement <2 x float> %1, float %4, i64 %2
// CHECK-NEXT: %8 = shufflevector <2 x float> %1, <2 x float> %7, <3 x i32> <i32 3, i32 poison, i32 0>
// CHECK-NEXT: %9 = shufflevector <2 x float> %1, <2 x float> %7, <2 x i32> zeroinitializer
// CHECK-NEXT: ret void

// -----

llvm.func @memory(%p: !llvm.ptr, %n: i64, %x: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %0 = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  %1 = llvm.alloca inalloca %n x f16 {alignment = 32} : (i64) -> !llvm.ptr<5>
  %2 = llvm.getelementptr inbounds|nuw %p[%n, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, f64)>
  %3 = llvm.getelementptr nusw %p[-2] : (!llvm.ptr) -> !llvm.ptr, f32
  %4 = llvm.load %p : !llvm.ptr -> i64
  %5 = llvm.load volatile %p atomic syncscope("agent") acquire {alignment = 8} : !llvm.ptr -> f32
  %6 = llvm.load %p invariant : !llvm.ptr -> vector<3xf32>
  %7 = llvm.load %p dereferenceable<bytes = 24, mayBeNull = true> : !llvm.ptr -> !llvm.ptr
  llvm.store %x, %p {nontemporal} : i32, !llvm.ptr
  llvm.store %x, %p invariant_group : i32, !llvm.ptr
  llvm.store volatile %x, %p atomic release {alignment = 4} : i32, !llvm.ptr
  %8 = llvm.atomicrmw volatile _xor %p, %n syncscope("block") acq_rel : !llvm.ptr, i64
  %9 = llvm.cmpxchg weak %p, %x, %x seq_cst monotonic {alignment = 16} : !llvm.ptr, i32
  llvm.fence syncscope("workgroup") release {llvm.mmra = #llvm.mmra_tag<"as":"local">}
  %10 = llvm.va_arg %p : (!llvm.ptr) -> f64
  llvm.return
}
// CHECK: define void @memory(ptr %0, i64 %1, i32 %2) {
// CHECK-NEXT: %4 = alloca i64, align 8
// CHECK-NEXT: %5 = alloca inalloca half, i64 %1, align 32, addrspace(5)
// CHECK-NEXT: %6 = getelementptr inbounds nuw { i8, double }, ptr %0, i64 %1, i32 1
// CHECK-NEXT: %7 = getelementptr nusw float, ptr %0, i32 -2
// CHECK-NEXT: %8 = load i64, ptr %0, align 4
// CHECK-NEXT: %9 = load atomic volatile float, ptr %0 syncscope("agent") acquire, align 8
// CHECK-NEXT: %10 = load <3 x float>, ptr %0, align 16, !invariant.load [[MD1:![0-9]+]]
// CHECK-NEXT: %11 = load ptr, ptr %0, align 8, !dereferenceable_or_null [[MD2:![0-9]+]]
// CHECK-NEXT: store i32 %2, ptr %0, align 4, !nontemporal [[MD3:![0-9]+]]
// CHECK-NEXT: store i32 %2, ptr %0, align 4, !invariant.group [[MD1]]
// CHECK-NEXT: store atomic volatile i32 %2, ptr %0 release, align 4
// CHECK-NEXT: %12 = atomicrmw volatile xor ptr %0, i64 %1 syncscope("block") acq_rel, align 8
// CHECK-NEXT: %13 = cmpxchg weak ptr %0, i32 %2, i32 %2 seq_cst monotonic, align 16
// CHECK-NEXT: fence syncscope("workgroup") release, !mmra [[MD4:![0-9]+]]
// CHECK-NEXT: %14 = va_arg ptr %0, double
// CHECK-NEXT: ret void
// CHECK-DAG: [[MD1]] = !{}
// CHECK-DAG: [[MD2]] = !{i64 24}
// CHECK-DAG: [[MD3]] = !{i32 1}
// CHECK-DAG: [[MD4]] = !{!"as", !"local"}

// -----

// The second block uses a value of the third, and two edges to one block need a detour.
llvm.func @branches(%c: i1, %a: i32, %b: i32) -> i32 {
  llvm.br ^define
^use:
  llvm.cond_br %c weights([9, 1]), ^join(%sum : i32), ^join(%b : i32)
^define:
  %sum = llvm.add %a, %b : i32
  llvm.switch %sum : i32, ^use [-4: ^never, 7: ^use]
^never:
  llvm.unreachable
^join(%result: i32):
  llvm.return %result : i32
}
// CHECK: define i32 @branches(i1 %0, i32 %1, i32 %2) {
// CHECK-NEXT: br label %5
// CHECK: 4:
// CHECK-NEXT: br i1 %0, label %8, label %10, !prof [[MD1:![0-9]+]]
// CHECK: 5:
// CHECK-NEXT: %6 = add i32 %1, %2
// CHECK-NEXT: switch i32 %6, label %4 [
// CHECK-NEXT: i32 -4, label %7
// CHECK-NEXT: i32 7, label %4
// CHECK-NEXT: ]
// CHECK: 7:
// CHECK-NEXT: unreachable
// CHECK: 8:
// CHECK-NEXT: %9 = phi i32 [ %11, %10 ], [ %6, %4 ]
// CHECK-NEXT: ret i32 %9
// CHECK: 10:
// CHECK-NEXT: %11 = phi i32 [ %2, %4 ]
// CHECK-NEXT: br label %8
// CHECK-DAG: [[MD1]] = !{!"branch_weights", i32 9, i32 1}

// -----

llvm.func @log(!llvm.ptr, ...) -> i32
llvm.func fastcc @half(f32) -> f32
llvm.func @calls(%p: !llvm.ptr, %x: f32, %n: i8, %far: !llvm.ptr<1>) {
  %0 = llvm.call @log(%p, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f32) -> i32
  %1 = llvm.call fastcc tail @half(%x) {fastmathFlags = #llvm.fastmath<arcp>} : (f32) -> f32
  %2 = llvm.call %p(%n) : !llvm.ptr, (i8 {llvm.signext}) -> (i8 {llvm.zeroext})
  llvm.call %far() : !llvm.ptr<1>, () -> ()
  llvm.call %p() ["state"(%x, %n : f32, i8), "mark"()] {convergent, no_unwind} : !llvm.ptr, () -> ()
  %3 = llvm.call_intrinsic "llvm.rint.f32"(%x) : (f32) -> f32
  %4 = llvm.inline_asm has_side_effects is_align_stack asm_dialect = intel "mov $0, \"x\"", "=r,r" %n : (i8) -> i32
  llvm.inline_asm operand_attrs = [{}, {elementtype = f32}] "", "*m" %p : (!llvm.ptr) -> ()
  llvm.return
}
// CHECK: declare i32 @log(ptr, ...)
// CHECK: declare fastcc float @half(float)
// CHECK: define void @calls(ptr %0, float %1, i8 %2, ptr addrspace(1) %3) {
// CHECK-NEXT: %5 = call i32 (ptr, ...) @log(ptr %0, float %1)
// CHECK-NEXT: %6 = tail call arcp fastcc float @half(float %1)
// CHECK-NEXT: %7 = call zeroext i8 %0(i8 signext %2)
// CHECK-NEXT: call addrspace(1) void %3()
// CHECK-NEXT: call void %0() [[ATTRS1:#[0-9]+]] [ "state"(float %1, i8 %2), "mark"() ]
// CHECK-NEXT: %8 = call float @llvm.rint.f32(float %1)
// CHECK-NEXT: %9 = call i32 asm sideeffect alignstack inteldialect "mov $0, \22x\22", "=r,r"(i8 %2)
// CHECK-NEXT: call void asm "", "*m"(ptr elementtype(float) %0)
// CHECK-NEXT: ret void
// CHECK-DAG: attributes [[ATTRS1]] = { convergent nounwind }

// -----

llvm.func @unwind(...) -> i32
llvm.func @risky() -> i8
llvm.func @exceptions() -> i8 attributes {personality = @unwind} {
  %all = llvm.mlir.zero : !llvm.ptr
  %none = llvm.mlir.zero : !llvm.array<1 x ptr>
  %0 = llvm.invoke @risky() to ^fine unwind ^thrown : () -> i8
^fine:
  llvm.return %0 : i8
^thrown:
  %1 = llvm.landingpad cleanup (catch %all : !llvm.ptr) (filter %none : !llvm.array<1 x ptr>) : !llvm.struct<(ptr, i32)>
  llvm.resume %1 : !llvm.struct<(ptr, i32)>
}
// CHECK: declare i32 @unwind(...)
// CHECK: declare i8 @risky()
// CHECK: define i8 @exceptions() personality ptr @unwind {
// CHECK-NEXT: %1 = invoke i8 @risky()
// CHECK-NEXT: to label %2 unwind label %3
// CHECK: 2:
// CHECK-NEXT: ret i8 %1
// CHECK: 3:
// CHECK-NEXT: %4 = landingpad { ptr, i32 }
// CHECK-NEXT: cleanup
// CHECK-NEXT: catch ptr null
// CHECK-NEXT: filter [1 x ptr] zeroinitializer
// CHECK-NEXT: resume { ptr, i32 } %4

// -----

llvm.mlir.global external @elsewhere() : f32
llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<8 x f32>
llvm.mlir.global private unnamed_addr constant @text("a\"b\0A\FF\00") {section = ".ro"}
llvm.mlir.global weak_odr hidden thread_local @count(255 : i8) : i8
llvm.mlir.global external @"two words"(true) {dso_local, externally_initialized} : i1
llvm.mlir.global internal @floats(dense<[1.5, 0.1, -0.0, 0x7F800001]> : tensor<4xf32>) : !llvm.array<4 x f32>
llvm.mlir.global internal @halves(dense<[1.0, -2.0]> : vector<2xf16>) : vector<2xf16>
llvm.mlir.global internal @brain(1.0 : bf16) : bf16
llvm.mlir.global internal @long(-2.5 : f80) : f80
llvm.mlir.global internal @quad(0.75 : f128) : f128
llvm.mlir.global internal @tiny(1.5 : f8E4M3FN) : i8
llvm.mlir.global internal @rows(dense<7> : vector<2x2xi16>) : !llvm.array<2 x vector<2xi16>>
llvm.mlir.global internal @zeros(dense<0.0> : tensor<64x64xf64>) : !llvm.array<64 x array<64 x f64>>
llvm.mlir.global internal @complex(dense<(1.0, 2.0)> : tensor<1xcomplex<f32>>) : !llvm.array<1 x struct<(f32, f32)>>
llvm.mlir.global internal @sparse(sparse<[[1]], [5]> : tensor<3xi32>) : !llvm.array<3 x i32>
llvm.mlir.global internal @built() : !llvm.struct<(i64, array<2 x ptr>, i64)> {
  %blank = llvm.mlir.zero : !llvm.struct<(i64, array<2 x ptr>, i64)>
  %base = llvm.mlir.addressof @floats : !llvm.ptr
  %third = llvm.getelementptr %base[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<4 x f32>
  %six = llvm.mlir.constant(-6 : i32) : i32
  %square = llvm.mul %six, %six : i32
  %wide = llvm.zext %square : i32 to i64
  %address = llvm.ptrtoint %base : !llvm.ptr to i64
  %0 = llvm.insertvalue %wide, %blank[0] : !llvm.struct<(i64, array<2 x ptr>, i64)>
  %1 = llvm.insertvalue %third, %0[1, 1] : !llvm.struct<(i64, array<2 x ptr>, i64)>
  %unused = llvm.insertvalue %base, %1[1, 0] : !llvm.struct<(i64, array<2 x ptr>, i64)>
  %2 = llvm.insertvalue %address, %1[2] : !llvm.struct<(i64, array<2 x ptr>, i64)>
  llvm.return %2 : !llvm.struct<(i64, array<2 x ptr>, i64)>
}
// CHECK: @elsewhere = external global float
// CHECK: @tile = internal addrspace(3) global [8 x float] undef, align 16
// CHECK: @text = private unnamed_addr constant [6 x i8] c"a\22b\0A\FF\00", section ".ro"
// CHECK: @count = weak_odr hidden thread_local global i8 -1
// CHECK: @"two words" = dso_local externally_initialized global i1 true
// CHECK: @floats = internal global [4 x float] [float 1.500000e+00, float 0x3FB99999A0000000, float -0.000000e+00, float 0x7FF0000020000000]
// CHECK: @halves = internal global <2 x half> <half 0xH3C00, half 0xHC000>
// CHECK: @brain = internal global bfloat 0xR3F80
// CHECK: @long = internal global x86_fp80 0xKC000A000000000000000
// CHECK: @quad = internal global fp128 0xL00000000000000003FFE800000000000
// CHECK: @tiny = internal global i8 60
// CHECK: @rows = internal global [2 x <2 x i16>] [<2 x i16> splat (i16 7), <2 x i16> splat (i16 7)]
// CHECK: @zeros = internal global [64 x [64 x double]] zeroinitializer
// CHECK: @complex = internal global [1 x { float, float }] [{ float, float } { float 1.000000e+00, float 2.000000e+00 }]
// CHECK: @sparse = internal global [3 x i32] [i32 0, i32 5, i32 0]
// CHECK: @built = internal global { i64, [2 x ptr], i64 } { i64 36, [2 x ptr] [ptr null, ptr getelementptr inbounds nuw (i8, ptr @floats, i64 8)], i64 ptrtoint (ptr @floats to i64) }

// -----

llvm.func @parameters(!llvm.ptr {llvm.noalias, llvm.readonly, llvm.align = 16, llvm.nocapture},
                      !llvm.ptr {llvm.byval = i64, llvm.dereferenceable = 8},
                      i32 {llvm.noundef, llvm.range = #llvm.constant_range<i32, 1, 65>})
    -> (!llvm.ptr {llvm.nonnull})
llvm.func internal spir_funccc @tuned() attributes {
    passthrough = ["cold", ["alignstack", "32"], "plain", ["key", "a \"value\""]], no_inline,
    target_cpu = "z1", target_features = #llvm.target_features<["+a", "-b"]>,
    frame_pointer = #llvm.framePointerKind<"non-leaf">, no_nans_fp_math = false,
    denormal_fp_math_f32 = "preserve-sign", uwtable_kind = #llvm.uwtableKind<sync>,
    section = "hot", alignment = 64, garbageCollector = "shadow-stack", function_entry_count = 12} {
  llvm.return
}
llvm.func @reads() attributes {reqd_work_group_size = array<i32: 8, 4, 1>,
    memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none,
                                          errnoMem = none, targetMem0 = none, targetMem1 = none>}
// CHECK: declare nonnull ptr @parameters(ptr noalias readonly align 16 captures(none), ptr byval(i64) dereferenceable(8), i32 noundef range(i32 1, 65))
// CHECK: define internal spir_func void @tuned() [[ATTRS0:#[0-9]+]] section "hot" align 64 gc "shadow-stack" !prof [[MD1:![0-9]+]] {
// CHECK-NEXT: ret void
// CHECK: declare !reqd_work_group_size [[MD2:![0-9]+]] void @reads() [[ATTRS1:#[0-9]+]]
// CHECK-DAG: attributes [[ATTRS0]] = { cold noinline alignstack=32 uwtable(sync) "denormal-fp-math-f32"="preserve-sign" "frame-pointer"="non-leaf" "key"="a \22value\22" "no-nans-fp-math"="false" "plain" "target-cpu"="z1" "target-features"="+a,-b" }
// CHECK-DAG: attributes [[ATTRS1]] = { memory(argmem: read) }
// CHECK-DAG: [[MD1]] = !{!"function_entry_count", i64 12}
// CHECK-DAG: [[MD2]] = !{i32 8, i32 4, i32 1}

// -----

module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu", llvm.module_asm = ["nop"]} {
  llvm.func @start() {
    llvm.return
  }
  llvm.mlir.global_ctors ctors = [@start], priorities = [7 : i32], data = [#llvm.zero]
  llvm.mlir.global_dtors dtors = [], priorities = [], data = []
  llvm.linker_options ["-l", "m"]
  llvm.module_flags [#llvm.mlir.module_flag<max, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<override, "kind", "test">]
}
// CHECK: target triple = "x86_64-unknown-linux-gnu"
// CHECK: module asm "nop"
// CHECK: @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 7, ptr @start, ptr null }]
// CHECK: @llvm.global_dtors = appending global [0 x { i32, ptr, ptr }] zeroinitializer
// CHECK: define void @start() {
// CHECK-NEXT: ret void
// CHECK-DAG: !llvm.linker.options = !{[[MD0:![0-9]+]]}
// CHECK-DAG: !llvm.module.flags = !{[[MD1:![0-9]+]], [[MD2:![0-9]+]], [[MD3:![0-9]+]]}
// CHECK-DAG: [[MD0]] = !{!"-l", !"m"}
// CHECK-DAG: [[MD1]] = !{i32 7, !"PIC Level", i32 2}
// CHECK-DAG: [[MD2]] = !{i32 4, !"kind", !"test"}
// CHECK-DAG: [[MD3]] = !{i32 2, !"Debug Info Version", i32 3}
