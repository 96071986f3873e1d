// RUN: xgpu-translate --mlir-to-llvmir --no-implicit-module --verify-diagnostics %s

// expected-error @below {{must be one 'builtin.module'}}
llvm.func @loose()
