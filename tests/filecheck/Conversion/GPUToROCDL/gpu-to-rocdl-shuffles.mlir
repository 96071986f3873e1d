// RUN: xgpu-opt %s --convert-gpu-to-rocdl=chipset=gfx950 | FileCheck %s --check-prefixes=CHECK,SWAP
// RUN: xgpu-opt %s --convert-gpu-to-rocdl=chipset=gfx942 | FileCheck %s --check-prefixes=CHECK,OLD

gpu.module @waves {
  // CHECK-LABEL: llvm.func @butterfly(
  gpu.func @butterfly(%x: f32) -> f32 {
    %width = arith.constant 64 : i32
    %two = arith.constant 2 : i32
    %row = arith.constant 16 : i32
    %half = arith.constant 32 : i32
    // CHECK: llvm.mlir.constant(2079 : i32)
    // CHECK: rocdl.ds_swizzle
    %0:2 = gpu.shuffle xor %x, %two, %width : f32
    // SWAP: rocdl.permlane16.swap
    // OLD: rocdl.ds_swizzle
    %1:2 = gpu.shuffle xor %0#0, %row, %width : f32
    // SWAP: rocdl.permlane32.swap
    // OLD: rocdl.ds_bpermute
    %2:2 = gpu.shuffle xor %1#0, %half, %width : f32
    gpu.return %2#0 : f32
  }

  // CHECK-LABEL: llvm.func @wide(
  gpu.func @wide(%x: f64, %by: i32, %pair: vector<2xf16>) -> (f64, vector<2xf16>) {
    %width = arith.constant 64 : i32
    // CHECK: llvm.lshr %{{.*}} : i64
    // CHECK-COUNT-2: rocdl.ds_bpermute
    // CHECK: llvm.or %{{.*}} : i64
    %0:2 = gpu.shuffle down %x, %by, %width : f64
    // CHECK: rocdl.readfirstlane %{{.*}} : vector<2xf16>
    %1 = gpu.subgroup_broadcast %pair, first_active_lane : vector<2xf16>
    gpu.return %0#0, %1 : f64, vector<2xf16>
  }
}
