// RUN: xgpu-opt %s --split-input-file --verify-diagnostics --finalize-memref-to-llvm
// UNSUPPORTED: mlir-oracle
// MLIR 22 crashes on these, gives wrong code or leaves them unconverted.

func.func @f(%m: memref<2xi8>) {
  // expected-warning @+1 {{knows no address space for #gpu.address_space<global>}}
  %a = memref.memory_space_cast %m : memref<2xi8> to memref<2xi8, #gpu.address_space<global>>
  return
}

// -----

// expected-error @+1 {{address space 3 cannot hold stack memory}}
gpu.module @device { func.func @f() { %a = memref.alloca() : memref<2xi8, 3> return } }

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{does not have the identity layout}}
  %a = memref.alloc() : memref<2xi8, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<4xi8, affine_map<(i) -> (i mod 2)>>, %i: index) {
  // expected-warning @+1 {{its layout is not strided}}
  %a = memref.load %m[%i] : memref<4xi8, affine_map<(i) -> (i mod 2)>>
  return
}

// -----

func.func @f(%m: memref<tf32>) {
  // expected-warning @+1 {{LLVM has no such type}}
  %a = memref.load %m[] : memref<tf32>
  return
}

// -----

func.func @f(%m: memref<i4>, %x: i4) {
  // expected-error @+1 {{no atomic operations on i4}}
  %a = memref.atomic_rmw addi %x, %m[] : (i4, memref<i4>) -> i4
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{which may have only one block}}
  scf.if %c { memref.alloca_scope {} }
  return
}

// -----

// expected-error @+1 {{cannot copy an unranked memref}}
gpu.module @device { func.func @f(%u: memref<*xi8>) { memref.copy %u, %u : memref<*xi8> to memref<*xi8> return } }

// -----

func.func @f(%x: f8E4M3FN, %a: memref<f8E4M3FN>) {
  // expected-error@+1 {{LLVM has no arithmetic on f8E4M3FN}}
  %0 = memref.atomic_rmw addf %x, %a[] : (f8E4M3FN, memref<f8E4M3FN>) -> f8E4M3FN
  return
}

// -----

// expected-error@+1 {{cannot lower a global of type memref<2xf32, strided<[2]>>: it does not have the identity layout}}
memref.global @g : memref<2xf32, strided<[2]>>

// -----

func.func @f(%a: memref<4xf32>, %s: memref<?xindex>) {
  // expected-error@+1 {{a reshape cannot change the address space}}
  %0 = memref.reshape %a(%s) : (memref<4xf32>, memref<?xindex>) -> memref<*xf32, 3>
  return
}

// -----

llvm.func @malloc(i8)
func.func @f() {
  // expected-error@+1 {{lowering needs 'malloc' to be an llvm.func of type !llvm.func<ptr (i64)>}}
  %0 = memref.alloc() : memref<2xf32>
  return
}
