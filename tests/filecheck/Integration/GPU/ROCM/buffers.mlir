// UNSUPPORTED: mlir-oracle
// RUN: xgpu run %s --target gfx90a | FileCheck %s

memref.global "private" @numbers : memref<3xf32> = dense<[1.5, 2.5, 3.5]>

// A buffer load beyond the end gives zero.
// CHECK: thread 0 has 2.5
// CHECK-NEXT: thread 1 has 3.5
// CHECK-NEXT: thread 2 has 0.0
// CHECK: [2.5,  3.5,  0]
func.func @main() {
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %in = memref.get_global @numbers : memref<3xf32>
  %out = memref.alloc(%three) : memref<?xf32>
  %any_in = memref.cast %in : memref<3xf32> to memref<*xf32>
  %any_out = memref.cast %out : memref<?xf32> to memref<*xf32>
  gpu.host_register %any_in : memref<*xf32>
  gpu.host_register %any_out : memref<*xf32>
  %mapped = call @mgpuMemGetDeviceMemRef1dFloat(%out) : (memref<?xf32>) -> memref<?xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %three, %sy = %one, %sz = %one) {
    %i = arith.index_cast %tx : index to i32
    %x = amdgpu.raw_buffer_load {indexOffset = 1 : i32} %in[%i] : memref<3xf32>, i32 -> f32
    gpu.printf "thread %d has %.1f\n", %i, %x : i32, f32
    memref.store %x, %mapped[%tx] : memref<?xf32>
    gpu.terminator
  }
  gpu.host_unregister %any_in : memref<*xf32>
  call @printMemrefF32(%any_out) : (memref<*xf32>) -> ()
  return
}
func.func private @mgpuMemGetDeviceMemRef1dFloat(memref<?xf32>) -> memref<?xf32>
func.func private @printMemrefF32(memref<*xf32>)
