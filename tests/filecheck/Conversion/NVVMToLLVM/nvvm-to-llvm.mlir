// RUN: xgpu-opt %s --convert-nvvm-to-llvm | FileCheck %s

// CHECK-LABEL: @barriers
llvm.func @barriers(%ptr: !llvm.ptr, %shared: !llvm.ptr<3>, %x: i32, %p: i1) {
  %n = llvm.mlir.constant(64 : i32) : i32
  // CHECK: llvm.inline_asm has_side_effects asm_dialect = att "bar.arrive 0, $0;", "n"
  nvvm.barrier.arrive number_of_threads = %n
  // CHECK-NEXT: "bar.arrive $0, $1;", "r,n" %arg2,
  nvvm.barrier.arrive id = %x number_of_threads = %n
  // CHECK-NEXT: nvvm.mbarrier.init
  nvvm.mbarrier.init %ptr, %x : !llvm.ptr, i32
  // CHECK-NEXT: "@$2 mbarrier.init.b64 [$0], $1;", "l,r,b" %arg0, %arg2, %arg3
  nvvm.mbarrier.init %ptr, %x, predicate = %p : !llvm.ptr, i32, i1
  // CHECK-NEXT: "@$2 mbarrier.arrive.expect_tx.shared.b64 _, [$0], $1;", "r,r,b"
  nvvm.mbarrier.arrive.expect_tx %shared, %x, predicate = %p : !llvm.ptr<3>, i32, i1
  // CHECK-NEXT: LAB_WAIT: \0A\09mbarrier.try_wait.parity.shared.b64 P1, [$0], $1, $2; \0A\09@P1 bra.uni DONE;
  // CHECK-SAME: "r,r,n"
  nvvm.mbarrier.try_wait.parity %shared, %x, %n : !llvm.ptr<3>, i32, i32
  llvm.return
}

// CHECK-LABEL: @copies
llvm.func @copies(%map: !llvm.ptr, %to: !llvm.ptr<7>, %shared: !llvm.ptr<3>, %x: i32, %s: i16, %hint: i64, %p: i1) {
  // CHECK-NEXT: "@$1 prefetch.tensormap [$0];", "l,b"
  nvvm.prefetch tensormap, %map, predicate = %p : !llvm.ptr, i1
  // CHECK-NEXT: "@$4 cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [$0], [$1, {$2} ], [$3];", "l,l,r,r,b"
  nvvm.cp.async.bulk.tensor.shared.cluster.global %to, %map, %shared, box[%x] predicate = %p : !llvm.ptr<7>, !llvm.ptr
  // CHECK-NEXT: "@$9 cp.async.bulk.tensor.3d.{{.*}}::bytes.im2col.multicast::cluster.L2::cache_hint [$0], [$1, {$2,$3,$4} ], [$5],{$6}, $7, $8;", "l,l,r,r,r,r,h,h,l,b"
  nvvm.cp.async.bulk.tensor.shared.cluster.global %to, %map, %shared, box[%x, %x, %x] im2col[%s] multicast_mask = %s l2_cache_hint = %hint predicate = %p {mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr<7>, !llvm.ptr
  // CHECK-NEXT: "@$4 cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [$0, {$2, $3} ], [$1];", "l,r,r,r,b"
  nvvm.cp.async.bulk.tensor.global.shared.cta %map, %shared, box[%x, %x], predicate = %p : !llvm.ptr, !llvm.ptr<3>
  llvm.return
}

!floats = !llvm.struct<(f32, f32, f32, f32)>
!ints = !llvm.struct<(i32, i32, i32, i32)>

// CHECK-LABEL: @wgmma
llvm.func @wgmma(%a: i64, %b: i64, %floats: !floats, %ints: !ints) {
  // CHECK-NEXT: constant(0 : i32)
  // CHECK-NEXT: constant(-1 : i32)
  // CHECK-NEXT: constant(1 : i32)
  // CHECK-NEXT: constant(1 : i32)
  // CHECK-NEXT: constant(0 : i32)
  // CHECK-COUNT-4: llvm.extractvalue %arg2
  // CHECK-NEXT: setp.ne.b32 p, $10, 0;\0Awgmma.mma_async.sync.aligned.m64n8k16.f32.bf16.bf16 {$0, $1, $2, $3}, $8, $9, p, $11, $12, $13, $14;
  // CHECK-SAME: "=f,=f,=f,=f,0,1,2,3,l,l,n,n,n,n,n"
  %0 = nvvm.wgmma.mma_async %a, %b, %floats, <m = 64, n = 8, k = 16>, D[<f32>, <zero>], A[<bf16>, <neg>, <col>], B[<bf16>, <one>, <col>] : !floats -> !floats
  // CHECK: m64n8k8.f32.tf32.tf32 {$0, $1, $2, $3}, $8, $9, p, $11, $12;
  %1 = nvvm.wgmma.mma_async %a, %b, %0, <m = 64, n = 8, k = 8>, D[<f32>, <one>], A[<tf32>, <one>, <row>], B[<tf32>, <one>, <col>] : !floats -> !floats
  // CHECK: m64n8k32.s32.s8.u8.satfinite {$0, $1, $2, $3}, $8, $9, p;\0A}\0A", "=r,=r,=r,=r,0,1,2,3,l,l,n"
  %2 = nvvm.wgmma.mma_async %a, %b, %ints, <m = 64, n = 8, k = 32>, D[<s32>, <one>, <satfinite>], A[<s8>, <one>, <row>], B[<u8>, <one>, <col>] : !ints -> !ints
  llvm.return
}

// CHECK-LABEL: @inline_ptx
llvm.func @inline_ptx(%x: i32, %d: f64, %v: vector<4xi8>, %p: i1) -> i16 {
  // CHECK-NEXT: "@$2 use $0, $1;", "r,d,b" %arg0, %arg1, %arg3
  nvvm.inline_ptx "use %0, $1;" ro(%x, %d : i32, f64), predicate = %p
  // CHECK-NEXT: "mov.b32 $0, $1;", "=f,r" %arg2 : (vector<4xi8>) -> f32
  %0 = nvvm.inline_ptx "mov.b32 {$w0}, {$r0};" ro(%v : vector<4xi8>) -> f32
  // CHECK-NEXT: %[[BOTH:[0-9]+]] = {{.*}} "split $1, $0, $2;", "=l,=h,r" %arg0 : (i32) -> !llvm.struct<(i64, i16)>
  // CHECK-NEXT: llvm.extractvalue %[[BOTH]][0]
  // CHECK-NEXT: %[[SECOND:.*]] = llvm.extractvalue %[[BOTH]][1]
  %1:2 = nvvm.inline_ptx "split {$w1}, {$w0}, {$r0};" ro(%x : i32) -> i64, i16
  // CHECK-NEXT: llvm.return %[[SECOND]]
  llvm.return %1#1 : i16
}
