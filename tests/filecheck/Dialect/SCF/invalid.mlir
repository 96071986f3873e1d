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

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{has 1 cases for 0 regions}}
  "scf.index_switch"(%i) <{cases = array<i64: 1>}> ({
    scf.yield
  }) : (index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs an entry block without arguments}}
  "scf.execute_region"() ({
  ^bb0(%j: index):
    scf.yield
  }) : () -> ()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{needs as many lower bounds as upper bounds and steps}}
  "scf.parallel"(%i, %i) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> ({
  ^bb0(%j: index):
    scf.reduce
  }) : (index, index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs at least one dimension}}
  "scf.parallel"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>}> ({
    scf.reduce
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{has 0 operands for 1 dynamic entries}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: -9223372036854775808>}> ({
  ^bb0(%j: index):
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}
