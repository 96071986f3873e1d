// RUN: xgpu-opt %s --split-input-file --verify-diagnostics --convert-vector-to-llvm
// UNSUPPORTED: mlir-oracle
// MLIR 22 crashes on these, gives wrong code or leaves them unconverted.

func.func @f(%x: f32) {
  // expected-error @+1 {{does not support scalable vectors}}
  %a = vector.broadcast %x : f32 to vector<[4]xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{does not support scalable vectors}}
  %a = vector.vscale
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{does not support tensors}}
  %a = vector.transfer_read %t[%i], %x : tensor<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<?xi8, strided<[2]>>, %i: index, %k: vector<2xi1>, %v: vector<2xi8>) {
  // expected-error @+1 {{has stride 1}}
  vector.maskedstore %m[%i], %k, %v : memref<?xi8, strided<[2]>>, vector<2xi1>, vector<2xi8>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @+1 {{pads rows of 3 elements}}
  %a = vector.type_cast %m : memref<2x3xf32> to memref<vector<2x3xf32>>
  return
}

// -----

func.func @f(%v: vector<2xf8E5M2>) {
  // expected-error @+1 {{no arithmetic on f8E5M2}}
  %a = vector.fma %v, %v, %v : vector<2xf8E5M2>
  return
}

// -----

func.func @f(%x: i128) {
  // expected-error @+1 {{cannot print a value of type i128}}
  vector.print %x : i128
  return
}

// -----

// expected-error @+1 {{only in host code}}
gpu.module @device { func.func @f() { vector.print str "x" return } }

// -----

func.func @f(%a: vector<4xf32>, %x: f16) {
  // expected-error@+1 {{cannot accumulate products of f32 in f16}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %a, %a, %x : vector<4xf32>, vector<4xf32> into f16
  return
}

// -----

func.func @for_a_later_pass(%m: memref<8xf32, #gpu.address_space<workgroup>>, %i: index) -> vector<4xf32> {
  // expected-warning @+1 {{'vector.load' stays as it is}}
  %0 = vector.load %m[%i] : memref<8xf32, #gpu.address_space<workgroup>>, vector<4xf32>
  return %0 : vector<4xf32>
}
