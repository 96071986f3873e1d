// UNSUPPORTED: mlir-oracle
// RUN: xgpu run %s --target sm_90 | FileCheck %s

// Two modules have a kernel of the same name; the host's output and theirs stay in order.
// CHECK: before
// CHECK-NEXT: block 5 is 1 of 2 in cluster 2
// CHECK-NEXT: -7 and 0.50
// CHECK-NEXT: 6
module attributes {gpu.container_module} {
  gpu.module @first {
    gpu.func @report(%wanted: index) kernel {
      %block = gpu.block_id x
      %is_wanted = arith.cmpi eq, %block, %wanted : index
      scf.if %is_wanted {
        %within = gpu.cluster_block_id x
        %size = gpu.cluster_dim_blocks x
        %cluster = gpu.cluster_id x
        gpu.printf "block %lld is %lld of %lld in cluster %lld\n", %block, %within, %size, %cluster : index, index, index, index
      }
      gpu.return
    }
  }
  gpu.module @second {
    gpu.func @report(%n: i8, %x: f32) kernel {
      gpu.printf "%d and %.2f\n", %n, %x : i8, f32
      gpu.return
    }
  }
  func.func @main() {
    %one = arith.constant 1 : index
    %two = arith.constant 2 : index
    %five = arith.constant 5 : index
    %six = arith.constant 6 : index
    %n = arith.constant -7 : i8
    %x = arith.constant 0.5 : f32
    vector.print str "before\n"
    gpu.launch_func @first::@report clusters in (%two, %one, %one) blocks in (%six, %one, %one) threads in (%one, %one, %one) args(%five : index)
    gpu.launch_func @second::@report blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%n : i8, %x : f32)
    vector.print %six : index
    return
  }
}
