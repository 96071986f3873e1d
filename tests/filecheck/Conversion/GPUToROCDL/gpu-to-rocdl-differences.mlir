// RUN: xgpu-opt %s '--convert-gpu-to-rocdl=chipset=gfx942 runtime=OpenCL' | FileCheck %s
// MLIR 22 refuses or miscompiles each of these.
// UNSUPPORTED: mlir-oracle

gpu.module @beyond {
  // CHECK-LABEL: llvm.func @lane(
  gpu.func @lane() -> (index, index) {
    // CHECK: rocdl.mbcnt.lo {{.*}}<i32, 0, 33>
    // CHECK: rocdl.mbcnt.hi {{.*}}<i32, 0, 64>
    %0 = gpu.lane_id
    // CHECK: rocdl.mbcnt.lo {{.*}}<i32, 0, 20>
    // CHECK: rocdl.mbcnt.hi {{.*}}<i32, 0, 20>
    %1 = gpu.lane_id upper_bound 20
    gpu.return %0, %1 : index, index
  }

  // CHECK-LABEL: llvm.func @math(
  gpu.func @math(%h: bf16, %x: f64, %n: i64) -> (bf16, f64, f64) {
    // CHECK: llvm.intr.log(%{{.*}}) : (f32) -> f32
    %0 = math.log %h : bf16
    // CHECK: llvm.call @__ocml_sin_f64
    // CHECK: llvm.call @__ocml_cos_f64
    %1, %2 = math.sincos %x : f64
    // CHECK: llvm.sitofp %{{.*}} : i64 to f64
    // CHECK: llvm.call @__ocml_pow_f64
    %3 = math.fpowi %2, %n : f64, i64
    gpu.return %0, %1, %3 : bf16, f64, f64
  }

  // CHECK-LABEL: llvm.func @system_calls(
  gpu.func @system_calls(%h: f16, %ok: i1) {
    // CHECK: %[[WIDE:.*]] = llvm.fpext %{{.*}} : f16 to f32
    // CHECK: llvm.call @printf(%{{.*}}, %[[WIDE]])
    gpu.printf "%f", %h : f16
    // CHECK: llvm.cond_br
    // CHECK: llvm.call @printf
    // CHECK-NEXT: llvm.intr.trap
    cf.assert %ok, "too far"
    gpu.return
  }
}
