// RUN: xgpu-translate --mlir-to-llvmir --split-input-file %s | FileCheck %s

// The layout reaches the module, and decides the default alignments.

module attributes {llvm.data_layout = "e-p3:32:32-i64:64-i16:16:32"} {
  llvm.func @string(%p: !llvm.ptr, %n: i32) {
    %0 = llvm.load %p : !llvm.ptr -> i64
    %1 = llvm.load %p : !llvm.ptr -> !llvm.ptr<3>
    %2 = llvm.alloca %n x i16 : (i32) -> !llvm.ptr
    llvm.return
  }
}
// CHECK: target datalayout = "e-p3:32:32-i64:64-i16:16:32"
// CHECK: define void @string(ptr %0, i32 %1) {
// CHECK-NEXT: %3 = load i64, ptr %0, align 8
// CHECK-NEXT: %4 = load ptr addrspace(3), ptr %0, align 4
// CHECK-NEXT: %5 = alloca i16, i32 %1, align 4
// CHECK-NEXT: ret void

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<
    index = 32, i64 = dense<[64, 128]> : vector<2xi64>, !llvm.ptr<3> = dense<32> : vector<3xi64>,
    "dlti.endianness" = "big", "dlti.alloca_memory_space" = 5 : ui32, "dlti.mangling_mode" = "e",
    "dlti.stack_alignment" = 64 : i64, "dlti.legal_int_widths" = array<i32: 32, 64>>} {
  llvm.func @specification()
}
// CHECK: target datalayout = "E-A5-m:e-S64-n32:64-i64:64:128-p3:32:32:32:32"
// CHECK: declare void @specification()
