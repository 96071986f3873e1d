// RUN: xgpu-opt %s --inline | xgpu-opt | FileCheck %s

llvm.func @callee(%p: !llvm.ptr {llvm.noalias}, %x: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i8 : (i32) -> !llvm.ptr
  "test.anything"(%slot) : (!llvm.ptr) -> ()
  %0 = test.region_if %p: !llvm.ptr -> !llvm.ptr then {
  ^bb0(%a: !llvm.ptr):
    test.region_if_yield %a : !llvm.ptr
  } else {
  ^bb0(%a: !llvm.ptr):
    test.region_if_yield %p : !llvm.ptr
  } join {
  ^bb0(%a: !llvm.ptr):
    test.region_if_yield %a : !llvm.ptr
  }
  llvm.store %x, %0 : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: llvm.func @caller
// CHECK: llvm.alloca
// CHECK-NEXT: "test.one_region_op"
// CHECK: "test.anything"
// CHECK: llvm.store %{{.*}} {alias_scopes = [
// CHECK: test.alloca_scope_region {
// CHECK-NEXT: llvm.alloca
llvm.func @caller(%p: !llvm.ptr, %x: i32) {
  "test.one_region_op"() ({
    llvm.call @callee(%p, %x) : (!llvm.ptr, i32) -> ()
    "test.end"() : () -> ()
  }) : () -> ()
  test.alloca_scope_region {
    llvm.call @callee(%p, %x) : (!llvm.ptr, i32) -> ()
    test.region_yield %x : i32
  }
  llvm.return
}
