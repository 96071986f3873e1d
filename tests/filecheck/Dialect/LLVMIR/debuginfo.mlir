// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-DAG: = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "real", sizeInBits = 32, encoding = DW_ATE_float>
// CHECK-DAG: = #llvm.di_composite_type<recId = distinct[{{[0-9]+}}]<>, isRecSelf = true>
// CHECK-DAG: = #llvm.di_file<"scan.f90" in "/src">
// CHECK-DAG: = #llvm.di_null_type
// CHECK-DAG: = #llvm.di_subprogram<name = "noted", annotations = #llvm.di_annotation<name = "k", value = "v">>
// CHECK-DAG: = #llvm.di_compile_unit<id = distinct[{{[0-9]+}}]<>, sourceLanguage = DW_LANG_Fortran08, file = #di_file{{[0-9]*}}, producer = "test", isOptimized = true, emissionKind = LineTablesOnly, nameTableKind = GNU>
// CHECK-DAG: = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #di_composite_type{{[0-9]*}}, dwarfAddressSpace = 0>
// CHECK-DAG: = #llvm.di_composite_type<recId = distinct[{{[0-9]+}}]<>, tag = DW_TAG_structure_type, name = "list", flags = "Public|Vector", rank = <[DW_OP_lit3, DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_plus_uconst(8)]>, elements = #di_derived_type{{[0-9]*}}, #llvm.di_subrange<count = 4 : i64>, #llvm.di_generic_subrange<lowerBound = #llvm.di_expression<>, stride = #llvm.di_expression<[DW_OP_deref]>>>
// CHECK-DAG: = #llvm.di_module<file = #di_file{{[0-9]*}}, scope = #di_compile_unit{{[0-9]*}}, name = "m", isDecl = true>
// CHECK-DAG: = #llvm.di_namespace<name = "n", scope = #di_module{{[0-9]*}}, exportSymbols = false>
// CHECK-DAG: = #llvm.di_subroutine_type<callingConvention = DW_CC_LLVM_DeviceKernel, types = #di_null_type{{[0-9]*}}, #di_basic_type{{[0-9]*}}, #di_composite_type{{[0-9]*}}>
// CHECK-DAG: = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #di_file{{[0-9]*}}, entity = #di_namespace{{[0-9]*}}, line = 2>
// CHECK-DAG: = #llvm.di_subprogram<id = distinct[{{[0-9]+}}]<>, compileUnit = #di_compile_unit{{[0-9]*}}, name = "scan", scopeLine = 5, subprogramFlags = "Definition|Optimized", type = #di_subroutine_type{{[0-9]*}}, retainedNodes = #di_imported_entity{{[0-9]*}}>
// CHECK-DAG: = #llvm.di_lexical_block<scope = #di_subprogram{{[0-9]*}}, line = 6, column = 3>
// CHECK-DAG: = #llvm.di_lexical_block_file<scope = #di_lexical_block{{[0-9]*}}, discriminator = 0>
// CHECK-DAG: = #llvm.di_local_variable<scope = #di_lexical_block_file{{[0-9]*}}, name = "length", arg = 1, type = #di_basic_type{{[0-9]*}}, flags = Artificial>
// CHECK-DAG: = #llvm.di_string_type<tag = DW_TAG_string_type, name = "text", stringLength = #di_local_variable{{[0-9]*}}>
// CHECK-DAG: = #llvm.di_global_variable<name = "total", file = #di_file{{[0-9]*}}, line = 0, type = #di_string_type{{[0-9]*}}, isDefined = true>
// CHECK-DAG: = #llvm.di_common_block<scope = #di_subprogram{{[0-9]*}}, decl = #di_global_variable{{[0-9]*}}, name = "c">
// CHECK-DAG: = #llvm.di_global_variable_expression<var = #di_global_variable{{[0-9]*}}, expr = <>>
// CHECK-DAG: = #llvm.di_label<scope = #di_common_block{{[0-9]*}}, name = "again">

#file = #llvm.di_file<"scan.f90" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_Fortran08, file = #file, producer = "test", isOptimized = true, emissionKind = LineTablesOnly, nameTableKind = GNU>
#real = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "real", sizeInBits = 32, encoding = DW_ATE_float>
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#next = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self, offsetInBits = 0, dwarfAddressSpace = 0>
#list = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "list", flags = "Vector|Private|Protected", rank = <[DW_OP_lit3, DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_plus_uconst(8)]>, elements = #next, #llvm.di_subrange<count = 4 : i64>, #llvm.di_generic_subrange<lowerBound = #llvm.di_expression<>, stride = #llvm.di_expression<[DW_OP_deref]>>>
#module = #llvm.di_module<file = #file, scope = #unit, name = "m", isDecl = true>
#space = #llvm.di_namespace<name = "n", scope = #module, exportSymbols = false>
#use = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #file, entity = #space, line = 2>
#scan = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, name = "scan", scopeLine = 5, subprogramFlags = "Optimized|Definition", type = <callingConvention = DW_CC_LLVM_DeviceKernel, types = #llvm.di_null_type, #real, #list>, retainedNodes = #use>
#block = #llvm.di_lexical_block<scope = #scan, line = 6, column = 3>
#part = #llvm.di_lexical_block_file<scope = #block, discriminator = 0>
#length = #llvm.di_local_variable<scope = #part, name = "length", arg = 1, type = #real, flags = Artificial>
#text = #llvm.di_string_type<tag = DW_TAG_string_type, name = "text", stringLength = #length>
#total = #llvm.di_global_variable<name = "total", file = #file, line = 0, type = #text, isDefined = true>
#common = #llvm.di_common_block<scope = #scan, decl = #total, name = "c">
#label = #llvm.di_label<scope = #common, name = "again">
#noted = #llvm.di_subprogram<name = "noted", annotations = #llvm.di_annotation<name = "k", value = "v">>

// CHECK: llvm.mlir.global external @total() {addr_space = 0 : i32, dbg_exprs = [#di_global_variable_expression{{[0-9]*}}], test.nodes = [#di_label{{[0-9]*}}, #di_subprogram{{[0-9]*}}]} : i8
llvm.mlir.global @total() {dbg_exprs = [#llvm.di_global_variable_expression<var = #total, expr = <>>], test.nodes = [#label, #noted]} : i8

#plain = #llvm.di_subprogram<name = "watched">
#watch = #llvm.di_local_variable<scope = #plain, name = "x">
#mark = #llvm.di_label<scope = #plain, name = "start">
#apart = #llvm.alias_scope<id = "apart", domain = <id = "all">>

// CHECK-LABEL: @watched(
llvm.func @watched(%p: !llvm.ptr) {
  // CHECK: llvm.intr.dbg.declare #{{.*}} = %arg0 : !llvm.ptr
  llvm.intr.dbg.declare #watch = %p : !llvm.ptr
  // CHECK: llvm.intr.dbg.value #{{.*}} #llvm.di_expression<[DW_OP_deref]> = %arg0
  llvm.intr.dbg.value #watch #llvm.di_expression<[DW_OP_deref]> = %p : !llvm.ptr
  // CHECK: llvm.intr.dbg.label #
  llvm.intr.dbg.label #mark
  // CHECK: llvm.intr.experimental.noalias.scope.decl
  llvm.intr.experimental.noalias.scope.decl #apart
  llvm.return
}
