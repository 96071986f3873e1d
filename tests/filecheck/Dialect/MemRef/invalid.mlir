// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

func.func @f(%i: index) {
  // expected-error @+1 {{needs 0 sizes}}
  %a = memref.alloc(%i) : memref<4xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{needs 1 symbols}}
  %a = memref.alloca() : memref<4xf32, strided<[?]>>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{not a power of two}}
  %a = memref.alloc() {alignment = 12} : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{takes a size exactly when}}
  %a = memref.realloc %m : memref<4xf32> to memref<?xf32>
  return
}

// -----

// expected-error @+1 {{expected a memref with a static shape}}
memref.global @g : memref<?xf32>

// -----

// expected-error @+1 {{needs elements of up to 64 bits, or `uninitialized`}}
memref.global @g : memref<2xf32> = "text"

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{is no memref.global}}
  %a = memref.get_global @f : memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{needs 1 indices}}
  %a = memref.load %m[] : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32, %i: index) {
  // expected-error @+1 {{needs 0 indices}}
  memref.store %x, %m[%i] : memref<f32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %n: memref<5xf32>) {
  // expected-error @+1 {{same shape}}
  memref.copy %m, %n : memref<4xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error @+1 {{does not work on f32}}
  %a = memref.atomic_rmw addi %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @f(%m: memref<i32>) {
  // expected-error @+1 {{has side effects}}
  %a = memref.generic_atomic_rmw %m[] : memref<i32> { ^bb0(%old: i32): memref.store %old, %m[] : memref<i32> memref.atomic_yield %old : i32 }
  return
}

// -----

func.func @f(%m: memref<i32>, %x: i8) {
  // expected-error @+1 {{must yield the element's type}}
  %a = memref.generic_atomic_rmw %m[] : memref<i32> { ^bb0(%old: i32): memref.atomic_yield %x : i8 }
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{locality from 0 to 3}}
  memref.prefetch %m[], read, locality<4>, data : memref<f32>
  return
}

// -----

func.func @f(%m: memref<i32>, %i: index) {
  // expected-error @+1 {{needs both a stride}}
  memref.dma_start %m[], %m[], %i, %m[], %i : memref<i32>, memref<i32>, memref<i32>
  return
}

// -----

func.func @f(%m: memref<i32>, %i: index) {
  // expected-error @+1 {{needs 0 indices}}
  memref.dma_wait %m[%i], %i : memref<i32>
  return
}

// -----

func.func @f(%m: memref<f32>, %i: index) {
  // expected-error @+1 {{has dimensions}}
  %a = memref.dim %m, %i : memref<f32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{a size and a stride for each}}
  %a:2 = memref.extract_strided_metadata %m : memref<4xf32> -> memref<f32>, index
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{not a power of two}}
  %a = memref.assume_alignment %m, 3 : memref<f32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{at least one operand}}
  "memref.distinct_objects"() : () -> ()
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{cannot change a stride}}
  %a = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  // expected-error @+1 {{ranked source or result}}
  %a = memref.cast %m : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{nothing but the memory space}}
  %a = memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{has offset 0 in its type, but is given 1}}
  %a = memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{must give memref<2xf32, strided<[1], offset: 1>>}}
  %a = memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{reaches index 4}}
  %a = memref.subview %m[0] [3] [2] : memref<4xf32> to memref<3xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{needs 2 offsets}}
  %a = memref.subview %m[0] [3] [1] : memref<4x4xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<64xi8>, %i: index) {
  // expected-error @+1 {{needs 1 sizes}}
  %a = memref.view %m[%i][] : memref<64xi8> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %s: memref<1xi32>) {
  // expected-error @+1 {{shape of length 2}}
  %a = memref.reshape %m(%s) : (memref<4xf32>, memref<1xi32>) -> memref<?x?xf32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  // expected-error @+1 {{must give memref<4x2xf32, strided<[1, 4]>>}}
  %a = memref.transpose %m (i, j) -> (j, i) : memref<2x4xf32> to memref<4x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32, strided<[5, 1]>>) {
  // expected-error @+1 {{which have gaps}}
  %a = memref.collapse_shape %m [[0, 1]] : memref<2x4xf32, strided<[5, 1]>> into memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{do not multiply up}}
  %a = memref.expand_shape %m [[0, 1]] output_shape [3, 3] : memref<8xf32> into memref<3x3xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{output shape that differs}}
  %a = memref.expand_shape %m [[0, 1]] output_shape [4, 2] : memref<8xf32> into memref<2x4xf32>
  return
}

