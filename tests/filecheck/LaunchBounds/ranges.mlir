// RUN: xgpu-opt %s --convert-gpu-to-rocdl=chipset=gfx942 | FileCheck %s --check-prefix=ROCDL
// RUN: xgpu-opt %s --convert-gpu-to-nvvm | FileCheck %s --check-prefix=NVVM
// RUN: xgpu compile %s --target gfx942 --no-optimize --emit llvm | FileCheck %s --check-prefix=AMD-LLVM
// RUN: xgpu compile %s --target sm_90 --no-optimize --emit llvm | FileCheck %s --check-prefix=NVIDIA-LLVM
// RUN: xgpu compile %s --target gfx942 --no-optimize | FileCheck %s --check-prefix=ASM
// RUN: xgpu compile %s --target sm_90 --no-optimize | FileCheck %s --check-prefix=PTX
// UNSUPPORTED: mlir-oracle

gpu.module @kernels {
  // ROCDL: rocdl.flat_work_group_size = "96,96", rocdl.kernel, {{.*}}rocdl.reqd_work_group_size = array<i32: 48, 2, 1>
  // AMD-LLVM: define amdgpu_kernel void @guarded({{.*}} !reqd_work_group_size ![[SIZE:[0-9]+]]
  gpu.func @guarded(%out: memref<i1>) kernel attributes {known_block_size = array<i32: 48, 2, 1>, known_grid_size = array<i32: 9, 1, 1>} {
    // ROCDL: rocdl.workitem.id.x range <i32, 0, 48>
    // NVVM: sreg.tid.x range <i32, 0, 48>
    // AMD-LLVM: range(i32 0, 48) i32 @llvm.amdgcn.workitem.id.x()
    // NVIDIA-LLVM: range(i32 0, 48) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    %thread = gpu.thread_id x upper_bound 500
    // ROCDL: rocdl.workgroup.id.x range <i32, 0, 9>
    // NVVM: sreg.ctaid.x range <i32, 0, 9>
    // AMD-LLVM: range(i32 0, 9) i32 @llvm.amdgcn.workgroup.id.x()
    // NVIDIA-LLVM: range(i32 0, 9) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
    %block = gpu.block_id x
    // The ranges decide the comparison.
    // ASM-NOT: v_cmp
    // PTX-NOT: setp
    // PTX: st.global.b8 {{.*}}, 1;
    %sum = arith.addi %thread, %block : index
    %end = arith.constant 56 : index
    %inside = arith.cmpi ult, %sum, %end : index
    memref.store %inside, %out[] : memref<i1>
    gpu.return
  }
}

// AMD-LLVM: ![[SIZE]] = !{i32 48, i32 2, i32 1}
// ASM: .reqd_workgroup_size:
// ASM-NEXT: - 48
// ASM-NEXT: - 2
// ASM-NEXT: - 1
