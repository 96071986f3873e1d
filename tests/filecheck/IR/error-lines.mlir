// RUN: xgpu-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// What is missing at the end of a line is reported there, and not at the next token.
func.func @no_type(%n: i32) {
  // expected-error @below {{':'}}
  %0 = arith.addi %n, %n // a comment

  return
}

// -----

// An op is checked before the ops in it.
gpu.module @kernels {
  // expected-error @below {{kernel}}
  gpu.func @answer() -> i32 kernel {
    gpu.return
  }
}

// -----

llvm.mlir.global @unfinished() : i8 {
  // expected-error @below {{needs an 'llvm.return'}}
  %0 = llvm.mlir.zero : i8
}

// -----

// Unknown dialects are allowed, but not unknown types of a known one.
// expected-error @below {{the llvm dialect has no '!llvm.quaternion'}}
func.func private @rotate(!llvm.quaternion)

// -----

llvm.func @featured() attributes {passthrough = [],
  // expected-error @below {{'+' or '-'}}
  target_features = #llvm.target_features<["bare"]>}
