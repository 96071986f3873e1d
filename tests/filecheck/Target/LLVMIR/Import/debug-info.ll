; RUN: xgpu-translate --import-llvm --mlir-print-debuginfo %s | FileCheck %s
; RUN: xgpu-translate --import-llvm --mlir-print-debuginfo --drop-di-composite-type-elements %s \
; RUN:   | FileCheck %s --check-prefix=FLAT

; A type that contains itself refers to a stub.
; CHECK-DAG: #[[STUB:.*]] = #llvm.di_composite_type<recId = distinct[[ID:.[0-9]+.]]<>, isRecSelf = true>
; CHECK-DAG: #[[LINK:.*]] = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #[[STUB]], sizeInBits = 64>
; CHECK-DAG: #[[NEXT:.*]] = #llvm.di_derived_type<tag = DW_TAG_member, name = "next", baseType = #[[LINK]]>
; CHECK-DAG: #[[LIST:.*]] = #llvm.di_composite_type<recId = distinct[[ID]]<>, tag = DW_TAG_structure_type, name = "list", {{.*}}elements = #[[NEXT]]>
; CHECK-DAG: #llvm.di_subroutine_type<types = #di_null_type, #[[LIST]]>
; CHECK-DAG: #[[WALK:.*]] = #llvm.di_subprogram<id = {{.*}} name = "walk", {{.*}} line = 4, subprogramFlags = "Definition|Optimized"
; CHECK-DAG: #[[HEAD:.*]] = #llvm.di_local_variable<scope = #[[WALK]], name = "head", arg = 1, type = #[[LIST]], flags = Artificial>
; FLAT: #llvm.di_composite_type<tag = DW_TAG_structure_type, name = "list", flags = Public>

; CHECK: llvm.func @walk
; CHECK-NEXT: %[[FIRST:.*]] = llvm.load
; CHECK-NEXT: llvm.intr.dbg.value #[[HEAD]] #llvm.di_expression<[DW_OP_plus_uconst(8), DW_OP_deref]> = %[[FIRST]]
; CHECK-NEXT: llvm.store
; CHECK: callsite(
define void @walk(ptr %p) !dbg !3 {
  %first = load ptr, ptr %p, !dbg !8
  store ptr %p, ptr %first, !dbg !DILocation(line: 2, column: 1, scope: !9, inlinedAt: !8)
    #dbg_value(ptr %first, !7, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_deref), !8)
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_HIP, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "walk.hip", directory: "/src")
!3 = distinct !DISubprogram(name: "walk", scope: !2, file: !2, line: 4, type: !DISubroutineType(types: !{null, !4}), spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !1)
!4 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "list", flags: DIFlagPublic, elements: !{!5})
!5 = !DIDerivedType(tag: DW_TAG_member, name: "next", baseType: !6)
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64)
!7 = !DILocalVariable(name: "head", arg: 1, scope: !3, type: !4, flags: DIFlagArtificial)
!8 = !DILocation(line: 5, column: 3, scope: !3)
!9 = distinct !DISubprogram(name: "link", scope: !2, file: !2, line: 1, spFlags: DISPFlagDefinition, unit: !1)
