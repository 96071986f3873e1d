// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{elements of type i64}}
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i64
  return
}

// -----

func.func @f() {
  // expected-error @below {{signless}}
  %0 = arith.constant 1 : si32
  return
}

// -----

func.func @f() {
  // expected-error @below {{scalable}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{to be wider than}}
  %0 = arith.extsi %a : i32 to i32
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error @below {{to be wider than}}
  %0 = arith.truncf %a : f16 to f32
  return
}

// -----

func.func @f(%a: vector<2xi8>) {
  // expected-error @below {{one shape}}
  %0 = arith.sitofp %a : vector<2xi8> to vector<4xf32>
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @below {{between index and an integer}}
  %0 = arith.index_cast %a : i8 to i32
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @below {{one width}}
  %0 = arith.bitcast %a : i8 to f32
  return
}

// -----

func.func @f(%a: f32, %s: f8E8M0FNU) {
  // expected-error @below {{to be wider than}}
  %0 = arith.scaling_extf %a, %s : f32, f8E8M0FNU to f16
  return
}

// -----

func.func @f(%a: vector<2xi8>) {
  // expected-error @below {{vector<2xi1>}}
  %0 = "arith.cmpi"(%a, %a) <{predicate = 0}> : (vector<2xi8>, vector<2xi8>) -> i1
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{no valid CmpFPredicate}}
  %0 = "arith.cmpf"(%a, %a) <{predicate = 16}> : (f32, f32) -> i1
  return
}

// -----

func.func @f(%c: vector<2xi1>, %a: vector<4xf32>) {
  // expected-error @below {{cannot select}}
  %0 = arith.select %c, %a, %a : vector<2xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<2xf32>, %n: i32) {
  // expected-error @below {{one shape}}
  %0 = math.fpowi %a, %n : vector<2xf32>, i32
  return
}

// -----

func.func @f(%a: vector<2xf32>) {
  // expected-error @below {{vector<2xi1>}}
  %0 = "math.isnan"(%a) : (vector<2xf32>) -> i1
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @below {{between index and an integer}}
  %0 = index.casts %a : index to index
  return
}

// -----

func.func @f(%a: si32) {
  // expected-error @below {{signless}}
  %0 = arith.addi %a, %a : si32
  return
}

// -----

func.func @f(%a: vector<2xui8>) {
  // expected-error @below {{signless}}
  %0 = arith.divui %a, %a : vector<2xui8>
  return
}

// -----

func.func @f(%a: si32) {
  // expected-error @below {{signless}}
  %0:2 = arith.mulsi_extended %a, %a : si32
  return
}

// -----

func.func @f(%a: ui32) {
  // expected-error @below {{signless}}
  %0:2 = arith.addui_extended %a, %a : ui32, i1
  return
}
