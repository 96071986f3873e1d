// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

func.func @sizes(%a: memref<4x3xf32>, %v: memref<4xf32>) {
  // expected-error @+1 {{dimension #0 to be 3, but found 4}}
  linalg.matvec ins(%a, %v : memref<4x3xf32>, memref<4xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @permutation(%a: memref<4x4xf32>) {
  // expected-error @+1 {{needs a permutation of 2 dimensions}}
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%a : memref<4x4xf32>) permutation = [1, 1]
  return
}

// -----

func.func @dimensions(%a: memref<4x4xf32>, %v: memref<4xf32>) {
  // expected-error @+1 {{needs distinct dimensions from 0 to 1}}
  linalg.reduce { arith.addf } ins(%a : memref<4x4xf32>) outs(%v : memref<4xf32>) dimensions = [2]
  return
}

// -----

func.func @strides(%a: memref<1x4x1xf32>, %w: memref<1xf32>) {
  // expected-error @+1 {{needs 1 strides and 1 dilations}}
  linalg.pooling_nwc_sum {strides = dense<1> : tensor<2xi64>} ins(%a, %w : memref<1x4x1xf32>, memref<1xf32>) outs(%a : memref<1x4x1xf32>)
  return
}

// -----

func.func @index(%v: memref<4xindex>) {
  linalg.map outs(%v : memref<4xindex>) (%old: index) {
    // expected-error @+1 {{needs one of the 1 loops around it}}
    %i = linalg.index 1 : index
    linalg.yield %i : index
  }
  return
}
