// RUN: xgpu-opt %s --finalize-memref-to-llvm | FileCheck %s

// CHECK-DAG: llvm.func @malloc(i64) -> !llvm.ptr
// CHECK-DAG: llvm.func @free(!llvm.ptr)
// CHECK-DAG: llvm.func @memrefCopy(i64, !llvm.ptr, !llvm.ptr)
// CHECK: llvm.mlir.global private constant @table(dense<[4, 5]> : tensor<2xi32>) {{.*}}alignment = 32 {{.*}} : !llvm.array<2 x i32>
memref.global "private" constant @table : memref<2xi32> = dense<[4, 5]> {alignment = 32}
// CHECK: llvm.mlir.global external @scale(0xFF800000 : f32) {{.*}} : f32
memref.global @scale : memref<f32> = dense<0xFF800000>
// CHECK: llvm.mlir.global private @tile() {addr_space = 3 : i32} : !llvm.array<2 x array<3 x f16>>
// CHECK-NEXT: llvm.mlir.undef
memref.global "private" @tile : memref<2x3xf16, 3> = uninitialized

// CHECK-LABEL: @get_global
// CHECK: %[[TILE:.*]] = llvm.mlir.addressof @tile : !llvm.ptr<3>
// CHECK: %[[FIRST:.*]] = llvm.getelementptr %[[TILE]][0, 0, 0]
// CHECK: llvm.mlir.constant(3735928559 : index)
// CHECK: llvm.insertvalue %[[FIRST]], %{{.*}}[1]
func.func @get_global() -> memref<2x3xf16, 3> {
  %a = memref.get_global @tile : memref<2x3xf16, 3>
  return %a : memref<2x3xf16, 3>
}

// CHECK-LABEL: @heap
// CHECK: %[[COUNT:.*]] = llvm.mul
// CHECK: llvm.getelementptr %{{.*}}[%[[COUNT]]] {{.*}}, f64
// CHECK: llvm.mlir.constant(128 : index)
// CHECK: %[[RAW:.*]] = llvm.call @malloc
// CHECK: llvm.urem
// CHECK: %[[ALIGNED:.*]] = llvm.inttoptr
// CHECK: llvm.insertvalue %[[RAW]], %{{.*}}[0]
// CHECK: llvm.insertvalue %[[ALIGNED]], %{{.*}}[1]
// CHECK: llvm.call @free
func.func @heap(%n: index) {
  %a = memref.alloc(%n) {alignment = 128} : memref<?x7xf64>
  memref.dealloc %a : memref<?x7xf64>
  return
}

// CHECK-LABEL: @stack
// CHECK: %[[STACK:.*]] = llvm.intr.stacksave
// CHECK: llvm.alloca %{{.*}} x i16 {alignment = 8 : i64}
// CHECK: llvm.intr.stackrestore %[[STACK]]
// CHECK-NEXT: llvm.br ^{{.*}}(%{{.*}} : i16)
func.func @stack() -> i16 {
  %r = memref.alloca_scope -> (i16) {
    %a = memref.alloca() {alignment = 8} : memref<i16>
    %x = memref.load %a[] : memref<i16>
    memref.alloca_scope.return %x : i16
  }
  return %r : i16
}

// CHECK-LABEL: @access
// CHECK: %[[OFFSET:.*]] = llvm.mlir.constant(3 : index)
// CHECK: %[[START:.*]] = llvm.getelementptr %{{.*}}[%[[OFFSET]]]
// CHECK: %[[STRIDE:.*]] = llvm.mlir.constant(40 : index)
// CHECK: %[[ROW:.*]] = llvm.mul %{{.*}}, %[[STRIDE]] overflow<nsw, nuw>
// CHECK: %[[AT:.*]] = llvm.add %[[ROW]], %{{.*}} overflow<nsw, nuw>
// CHECK: llvm.getelementptr inbounds|nuw %[[START]][%[[AT]]]
// CHECK: llvm.load %{{.*}} {alignment = 16 : i64}
// CHECK: llvm.store %{{.*}} {nontemporal}
// CHECK: llvm.intr.prefetch{{.*}}cache = 1 : i32
// CHECK: llvm.atomicrmw umin {{.*}} acq_rel
// CHECK: llvm.br ^[[LOOP:[a-z0-9]*]](
// CHECK: llvm.cmpxchg {{.*}} acq_rel monotonic
// CHECK: llvm.cond_br %{{.*}}, ^{{.*}}, ^[[LOOP]](
!rows = memref<4x?xi32, strided<[40, 1], offset: 3>>
func.func @access(%m: !rows, %i: index) {
  %x = memref.load %m[%i, %i] {alignment = 16} : !rows
  memref.store %x, %m[%i, %i] {nontemporal = true} : !rows
  memref.prefetch %m[%i, %i], read, locality<3>, data : !rows
  %y = memref.atomic_rmw minu %x, %m[%i, %i] : (i32, !rows) -> i32
  %z = memref.generic_atomic_rmw %m[%i, %i] : !rows {
  ^bb0(%old: i32):
    memref.atomic_yield %old : i32
  }
  return
}

