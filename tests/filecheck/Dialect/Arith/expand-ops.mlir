// RUN: xgpu-opt %s '--arith-expand=include-f8e8m0 include-f4e2m1' | FileCheck %s

// CHECK-LABEL: func.func @integers(
func.func @integers(%a: i32, %b: i32) -> i32 {
  // CHECK: arith.divsi
  // CHECK: arith.select
  %0 = arith.floordivsi %a, %b : i32
  // CHECK: arith.divui
  // CHECK: arith.select
  %1 = arith.ceildivui %0, %b : i32
  // CHECK: arith.cmpi ult
  // CHECK-NEXT: arith.select
  %2 = arith.minui %1, %a : i32
  return %2 : i32
}

// CHECK-LABEL: func.func @scaled(
func.func @scaled(%v: vector<4xf32>, %scale: vector<4xf32>) -> vector<4xf32> {
  // CHECK: arith.bitcast %{{.*}} : vector<4xi8> to vector<4xf8E8M0FNU>
  // CHECK: arith.divf
  // CHECK: arith.bitcast %{{.*}} : vector<4xi4> to vector<4xf4E2M1FN>
  %0 = arith.scaling_truncf %v, %scale : vector<4xf32>, vector<4xf32> to vector<4xf4E2M1FN>
  // CHECK: arith.bitcast %{{.*}} : vector<4xf4E2M1FN> to vector<4xi4>
  // CHECK: arith.mulf
  // CHECK: return
  %1 = arith.scaling_extf %0, %scale : vector<4xf4E2M1FN>, vector<4xf32> to vector<4xf32>
  return %1 : vector<4xf32>
}
