// RUN: xgpu-opt %s --llvm-add-comdats --llvm-use-default-visibility=visibility=hidden \
// RUN:   --llvm-optimize-for-nvvm-target --llvm-legalize-for-export | FileCheck %s

// CHECK: llvm.comdat @__llvm_comdat {
// CHECK-NEXT: llvm.comdat_selector @shared any
// CHECK-NEXT: }
// CHECK: llvm.func linkonce_odr hidden @shared() comdat(@__llvm_comdat::@shared)
// CHECK: llvm.func weak protected @stated() {
// CHECK: llvm.mlir.global external hidden @count
llvm.func linkonce_odr @shared() { llvm.return }
llvm.func weak protected @stated() { llvm.return }
llvm.mlir.global external @count(0 : i32) : i32

// CHECK-LABEL: @divide
// CHECK: nvvm.rcp.approx.ftz.f
// CHECK: llvm.fptrunc %{{.*}} : f32 to f16
// CHECK: llvm.fdiv %{{.*}} : f32
llvm.func @divide(%a: f16, %b: f16, %c: f32) -> f32 {
  %0 = llvm.fdiv %a, %b : f16
  %1 = llvm.fpext %0 : f16 to f32
  %2 = llvm.fdiv %1, %c : f32
  llvm.return %2 : f32
}

// CHECK-LABEL: @two_edges
// CHECK-NEXT: llvm.cond_br %{{.*}}, ^[[END:.*]](%{{.*}} : i32), ^[[DETOUR:.*]](%{{.*}} : i32)
// CHECK: <[DW_OP_deref, DW_OP_LLVM_fragment(40, 4)]>
// CHECK: ^[[DETOUR]](%[[PASSED:.*]]: i32):
// CHECK-NEXT: llvm.br ^[[END]](%[[PASSED]] : i32)
#variable = #llvm.di_local_variable<scope = #llvm.di_file<"a.c" in "">>
llvm.func @two_edges(%c: i1, %x: i32, %y: i32) -> i32 {
  llvm.cond_br %c, ^end(%x : i32), ^end(%y : i32)
^end(%0: i32):
  llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_fragment(8, 4), DW_OP_LLVM_fragment(32, 16)]> = %0 : i32
  llvm.return %0 : i32
}
