// RUN: xgpu-opt %s --convert-gpu-to-rocdl=chipset=gfx942 | FileCheck %s
// RUN: xgpu compile %s --target gfx942 --emit llvm | FileCheck %s --check-prefix=LLVM
// RUN: xgpu compile %s --target gfx942 | FileCheck %s --check-prefix=ASM
// UNSUPPORTED: mlir-oracle

gpu.module @kernels {
  // CHECK: @by_default() attributes {gpu.kernel, rocdl.kernel}
  // LLVM: define amdgpu_kernel void @by_default() #[[DEFAULT:[0-9]+]]
  // ASM: .max_flat_workgroup_size: 256
  // ASM-NEXT: .name: by_default
  gpu.func @by_default() kernel { gpu.return }

  // CHECK: @deprecated() attributes {{.*}}rocdl.max_flat_work_group_size = 1024 : index
  // LLVM: define amdgpu_kernel void @deprecated() #[[MOST:[0-9]+]]
  // ASM: .max_flat_workgroup_size: 1024
  // ASM-NEXT: .name: deprecated
  gpu.func @deprecated() kernel attributes {rocdl.max_flat_work_group_size = 1024 : index} { gpu.return }

  // CHECK: @both_ends() attributes {{.*}}rocdl.flat_work_group_size = "64,192"
  // LLVM: define amdgpu_kernel void @both_ends() #[[BOTH:[0-9]+]]
  // ASM: .max_flat_workgroup_size: 192
  // ASM-NEXT: .name: both_ends
  gpu.func @both_ends() kernel attributes {rocdl.flat_work_group_size = "64,192"} { gpu.return }

  // CHECK: @from_nvidia() attributes {gpu.kernel, rocdl.flat_work_group_size = "1,96", rocdl.kernel}
  gpu.func @from_nvidia() kernel attributes {nvvm.maxntid = array<i32: 32, 3>} { gpu.return }
}

// LLVM: attributes #[[DEFAULT]] = {{.*}}"amdgpu-flat-work-group-size"="1,256"
// LLVM: attributes #[[MOST]] = {{.*}}"amdgpu-flat-work-group-size"="1,1024"
// LLVM: attributes #[[BOTH]] = {{.*}}"amdgpu-flat-work-group-size"="64,192"
// LLVM-NOT: implicitarg-num-bytes
