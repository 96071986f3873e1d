// out = in^T through a tile of workgroup memory, each of whose columns lies in one bank.
!matrix = memref<256x256xf32>
!tile = memref<32x32xf32, #gpu.address_space<workgroup>>

func.func @transpose(%in: !matrix, %out: !matrix) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c8, %gy = %c8, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c32, %sz = %c1)
             workgroup(%tile: !tile) {
    %x = gpu.global_id x
    %y = gpu.global_id y
    %v = memref.load %in[%y, %x] : !matrix
    memref.store %v, %tile[%ty, %tx] : !tile
    gpu.barrier
    %row = affine.apply affine_map<(b, t) -> (b * 32 + t)>(%bx, %ty)
    %column = affine.apply affine_map<(b, t) -> (b * 32 + t)>(%by, %tx)
    %w = memref.load %tile[%tx, %ty] : !tile
    memref.store %w, %out[%row, %column] : !matrix
    gpu.terminator
  }
  return
}
