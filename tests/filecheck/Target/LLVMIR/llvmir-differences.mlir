// RUN: xgpu-translate --mlir-to-llvmir --split-input-file --verify-diagnostics %s | FileCheck %s
// UNSUPPORTED: mlir-oracle
// MLIR gives an empty module, invalid IR or a crash for each of these.

// A lone gpu.module is what gets translated. Its alignments are left to the target's layout.
// CHECK: target triple = "nvptx64-nvidia-cuda"
// CHECK: define i64 @device(ptr %0)
// CHECK-NEXT: load i64, ptr %0{{$}}
gpu.module @kernels [#nvvm.target<chip = "sm_90">] {
  llvm.func @device(%p: !llvm.ptr) -> i64 {
    %0 = llvm.load %p : !llvm.ptr -> i64
    llvm.return %0 : i64
  }
}

// -----

// expected-note @+1 {{the first is here}}
gpu.module @one { llvm.func @f() }
// expected-error @+1 {{nothing to translate but several modules}}
gpu.module @two { llvm.func @f() }

// -----

// CHECK: zext i32 %0 to i64
// CHECK: call void @mgpuLaunchKernel(ptr {{%[0-9]+}}, i64
module attributes {gpu.container_module} {
  gpu.binary @kernels [#gpu.object<#nvvm.target, "">]
  llvm.func @narrow_sizes(%n: i32) {
    gpu.launch_func @kernels::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) : i32
    llvm.return
  }
}

// -----

// CHECK: @local = internal global i8 0
llvm.mlir.global internal hidden @local(0 : i8) : i8

// CHECK: call void @llvm.coro.end(
// CHECK-NEXT: [[RAMP:%[0-9]+]] = call i1 @llvm.coro.is_in_ramp()
// CHECK-NEXT: xor i1 [[RAMP]], true
llvm.func @was_resumed(%handle: !llvm.ptr, %unwind: i1) -> i1 {
  %none = llvm.mlir.none : !llvm.token
  %0 = llvm.intr.coro.end %handle, %unwind, %none : (!llvm.ptr, i1, !llvm.token) -> i1
  llvm.return %0 : i1
}

// -----

llvm.mlir.global internal @place(0 : i8) : i8
llvm.mlir.global internal @not_constant() : i64 {
  %0 = llvm.mlir.addressof @place : !llvm.ptr
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  // expected-error @+1 {{'llvm.mul' gives no constant here}}
  %2 = llvm.mul %1, %1 : i64
  llvm.return %2 : i64
}

// -----

llvm.func @misaligned(%p: !llvm.ptr, %m: vector<2xi1>) {
  // expected-error @+1 {{the alignment must be a power of two}}
  %0 = llvm.intr.masked.load %p, %m {alignment = 3 : i32} : (!llvm.ptr, vector<2xi1>) -> vector<2xi8>
  llvm.return
}
