// RUN: xgpu-opt %s --convert-gpu-to-rocdl=chipset=gfx942 | FileCheck %s
// RUN: xgpu compile %s --target gfx942 --emit llvm | FileCheck %s --check-prefix=LLVM
// RUN: xgpu compile %s --target gfx942 | FileCheck %s --check-prefix=ASM
// UNSUPPORTED: mlir-oracle

gpu.module @kernels {
  // CHECK: @known() {{.*}}rocdl.max_num_workgroups = array<i32: 12, 5, 1>
  // LLVM: void @known() #[[KNOWN:[0-9]+]]
  // ASM: .max_num_workgroups_x: 12
  // ASM-NEXT: .max_num_workgroups_y: 5
  // ASM-NEXT: .max_num_workgroups_z: 1
  gpu.func @known() kernel attributes {gpu.known_grid_size = array<i32: 12, 5, 1>} { gpu.return }

  // CHECK: @total({{.*}}rocdl.max_num_workgroups = array<i32: 40, 40, 40>
  // CHECK: rocdl.workgroup.id.y range <i32, 0, 40>
  // CHECK: rocdl.grid.dim.z range <i32, 1, 41>
  // LLVM: void @total({{.*}}) #[[TOTAL:[0-9]+]]
  // ASM: .max_num_workgroups_x: 40
  gpu.func @total(%out: memref<?xindex>) kernel attributes {rocdl.num_work_groups = 40} {
    %id = gpu.block_id y
    %count = gpu.grid_dim z
    memref.store %count, %out[%id] : memref<?xindex>
    gpu.return
  }

  // ASM: .max_num_workgroups_x: 7
  llvm.func @old_string() attributes {rocdl.kernel, passthrough = [["amdgpu-num-work-groups", "7"]]} { llvm.return }

  // ASM: .name: old_string
  // ASM-NOT: .max_num_workgroups
  gpu.func @unknown() kernel attributes {rocdl.num_work_groups = 0} { gpu.return }
}

// LLVM: attributes #[[KNOWN]] = {{.*}}"amdgpu-max-num-workgroups"="12,5,1"
// LLVM: attributes #[[TOTAL]] = {{.*}}"amdgpu-max-num-workgroups"="40,40,40"
