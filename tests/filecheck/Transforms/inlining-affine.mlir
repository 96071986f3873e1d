// UNSUPPORTED: mlir-oracle
// A call stays if the dimensions and symbols of the callee's affine ops would be none in its place.
// RUN: xgpu-opt %s --inline | FileCheck %s

func.func private @as_symbol(%m: memref<?xindex>, %n: index) {
  affine.store %n, %m[symbol(%n)] : memref<?xindex>
  return
}
func.func private @as_dimension(%m: memref<?xindex>, %n: index) {
  affine.store %n, %m[%n] : memref<?xindex>
  return
}
func.func private @loaded_bound(%m: memref<?xindex>) {
  %n = affine.load %m[0] : memref<?xindex>
  affine.for %i = 0 to %n {
    affine.store %i, %m[%i] : memref<?xindex>
  }
  return
}

// CHECK-LABEL: func.func @caller
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.store
// CHECK-NEXT: affine.store
// CHECK-NEXT: affine.store
// CHECK-NEXT: affine.load
// CHECK-NEXT: func.call @as_dimension
// CHECK-NEXT: func.call @loaded_bound
// CHECK-NOT: call
func.func @caller(%m: memref<?xindex>, %n: index) {
  affine.for %i = 0 to %n {
    func.call @as_symbol(%m, %n) : (memref<?xindex>, index) -> ()
    func.call @as_dimension(%m, %i) : (memref<?xindex>, index) -> ()
    func.call @as_symbol(%m, %i) : (memref<?xindex>, index) -> ()
    %k = affine.load %m[%i] : memref<?xindex>
    func.call @as_dimension(%m, %k) : (memref<?xindex>, index) -> ()
    func.call @loaded_bound(%m) : (memref<?xindex>) -> ()
  }
  func.call @loaded_bound(%m) : (memref<?xindex>) -> ()
  return
}
