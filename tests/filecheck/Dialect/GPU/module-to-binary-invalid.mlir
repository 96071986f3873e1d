// RUN: xgpu-opt %s --gpu-module-to-binary=format=isa --split-input-file --verify-diagnostics
// UNSUPPORTED: mlir-oracle
// MLIR refuses only the first, and gives code that cannot be loaded for the others.

// expected-error @+1 {{the module has no target}}
gpu.module @aimless {}

// -----

// expected-error @+1 {{device code uses 'elsewhere', which is not defined}}
gpu.module @unresolved [#nvvm.target<chip = "sm_90">] {
  llvm.func @elsewhere()
  llvm.func @caller() {
    llvm.call @elsewhere() : () -> ()
    llvm.return
  }
}

// -----

// expected-error @+1 {{unknown chip 'sm_999'}}
gpu.module @future [#nvvm.target<chip = "sm_999">] {}

// -----

// expected-error @+1 {{sm_90 is NVIDIA's, so it needs a #nvvm.target}}
gpu.module @mixed_up [#rocdl.target<chip = "sm_90">] {}
