// RUN: xgpu-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR 22 reads neither older ranges nor chip families, and accepts or crashes on the errors.

// CHECK-LABEL: @older_range
llvm.func @older_range() {
  // CHECK-NEXT: tid.x range <i32, 0, 8> : i32
  %0 = nvvm.read.ptx.sreg.tid.x {range = array<i32: 0, 8>} : i32
  // CHECK-NEXT: ntid.y range <i32, 1, 9> : i32
  %1 = "nvvm.read.ptx.sreg.ntid.y"() {range = array<i32: 1, 9>} : () -> i32
  llvm.return
}

// -----

// CHECK: sm_103f
gpu.module @m [#nvvm.target<chip = "sm_103f">] {
  llvm.func @f() {
    nvvm.tcgen05.wait <load>
    llvm.return
  }
}

// -----

llvm.func @f() {
  // expected-error @below {{has the empty range [0, 0)}}
  %0 = nvvm.read.ptx.sreg.tid.x range <i32, 0, 0> : i32
  llvm.return
}

// -----

llvm.func @f(%t: !llvm.ptr<6>, %x: i32, %l: i64) {
  // expected-error @below {{takes an offset with shape_16x32bx2}}
  nvvm.tcgen05.st %t, %x, %l {shape = #nvvm.tcgen05_ldst_shape<shape_32x32b>} : i32
  llvm.return
}

// -----

llvm.func @f(%d: f64) {
  // expected-error @below {{has no registers for matrix A}}
  %0 = nvvm.mma.sync A[] B[%d] C[%d, %d] {shape = #nvvm.shape<m = 8, n = 8, k = 4>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{gives a result only with a reduction}}
  %0 = nvvm.barrier -> i32
  llvm.return
}
