// RUN: xgpu-opt %s --gpu-select-chip=chip=gfx942:xnack- --rocdl-read-implicit-arguments | FileCheck %s
// UNSUPPORTED: mlir-oracle

// CHECK: gpu.module @sizes [#rocdl.target<chip = "gfx942", features = "-xnack", flags = {daz}>]
gpu.module @sizes [#nvvm.target, #rocdl.target<flags = {daz}>] {
  llvm.func @read() -> i64 {
    // CHECK: %[[ARGUMENTS:.*]] = llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"
    // CHECK: llvm.getelementptr inbounds %[[ARGUMENTS]][14]
    // CHECK: llvm.load {{.*}} -> i16
    // CHECK-COUNT-2: llvm.intr.assume
    %0 = rocdl.workgroup.dim.y range <i32, 1, 9> : i32
    // CHECK: llvm.getelementptr inbounds %{{.*}}[8]
    // CHECK: llvm.zext %{{.*}} : i32 to i64
    %1 = rocdl.grid.dim.z : i64
    llvm.return %1 : i64
  }
}

// CHECK: gpu.module @version4
gpu.module @version4 [#rocdl.target<abi = "400">] {
  llvm.func @read() -> i64 {
    // CHECK: rocdl.grid.dim.z
    %0 = rocdl.grid.dim.z : i64
    llvm.return %0 : i64
  }
}
