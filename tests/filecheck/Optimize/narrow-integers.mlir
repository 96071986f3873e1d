// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --gpu-narrow-integers | FileCheck %s

gpu.module @device {
  func.func private @use(index)

  // CHECK-LABEL: @arithmetic
  // CHECK:       arith.muli {{.*}} overflow<nsw, nuw> : i32
  // CHECK:       arith.divui {{.*}} : i32
  // CHECK-NEXT:  arith.index_castui
  // CHECK:       arith.subi {{.*}} overflow<nsw> : i32
  // CHECK:       arith.remsi {{.*}} : i32
  // CHECK-NEXT:  arith.index_cast %
  // CHECK:       arith.shli {{.*}} overflow<nuw> : i32
  // CHECK:       arith.addi {{.*}} overflow<nsw, nuw> : index
  // CHECK:       arith.addi %arg0, %{{[^ ]*}} : index
  gpu.func @arithmetic(%n: index) kernel {
    %c7 = arith.constant 7 : index
    %c22 = arith.constant 22 : index
    %id = gpu.thread_id x
    %scaled = arith.muli %id, %c22 : index
    %quotient = arith.divsi %scaled, %c7 : index
    func.call @use(%quotient) : (index) -> ()
    %signed = arith.subi %c7, %id : index
    %rest = arith.remsi %signed, %c7 : index
    func.call @use(%rest) : (index) -> ()
    %unsigned = arith.shli %id, %c22 : index
    %large = arith.addi %unsigned, %unsigned : index
    func.call @use(%large) : (index) -> ()
    %data = arith.addi %n, %id : index
    func.call @use(%data) : (index) -> ()
    gpu.return
  }

  // CHECK-LABEL: @control
  // CHECK:       arith.cmpi ult, %arg0, %{{.*}} : index
  // CHECK:         arith.remui {{.*}} : i32
  // CHECK:         scf.for {{.*}} : i32 {
  // CHECK:       else
  // CHECK:         arith.remui {{.*}} : index
  // CHECK:       scf.for %{{[^:]*}} {
  gpu.func @control(%n: index) kernel {
    %c7 = arith.constant 7 : index
    %limit = arith.constant 1000 : index
    %largest = arith.constant 2147483647 : index
    %is_small = arith.cmpi ult, %n, %limit : index
    scf.if %is_small {
      %rest = arith.remui %n, %c7 : index
      scf.for %i = %rest to %n step %c7 { func.call @use(%i) : (index) -> () }
    } else {
      %rest = arith.remui %n, %c7 : index
      func.call @use(%rest) : (index) -> ()
    }
    // The step after the last trip would wrap.
    scf.for %i = %c7 to %largest step %limit { func.call @use(%i) : (index) -> () }
    gpu.return
  }

  // The product needs all 32 bits, whichever block comes first in the text.
  // CHECK-LABEL: @use_above_definition
  // CHECK:       %[[PRODUCT:.*]] = arith.muli {{.*}} : i32
  // CHECK-NEXT:  arith.extui %[[PRODUCT]]
  gpu.func @use_above_definition(%x: i16, %out: memref<i64>) kernel {
    cf.br ^define
  ^use:
    %factor = arith.constant 65536 : i64
    %product = arith.muli %wide, %factor : i64
    memref.store %product, %out[] : memref<i64>
    gpu.return
  ^define:
    %wide = arith.extui %x : i16 to i64
    cf.br ^use
  }

  // CHECK-LABEL: @addresses
  // CHECK:       arith.muli {{.*}} : i32
  // CHECK-NEXT:  %[[START:.*]] = arith.index_castui
  // CHECK:       %[[ROW:.*]] = memref.reinterpret_cast %arg0 to offset: [%[[START]]]
  // CHECK-NEXT:  memref.load %[[ROW]][%{{[^,]*}}] : memref<?xf32, strided<[1], offset: ?>>
  // CHECK:       arith.muli {{.*}} overflow<nsw, nuw> : index
  // CHECK:       memref.store %{{.*}}, %arg2[%{{.*}}, %{{.*}}] : memref<?x?xf32>
  gpu.func @addresses(%small: memref<1024x64xf32>, %huge: memref<1024x8388608xf32>, %unknown: memref<?x?xf32>) kernel {
    %c3 = arith.constant 3 : index
    %id = gpu.thread_id x
    %x = memref.load %small[%id, %c3] : memref<1024x64xf32>
    memref.store %x, %huge[%id, %c3] : memref<1024x8388608xf32>
    memref.store %x, %unknown[%id, %c3] : memref<?x?xf32>
    gpu.return
  }
}
