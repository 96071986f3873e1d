// RUN: xgpu-opt %s --pass-pipeline='builtin.module(gpu.module(convert-gpu-to-nvvm{index-bitwidth=32 has-redux=1}, reconcile-unrealized-casts), func.func(canonicalize))' | FileCheck %s

// CHECK: gpu.module @device
// CHECK-NEXT: llvm.func @same(%{{.*}}: i32) -> i32
// CHECK: llvm.mlir.constant(0 : index) : i32
gpu.module @device {
  gpu.func @same(%n: index) -> index {
    %zero = arith.constant 0 : index
    %0 = arith.addi %n, %zero : index
    gpu.return %0 : index
  }
}

// CHECK: func.func @host(%[[N:.*]]: index)
// CHECK-NEXT: return %[[N]]
func.func @host(%n: index) -> index {
  %zero = arith.constant 0 : index
  %0 = arith.addi %n, %zero : index
  return %0 : index
}
