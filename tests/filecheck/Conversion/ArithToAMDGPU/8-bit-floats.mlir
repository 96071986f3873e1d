// RUN: xgpu-opt %s --convert-arith-to-amdgpu=chipset=gfx1200 | FileCheck %s --check-prefixes=CHECK,OCP
// RUN: xgpu-opt %s '--convert-arith-to-amdgpu=chipset=gfx942 saturate-fp8-truncf' | FileCheck %s --check-prefixes=CHECK,FNUZ

// CHECK-LABEL: @widen(
// OCP: %[[ROW:.*]] = vector.shape_cast %arg0 : vector<5x1xf8E5M2> to vector<5xf8E5M2>
// OCP-NEXT: %[[FOUR:.*]] = vector.extract_strided_slice %[[ROW]] {offsets = [0], sizes = [4]
// OCP-NEXT: amdgpu.ext_packed_fp8 %[[FOUR]][0] : vector<4xf8E5M2> to vector<2xf32>
// OCP-NEXT: arith.truncf {{.*}} to vector<2xbf16>
// OCP: amdgpu.ext_packed_fp8 %[[FOUR]][1]
// OCP: amdgpu.ext_packed_fp8 %{{.*}}[0] : vector<1xf8E5M2> to f32
// OCP: vector.insert %{{.*}} [4] : bf16 into vector<5xbf16>
// FNUZ-NEXT: arith.extf %arg0
func.func @widen(%x: vector<5x1xf8E5M2>) -> vector<5x1xbf16> {
  %0 = arith.extf %x : vector<5x1xf8E5M2> to vector<5x1xbf16>
  return %0 : vector<5x1xbf16>
}

// CHECK-LABEL: @narrow(
// OCP-NEXT: arith.truncf %arg0
// FNUZ-DAG: %[[HIGH:.*]] = arith.constant dense<2.400000e+02> : vector<3xf32>
// FNUZ-DAG: %[[LOW:.*]] = arith.constant dense<-2.400000e+02> : vector<3xf32>
// FNUZ: %[[ABOVE:.*]] = arith.maximumf %arg0, %[[LOW]]
// FNUZ-NEXT: %[[WITHIN:.*]] = arith.minimumf %[[ABOVE]], %[[HIGH]]
// FNUZ-NEXT: %[[KEPT:.*]] = arith.select %{{.*}}, %arg0, %[[WITHIN]]
// FNUZ: %[[TWO:.*]] = amdgpu.packed_trunc_2xfp8 %{{.*}}, %{{.*}} into undef[word 0]
// FNUZ-NEXT: %[[THIRD:.*]] = vector.extract %[[KEPT]][2]
// FNUZ-NEXT: %[[ALL:.*]] = amdgpu.packed_trunc_2xfp8 %[[THIRD]], undef into %[[TWO]][word 1]
// FNUZ-NEXT: vector.extract_strided_slice %[[ALL]] {offsets = [0], sizes = [3]
func.func @narrow(%x: vector<3xf32>) -> vector<3xf8E4M3FNUZ> {
  %0 = arith.truncf %x : vector<3xf32> to vector<3xf8E4M3FNUZ>
  return %0 : vector<3xf8E4M3FNUZ>
}

// The instruction rounds to nearest.
// CHECK-LABEL: @rounded(
// CHECK-NEXT: arith.truncf %arg0 upward
func.func @rounded(%x: f32) -> f8E4M3FN {
  %0 = arith.truncf %x upward : f32 to f8E4M3FN
  return %0 : f8E4M3FN
}
