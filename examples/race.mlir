// Reverses 64 numbers in workgroup memory. A barrier is missing before the load.
!tile = memref<64xi32, #gpu.address_space<workgroup>>
func.func @main() {
  %c1 = arith.constant 1 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) workgroup(%tile: !tile) {
    %own = arith.index_cast %tx : index to i32
    memref.store %own, %tile[%tx] : !tile
    %mirror = arith.subi %c63, %tx : index
    %other = memref.load %tile[%mirror] : !tile
    gpu.printf "%d\n", %other : i32
    gpu.terminator
  }
  return
}
