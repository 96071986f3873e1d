// RUN: xgpu-opt %s --convert-nvvm-to-llvm --verify-diagnostics

llvm.func @no_register(%x: i8) {
  // expected-error @below {{inline PTX has no register for i8}}
  nvvm.inline_ptx "use {$r0};" ro(%x : i8)
  llvm.return
}
