// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx90a | FileCheck %s

// CHECK-LABEL: @controls(
func.func @controls(%i32: i32, %f64: f64, %f16: f16) {
  // CHECK: rocdl.update.dpp %arg0, %arg0 with 177, 5, 3, true : i32
  %0 = amdgpu.dpp %i32 %i32 quad_perm([1 : i32, 0 : i32, 3 : i32, 2 : i32]) {bank_mask = 3 : i32, bound_ctrl = true, row_mask = 5 : i32} : i32
  // CHECK: with 257, 15, 15, false
  %1 = amdgpu.dpp %i32 %i32 row_shl(1 : i32) : i32
  // CHECK: with 274,
  %2 = amdgpu.dpp %i32 %i32 row_shr(2 : i32) : i32
  // CHECK: with 303,
  %3 = amdgpu.dpp %i32 %i32 row_ror(15 : i32) : i32
  // CHECK: with 304,
  %4 = amdgpu.dpp %i32 %i32 wave_shl : i32
  // CHECK: with 308,
  %5 = amdgpu.dpp %i32 %i32 wave_rol : i32
  // CHECK: with 312,
  %6 = amdgpu.dpp %i32 %i32 wave_shr : i32
  // CHECK: with 316,
  %7 = amdgpu.dpp %i32 %i32 wave_ror : i32
  // CHECK: with 320,
  %8 = amdgpu.dpp %i32 %i32 row_mirror : i32
  // CHECK: with 321,
  %9 = amdgpu.dpp %i32 %i32 row_half_mirror : i32
  // CHECK: with 322,
  %10 = amdgpu.dpp %i32 %i32 row_bcast_15 : i32
  // CHECK: with 323, 15, 15, false : f64
  %11 = amdgpu.dpp %f64 %f64 row_bcast_31(unit) : f64
  // CHECK: vector<2xi16> to i32
  // CHECK: rocdl.update.dpp {{.*}} : i32
  // CHECK: llvm.trunc
  // CHECK: i16 to f16
  %12 = amdgpu.dpp %f16 %f16 row_mirror : f16
  return
}
