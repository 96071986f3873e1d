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

// -----

func.func @f(%a: vector<2xf32>) {
  // expected-error@+1 {{the mask must not be empty}}
  %0 = "llvm.shufflevector"(%a, %a) <{mask = array<i32>}> : (vector<2xf32>, vector<2xf32>) -> vector<1xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{must return a struct of the fraction and the exponent}}
  %0 = llvm.intr.frexp(%x) : (f32) -> f32
  return
}

// -----

func.func @f(%p: vector<2x!llvm.ptr>, %k: vector<2xi1>, %a: vector<2xf32>) {
  // expected-error@+1 {{takes at most one vector to pass through}}
  %0 = "llvm.intr.masked.gather"(%p, %k, %a, %a) <{alignment = 4 : i32}> : (vector<2x!llvm.ptr>, vector<2xi1>, vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  return
}
