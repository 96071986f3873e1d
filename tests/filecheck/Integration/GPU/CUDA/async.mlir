// UNSUPPORTED: mlir-oracle
// RUN: xgpu run %s --target sm_90 --check | FileCheck %s

memref.global "private" constant @start : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.5]>

// Two streams fill two buffers, a third joins them, and a second kernel reverses the sum.
// CHECK: [14.5,  13,  12,  11]
// CHECK-NEXT: ( -2, -2, -2 )
func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  %ten = arith.constant 10.0 : f32
  %start = memref.get_global @start : memref<4xf32>
  %host = memref.alloca() : memref<4xf32>
  %s0 = gpu.wait async
  %a, %s1 = gpu.alloc async [%s0] () : memref<4xf32>
  %s2 = gpu.memcpy async [%s1] %a, %start : memref<4xf32>, memref<4xf32>
  %b, %t0 = gpu.alloc async (%four) : memref<?xf32>
  %t1 = gpu.memset async [%t0] %b, %ten : memref<?xf32>, f32
  %u0 = gpu.launch async [%s2, %t1] blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %four, %sy = %one, %sz = %one) {
    %x = memref.load %a[%tx] : memref<4xf32>
    %y = memref.load %b[%tx] : memref<?xf32>
    %sum = arith.addf %x, %y : f32
    memref.store %sum, %b[%tx] : memref<?xf32>
    gpu.terminator
  }
  %u1 = gpu.launch async [%u0] blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %four, %sy = %one, %sz = %one) {
    %x = memref.load %b[%tx] : memref<?xf32>
    %three = arith.constant 3 : i32
    %width = arith.constant 4 : i32
    %y, %valid = gpu.shuffle xor %x, %three, %width : f32
    memref.store %y, %a[%tx] : memref<4xf32>
    gpu.terminator
  }
  %u2 = gpu.memcpy async [%u1] %host, %a : memref<4xf32>, memref<4xf32>
  %u3 = gpu.dealloc async [%u2] %a : memref<4xf32>
  gpu.wait [%u3]
  gpu.dealloc %b : memref<?xf32>
  %any = memref.cast %host : memref<4xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()

  %wide = arith.constant -2 : i64
  %shared = gpu.alloc host_shared () : memref<3xi64>
  gpu.memset %shared, %wide : memref<3xi64>, i64
  %filled = vector.load %shared[%zero] : memref<3xi64>, vector<3xi64>
  vector.print %filled : vector<3xi64>
  return
}
func.func private @printMemrefF32(memref<*xf32>)
