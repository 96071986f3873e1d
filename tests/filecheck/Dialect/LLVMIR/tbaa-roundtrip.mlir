// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-DAG: = #llvm.alias_scope_domain<id = distinct[{{[0-9]+}}]<>, description = "kernel">
// CHECK-DAG: = #llvm.alias_scope_domain<id = "host">
// CHECK-DAG: = #llvm.mmra_tag<"amdgpu-synchronize-as":"local">
// CHECK-DAG: = #llvm.tbaa_root<id = "types">
// CHECK-DAG: = #llvm.tbaa_root
// CHECK-DAG: = #llvm.alias_scope<id = distinct[{{[0-9]+}}]<>, domain = #alias_scope_domain{{[0-9]*}}>
// CHECK-DAG: = #llvm.alias_scope<id = "output", domain = #alias_scope_domain{{[0-9]*}}, description = "written">
// CHECK-DAG: = #llvm.tbaa_type_desc<id = "int", members = {<#tbaa_root{{[0-9]*}}, 0>}>
// CHECK-DAG: = #llvm.tbaa_type_desc<id = "pair", members = {<#tbaa_type_desc{{[0-9]*}}, 0>, <#tbaa_type_desc{{[0-9]*}}, 4>, <#tbaa_root{{[0-9]*}}, 8>}>
// CHECK-DAG: = #llvm.tbaa_tag<base_type = #tbaa_type_desc{{[0-9]*}}, access_type = #tbaa_type_desc{{[0-9]*}}, offset = 4, constant = true>

#root = #llvm.tbaa_root<id = "types">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#pair = #llvm.tbaa_type_desc<id = "pair", members = {<#int, 0>, <#int, 4>, <#llvm.tbaa_root, 8>}>
#second = #llvm.tbaa_tag<base_type = #pair, access_type = #int, offset = 4, constant = true>
#domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "kernel">
#input = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#output = #llvm.alias_scope<id = "output", domain = <id = "host">, description = "written">

// CHECK: llvm.func @accesses(%arg0: !llvm.ptr) {
// CHECK-NEXT: %0 = llvm.load %arg0 {alias_scopes = [#alias_scope{{[0-9]*}}], noalias_scopes = [#alias_scope{{[0-9]*}}], tbaa = [#tbaa_tag{{[0-9]*}}]} : !llvm.ptr -> i32
// CHECK-NEXT: llvm.call @accesses(%arg0) {tbaa = [#tbaa_tag{{[0-9]*}}]} : (!llvm.ptr) -> ()
// CHECK-NEXT: llvm.fence release {llvm.mmra = #mmra_tag{{[0-9]*}}}
// CHECK-NEXT: llvm.return
llvm.func @accesses(%p: !llvm.ptr) {
  %0 = llvm.load %p {alias_scopes = [#input], noalias_scopes = [#output], tbaa = [#second]} : !llvm.ptr -> i32
  llvm.call @accesses(%p) {tbaa = [#second]} : (!llvm.ptr) -> ()
  llvm.fence release {llvm.mmra = #llvm.mmra_tag<"amdgpu-synchronize-as":"local">}
  llvm.return
}
