// RUN: xgpu-opt %s --convert-gpu-to-rocdl=chipset=gfx1100 --split-input-file | FileCheck %s

// CHECK-LABEL: gpu.module @ids
// CHECK-SAME: llvm.data_layout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32
gpu.module @ids {
  func.func @registers() -> (index, index, index, index, index, index) {
    // CHECK: %[[ID:.*]] = rocdl.workitem.id.y : i32
    // CHECK: llvm.sext %[[ID]] : i32 to i64
    %0 = gpu.thread_id y
    // CHECK: rocdl.workgroup.dim.z range <i32, 1, 9> : i32
    %1 = gpu.block_dim z upper_bound 8
    // CHECK: rocdl.workgroup.id.x range <i32, 0, 77> : i32
    %2 = gpu.block_id x upper_bound 77
    // CHECK: rocdl.grid.dim.y : i32
    %3 = gpu.grid_dim y
    // CHECK: %[[LOW:.*]] = rocdl.mbcnt.lo
    // CHECK: rocdl.mbcnt.hi %{{.*}}, %[[LOW]]
    %4 = gpu.lane_id
    // CHECK: rocdl.wavefrontsize range <i32, 32, 33> : i32
    %5 = gpu.subgroup_size upper_bound 32 : index
    return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, index
  }
  // CHECK: llvm.func @_mlir_ciface_registers
}

// -----

// CHECK-LABEL: gpu.module @waves attributes {llvm.data_layout = "e-p3:32:32"}
gpu.module @waves attributes {llvm.data_layout = "e-p3:32:32"} {
  gpu.func @exchange(%v: f16, %by: i32) -> (f16, f16, i1) {
    %width = arith.constant 16 : i32
    // CHECK: %[[SOURCE:.*]] = llvm.xor
    // CHECK: %[[VALID:.*]] = llvm.icmp "slt" %[[SOURCE]]
    // CHECK: llvm.select %[[VALID]], %[[SOURCE]]
    // CHECK: llvm.zext %{{.*}} : i16 to i32
    // CHECK: rocdl.ds_bpermute
    %a, %valid = gpu.shuffle xor %v, %by, %width : f16
    // CHECK: rocdl.barrier
    gpu.barrier
    // CHECK: rocdl.readfirstlane
    %b = gpu.subgroup_broadcast %a, first_active_lane : f16
    // CHECK: rocdl.readlane
    %c = gpu.subgroup_broadcast %a, specific_lane %by : f16
    // CHECK: rocdl.sched.barrier
    amdgpu.sched_barrier allow = <none>
    gpu.return %b, %c, %valid : f16, f16, i1
  }
}

// -----

