// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

// expected-error@+1 {{expected an address space}}
llvm.func @f(!llvm.ptr<f32>)

// -----

// expected-error@+1 {{invalid array element type: !llvm.void}}
llvm.func @f(!llvm.array<2 x void>)

// -----

// expected-error@+1 {{Unexpected dynamic dimension!}}
llvm.func @f(!llvm.array<? x i8>)

// -----

// expected-error@+1 {{invalid struct element type: !llvm.label}}
llvm.func @f(!llvm.struct<(label)>)

// -----

// expected-error@+1 {{only a named struct can be opaque}}
llvm.func @f(!llvm.struct<opaque>)

// -----

// expected-error@+1 {{a struct may lack a body only within itself}}
llvm.func @f(!llvm.struct<"a">)

// -----

// expected-error@+1 {{the name "a" is taken by an enclosing struct}}
llvm.func @f(!llvm.struct<"a", (struct<"a", ()>)>)

// -----

// expected-error@+1 {{struct "b" already has a different body}}
llvm.func @f(!llvm.struct<"b", (i8)>, !llvm.struct<"b", (i16)>)

// -----

// expected-error@+1 {{expected a type}}
llvm.func @f(!llvm.struct<(pointer)>)

// -----

// expected-error@+1 {{invalid function argument type: !llvm.void}}
llvm.func @f(!llvm.func<void (void)>)

// -----

// expected-error@+1 {{invalid function result type: !llvm.label}}
llvm.func @f(!llvm.func<label ()>)
