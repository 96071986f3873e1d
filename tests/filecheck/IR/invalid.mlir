// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

func.func @used_before_defined() -> i32 {
  // expected-error @+1 {{operand #0 does not dominate this use}}
  %0 = arith.addi %1, %1 : i32
  // expected-note @+1 {{defined here}}
  %1 = arith.constant 1 : i32
  return %0 : i32
}

// -----

func.func @defined_on_one_path(%c: i1) -> i32 {
  cf.cond_br %c, ^defines, ^uses
^defines:
  // expected-note @+1 {{defined here}}
  %0 = arith.constant 1 : i32
  cf.br ^uses
^uses:
  // expected-error @+1 {{does not dominate}}
  return %0 : i32
}

// -----

func.func @mistyped_branch(%x: i32) {
  // expected-error @+1 {{passes (i32) to successor #0, which takes (f32)}}
  cf.br ^next(%x : i32)
^next(%y: f32):
  return
}

// -----

func.func @no_terminator() {
  // expected-error @+1 {{is no terminator}}
  %0 = arith.constant 1 : i32
}

// -----

func.func @undeclared() -> i32 {
  // expected-error @+1 {{use of undeclared value '%nothing'}}
  return %nothing : i32
}

// -----

// expected-error @+1 {{the gpu dialect has no op 'gpu.barier'}}
gpu.barier

// -----

// expected-note @below {{defin}}
func.func private @twice()
// expected-error @below {{redefinition of symbol}}
func.func private @twice()

// -----

func.func @label_twice() {
  cf.br ^next
^next:
  cf.br ^next
// expected-error @below {{redefinition of block '^next'}}
^next:
  return
}
