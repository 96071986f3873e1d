// RUN: xgpu-opt %s --split-input-file --mlir-print-debuginfo | FileCheck %s

// Aliases are defined by depth, then by name, then by first use. Distinct attributes are numbered
// as they come out.
// CHECK: #access_group = #llvm.access_group<id = distinct[0]<>>
// CHECK-NEXT: #alias_scope_domain = #llvm.alias_scope_domain<id = distinct[1]<>>
// CHECK-NEXT: #distinct = distinct[2]<"named">
// CHECK-NEXT: #map = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: #alias_scope = #llvm.alias_scope<id = distinct[3]<>, domain = #alias_scope_domain>
// CHECK: x.a = #alias_scope, x.b = #map, x.c = #access_group, x.d = #distinct
#scope = #llvm.alias_scope<id = distinct[0]<>, domain = <id = distinct[1]<>>>
module attributes {x.a = #scope, x.b = affine_map<(i) -> (i + 1)>,
                   x.c = #llvm.access_group<id = distinct[2]<>>, x.d = distinct[3]<"named">} {
  llvm.func @declare() {
    // CHECK: llvm.intr.experimental.noalias.scope.decl #alias_scope loc
    llvm.intr.experimental.noalias.scope.decl #scope
    llvm.return
  }
}

// -----

// The locations of ops are defined after the module. An argument's is spelt in place.
// CHECK-LABEL: // ---
// CHECK-NEXT: #loc2 = loc("arg.py":2:3)
// CHECK-NEXT: #loc5 = loc("count"(#loc2))
// CHECK-NEXT: module {
// CHECK-NEXT: func.func @located(%arg0: i32 loc("count"(#loc2))) {
// CHECK-NEXT: return loc(#loc6)
// CHECK-NEXT: } loc(#loc1)
// CHECK-NEXT: } loc(#loc)
// CHECK-NEXT: #loc = loc(unknown)
// CHECK-NEXT: #loc1 = loc("f.py":1:1)
// CHECK-NEXT: #loc3 = loc("f.py":4:1)
// CHECK-NEXT: #loc4 = loc("f.py":5:1)
// CHECK-NEXT: #loc6 = loc(fused[#loc3, #loc4])
module {
  func.func @located(%n: i32 loc("count"("arg.py":2:3))) {
    return loc(fused["f.py":4:1, unknown, fused["f.py":4:1, "f.py":5:1]])
  } loc(fused["f.py":1:1])
} loc(unknown)
