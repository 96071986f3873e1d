// RUN: xgpu-opt %s --pass-pipeline='builtin.module(gpu.module(convert-gpu-to-nvvm{index-bitwidth=32 has-redux=1}, reconcile-unrealized-casts), func.func(canonicalize))' | FileCheck %s

// CHECK: gpu.module @device
// CHECK-NEXT: llvm.func @later(%{{.*}}: i32) -> i32
// CHECK: llvm.mlir.constant(7 : index) : i32
gpu.module @device {
  gpu.func @later(%n: index) -> index {
    %seven = arith.constant 7 : index
    %0 = arith.addi %n, %seven : index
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
