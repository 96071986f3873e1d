// RUN: xgpu-opt %s --convert-func-to-llvm --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: llvm.func @declared(i32 {llvm.signext}, i64) -> (f32 {llvm.noundef}) attributes {sym_visibility = "private"}
func.func private @declared(i32 {llvm.signext}, index) -> (f32 {llvm.noundef})

// CHECK-LABEL: llvm.func weak @pair(%arg0: i32, %arg1: i64) -> !llvm.struct<(f32, i32)> attributes {memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>} {
// CHECK-NEXT: %0 = llvm.mlir.addressof @declared : !llvm.ptr
// CHECK-NEXT: %1 = llvm.call %0(%arg0, %arg1) : !llvm.ptr, (i32, i64) -> f32
// CHECK-NEXT: %2 = llvm.mlir.poison : !llvm.struct<(f32, i32)>
// CHECK-NEXT: %3 = llvm.insertvalue %1, %2[0]
// CHECK-NEXT: %4 = llvm.insertvalue %arg0, %3[1]
// CHECK-NEXT: llvm.return %4 : !llvm.struct<(f32, i32)>
func.func @pair(%a: i32, %n: index) -> (f32, i32) attributes {llvm.linkage = #llvm.linkage<weak>, llvm.readnone} {
  %f = constant @declared : (i32, index) -> f32
  %0 = call_indirect %f(%a, %n) : (i32, index) -> f32
  return %0, %a : f32, i32
}

// CHECK-LABEL: llvm.func @caller(%arg0: i32, %arg1: i64) -> i32 {
// CHECK-NEXT: %0 = llvm.call @pair(%arg0, %arg1) {no_inline} : (i32, i64) -> !llvm.struct<(f32, i32)>
// CHECK-NEXT: %1 = llvm.extractvalue %0[0]
// CHECK-NEXT: %2 = llvm.extractvalue %0[1]
// CHECK-NEXT: llvm.return %2 : i32
func.func @caller(%a: i32, %n: index) -> i32 {
  %0:2 = call @pair(%a, %n) {no_inline} : (i32, index) -> (f32, i32)
  return %0#1 : i32
}

// CHECK-LABEL: llvm.func @variadic(!llvm.ptr {llvm.byval = i64}, ...) attributes {sym_visibility = "private"}
func.func private @variadic(!llvm.ptr {llvm.byval = index}) attributes {func.varargs = true}
