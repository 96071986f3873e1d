// RUN: xgpu-opt %s --split-input-file --verify-diagnostics
// UNSUPPORTED: mlir-oracle
// MLIR crashes on the first case, and leaves the second for LLVM to refuse.

// expected-error@+1 {{needs a function as its resolver}}
llvm.mlir.ifunc @picked : !llvm.func<void ()>, !llvm.ptr @missing

// -----

llvm.func @f(%v: vector<2xf32>) {
  // expected-error@+1 {{must return vector<1xf32>, not vector<2xf32>}}
  %0 = "llvm.shufflevector"(%v, %v) <{mask = array<i32: 0>}> : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  llvm.return
}
