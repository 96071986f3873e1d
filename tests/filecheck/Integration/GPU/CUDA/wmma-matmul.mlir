// UNSUPPORTED: mlir-oracle
// RUN: xgpu run %s --target sm_90 | FileCheck %s

// a[i][j] = i, so (a * a + 1)[i][j] = 120 i + 1.
// CHECK: sizes = [3, 2] strides = [16, 1]
// CHECK-NEXT: [1,   1],
// CHECK-NEXT: [121,   121],
// CHECK-NEXT: [241,   241]]
func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %lanes = arith.constant 32 : index
  %a = gpu.alloc host_shared () : memref<16x16xf16>
  %c = gpu.alloc host_shared () : memref<16x16xf32>
  affine.for %i = 0 to 16 {
    %row = arith.index_cast %i : index to i32
    %x = arith.sitofp %row : i32 to f16
    affine.for %j = 0 to 16 {
      affine.store %x, %a[%i, %j] : memref<16x16xf16>
    }
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %lanes, %sy = %one, %sz = %one) {
    %unit = arith.constant 1.0 : f32
    %0 = gpu.subgroup_mma_load_matrix %a[%zero, %zero] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    %1 = gpu.subgroup_mma_load_matrix %a[%zero, %zero] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "BOp">
    %2 = gpu.subgroup_mma_constant_matrix %unit : !gpu.mma_matrix<16x16xf32, "COp">
    %3 = gpu.subgroup_mma_compute %0, %1, %2 : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf32, "COp">
    gpu.subgroup_mma_store_matrix %3, %c[%zero, %zero] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf32, "COp">, memref<16x16xf32>
    gpu.terminator
  }
  %corner = memref.subview %c[0, 0] [3, 2] [1, 1] : memref<16x16xf32> to memref<3x2xf32, strided<[16, 1]>>
  %any = memref.cast %corner : memref<3x2xf32, strided<[16, 1]>> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}
func.func private @printMemrefF32(memref<*xf32>)
