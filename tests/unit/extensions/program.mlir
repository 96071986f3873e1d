// A user's type in every place that a type can stand.
func.func private @bump(%a: !half.number, %b: !half.number) -> (!half.number, !half.number) {
  %sum = half.add %a, %b
  return %sum, %a : !half.number, !half.number
}
func.func @main(%step: !half.number, %out: memref<4x!half.number>, %row: !half.row) -> !half.number {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %ten = arith.constant 10 : i32
  %start = half.of %ten
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1)
             workgroup(%shared: memref<4x!half.number, #gpu.address_space<workgroup>>) {
    %looped = scf.for %i = %c0 to %tx step %c1 iter_args(%n = %start) -> !half.number {
      %next:2 = func.call @bump(%n, %step) : (!half.number, !half.number) -> (!half.number, !half.number)
      scf.yield %next#0 : !half.number
    }
    %first = arith.cmpi eq, %tx, %c0 : index
    %chosen = scf.if %first -> !half.number {
      half.fill %row, %step
      scf.yield %step : !half.number
    } else {
      scf.yield %looped : !half.number
    }
    %kept = scf.while (%n = %chosen) : (!half.number) -> !half.number {
      %false = arith.constant false
      scf.condition(%false) %n : !half.number
    } do {
    ^body(%n: !half.number):
      scf.yield %n : !half.number
    }
    memref.store %kept, %shared[%tx] : memref<4x!half.number, #gpu.address_space<workgroup>>
    %read = memref.load %shared[%tx] : memref<4x!half.number, #gpu.address_space<workgroup>>
    %picked = arith.select %first, %read, %kept : !half.number
    cf.cond_br %first, ^store(%picked : !half.number), ^store(%read : !half.number)
  ^store(%value: !half.number):
    memref.store %value, %out[%tx] : memref<4x!half.number>
    gpu.terminator
  }
  %result:2 = func.call @bump(%start, %step) : (!half.number, !half.number) -> (!half.number, !half.number)
  return %result#0 : !half.number
}
