// RUN: xgpu-opt %s --convert-nvvm-to-llvm | xgpu-translate --mlir-to-llvmir \
// RUN:   | %llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 | FileCheck %s
// REQUIRES: llvm
// UNSUPPORTED: mlir-oracle
// MLIR 22 swaps the two operands, and so computes `step - sum`.

// CHECK-DAG: ld.param.b32 [[SUM:%r[0-9]+]], [subtract_param_0]
// CHECK-DAG: ld.param.b32 [[STEP:%r[0-9]+]], [subtract_param_1]
// CHECK: sub.s32 [[SUM]], [[SUM]], [[STEP]];
// CHECK: st.param.b32 [func_retval0], [[SUM]];
llvm.func @subtract(%sum: i32, %step: i32) -> i32 {
  nvvm.inline_ptx "sub.s32 {$rw0}, {$rw0}, {$r0};" ro(%step : i32) rw(%sum : i32)
  llvm.return %sum : i32
}
