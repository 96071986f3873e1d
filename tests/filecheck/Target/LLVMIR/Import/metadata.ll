; RUN: xgpu-translate --import-llvm --split-input-file --mlir-print-local-scope %s | FileCheck %s

; CHECK-LABEL: llvm.func @accesses
; CHECK: llvm.load %arg0 invariant dereferenceable<bytes = 12, mayBeNull = true>
; CHECK-SAME: access_groups = [#llvm.access_group<id = distinct[[GROUP:.[0-9]+.]]<>>]
; CHECK-SAME: alias_scopes = [#llvm.alias_scope<id = "in", domain = {{.*}}<id = distinct{{.*}}, description = "kernel">>]
; CHECK: llvm.store
; CHECK-SAME: <id = "word", members = {<#llvm.tbaa_root<id = "types">, 0>}>, offset = 0, constant = true>]
; CHECK: llvm.fence release {llvm.mmra = #llvm.mmra_tag<"space":"local">}
; CHECK: llvm.br ^bb1 {loop_annotation = #llvm.loop_annotation<vectorize = {{.*}}<disable = true, width = 4 : i32>,
; CHECK-SAME: unroll = {{.*}}<disable = false, followupAll = {{.*}}<mustProgress = true>>,
; CHECK-SAME: parallelAccesses = {{.*}}<id = distinct[[GROUP]]<>>>}
define void @accesses(ptr %p) {
  br label %again
again:
  %q = load ptr, ptr %p, !invariant.load !{}, !dereferenceable_or_null !{i64 12}, !alias.scope !{!1}, !llvm.access.group !2
  store i32 0, ptr %q, !tbaa !{!3, !3, i64 0, i64 1}
  fence release, !mmra !{!"space", !"local"}
  br label %again, !llvm.loop !4
}
!0 = distinct !{!0, !"kernel"}
!1 = !{!"in", !0}
!2 = distinct !{}
!3 = !{!"word", !{!"types"}, i64 0}
!4 = distinct !{!4, !{!"llvm.loop.vectorize.enable", i1 false}, !{!"llvm.loop.vectorize.width", i32 4}, !{!"llvm.loop.unroll.enable"}, !{!"llvm.loop.unroll.followup_all", !5}, !{!"llvm.loop.parallel_accesses", !2}}
!5 = distinct !{!5, !{!"llvm.loop.mustprogress"}}