// CHECK-LABEL: @copy
// CHECK: llvm.intr.memcpy
// CHECK: llvm.intr.stacksave
// CHECK: llvm.call @memrefCopy
// CHECK: llvm.intr.stackrestore
func.func @copy(%a: memref<4xf32>, %b: memref<4xf32, strided<[1], offset: ?>>, %c: memref<4xf32, strided<[3]>>) {
  memref.copy %a, %b : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  memref.copy %a, %c : memref<4xf32> to memref<4xf32, strided<[3]>>
  return
}

// CHECK-LABEL: @metadata
// CHECK: llvm.extractvalue %{{.*}}[3, 1]
// CHECK: llvm.alloca %{{.*}} x !llvm.array<2 x i64>
// CHECK: llvm.getelementptr %{{.*}}[0, 2]
// CHECK: llvm.extractvalue %{{.*}}[0] : !llvm.struct<(i64, ptr)>
// CHECK: llvm.ptrtoint
// CHECK: llvm.extractvalue %{{.*}}[4, 0]
// CHECK: llvm.intr.assume %{{.*}}["align"(
// CHECK: llvm.intr.assume %{{.*}}["separate_storage"(
// CHECK-NOT: memref.
func.func @metadata(%m: memref<?x?xi8>, %u: memref<*xi8>, %i: index) {
  %one = arith.constant 1 : index
  %a = memref.dim %m, %one : memref<?x?xi8>
  %b = memref.dim %m, %i : memref<?x?xi8>
  %c = memref.dim %u, %i : memref<*xi8>
  %d = memref.rank %u : memref<*xi8>
  %e = memref.extract_aligned_pointer_as_index %u : memref<*xi8> -> index
  %f:6 = memref.extract_strided_metadata %m : memref<?x?xi8> -> memref<i8>, index, index, index, index, index
  %g = memref.assume_alignment %m, 32 : memref<?x?xi8>
  %h:2 = memref.distinct_objects %m, %g : memref<?x?xi8>, memref<?x?xi8>
  return
}

// CHECK-LABEL: @casts
// CHECK: %[[SLOT:.*]] = llvm.alloca
// CHECK: llvm.insertvalue %[[SLOT]], %{{.*}}[1] : !llvm.struct<(i64, ptr)>
// CHECK: llvm.load %{{.*}} -> !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
// CHECK-COUNT-2: llvm.addrspacecast %{{.*}} : !llvm.ptr to !llvm.ptr<1>
// CHECK-COUNT-2: llvm.addrspacecast %{{.*}} : !llvm.ptr to !llvm.ptr<3>
// CHECK: llvm.intr.memcpy
func.func @casts(%m: memref<6xf32>, %u: memref<*xf32>) {
  %a = memref.cast %m : memref<6xf32> to memref<*xf32>
  %b = memref.cast %u : memref<*xf32> to memref<?x?xf32>
  %c = memref.memory_space_cast %m : memref<6xf32> to memref<6xf32, 1>
  %d = memref.memory_space_cast %u : memref<*xf32> to memref<*xf32, 3>
  return
}

// CHECK-LABEL: @views
// CHECK: %[[STEP:.*]] = llvm.mlir.constant(11 : index)
// CHECK: llvm.insertvalue %[[STEP]], %{{.*}}[4, 0]
// CHECK: %[[SIZE:.*]] = llvm.extractvalue %{{.*}}[3, 1]
// CHECK: llvm.insertvalue %[[SIZE]], %{{.*}}[3, 0]
// CHECK: %[[SHIFTED:.*]] = llvm.getelementptr {{.*}}, i8
// CHECK: llvm.insertvalue %[[SHIFTED]], %{{.*}}[1]
// CHECK: llvm.load
// CHECK: llvm.insertvalue %{{.*}}, %{{.*}}[3, 0]
// CHECK: llvm.icmp "sge"
// CHECK-NOT: memref.
func.func @views(%m: memref<6x8xf32>, %bytes: memref<?xi8>, %shape: memref<1xindex>, %list: memref<?xindex>, %i: index) {
  %a = memref.reinterpret_cast %m to offset: [%i], sizes: [4], strides: [11] : memref<6x8xf32> to memref<4xf32, strided<[11], offset: ?>>
  %b = memref.transpose %m (i, j) -> (j, i) : memref<6x8xf32> to memref<8x6xf32, strided<[1, 8]>>
  %c = memref.view %bytes[%i][%i] : memref<?xi8> to memref<2x?xf64>
  %d = memref.reshape %m(%shape) : (memref<6x8xf32>, memref<1xindex>) -> memref<?xf32>
  %e = memref.reshape %m(%list) : (memref<6x8xf32>, memref<?xindex>) -> memref<*xf32>
  %f = memref.subview %m[0, 0] [6, 8] [1, 1] : memref<6x8xf32> to memref<6x8xf32>
  return
}
