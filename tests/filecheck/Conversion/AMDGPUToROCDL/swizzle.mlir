// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx950 | FileCheck %s

// CHECK-LABEL: @swizzles(
func.func @swizzles(%f16: f16, %v4f16: vector<4xf16>) {
  // CHECK: llvm.zext
  // CHECK: %[[PATTERN:.*]] = llvm.mlir.constant(4161 : i32)
  // CHECK: rocdl.ds_swizzle %{{.*}}, %[[PATTERN]]
  // CHECK: llvm.trunc
  %0 = amdgpu.swizzle_bitmode %f16 1 2 4 : f16
  // CHECK: vector<4xf16> to vector<2xi32>
  // CHECK-COUNT-2: rocdl.ds_swizzle
  // CHECK: vector<2xi32> to vector<4xf16>
  %1 = amdgpu.swizzle_bitmode %v4f16 31 0 1 : vector<4xf16>
  return
}

// CHECK-LABEL: @swaps(
func.func @swaps(%i32: i32, %f64: f64) {
  // CHECK: rocdl.permlane16.swap %arg0, %arg0, true, false
  // CHECK: %[[FIRST:.*]] = llvm.extractvalue %{{.*}}[0]
  // CHECK: %[[SECOND:.*]] = llvm.extractvalue %{{.*}}[1]
  // CHECK: %[[OWN:.*]] = llvm.icmp "eq" %[[FIRST]], %arg0
  // CHECK: llvm.select %[[OWN]], %[[SECOND]], %[[FIRST]]
  %0 = amdgpu.permlane_swap %i32 16 {fetch_inactive = true} : i32
  // CHECK-COUNT-2: rocdl.permlane32.swap {{.*}}, false, true
  %1 = amdgpu.permlane_swap %f64 32 {bound_ctrl = true} : f64
  return
}
