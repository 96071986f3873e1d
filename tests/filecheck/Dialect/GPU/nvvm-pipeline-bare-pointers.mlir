// RUN: xgpu-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_80 cubin-features=+ptx80 cubin-format=isa host-bare-ptr-calling-convention=1 kernel-bare-ptr-calling-convention=1" | FileCheck %s

// CHECK: llvm.func @show(i64, !llvm.ptr)
func.func private @show(memref<*xi8>)

// CHECK: llvm.func @mark(%{{.*}}: !llvm.ptr, %{{.*}}: !llvm.ptr, %{{.*}}: i64, %{{.*}}: i64, %{{.*}}: i64)
func.func @mark(%flags: memref<2xi8>) {
  %one = arith.constant 1 : index
  // CHECK: gpu.launch_func {{.*}} args(%{{[^ ]*}} : !llvm.ptr)
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %set = arith.constant 1 : i8
    memref.store %set, %flags[%tx] : memref<2xi8>
    gpu.terminator
  }
  %any = memref.cast %flags : memref<2xi8> to memref<*xi8>
  // CHECK: llvm.call @show
  call @show(%any) : (memref<*xi8>) -> ()
  return
}
