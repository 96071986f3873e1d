// RUN: xgpu-opt %s --amdgpu-emulate-atomics=chipset=gfx942 | FileCheck %s --check-prefixes=CHECK,CDNA
// RUN: xgpu-opt %s --amdgpu-emulate-atomics=chipset=gfx1101 | FileCheck %s --check-prefixes=CHECK,RDNA

// CHECK-LABEL: @largest(
// RDNA-NEXT: amdgpu.raw_buffer_atomic_fmax
// CDNA-NEXT: %[[FIRST:.*]] = amdgpu.raw_buffer_load {boundsCheck = false} %arg0[%arg1] sgprOffset %arg1
// CDNA-NEXT: cf.br ^bb1(%[[FIRST]] : f32)
// CDNA-NEXT: ^bb1(%[[OLD:.*]]: f32):
// CDNA-NEXT: %[[NEW:.*]] = arith.maximumf %arg2, %[[OLD]]
// CDNA-NEXT: %[[FOUND:.*]] = amdgpu.raw_buffer_atomic_cmpswap {boundsCheck = false} %[[NEW]], %[[OLD]] -> %arg0[%arg1] sgprOffset %arg1
// CDNA-COUNT-2: arith.bitcast
// CDNA-NEXT: %[[SAME:.*]] = arith.cmpi eq
// CDNA-NEXT: cf.cond_br %[[SAME]], ^bb2, ^bb1(%[[FOUND]] : f32)
func.func @largest(%m: memref<9xf32>, %i: i32, %x: f32) {
  amdgpu.raw_buffer_atomic_fmax {boundsCheck = false} %x -> %m[%i] sgprOffset %i : f32 -> memref<9xf32>, i32
  return
}

// CHECK-LABEL: @pairs(
// CDNA-NEXT: amdgpu.raw_buffer_atomic_fadd
// RDNA: arith.addf %arg2, %{{.*}} : vector<2xf16>
// RDNA: vector.bitcast %{{.*}} to vector<1xi32>
func.func @pairs(%m: memref<8xf16>, %i: i32, %x: vector<2xf16>) {
  amdgpu.raw_buffer_atomic_fadd %x -> %m[%i] : vector<2xf16> -> memref<8xf16>, i32
  return
}
