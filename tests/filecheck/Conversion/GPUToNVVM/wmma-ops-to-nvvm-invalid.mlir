// RUN: xgpu-opt %s --split-input-file --verify-diagnostics --convert-gpu-to-nvvm=fold=false
// UNSUPPORTED: mlir-oracle
// MLIR 22 crashes on most of these.

gpu.module @m {
  func.func @f(%m: memref<16x16xf16>, %i: index) {
    // expected-error @below {{NVVM has no matrix of type}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<4x4xf16, "COp">
    return
  }
}

// -----

gpu.module @m {
  func.func @f(%m: memref<16x16xf16, 5>, %i: index) {
    // expected-error @below {{needs global or workgroup memory}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16, 5> -> !gpu.mma_matrix<16x16xf16, "COp">
    return
  }
}

// -----

gpu.module @m {
  func.func @f(%m: memref<16x16xf16>, %i: index) {
    // expected-error @below {{a 'leadDimension' of 4294967296}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 4294967296 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "COp">
    return
  }
}

// -----

gpu.module @m {
  func.func @f(%m: memref<16x16xf16>, %i: index) {
    // expected-error @below {{1 indices for a memref of rank 2}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "COp">
    return
  }
}

// -----

gpu.module @m {
  func.func @f(%a: !gpu.mma_matrix<16x16xsi8, "AOp">, %b: !gpu.mma_matrix<16x16xf16, "BOp">, %c: !gpu.mma_matrix<16x16xf16, "COp">) {
    // expected-error @below {{cannot multiply s8 by f16 into f16}}
    %0 = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x16xsi8, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
    return
  }
}

// -----

gpu.module @m {
  func.func @f(%c: !gpu.mma_matrix<16x16xf16, "COp">) {
    // expected-error @below {{cannot convert a matrix in registers}}
    %0 = gpu.subgroup_mma_elementwise extf %c : (!gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf32, "COp">
    return
  }
}

// -----

gpu.module @m {
  func.func @f(%c: !gpu.mma_matrix<16x16xf16, "COp">) {
    // expected-error @below {{'addf' needs 2 operand(s)}}
    %0 = gpu.subgroup_mma_elementwise addf %c : (!gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
    return
  }
}

// -----

gpu.module @m {
  func.func @f(%c: !gpu.mma_matrix<16x16xf16, "COp">) {
    // expected-error @below {{'addi' does not apply}}
    %0 = gpu.subgroup_mma_elementwise addi %c, %c : (!gpu.mma_matrix<16x16xf16, "COp">, !gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
    return
  }
}

// -----

gpu.module @m {
  func.func @f(%a: !gpu.mma_matrix<16x16xf16, "AOp">, %i: index) {
    // expected-error @below {{to several lanes}}
    %0 = gpu.subgroup_mma_extract_thread_local %a[%i] : !gpu.mma_matrix<16x16xf16, "AOp"> -> f16
    return
  }
}

// -----

gpu.module @m {
  func.func @f(%c: !gpu.mma_matrix<16x16xf16, "COp">, %i: index) {
    // expected-error @below {{needs one index on NVVM, not 2}}
    %0 = gpu.subgroup_mma_extract_thread_local %c[%i, %i] : !gpu.mma_matrix<16x16xf16, "COp"> -> f16
    return
  }
}
