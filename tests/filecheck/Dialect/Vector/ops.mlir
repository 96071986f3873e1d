// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

func.func @elements(%v: vector<2x4xf32>, %x: f32, %i: index) {
  // CHECK: vector.extract %{{.*}}[1] : vector<4xf32> from vector<2x4xf32>
  %a = vector.extract %v[1] : vector<4xf32> from vector<2x4xf32>
  // CHECK: vector.insert %{{.*}}, %{{.*}} [0, %{{.*}}] : f32 into vector<2x4xf32>
  %b = vector.insert %x, %v [0, %i] : f32 into vector<2x4xf32>
  // CHECK: vector.extract_strided_slice %{{.*}} {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  %c = vector.extract_strided_slice %a {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  // CHECK: vector.insert_strided_slice %{{.*}}, %{{.*}} {offsets = [1, 2], strides = [1]} : vector<2xf32> into vector<2x4xf32>
  %d = vector.insert_strided_slice %c, %v {offsets = [1, 2], strides = [1]} : vector<2xf32> into vector<2x4xf32>
  // CHECK: vector.from_elements %{{.*}}, %{{.*}} : vector<2x1xf32>
  %e = vector.from_elements %x, %x : vector<2x1xf32>
  // CHECK: vector.to_elements %{{.*}} : vector<2xf32>
  %f:2 = vector.to_elements %c : vector<2xf32>
  return
}

func.func @shapes(%v: vector<2x4xf32>, %x: f32) {
  // CHECK: vector.broadcast %{{.*}} : f32 to vector<f32>
  %a = vector.broadcast %x : f32 to vector<f32>
  // CHECK: vector.shape_cast %{{.*}} : vector<2x4xf32> to vector<8xf32>
  %b = vector.shape_cast %v : vector<2x4xf32> to vector<8xf32>
  // CHECK: vector.bitcast %{{.*}} : vector<2x4xf32> to vector<2x2xi64>
  %c = vector.bitcast %v : vector<2x4xf32> to vector<2x2xi64>
  // CHECK: vector.transpose %{{.*}}, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %d = vector.transpose %v, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  // CHECK: vector.shuffle %{{.*}}, %{{.*}} [3, -1, 0] : vector<2x4xf32>, vector<2x4xf32>
  %e = vector.shuffle %v, %v [3, -1, 0] : vector<2x4xf32>, vector<2x4xf32>
  // CHECK: vector.interleave %{{.*}}, %{{.*}} : vector<f32> -> vector<2xf32>
  %f = vector.interleave %a, %a : vector<f32> -> vector<2xf32>
  // CHECK: vector.deinterleave %{{.*}} : vector<8xf32> -> vector<4xf32>
  %g:2 = vector.deinterleave %b : vector<8xf32> -> vector<4xf32>
  // CHECK: vector.step : vector<3xindex>
  %h = vector.step : vector<3xindex>
  return
}

