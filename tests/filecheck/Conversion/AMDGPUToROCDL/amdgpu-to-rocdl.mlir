// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx908 | FileCheck %s --check-prefixes=CHECK,GFX9,GFX908
// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx942 | FileCheck %s --check-prefixes=CHECK,GFX9,GFX942
// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1100 | FileCheck %s --check-prefixes=CHECK,GFX11
// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx1250 | FileCheck %s --check-prefixes=CHECK,GFX1250

// CHECK-LABEL: @casts(
func.func @casts(%rows: memref<4x8xf32, strided<[16, 1], offset: 2>, #gpu.address_space<global>>,
    %tail: memref<?xf32, strided<[1], offset: ?>>, %i64: i64, %i14: i14) {
  // CHECK: %[[BYTES:.*]] = llvm.mlir.constant(256 : i64)
  // GFX9: constant(159744 : i32)
  // GFX11: constant(822243328 : i32)
  // CHECK: %[[FAT:.*]] = rocdl.make.buffer.rsrc %{{.*}}, %[[BYTES]], %{{.*}} : {{.*}}<1> to {{.*}}<7>
  // CHECK: llvm.insertvalue %[[FAT]], %{{.*}}[1]
  %0 = amdgpu.fat_raw_buffer_cast %rows : memref<4x8xf32, strided<[16, 1], offset: 2>, #gpu.address_space<global>> to memref<4x8xf32, strided<[16, 1], offset: 2>, #amdgpu.address_space<fat_raw_buffer>>
  // CHECK: %[[BASE:.*]] = llvm.getelementptr
  // GFX942: llvm.or disjoint
  // GFX11: constant(553807872 : i32)
  // CHECK: rocdl.make.buffer.rsrc %[[BASE]], %{{.*}}, %arg2,
  %1 = amdgpu.fat_raw_buffer_cast %tail validBytes(%i64) cacheSwizzleStride(%i14) boundsCheck(false) resetOffset : memref<?xf32, strided<[1], offset: ?>> to memref<?xf32, #amdgpu.address_space<fat_raw_buffer>>
  return
}

// CHECK-LABEL: @loads(
func.func @loads(%view: memref<?x8xf32, strided<[?, 1], offset: ?>>, %i32: i32, %cell: memref<f32>,
    %bbuf: memref<64xi8>, %hbuf: memref<64xf16>) {
  // CHECK: llvm.intr.umax
  // CHECK: %[[RSRC:.*]] = rocdl.make.buffer.rsrc {{.*}}<8>
  // CHECK: llvm.trunc
  // CHECK: constant(3 : i32)
  // CHECK: rocdl.raw.ptr.buffer.load %[[RSRC]], {{.*}} : vector<4xf32>
  %0 = amdgpu.raw_buffer_load {indexOffset = 3 : i32} %view[%i32, %i32] sgprOffset %i32 : memref<?x8xf32, strided<[?, 1], offset: ?>>, i32, i32 -> vector<4xf32>
  // GFX1250: constant(35184372088831 : i64)
  // CHECK: rocdl.raw.ptr.buffer.load {{.*}} : f32
  %1 = amdgpu.raw_buffer_load {boundsCheck = false} %cell[] : memref<f32> -> f32
  // CHECK: rocdl.raw.ptr.buffer.load {{.*}} : i16
  // CHECK: i16 to vector<2xi8>
  %2 = amdgpu.raw_buffer_load %bbuf[%i32] : memref<64xi8>, i32 -> vector<2xi8>
  // CHECK: rocdl.raw.ptr.buffer.load {{.*}} : vector<4xi32>
  %3 = amdgpu.raw_buffer_load %hbuf[%i32] : memref<64xf16>, i32 -> vector<8xf16>
  return
}

// CHECK-LABEL: @writes(
func.func @writes(%v1f32: vector<1xf32>, %buf: memref<64xf32>, %i32: i32, %v2f16: vector<2xf16>,
    %hbuf: memref<64xf16>, %f64: f64, %dbuf: memref<64xf64>, %ibuf: memref<64xi32>) {
  // CHECK: rocdl.raw.ptr.buffer.store {{.*}} : f32
  amdgpu.raw_buffer_store %v1f32 -> %buf[%i32] : vector<1xf32> -> memref<64xf32>, i32
  // CHECK: rocdl.raw.ptr.buffer.atomic.fadd {{.*}} : vector<2xf16>
  amdgpu.raw_buffer_atomic_fadd %v2f16 -> %hbuf[%i32] : vector<2xf16> -> memref<64xf16>, i32
  // CHECK: rocdl.raw.ptr.buffer.atomic.fmax {{.*}} : f64
  amdgpu.raw_buffer_atomic_fmax %f64 -> %dbuf[%i32] : f64 -> memref<64xf64>, i32
  // CHECK: rocdl.raw.ptr.buffer.atomic.smax
  amdgpu.raw_buffer_atomic_smax %i32 -> %ibuf[%i32] : i32 -> memref<64xi32>, i32
  // CHECK: rocdl.raw.ptr.buffer.atomic.umin
  amdgpu.raw_buffer_atomic_umin %i32 -> %ibuf[%i32] : i32 -> memref<64xi32>, i32
  // CHECK: rocdl.raw.ptr.buffer.atomic.cmpswap {{.*}} : i64
  // CHECK: i64 to f64
  %0 = amdgpu.raw_buffer_atomic_cmpswap %f64, %f64 -> %dbuf[%i32] : f64 -> memref<64xf64>, i32
  return
}

// CHECK-LABEL: @barriers(
func.func @barriers() {
  // CHECK: llvm.fence syncscope("workgroup") release {llvm.mmra =
  // GFX908-NEXT: llvm.inline_asm has_side_effects {{.*}}s_barrier
  // GFX942-NEXT: rocdl.s.barrier
  // GFX1250-NEXT: rocdl.s.barrier.signal id = -1
  // GFX1250-NEXT: rocdl.s.barrier.wait id = -1
  // CHECK: llvm.fence syncscope("workgroup") acquire {llvm.mmra =
  amdgpu.lds_barrier
  // CHECK: rocdl.sched.barrier 514
  amdgpu.sched_barrier allow = <valu|ds_write>
  // GFX9: rocdl.s.waitcnt 16949
  // GFX11: rocdl.s.waitcnt 21539
  // GFX1250: rocdl.s.wait.dscnt 2
  // GFX1250-NEXT: rocdl.s.wait.loadcnt 20
  // GFX1250-NEXT: rocdl.s.wait.storecnt 1
  // GFX1250-NEXT: rocdl.s.wait.expcnt 3
  amdgpu.memory_counter_wait load(20) store(1) ds(2) exp(3)
  // GFX9: rocdl.s.waitcnt 49279
  // GFX11: rocdl.s.waitcnt 64519
  amdgpu.memory_counter_wait ds(0)
  return
}
