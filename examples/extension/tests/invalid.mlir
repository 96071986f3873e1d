// RUN: xgpu-opt %s --verify-diagnostics

func.func @mixed(%in: memref<4xf32>, %i: index, %padding: i32) {
  // expected-error @+1 {{needs one type for its elements, its padding and its result}}
  %value = padded.load %in[%i] else %padding : memref<4xf32>, i32 -> f32
  return
}
