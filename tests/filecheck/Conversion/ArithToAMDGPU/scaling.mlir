// RUN: xgpu-opt %s '--convert-arith-to-amdgpu=chipset=gfx950 allow-packed-f16-round-to-zero' | FileCheck %s

// CHECK-LABEL: @halves(
// CHECK: %[[NONE:.*]] = llvm.mlir.poison : f32
// CHECK: rocdl.cvt.pkrtz
// CHECK: %[[LAST:.*]] = vector.extract %arg0[2]
// CHECK-NEXT: rocdl.cvt.pkrtz %[[LAST]], %[[NONE]]
func.func @halves(%x: vector<3xf32>) -> vector<3xf16> {
  %0 = arith.truncf %x : vector<3xf32> to vector<3xf16>
  return %0 : vector<3xf16>
}

// CHECK-LABEL: @one(
// CHECK-NEXT: %[[SCALE:.*]] = arith.extf %arg1 : f8E8M0FNU to f32
// CHECK-NEXT: %[[SINGLE:.*]] = vector.broadcast %arg0
// CHECK-NEXT: %[[PACKED:.*]] = amdgpu.packed_scaled_trunc %[[SINGLE]] into undef[0], %[[SCALE]]
// CHECK-NEXT: vector.extract %[[PACKED]][0] : f4E2M1FN from vector<8xf4E2M1FN>
func.func @one(%x: bf16, %scale: f8E8M0FNU) -> f4E2M1FN {
  %0 = arith.scaling_truncf %x, %scale : bf16, f8E8M0FNU to f4E2M1FN
  return %0 : f4E2M1FN
}

// CHECK-LABEL: @a_scale_for_each_row(
// CHECK: %[[FIRST:.*]] = vector.extract %{{.*}}[0, 0] : f32
// CHECK-NEXT: amdgpu.scaled_ext_packed %{{.*}}[0], %[[FIRST]] : vector<4xf8E4M3FN> to vector<2xf32>
// CHECK: amdgpu.scaled_ext_packed %{{.*}}[1], %[[FIRST]]
// CHECK: %[[SECOND:.*]] = vector.extract %{{.*}}[1, 0] : f32
// CHECK-COUNT-2: amdgpu.scaled_ext_packed %{{.*}}, %[[SECOND]]
// CHECK-NOT: amdgpu
// CHECK: return
func.func @a_scale_for_each_row(%x: vector<2x4xf8E4M3FN>, %s: vector<2x1xf8E8M0FNU>) -> vector<2x4xf32> {
  %all = vector.broadcast %s : vector<2x1xf8E8M0FNU> to vector<2x4xf8E8M0FNU>
  %0 = arith.scaling_extf %x, %all : vector<2x4xf8E4M3FN>, vector<2x4xf8E8M0FNU> to vector<2x4xf32>
  return %0 : vector<2x4xf32>
}

// CHECK-LABEL: @one_scale(
// CHECK: %[[LOW:.*]] = amdgpu.packed_scaled_trunc %{{.*}} into %{{.*}}[0]
// CHECK: %[[BOTH:.*]] = amdgpu.packed_scaled_trunc %{{.*}} into %[[LOW]][1]
// CHECK-NEXT: return %[[BOTH]]
func.func @one_scale(%x: vector<4xf32>, %s: f8E8M0FNU) -> vector<4xf8E5M2> {
  %all = vector.broadcast %s : f8E8M0FNU to vector<4xf8E8M0FNU>
  %0 = arith.scaling_truncf %x, %all : vector<4xf32>, vector<4xf8E8M0FNU> to vector<4xf8E5M2>
  return %0 : vector<4xf8E5M2>
}
