// C += A * B on AMD's matrix cores. Each block is one wave of 64, and owns a 16x16 tile of C.
//
//   program = xgpu.compile(Path("matmul_mfma.mlir"), target="gfx942")
//   program.run("matmul", a, b, c)  # a: 64x96 f16, b: 96x48 f16, c: 64x48 f32
//
// With i = lane % 16 and j = 4 * (lane / 16), a lane holds four elements of each tile:
// A[i, j..j+3], B[j..j+3, i] and C[j..j+3, i].

#down_a_column = affine_map<(row, column) -> (row)>

func.func @matmul(%a: memref<64x96xf16>, %b: memref<96x48xf16>, %c: memref<64x48xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tile = arith.constant 16 : index
  %wave = arith.constant 64 : index
  %across = arith.constant 3 : index
  %down = arith.constant 4 : index
  %depth = arith.constant 96 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %across, %gy = %down, %gz = %c1)
             threads(%lane, %ty, %tz) in (%sx = %wave, %sy = %c1, %sz = %c1) {
    %half_zero = arith.constant 0.0 : f16
    %zero = arith.constant 0.0 : f32
    %j = affine.apply affine_map<(lane) -> (lane floordiv 16 * 4)>(%lane)
    %a_row = affine.apply affine_map<(tile, lane) -> (tile * 16 + lane mod 16)>(%by, %lane)
    %column = affine.apply affine_map<(tile, lane) -> (tile * 16 + lane mod 16)>(%bx, %lane)
    %c_row = affine.apply affine_map<(tile, j) -> (tile * 16 + j)>(%by, %j)
    %start = vector.transfer_read %c[%c_row, %column], %zero
      {in_bounds = [true], permutation_map = #down_a_column} : memref<64x48xf32>, vector<4xf32>
    %total = scf.for %first = %c0 to %depth step %tile iter_args(%sum = %start) -> (vector<4xf32>) {
      %k = arith.addi %first, %j : index
      %left = vector.load %a[%a_row, %k] : memref<64x96xf16>, vector<4xf16>
      %right = vector.transfer_read %b[%k, %column], %half_zero
        {in_bounds = [true], permutation_map = #down_a_column} : memref<96x48xf16>, vector<4xf16>
      %next = amdgpu.mfma 16x16x16 %left * %right + %sum blgp = none
        : vector<4xf16>, vector<4xf16>, vector<4xf32>
      scf.yield %next : vector<4xf32>
    }
    vector.transfer_write %total, %c[%c_row, %column]
      {in_bounds = [true], permutation_map = #down_a_column} : vector<4xf32>, memref<64x48xf32>
    gpu.terminator
  }
  return
}
