// RUN: xgpu-opt %s '--convert-gpu-to-rocdl=chipset=gfx942 runtime=OpenCL' | FileCheck %s
// MLIR 22 refuses or miscompiles each of these.
// UNSUPPORTED: mlir-oracle

gpu.module @beyond {
  // CHECK-LABEL: llvm.func @lane(
  gpu.func @lane() -> (index, index) {
    // CHECK: rocdl.mbcnt.lo {{.*}}<i32, 0, 33>
    // CHECK: rocdl.mbcnt.hi {{.*}}<i32, 0, 64>
    %0 = gpu.lane_id
    // CHECK: rocdl.mbcnt.lo {{.*}}<i32, 0, 20>
    // CHECK: rocdl.mbcnt.hi {{.*}}<i32, 0, 20>
    %1 = gpu.lane_id upper_bound 20
    gpu.return %0, %1 : index, index
  }

  // CHECK-LABEL: llvm.func @math(
  gpu.func @math(%h: bf16, %x: f64, %n: i64) -> (bf16, f64, f64) {
    // CHECK: llvm.intr.log(%{{.*}}) : (f32) -> f32
    %0 = math.log %h : bf16
    // CHECK: llvm.call @__ocml_sin_f64
    // CHECK: llvm.call @__ocml_cos_f64
    %1, %2 = math.sincos %x : f64
    // CHECK: llvm.sitofp %{{.*}} : i64 to f64
    // CHECK: llvm.call @__ocml_pow_f64
    %3 = math.fpowi %2, %n : f64, i64
    gpu.return %0, %1, %3 : bf16, f64, f64
  }

  // CHECK-LABEL: llvm.func @system_calls(
  gpu.func @system_calls(%h: f16, %ok: i1) {
    // CHECK: %[[WIDE:.*]] = llvm.fpext %{{.*}} : f16 to f32
    // CHECK: llvm.call @printf(%{{.*}}, %[[WIDE]])
    gpu.printf "%f", %h : f16
    // CHECK: llvm.cond_br
    // CHECK: llvm.call @printf
    // CHECK-NEXT: llvm.intr.trap
    cf.assert %ok, "too far"
    gpu.return
  }
}

gpu.module @collectives_module {
  // CHECK-LABEL: @collectives(
  func.func @collectives(%x: f32, %n: i32) -> f32 {
    // CHECK: rocdl.ds_bpermute
    %0, %1 = gpu.rotate %x, 3, 16 : f32
    // CHECK: rocdl.readfirstlane
    %2 = gpu.subgroup_broadcast %0, first_active_lane : f32
    %twice = arith.addf %2, %x : f32
    // CHECK: rocdl.readlane
    %3 = gpu.subgroup_broadcast %twice, specific_lane %n : f32
    // CHECK: llvm.fadd
    %4 = gpu.subgroup_reduce add %3 cluster(size = 4) : (f32) -> f32
    // CHECK: rocdl.barrier
    // CHECK: llvm.call @__all_reduce
    %5 = gpu.all_reduce %4 uniform {
  ^combine(%a: f32, %b: f32):
      %low = arith.cmpf olt, %a, %b : f32
      cf.cond_br %low, ^pick(%a : f32), ^pick(%b : f32)
  ^pick(%least: f32):
      gpu.yield %least : f32
    } : (f32) -> f32
    return %5 : f32
  }
}

gpu.module @expansions_module {
  // CHECK-LABEL: @expansions(
  func.func @expansions(%x: f32, %n: i8) -> (f32, i8) {
    // CHECK: rocdl.fmed3
    %0 = math.clampf %x to [%x, %x] : f32
    // CHECK: llvm.mul
    %1 = math.ipowi %n, %n : i8
    return %0, %1 : f32, i8
  }
}

// CHECK-LABEL: gpu.module @storage
gpu.module @storage {
  // CHECK-NOT: @malloc
  // CHECK: llvm.mlir.global internal @__wg_tile_alloca() {addr_space = 3 : i32} : !llvm.array<8 x f32>
  gpu.func @tile(%x: f32, %i: index) kernel {
    %tile = memref.alloc() : memref<8xf32, #gpu.address_space<workgroup>>
    memref.store %x, %tile[%i] : memref<8xf32, #gpu.address_space<workgroup>>
    // CHECK-NOT: @free
    memref.dealloc %tile : memref<8xf32, #gpu.address_space<workgroup>>
    gpu.return
  }

  // CHECK-LABEL: llvm.func @small(%{{.*}}: i8, %{{.*}}: vector<2xf16>)
  gpu.func @small(%x: f8E5M2, %v: vector<2xf16>) -> (f8E5M2, vector<2xf16>) {
    // CHECK-NOT: arith.
    // CHECK: llvm.fdiv %{{.*}} : f32
    // CHECK-NOT: arith.
    %0 = arith.divf %x, %x : f8E5M2
    // CHECK-COUNT-2: rocdl.fmed3 %{{.*}} : f16
    %1 = math.clampf %v to [%v, %v] : vector<2xf16>
    gpu.return %0, %1 : f8E5M2, vector<2xf16>
  }
}
