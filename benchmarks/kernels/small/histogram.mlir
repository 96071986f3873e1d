// Adds numbers from [0, 1) to 256 bins: each block counts in workgroup memory, with atomics.
!counts = memref<256xi32, #gpu.address_space<workgroup>>

func.func @histogram(%in: memref<10000xf32>, %bins: memref<256xf32>) {
  %c1 = arith.constant 1 : index
  %blocks = arith.constant 4 : index
  %threads = arith.constant 256 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1)
             workgroup(%counts : !counts) {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %scale = arith.constant 256.0 : f32
    %size = arith.constant 10000 : index
    memref.store %zero, %counts[%tx] : !counts
    gpu.barrier
    %start = gpu.global_id x
    %stride = arith.muli %gx, %sx : index
    scf.for %i = %start to %size step %stride {
      %v = memref.load %in[%i] : memref<10000xf32>
      %scaled = arith.mulf %v, %scale : f32
      %whole = arith.fptosi %scaled : f32 to i32
      %bin = arith.index_cast %whole : i32 to index
      %before = memref.atomic_rmw addi %one, %counts[%bin] : (i32, !counts) -> i32
    }
    gpu.barrier
    %count = memref.load %counts[%tx] : !counts
    %more = arith.sitofp %count : i32 to f32
    %total = memref.atomic_rmw addf %more, %bins[%tx] : (f32, memref<256xf32>) -> f32
    gpu.terminator
  }
  return
}
