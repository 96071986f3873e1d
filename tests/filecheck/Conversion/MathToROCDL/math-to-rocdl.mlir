// RUN: xgpu-opt %s --convert-math-to-rocdl | FileCheck %s --check-prefixes=CHECK,ANY
// RUN: xgpu-opt %s --convert-math-to-rocdl=chipset=gfx90a | FileCheck %s --check-prefixes=CHECK,GFX9

// CHECK: llvm.func @__ocml_tanh_f32(f32) -> f32
// CHECK: llvm.func @__ocml_log_f64(f64) -> f64
// CHECK-LABEL: func.func @calls(
// CHECK: llvm.fpext %arg0 : bf16 to f32
// CHECK-NEXT: llvm.call @__ocml_tanh_f32
// CHECK-COUNT-2: llvm.call @__ocml_log_f64
// CHECK: math.sqrt
// ANY: math.clampf
// GFX9: rocdl.fmed3
func.func @calls(%a: bf16, %b: vector<2xf64>, %c: f32) -> (bf16, vector<2xf64>, f32) {
  %0 = math.tanh %a : bf16
  %1 = math.log %b : vector<2xf64>
  %2 = math.sqrt %c : f32
  %3 = math.clampf %2 to [%c, %c] : f32
  return %0, %1, %3 : bf16, vector<2xf64>, f32
}

// CHECK-LABEL: func.func @instruction(
// CHECK-NEXT: math.exp
func.func @instruction(%x: f32) -> f32 {
  %0 = math.exp %x : f32
  return %0 : f32
}