func.func @arithmetic(%m: vector<2x2xf32>, %v: vector<2xf32>, %x: f32) {
  // CHECK: vector.fma %{{.*}}, %{{.*}}, %{{.*}} : vector<2xf32>
  %a = vector.fma %v, %v, %v : vector<2xf32>
  // CHECK: vector.reduction <maxnumf>, %{{.*}}, %{{.*}} fastmath<nnan> : vector<2xf32> into f32
  %b = vector.reduction <maxnumf>, %v, %x fastmath<nnan> : vector<2xf32> into f32
  // CHECK: vector.multi_reduction <mul>, %{{.*}}, %{{.*}} [0] : vector<2x2xf32> to vector<2xf32>
  %c = vector.multi_reduction <mul>, %m, %v [0] : vector<2x2xf32> to vector<2xf32>
  // CHECK: vector.scan <add>, %{{.*}}, %{{.*}} {inclusive = true, reduction_dim = 1 : i64} : vector<2x2xf32>, vector<2xf32>
  %d:2 = vector.scan <add>, %m, %v {inclusive = true, reduction_dim = 1 : i64} : vector<2x2xf32>, vector<2xf32>
  // CHECK: vector.outerproduct %{{.*}}, %{{.*}} : vector<2xf32>, f32
  %e = vector.outerproduct %v, %x : vector<2xf32>, f32
  // CHECK: vector.outerproduct %{{.*}}, %{{.*}}, %{{.*}} {kind = #vector.kind<minimumf>} : vector<2xf32>, vector<2xf32>
  %f = vector.outerproduct %v, %v, %m {kind = #vector.kind<minimumf>} : vector<2xf32>, vector<2xf32>
  // CHECK: vector.contract {indexing_maps = [{{.*}}], iterator_types = ["reduction"], kind = #vector.kind<add>} {{.*}} : vector<2xf32>, vector<2xf32> into f32
  %g = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %v, %v, %x : vector<2xf32>, vector<2xf32> into f32
  return
}

func.func @memory(%m: memref<?x4xi32>, %s: memref<2x4xi32>, %k: vector<4xi1>, %p: i32, %i: index) {
  // CHECK: vector.load %{{.*}}[%{{.*}}, %{{.*}}] {alignment = 16 : i64} : memref<?x4xi32>, vector<4xi32>
  %v = vector.load %m[%i, %i] {alignment = 16 : i64} : memref<?x4xi32>, vector<4xi32>
  // CHECK: vector.store %{{.*}}, %{{.*}}[%{{.*}}, %{{.*}}] {nontemporal = true} : memref<?x4xi32>, vector<4xi32>
  vector.store %v, %m[%i, %i] {nontemporal = true} : memref<?x4xi32>, vector<4xi32>
  // CHECK: vector.maskedload %{{.*}}[%{{.*}}, %{{.*}}], %{{.*}}, %{{.*}} : memref<?x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %a = vector.maskedload %m[%i, %i], %k, %v : memref<?x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  // CHECK: vector.maskedstore %{{.*}}[%{{.*}}, %{{.*}}], %{{.*}}, %{{.*}} : memref<?x4xi32>, vector<4xi1>, vector<4xi32>
  vector.maskedstore %m[%i, %i], %k, %v : memref<?x4xi32>, vector<4xi1>, vector<4xi32>
  // CHECK: vector.expandload %{{.*}}[%{{.*}}, %{{.*}}], %{{.*}}, %{{.*}} : memref<?x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %b = vector.expandload %m[%i, %i], %k, %v : memref<?x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  // CHECK: vector.compressstore %{{.*}}[%{{.*}}, %{{.*}}], %{{.*}}, %{{.*}} : memref<?x4xi32>, vector<4xi1>, vector<4xi32>
  vector.compressstore %m[%i, %i], %k, %v : memref<?x4xi32>, vector<4xi1>, vector<4xi32>
  // CHECK: vector.gather %{{.*}}[%{{.*}}, %{{.*}}] [%{{.*}}], %{{.*}}, %{{.*}} : memref<?x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %c = vector.gather %m[%i, %i] [%v], %k, %v : memref<?x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  // CHECK: vector.scatter %{{.*}}[%{{.*}}, %{{.*}}] [%{{.*}}], %{{.*}}, %{{.*}} : memref<?x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  vector.scatter %m[%i, %i] [%v], %k, %v : memref<?x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  // CHECK: vector.type_cast %{{.*}} : memref<2x4xi32> to memref<vector<2x4xi32>>
  %d = vector.type_cast %s : memref<2x4xi32> to memref<vector<2x4xi32>>
  // CHECK: vector.transfer_read %{{.*}}[%{{.*}}, %{{.*}}], %{{.*}} {in_bounds = [true, false]} : memref<?x4xi32>, vector<2x4xi32>
  %e = vector.transfer_read %m[%i, %i], %p {in_bounds = [true, false]} : memref<?x4xi32>, vector<2x4xi32>
  // CHECK: vector.transfer_write %{{.*}}, %{{.*}}[%{{.*}}, %{{.*}}], %{{.*}} : vector<4xi32>, memref<?x4xi32>
  vector.transfer_write %v, %m[%i, %i], %k : vector<4xi32>, memref<?x4xi32>
  // CHECK: vector.transfer_read {{.*}} {in_bounds = [false, true], permutation_map = {{.*}}} : memref<?x4xi32>, vector<4x3xi32>
  %f = vector.transfer_read %m[%i, %i], %p, %k {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>} : memref<?x4xi32>, vector<4x3xi32>
  return
}

func.func @masks(%v: vector<4xi8>, %i: index) {
  // CHECK: vector.constant_mask [1, 2] : vector<2x3xi1>
  %a = vector.constant_mask [1, 2] : vector<2x3xi1>
  // CHECK: vector.create_mask %{{.*}} : vector<4xi1>
  %k = vector.create_mask %i : vector<4xi1>
  // CHECK: vector.mask %{{.*}} {
  // CHECK: vector.reduction <xor>, %{{.*}} : vector<4xi8> into i8
  // CHECK: } : vector<4xi1> -> i8
  %b = vector.mask %k { vector.reduction <xor>, %v : vector<4xi8> into i8 } : vector<4xi1> -> i8
  // CHECK: vector.yield %{{.*}} : vector<4xi8>
  %c = vector.mask %k, %v { vector.yield %v : vector<4xi8> } : vector<4xi1> -> vector<4xi8>
  return
}

func.func @printing(%x: f32) {
  // CHECK: vector.print %{{.*}} : f32
  vector.print %x : f32
  // CHECK: vector.print %{{.*}} : f32 punctuation <comma>
  vector.print %x : f32 punctuation <comma>
  // CHECK: vector.print punctuation <open>
  vector.print punctuation <open>
  // CHECK: vector.print str "done"
  vector.print str "done"
  return
}

func.func @scalable(%v: vector<[4]xf32>) {
  // CHECK: vector.vscale
  %a = vector.vscale
  // CHECK: vector.scalable.extract %{{.*}}[2] : vector<2xf32> from vector<[4]xf32>
  %b = vector.scalable.extract %v[2] : vector<2xf32> from vector<[4]xf32>
  // CHECK: vector.scalable.insert %{{.*}}, %{{.*}}[0] : vector<2xf32> into vector<[4]xf32>
  %c = vector.scalable.insert %b, %v[0] : vector<2xf32> into vector<[4]xf32>
  return
}
