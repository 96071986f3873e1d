// RUN: xgpu-translate --mlir-to-llvmir %s --split-input-file --verify-diagnostics
// UNSUPPORTED: mlir-oracle
// MLIR 22 drops several of these attributes, and makes invalid IR of the rest.

// expected-error @+1 {{unknown attribute 'rocdl.kernal'}}
llvm.func @work() attributes {rocdl.kernal}

// -----
// expected-error @+1 {{'rocdl.last_use' belongs on an instruction}}
llvm.func @work() attributes {rocdl.last_use}

// -----
// expected-error @+1 {{'rocdl.waves_per_eu' must be a count}}
llvm.func @work() attributes {rocdl.waves_per_eu = "2"}

// -----
// expected-error @+1 {{'rocdl.unsafe_fp_atomics' must be true or false}}
llvm.func @work() attributes {rocdl.unsafe_fp_atomics}

// -----
// expected-error @+1 {{needs a string of numbers}}
llvm.func @work() attributes {passthrough = [["amdgpu-num-work-groups", "many"]]}

// -----
// expected-error @+1 {{a kernel cannot return a value}}
llvm.func @work() -> i32 attributes {rocdl.kernel}

// -----
llvm.func @work(%p: !llvm.ptr) {
  // expected-error @+1 {{'rocdl.last_use' takes no value}}
  %0 = llvm.load %p {rocdl.last_use = false} : !llvm.ptr -> i32
  llvm.return
}

// -----
llvm.func @work(%p: !llvm.ptr) {
  // expected-error @+1 {{'rocdl.waves_per_eu' belongs on a function}}
  %0 = llvm.load %p {rocdl.waves_per_eu = 2} : !llvm.ptr -> i32
  llvm.return
}

// -----
llvm.func @work(%p: !llvm.ptr) {
  // expected-error @+1 {{no i32 is in the range}}
  %0 = rocdl.workitem.id.x range <i64, 4294967296, 4294967300> : i32
  llvm.return
}

// -----
llvm.func @work(%p: !llvm.ptr) {
  // expected-error @+1 {{an id or a size is an integer}}
  %0 = rocdl.workitem.id.x : f32
  llvm.store %0, %p : f32, !llvm.ptr
  llvm.return
}

// -----
llvm.func @__ockl_get_num_groups() -> f32
llvm.func @work(%p: !llvm.ptr) {
  // expected-error @+1 {{needs '__ockl_get_num_groups' to be a function of type}}
  %0 = rocdl.grid.dim.x : i64
  llvm.return
}
