// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @below {{passes (i32)}}
  cf.br ^next(%a : i32)
  ^next(%b: f32):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{two weights}}
  cf.cond_br %c weights([1]), ^next, ^next
  ^next:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{case values of type i32}}
  "cf.switch"(%a)[^next, ^next] <{case_values = dense<1> : vector<1xi8>, case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
  ^next:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error@+1 {{needs a value and a list of operands for each case}}
  "cf.switch"(%n)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<[1, 2]> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
  ^a:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error@+1 {{'case_operand_segments' must cut}}
  "cf.switch"(%n)[^a, ^a] <{case_operand_segments = array<i32: 1>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
  ^a:
  return
}
