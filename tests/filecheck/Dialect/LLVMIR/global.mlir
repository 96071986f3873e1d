// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK: llvm.comdat @groups {
// CHECK-NEXT: llvm.comdat_selector @first any
// CHECK-NEXT: llvm.comdat_selector @biggest largest
llvm.comdat @groups {
  llvm.comdat_selector @first any
  llvm.comdat_selector @biggest largest
}

// CHECK: llvm.mlir.global external @declared() {addr_space = 0 : i32} : f64
// CHECK-NEXT: llvm.mlir.global internal @shared() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<64 x f32>
// CHECK-NEXT: llvm.mlir.global private unnamed_addr constant @text("hi\0A") {addr_space = 0 : i32, section = ".rodata"}
// CHECK-NEXT: llvm.mlir.global internal constant @binary("\FF\00z") {addr_space = 0 : i32}
// CHECK-NEXT: llvm.mlir.global weak_odr hidden thread_local local_unnamed_addr @counter(3 : i32) comdat(@groups::@first) {addr_space = 0 : i32, dso_local} : i32
// CHECK-NEXT: llvm.mlir.global common @zeros(dense<0> : tensor<2xi16>) {addr_space = 0 : i32} : !llvm.array<2 x i16>
// CHECK-NEXT: llvm.mlir.global appending @list() {addr_space = 0 : i32, externally_initialized, target_specific_attrs = ["a"]} : !llvm.array<0 x ptr>
llvm.mlir.global @declared() : f64
llvm.mlir.global internal @shared() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<64 x f32>
llvm.mlir.global private unnamed_addr constant @text("hi\0A") {section = ".rodata"}
llvm.mlir.global internal constant @binary("\FF\00z")
llvm.mlir.global weak_odr hidden thread_local local_unnamed_addr @counter(3 : i32) comdat(@groups::@first) {dso_local} : i32
llvm.mlir.global common @zeros(dense<0> : tensor<2xi16>) : !llvm.array<2 x i16>
llvm.mlir.global appending @list() {externally_initialized, target_specific_attrs = ["a"]} : !llvm.array<0 x ptr>

// CHECK: llvm.mlir.global linkonce constant @pointer() {addr_space = 0 : i32} : !llvm.ptr<3> {
// CHECK-NEXT: %0 = llvm.mlir.addressof @shared : !llvm.ptr<3>
// CHECK-NEXT: llvm.return %0 : !llvm.ptr<3>
llvm.mlir.global linkonce constant @pointer() : !llvm.ptr<3> {
  %0 = llvm.mlir.addressof @shared : !llvm.ptr<3>
  llvm.return %0 : !llvm.ptr<3>
}

// CHECK: llvm.mlir.alias private thread_local unnamed_addr @other_name {dso_local} : !llvm.func<ptr ()> {
// CHECK-NEXT: %0 = llvm.mlir.addressof @resolve : !llvm.ptr
// CHECK-NEXT: llvm.return %0 : !llvm.ptr
llvm.mlir.alias private thread_local unnamed_addr @other_name {dso_local} : !llvm.func<ptr ()> {
  %0 = llvm.mlir.addressof @resolve : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// CHECK: llvm.func @resolve() -> !llvm.ptr {
// CHECK-NEXT: %0 = llvm.dso_local_equivalent @other_name : !llvm.ptr
// CHECK-NEXT: %1 = llvm.mlir.addressof @picked : !llvm.ptr
// CHECK-NEXT: %2 = llvm.call @picked() : () -> f32
// CHECK-NEXT: llvm.return %0 : !llvm.ptr
llvm.func @resolve() -> !llvm.ptr {
  %0 = llvm.dso_local_equivalent @other_name : !llvm.ptr
  %1 = llvm.mlir.addressof @picked : !llvm.ptr
  %2 = llvm.call @picked() : () -> f32
  llvm.return %0 : !llvm.ptr
}

// CHECK: llvm.mlir.ifunc external @picked : !llvm.func<f32 ()>, !llvm.ptr @resolve
// CHECK-NEXT: llvm.mlir.ifunc weak protected local_unnamed_addr @via_alias : !llvm.func<void ()>, !llvm.ptr @other_name {dso_local}
llvm.mlir.ifunc @picked : !llvm.func<f32 ()>, !llvm.ptr @resolve
llvm.mlir.ifunc weak protected local_unnamed_addr @via_alias : !llvm.func<void ()>, !llvm.ptr @other_name {dso_local}

// CHECK: llvm.mlir.global_ctors ctors = [@resolve], priorities = [101 : i32], data = [#llvm.zero]
// CHECK-NEXT: llvm.mlir.global_dtors dtors = [@resolve], priorities = [7 : i32], data = [@counter]
// CHECK-NEXT: llvm.linker_options ["-l", "m"]
llvm.mlir.global_ctors ctors = [@resolve], priorities = [101 : i32], data = [#llvm.zero]
llvm.mlir.global_dtors dtors = [@resolve], priorities = [7 : i32], data = [@counter]
llvm.linker_options ["-l", "m"]

// CHECK: llvm.module_flags [#llvm.mlir.module_flag<override, "nvvm-reflect-ftz", 1 : i32>, #llvm.mlir.module_flag<append_unique, "kind", "hip">]
// CHECK-NEXT: llvm.module_flags [#llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @resolve, count = 9>]>]
// CHECK-NEXT: llvm.module_flags [#llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = SampleProfile, total_count = 9, max_count = 8, max_internal_count = 7, max_function_count = 6, num_counts = 5, num_functions = 4, is_partial_profile = 0, partial_profile_ratio = 5.000000e-01 : f64, detailed_summary = <cut_off = 3, min_count = 2, num_counts = 1>, <cut_off = 4, min_count = 2, num_counts = 1>>>]
llvm.module_flags [#llvm.mlir.module_flag<override, "nvvm-reflect-ftz", 1 : i32>, #llvm.mlir.module_flag<append_unique, "kind", "hip">]
llvm.module_flags [#llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @resolve, count = 9>]>]
llvm.module_flags [#llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = SampleProfile, total_count = 9, max_count = 8, max_internal_count = 7, max_function_count = 6, num_counts = 5, num_functions = 4, is_partial_profile = 0, partial_profile_ratio = 0.5 : f64, detailed_summary = <cut_off = 3, min_count = 2, num_counts = 1>, <cut_off = 4, min_count = 2, num_counts = 1>>>]

// CHECK: module attributes {llvm.data_layout = "e-p:64:64-p3:32:32-p7:160:256:256:32-i64:64-n32:64-S32-A5-G1-ni:7", llvm.dependent_libraries = #llvm.dependent_libraries<"m", "c">} {
module attributes {llvm.data_layout = "e-p:64:64-p3:32:32-p7:160:256:256:32-i64:64-n32:64-S32-A5-G1-ni:7", llvm.dependent_libraries = #llvm.dependent_libraries<"m", "c">} {
}
