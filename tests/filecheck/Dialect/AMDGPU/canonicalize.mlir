// RUN: xgpu-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @past_the_end(
// CHECK: %[[ZERO:.*]] = arith.constant 0 : i16
// CHECK-NOT: raw_buffer_store
// CHECK: %[[LAST:.*]] = amdgpu.raw_buffer_load {indexOffset = 2 : i32}
// CHECK: %[[UNCHECKED:.*]] = amdgpu.raw_buffer_load {boundsCheck = false,
// CHECK: return %[[LAST]], %[[ZERO]], %[[UNCHECKED]]
func.func @past_the_end(%m: memref<3x5xi16>, %x: i16) -> (i16, i16, i16) {
  %i = arith.constant 2 : i32
  amdgpu.raw_buffer_store {indexOffset = 3 : i32} %x -> %m[%i, %i] : i16 -> memref<3x5xi16>, i32, i32
  %0 = amdgpu.raw_buffer_load {indexOffset = 2 : i32} %m[%i, %i] : memref<3x5xi16>, i32, i32 -> i16
  %1 = amdgpu.raw_buffer_load {indexOffset = 3 : i32} %m[%i, %i] : memref<3x5xi16>, i32, i32 -> i16
  %2 = amdgpu.raw_buffer_load {boundsCheck = false, indexOffset = 3 : i32} %m[%i, %i] : memref<3x5xi16>, i32, i32 -> i16
  return %0, %1, %2 : i16, i16, i16
}

// CHECK-LABEL: @waits(
// CHECK-NEXT: amdgpu.memory_counter_wait load(2) ds(0) exp(6)
// CHECK-NEXT: amdgpu.lds_barrier
// CHECK-NEXT: return
func.func @waits() {
  amdgpu.memory_counter_wait load(2) ds(5)
  amdgpu.memory_counter_wait load(7) ds(0) exp(6)
  amdgpu.lds_barrier
  amdgpu.lds_barrier
  return
}

// CHECK-LABEL: @scales(
// CHECK: vector.shape_cast %arg2 : vector<2x5xf8E8M0FNU> to vector<10xf8E8M0FNU>
// CHECK: %[[A:.*]] = vector.extract_strided_slice {{.*}}offsets = [4], sizes = [4]
// CHECK: %[[B:.*]] = vector.extract_strided_slice {{.*}}offsets = [6], sizes = [4]
// CHECK: amdgpu.scaled_mfma 16x16x128 (%[[A]][1] * %arg0) * (%[[B]][3] * %arg0)
func.func @scales(%x: vector<32xf4E2M1FN>, %sum: vector<4xf32>, %all: vector<2x5xf8E8M0FNU>,
                  %blank: vector<4xf8E8M0FNU>) -> vector<4xf32> {
  %fifth = vector.extract %all[1, 0] : f8E8M0FNU from vector<2x5xf8E8M0FNU>
  %last = vector.extract %all[1, 4] : f8E8M0FNU from vector<2x5xf8E8M0FNU>
  %a = vector.insert %fifth, %blank[0] : f8E8M0FNU into vector<4xf8E8M0FNU>
  %b = vector.insert %last, %blank[0] : f8E8M0FNU into vector<4xf8E8M0FNU>
  %0 = amdgpu.scaled_mfma 16x16x128 (%a[0] * %x) * (%b[0] * %x) + %sum : vector<4xf8E8M0FNU>, vector<32xf4E2M1FN>, vector<4xf8E8M0FNU>, vector<32xf4E2M1FN>, vector<4xf32>
  return %0 : vector<4xf32>
}
