; RUN: xgpu-translate --import-llvm --split-input-file %s | FileCheck %s

; CHECK: #dlti.dl_spec<!llvm.ptr<3> = dense<32> : vector<4xi64>, i64 = dense<[64, 128]> : vector<2xi64>, !llvm.ptr = dense<64>
; CHECK-SAME: "dlti.endianness" = "big", "dlti.legal_int_widths" = array<i32: 16, 32>, "dlti.alloca_memory_space" = 5 : ui64>
; CHECK-SAME: llvm.ident = "by hand", llvm.module_asm = ["nop"], llvm.target_triple = "nvptx64-nvidia-cuda"
target datalayout = "E-p3:32:32-i64:64:128-v16:16-n16:32-A5"
target triple = "nvptx64-nvidia-cuda"
module asm "nop"

; CHECK: llvm.comdat_selector @group largest
; CHECK: llvm.mlir.global weak_odr protected local_unnamed_addr @tile(dense<0.000000e+00> : tensor<2x8xf32>) comdat(@__llvm_global_comdat::@group)
; CHECK-SAME: {addr_space = 3 : i32, alignment = 32 : i64, dso_local, section = "fast"}
$group = comdat largest
@tile = weak_odr protected local_unnamed_addr addrspace(3) global [2 x [8 x float]] zeroinitializer, section "fast", comdat($group), align 32

; CHECK: constant @mlir.llvm.nameless_global_0("\FFok\00")
@0 = private constant [4 x i8] c"\FFok\00"

; CHECK: @nan(0x7FA00000 : f32)
; CHECK: @halves(dense<[1.000000e+00, -0.000000e+00]> : vector<2xf16>)
; CHECK: @flags(dense<[true, false]> : tensor<2xi1>)
; CHECK: @huge(dense<[-1, 18446744073709551616]> : tensor<2xi128>)
; CHECK: @quads(dense<0.100000000000000005551115123125782702> : vector<2xf128>)
@nan = global float 0x7FF4000000000000
@halves = global <2 x half> <half 1.0, half -0.0>
@flags = global [2 x i1] [i1 true, i1 false]
@huge = global [2 x i128] [i128 -1, i128 18446744073709551616]
@quads = global <2 x fp128> splat (fp128 0xLA0000000000000003FFB999999999999)

; What no attribute can hold is computed.
; CHECK: @entry() {addr_space = 0 : i32} : !llvm.struct<(i8, ptr)> {
; CHECK-NEXT: %[[TWO:.*]] = llvm.mlir.constant(2 : i64) : i64
; CHECK-NEXT: %[[TEXT:.*]] = llvm.mlir.addressof @mlir.llvm.nameless_global_0
; CHECK-NEXT: %[[TAIL:.*]] = llvm.getelementptr inbounds %[[TEXT]][%[[TWO]]]
; CHECK-NEXT: %[[ANY:.*]] = llvm.mlir.poison : i8
; CHECK-NEXT: %[[EMPTY:.*]] = llvm.mlir.undef
; CHECK-NEXT: %[[HALF:.*]] = llvm.insertvalue %[[ANY]], %[[EMPTY]][0]
; CHECK-NEXT: llvm.insertvalue %[[TAIL]], %[[HALF]][1]
@entry = global { i8, ptr } { i8 poison, ptr getelementptr inbounds (i8, ptr @0, i64 2) }

; CHECK: llvm.mlir.global_ctors ctors = [@choose], priorities = [9 : i32], data = [@nan]
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 9, ptr @choose, ptr @nan }]

; CHECK: llvm.mlir.alias internal @generic {dso_local} : f32 {
; CHECK: llvm.addrspacecast %{{.*}} : !llvm.ptr<3> to !llvm.ptr
; CHECK: llvm.mlir.ifunc external @best : !llvm.func<void (i32)>, !llvm.ptr @choose
@generic = internal alias float, addrspacecast (ptr addrspace(3) @tile to ptr)
@best = ifunc void (i32), ptr @choose

; CHECK: llvm.linker_options ["-l", "m"]
; CHECK: llvm.module_flags [#llvm.mlir.module_flag<max, "level", 2 : i32>, #llvm.mlir.module_flag<error, "abi", "new">]
define ptr @choose() {
  ret ptr null
}

!llvm.ident = !{!0}
!llvm.linker.options = !{!1}
!llvm.module.flags = !{!2, !3}
!0 = !{!"by hand"}
!1 = !{!"-l", !"m"}
!2 = !{i32 7, !"level", i32 2}
!3 = !{i32 1, !"abi", !"new"}

; // -----

; CHECK: llvm.func amdgpu_kernelcc @kernel(%arg0: !llvm.ptr<4> {llvm.align = 8 : i64, llvm.byref = i64, llvm.nocapture},
; CHECK-SAME: %arg1: i8 {llvm.range = #llvm.constant_range<i8, -1, 5>}) vscale_range(1, 4)
; CHECK-SAME: frame_pointer = #llvm.framePointerKind<all>
; CHECK-SAME: #llvm.memory_effects<other = read, argMem = readwrite, inaccessibleMem = read,
; CHECK-SAME: no_inline, no_nans_fp_math = true, passthrough = ["cold", ["alignstack", "16"], "bare", ["key", "value"]]
; CHECK-SAME: reqd_work_group_size = array<i32: 64, 2, 1>, target_features = #llvm.target_features<["+a", "-b"]>
define amdgpu_kernel void @kernel(ptr addrspace(4) byref(i64) align 8 captures(none) %p, i8 range(i8 -1, 5) %n) #0 !reqd_work_group_size !0 {
  ret void
}
attributes #0 = { cold noinline alignstack=16 memory(read, argmem: readwrite) vscale_range(1,4) "bare" "key"="value" "frame-pointer"="all" "no-nans-fp-math"="true" "target-features"="+a,-b" }
!0 = !{i32 64, i32 2, i32 1}
