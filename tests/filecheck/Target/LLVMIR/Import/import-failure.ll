; RUN: xgpu-translate --import-llvm --split-input-file --emit-expensive-warnings --verify-diagnostics %s
; UNSUPPORTED: mlir-oracle
; MLIR reports these too, but not at a line of the input.

define i32 @misspelt(i32 %a) {
  ; expected-error @below {{use of undefined value '%b'}}
  ret i32 %b
}

; // -----

define i32 @too_early(i32 %a) {
  %b = add i32 %c, 1
  ; expected-error @below {{does not dominate}}
  %c = add i32 %a, 1
  ret i32 %b
}

; // -----

define void @jumps() {
  ; expected-error @below {{cannot import the instruction 'callbr'}}
  callbr void asm "", "!i"() to label %near [label %far]
near:
  ret void
far:
  ret void
}

; // -----

declare void @checked()
; expected-error @below {{cannot import a 'no_cfi' constant}}
@unchecked = global ptr no_cfi @checked

; // -----

; expected-error @below {{cannot import the calling convention 'amdgpu_ps'}}
declare amdgpu_ps void @shader()

; // -----

define void @hints(ptr %p) {
  ; expected-warning @below {{dropped the '!range' metadata of 'llvm.load'}}
  %n = load i8, ptr %p, !range !{i8 0, i8 2}
  br label %again
again:
  ; expected-warning @below {{has no option 'llvm.loop.faster'}}
  br label %again, !llvm.loop !0
}
!0 = distinct !{!0, !{!"llvm.loop.faster"}}

; expected-warning @below {{dropped the module flag 'sizes'}}
!llvm.module.flags = !{!1}
!1 = !{i32 1, !"sizes", [2 x i32] [i32 1, i32 2]}

; // -----

; expected-warning @unknown {{'f' is called as}}
declare void @f(i32)
define void @mistyped() {
  call void @f(i64 1)
  ret void
}
