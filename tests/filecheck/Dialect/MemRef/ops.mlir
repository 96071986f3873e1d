// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK: memref.global @external : memref<3xi8>
memref.global @external : memref<3xi8>
// CHECK: memref.global "private" @scratch : memref<8x8xf16, 3> = uninitialized
memref.global "private" @scratch : memref<8x8xf16, 3> = uninitialized
// CHECK: memref.global "private" constant @table : memref<3xi32> = dense<[4, 5, 6]> {alignment = 32 : i64}
memref.global "private" constant @table : memref<3xi32> = dense<[4, 5, 6]> {alignment = 32 : i64}
// CHECK: memref.global @scale : memref<f32> = dense<0xFF800000>
memref.global @scale : memref<f32> = dense<0xFF800000>

func.func @allocation(%n: index) {
  // CHECK: memref.alloc(%{{.*}}) {alignment = 64 : i64} : memref<?xf32>
  %a = memref.alloc(%n) {alignment = 64 : i64} : memref<?xf32>
  // CHECK: memref.alloc()[%{{.*}}] : memref<6xf32, strided<[1], offset: ?>>
  %b = memref.alloc()[%n] : memref<6xf32, strided<[1], offset: ?>>
  // CHECK: memref.realloc %{{.*}}(%{{.*}}) : memref<?xf32> to memref<?xf32>
  %c = memref.realloc %a(%n) : memref<?xf32> to memref<?xf32>
  // CHECK: memref.realloc %{{.*}} : memref<?xf32> to memref<9xf32>
  %d = memref.realloc %c : memref<?xf32> to memref<9xf32>
  // CHECK: memref.dealloc %{{.*}} : memref<9xf32>
  memref.dealloc %d : memref<9xf32>
  // CHECK: memref.get_global @table : memref<3xi32>
  %e = memref.get_global @table : memref<3xi32>
  // CHECK: memref.alloca_scope -> (index) {
  %f = memref.alloca_scope -> (index) {
    // CHECK: memref.alloca(%{{.*}}) : memref<2x?xi8, 5>
    %g = memref.alloca(%n) : memref<2x?xi8, 5>
    // CHECK: memref.alloca_scope.return %{{.*}} : index
    memref.alloca_scope.return %n : index
  }
  return
}

func.func @access(%m: memref<4x?xi32>, %u: memref<*xi32>, %tag: memref<1xi32>, %i: index) {
  // CHECK: memref.load %{{.*}}[%{{.*}}, %{{.*}}] {alignment = 8 : i64, nontemporal = true} : memref<4x?xi32>
  %a = memref.load %m[%i, %i] {alignment = 8 : i64, nontemporal = true} : memref<4x?xi32>
  // CHECK: memref.store %{{.*}}, %{{.*}}[%{{.*}}, %{{.*}}] : memref<4x?xi32>
  memref.store %a, %m[%i, %i] : memref<4x?xi32>
  // CHECK: memref.copy %{{.*}}, %{{.*}} : memref<4x?xi32> to memref<*xi32>
  memref.copy %m, %u : memref<4x?xi32> to memref<*xi32>
  // CHECK: memref.prefetch %{{.*}}[%{{.*}}, %{{.*}}], write, locality<2>, instr : memref<4x?xi32>
  memref.prefetch %m[%i, %i], write, locality<2>, instr : memref<4x?xi32>
  // CHECK: memref.atomic_rmw maxu %{{.*}}, %{{.*}}[%{{.*}}, %{{.*}}] : (i32, memref<4x?xi32>) -> i32
  %b = memref.atomic_rmw maxu %a, %m[%i, %i] : (i32, memref<4x?xi32>) -> i32
  // CHECK: memref.generic_atomic_rmw %{{.*}}[%{{.*}}, %{{.*}}] : memref<4x?xi32> {
  %c = memref.generic_atomic_rmw %m[%i, %i] : memref<4x?xi32> {
  ^bb0(%old: i32):
    // CHECK: memref.atomic_yield %{{.*}} : i32
    memref.atomic_yield %old : i32
  }
  // CHECK: memref.dma_start %{{.*}}[%{{.*}}, %{{.*}}], %{{.*}}[%{{.*}}], %{{.*}}, %{{.*}}[%{{.*}}], %{{.*}}, %{{.*}} : memref<4x?xi32>, memref<1xi32>, memref<1xi32>
  memref.dma_start %m[%i, %i], %tag[%i], %i, %tag[%i], %i, %i : memref<4x?xi32>, memref<1xi32>, memref<1xi32>
  // CHECK: memref.dma_wait %{{.*}}[%{{.*}}], %{{.*}} : memref<1xi32>
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  return
}