gpu.module @ocml {
  // CHECK-LABEL: llvm.func @math_f64(
  func.func @math_f64(%v0: f64) -> f64 {
    // CHECK: llvm.call @__ocml_acos_f64(
    %v1 = math.acos %v0 : f64
    // CHECK: llvm.call @__ocml_acosh_f64(
    %v2 = math.acosh %v1 : f64
    // CHECK: llvm.call @__ocml_asin_f64(
    %v3 = math.asin %v2 : f64
    // CHECK: llvm.call @__ocml_asinh_f64(
    %v4 = math.asinh %v3 : f64
    // CHECK: llvm.call @__ocml_atan_f64(
    %v5 = math.atan %v4 : f64
    // CHECK: llvm.call @__ocml_atanh_f64(
    %v6 = math.atanh %v5 : f64
    // CHECK: llvm.call @__ocml_cbrt_f64(
    %v7 = math.cbrt %v6 : f64
    // CHECK: llvm.call @__ocml_ceil_f64(
    %v8 = math.ceil %v7 : f64
    // CHECK: llvm.call @__ocml_cos_f64(
    %v9 = math.cos %v8 : f64
    // CHECK: llvm.call @__ocml_cosh_f64(
    %v10 = math.cosh %v9 : f64
    // CHECK: llvm.call @__ocml_erf_f64(
    %v11 = math.erf %v10 : f64
    // CHECK: llvm.call @__ocml_erfc_f64(
    %v12 = math.erfc %v11 : f64
    // CHECK: llvm.call @__ocml_exp_f64(
    %v13 = math.exp %v12 : f64
    // CHECK: llvm.call @__ocml_exp2_f64(
    %v14 = math.exp2 %v13 : f64
    // CHECK: llvm.call @__ocml_expm1_f64(
    %v15 = math.expm1 %v14 : f64
    // CHECK: llvm.call @__ocml_floor_f64(
    %v16 = math.floor %v15 : f64
    // CHECK: llvm.call @__ocml_log_f64(
    %v17 = math.log %v16 : f64
    // CHECK: llvm.call @__ocml_log10_f64(
    %v18 = math.log10 %v17 : f64
    // CHECK: llvm.call @__ocml_log1p_f64(
    %v19 = math.log1p %v18 : f64
    // CHECK: llvm.call @__ocml_log2_f64(
    %v20 = math.log2 %v19 : f64
    // CHECK: llvm.call @__ocml_rsqrt_f64(
    %v21 = math.rsqrt %v20 : f64
    // CHECK: llvm.call @__ocml_sin_f64(
    %v22 = math.sin %v21 : f64
    // CHECK: llvm.call @__ocml_sinh_f64(
    %v23 = math.sinh %v22 : f64
    // CHECK: llvm.call @__ocml_tan_f64(
    %v24 = math.tan %v23 : f64
    // CHECK: llvm.call @__ocml_tanh_f64(
    %v25 = math.tanh %v24 : f64
    // CHECK: llvm.call @__ocml_atan2_f64(
    %v26 = math.atan2 %v25, %v0 : f64
    // CHECK: llvm.call @__ocml_pow_f64(
    %v27 = math.powf %v26, %v0 : f64
    // CHECK: llvm.call @__ocml_fmod_f64(
    %v28 = arith.remf %v27, %v0 : f64
    return %v28 : f64
  }

  // CHECK-LABEL: llvm.func @math_f16(
  func.func @math_f16(%v0: f16) -> f16 {
    // CHECK: llvm.call @__ocml_erf_f16(
    %v1 = math.erf %v0 : f16
    // CHECK: llvm.call @__ocml_exp_f16(
    %v2 = math.exp %v1 : f16
    // CHECK: llvm.call @__ocml_atan2_f16(
    %v3 = math.atan2 %v2, %v0 : f16
    // CHECK: llvm.call @__ocml_pow_f16(
    %v4 = math.powf %v3, %v0 : f16
    // CHECK: llvm.call @__ocml_fmod_f16(
    %v5 = arith.remf %v4, %v0 : f16
    return %v5 : f16
  }

  // CHECK-LABEL: llvm.func @other_types(
  func.func @other_types(%h: bf16, %x: f32, %n: i32, %v: vector<2x2xf32>) -> (bf16, f32, f32, f32, vector<2x2xf32>) {
    // CHECK: llvm.fpext %{{.*}} : bf16 to f32
    // CHECK-NEXT: llvm.call @__ocml_tanh_f32
    %0 = math.tanh %h : bf16
    // CHECK: llvm.intr.exp(
    %1 = math.exp %x : f32
    // CHECK: llvm.intr.sqrt(
    %2 = math.sqrt %x : f32
    // CHECK: llvm.call @__ocml_pown_f32
    %3 = math.fpowi %x, %n : f32, i32
    // CHECK-COUNT-4: llvm.call @__ocml_sin_f32
    %4 = math.sin %v : vector<2x2xf32>
    return %0, %1, %2, %3, %4 : bf16, f32, f32, f32, vector<2x2xf32>
  }
}

// -----

// CHECK-LABEL: gpu.module @folded
gpu.module @folded {
  func.func @clamp(%x: f32, %m: memref<6xf32>) -> (f32, index, i32) {
    %zero = arith.constant 0 : index
    %two = arith.constant 2 : i32
    // CHECK-DAG: llvm.mlir.constant(6 : index)
    // CHECK-DAG: llvm.mlir.constant(4 : i32)
    // CHECK-NOT: rocdl.workitem.id.x
    // CHECK: rocdl.fmed3
    %unused = gpu.thread_id x
    %size = memref.dim %m, %zero : memref<6xf32>
    %four = arith.muli %two, %two : i32
    %y = math.clampf %x to [%x, %x] : f32
    return %y, %size, %four : f32, index, i32
  }
}

// -----

// CHECK-LABEL: gpu.module @elements
gpu.module @elements {
  func.func @exp(%v: vector<2xf32>) -> vector<2xf32> {
    // CHECK-COUNT-2: llvm.intr.exp(%{{.*}}) : (f32) -> f32
    %0 = math.exp %v : vector<2xf32>
    return %0 : vector<2xf32>
  }
}
