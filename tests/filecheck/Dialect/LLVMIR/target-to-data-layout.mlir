// RUN: xgpu-opt %s --split-input-file --llvm-target-to-data-layout --verify-diagnostics | FileCheck %s

// CHECK: dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little"
// CHECK-SAME: "dlti.alloca_memory_space" = 5 : ui64
// CHECK-SAME: !llvm.ptr<3> = dense<32> : vector<4xi64>
// CHECK-SAME: index = 32
module attributes {
  dlti.dl_spec = #dlti.dl_spec<index = 32>,
  llvm.target = #llvm.target<triple = "amdgcn-amd-amdhsa", chip = "gfx942">
} {}

// -----

// expected-error@+1 {{needs an attribute 'llvm.target}}
module {}
