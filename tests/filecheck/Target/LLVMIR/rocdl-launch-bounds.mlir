// RUN: xgpu-translate --mlir-to-llvmir %s --split-input-file | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR 22 has no bounds on the number of workgroups, and does not read the older spellings.

// A required size implies its flat size, also beyond the default of 256.
// CHECK-LABEL: @required()
// CHECK: "amdgpu-flat-work-group-size"="512,512"
// CHECK: !{i32 32, i32 16, i32 1}
llvm.func @required() attributes {rocdl.kernel, rocdl.reqd_work_group_size = array<i32: 32, 16, 1>} {
  llvm.return
}

// -----
// CHECK-LABEL: @both_spellings()
// CHECK: "amdgpu-flat-work-group-size"="64,128"
llvm.func @both_spellings() attributes {
  rocdl.max_flat_work_group_size = 512 : index, rocdl.kernel, rocdl.flat_work_group_size = "64, 128"
} { llvm.return }

// -----
// CHECK-LABEL: @three_maxima()
// CHECK: "amdgpu-max-num-workgroups"="10,3,1"
llvm.func @three_maxima() attributes {rocdl.kernel, rocdl.max_num_workgroups = array<i32: 10, 3, 1>} {
  llvm.return
}

// -----
// CHECK-LABEL: @total()
// CHECK: "amdgpu-max-num-workgroups"="40,40,40"
llvm.func @total() attributes {rocdl.kernel, rocdl.num_work_groups = 40} { llvm.return }

// -----
// CHECK-LABEL: @tightest()
// CHECK: "amdgpu-max-num-workgroups"="8,3,1"
llvm.func @tightest() attributes {
  rocdl.num_work_groups = 8, rocdl.max_num_workgroups = array<i32: 10, 3, 1>
} { llvm.return }

// -----
// CHECK-LABEL: @old_string()
// CHECK: attributes #0 = { "amdgpu-max-num-workgroups"="7,7,7" }
llvm.func @old_string() attributes {passthrough = [["amdgpu-num-work-groups", "7"]]} { llvm.return }

// -----
// CHECK-LABEL: @unknown_total()
// CHECK: attributes #0 = { "amdgpu-flat-work-group-size"="1,256" "uniform-work-group-size"="true" }
llvm.func @unknown_total() attributes {
  rocdl.kernel, rocdl.num_work_groups = 0, passthrough = [["amdgpu-num-work-groups", "0"]]
} { llvm.return }

// -----
// CHECK-LABEL: @version_4()
// CHECK: "amdgpu-flat-work-group-size"="1,256" "amdgpu-implicitarg-num-bytes"="56"
gpu.module @old [#rocdl.target<abi = "400">] {
  llvm.func @version_4() attributes {rocdl.kernel} { llvm.return }
}

// -----
// CHECK-LABEL: @version_5()
// CHECK: attributes #0 = { "amdgpu-flat-work-group-size"="1,256" "uniform-work-group-size"="true" }
gpu.module @new [#rocdl.target<abi = "500">] {
  llvm.func @version_5() attributes {rocdl.kernel} { llvm.return }
}

// -----
// CHECK-LABEL: @older_ranges(
llvm.func @older_ranges(%p: !llvm.ptr, %x: f32) {
  // CHECK: call range(i32 0, 8) i32 @llvm.amdgcn.workitem.id.x()
  %0 = rocdl.workitem.id.x {range = array<i32: 0, 8>} : i32
  // CHECK: call range(i32 0, 5) i32 @llvm.amdgcn.workgroup.id.z()
  %1 = "rocdl.workgroup.id.z"() {range = array<i32: 0, 5>} : () -> i32
  // CHECK: %[[SIZE:.*]] = call range(i64 1, 9) i64 @__ockl_get_local_size(i32 1)
  // CHECK: trunc i64 %[[SIZE]] to i32
  %2 = rocdl.workgroup.dim.y {range = array<i32: 1, 9>} : i32
  llvm.store %2, %p : i32, !llvm.ptr
  // CHECK: call float @llvm.exp.f32(
  %3 = rocdl.exp %x f32 -> f32
  llvm.return
}