// -----

// expected-error @+1 {{as many dimensions as the memref}}
func.func private @f(memref<2x2xf32, strided<[1]>>)

// -----

// expected-error @+1 {{no dense elements of type vector<2xf32>}}
memref.global @g : memref<vector<2xf32>> = dense<1.0>

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4xi32>) {
  // expected-error@+1 {{cannot change the element type}}
  memref.copy %a, %b : memref<4xf32> to memref<4xi32>
  return
}

// -----

func.func @f(%a: memref<f32>, %x: f32) {
  // expected-error@+1 {{needs the element as its region's argument}}
  %0 = "memref.generic_atomic_rmw"(%a) ({
  ^bb0(%old: i32):
    memref.atomic_yield %x : f32
  }) : (memref<f32>) -> f32
  return
}

// -----

func.func @f(%a: memref<2x2xf32>) {
  // expected-error@+1 {{needs one-dimensional memrefs}}
  %0 = memref.realloc %a : memref<2x2xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<2xf32, strided<[2]>>) {
  // expected-error@+1 {{needs identity layouts}}
  %0 = memref.realloc %a : memref<2xf32, strided<[2]>> to memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<2xf32, 1>) {
  // expected-error@+1 {{cannot change the memory space}}
  %0 = memref.realloc %a : memref<2xf32, 1> to memref<4xf32>
  return
}

// -----

// expected-error@+1 {{needs a static shape}}
"memref.global"() <{sym_name = "g", type = memref<?xf32>}> : () -> ()

// -----

// expected-error@+1 {{must be public, private or nested}}
memref.global "hidden" @g : memref<2xf32>

// -----

// expected-error@+1 {{has an initial value of type tensor<3xi32> for memref<2xi32>}}
"memref.global"() <{sym_name = "g", type = memref<2xi32>, initial_value = dense<1> : tensor<3xi32>}> : () -> ()

// -----

memref.global @g : memref<2xf32>
func.func @f() {
  // expected-error@+1 {{gives memref<3xf32>, but the global is memref<2xf32>}}
  %0 = memref.get_global @g : memref<3xf32>
  return
}

// -----

func.func @f(%a: memref<f32>, %i: index) {
  // expected-error@+1 {{needs a source, a target and a tag}}
  "memref.dma_start"(%a, %a, %i, %i, %i) : (memref<f32>, memref<f32>, index, index, index) -> ()
  return
}

// -----

func.func @f(%a: memref<2xf32>, %i: index, %t: memref<2xi32>) {
  // expected-error@+1 {{needs an index for each dimension}}
  "memref.dma_start"(%a, %a, %i, %t, %i, %i) : (memref<2xf32>, memref<2xf32>, index, memref<2xi32>, index, index) -> ()
  return
}

// -----

func.func @f(%a: memref<f32>, %x: f32, %t: memref<i32>) {
  // expected-error@+1 {{cannot take f32 there}}
  "memref.dma_start"(%a, %a, %x, %t) : (memref<f32>, memref<f32>, f32, memref<i32>) -> ()
  return
}

// -----

func.func @f(%a: memref<f32>) {
  // expected-error@+1 {{gives a base buffer of type memref<f32>}}
  %0:2 = memref.extract_strided_metadata %a : memref<f32> -> memref<i8>, index
  return
}

// -----

func.func @f(%a: memref<2x3xf32>) {
  // expected-error@+1 {{needs a group for each collapsed dimension}}
  %0 = memref.collapse_shape %a [[0, 1]] : memref<2x3xf32> into memref<2x3xf32>
  return
}

// -----

func.func @f(%a: memref<2x3xf32>) {
  // expected-error@+1 {{must list each expanded dimension once, in order}}
  %0 = memref.collapse_shape %a [[1, 0]] : memref<2x3xf32> into memref<6xf32>
  return
}

// -----

func.func @f(%a: memref<2x1xf32>) {
  // expected-error@+1 {{needs sizes of 1 opposite a memref of rank 0}}
  %0 = memref.collapse_shape %a [] : memref<2x1xf32> into memref<f32>
  return
}

