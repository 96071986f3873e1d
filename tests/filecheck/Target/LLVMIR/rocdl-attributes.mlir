// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK: define amdgpu_kernel void @plain() #[[PLAIN:[0-9]+]] {
llvm.func @plain() attributes {rocdl.kernel} { llvm.return }

// CHECK: define amdgpu_kernel void @most() #[[MOST:[0-9]+]] {
llvm.func @most() attributes {rocdl.max_flat_work_group_size = 1024 : index, rocdl.kernel} {
  llvm.return
}

// CHECK: define amdgpu_kernel void @both_ends() #[[ENDS:[0-9]+]] {
llvm.func @both_ends() attributes {rocdl.kernel, rocdl.flat_work_group_size = "64,512"} {
  llvm.return
}

// CHECK: define amdgpu_kernel void @required() #[[EXACT:[0-9]+]] !reqd_work_group_size ![[SIZE:[0-9]+]] {
llvm.func @required() attributes {
  rocdl.kernel, rocdl.flat_work_group_size = "96,96", rocdl.reqd_work_group_size = array<i32: 8, 4, 3>
} { llvm.return }

// CHECK: define amdgpu_kernel void @tuned() #[[TUNED:[0-9]+]] {
llvm.func @tuned() attributes {
  rocdl.kernel, rocdl.uniform_work_group_size = false, rocdl.unsafe_fp_atomics = true,
  rocdl.waves_per_eu = 3 : i32
} { llvm.return }

// CHECK: define void @helper() #[[HELPER:[0-9]+]] {
llvm.func @helper() attributes {rocdl.max_flat_work_group_size = 64 : i32} { llvm.return }

// CHECK-LABEL: @ranges(
llvm.func @ranges(%mask: i32) {
  // CHECK: call range(i32 0, 8) i32 @llvm.amdgcn.workitem.id.x()
  %0 = rocdl.workitem.id.x range <i32, 0, 8> : i32
  // CHECK: call range(i32 0, 10) i32 @llvm.amdgcn.workgroup.id.y()
  %1 = rocdl.workgroup.id.y range <i32, 0, 10> : i32
  // CHECK: call range(i64 1, 2147483648) i64 @__ockl_get_num_groups(i32 2)
  %2 = rocdl.grid.dim.z range <i32, 1, -2147483648> : i64
  // CHECK: call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(
  %3 = rocdl.mbcnt.lo %mask, %mask {res_attrs = [{llvm.noundef, llvm.range = #llvm.constant_range<i32, 0, 32>}]} : (i32, i32) -> i32
  llvm.return
}

#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>

// CHECK-LABEL: @accesses(
llvm.func @accesses(%p: !llvm.ptr<1>, %lds: !llvm.ptr<3>, %x: f32) {
  // CHECK: load i32, {{.*}}, !amdgpu.last.use ![[EMPTY:[0-9]+]]
  %0 = llvm.load %p {rocdl.last_use} : !llvm.ptr<1> -> i32
  // CHECK: atomicrmw fadd {{.*}}, !amdgpu.ignore.denormal.mode ![[EMPTY]], !amdgpu.no.fine.grained.memory ![[EMPTY]], !amdgpu.no.remote.memory ![[EMPTY]]
  %1 = llvm.atomicrmw fadd %p, %x monotonic {rocdl.no_remote_memory, rocdl.no_fine_grained_memory, rocdl.ignore_denormal_mode} : !llvm.ptr<1>, f32
  // CHECK: @llvm.amdgcn.global.load.lds({{.*}}), !alias.scope
  rocdl.global.load.lds %p, %lds, 4, 0, 0 {alias_scopes = [#scope]}
  llvm.return
}

// CHECK-DAG: #[[PLAIN]] = { "amdgpu-flat-work-group-size"="1,256" "uniform-work-group-size"="true" }
// CHECK-DAG: #[[MOST]] = { "amdgpu-flat-work-group-size"="1,1024" "uniform-work-group-size"="true" }
// CHECK-DAG: #[[ENDS]] = { "amdgpu-flat-work-group-size"="64,512" "uniform-work-group-size"="true" }
// CHECK-DAG: #[[EXACT]] = { "amdgpu-flat-work-group-size"="96,96" "uniform-work-group-size"="true" }
// CHECK-DAG: #[[TUNED]] = { "amdgpu-flat-work-group-size"="1,256" "amdgpu-unsafe-fp-atomics"="true" "amdgpu-waves-per-eu"="3" "uniform-work-group-size"="false" }
// CHECK-DAG: #[[HELPER]] = { "amdgpu-flat-work-group-size"="1,64" }
// CHECK-DAG: ![[SIZE]] = !{i32 8, i32 4, i32 3}
// CHECK-DAG: ![[EMPTY]] = !{}
