// MLIR 22 truncates a large size, forgets partly constant ones, drops clusters and outlines a nested launch.
// UNSUPPORTED: mlir-oracle
// RUN: xgpu-opt %s --split-input-file --verify-diagnostics --gpu-kernel-outlining | FileCheck %s

// CHECK: gpu.func @partly_kernel() kernel {
// CHECK-NEXT: gpu.block_id x{{$}}
// CHECK-NEXT: gpu.block_id y upper_bound 32
// CHECK: gpu.thread_id x upper_bound 32
// CHECK-NEXT: gpu.thread_id y{{$}}
// CHECK: gpu.block_dim x upper_bound 32
func.func @partly(%n: index) {
  %some = arith.constant 32 : index
  %huge = arith.constant 2147483648 : index
  gpu.launch blocks(%a, %b, %c) in (%d = %huge, %e = %some, %f = %some) threads(%g, %h, %i) in (%j = %some, %k = %n, %l = %n) {
    gpu.terminator
  }
  return
}

// -----

// CHECK: gpu.launch_func @clusters_kernel::@clusters_kernel clusters in (
// CHECK: known_cluster_size = array<i32: 2, 2, 1>
// CHECK: %[[SIZE:.*]] = gpu.cluster_dim_blocks x
// CHECK: gpu.printf "", %[[SIZE]]
func.func @clusters(%n: index) {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  gpu.launch clusters(%o, %p, %q) in (%r = %two, %s = %two, %t = %one)
      blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.printf "", %r : index
    gpu.terminator
  }
  return
}

// -----

func.func @nested(%n: index) {
  // expected-note @+1 {{device code starts here}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    // expected-error @+1 {{only the host can launch a kernel}}
    gpu.launch blocks(%0, %1, %2) in (%3 = %n, %4 = %n, %5 = %n) threads(%6, %7, %8) in (%9 = %n, %10 = %n, %11 = %n) {
      gpu.terminator
    }
    gpu.terminator
  }
  return
}
