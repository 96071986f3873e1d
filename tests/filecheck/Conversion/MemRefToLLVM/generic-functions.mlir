// RUN: xgpu-opt %s --finalize-memref-to-llvm='use-generic-functions index-bitwidth=32' | FileCheck %s --check-prefix=GENERIC
// RUN: xgpu-opt %s --finalize-memref-to-llvm=use-aligned-alloc | FileCheck %s --check-prefix=ALIGNED

// GENERIC: llvm.call @_mlir_memref_to_llvm_alloc(%{{.*}}) : (i32) -> !llvm.ptr
// GENERIC: llvm.call @_mlir_memref_to_llvm_free

// Only a size that may not be a multiple of the alignment is rounded up.
// ALIGNED: %[[LEAST:.*]] = llvm.mlir.constant(16 : index)
// ALIGNED: llvm.urem
// ALIGNED: llvm.call @aligned_alloc(%[[LEAST]],
// ALIGNED: %[[WIDE:.*]] = llvm.mlir.constant(32 : index)
// ALIGNED-NEXT: llvm.call @aligned_alloc(%[[WIDE]],
func.func @heap() {
  %a = memref.alloc() : memref<3xf32>
  %b = memref.alloc() : memref<3xvector<7xf32>>
  memref.dealloc %a : memref<3xf32>
  return
}