// -----

func.func @f(%a: memref<2x3xf32>) {
  // expected-error@+1 {{must keep the identity layout}}
  %0 = memref.collapse_shape %a [[0, 1]] : memref<2x3xf32> into memref<6xf32, strided<[2]>>
  return
}

// -----

func.func @f(%a: memref<2x3xf32, strided<[6, 2]>>) {
  // expected-error@+1 {{must give memref<6xf32, strided<[2]>>}}
  %0 = memref.collapse_shape %a [[0, 1]] : memref<2x3xf32, strided<[6, 2]>> into memref<6xf32, strided<[1]>>
  return
}

// -----

func.func @f(%a: memref<2xf32>) {
  // expected-error@+1 {{cannot change the shape}}
  %0 = memref.cast %a : memref<2xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%a: memref<2xf32, strided<[1], offset: 1>>) {
  // expected-error@+1 {{cannot change the offset}}
  %0 = memref.cast %a : memref<2xf32, strided<[1], offset: 1>> to memref<2xf32, strided<[1], offset: 2>>
  return
}

// -----

func.func @f(%a: memref<2x8xi8>, %i: index) {
  // expected-error@+1 {{needs a one-dimensional source}}
  %0 = memref.view %a[%i][] : memref<2x8xi8> to memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>, %s: memref<1xf32>) {
  // expected-error@+1 {{needs a one-dimensional memref of integers as the shape}}
  %0 = memref.reshape %a(%s) : (memref<4xf32>, memref<1xf32>) -> memref<?xf32>
  return
}

// -----

func.func @f(%a: memref<2x2xf32>) {
  // expected-error@+1 {{needs a permutation}}
  %0 = memref.transpose %a (i, j) -> (i, i) : memref<2x2xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error@+1 {{cannot have a negative offset or size}}
  %0 = memref.subview %a[-1] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: -1>>
  return
}

// -----

func.func @f(%a: memref<4xf32, affine_map<(d0) -> (d0 mod 2)>>) {
  // expected-error@+1 {{needs a strided layout, which memref<4xf32, affine_map<(d0) -> ((d0 mod 2))>> does not have}}
  %0 = memref.subview %a[0] [2] [1] : memref<4xf32, affine_map<(i) -> (i mod 2)>> to memref<2xf32>
  return
}

// -----

func.func @f(%a: memref<2xf32>) {
  // expected-error@+1 {{cannot change the element type}}
  %0 = memref.realloc %a : memref<2xf32> to memref<4xi8>
  return
}

// -----

func.func @f(%a: memref<2xf32>) {
  // expected-error@+1 {{cannot change the element type}}
  %0 = memref.cast %a : memref<2xf32> to memref<2xi32>
  return
}

// -----

func.func @f(%a: memref<2xf32>) {
  // expected-error@+1 {{cannot change the memory space}}
  %0 = memref.cast %a : memref<2xf32> to memref<2xf32, 3>
  return
}

// -----

func.func @f(%a: memref<16xi8, strided<[2]>>, %i: index) {
  // expected-error@+1 {{needs identity layouts}}
  %0 = memref.view %a[%i][] : memref<16xi8, strided<[2]>> to memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<16xi8, 3>, %i: index) {
  // expected-error@+1 {{cannot change the memory space}}
  %0 = memref.view %a[%i][] : memref<16xi8, 3> to memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>, %s: memref<1xindex>) {
  // expected-error@+1 {{cannot change the element type}}
  %0 = memref.reshape %a(%s) : (memref<4xf32>, memref<1xindex>) -> memref<?xi32>
  return
}

// -----

func.func @f(%a: memref<4xf32, strided<[2]>>, %s: memref<1xindex>) {
  // expected-error@+1 {{needs identity layouts}}
  %0 = memref.reshape %a(%s) : (memref<4xf32, strided<[2]>>, memref<1xindex>) -> memref<?xf32>
  return
}

// -----

func.func @f(%a: memref<*xf32>) {
  // expected-error@+1 {{needs a ranked source}}
  %0 = memref.subview %a[0] [2] [1] : memref<*xf32> to memref<2xf32>
  return
}
