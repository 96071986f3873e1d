// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

// expected-error@+1 {{has 'llvm.noalias' on i32, but it is only for a pointer}}
llvm.func @f(i32 {llvm.noalias})

// -----

// expected-error@+1 {{has 'llvm.nonnull', which takes no value}}
llvm.func @f(!llvm.ptr {llvm.nonnull = 1})

// -----

// expected-error@+1 {{has 'llvm.zeroext' on f32, but it is only for an integer}}
llvm.func @f(f32 {llvm.zeroext})

// -----

// expected-error@+1 {{has 'llvm.byval', which takes a type as its value}}
llvm.func @f(!llvm.ptr {llvm.byval})

// -----

// expected-error@+1 {{has 'llvm.align', which takes an integer as its value}}
llvm.func @f(!llvm.ptr {llvm.align = "8"})

// -----

// expected-error@+1 {{cannot have 'llvm.readonly' on a result}}
llvm.func @f() -> (!llvm.ptr {llvm.readonly})

// -----

// expected-error@+1 {{has an attribute 'plain' without a dialect's prefix}}
llvm.func @f(i32 {plain})

// -----

// expected-error@+1 {{has 'llvm.dereferenceable' on i64, but it is only for a pointer}}
func.func private @f(i64 {llvm.dereferenceable = 8})
