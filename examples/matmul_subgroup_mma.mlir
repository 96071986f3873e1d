// C += A * B on NVIDIA's tensor cores. Each block is one warp, and owns a 16x16 tile of C.
//
//   program = xgpu.compile(Path("matmul_subgroup_mma.mlir"), target="sm_90")
//   program.run("matmul", a, b, c)  # a: 64x96 f16, b: 96x48 f16, c: 64x48 f32

!A = !gpu.mma_matrix<16x16xf16, "AOp">
!B = !gpu.mma_matrix<16x16xf16, "BOp">
!C = !gpu.mma_matrix<16x16xf32, "COp">

func.func @matmul(%a: memref<64x96xf16>, %b: memref<96x48xf16>, %c: memref<64x48xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tile = arith.constant 16 : index
  %warp = arith.constant 32 : index
  %across = arith.constant 3 : index
  %down = arith.constant 4 : index
  %depth = arith.constant 96 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %across, %gy = %down, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %warp, %sy = %c1, %sz = %c1) {
    %row = arith.muli %by, %tile : index
    %column = arith.muli %bx, %tile : index
    %start = gpu.subgroup_mma_load_matrix %c[%row, %column] {leadDimension = 48 : index}
      : memref<64x48xf32> -> !C
    %total = scf.for %k = %c0 to %depth step %tile iter_args(%sum = %start) -> (!C) {
      %left = gpu.subgroup_mma_load_matrix %a[%row, %k] {leadDimension = 96 : index}
        : memref<64x96xf16> -> !A
      %right = gpu.subgroup_mma_load_matrix %b[%k, %column] {leadDimension = 48 : index}
        : memref<96x48xf16> -> !B
      %next = gpu.subgroup_mma_compute %left, %right, %sum : !A, !B -> !C
      scf.yield %next : !C
    }
    gpu.subgroup_mma_store_matrix %total, %c[%row, %column] {leadDimension = 48 : index}
      : !C, memref<64x48xf32>
    gpu.terminator
  }
  return
}
