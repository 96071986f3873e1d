// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

!m = memref<4x4xf32>
!bytes = memref<4x4xi8>
#ki = affine_map<(i, j, k) -> (k, i)>
#kj = affine_map<(i, j, k) -> (k, j)>
#ij = affine_map<(i, j, k) -> (i, j)>

// CHECK-LABEL: @named
func.func @named(%a: !m, %i: !bytes, %v: memref<4xf32>, %s: f32, %t: tensor<4xf32>) {
  // CHECK: linalg.fill ins(%{{.*}} : f32) outs(%{{.*}} : memref<4x4xf32>)
  linalg.fill ins(%s : f32) outs(%a : !m)
  // CHECK: linalg.add {note} ins(
  linalg.add {note} ins(%a, %a : !m, !m) outs(%a : !m)
  // CHECK: linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%i, %i : !bytes, !bytes) outs(%a : !m)
  // CHECK: linalg.matmul indexing_maps = [#map, #map1, #map2] ins(
  linalg.matmul indexing_maps = [#ki, #kj, #ij] ins(%a, %a : !m, !m) outs(%a : !m)
  // CHECK: linalg.contract indexing_maps = [#map, #map1, #map2] ins(
  linalg.contract indexing_maps = [#ki, #kj, #ij] ins(%a, %a : !m, !m) outs(%a : !m)
  // CHECK: linalg.elementwise kind=#linalg.elementwise_kind<max_signed> ins(
  linalg.elementwise kind=#linalg.elementwise_kind<max_signed> ins(%a, %a : !m, !m) outs(%a : !m)
  // CHECK: = linalg.tanh ins(%{{.*}} : tensor<4xf32>) outs(%{{.*}} : tensor<4xf32>) -> tensor<4xf32>
  %r = linalg.tanh ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return
}

// CHECK-LABEL: @with_regions
func.func @with_regions(%a: !m, %v: memref<4xf32>) {
  // CHECK: linalg.map { arith.subf } ins(
  linalg.map { arith.subf } ins(%a, %a : !m, !m) outs(%a : !m)
  // CHECK: linalg.reduce { arith.addf } ins({{.*}}) outs({{.*}}) dimensions = [1]
  linalg.reduce { arith.addf } ins(%a : !m) outs(%v : memref<4xf32>) dimensions = [1]
  // CHECK: linalg.reduce ins({{.*}}) outs({{.*}}) dimensions = [0]
  // CHECK: linalg.yield %{{.*}}, %{{.*}} : f32, f32
  linalg.reduce ins(%a, %a : !m, !m) outs(%v, %v : memref<4xf32>, memref<4xf32>) dimensions = [0]
    (%x: f32, %y: f32, %p: f32, %q: f32) {
      linalg.yield %y, %x : f32, f32
    }
  // CHECK: linalg.broadcast ins({{.*}}) outs({{.*}}) dimensions = [0]
  linalg.broadcast ins(%v : memref<4xf32>) outs(%a : !m) dimensions = [0]
  // CHECK: linalg.transpose ins({{.*}}) outs({{.*}}) permutation = [1, 0]
  linalg.transpose ins(%a : !m) outs(%a : !m) permutation = [1, 0]
  return
}
