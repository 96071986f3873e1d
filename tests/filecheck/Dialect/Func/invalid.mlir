// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{must be 'private'}}
func.func @f()

// -----

// expected-error @below {{without a dialect's prefix}}
func.func private @f(i32 {plain})

// -----

// expected-error @below {{entry block arguments}}
"func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({
  func.return
}) : () -> ()

// -----

func.func @f() -> i32 {
  // expected-error @below {{operands of types (i32)}}
  return
}

// -----

func.func @f() {
  // expected-error @below {{no 'func.func'}}
  call @missing() : () -> ()
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{operands of types (i32)}}
  call @f() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{must have the type of @f}}
  %0 = constant @f : () -> i32
  return
}

// -----

func.func @f(%g: () -> i32) {
  // expected-error @below {{results of types (i32)}}
  "func.call_indirect"(%g) : (() -> i32) -> ()
  return
}

// -----

// expected-error@+1 {{must be public, private or nested, not "hidden"}}
"func.func"() <{sym_name = "f", sym_visibility = "hidden", function_type = () -> ()}> ({}) : () -> ()
