// RUN: xgpu-opt %s '--convert-arith-to-amdgpu=chipset=gfx950 allow-packed-f16-round-to-zero' | FileCheck %s
// MLIR gives invalid IR or crashes for these, or converts with the wrong scale or rounding.
// UNSUPPORTED: mlir-oracle

// CHECK-LABEL: @shapes(
// CHECK: vector.insert %{{.*}} [] : f8E5M2 into vector<f8E5M2>
// CHECK-COUNT-2: rocdl.cvt.pkrtz
// CHECK: vector.shape_cast %{{.*}} : vector<4xf16> to vector<2x2xf16>
func.func @shapes(%x: vector<f32>, %y: vector<2x2xf32>) -> (vector<f8E5M2>, vector<2x2xf16>) {
  %0 = arith.truncf %x : vector<f32> to vector<f8E5M2>
  %1 = arith.truncf %y : vector<2x2xf32> to vector<2x2xf16>
  return %0, %1 : vector<f8E5M2>, vector<2x2xf16>
}

// CHECK-LABEL: @upward(
// CHECK-NEXT: arith.truncf %arg0 upward
func.func @upward(%x: f32) -> f16 {
  %0 = arith.truncf %x upward : f32 to f16
  return %0 : f16
}

// The scales are a, a, b, b.
// CHECK-LABEL: @runs(
// CHECK: vector.extract %{{.*}}[0] : f32
// CHECK-NOT: vector.extract %{{.*}}[1] : f32
// CHECK: vector.extract %{{.*}}[2] : f32
func.func @runs(%x: vector<4xf8E5M2>, %s: vector<2x1xf32>) -> vector<4xf32> {
  %rows = vector.broadcast %s : vector<2x1xf32> to vector<2x2xf32>
  %all = vector.shape_cast %rows : vector<2x2xf32> to vector<4xf32>
  %0 = arith.scaling_extf %x, %all : vector<4xf8E5M2>, vector<4xf32> to vector<4xf32>
  return %0 : vector<4xf32>
}

// The scales are a, b, a, b.
// CHECK-LABEL: @alternating(
// CHECK: vector.extract %{{.*}}[0] : f32
// CHECK: vector.extract %{{.*}}[1] : f32
// CHECK: vector.extract %{{.*}}[2] : f32
// CHECK: vector.extract %{{.*}}[3] : f32
func.func @alternating(%x: vector<4xf8E5M2>, %s: vector<2xf32>) -> vector<4xf32> {
  %rows = vector.broadcast %s : vector<2xf32> to vector<2x2xf32>
  %all = vector.shape_cast %rows : vector<2x2xf32> to vector<4xf32>
  %0 = arith.scaling_extf %x, %all : vector<4xf8E5M2>, vector<4xf32> to vector<4xf32>
  return %0 : vector<4xf32>
}
