// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

func.func @bad(%m: memref<64xf16>, %i: index) {
  // expected-error @+1 {{in workgroup memory}}
  %0 = nvgpu.ldmatrix %m[%i] {numTiles = 1 : i32, transpose = false} : memref<64xf16> -> vector<1x2xf16>
  return
}

// -----
func.func @bad(%m: memref<64xf16, 3>, %i: index) {
  // expected-error @+1 {{cannot load bf16}}
  %0 = nvgpu.ldmatrix %m[%i] {numTiles = 1 : i32, transpose = false} : memref<64xf16, 3> -> vector<1x2xbf16>
  return
}

// -----
func.func @bad(%m: memref<64xf64, 3>, %i: index) {
  // expected-error @+1 {{at most 32 bits}}
  %0 = nvgpu.ldmatrix %m[%i] {numTiles = 1 : i32, transpose = false} : memref<64xf64, 3> -> vector<1x1xf64>
  return
}

// -----
func.func @bad(%m: memref<64xi8, 3>, %i: index) {
  // expected-error @+1 {{transposes elements of 16 bits}}
  %0 = nvgpu.ldmatrix %m[%i] {numTiles = 1 : i32, transpose = true} : memref<64xi8, 3> -> vector<1x4xi8>
  return
}

// -----
func.func @bad(%m: memref<64xi8, 3>, %i: index) {
  // expected-error @+1 {{gives vector<2x4xi8>}}
  %0 = nvgpu.ldmatrix %m[%i] {numTiles = 2 : i32, transpose = false} : memref<64xi8, 3> -> vector<1x4xi8>
  return
}

