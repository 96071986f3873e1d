// A 3x3 filter over all channels; each thread owns one pixel of the result.
func.func @conv2d(%in: memref<8x2050x2050xf32>, %filter: memref<8x3x3xf32>, %out: memref<2048x2048xf32>) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  %across = arith.constant 64 : index
  %down = arith.constant 256 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %across, %gy = %down, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c8, %sz = %c1) {
    %zero = arith.constant 0.0 : f32
    %first = arith.constant 0 : index
    %one = arith.constant 1 : index
    %three = arith.constant 3 : index
    %channels = arith.constant 8 : index
    %x = gpu.global_id x
    %y = gpu.global_id y
    %pixel = scf.for %c = %first to %channels step %one iter_args(%s0 = %zero) -> f32 {
      %channel = scf.for %i = %first to %three step %one iter_args(%s1 = %s0) -> f32 {
        %row = scf.for %j = %first to %three step %one iter_args(%s2 = %s1) -> f32 {
          %yi = arith.addi %y, %i : index
          %xj = arith.addi %x, %j : index
          %v = memref.load %in[%c, %yi, %xj] : memref<8x2050x2050xf32>
          %w = memref.load %filter[%c, %i, %j] : memref<8x3x3xf32>
          %s = math.fma %v, %w, %s2 : f32
          scf.yield %s : f32
        }
        scf.yield %row : f32
      }
      scf.yield %channel : f32
    }
    memref.store %pixel, %out[%y, %x] : memref<2048x2048xf32>
    gpu.terminator
  }
  return
}
