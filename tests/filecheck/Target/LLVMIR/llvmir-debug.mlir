// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// Debug information that the module states itself.

#file = #llvm.di_file<"sum.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C99, file = #file, producer = "cc", isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#row = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, flags = Vector, sizeInBits = 128, elements = #llvm.di_subrange<count = 4 : i64, lowerBound = 0 : i64>>
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#next = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self, sizeInBits = 64, dwarfAddressSpace = 1>
#list = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "list", file = #file, line = 2, elements = #llvm.di_derived_type<tag = DW_TAG_member, name = "next", baseType = #next>>
#space = #llvm.di_namespace<name = "detail", exportSymbols = true>
#type = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #row>
#sum = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #space, name = "sum", file = #file, line = 5, scopeLine = 6, subprogramFlags = "Definition|Optimized", type = #type>
#step = #llvm.di_subprogram<id = distinct[3]<>, compileUnit = #unit, scope = #file, name = "step", file = #file, subprogramFlags = Definition, type = #type>
#block = #llvm.di_lexical_block<scope = #sum, file = #file, line = 7, column = 3>
#head = #llvm.di_local_variable<scope = #sum, name = "head", file = #file, line = 5, arg = 1, type = #list>
#total = #llvm.di_local_variable<scope = #block, name = "total", type = #int>
#calls = #llvm.di_global_variable<scope = #unit, name = "calls", file = #file, line = 1, type = #int, isDefined = true>
llvm.mlir.global external @calls(0 : i32) {dbg_exprs = [#llvm.di_global_variable_expression<var = #calls, expr = <>>]} : i32
llvm.func @sum(%p: !llvm.ptr, %n: i32) {
  llvm.intr.dbg.declare #head = %p : !llvm.ptr loc("sum.c":5:9)
  llvm.intr.dbg.value #total #llvm.di_expression<[DW_OP_plus_uconst(4), DW_OP_stack_value]> = %n : i32 loc(fused<#block>["sum.c":7:5])
  llvm.intr.dbg.label #llvm.di_label<scope = #sum, name = "again", file = #file, line = 8> loc("sum.c":8:1)
  %0 = llvm.add %n, %n : i32 loc(callsite(fused<#step>["sum.c":20:2] at "sum.c":9:4))
  %1 = llvm.mul %n, %n : i32 loc(unknown)
  llvm.return loc("end"("sum.c":10:1))
} loc(fused<#sum>["sum.c":5:1])
// CHECK: @calls = global i32 0, !dbg [[MD0:![0-9]+]]
// CHECK: define void @sum(ptr %0, i32 %1) !dbg [[MD7:![0-9]+]] {
// CHECK-NEXT: #dbg_declare(ptr %0, [[MD14:![0-9]+]], !DIExpression(), [[MD19:![0-9]+]])
// CHECK-NEXT: #dbg_value(i32 %1, [[MD20:![0-9]+]], !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value), [[MD22:![0-9]+]])
// CHECK-NEXT: #dbg_label([[MD23:![0-9]+]], [[MD24:![0-9]+]])
// CHECK-NEXT: %3 = add i32 %1, %1, !dbg [[MD25:![0-9]+]]
// CHECK-NEXT: %4 = mul i32 %1, %1
// CHECK-NEXT: ret void, !dbg [[MD28:![0-9]+]]
// CHECK-DAG: !llvm.dbg.cu = !{[[MD2:![0-9]+]]}
// CHECK-DAG: [[MD0]] = !DIGlobalVariableExpression(var: [[MD1:![0-9]+]], expr: !DIExpression())
// CHECK-DAG: [[MD1]] = distinct !DIGlobalVariable(name: "calls", scope: [[MD2]], file: [[MD3:![0-9]+]], line: 1, type: [[MD5:![0-9]+]], isLocal: false, isDefinition: true)
// CHECK-DAG: [[MD2]] = distinct !DICompileUnit(language: DW_LANG_C99, file: [[MD3]], producer: "cc", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: [[MD4:![0-9]+]])
// CHECK-DAG: [[MD3]] = !DIFile(filename: "sum.c", directory: "/src")
// CHECK-DAG: [[MD4]] = !{[[MD0]]}
// CHECK-DAG: [[MD5]] = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
// CHECK-DAG: [[MD7]] = distinct !DISubprogram(name: "sum", scope: [[MD8:![0-9]+]], file: [[MD3]], line: 5, type: [[MD9:![0-9]+]], scopeLine: 6, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: [[MD2]])
// CHECK-DAG: [[MD8]] = !DINamespace(name: "detail", scope: null, exportSymbols: true)
// CHECK-DAG: [[MD9]] = !DISubroutineType(cc: DW_CC_normal, types: [[MD10:![0-9]+]])
// CHECK-DAG: [[MD10]] = !{null, [[MD11:![0-9]+]]}
// CHECK-DAG: [[MD11]] = !DICompositeType(tag: DW_TAG_array_type, baseType: [[MD5]], size: 128, flags: DIFlagVector, elements: [[MD12:![0-9]+]])
// CHECK-DAG: [[MD12]] = !{[[MD13:![0-9]+]]}
// CHECK-DAG: [[MD13]] = !DISubrange(count: 4, lowerBound: 0)
// CHECK-DAG: [[MD14]] = !DILocalVariable(name: "head", arg: 1, scope: [[MD7]], file: [[MD3]], line: 5, type: [[MD15:![0-9]+]])
// CHECK-DAG: [[MD15]] = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "list", file: [[MD3]], line: 2, elements: [[MD16:![0-9]+]])
// CHECK-DAG: [[MD16]] = !{[[MD17:![0-9]+]]}
// CHECK-DAG: [[MD17]] = !DIDerivedType(tag: DW_TAG_member, name: "next", baseType: [[MD18:![0-9]+]])
// CHECK-DAG: [[MD18]] = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: [[MD15]], size: 64, dwarfAddressSpace: 1)
// CHECK-DAG: [[MD19]] = !DILocation(line: 5, column: 9, scope: [[MD7]])
// CHECK-DAG: [[MD20]] = !DILocalVariable(name: "total", scope: [[MD21:![0-9]+]], type: [[MD5]])
// CHECK-DAG: [[MD21]] = distinct !DILexicalBlock(scope: [[MD7]], file: [[MD3]], line: 7, column: 3)
// CHECK-DAG: [[MD22]] = !DILocation(line: 7, column: 5, scope: [[MD21]])
// CHECK-DAG: [[MD23]] = !DILabel(scope: [[MD7]], name: "again", file: [[MD3]], line: 8)
// CHECK-DAG: [[MD24]] = !DILocation(line: 8, column: 1, scope: [[MD7]])
// CHECK-DAG: [[MD25]] = !DILocation(line: 20, column: 2, scope: [[MD26:![0-9]+]], inlinedAt: [[MD27:![0-9]+]])
// CHECK-DAG: [[MD26]] = distinct !DISubprogram(name: "step", scope: [[MD3]], file: [[MD3]], type: [[MD9]], spFlags: DISPFlagDefinition, unit: [[MD2]])
// CHECK-DAG: [[MD27]] = !DILocation(line: 9, column: 4, scope: [[MD7]])
// CHECK-DAG: [[MD28]] = !DILocation(line: 10, column: 1, scope: [[MD7]])
