// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

#file = #llvm.di_file<"sum.c" in "/">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file,
                              isOptimized = false, emissionKind = Full>
#sum = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "sum",
                           file = #file, subprogramFlags = Definition>

// CHECK-LABEL: define { i64, i1, float } @folded()
// CHECK-NEXT: ret { i64, i1, float } { i64 72, i1 true, float 4.500000e+00 }
llvm.func @folded() -> !llvm.struct<(i64, i1, f32)> {
  %three = llvm.mlir.constant(3 : i64) : i64
  %nine = llvm.mul %three, %three : i64
  %null = llvm.mlir.zero : !llvm.ptr
  %end = llvm.getelementptr %null[%nine] : (!llvm.ptr, i64) -> !llvm.ptr, f64
  %bytes = llvm.ptrtoint %end : !llvm.ptr to i64
  %less = llvm.icmp "ult" %three, %bytes : i64
  %real = llvm.sitofp %nine : i64 to f32
  %two = llvm.mlir.constant(2.0 : f32) : f32
  %half = llvm.fdiv %real, %two : f32
  %0 = llvm.mlir.poison : !llvm.struct<(i64, i1, f32)>
  %1 = llvm.insertvalue %bytes, %0[0] : !llvm.struct<(i64, i1, f32)>
  %2 = llvm.insertvalue %less, %1[1] : !llvm.struct<(i64, i1, f32)>
  %3 = llvm.insertvalue %half, %2[2] : !llvm.struct<(i64, i1, f32)>
  llvm.return %3 : !llvm.struct<(i64, i1, f32)>
}

// CHECK: ; Function Attrs: nounwind
// CHECK-NEXT: define ptr @here()
// CHECK: 1: ; preds = %0
// CHECK-NEXT: ret ptr blockaddress(@here, %1)
llvm.func @here() -> !llvm.ptr attributes {no_unwind} {
  llvm.br ^tagged
^tagged:
  llvm.blocktag <id = 5>
  %0 = llvm.blockaddress <function = @here, tag = <id = 5>> : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// CHECK-LABEL: define i32 @sum(
// CHECK: phi i32 {{.*}}, !dbg ![[PHI:[0-9]+]]
// CHECK: ret i32 {{.*}}, !dbg ![[MERGED:[0-9]+]]
llvm.func @sum(%n: i32) -> i32 {
  llvm.br ^next(%n : i32) loc("sum.c":2:1)
^next(%total: i32 loc("sum.c":3:7)):
  %0 = llvm.intr.ctpop(%total) : (i32) -> i32 loc("sum.c":2:1)
  llvm.return %0 : i32 loc(fused[callsite("add.c":9:9 at "sum.c":4:2), "sum.c":4:2])
} loc(fused<#sum>["sum.c":1:1])

// CHECK: declare i32 @llvm.ctpop.i32(i32) #[[PURE:[0-9]+]]
// CHECK: attributes #[[PURE]] = { {{.*}}memory(none) }
// CHECK: ![[PHI]] = !DILocation(line: 3, column: 7,
// CHECK: ![[MERGED]] = !DILocation(line: 4, column: 2,
