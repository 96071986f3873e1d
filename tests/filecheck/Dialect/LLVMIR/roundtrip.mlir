// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK: llvm.func @integers(%arg0: i32, %arg1: i32, %arg2: vector<4xi8>) {
// CHECK-NEXT: %0 = llvm.add %arg0, %arg1 : i32
// CHECK-NEXT: %1 = llvm.sub %arg0, %arg1 overflow<nuw> : i32
// CHECK-NEXT: %2 = llvm.mul %arg2, %arg2 overflow<nsw, nuw> {test.note} : vector<4xi8>
// CHECK-NEXT: %3 = llvm.shl %arg0, %arg1 : i32
// CHECK-NEXT: %4 = llvm.sdiv exact %arg0, %arg1 : i32
// CHECK-NEXT: %5 = llvm.udiv %arg0, %arg1 : i32
// CHECK-NEXT: %6 = llvm.srem %arg0, %arg1 : i32
// CHECK-NEXT: %7 = llvm.urem %arg0, %arg1 : i32
// CHECK-NEXT: %8 = llvm.lshr exact %arg0, %arg1 : i32
// CHECK-NEXT: %9 = llvm.ashr %arg0, %arg1 : i32
// CHECK-NEXT: %10 = llvm.and %arg0, %arg1 : i32
// CHECK-NEXT: %11 = llvm.or disjoint %arg0, %arg1 : i32
// CHECK-NEXT: %12 = llvm.xor %arg0, %arg1 : i32
// CHECK-NEXT: %13 = llvm.icmp "ule" %arg0, %arg1 : i32
// CHECK-NEXT: %14 = llvm.icmp "ne" %arg2, %arg2 : vector<4xi8>
// CHECK-NEXT: %15 = llvm.select %14, %arg2, %2 : vector<4xi1>, vector<4xi8>
// CHECK-NEXT: %16 = llvm.freeze %arg0 : i32
// CHECK-NEXT: %17 = llvm.add %arg0, %arg1 overflow<nsw> : i32
// CHECK-NEXT: llvm.return
llvm.func @integers(%a: i32, %b: i32, %v: vector<4xi8>) {
  %0 = llvm.add %a, %b : i32
  %1 = llvm.sub %a, %b overflow<nuw> : i32
  %2 = llvm.mul %v, %v overflow<nuw, nsw> {test.note} : vector<4xi8>
  %3 = llvm.shl %a, %b overflow<none> : i32
  %4 = llvm.sdiv exact %a, %b : i32
  %5 = llvm.udiv %a, %b : i32
  %6 = llvm.srem %a, %b : i32
  %7 = llvm.urem %a, %b : i32
  %8 = llvm.lshr exact %a, %b : i32
  %9 = llvm.ashr %a, %b : i32
  %10 = llvm.and %a, %b : i32
  %11 = llvm.or disjoint %a, %b : i32
  %12 = llvm.xor %a, %b : i32
  %13 = llvm.icmp "ule" %a, %b : i32
  %14 = llvm.icmp "ne" %v, %v : vector<4xi8>
  %15 = llvm.select %14, %v, %2 : vector<4xi1>, vector<4xi8>
  %16 = llvm.freeze %a : i32
  %17 = "llvm.add"(%a, %b) <{overflowFlags = #llvm.overflow<nsw>}> : (i32, i32) -> i32
  llvm.return
}

// CHECK: llvm.func @floats(%arg0: f32, %arg1: f32, %arg2: vector<[2]xf16>) -> f32 {
// CHECK-NEXT: %0 = llvm.fadd %arg0, %arg1 : f32
// CHECK-NEXT: %1 = llvm.fsub %arg0, %arg1 {fastmathFlags = #llvm.fastmath<fast>} : f32
// CHECK-NEXT: %2 = llvm.fmul %arg0, %arg1 {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
// CHECK-NEXT: %3 = llvm.fdiv %arg2, %arg2 : vector<[2]xf16>
// CHECK-NEXT: %4 = llvm.frem %arg0, %arg1 : f32
// CHECK-NEXT: %5 = llvm.fneg %arg0 : f32
// CHECK-NEXT: %6 = llvm.fcmp "_true" %arg0, %arg1 : f32
// CHECK-NEXT: %7 = llvm.fcmp "olt" %arg2, %3 {fastmathFlags = #llvm.fastmath<nsz>} : vector<[2]xf16>
// CHECK-NEXT: %8 = llvm.select %6, %arg0, %arg1 {fastmathFlags = #llvm.fastmath<ninf>} : i1, f32
// CHECK-NEXT: llvm.return %8 : f32
llvm.func @floats(%x: f32, %y: f32, %v: vector<[2]xf16>) -> f32 {
  %0 = llvm.fadd %x, %y : f32
  %1 = llvm.fsub %x, %y {fastmathFlags = #llvm.fastmath<fast>} : f32
  %2 = llvm.fmul %x, %y {fastmathFlags = #llvm.fastmath<contract, nnan>} : f32
  %3 = llvm.fdiv %v, %v {fastmathFlags = #llvm.fastmath<none>} : vector<[2]xf16>
  %4 = llvm.frem %x, %y : f32
  %5 = llvm.fneg %x : f32
  %6 = llvm.fcmp "_true" %x, %y : f32
  %7 = llvm.fcmp "olt" %v, %3 {fastmathFlags = #llvm.fastmath<nsz>} : vector<[2]xf16>
  %8 = llvm.select %6, %x, %y {fastmathFlags = #llvm.fastmath<ninf>} : i1, f32
  llvm.return %8 : f32
}

// CHECK: llvm.func @casts(%arg0: i32, %arg1: f32, %arg2: !llvm.ptr) {
// CHECK-NEXT: %0 = llvm.sext %arg0 : i32 to i64
// CHECK-NEXT: %1 = llvm.zext nneg %arg0 : i32 to i128
// CHECK-NEXT: %2 = llvm.trunc %arg0 overflow<nsw> : i32 to i1
// CHECK-NEXT: %3 = llvm.sitofp %arg0 : i32 to f64
// CHECK-NEXT: %4 = llvm.uitofp nneg %arg0 : i32 to bf16
// CHECK-NEXT: %5 = llvm.fptosi %arg1 : f32 to i8
// CHECK-NEXT: %6 = llvm.fptoui %arg1 : f32 to i16
// CHECK-NEXT: %7 = llvm.fpext %arg1 : f32 to f64
// CHECK-NEXT: %8 = llvm.fptrunc %arg1 : f32 to f16
// CHECK-NEXT: %9 = llvm.bitcast %arg0 : i32 to vector<2xf16>
// CHECK-NEXT: %10 = llvm.addrspacecast %arg2 : !llvm.ptr to !llvm.ptr<3>
// CHECK-NEXT: %11 = llvm.ptrtoint %arg2 : !llvm.ptr to i64
// CHECK-NEXT: %12 = llvm.inttoptr %11 dereferenceable<bytes = 16, mayBeNull = true> : i64 to !llvm.ptr<1>
// CHECK-NEXT: llvm.return
llvm.func @casts(%i: i32, %x: f32, %p: !llvm.ptr) {
  %0 = llvm.sext %i : i32 to i64
  %1 = llvm.zext nneg %i : i32 to i128
  %2 = llvm.trunc %i overflow<nsw> : i32 to i1
  %3 = llvm.sitofp %i : i32 to f64
  %4 = llvm.uitofp nneg %i : i32 to bf16
  %5 = llvm.fptosi %x : f32 to i8
  %6 = llvm.fptoui %x : f32 to i16
  %7 = llvm.fpext %x : f32 to f64
  %8 = llvm.fptrunc %x : f32 to f16
  %9 = llvm.bitcast %i : i32 to vector<2xf16>
  %10 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<3>
  %11 = llvm.ptrtoint %p : !llvm.ptr to i64
  %12 = llvm.inttoptr %11 dereferenceable<bytes = 16, mayBeNull = true> : i64 to !llvm.ptr<1>
  llvm.return
}

// CHECK: llvm.func @constants() {
// CHECK-NEXT: %0 = llvm.mlir.constant(7 : index) : i64
// CHECK-NEXT: %1 = llvm.mlir.constant(true) : i1
// CHECK-NEXT: %2 = llvm.mlir.constant(-0.000000e+00 : f16) : f16
// CHECK-NEXT: %3 = llvm.mlir.constant(1.500000e+00 : f8E4M3FN) : i8
// CHECK-NEXT: %4 = llvm.mlir.constant(dense<[1, 2]> : vector<2xi8>) : vector<2xi8>
// CHECK-NEXT: %5 = llvm.mlir.constant(dense<2.000000e+00> : vector<3x2xf32>) : !llvm.array<3 x vector<2xf32>>
// CHECK-NEXT: %6 = llvm.mlir.constant("\C3\A9\00") : !llvm.array<3 x i8>
// CHECK-NEXT: %7 = llvm.mlir.constant([1 : i8, 2.000000e+00 : f32]) : !llvm.struct<(i8, f32)>
// CHECK-NEXT: %8 = llvm.mlir.constant({{\[\[}}1 : i8], #llvm.zero, #llvm.undef]) : !llvm.array<3 x struct<(i8)>>
// CHECK-NEXT: %9 = llvm.mlir.undef : !llvm.struct<(i32, ptr)>
// CHECK-NEXT: %10 = llvm.mlir.poison : vector<2xf32>
// CHECK-NEXT: %11 = llvm.mlir.zero : !llvm.ptr<5>
// CHECK-NEXT: %12 = llvm.mlir.none : !llvm.token
// CHECK-NEXT: llvm.return
llvm.func @constants() {
  %0 = llvm.mlir.constant(7 : index) : i64
  %1 = llvm.mlir.constant(true) : i1
  %2 = llvm.mlir.constant(-0.0 : f16) : f16
  %3 = llvm.mlir.constant(1.5 : f8E4M3FN) : i8
  %4 = llvm.mlir.constant(dense<[1, 2]> : vector<2xi8>) : vector<2xi8>
  %5 = llvm.mlir.constant(dense<2.0> : vector<3x2xf32>) : !llvm.array<3 x vector<2xf32>>
  %6 = llvm.mlir.constant("é\00") : !llvm.array<3 x i8>
  %7 = llvm.mlir.constant([1 : i8, 2.0 : f32]) : !llvm.struct<(i8, f32)>
  %8 = llvm.mlir.constant([[1 : i8], #llvm.zero, #llvm.undef]) : !llvm.array<3 x struct<(i8)>>
  %9 = llvm.mlir.undef : !llvm.struct<(i32, ptr)>
  %10 = llvm.mlir.poison : vector<2xf32>
  %11 = llvm.mlir.zero : !llvm.ptr<5>
  %12 = llvm.mlir.none : !llvm.token
  llvm.return
}

// CHECK: llvm.func @aggregates(%arg0: !llvm.struct<(i64, array<2 x f32>)>, %arg1: vector<4xf32>, %arg2: i16) {
// CHECK-NEXT: %0 = llvm.extractvalue %arg0[1, 0] : !llvm.struct<(i64, array<2 x f32>)>
// CHECK-NEXT: %1 = llvm.insertvalue %0, %arg0[1, 1] {test.note} : !llvm.struct<(i64, array<2 x f32>)>
// CHECK-NEXT: %2 = llvm.extractelement %arg1[%arg2 : i16] : vector<4xf32>
// CHECK-NEXT: %3 = llvm.insertelement %0, %arg1[%arg2 : i16] : vector<4xf32>
// CHECK-NEXT: %4 = llvm.shufflevector %arg1, %3 [7, -1, 0] : vector<4xf32>
// CHECK-NEXT: %5 = llvm.freeze %4 : vector<3xf32>
// CHECK-NEXT: llvm.return
llvm.func @aggregates(%s: !llvm.struct<(i64, array<2 x f32>)>, %v: vector<4xf32>, %i: i16) {
  %0 = llvm.extractvalue %s[1, 0] : !llvm.struct<(i64, array<2 x f32>)>
  %1 = llvm.insertvalue %0, %s[1, 1] {test.note} : !llvm.struct<(i64, array<2 x f32>)>
  %2 = llvm.extractelement %v[%i : i16] : vector<4xf32>
  %3 = llvm.insertelement %0, %v[%i : i16] : vector<4xf32>
  %4 = llvm.shufflevector %v, %3 [7, -1, 0] : vector<4xf32>
  %5 = llvm.freeze %4 : vector<3xf32>
  llvm.return
}

// CHECK: llvm.func @memory(%arg0: !llvm.ptr, %arg1: i32, %arg2: vector<2xi64>) {
// CHECK-NEXT: %0 = llvm.alloca %arg1 x f64 {alignment = 32 : i64} : (i32) -> !llvm.ptr<5>
// CHECK-NEXT: %1 = llvm.alloca inalloca %arg1 x i8 : (i32) -> !llvm.ptr
// CHECK-NEXT: %2 = llvm.getelementptr %arg0[%arg1, 1, %arg1] : (!llvm.ptr, i32, i32) -> !llvm.ptr, !llvm.struct<(i8, array<4 x i16>)>
// CHECK-NEXT: %3 = llvm.getelementptr inbounds|nuw %arg0[-3] : (!llvm.ptr) -> !llvm.ptr, f32
// CHECK-NEXT: %4 = llvm.getelementptr nusw|nuw %arg0[%arg2] : (!llvm.ptr, vector<2xi64>) -> vector<2x!llvm.ptr>, i8
// CHECK-NEXT: %5 = llvm.load %arg0 : !llvm.ptr -> f32
// CHECK-NEXT: %6 = llvm.load volatile %arg0 atomic syncscope("agent") acquire {alignment = 4 : i64} : !llvm.ptr -> i32
// CHECK-NEXT: %7 = llvm.load %arg0 invariant invariant_group dereferenceable<bytes = 8> {nontemporal} : !llvm.ptr -> !llvm.ptr
// CHECK-NEXT: llvm.store %5, %0 : f32, !llvm.ptr<5>
// CHECK-NEXT: llvm.store volatile %arg1, %arg0 atomic release invariant_group {alignment = 4 : i64} : i32, !llvm.ptr
// CHECK-NEXT: %8 = llvm.atomicrmw _xor %arg0, %arg1 monotonic : !llvm.ptr, i32
// CHECK-NEXT: %9 = llvm.atomicrmw volatile fmax %arg0, %5 syncscope("workgroup") acq_rel {alignment = 8 : i64} : !llvm.ptr, f32
// CHECK-NEXT: %10 = llvm.cmpxchg weak volatile %arg0, %arg1, %6 syncscope("") seq_cst acquire : !llvm.ptr, i32
// CHECK-NEXT: %11 = llvm.extractvalue %10[1] : !llvm.struct<(i32, i1)>
// CHECK-NEXT: llvm.fence release
// CHECK-NEXT: llvm.fence syncscope("wavefront") seq_cst
// CHECK-NEXT: %12 = llvm.va_arg %arg0 : (!llvm.ptr) -> f64
// CHECK-NEXT: llvm.return
llvm.func @memory(%p: !llvm.ptr, %n: i32, %lanes: vector<2xi64>) {
  %0 = llvm.alloca %n x f64 {alignment = 32 : i64} : (i32) -> !llvm.ptr<5>
  %1 = llvm.alloca inalloca %n x i8 {alignment = 0 : i64} : (i32) -> !llvm.ptr
  %2 = llvm.getelementptr %p[%n, 1, %n] : (!llvm.ptr, i32, i32) -> !llvm.ptr, !llvm.struct<(i8, array<4 x i16>)>
  %3 = llvm.getelementptr inbounds|nuw %p[-3] : (!llvm.ptr) -> !llvm.ptr, f32
  %4 = llvm.getelementptr nuw | nusw %p[%lanes] : (!llvm.ptr, vector<2xi64>) -> vector<2x!llvm.ptr>, i8
  %5 = llvm.load %p : !llvm.ptr -> f32
  %6 = llvm.load volatile %p atomic syncscope("agent") acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  %7 = llvm.load %p invariant invariant_group dereferenceable<bytes = 8> {nontemporal} : !llvm.ptr -> !llvm.ptr
  llvm.store %5, %0 : f32, !llvm.ptr<5>
  llvm.store volatile %n, %p atomic release invariant_group {alignment = 4 : i64} : i32, !llvm.ptr
  %8 = llvm.atomicrmw _xor %p, %n monotonic : !llvm.ptr, i32
  %9 = llvm.atomicrmw volatile fmax %p, %5 syncscope("workgroup") acq_rel {alignment = 8 : i64} : !llvm.ptr, f32
  %10 = llvm.cmpxchg weak volatile %p, %n, %6 syncscope("") seq_cst acquire : !llvm.ptr, i32
  %11 = llvm.extractvalue %10[1] : !llvm.struct<(i32, i1)>
  llvm.fence release
  llvm.fence syncscope("wavefront") seq_cst
  %12 = llvm.va_arg %p : (!llvm.ptr) -> f64
  llvm.return
}

// CHECK: llvm.func @branches(%arg0: i1, %arg1: i8) {
// CHECK-NEXT: llvm.cond_br %arg0 weights([9, 1]), ^bb1(%arg1 : i8), ^bb2
// CHECK-NEXT: ^bb1(%0: i8):
// CHECK-NEXT: llvm.switch %0 : i8, ^bb2 [
// CHECK-NEXT: -1: ^bb1(%arg1 : i8),
// CHECK-NEXT: -56: ^bb4
// CHECK-NEXT: ] {branch_weights = array<i32: 1, 2, 3>}
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: llvm.switch %arg1 : i8, ^bb3 [
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: llvm.br ^bb1(%arg1 : i8)
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: llvm.unreachable
llvm.func @branches(%c: i1, %n: i8) {
  llvm.cond_br %c weights([9, 1]), ^loop(%n : i8), ^pick
^loop(%i: i8):
  llvm.switch %i : i8, ^pick [
    -1: ^loop(%n : i8),
    200: ^never
  ] {branch_weights = array<i32: 1, 2, 3>}
^pick:
  llvm.switch %n : i8, ^last [
  ]
^last:
  llvm.br ^loop(%n : i8)
^never:
  llvm.unreachable
}

// CHECK: llvm.func @print(!llvm.ptr, ...) -> i32
llvm.func @print(!llvm.ptr, ...) -> i32

// CHECK: llvm.func @calls(%arg0: !llvm.ptr, %arg1: i32) {
// CHECK-NEXT: llvm.call @calls(%arg0, %arg1) : (!llvm.ptr, i32) -> ()
// CHECK-NEXT: llvm.call fastcc musttail @calls(%arg0, %arg1) {convergent, no_inline} : (!llvm.ptr {llvm.nonnull}, i32) -> ()
// CHECK-NEXT: %0 = llvm.call @print(%arg0, %arg1) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
// CHECK-NEXT: %1 = llvm.call %arg0(%arg1) ["deopt"(%arg1, %arg0 : i32, !llvm.ptr), "cold"()] : !llvm.ptr, (i32) -> (f32 {llvm.noundef})
// CHECK-NEXT: %2 = llvm.call_intrinsic "llvm.sqrt"(%1) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
// CHECK-NEXT: llvm.call_intrinsic "llvm.donothing"() ["align"(%arg0 : !llvm.ptr)] : () -> ()
// CHECK-NEXT: %3 = llvm.inline_asm "mov.u32 $0, %laneid;", "=r"  : () -> i32
// CHECK-NEXT: llvm.inline_asm has_side_effects is_align_stack tail_call_kind = <tail> asm_dialect = intel operand_attrs = [{}, {elementtype = i32}] "", "r,*m" %arg1, %arg0 : (i32, !llvm.ptr) -> ()
// CHECK-NEXT: llvm.return
llvm.func @calls(%p: !llvm.ptr, %n: i32) {
  llvm.call @calls(%p, %n) : (!llvm.ptr, i32) -> ()
  llvm.call fastcc musttail @calls(%p, %n) {convergent, no_inline} : (!llvm.ptr {llvm.nonnull}, i32) -> ()
  %0 = llvm.call @print(%p, %n) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  %1 = llvm.call %p(%n) ["deopt"(%n, %p : i32, !llvm.ptr), "cold"()] : !llvm.ptr, (i32) -> (f32 {llvm.noundef})
  %2 = llvm.call_intrinsic "llvm.sqrt"(%1) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  llvm.call_intrinsic "llvm.donothing"() ["align"(%p : !llvm.ptr)] : () -> ()
  %3 = llvm.inline_asm "mov.u32 $0, %laneid;", "=r" : () -> i32
  llvm.inline_asm has_side_effects is_align_stack tail_call_kind = <tail> asm_dialect = intel operand_attrs = [{}, {elementtype = i32}] "", "r,*m" %n, %p : (i32, !llvm.ptr) -> ()
  llvm.return
}

// CHECK: llvm.func @exceptions(%arg0: !llvm.ptr, %arg1: i32) attributes {personality = @print} {
// CHECK-NEXT: %0 = llvm.mlir.zero : !llvm.ptr
// CHECK-NEXT: %1 = llvm.mlir.zero : !llvm.array<0 x ptr>
// CHECK-NEXT: %2 = llvm.invoke coldcc @print(%arg0) to ^bb1(%arg1 : i32) unwind ^bb2 vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
// CHECK-NEXT: ^bb1(%3: i32):
// CHECK-NEXT: llvm.invoke %arg0(%3) to ^bb1(%3 : i32) unwind ^bb2 ["cold"()] {branch_weights = array<i32: 5, 1>} : !llvm.ptr, (i32) -> ()
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %4 = llvm.landingpad cleanup (catch %0 : !llvm.ptr) (filter %1 : !llvm.array<0 x ptr>) : !llvm.struct<(ptr, i32)>
// CHECK-NEXT: llvm.resume %4 : !llvm.struct<(ptr, i32)>
llvm.func @exceptions(%p: !llvm.ptr, %n: i32) attributes {personality = @print} {
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.mlir.zero : !llvm.array<0 x ptr>
  %2 = llvm.invoke coldcc @print(%p) to ^again(%n : i32) unwind ^pad vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
^again(%m: i32):
  llvm.invoke %p(%m) to ^again(%m : i32) unwind ^pad ["cold"()] {branch_weights = array<i32: 5, 1>} : !llvm.ptr, (i32) -> ()
^pad:
  %3 = llvm.landingpad cleanup (catch %0 : !llvm.ptr) (filter %1 : !llvm.array<0 x ptr>) : !llvm.struct<(ptr, i32)>
  llvm.resume %3 : !llvm.struct<(ptr, i32)>
}

// CHECK: llvm.func @computed_goto(%arg0: i32) {
// CHECK-NEXT: %0 = llvm.blockaddress <function = @computed_goto, tag = <id = 4>> : !llvm.ptr
// CHECK-NEXT: llvm.indirectbr %0 : !llvm.ptr, [
// CHECK-NEXT: ^bb1,
// CHECK-NEXT: ^bb2(%arg0 : i32)
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: llvm.blocktag <id = 4>
// CHECK-NEXT: llvm.return
// CHECK-NEXT: ^bb2(%1: i32):
// CHECK-NEXT: llvm.return
llvm.func @computed_goto(%n: i32) {
  %0 = llvm.blockaddress <function = @computed_goto, tag = <id = 4>> : !llvm.ptr
  llvm.indirectbr %0 : !llvm.ptr, [
  ^tagged,
  ^done(%n : i32)
  ]
^tagged:
  llvm.blocktag <id = 4>
  llvm.return
^done(%m: i32):
  llvm.return
}

// CHECK: llvm.func @scalar_types(!llvm.ptr, !llvm.ptr<7>, !llvm.token, !llvm.metadata, !llvm.label, !llvm.ppc_fp128, !llvm.x86_amx)
llvm.func @scalar_types(!llvm.ptr<0>, !llvm.ptr<7>, !llvm.token, !llvm.metadata, !llvm.label, !llvm.ppc_fp128, !llvm.x86_amx)

// CHECK: llvm.func @nested_types(!llvm.struct<packed (i8, array<0 x ptr>)>, !llvm.struct<()>, !llvm.target<"spirv.Image", f32, 1, 0>)
llvm.func @nested_types(!llvm.struct<packed (i8, !llvm.array<0 x !llvm.ptr>)>, !llvm.struct<()>, !llvm.target<"spirv.Image", f32, 1, 0>)

// CHECK: llvm.func @named_types(!llvm.struct<"handle", opaque>, !llvm.struct<"node", (i32, array<0 x struct<"node">>)>)
llvm.func @named_types(!llvm.struct<"handle", opaque>, !llvm.struct<"node", (i32, array<0 x struct<"node">>)>)
