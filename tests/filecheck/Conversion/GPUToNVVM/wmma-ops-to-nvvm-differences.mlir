// RUN: xgpu-opt %s --convert-gpu-to-nvvm=fold=false | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR 22 does not lower these, or lowers them to IR that it cannot translate.

!H = !gpu.mma_matrix<16x16xf16, "COp">
!I = !gpu.mma_matrix<16x16xi32, "COp">
!T = !gpu.mma_matrix<16x8xf32, "AOp">
!S = !gpu.mma_matrix<16x16xsi8, "AOp">

gpu.module @kernels {
  // CHECK-LABEL: @floats(
  func.func @floats(%h: !H, %x: f32) {
    // CHECK: llvm.mlir.constant(dense<0x7E00> : vector<2xf16>)
    %0 = gpu.subgroup_mma_elementwise maxf %h, %h : (!H, !H) -> !H
    // CHECK-COUNT-4: llvm.fneg
    %1 = gpu.subgroup_mma_elementwise negatef %h : (!H) -> !H
    // CHECK-COUNT-4: llvm.bitcast %arg1 : f32 to i32
    %2 = gpu.subgroup_mma_constant_matrix %x : !T
    // CHECK-COUNT-4: llvm.fsub {{.*}} : f32
    %3 = gpu.subgroup_mma_elementwise subf %2, %2 : (!T, !T) -> !T
    return
  }

  // CHECK-LABEL: @integers(
  func.func @integers(%c: !I, %s: !S) {
    // CHECK-COUNT-2: llvm.add {{.*}} : vector<4xi8>
    %0 = gpu.subgroup_mma_elementwise addi %s, %s : (!S, !S) -> !S
    // CHECK-COUNT-8: llvm.sub {{.*}} : i32
    %1 = gpu.subgroup_mma_elementwise subi %c, %c : (!I, !I) -> !I
    // CHECK-COUNT-8: llvm.mul
    %2 = gpu.subgroup_mma_elementwise muli %c, %c : (!I, !I) -> !I
    // CHECK-COUNT-8: llvm.sdiv
    %3 = gpu.subgroup_mma_elementwise divs %c, %c : (!I, !I) -> !I
    // CHECK-COUNT-8: llvm.udiv
    %4 = gpu.subgroup_mma_elementwise divu %c, %c : (!I, !I) -> !I
    // CHECK: %[[ZERO:.*]] = llvm.mlir.constant(dense<0> : vector<4xi8>)
    // CHECK-NEXT: llvm.sub %[[ZERO]],
    %5 = gpu.subgroup_mma_elementwise negates %s : (!S) -> !S
    return
  }

  // CHECK-LABEL: @thread_local(
  func.func @thread_local(%h: !H, %i: index, %j: index) -> !H {
    // CHECK: %[[X:.*]] = llvm.extractelement %{{[0-9]+}}[%arg1 : i64] : vector<8xf16>
    %0 = gpu.subgroup_mma_extract_thread_local %h[%i] : !H -> f16
    // CHECK: llvm.insertelement %[[X]], %{{[0-9]+}}[%arg2 : i64] : vector<8xf16>
    // CHECK-COUNT-4: llvm.insertvalue
    %1 = gpu.subgroup_mma_insert_thread_local %0, %h[%j] : f16, !H -> !H
    return %1 : !H
  }
}
