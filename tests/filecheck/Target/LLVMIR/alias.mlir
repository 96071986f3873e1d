// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// Symbols that stand for others, and comdats.

llvm.comdat @groups {
  llvm.comdat_selector @table any
  llvm.comdat_selector @shared largest
}
llvm.mlir.global linkonce @table(dense<[1, 2]> : tensor<2xi32>) comdat(@groups::@table) : !llvm.array<2 x i32>
llvm.mlir.alias private @whole : i32 {
  %0 = llvm.mlir.addressof @table : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.alias weak hidden unnamed_addr @second : i32 {
  %0 = llvm.mlir.addressof @table : !llvm.ptr
  %1 = llvm.getelementptr inbounds %0[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return %1 : !llvm.ptr
}
llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @choose
llvm.func @choose() -> !llvm.ptr comdat(@groups::@shared) {
  %0 = llvm.dso_local_equivalent @choose : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
// CHECK-DAG: $shared = comdat largest
// CHECK-DAG: $table = comdat any
// CHECK: @table = linkonce global [2 x i32] [i32 1, i32 2], comdat
// CHECK: @whole = private alias i32, ptr @table
// CHECK: @second = weak hidden unnamed_addr alias i32, getelementptr inbounds nuw (i8, ptr @table, i64 4)
// CHECK: @chosen = ifunc void (), ptr @choose
// CHECK: define ptr @choose() comdat($shared) {
// CHECK-NEXT: ret ptr dso_local_equivalent @choose
