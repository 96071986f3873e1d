; RUN: xgpu-translate --import-llvm %s | FileCheck %s

; Constants come first, once each, in the order of their first uses.
; CHECK-LABEL: llvm.func @integers(%arg0: i32, %arg1: i32) -> i64
; CHECK-NEXT: %[[NINE:.*]] = llvm.mlir.constant(9 : i32) : i32
; CHECK-NEXT: %[[MINUS:.*]] = llvm.mlir.constant(-2 : i32) : i32
; CHECK-NEXT: llvm.mul %arg0, %[[NINE]] overflow<nsw, nuw> : i32
; CHECK-NEXT: llvm.ashr exact %{{.*}}, %[[NINE]] : i32
; CHECK-NEXT: llvm.or disjoint %{{.*}}, %[[MINUS]] : i32
; CHECK-NEXT: llvm.icmp "ule" %{{.*}}, %arg1 : i32
; CHECK-NEXT: llvm.select %{{.*}}, %arg0, %arg1 : i1, i32
; CHECK-NEXT: llvm.trunc %{{.*}} overflow<nuw> : i32 to i8
; CHECK-NEXT: llvm.zext nneg %{{.*}} : i8 to i64
define i64 @integers(i32 %a, i32 %"b c") {
  %product = mul nuw nsw i32 %a, 9
  %shifted = ashr exact i32 %product, 9
  %joined = or disjoint i32 %shifted, -2
  %less = icmp samesign ule i32 %joined, %"b c"
  %picked = select i1 %less, i32 %a, i32 %"b c"
  %byte = trunc nuw i32 %picked to i8
  %wide = zext nneg i8 %byte to i64
  ret i64 %wide
}

