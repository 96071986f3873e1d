// RUN: xgpu-opt %s --split-input-file --inline | FileCheck %s

llvm.func @use(!llvm.ptr)
llvm.func @stack(%n: i32) {
  %four = llvm.mlir.constant(4 : i32) : i32
  %fixed = llvm.alloca %four x f32 : (i32) -> !llvm.ptr
  %sized = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  llvm.call @use(%fixed) : (!llvm.ptr) -> ()
  llvm.call @use(%sized) : (!llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: llvm.func @stack_in_a_loop
// CHECK: %[[FIXED:.*]] = llvm.alloca %{{.*}} x f32
// CHECK-NEXT: llvm.br
// CHECK: %[[MARK:.*]] = llvm.intr.stacksave
// CHECK-NEXT: llvm.intr.lifetime.start %[[FIXED]]
// CHECK-NEXT: llvm.alloca %{{.*}} x i8
// CHECK: llvm.intr.stackrestore %[[MARK]]
// CHECK-NEXT: llvm.intr.lifetime.end %[[FIXED]]
// CHECK-NEXT: llvm.cond_br
llvm.func @stack_in_a_loop(%n: i32, %again: i1) {
  llvm.br ^loop
^loop:
  llvm.call @stack(%n) : (i32) -> ()
  llvm.cond_br %again, ^loop, ^end
^end:
  llvm.return
}

// -----

llvm.func @use(!llvm.ptr)
llvm.func @writes(%p: !llvm.ptr {llvm.byval = !llvm.array<3 x f32>, llvm.align = 16}) {
  llvm.call @use(%p) : (!llvm.ptr) -> ()
  llvm.return
}
llvm.func @reads(%p: !llvm.ptr {llvm.byval = i32, llvm.align = 8}) -> i32 attributes {
  memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>
} {
  %0 = llvm.load %p : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// CHECK-LABEL: llvm.func @copied
// CHECK-DAG: %[[BYTES:.*]] = llvm.mlir.constant(12 : i64)
// CHECK-DAG: %[[COPY:.*]] = llvm.alloca %{{.*}} x !llvm.array<3 x f32> {alignment = 16 : i64}
// CHECK: "llvm.intr.memcpy"(%[[COPY]], %{{.*}}, %[[BYTES]])
// CHECK-NEXT: llvm.call @use(%[[COPY]])
llvm.func @copied(%p: !llvm.ptr) {
  llvm.call @writes(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: llvm.func @aligned_in_place
// CHECK: %[[OWN:.*]] = llvm.alloca %{{.*}} x i32 {alignment = 8 : i64}
// CHECK-NEXT: llvm.load %[[OWN]]
llvm.func @aligned_in_place(%n: i32) -> i32 {
  %own = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  %0 = llvm.call @reads(%own) : (!llvm.ptr) -> i32
  llvm.return %0 : i32
}

// CHECK-LABEL: llvm.func @copied_to_align
// CHECK: llvm.intr.memcpy
llvm.func @copied_to_align(%p: !llvm.ptr {llvm.align = 4}) -> i32 {
  %0 = llvm.call @reads(%p) : (!llvm.ptr) -> i32
  llvm.return %0 : i32
}

// -----

llvm.func @marked() attributes {no_inline} { llvm.return }
llvm.func @variadic(...) { llvm.return }
llvm.func @strict() attributes {passthrough = ["strictfp"]} { llvm.return }
llvm.func @tagged() {
  llvm.blocktag <id = 1>
  llvm.return
}
llvm.func @never() -> i32 { llvm.unreachable }

// CHECK-LABEL: llvm.func @calls_that_stay
// CHECK-NEXT: llvm.call @marked
// CHECK-NEXT: llvm.call @variadic
// CHECK-NEXT: llvm.call @strict
// CHECK-NEXT: llvm.call @tagged
// CHECK-NEXT: llvm.unreachable
// CHECK-NEXT: }
llvm.func @calls_that_stay() -> i32 {
  llvm.call @marked() : () -> ()
  llvm.call @variadic() vararg(!llvm.func<void (...)>) : () -> ()
  llvm.call @strict() : () -> ()
  llvm.call @tagged() : () -> ()
  %0 = llvm.call @never() : () -> i32
  llvm.return %0 : i32
}

// -----

llvm.func @lookup() -> !llvm.ptr
llvm.func @move(%to: !llvm.ptr {llvm.noalias}, %from: !llvm.ptr {llvm.noalias}, %other: !llvm.ptr, %c: i1) {
  %0 = llvm.load %from : !llvm.ptr -> f32
  %next = llvm.getelementptr %to[1] : (!llvm.ptr) -> !llvm.ptr, f32
  llvm.store %0, %next : f32, !llvm.ptr
  %either = llvm.select %c, %to, %other : i1, !llvm.ptr
  llvm.store %0, %either : f32, !llvm.ptr
  %unknown = llvm.call @lookup() : () -> !llvm.ptr
  llvm.store %0, %unknown : f32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: llvm.func @parameters_become_scopes
// CHECK-COUNT-2: noalias.scope.decl
// CHECK-NEXT: llvm.load %{{.*}} {alias_scopes = [#[[FROM:.*]]], noalias_scopes = [#[[TO:.*]]]}
// CHECK: llvm.store %{{.*}} {alias_scopes = [#[[TO]]], noalias_scopes = [#[[FROM]]]}
// CHECK: llvm.store %{{.*}} {noalias_scopes = [#[[FROM]]]}
// CHECK-NEXT: llvm.call @lookup() {noalias_scopes = [#[[TO]], #[[FROM]]]}
// CHECK-NEXT: llvm.store %{{[^{]*}} : f32
llvm.func @parameters_become_scopes(%a: !llvm.ptr, %b: !llvm.ptr, %p: !llvm.ptr, %c: i1) {
  llvm.call @move(%a, %b, %p, %c) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i1) -> ()
  llvm.return
}

// -----

#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#inner = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#outer = #llvm.alias_scope<id = distinct[2]<>, domain = #domain>
#group = #llvm.access_group<id = distinct[3]<>>

// CHECK-LABEL: llvm.func @scoped
// CHECK-NEXT: alias_scopes = [#[[$INNER:.*]]]
llvm.func @scoped(%p: !llvm.ptr) {
  llvm.store %p, %p {alias_scopes = [#inner]} : !llvm.ptr, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: llvm.func @scopes_hold_for_one_call
// CHECK-NOT: [#[[$INNER]]]
// CHECK: llvm.store %{{.*}} {access_groups = [#{{.*}}], alias_scopes = [#{{.*}}], noalias_scopes = [#{{.*}}]}
// CHECK-NOT: [#[[$INNER]]]
llvm.func @scopes_hold_for_one_call(%p: !llvm.ptr) {
  llvm.call @scoped(%p) {access_groups = [#group], noalias_scopes = [#outer]} : (!llvm.ptr) -> ()
  llvm.call @scoped(%p) : (!llvm.ptr) -> ()
  llvm.return
}
