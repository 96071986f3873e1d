// RUN: xgpu-opt %s --convert-gpu-to-nvvm=has-redux=1 --split-input-file | FileCheck %s

gpu.module @ids {
  // CHECK-LABEL: llvm.func @registers()
  // CHECK-SAME: llvm.emit_c_interface
  func.func @registers() -> (index, index, index, index, index, index, index, index, index) {
    // CHECK: %[[TID:.*]] = nvvm.read.ptx.sreg.tid.y : i32
    // CHECK: llvm.sext %[[TID]] : i32 to i64
    %0 = gpu.thread_id y
    // CHECK: nvvm.read.ptx.sreg.ntid.z range <i32, 1, 9> : i32
    %1 = gpu.block_dim z upper_bound 8
    // CHECK: nvvm.read.ptx.sreg.ctaid.x range <i32, 0, 77> : i32
    %2 = gpu.block_id x upper_bound 77
    // CHECK: nvvm.read.ptx.sreg.nctaid.y : i32
    %3 = gpu.grid_dim y
    // CHECK: nvvm.read.ptx.sreg.clusterid.x : i32
    %4 = gpu.cluster_id x
    // CHECK: nvvm.read.ptx.sreg.nclusterid.y : i32
    %5 = gpu.cluster_dim y
    // CHECK: nvvm.read.ptx.sreg.cluster.ctaid.z : i32
    %6 = gpu.cluster_block_id z
    // CHECK: nvvm.read.ptx.sreg.cluster.nctaid.x : i32
    %7 = gpu.cluster_dim_blocks x
    // CHECK: nvvm.read.ptx.sreg.laneid range <i32, 0, 32> : i32
    %8 = gpu.lane_id
    return %0, %1, %2, %3, %4, %5, %6, %7, %8 : index, index, index, index, index, index, index, index, index
  }
  // CHECK: llvm.func @_mlir_ciface_registers

  // CHECK-LABEL: llvm.func @across_the_grid()
  gpu.func @across_the_grid() -> index {
    // CHECK: ctaid.z
    // CHECK: ntid.z
    // CHECK: %[[START:.*]] = llvm.mul
    // CHECK: tid.z
    // CHECK: %[[ID:.*]] = llvm.add %{{.*}}, %[[START]]
    // CHECK: llvm.return %[[ID]]
    %0 = gpu.global_id z
    gpu.return %0 : index
  }
}

// -----

gpu.module @warps {
  // CHECK-LABEL: llvm.func @exchange(
  // CHECK-SAME: %[[V:.*]]: f32, %[[BY:.*]]: i32, %[[WIDTH:.*]]: i32
  gpu.func @exchange(%v: f32, %by: i32, %width: i32) -> (f32, i1, i32) {
    // CHECK: %[[MASK:.*]] = llvm.lshr
    // CHECK: %[[LAST:.*]] = llvm.sub %[[WIDTH]]
    // CHECK: nvvm.shfl.sync {{ *}}bfly %[[MASK]], %[[V]], %[[BY]], %[[LAST]] {return_value_and_is_valid}
    %a, %valid = gpu.shuffle xor %v, %by, %width : f32
    // CHECK: nvvm.shfl.sync {{ *}}down {{.*}} : f32 -> f32
    %b, %0 = gpu.shuffle down %a, %by, %width : f32
    // CHECK: nvvm.shfl.sync {{ *}}idx {{.*}} : f32 -> f32
    %c, %1 = gpu.shuffle idx %b, %by, %width : f32
    // CHECK: nvvm.barrier0
    gpu.barrier
    // CHECK: nvvm.redux.sync {{ *}}max %[[BY]]
    %d = gpu.subgroup_reduce maxsi %by uniform : (i32) -> i32
    gpu.return %c, %valid, %d : f32, i1, i32
  }
}

// -----

gpu.module @system_calls {
  // CHECK-DAG: llvm.mlir.global internal constant @assert_message_0("too far\00")
  // CHECK-DAG: llvm.func @__assertfail(!llvm.ptr, !llvm.ptr, i32, !llvm.ptr, i64) attributes {passthrough = ["noreturn"]}
  // CHECK-DAG: llvm.mlir.global internal constant @printfFormat_0("%d: %g\0A\00")
  // CHECK-DAG: llvm.func @vprintf(!llvm.ptr, !llvm.ptr) -> i32
  // CHECK: llvm.func @report(%[[N:.*]]: i32, %[[X:.*]]: f32, %[[OK:.*]]: i1)
  gpu.func @report(%n: i32, %x: f32, %ok: i1) kernel {
    // CHECK: %[[WIDE:.*]] = llvm.fpext %[[X]] : f32 to f64
    // CHECK: %[[RECORD:.*]] = llvm.alloca %{{.*}} x !llvm.struct<(i32, f64)>
    // CHECK: llvm.store %[[N]]
    // CHECK: llvm.store %[[WIDE]]
    // CHECK: llvm.call @vprintf(%{{.*}}, %[[RECORD]])
    gpu.printf "%d: %g\n", %n, %x : i32, f32
    // CHECK: llvm.cond_br %[[OK]], ^bb2, ^bb1
    // CHECK: llvm.call @__assertfail
    // CHECK-NEXT: llvm.br ^bb2
    cf.assert %ok, "too far"
    gpu.return
  }
}

// -----

