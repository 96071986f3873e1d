// RUN: xgpu-opt %s --lower-affine --convert-scf-to-cf --convert-func-to-llvm --split-input-file --verify-diagnostics
// MLIR leaves these silently, or makes invalid IR of them.
// UNSUPPORTED: mlir-oracle

// expected-error @below {{variadic}}
func.func private @f(i32) attributes {func.varargs = true, llvm.emit_c_interface}

// -----

// expected-error @below {{must be an #llvm.linkage}}
func.func private @f() attributes {llvm.linkage = 3}

// -----

// expected-error @below {{bare pointer}}
func.func private @f(memref<?xf32>) attributes {llvm.bareptr}

// -----

// expected-warning @below {{does not support tensors}}
func.func private @f(tensor<2xf32>)

// -----

func.func @f(%n: index) {
  // expected-error @below {{positive right side}}
  %0 = affine.apply affine_map<(d0) -> (d0 mod -2)>(%n)
  return
}

// -----

func.func @f(%t: memref<f32>) {
  %0 = ub.poison : tensor<2xf32>
  // expected-error @below {{shared_outs}}
  %1 = scf.forall (%i) in (2) shared_outs(%o = %0) -> tensor<2xf32> {
  }
  return
}

// -----

func.func @f(%c: i1) {
  memref.alloca_scope {
    // expected-error @below {{only one block}}
    scf.if %c {
    }
  }
  return
}

// -----

func.func private @_mlir_ciface_f()
// expected-error@+1 {{the name of its C interface, '_mlir_ciface_f', is taken}}
func.func @f() attributes {llvm.emit_c_interface} {
  return
}

// -----

// expected-error@+1 {{'llvm.readnone' takes no value}}
func.func private @f() attributes {llvm.readnone = 1}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{cannot lower a reduction by 'assign', which has no neutral element}}
  %0 = affine.parallel (%j) = (0) to (4) reduce ("assign") -> f32 {
    affine.yield %x : f32
  }
  return
}
