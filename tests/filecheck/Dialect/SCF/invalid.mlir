// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error @below {{to yield values of types (index)}}
  %0 = scf.for %i = %n to %n step %n iter_args(%x = %n) -> index {
  }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{needs an 'else'}}
  %0 = scf.if %c -> i1 {
    scf.yield %c : i1
  }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{end in 'scf.condition'}}
  scf.while : () -> () {
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{the same value}}
  scf.index_switch %n
  case 1 {
    scf.yield
  }
  case 1 {
    scf.yield
  }
  default {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{to yield values of types (i32)}}
  %0 = scf.execute_region -> i32 {
    scf.yield %n : index
  }
  return
}

// -----

func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  // expected-error @below {{positive steps}}
  scf.parallel (%i) = (%n) to (%n) step (%zero) {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{to reduce values}}
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{a mapping for each}}
  scf.forall (%i, %j) in (2, 2) {
  } {mapping = [#gpu.block<x>]}
  return
}

// -----

func.func @f() {
  scf.forall (%i) in (2) {
    // expected-error @below {{cannot hold 'arith.constant'}}
    scf.forall.in_parallel {
      %0 = arith.constant 0 : index
    }
  }
  return
}