gpu.module @libdevice {
  // CHECK-LABEL: llvm.func @math_f32(
  func.func @math_f32(%v0: f32) -> f32 {
    // CHECK: llvm.call @__nv_acosf(
    %v1 = math.acos %v0 : f32
    // CHECK: llvm.call @__nv_acoshf(
    %v2 = math.acosh %v1 : f32
    // CHECK: llvm.call @__nv_asinf(
    %v3 = math.asin %v2 : f32
    // CHECK: llvm.call @__nv_asinhf(
    %v4 = math.asinh %v3 : f32
    // CHECK: llvm.call @__nv_atanf(
    %v5 = math.atan %v4 : f32
    // CHECK: llvm.call @__nv_atanhf(
    %v6 = math.atanh %v5 : f32
    // CHECK: llvm.call @__nv_cbrtf(
    %v7 = math.cbrt %v6 : f32
    // CHECK: llvm.call @__nv_ceilf(
    %v8 = math.ceil %v7 : f32
    // CHECK: llvm.call @__nv_cosf(
    %v9 = math.cos %v8 : f32
    // CHECK: llvm.call @__nv_coshf(
    %v10 = math.cosh %v9 : f32
    // CHECK: llvm.call @__nv_erff(
    %v11 = math.erf %v10 : f32
    // CHECK: llvm.call @__nv_erfcf(
    %v12 = math.erfc %v11 : f32
    // CHECK: llvm.call @__nv_expf(
    %v13 = math.exp %v12 : f32
    // CHECK: llvm.call @__nv_exp2f(
    %v14 = math.exp2 %v13 : f32
    // CHECK: llvm.call @__nv_expm1f(
    %v15 = math.expm1 %v14 : f32
    // CHECK: llvm.call @__nv_floorf(
    %v16 = math.floor %v15 : f32
    // CHECK: llvm.call @__nv_logf(
    %v17 = math.log %v16 : f32
    // CHECK: llvm.call @__nv_log10f(
    %v18 = math.log10 %v17 : f32
    // CHECK: llvm.call @__nv_log1pf(
    %v19 = math.log1p %v18 : f32
    // CHECK: llvm.call @__nv_log2f(
    %v20 = math.log2 %v19 : f32
    // CHECK: llvm.call @__nv_rsqrtf(
    %v21 = math.rsqrt %v20 : f32
    // CHECK: llvm.call @__nv_sinf(
    %v22 = math.sin %v21 : f32
    // CHECK: llvm.call @__nv_sinhf(
    %v23 = math.sinh %v22 : f32
    // CHECK: llvm.call @__nv_tanf(
    %v24 = math.tan %v23 : f32
    // CHECK: llvm.call @__nv_tanhf(
    %v25 = math.tanh %v24 : f32
    // CHECK: llvm.call @__nv_atan2f(
    %v26 = math.atan2 %v25, %v0 : f32
    // CHECK: llvm.call @__nv_powf(
    %v27 = math.powf %v26, %v0 : f32
    // CHECK: llvm.call @__nv_fmodf(
    %v28 = arith.remf %v27, %v0 : f32
    // CHECK: llvm.call @__nv_fabsf(
    %v29 = math.absf %v28 : f32
    // CHECK: llvm.call @__nv_copysignf(
    %v30 = math.copysign %v29, %v0 : f32
    // CHECK: llvm.call @__nv_fmaf(
    %v31 = math.fma %v30, %v0, %v0 : f32
    // CHECK: llvm.call @__nv_roundf(
    %v32 = math.round %v31 : f32
    // CHECK: llvm.call @__nv_rintf(
    %v33 = math.roundeven %v32 : f32
    // CHECK: llvm.call @__nv_sqrtf(
    %v34 = math.sqrt %v33 : f32
    // CHECK: llvm.call @__nv_fmaxf(
    %v35 = arith.maxnumf %v34, %v0 : f32
    // CHECK: llvm.call @__nv_fminf(
    %v36 = arith.minnumf %v35, %v0 : f32
    return %v36 : f32
  }

  // CHECK-LABEL: llvm.func @math_f64(
  func.func @math_f64(%v0: f64) -> f64 {
    // CHECK: llvm.call @__nv_erf(
    %v1 = math.erf %v0 : f64
    // CHECK: llvm.call @__nv_exp(
    %v2 = math.exp %v1 : f64
    // CHECK: llvm.call @__nv_atan2(
    %v3 = math.atan2 %v2, %v0 : f64
    // CHECK: llvm.call @__nv_pow(
    %v4 = math.powf %v3, %v0 : f64
    // CHECK: llvm.call @__nv_fmod(
    %v5 = arith.remf %v4, %v0 : f64
    return %v5 : f64
  }

  // CHECK-LABEL: llvm.func @other_types(
  func.func @other_types(%h: bf16, %x: f32, %n: i32, %v: vector<2xf64>) -> (bf16, f32, f32, i32, i1, i1, vector<2xi1>, f32) {
    // CHECK: llvm.fpext %{{.*}} : bf16 to f32
    // CHECK-NEXT: llvm.call @__nv_tanhf
    // CHECK-NEXT: llvm.fptrunc %{{.*}} : f32 to bf16
    %0 = math.tanh %h : bf16
    // CHECK: llvm.call @__nv_fast_logf
    %1 = math.log %x fastmath<afn> : f32
    // CHECK: llvm.call @__nv_powif
    %2 = math.fpowi %x, %n : f32, i32
    // CHECK: llvm.call @__nv_abs
    %3 = math.absi %n : i32
    // CHECK: llvm.call @__nv_finitef
    // CHECK: llvm.icmp "ne"
    %4 = math.isfinite %x : f32
    // CHECK: llvm.call @__nv_isinff
    %5 = math.isinf %x : f32
    // CHECK-COUNT-2: llvm.call @__nv_isnand
    %6 = math.isnan %v : vector<2xf64>
    // CHECK: llvm.call @__nv_sincosf
    // CHECK-COUNT-2: llvm.load
    %7, %8 = math.sincos %x : f32
    return %0, %1, %2, %3, %4, %5, %6, %8 : bf16, f32, f32, i32, i1, i1, vector<2xi1>, f32
  }
}
