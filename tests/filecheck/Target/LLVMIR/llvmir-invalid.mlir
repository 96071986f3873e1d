// RUN: xgpu-translate --mlir-to-llvmir --split-input-file --verify-diagnostics %s

llvm.func @not_lowered(%x: i32) {
  // expected-error @+1 {{cannot translate 'arith.addi' to LLVM IR}}
  %0 = arith.addi %x, %x : i32
  llvm.return
}

// -----

// expected-error @+1 {{LLVM's attribute 'cold' takes no value}}
llvm.func @keyword_with_value() attributes {passthrough = [["cold", "1"]]}

// -----

// expected-error @+1 {{expected "key" or ["key", "value"]}}
llvm.func @malformed_passthrough() attributes {passthrough = [7]}

// -----

llvm.func @relaxation() {
  // expected-error @+1 {{'llvm.mmra' must be an #llvm.mmra_tag}}
  llvm.fence acquire {llvm.mmra = ["local"]}
  llvm.return
}

// -----

llvm.comdat @a { llvm.comdat_selector @same any }
// expected-error @+1 {{another comdat region has a selector named $same}}
llvm.comdat @b { llvm.comdat_selector @same any }

// -----

// expected-error @+1 {{LLVM's data layout has no entry like 'other.key'}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"other.key" = 1>} {}

// -----

module attributes {gpu.container_module} {
  // expected-error @+1 {{the binary has no object for}}
  gpu.binary @kernels <#gpu.select_object<2>> [#gpu.object<#nvvm.target, "">]
}

// -----

// expected-error @below {{no entry for bf16}}
module attributes {dlti.dl_spec = #dlti.dl_spec<bf16 = dense<32> : vector<2xi64>>} {}
