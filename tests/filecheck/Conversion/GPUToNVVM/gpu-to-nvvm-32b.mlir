// RUN: xgpu-opt %s --convert-gpu-to-nvvm=index-bitwidth=32 | FileCheck %s

gpu.module @narrow {
  // CHECK-LABEL: llvm.func @twice_the_id() -> i32
  gpu.func @twice_the_id() -> index {
    // CHECK-NEXT: %[[ID:.*]] = nvvm.read.ptx.sreg.tid.x : i32
    // CHECK-NEXT: llvm.add %[[ID]], %[[ID]] : i32
    %id = gpu.thread_id x
    %sum = arith.addi %id, %id : index
    gpu.return %sum : index
  }

  // CHECK-LABEL: llvm.func @elements(
  gpu.func @elements(%v: vector<2xf32>) -> vector<2xf32> {
    // CHECK: llvm.extractelement %{{.*}}[%{{.*}} : i32]
    %0 = math.exp %v : vector<2xf32>
    gpu.return %0 : vector<2xf32>
  }
}
