// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --convert-gpu-to-nvvm --reconcile-unrealized-casts --gpu-internalize-functions --gpu-drop-unused-parameters --gpu-mark-invariant-loads --nvvm-require-block-size --gpu-to-llvm | FileCheck %s
// RUN: xgpu-opt %s --convert-gpu-to-nvvm --reconcile-unrealized-casts --gpu-drop-unused-parameters=infer=false | FileCheck %s --check-prefix=OPEN

// OPEN-NOT: xgpu.kept_fields

!row = memref<?xf32>
module attributes {gpu.container_module} {
  gpu.module @device {
    // CHECK: llvm.func internal @hidden
    func.func private @hidden() { return }
    // CHECK: llvm.func @visible
    func.func @visible() { return }

    // CHECK:      llvm.func @launched(%arg0: !llvm.ptr {llvm.noalias, llvm.readonly}, %arg1: !llvm.ptr, %arg2: i64)
    // CHECK-SAME: nvvm.kernel, nvvm.reqntid = array<i32: 1, 1, 1>, xgpu.kept_fields = array<i32: 1, 6, 10>
    // CHECK:      llvm.load %{{.*}} invariant
    gpu.func @launched(%a: !row {xgpu.noalias, xgpu.readonly}, %b: !row, %i: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
      %x = memref.load %a[%i] : !row
      memref.store %x, %b[%i] : !row
      gpu.return
    }
    // CHECK: llvm.func @scalar() attributes
    gpu.func @scalar(%unused: i32) kernel { gpu.return }
    // CHECK: llvm.func @never_launched(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64)
    gpu.func @never_launched(%a: !row) kernel { gpu.return }
  }

  // CHECK: gpu.launch_func @device::@launched {{.*}} args(%{{[^ ]*}} : !llvm.ptr, %{{[^ ]*}} : !llvm.ptr, %{{[^ ]*}} : i64){{$}}
  // CHECK: gpu.launch_func @device::@scalar {{.*}}) : i32{{ *$}}
  func.func @host(%a: !row, %n: i32) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @device::@launched blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%a : !row, %a : !row, %c1 : index)
    gpu.launch_func @device::@scalar blocks in (%n, %n, %n) threads in (%n, %n, %n) : i32 args(%n : i32)
    return
  }
}
