// RUN: xgpu-opt --split-input-file --verify-diagnostics %s

llvm.func @f(%a: f32, %b: f64) {
  // expected-error @+1 {{requires the same type for a, b, res}}
  %0 = llvm.intr.pow(%a, %b) : (f32, f64) -> f32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{an LLVM float}}
  %0 = llvm.intr.sqrt(%a) : (i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%a: vector<2xf32>) {
  // expected-error @+1 {{expected an LLVM float}}
  %0 = llvm.intr.llround(%a) : (vector<2xf32>) -> vector<2xi64>
  llvm.return
}

// -----

llvm.func @f(%a: f32) {
  // expected-error @+1 {{must return a struct of two f32}}
  %0 = llvm.intr.sincos(%a) : (f32) -> !llvm.struct<(f32, f64)>
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{an i1 attribute}}
  %0 = "llvm.intr.ctlz"(%a) <{is_zero_poison = 1 : i32}> : (i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%a: f32) {
  // expected-error @+1 {{needs a valid rounding mode}}
  %0 = llvm.intr.experimental.constrained.fptrunc %a invalid ignore : f32 to f16
  llvm.return
}

// -----

llvm.func @f(%c: i1) {
  // expected-error @+1 {{'op_bundle_sizes' must cut}}
  "llvm.intr.assume"(%c, %c) <{op_bundle_sizes = array<i32: 1>}> : (i1, i1) -> ()
  llvm.return
}

// -----

llvm.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{requires the same element type}}
  %0 = llvm.intr.vector.reduce.fmax(%v) : (vector<4xf32>) -> f64
  llvm.return
}

// -----

llvm.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{twice as many elements}}
  %0 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  llvm.return
}

// -----

llvm.func @f(%v: vector<8192xf32>) {
  // expected-error @+1 {{more than 2^17 bits}}
  %0 = llvm.intr.vector.extract %v[0] : vector<4xf32> from vector<8192xf32>
  llvm.return
}

// -----

llvm.func @f(%v: vector<4xf32>, %s: vector<[2]xf32>) {
  // expected-error @+1 {{a scalable vector cannot be part}}
  %0 = llvm.intr.vector.insert %s, %v[0] : vector<[2]xf32> into vector<4xf32>
  llvm.return
}

// -----

llvm.func @f(%p: vector<2x!llvm.ptr>, %m: vector<4xi1>) {
  // expected-error @+1 {{requires the same length}}
  %0 = llvm.intr.masked.gather %p, %m {alignment = 4 : i32} : (vector<2x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
  llvm.return
}

// -----

llvm.func @f(%v: vector<4xf32>, %p: vector<2x!llvm.ptr>, %m: vector<4xi1>) {
  // expected-error @+1 {{requires the same length}}
  llvm.intr.masked.scatter %v, %p, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<2x!llvm.ptr>
  llvm.return
}

// -----

llvm.func @f(%v: vector<4xf32>, %m: vector<4xi1>, %n: i32) {
  // expected-error @+1 {{expected a signless integer}}
  %0 = "llvm.intr.vp.add"(%v, %v, %m, %n) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  llvm.return
}
