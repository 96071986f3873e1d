// RUN: xgpu-opt %s --convert-gpu-to-nvvm --verify-diagnostics | FileCheck %s
// RUN: xgpu-opt %s --convert-gpu-to-rocdl=use-bare-ptr-memref-call-conv=1 | FileCheck %s --check-prefix=BARE

gpu.module @arguments {
  // CHECK: @reads(%{{.*}}: !llvm.ptr {llvm.noundef, llvm.readonly}, %{{.*}}: !llvm.ptr {llvm.noundef, llvm.readonly}, %{{.*}}: i64 {llvm.noundef})
  // BARE: @reads(%{{.*}}: !llvm.ptr {llvm.noalias, llvm.noundef, llvm.readonly})
  // expected-warning @+1 {{'llvm.noalias' is dropped}}
  gpu.func @reads(%m: memref<f32> {llvm.noalias, llvm.noundef, llvm.readonly}) kernel {
    gpu.return
  }
}
