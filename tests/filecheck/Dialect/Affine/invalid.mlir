// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error @below {{one result}}
  %0 = affine.apply affine_map<(d0) -> (d0, d0)>(%n)
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{1 dimensions and 1 symbols}}
  %0 = affine.min affine_map<(d0)[s0] -> (d0)>(%n)
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{a size for each index}}
  %0:3 = affine.delinearize_index %n into (2) : index, index, index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{a size for each index}}
  %0 = affine.linearize_index [%n] by (2, 2) : index
  return
}

// -----

func.func @f(%m: memref<2x2xf32>) {
  // expected-error @below {{a subscript for each}}
  %0 = affine.load %m[0] : memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>, %v: vector<2xi32>) {
  // expected-error @below {{cannot access}}
  affine.vector_store %v, %m[0] : memref<2xf32>, vector<2xi32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @below {{from 0 to 3}}
  affine.prefetch %m[0], read, locality<4>, data : memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<2xi32>, %n: index) {
  // expected-error @below {{a memref of rank 1}}
  "affine.dma_wait"(%n, %n) {tag_map = affine_map<() -> (0)>} : (index, index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{a positive step}}
  affine.for %i = 0 to 4 step -1 {
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs 'min'}}
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{needs an 'else'}}
  %0 = affine.if affine_set<() : (1 >= 0)>() -> index {
    affine.yield %n : index
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{cannot reduce f32}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f() {
  scf.execute_region {
    // expected-error@+1 {{belongs in 'affine.for', 'affine.if' or 'affine.parallel'}}
    affine.yield
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs maps that have a result}}
  "affine.for"() <{lowerBoundMap = affine_map<() -> ()>, operandSegmentSizes = array<i32: 0, 0, 0>, step = 1 : index, upperBoundMap = affine_map<() -> (4)>}> ({
  ^bb0(%j: index):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs a map that has a result}}
  %0 = "affine.min"() <{map = affine_map<() -> ()>}> : () -> index
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{needs positive sizes}}
  %0:2 = affine.delinearize_index %i into (4, 0) : index, index
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{has 1 operands for 2 dimensions and symbols}}
  %0 = "affine.apply"(%i) <{map = affine_map<(i, j) -> (i + j)>}> : (index) -> index
  return
}

// -----

func.func @f(%a: memref<f32>) {
  // expected-error@+1 {{needs a vector, not f32}}
  %0 = "affine.vector_load"(%a) <{map = affine_map<() -> ()>}> : (memref<f32>) -> f32
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs a lower and an upper bound for each loop}}
  "affine.parallel"() <{lowerBoundsGroups = dense<1> : tensor<2xi32>, lowerBoundsMap = affine_map<() -> (0)>, reductions = [], steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (4)>}> ({
  ^bb0(%j: index):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{needs a reduction for each result}}
  %0 = affine.parallel (%j) = (0) to (4) -> f32 {
    affine.yield %x : f32
  }
  return
}
