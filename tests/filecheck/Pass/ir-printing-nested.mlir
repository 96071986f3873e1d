// RUN: xgpu-opt %s --pass-pipeline='builtin.module(func.func(cse,canonicalize))' --mlir-disable-threading --mlir-print-ir-after=cse -o /dev/null 2>&1 | FileCheck %s
// RUN: xgpu-opt %s --gpu-lower-to-nvvm-pipeline=cubin-format=isa --mlir-print-ir-after=convert-gpu-to-nvvm -o /dev/null 2>&1 | FileCheck %s --check-prefix=PIPELINE

// CHECK: IR Dump After {{.*}}cse
// CHECK-NEXT: func.func @greet(
// CHECK-NOT: IR Dump

// PIPELINE: IR Dump After {{.*}}convert-gpu-to-nvvm
// PIPELINE: llvm.call @vprintf
func.func @greet(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
             threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.printf "hello"
    gpu.terminator
  }
  return
}
