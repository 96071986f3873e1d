// RUN: xgpu-opt %s --convert-gpu-to-nvvm --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

gpu.module @located {
  gpu.func @root(%x: f64) -> f64 {
    // CHECK: llvm.call @__nv_cbrt({{.*}} loc("model.py":12:7)
    %0 = math.cbrt %x : f64 loc("model.py":12:7)
    gpu.return %0 : f64
  }
}
