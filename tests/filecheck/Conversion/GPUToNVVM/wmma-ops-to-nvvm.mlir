// RUN: xgpu-opt %s --convert-gpu-to-nvvm | FileCheck %s

!A = !gpu.mma_matrix<32x16xf16, "AOp">
!B = !gpu.mma_matrix<16x8xf16, "BOp">
!C = !gpu.mma_matrix<32x8xf16, "COp">
!F = !gpu.mma_matrix<16x16xf32, "COp">
!TF32 = !gpu.mma_matrix<16x8xf32, "AOp">
!U8 = !gpu.mma_matrix<16x16xui8, "BOp">
!F64 = !gpu.mma_matrix<8x4xf64, "AOp">

gpu.module @kernels {
  // CHECK-LABEL: @product(
  func.func @product(%m: memref<64x48xf16, 3>, %i: index, %x: f16) {
    // CHECK: %[[ADDRESS:.*]] = llvm.getelementptr
    // CHECK-NEXT: %[[STRIDE:.*]] = llvm.mlir.constant(48 : index) : i32
    // CHECK-NEXT: nvvm.wmma.load %[[ADDRESS]], %[[STRIDE]] {eltype = #nvvm.mma_type<f16>, frag = #nvvm.mma_frag<a>, k = 16 : i32, layout = #nvvm.mma_layout<row>, m = 32 : i32, n = 8 : i32}
    %a = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 48 : index} : memref<64x48xf16, 3> -> !A
    // CHECK: frag = #nvvm.mma_frag<b>, k = 16 : i32, layout = #nvvm.mma_layout<col>, m = 32 : i32, n = 8 : i32}
    %b = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 48 : index, transpose} : memref<64x48xf16, 3> -> !B
    // CHECK-NEXT: llvm.mlir.poison : vector<2xf16>
    // CHECK-COUNT-2: llvm.insertelement
    // CHECK-COUNT-4: llvm.insertvalue
    %c = gpu.subgroup_mma_constant_matrix %x : !C
    // CHECK-COUNT-20: llvm.extractvalue
    // CHECK-NEXT: nvvm.wmma.mma {{.*}} layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, m = 32 : i32
    %d = gpu.subgroup_mma_compute %a, %b, %c {b_transpose} : !A, !B -> !C
    // CHECK: nvvm.wmma.store {{.*}} layout = #nvvm.mma_layout<col>, m = 32 : i32, n = 8 : i32} : !llvm.ptr<3>, vector<2xf16>,
    gpu.subgroup_mma_store_matrix %d, %m[%i, %i] {leadDimension = 48 : index, transpose} : !C, memref<64x48xf16, 3>
    return
  }

  // CHECK-LABEL: @element_types(
  func.func @element_types(%f: memref<256xf32>, %b: memref<256xi8>, %d: memref<256xf64>, %i: index) -> (!TF32, !U8, !F64) {
    // CHECK: mma_type<tf32>, frag = #nvvm.mma_frag<a>, k = 8 {{.*}} -> !llvm.struct<(i32, i32, i32, i32)>
    %0 = gpu.subgroup_mma_load_matrix %f[%i] {leadDimension = 8 : index} : memref<256xf32> -> !TF32
    // CHECK: mma_type<u8>, frag = #nvvm.mma_frag<b>, k = 16 {{.*}} -> !llvm.struct<(i32, i32)>
    %1 = gpu.subgroup_mma_load_matrix %b[%i] {leadDimension = 16 : index} : memref<256xi8> -> !U8
    // CHECK: mma_type<f64>, frag = #nvvm.mma_frag<a>, k = 4 {{.*}} -> f64
    %2 = gpu.subgroup_mma_load_matrix %d[%i] {leadDimension = 4 : index} : memref<256xf64> -> !F64
    return %0, %1, %2 : !TF32, !U8, !F64
  }

  // CHECK-LABEL: @elementwise(
  func.func @elementwise(%a: !F, %b: !F) -> !F {
    // CHECK-COUNT-8: llvm.fadd
    %0 = gpu.subgroup_mma_elementwise addf %a, %b : (!F, !F) -> !F
    // CHECK-COUNT-8: llvm.fmul
    %1 = gpu.subgroup_mma_elementwise mulf %0, %b : (!F, !F) -> !F
    // CHECK-COUNT-8: llvm.fdiv
    %2 = gpu.subgroup_mma_elementwise divf %1, %b : (!F, !F) -> !F
    // CHECK: %[[LESS:.*]] = llvm.fcmp "olt" %[[X:.*]], %[[Y:.*]] : f32
    // CHECK-NEXT: %[[MIN:.*]] = llvm.select %[[LESS]], %[[X]], %[[Y]]
    // CHECK-NEXT: %[[UNORDERED:.*]] = llvm.fcmp "uno" %[[X]], %[[Y]]
    // CHECK-NEXT: %[[NAN:.*]] = llvm.mlir.constant(0x7FC00000 : f32)
    // CHECK-NEXT: llvm.select %[[UNORDERED]], %[[NAN]], %[[MIN]]
    %3 = gpu.subgroup_mma_elementwise minf %2, %b : (!F, !F) -> !F
    // CHECK-COUNT-8: llvm.fcmp "ogt"
    %4 = gpu.subgroup_mma_elementwise maxf %3, %b : (!F, !F) -> !F
    return %4 : !F
  }
}
