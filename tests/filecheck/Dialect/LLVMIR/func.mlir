// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK: llvm.comdat @groups {
// CHECK-NEXT: llvm.comdat_selector @same exactmatch
llvm.comdat @groups {
  llvm.comdat_selector @same exactmatch
}

// CHECK: llvm.func @nothing()
// CHECK-NEXT: llvm.func @"odd name"(i32, ...) -> f32
// CHECK-NEXT: llvm.func extern_weak hidden local_unnamed_addr spir_funccc @keywords(...)
// CHECK-NEXT: llvm.func @parameters(!llvm.ptr {llvm.align = 16 : i64, llvm.byval = f64, llvm.noalias}, i8 {llvm.signext}) -> (i32 {llvm.range = #llvm.constant_range<i32, 0, 64>})
llvm.func @nothing() -> !llvm.void
llvm.func @"odd name"(%named: i32, ...) -> (f32)
llvm.func extern_weak hidden local_unnamed_addr spir_funccc @keywords(...)
llvm.func @parameters(!llvm.ptr {llvm.align = 16 : i64, llvm.byval = f64, llvm.noalias}, i8 {llvm.signext}) -> (i32 {llvm.range = #llvm.constant_range<i32, 0, 64>})

// CHECK: llvm.func linkonce_odr amdgpu_kernelcc @kernel(%arg0: !llvm.ptr<1> {llvm.readonly}, %arg1: i32) vscale_range(2, 8) comdat(@groups::@same) attributes {convergent, rocdl.kernel} {
// CHECK-NEXT: llvm.return
llvm.func linkonce_odr amdgpu_kernelcc @kernel(%p: !llvm.ptr<1> {llvm.readonly}, %n: i32) vscale_range(2, 8) comdat(@groups::@same) attributes {convergent, rocdl.kernel} {
  llvm.return
}

// CHECK: llvm.func @effects() attributes {memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = readwrite, errnoMem = write, targetMem0 = none, targetMem1 = none>, no_unwind, will_return}
// CHECK-NEXT: llvm.func @machine() attributes {frame_pointer = #llvm.framePointerKind<"non-leaf">, target_cpu = "gfx942", target_features = #llvm.target_features<["+xnack", "-sramecc"]>, uwtable_kind = #llvm.uwtableKind<async>}
// CHECK-NEXT: llvm.func @opencl() attributes {intel_reqd_sub_group_size = 8 : i32, reqd_work_group_size = array<i32: 4, 2, 1>, vec_type_hint = #llvm.vec_type_hint<hint = vector<2xi32>, is_signed = true>}
// CHECK-NEXT: llvm.func @others() attributes {alignment = 64 : i64, garbageCollector = "none", no_nans_fp_math = true, passthrough = ["cold", ["key", "value"]], sym_visibility = "private"}
// CHECK-NEXT: llvm.func @attribution(!llvm.ptr<3> {llvm.workgroup_attribution = #llvm.mlir.workgroup_attribution<32 : i64, f32>})
// CHECK-NEXT: llvm.func @loose() attributes {test.all = [#llvm.overflow<nuw>, #llvm.address_space<3>, #llvm.poison, #llvm<comdat any>, #llvm<dso_local_equivalent @loose>, #llvm.target<triple = "nvptx64", chip = "sm_90">]}
llvm.func @effects() attributes {memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = readwrite, errnoMem = write, targetMem0 = none, targetMem1 = none>, no_unwind, will_return}
llvm.func @machine() attributes {frame_pointer = #llvm.framePointerKind<"non-leaf">, target_cpu = "gfx942", target_features = #llvm.target_features<["+xnack", "-sramecc"]>, uwtable_kind = #llvm.uwtableKind<async>}
llvm.func @opencl() attributes {intel_reqd_sub_group_size = 8 : i32, reqd_work_group_size = array<i32: 4, 2, 1>, vec_type_hint = #llvm.vec_type_hint<hint = vector<2xi32>, is_signed = true>}
llvm.func @others() attributes {alignment = 64 : i64, garbageCollector = "none", no_nans_fp_math = true, passthrough = ["cold", ["key", "value"]], sym_visibility = "private"}
llvm.func @attribution(!llvm.ptr<3> {llvm.workgroup_attribution = #llvm.mlir.workgroup_attribution<32 : i64, f32>})
llvm.func @loose() attributes {test.all = [#llvm.overflow<nuw>, #llvm.address_space<3>, #llvm.poison, #llvm<comdat any>, #llvm<dso_local_equivalent @loose>, #llvm.target<triple = "nvptx64", chip = "sm_90">]}
