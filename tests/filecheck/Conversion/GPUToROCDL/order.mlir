// RUN: xgpu-opt %s '--convert-gpu-to-rocdl=chipset=gfx950 runtime=HIP' | FileCheck %s

gpu.module @kernels {
  // CHECK-LABEL: @print(
  // CHECK: %[[LAST:.*]] = llvm.mlir.constant(1 : i32)
  // CHECK-NEXT: %[[MORE:.*]] = llvm.mlir.constant(0 : i32)
  // CHECK-NEXT: llvm.call @__ockl_printf_append_string_n({{.*}}, %[[MORE]])
  // CHECK-NEXT: llvm.mlir.constant(2 : i32)
  // CHECK-NEXT: llvm.zext %arg0
  // CHECK-NEXT: llvm.bitcast %arg1
  // CHECK-NEXT: llvm.call @__ockl_printf_append_args({{.*}}, %[[LAST]])
  gpu.func @print(%n: i32, %x: f64) {
    gpu.printf "%d %f", %n, %x : i32, f64
    gpu.return
  }

  // CHECK-LABEL: @pack(
  // CHECK-NEXT: llvm.mlir.zero : vector<2xi16>
  // CHECK-NEXT: %[[FIRST:.*]] = llvm.mlir.constant(0 : i32)
  // CHECK-NEXT: %[[ONLY:.*]] = llvm.extractelement %arg0[%[[FIRST]] : i32]
  // CHECK-NEXT: %[[ZEROS:.*]] = llvm.mlir.zero : vector<2xf32>
  // CHECK-NEXT: llvm.insertelement %[[ONLY]], %[[ZEROS]][%[[FIRST]] : i32]
  // CHECK-NEXT: llvm.mlir.constant(0 : i32)
  // CHECK-NEXT: llvm.mlir.constant(1 : i32)
  // CHECK-NEXT: llvm.extractelement
  // CHECK-NEXT: llvm.extractelement
  func.func @pack(%x: vector<1xf32>, %scale: f32) -> vector<4xf8E5M2> {
    %0 = amdgpu.packed_scaled_trunc %x into undef[1], %scale : vector<1xf32> to vector<4xf8E5M2>
    return %0 : vector<4xf8E5M2>
  }
}
