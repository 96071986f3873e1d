// One explicit step of the heat equation on 64 x 96 cells, with a halo of one cell.
!field = !stencil.field<[-1,65]x[-1,97]xf32>
!temp = !stencil.temp<?x?xf32>

func.func @heat(%u: !field, %next: !field, %rate: f32) {
  %old = stencil.load %u : !field -> !temp
  %new = stencil.apply(%t = %old : !temp, %r = %rate : f32) -> (!temp) {
    %here = stencil.access %t[0, 0] : !temp
    %up = stencil.access %t[-1, 0] : !temp
    %down = stencil.access %t[1, 0] : !temp
    %left = stencil.access %t[0, -1] : !temp
    %right = stencil.access %t[0, 1] : !temp
    %four = arith.constant 4.0 : f32
    %vertical = arith.addf %up, %down : f32
    %horizontal = arith.addf %left, %right : f32
    %around = arith.addf %vertical, %horizontal : f32
    %own = arith.mulf %here, %four : f32
    %laplacian = arith.subf %around, %own : f32
    %change = arith.mulf %laplacian, %r : f32
    %value = arith.addf %here, %change : f32
    stencil.return %value : f32
  }
  stencil.store %new to %next(<[0, 0], [64, 96]>) : !temp to !field
  return
}
