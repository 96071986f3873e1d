// MLIR reports the last two at the outer loop, or not at all.
// UNSUPPORTED: mlir-oracle
// RUN: xgpu-opt %s --convert-affine-for-to-gpu --split-input-file --verify-diagnostics

func.func @shallow() {
  // expected-error @below {{needs 2 perfectly nested loops}}
  affine.for %i = 0 to 4 {
  }
  return
}

// -----

func.func @triangle() {
  affine.for %i = 0 to 4 {
    // expected-error @below {{bounds depend on an outer mapped loop}}
    affine.for %j = 0 to affine_map<(d) -> (d)>(%i) {
    }
  }
  return
}

// -----

func.func @sum(%x: f32) {
  affine.for %i = 0 to 4 {
    // expected-error @below {{a loop that carries values}}
    %0 = affine.for %j = 0 to 4 iter_args(%y = %x) -> f32 {
      affine.yield %y : f32
    }
  }
  return
}