// -----
func.func @bad(%a: vector<2x2xf16>, %b: vector<1x2xbf16>, %c: vector<2x2xf32>) {
  // expected-error @+1 {{cannot multiply f16 by bf16}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8]}
      : (vector<2x2xf16>, vector<1x2xbf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}

// -----
func.func @bad(%a: vector<2x2xi16>, %b: vector<1x2xi16>, %c: vector<2x2xi32>) {
  // expected-error @+1 {{cannot multiply i16}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8]}
      : (vector<2x2xi16>, vector<1x2xi16>, vector<2x2xi32>) -> vector<2x2xi32>
  return
}

// -----
func.func @bad(%a: vector<2x2xf16>, %b: vector<1x2xf16>, %c: vector<2x2xf32>) {
  // expected-error @+1 {{only for f32}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8], tf32Enabled}
      : (vector<2x2xf16>, vector<1x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}

// -----
func.func @bad(%a: vector<1x4xf16>, %b: vector<1x2xf16>, %c: vector<2x2xf32>) {
  // expected-error @+1 {{needs 2x2 elements of A}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8]}
      : (vector<1x4xf16>, vector<1x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}

// -----
func.func @bad(%a: vector<2x2xf16>, %b: vector<2x2xf16>, %c: vector<2x2xf32>) {
  // expected-error @+1 {{needs 1x2 elements of B}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8]}
      : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}

// -----
func.func @bad(%a: vector<2x2xf16>, %b: vector<1x2xf16>, %c: vector<4xf32>) {
  // expected-error @+1 {{needs 2x2 elements of C}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8]}
      : (vector<2x2xf16>, vector<1x2xf16>, vector<4xf32>) -> vector<4xf32>
  return
}

// -----
func.func @bad(%a: vector<2x2xf16>, %b: vector<1x2xf16>, %c: vector<2x2xf32>) {
  // expected-error @+1 {{has no shape}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 7]}
      : (vector<2x2xf16>, vector<1x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}

// -----
func.func @bad(%a: vector<4x2xf16>, %b: vector<2x2xf16>, %c: vector<2x2xf32>, %m: vector<2xi16>) {
  // expected-error @+1 {{needs 2x2 elements of A}}
  %0 = nvgpu.mma.sp.sync(%a, %b, %c) metadata(%m) {mmaShape = [16, 8, 16]}
      : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}

// -----
func.func @bad(%a: vector<2x2xf16>, %b: vector<2x2xf16>, %c: vector<2x2xf32>, %m: vector<2xi16>) {
  // expected-error @+1 {{0 or 1, not 2}}
  %0 = nvgpu.mma.sp.sync(%a, %b, %c) metadata(%m) {mmaShape = [16, 8, 16], sparsitySelector = 2 : i32}
      : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}

// -----
func.func @bad(%a: vector<1x1xf64>, %b: vector<2x1xf64>, %c: vector<1x2xf64>, %m: vector<2xi16>) {
  // expected-error @+1 {{cannot multiply f64}}
  %0 = nvgpu.mma.sp.sync(%a, %b, %c) metadata(%m) {mmaShape = [8, 8, 8]}
      : (vector<1x1xf64>, vector<2x1xf64>, vector<1x2xf64>) -> vector<1x2xf64>
  return
}

// -----
func.func @bad(%s: memref<8xf32>, %d: memref<8xf32>, %i: index) {
  // expected-error @+1 {{destination in workgroup memory}}
  %0 = nvgpu.device_async_copy %s[%i], %d[%i], 1 : memref<8xf32> to memref<8xf32>
  return
}

// -----
func.func @bad(%s: memref<8xf32, strided<[2]>>, %d: memref<8xf32, 3>, %i: index) {
  // expected-error @+1 {{innermost stride of 1}}
  %0 = nvgpu.device_async_copy %s[%i], %d[%i], 1 : memref<8xf32, strided<[2]>> to memref<8xf32, 3>
  return
}

// -----
func.func @bad(%s: memref<8xi32>, %d: memref<8xf32, 3>, %i: index) {
  // expected-error @+1 {{cannot copy i32 to f32}}
  %0 = nvgpu.device_async_copy %s[%i], %d[%i], 1 : memref<8xi32> to memref<8xf32, 3>
  return
}

// -----
func.func @bad(%s: memref<8xf32>, %d: memref<8xf32, 3>, %i: index) {
  // expected-error @+1 {{needs 1 indices}}
  %0 = nvgpu.device_async_copy %s[%i, %i], %d[%i], 1 : memref<8xf32> to memref<8xf32, 3>
  return
}

// -----
func.func @bad(%s: memref<8xf32>, %d: memref<8xf32, 3>, %i: index) {
  // expected-error @+1 {{4, 8 or 16 bytes, not 12}}
  %0 = nvgpu.device_async_copy %s[%i], %d[%i], 3 : memref<8xf32> to memref<8xf32, 3>
  return
}

// -----
func.func @bad(%s: memref<8xf32>, %d: memref<8xf32, 3>, %i: index) {
  // expected-error @+1 {{16 bytes with 'bypassL1', not 8}}
  %0 = nvgpu.device_async_copy %s[%i], %d[%i], 2 {bypassL1} : memref<8xf32> to memref<8xf32, 3>
  return
}

// -----
!map = !nvgpu.tensormap.descriptor<tensor = memref<8x8xf32>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @bad(%m: !map, %s: memref<8x8xf32, 3>, %i: index) {
  // expected-error @+1 {{box in workgroup memory}}
  nvgpu.tma.async.store %s to %m[%i, %i] : memref<8x8xf32, 3> -> !map
  return
}

// -----
!map = !nvgpu.tensormap.descriptor<tensor = memref<8x8xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @bad(%m: !map, %s: memref<8x8xf32>, %i: index) {
  // expected-error @+1 {{memref in workgroup memory}}
  nvgpu.tma.async.store %s to %m[%i, %i] : memref<8x8xf32> -> !map
  return
}

// -----
!map = !nvgpu.tensormap.descriptor<tensor = memref<8x8xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @bad(%m: !map, %s: memref<8x4xf32, 3>, %i: index) {
  // expected-error @+1 {{does not match}}
  nvgpu.tma.async.store %s to %m[%i, %i] : memref<8x4xf32, 3> -> !map
  return
}

// -----
!map = !nvgpu.tensormap.descriptor<tensor = memref<8x8xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @bad(%m: !map, %s: memref<8x8xf32, 3>, %i: index) {
  // expected-error @+1 {{needs 2 coordinates}}
  nvgpu.tma.async.store %s to %m[%i] : memref<8x8xf32, 3> -> !map
  return
}

// -----
!map = !nvgpu.tensormap.descriptor<tensor = memref<8x8xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = interleave_16b>
func.func @bad(%m: !map, %s: memref<8x8xf32, 3>, %i: index) {
  // expected-error @+1 {{interleaves}}
  nvgpu.tma.async.store %s to %m[%i, %i] : memref<8x8xf32, 3> -> !map
  return
}

// -----
!map = !nvgpu.tensormap.descriptor<tensor = memref<8x8xf32, 3>, swizzle = swizzle_64b, l2promo = none, oob = zero, interleave = none>
func.func @bad(%m: !map, %s: memref<8x8xf32, 3>, %i: index) {
  // expected-error @+1 {{rows of 64 bytes for swizzle_64b, not 32}}
  nvgpu.tma.async.store %s to %m[%i, %i] : memref<8x8xf32, 3> -> !map
  return
}

// -----
!map = !nvgpu.tensormap.descriptor<tensor = memref<8x2xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @bad(%m: !map, %s: memref<8x2xf32, 3>, %i: index) {
  // expected-error @+1 {{multiple of 16 bytes, not 8}}
  nvgpu.tma.async.store %s to %m[%i, %i] : memref<8x2xf32, 3> -> !map
  return
}

// -----
!map = !nvgpu.tensormap.descriptor<tensor = memref<300x4xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @bad(%m: !map, %s: memref<300x4xf32, 3>, %i: index) {
  // expected-error @+1 {{each at most 256}}
  nvgpu.tma.async.store %s to %m[%i, %i] : memref<300x4xf32, 3> -> !map
  return
}

// -----
!map = !nvgpu.tensormap.descriptor<tensor = memref<8x8xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @bad(%t: memref<*xf32>, %i: index) {
  // expected-error @+1 {{at most 5}}
  %0 = nvgpu.tma.create.descriptor %t box[%i, %i, %i, %i, %i, %i] : memref<*xf32> -> !map
  return
}

// -----
!map = !nvgpu.tensormap.descriptor<tensor = memref<8x8xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @bad(%m: !map, %s: memref<8x8xf32, 3>) {
  // expected-error @+1 {{needs swizzle_128b}}
  %0 = nvgpu.warpgroup.generate.descriptor %s, %m : memref<8x8xf32, 3>, !map -> <tensor = memref<8x8xf32, 3>>
  return
}

// -----
func.func @bad() {
  // expected-error @+1 {{multiple of 64 rows}}
  %0 = nvgpu.warpgroup.mma.init.accumulator -> <fragmented = vector<32x8xf32>>
  return
}

// -----
!a = !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>
!b = !nvgpu.warpgroup.descriptor<tensor = memref<16x264xf16, 3>>
!c = !nvgpu.warpgroup.accumulator<fragmented = vector<64x264xf32>>
func.func @bad(%a: !a, %b: !b, %c: !c) {
  // expected-error @+1 {{at most 256}}
  %0 = nvgpu.warpgroup.mma %a, %b, %c : !a, !b, !c -> !c
  return
}

// -----
!a = !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>
!b = !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>
!c = !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
func.func @bad(%a: !a, %b: !b, %c: !c) {
  // expected-error @+1 {{cannot multiply}}
  %0 = nvgpu.warpgroup.mma %a, %b, %c : !a, !b, !c -> !c
  return
}

// -----
!a = !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>
!b = !nvgpu.warpgroup.descriptor<tensor = memref<16x8xbf16, 3>>
!c = !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
func.func @bad(%a: !a, %b: !b, %c: !c) {
  // expected-error @+1 {{cannot multiply}}
  %0 = nvgpu.warpgroup.mma %a, %b, %c : !a, !b, !c -> !c
  return
}

// -----
!a = !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>
!b = !nvgpu.warpgroup.descriptor<tensor = memref<16x8xf16, 3>>
!c = !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
func.func @bad(%a: !a, %b: !b, %c: !c) {
  // expected-error @+1 {{transposes A only if}}
  %0 = nvgpu.warpgroup.mma %a, %b, %c {transposeA} : !a, !b, !c -> !c
  return
}

// -----
!c = !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf16>>
func.func @bad(%c: !c, %m: memref<64x8xf16>) {
  // expected-error @+1 {{stores only f32}}
  nvgpu.warpgroup.mma.store %c, %m : !c to memref<64x8xf16>
  return
}

// -----
!c = !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
func.func @bad(%c: !c, %m: memref<64x16xf32>) {
  // expected-error @+1 {{cannot store}}
  nvgpu.warpgroup.mma.store %c, %m : !c to memref<64x16xf32>
  return
}

// -----
func.func @bad(%v: vector<4xf32>) {
  // expected-error @+1 {{has only the form}}
  %0 = nvgpu.rcp %v {rounding = rn, ftz} : vector<4xf32>
  return
}

// -----
func.func @bad(%v: vector<4xf16>) {
  // expected-error @+1 {{vector of f32}}
  %0 = nvgpu.rcp %v {rounding = approx, ftz} : vector<4xf16>
  return
}
