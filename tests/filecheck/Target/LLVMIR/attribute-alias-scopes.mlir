// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// Alias scopes, type-based aliasing and access groups.

#domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "kernel">
#in = #llvm.alias_scope<id = distinct[1]<>, domain = #domain, description = "in">
#out = #llvm.alias_scope<id = "out", domain = #domain>
#root = #llvm.tbaa_root<id = "types">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#tag = #llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0, constant = true>
#group = #llvm.access_group<id = distinct[2]<>>
llvm.func @accesses(%p: !llvm.ptr, %n: i32) {
  llvm.intr.experimental.noalias.scope.decl #in
  %0 = llvm.load %p {alias_scopes = [#in], noalias_scopes = [#out]} : !llvm.ptr -> i32
  llvm.store %0, %p {tbaa = [#tag]} : i32, !llvm.ptr
  "llvm.intr.memcpy"(%p, %p, %n) <{isVolatile = false, access_groups = [#group]}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.return
}
// CHECK: define void @accesses(ptr %0, i32 %1) {
// CHECK-NEXT: call void @llvm.experimental.noalias.scope.decl(metadata [[MD1:![0-9]+]])
// CHECK-NEXT: %3 = load i32, ptr %0, align 4, !alias.scope [[MD1]], !noalias [[MD4:![0-9]+]]
// CHECK-NEXT: store i32 %3, ptr %0, align 4, !tbaa [[MD6:![0-9]+]]
// CHECK-NEXT: call void @llvm.memcpy.p0.p0.i32(ptr %0, ptr %0, i32 %1, i1 false), !llvm.access.group [[MD9:![0-9]+]]
// CHECK-NEXT: ret void
// CHECK-DAG: [[MD1]] = !{[[MD2:![0-9]+]]}
// CHECK-DAG: [[MD2]] = distinct !{[[MD2]], [[MD3:![0-9]+]], !"in"}
// CHECK-DAG: [[MD3]] = distinct !{[[MD3]], !"kernel"}
// CHECK-DAG: [[MD4]] = !{[[MD5:![0-9]+]]}
// CHECK-DAG: [[MD5]] = !{!"out", [[MD3]]}
// CHECK-DAG: [[MD6]] = !{[[MD7:![0-9]+]], [[MD7]], i64 0, i64 1}
// CHECK-DAG: [[MD7]] = !{!"int", [[MD8:![0-9]+]], i64 0}
// CHECK-DAG: [[MD8]] = !{!"types"}
// CHECK-DAG: [[MD9]] = distinct !{}
