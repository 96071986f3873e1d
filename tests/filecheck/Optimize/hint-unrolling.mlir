// UNSUPPORTED: mlir-oracle
// MLIR has no such pass.
// RUN: xgpu-opt %s --gpu-hint-unrolling --mlir-print-local-scope | FileCheck %s

gpu.module @device {
  // CHECK:      math.exp
  // CHECK-NEXT: } {loop_annotation = #llvm.loop_annotation<{{.*}}unroll = #llvm.loop_unroll<full = true>>}
  // CHECK:      math.exp
  // CHECK-NEXT: } {loop_annotation = #llvm.loop_annotation<{{.*}}unroll = #llvm.loop_unroll<count = 10 : i32>>}
  // CHECK:      math.exp
  // CHECK-NEXT: } {loop_annotation = #llvm.loop_annotation<{{.*}}unroll = #llvm.loop_unroll<count = 4 : i32>>}
  // CHECK:      gpu.barrier
  // CHECK-NEXT: }{{$}}
  // CHECK:      } {own = #llvm.loop_annotation<unroll = #llvm.loop_unroll<disable = true>>}
  gpu.func @loops(%x: f32, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c100 = arith.constant 100 : index
    scf.for %i = %c0 to %c8 step %c1 { %y = math.exp %x : f32 }
    scf.for %i = %c0 to %c100 step %c1 { %y = math.exp %x : f32 }
    scf.for %i = %c0 to %n step %c1 { %y = math.exp %x : f32 }
    scf.for %i = %c0 to %c8 step %c1 { gpu.barrier }
    scf.for %i = %c0 to %c8 step %c1 {} {own = #llvm.loop_annotation<unroll = <disable = true>>}
    gpu.return
  }
}
