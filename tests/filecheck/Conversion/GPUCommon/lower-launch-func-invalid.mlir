// MLIR 22 lowers these wrongly, or leaves them without a word.
// UNSUPPORTED: mlir-oracle
// RUN: xgpu-opt %s --split-input-file --verify-diagnostics --gpu-to-llvm=use-bare-pointers-for-kernels

module attributes {gpu.container_module} {
  // expected-note @+1 {{the kernel is here}}
  gpu.module @m { llvm.func @k(%x: i32) attributes {gpu.kernel} { llvm.return } }
  func.func @host(%n: index) {
    // expected-error @+1 {{passes i64 as value #0, but @m::@k takes i32}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { llvm.func @k(%x: i32) attributes {gpu.kernel} { llvm.return } }
  func.func @host(%n: index) {
    // expected-warning @+1 {{passes 0 values, but @m::@k takes 1}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.binary @m [#gpu.object<#nvvm.target, "">]
  func.func @host(%n: index, %any: memref<*xi16>) {
    // expected-error @+1 {{cannot be passed as a bare pointer: it is unranked}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%any : memref<*xi16>)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.binary @m [#gpu.object<#nvvm.target, "">]
  func.func @host(%n: index, %t: !gpu.async.token) {
    // expected-error @+1 {{waits for several tokens}}
    %u = gpu.launch_func async [%t, %t] @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

func.func @f(%a: memref<?xf32>, %n: index) {
  %0 = gpu.wait async
  // expected-error@+1 {{the sparse library has no dense tensors of rank 3}}
  %1, %2 = gpu.create_dn_tensor async [%0] %a, %n, %n, %n : index, index, index into memref<?xf32>
  return
}
