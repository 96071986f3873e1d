// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK-DAG: @first_binary = internal constant [3 x i8] c"ELF", align 8
// CHECK-DAG: @chosen_binary = internal constant [5 x i8] c"text\00", section ".gpu", align 8
// CHECK-DAG: @first_fill_name = private unnamed_addr constant [5 x i8] c"fill\00"
// CHECK-DAG: @llvm.global_ctors = {{.*}} { i32 123, ptr @first_load, ptr null }
// CHECK-DAG: call ptr @mgpuModuleLoad(ptr @first_binary, i64 3)
// CHECK-DAG: call ptr @mgpuModuleLoadJIT(ptr @chosen_binary, i32 3)
module attributes {gpu.container_module} {
  gpu.binary @first [#gpu.object<#nvvm.target, "ELF">, #gpu.object<#rocdl.target, "other">]
  gpu.binary @chosen <#gpu.select_object<#nvvm.target<chip = "sm_90">>> [
    #gpu.object<#nvvm.target, "other">,
    #gpu.object<#nvvm.target<chip = "sm_90">, properties = {O = 3 : i32, section = ".gpu"}, assembly = "text">]

  llvm.func @host(%g: i64, %b: i64, %bytes: i32, %stream: !llvm.ptr) {
    // CHECK-DAG: [[POINTERS:%[0-9]+]] = alloca ptr, i64 1
    // CHECK-DAG: [[KERNEL:%[0-9]+]] = call ptr @mgpuModuleGetFunction(ptr {{.*}}, ptr @first_fill_name)
    // CHECK-DAG: [[OWN:%[0-9]+]] = call ptr @mgpuStreamCreate()
    // CHECK-DAG: call void @mgpuLaunchKernel(ptr [[KERNEL]], i64 %0, i64 %0, i64 %0, i64 %1, i64 %1, i64 %1, i32 %2, ptr [[OWN]], ptr [[POINTERS]], ptr null, i64 1)
    // CHECK-DAG: call void @mgpuStreamSynchronize(ptr [[OWN]])
    // CHECK-DAG: call void @mgpuStreamDestroy(ptr [[OWN]])
    gpu.launch_func @first::@fill blocks in (%g, %g, %g) threads in (%b, %b, %b) : i64
        dynamic_shared_memory_size %bytes args(%bytes : i32)
    // CHECK-DAG: call void @mgpuLaunchClusterKernel(ptr {{%[0-9]+}}, i64 %1, i64 %1, i64 %1, i64 %0, {{.*}}, i32 0, ptr %3, ptr {{%[0-9]+}}, ptr null)
    gpu.launch_func <%stream : !llvm.ptr> @chosen::@fill clusters in (%b, %b, %b)
        blocks in (%g, %g, %g) threads in (%b, %b, %b) : i64
    llvm.return
  }
}
