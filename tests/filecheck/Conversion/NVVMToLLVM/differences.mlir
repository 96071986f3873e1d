// RUN: xgpu-opt %s --convert-nvvm-to-llvm --split-input-file --verify-diagnostics | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR 22's PTX for these reads the wrong registers, or does not assemble.

// LLVM matches operands with constraints in order, so a tied operand comes last.
// CHECK-LABEL: @read_write
llvm.func @read_write(%step: i32, %sum: i32, %p: i1, %out: !llvm.ptr) -> i32 {
  // CHECK-NEXT: llvm.store %arg1,
  llvm.store %sum, %out : i32, !llvm.ptr
  llvm.cond_br %p, ^add, ^skip
^add:
  // CHECK: %[[NEW:[0-9]+]] = {{.*}} "@$2 sub.s32 $0, $0, $1;", "=r,r,b,0" %arg0, %arg2, %arg1
  nvvm.inline_ptx "sub.s32 {$rw0}, {$rw0}, {$r0};" ro(%step : i32) rw(%sum : i32), predicate = %p
  // CHECK-NEXT: llvm.store %[[NEW]],
  llvm.store %sum, %out : i32, !llvm.ptr
  llvm.br ^after
^after:
  // CHECK: llvm.return %[[NEW]]
  llvm.return %sum : i32
^skip:
  // CHECK: llvm.return %arg1
  llvm.return %sum : i32
}

// CHECK-LABEL: @registers
llvm.func @registers(%p: i1) {
  %true = llvm.mlir.constant(true) : i1
  %half = llvm.mlir.constant(0.5 : f32) : f32
  // CHECK: "@$2 ex2.approx.f32 $0, $1;", "=f,f,b"
  %0 = nvvm.inline_ptx "ex2.approx.f32 {$w0}, {$r0};" ro(%half : f32), predicate = %true -> f32
  // CHECK-NEXT: "mov.u32 $0, %laneid;", "=r"
  %1 = nvvm.inline_ptx "mov.u32 %0, %laneid;" -> i32
  llvm.return
}

!ints = !llvm.struct<(i32, i32, i32, i32)>

// CHECK-LABEL: @modifiers
llvm.func @modifiers(%map: !llvm.ptr, %const: !llvm.ptr<4>, %to: !llvm.ptr<7>, %bar: !llvm.ptr<3>, %x: i32, %l: i64, %d: !ints, %p: i1) {
  // CHECK-NEXT: prefetch.const.tensormap
  nvvm.prefetch tensormap, %const, predicate = %p : !llvm.ptr<4>, i1
  // CHECK-NEXT: complete_tx::bytes.cta_group::2 [$0]
  nvvm.cp.async.bulk.tensor.shared.cluster.global %to, %map, %bar, box[%x] predicate = %p {group = #nvvm.cta_group<cta_2>} : !llvm.ptr<7>, !llvm.ptr
  // CHECK: m64n8k256.s32.b1.b1.and.popc {
  %0 = nvvm.wgmma.mma_async %l, %l, %d, <m = 64, n = 8, k = 256>, D[<s32>, <one>], A[<b1>, <one>, <row>], B[<b1>, <one>, <col>] : !ints -> !ints
  llvm.return
}

// -----

llvm.func @out_of_range(%x: i32) {
  // expected-error @below {{but the op has 1 of that kind}}
  nvvm.inline_ptx "use {$r1};" ro(%x : i32)
  llvm.return
}