func.func @metadata(%m: memref<?xf32, 1>, %u: memref<*xf32>, %i: index) {
  // CHECK: memref.dim %{{.*}}, %{{.*}} : memref<*xf32>
  %a = memref.dim %u, %i : memref<*xf32>
  // CHECK: memref.rank %{{.*}} : memref<*xf32>
  %b = memref.rank %u : memref<*xf32>
  // CHECK: memref.extract_aligned_pointer_as_index %{{.*}} : memref<*xf32> -> index
  %c = memref.extract_aligned_pointer_as_index %u : memref<*xf32> -> index
  // CHECK: memref.extract_strided_metadata %{{.*}} : memref<?xf32, 1> -> memref<f32, 1>, index, index, index
  %d:4 = memref.extract_strided_metadata %m : memref<?xf32, 1> -> memref<f32, 1>, index, index, index
  // CHECK: memref.assume_alignment %{{.*}}, 16 : memref<?xf32, 1>
  %e = memref.assume_alignment %m, 16 : memref<?xf32, 1>
  // CHECK: memref.distinct_objects %{{.*}}, %{{.*}} : memref<?xf32, 1>, memref<?xf32, 1>
  %f:2 = memref.distinct_objects %m, %e : memref<?xf32, 1>, memref<?xf32, 1>
  return
}

func.func @views(%m: memref<6x8xf32>, %bytes: memref<?xi8>, %shape: memref<1xi32>, %i: index) {
  // CHECK: memref.cast %{{.*}} : memref<6x8xf32> to memref<?x8xf32, strided<[?, 1], offset: ?>>
  %a = memref.cast %m : memref<6x8xf32> to memref<?x8xf32, strided<[?, 1], offset: ?>>
  // CHECK: memref.memory_space_cast %{{.*}} : memref<6x8xf32> to memref<6x8xf32, 1>
  %b = memref.memory_space_cast %m : memref<6x8xf32> to memref<6x8xf32, 1>
  // CHECK: memref.reinterpret_cast %{{.*}} to offset: [%{{.*}}], sizes: [5], strides: [-2] : memref<6x8xf32> to memref<5xf32, strided<[-2], offset: ?>>
  %c = memref.reinterpret_cast %m to offset: [%i], sizes: [5], strides: [-2] : memref<6x8xf32> to memref<5xf32, strided<[-2], offset: ?>>
  // CHECK: memref.subview %{{.*}}[2, 1] [1, %{{.*}}] [1, 2] : memref<6x8xf32> to memref<?xf32, strided<[2], offset: 17>>
  %d = memref.subview %m[2, 1] [1, %i] [1, 2] : memref<6x8xf32> to memref<?xf32, strided<[2], offset: 17>>
  // CHECK: memref.view %{{.*}}[%{{.*}}][%{{.*}}] : memref<?xi8> to memref<?x2xf64>
  %e = memref.view %bytes[%i][%i] : memref<?xi8> to memref<?x2xf64>
  // CHECK: memref.reshape %{{.*}}(%{{.*}}) : (memref<6x8xf32>, memref<1xi32>) -> memref<?xf32>
  %f = memref.reshape %m(%shape) : (memref<6x8xf32>, memref<1xi32>) -> memref<?xf32>
  // CHECK: memref.transpose %{{.*}} (d0, d1) -> (d1, d0) : memref<6x8xf32> to memref<8x6xf32, strided<[1, 8]>>
  %g = memref.transpose %m (d0, d1) -> (d1, d0) : memref<6x8xf32> to memref<8x6xf32, strided<[1, 8]>>
  // CHECK: memref.collapse_shape %{{.*}} {{\[\[}}0, 1]] : memref<6x8xf32> into memref<48xf32>
  %h = memref.collapse_shape %m [[0, 1]] : memref<6x8xf32> into memref<48xf32>
  // CHECK: memref.expand_shape %{{.*}} {{\[\[}}0, 1]] output_shape [%{{.*}}, 3] : memref<?xf32> into memref<?x3xf32>
  %j = memref.expand_shape %f [[0, 1]] output_shape [%i, 3] : memref<?xf32> into memref<?x3xf32>
  return
}
