; RUN: xgpu-translate --import-llvm %s | FileCheck %s
; RUN: xgpu-translate --import-llvm --prefer-unregistered-intrinsics --import-structs-as-literals %s \
; RUN:   | FileCheck %s --check-prefix=PLAIN

%pair = type { i32, i32 }

; CHECK-LABEL: llvm.func @portable(%arg0: !llvm.struct<"pair", (i32, i32)>
; CHECK: llvm.intr.fma(%arg1, %arg1, %arg1) {fastmathFlags = #llvm.fastmath<nsz>}
; CHECK: "llvm.intr.cttz"(%arg2) <{is_zero_poison = true}>
; CHECK: "llvm.intr.memset"(%arg3, %{{.*}}, %arg2) <{arg_attrs = [{llvm.align = 8 : i64}, {}, {}], isVolatile = true}>
; CHECK: llvm.intr.masked.load %arg3, %arg4, %arg1 {alignment = 4 : i32}
; CHECK: llvm.intr.invariant.start 16, %arg3
; CHECK: llvm.intr.assume %{{.*}} ["align"(%arg3, %arg2 : !llvm.ptr, i32)]
; CHECK: llvm.call_intrinsic "llvm.canonicalize.v2f32"(%arg1)
; PLAIN-LABEL: llvm.func @portable(%arg0: !llvm.struct<(i32, i32)>
; PLAIN: llvm.call_intrinsic "llvm.fma.v2f32"
; PLAIN: llvm.call_intrinsic "llvm.cttz.i32"(%arg2, %{{.*}}) : (i32, i1) -> i32
define void @portable(%pair %unused, <2 x float> %x, i32 %n, ptr %p, <2 x i1> %mask) {
  %fused = call nsz <2 x float> @llvm.fma(<2 x float> %x, <2 x float> %x, <2 x float> %x)
  %zeros = call i32 @llvm.cttz(i32 %n, i1 true)
  call void @llvm.memset(ptr align 8 %p, i8 7, i32 %n, i1 true)
  %some = call <2 x float> @llvm.masked.load(ptr align 4 %p, <2 x i1> %mask, <2 x float> %x)
  %promise = call ptr @llvm.invariant.start(i64 16, ptr %p)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i32 %n) ]
  %same = call <2 x float> @llvm.canonicalize(<2 x float> %x)
  ret void
}

; Of the vendors' intrinsics, registers become ops.
; CHECK-LABEL: llvm.func @vendors
; CHECK: nvvm.read.ptx.sreg.ntid.y range <i32, 1, 9> : i32
; CHECK: llvm.call_intrinsic "llvm.nvvm.bar.warp.sync"
; CHECK: llvm.call_intrinsic "llvm.amdgcn.workitem.id.x"() : () -> i32
define void @vendors() {
  %size = call range(i32 1, 9) i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret void
}