; CHECK-LABEL: llvm.func @floats
; CHECK: llvm.fdiv %arg0, %arg0 {fastmathFlags = #llvm.fastmath<arcp, contract>} : vector<2xf16>
; CHECK: llvm.fneg %{{.*}} {fastmathFlags = #llvm.fastmath<fast>}
; CHECK: llvm.fcmp "_true" %{{.*}}, %arg0 : vector<2xf16>
; CHECK: llvm.shufflevector %arg0, %{{.*}} [3, -1, 0] : vector<2xf16>
; CHECK: llvm.extractelement %{{.*}}[%arg1 : i8] : vector<3xf16>
; CHECK: llvm.insertvalue %{{.*}}, %arg2[1, 0] : !llvm.struct<packed (i8, array<1 x f16>)>
define void @floats(<2 x half> %x, i8 %lane, <{ i8, [1 x half] }> %record) {
  %ratio = fdiv arcp contract <2 x half> %x, %x
  %negated = fneg fast <2 x half> %ratio
  %always = fcmp true <2 x half> %negated, %x
  %mixed = shufflevector <2 x half> %x, <2 x half> %ratio, <3 x i32> <i32 3, i32 poison, i32 0>
  %one = extractelement <3 x half> %mixed, i8 %lane
  %filled = insertvalue <{ i8, [1 x half] }> %record, half %one, 1, 0
  ret void
}

%cell = type { i16, [3 x i32] }

; CHECK-LABEL: llvm.func @memory
; CHECK: llvm.alloca %arg1 x !llvm.struct<"cell", (i16, array<3 x i32>)> {alignment = 16 : i64} : (i64) -> !llvm.ptr<5>
; CHECK: %[[AT:.*]] = llvm.getelementptr inbounds|nuw %arg0[%arg1, 1, %{{.*}}] : (!llvm.ptr<1>, i64, i64) -> !llvm.ptr<1>
; CHECK: llvm.getelementptr %arg0[%arg2] : (!llvm.ptr<1>, vector<2xi64>) -> vector<2x!llvm.ptr<1>>, i8
; CHECK: llvm.load volatile %[[AT]] atomic syncscope("agent") acquire {alignment = 4 : i64}
; CHECK: llvm.store %{{.*}}, %[[AT]] {alignment = 2 : i64, nontemporal}
; CHECK: llvm.atomicrmw _xor %[[AT]], %{{.*}} release {alignment = 4 : i64}
; CHECK: llvm.cmpxchg weak %[[AT]], %{{.*}}, %{{.*}} syncscope("block") acq_rel monotonic
; CHECK: llvm.fence seq_cst
define void @memory(ptr addrspace(1) %cells, i64 %n, <2 x i64> %offsets) {
  %stack = alloca %cell, i64 %n, align 16, addrspace(5)
  %at = getelementptr inbounds nuw %cell, ptr addrspace(1) %cells, i64 %n, i32 1, i64 2
  %each = getelementptr i8, ptr addrspace(1) %cells, <2 x i64> %offsets
  %old = load atomic volatile i32, ptr addrspace(1) %at syncscope("agent") acquire, align 4
  store i32 %old, ptr addrspace(1) %at, align 2, !nontemporal !{i32 1}
  %flipped = atomicrmw xor ptr addrspace(1) %at, i32 %old release
  %pair = cmpxchg weak ptr addrspace(1) %at, i32 %old, i32 %flipped syncscope("block") acq_rel monotonic
  fence seq_cst
  ret void
}

; A phi is an argument of its block, and a block that nothing reaches is left out.
; CHECK-LABEL: llvm.func @loop
; CHECK-NOT: llvm.udiv
; CHECK: llvm.br ^bb2(%arg0 : i8)
; CHECK-NEXT: ^bb1:
; CHECK-NEXT: llvm.return %[[NEXT:[0-9]+]] : i8
; CHECK-NEXT: ^bb2(%[[I:.*]]: i8):
; CHECK-NEXT: %[[NEXT]] = llvm.add %[[I]], %[[I]] : i8
; CHECK-NEXT: llvm.switch %[[NEXT]] : i8, ^bb2(%[[NEXT]] : i8) [
; CHECK-NEXT: 3: ^bb1,
; CHECK-NEXT: 4: ^bb2(%[[NEXT]] : i8)
; CHECK-NEXT: ] {branch_weights = array<i32: 5, 6, 7>}
define i8 @loop(i8 %start) {
  br label %body
done:
  ret i8 %next
lost:
  %itself = udiv i8 %itself, 2
  br label %body
body:
  %i = phi i8 [ %start, %0 ], [ %next, %body ], [ %next, %body ], [ %itself, %lost ]
  %next = add i8 %i, %i
  switch i8 %next, label %body [ i8 3, label %done
                                 i8 4, label %body ], !prof !{!"branch_weights", i32 5, i32 6, i32 7}
}

declare i32 @log(ptr, ...)
declare fastcc i32 @risky(i32 signext) nounwind memory(argmem: read)

; CHECK-LABEL: llvm.func @calls
; CHECK: llvm.call tail @log(%arg0, %arg1) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr {llvm.nonnull}, i32) -> i32
; CHECK: llvm.call %arg0(%arg1) {convergent} : !llvm.ptr, (i32) -> (i8 {llvm.zeroext})
; CHECK: llvm.inline_asm has_side_effects asm_dialect = att operand_attrs = [{elementtype = i32}] "ld $0, $1;", "=r,*m" %arg0
define void @calls(ptr %p, i32 %n) {
  %written = tail call i32 (ptr, ...) @log(ptr nonnull %p, i32 %n)
  %byte = call zeroext i8 %p(i32 %n) convergent
  %read = call i32 asm sideeffect "ld $0, $1;", "=r,*m"(ptr elementtype(i32) %p)
  ret void
}

; The result of an invoke reaches a phi through a block of its own.
; CHECK-LABEL: llvm.func @guarded
; CHECK-SAME: personality = @log
; CHECK: %[[GOT:.*]] = llvm.invoke fastcc @risky(%arg0) to ^bb2 unwind ^bb1
; CHECK: llvm.landingpad cleanup (catch %{{.*}} : !llvm.ptr) : !llvm.struct<(ptr, i32)>
; CHECK: ^bb2:
; CHECK-NEXT: llvm.br ^bb3(%[[GOT]] : i32)
define i32 @guarded(i32 %n) personality ptr @log {
entry:
  %got = invoke fastcc i32 @risky(i32 %n) to label %join unwind label %caught
caught:
  %exception = landingpad { ptr, i32 } cleanup catch ptr null
  br label %join
join:
  %result = phi i32 [ %got, %entry ], [ %n, %caught ]
  ret i32 %result
}

; CHECK-LABEL: llvm.func @jump
; CHECK: %[[THERE:.*]] = llvm.blockaddress <function = @jump, tag = <id = [[TAG:[0-9]+]]>>
; CHECK: llvm.indirectbr %[[THERE]]
; CHECK: llvm.blocktag <id = [[TAG]]>
define void @jump() {
  indirectbr ptr blockaddress(@jump, %there), [label %there]
there:
  unreachable
}
