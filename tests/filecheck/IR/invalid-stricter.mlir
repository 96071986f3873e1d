// RUN: xgpu-opt %s --split-input-file --verify-diagnostics
// MLIR accepts these, crashes on them, or blames another op. None can be lowered.
// UNSUPPORTED: mlir-oracle

func.func @f(%x: f32) {
  // expected-error@+1 {{needs a vector of fixed size}}
  %0 = "vector.from_elements"(%x) : (f32) -> vector<[1]xf32>
  return
}

// -----

func.func @f(%a: memref<f32>) {
  // expected-error@+1 {{must end with memref.atomic_yield}}
  %0 = "memref.generic_atomic_rmw"(%a) ({
  ^bb0(%old: f32):
    llvm.unreachable
  }) : (memref<f32>) -> f32
  return
}

// -----

func.func @f(%k: vector<4xi1>, %x: f32) {
  // expected-error@+1 {{must yield the types of its results}}
  %0 = vector.mask %k { vector.yield %x : f32 } : vector<4xi1> -> i32
  return
}

// -----

func.func @f(%k: vector<4xi1>, %b: vector<4xi32>, %a: vector<4xf32>) {
  // expected-error@+1 {{needs a passthru like its result}}
  %0 = "vector.mask"(%k, %b) ({
    vector.yield %a : vector<4xf32>
  }) : (vector<4xi1>, vector<4xi32>) -> vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<2x2xf32>) {
  // expected-error@+1 {{names a dimension that does not exist}}
  %0 = vector.multi_reduction <add>, %a, %a [2] : vector<2x2xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%t: memref<i32>, %i: index) {
  // expected-error@+1 {{needs an affine map 'tag_map' and a memref for it}}
  "affine.dma_wait"(%t, %i) : (memref<i32>, index) -> ()
  return
}

// -----

func.func @f(%t: memref<i32>) {
  // expected-error@+1 {{needs 1 sizes}}
  "affine.dma_wait"(%t) {tag_map = affine_map<() -> ()>} : (memref<i32>) -> ()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{needs a body whose ids and sizes have type index}}
  "gpu.launch"(%i, %i, %i, %i, %i, %i) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%0: i32, %1: i32, %2: i32, %3: i32, %4: i32, %5: i32, %6: i32, %7: i32, %8: i32, %9: i32, %10: i32, %11: i32):
    gpu.terminator
  }) : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @f(%base: !amdgpu.tdm_base<i32>, %n: i32) {
  // expected-error@+1 {{needs all operands of 'padShared' or 'iterate', or none}}
  %0 = "amdgpu.make_dma_descriptor"(%base, %n) <{global_static_sizes = array<i64: 8>, global_static_strides = array<i64: 1>, operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0>, shared_static_sizes = array<i64: 8>}> : (!amdgpu.tdm_base<i32>, i32) -> !amdgpu.tdm_descriptor
  return
}

// -----

func.func @f(%base: !amdgpu.tdm_base<i32>, %i: index) {
  // expected-error@+1 {{dynamic entries}}
  %0 = "amdgpu.make_dma_descriptor"(%base, %i) <{global_static_sizes = array<i64: 8>, global_static_strides = array<i64: 1>, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>, shared_static_sizes = array<i64: 8>}> : (!amdgpu.tdm_base<i32>, index) -> !amdgpu.tdm_descriptor
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs positive steps}}
  affine.parallel (%j) = (0) to (4) step (0) {
  }
  return
}

// -----

func.func @own_bound(%n: index) {
  // expected-error @below {{operand #0 does not dominate this use}}
  scf.for %i = %i to %n step %n {
  }
  return
}

// -----

%outer = arith.constant 1 : i32
func.func @reaches_out() -> i32 {
  // expected-error @below {{uses a value from outside its 'func.func'}}
  return %outer : i32
}
