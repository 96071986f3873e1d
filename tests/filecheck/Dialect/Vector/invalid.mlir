// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{index 4 for a dimension of size 4}}
  %a = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error @+1 {{more indices than dimensions}}
  %a = vector.insert %x, %v [0, 0] : f32 into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{cannot fit 2 elements from 3 into 4}}
  %a = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{only strides of 1}}
  %a = vector.insert_strided_slice %v, %v {offsets = [0], strides = [2]} : vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{needs 2 elements}}
  %a = vector.from_elements %x : vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{needs 4 elements}}
  %a = "vector.to_elements"(%v) : (vector<4xf32>) -> f32
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{cannot stretch}}
  %a = vector.broadcast %v : vector<4xf32> to vector<8xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{number of elements}}
  %a = vector.shape_cast %v : vector<4xf32> to vector<2x3xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{number of bits}}
  %a = vector.bitcast %v : vector<4xf32> to vector<4xi16>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{each dimension once}}
  %a = vector.transpose %v, [1] : vector<4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{index 8 for 8 elements}}
  %a = vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{needs vector<8xf32> as its result}}
  %a = vector.interleave %v, %v : vector<4xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{needs vector<6xf32> as its source}}
  %a:2 = vector.deinterleave %v : vector<4xf32> -> vector<3xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{one-dimensional}}
  %a = vector.step : vector<2x2xindex>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{does not work on f32}}
  %a = vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{needs f32 as its result}}
  %a = vector.multi_reduction <add>, %v, %v [0] : vector<4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{needs vector<f32> as its initial value}}
  %a:2 = vector.scan <add>, %v, %v {inclusive = true, reduction_dim = 0} : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f16) {
  // expected-error @+1 {{cannot mix element types}}
  %a = vector.outerproduct %v, %x : vector<4xf32>, f16
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<3xf32>, %x: f32) {
  // expected-error @+1 {{disagree on the size of d0}}
  %a = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %v, %w, %x : vector<4xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @f(%m: memref<8xf32, strided<[2]>>, %i: index) {
  // expected-error @+1 {{stride 1}}
  %a = vector.load %m[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xi32>, %i: index, %v: vector<4xf32>) {
  // expected-error @+1 {{cannot access i32}}
  vector.store %v, %m[%i] : memref<8xi32>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %v: vector<4xf32>, %k: vector<2xi1>) {
  // expected-error @+1 {{needs vector<4xi1> as its mask}}
  %a = vector.maskedload %m[%i], %k, %v : memref<8xf32>, vector<2xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %v: vector<4xf32>, %k: vector<4xi1>) {
  // expected-error @+1 {{needs 1 indices}}
  vector.compressstore %m[], %k, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %v: vector<4xf32>, %k: vector<4xi1>, %x: vector<2xi32>) {
  // expected-error @+1 {{an index for each element}}
  %a = vector.gather %m[%i] [%x], %k, %v : memref<8xf32>, vector<2xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %v: vector<4xf32>, %k: vector<4xi1>, %x: vector<2xi32>) {
  // expected-error @+1 {{an index for each element}}
  vector.scatter %m[%i] [%x], %k, %v : memref<8xf32>, vector<2xi32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{keep the scalars}}
  %a = vector.type_cast %m : memref<8xf32> to memref<vector<4xf32>>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{needs 1 entries in 'in_bounds'}}
  %a = vector.transfer_read %m[%i], %x {in_bounds = [true, true]} : memref<8xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %v: vector<4xf32>) {
  // expected-error @+1 {{cannot broadcast}}
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<8xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{bound 5 for a dimension of size 4}}
  %a = vector.constant_mask [5] : vector<4xi1>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{a bound for each dimension}}
  %a = vector.create_mask %i : vector<2x2xi1>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %k: vector<2xi1>) {
  // expected-error @+1 {{needs vector<4xi1> as its mask}}
  %a = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<2xi1> -> f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %k: vector<4xi1>) {
  // expected-error @+1 {{one op that can be masked}}
  %a = vector.mask %k { arith.negf %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{along with a string}}
  vector.print %x : f32 str "x"
  return
}

// -----

// expected-error @+1 {{must be scalars}}
func.func private @f(vector<2xcomplex<f32>>)

// -----

func.func @f(%b: vector<1xf32>, %a: vector<4xf32>) {
  // expected-error@+1 {{needs a scalar to insert at that position}}
  %0 = vector.insert %b, %a[0] : vector<1xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>) {
  // expected-error@+1 {{needs an offset, a size and a stride for each of some leading dimensions}}
  %0 = vector.extract_strided_slice %a {offsets = [0], sizes = [1, 1], strides = [1]} : vector<4x4xf32> to vector<1x1xf32>
  return
}

// -----

func.func @f(%b: vector<2xf32>, %a: vector<4x4xf32>) {
  // expected-error@+1 {{needs an offset for each dimension of the vector, and a stride for each of the slice}}
  %0 = vector.insert_strided_slice %b, %a {offsets = [0], strides = [1]} : vector<2xf32> into vector<4x4xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs a bound for each dimension}}
  %0 = vector.constant_mask [1] : vector<2x2xi1>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs all bounds to be 0 if one is}}
  %0 = vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}

// -----

func.func @f(%k: vector<4xi1>) {
  // expected-error@+1 {{cannot have arguments on its region}}
  "vector.mask"(%k) ({
  ^bb0(%y: f32):
    vector.yield
  }) : (vector<4xi1>) -> ()
  return
}

// -----

func.func @f(%k: vector<4xi1>) {
  // expected-error@+1 {{must end with vector.yield}}
  "vector.mask"(%k) ({
    llvm.unreachable
  }) : (vector<4xi1>) -> ()
  return
}

// -----

func.func @f(%k: vector<4xi1>, %a: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{must yield the results of the masked op}}
  %0 = vector.mask %k { %1 = vector.reduction <add>, %a : vector<4xf32> into f32 vector.yield %x : f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%k: vector<4xi1>, %x: f32, %a: vector<4xf32>) {
  // expected-error@+1 {{takes no passthru for 'vector.reduction'}}
  %0 = vector.mask %k, %x { vector.reduction <add>, %a : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%a: memref<?xf32>) {
  // expected-error@+1 {{needs a static shape}}
  %0 = vector.type_cast %a : memref<?xf32> to memref<vector<4xf32>>
  return
}

// -----

func.func @f(%a: memref<4xf32, 3>) {
  // expected-error@+1 {{cannot change the memory space}}
  %0 = vector.type_cast %a : memref<4xf32, 3> to memref<vector<4xf32>>
  return
}

// -----

func.func @f(%a: memref<4xf32, strided<[2]>>) {
  // expected-error@+1 {{needs identity layouts}}
  %0 = vector.type_cast %a : memref<4xf32, strided<[2]>> to memref<vector<4xf32>>
  return
}

// -----

func.func @f(%a: memref<8xf32>, %i: index) {
  // expected-error@+1 {{has a vector of higher rank than its memref}}
  %0 = vector.load %a[%i] : memref<8xf32>, vector<2x2xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{needs an indexing map for each operand}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["reduction"]} %a, %a, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%a: vector<4xf32>) {
  // expected-error@+1 {{has a loop that indexes neither factor}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>], iterator_types = ["reduction", "parallel"]} %a, %a, %a : vector<4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>) {
  // expected-error@+1 {{needs a reduction over a dimension of both factors}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} %a, %a, %a : vector<4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>) {
  // expected-error@+1 {{cannot index the accumulator with a reduction}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["reduction"]} %a, %a, %a : vector<4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>, %x: f32) {
  // expected-error@+1 {{needs a map from 1 loops to a different one for each dimension of vector<4xf32>}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i, i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %a, %a, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%a: vector<2x2xf32>, %b: vector<2xf32>) {
  // expected-error@+1 {{needs one-dimensional vectors}}
  %0 = "vector.outerproduct"(%a, %b) : (vector<2x2xf32>, vector<2xf32>) -> vector<2x2xf32>
  return
}

// -----

func.func @f(%a: vector<2x2xf32>) {
  // expected-error@+1 {{needs a vector of at most one dimension}}
  %0 = vector.reduction <add>, %a : vector<2x2xf32> into f32
  return
}

// -----

func.func @f(%a: vector<2x2xf32>, %b: vector<2xf32>) {
  // expected-error@+1 {{names a dimension that does not exist}}
  %0:2 = vector.scan <add>, %a, %b {inclusive = true, reduction_dim = 2} : vector<2x2xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%a: vector<2x2xf32>) {
  // expected-error@+1 {{can change only the last dimension}}
  %0 = vector.bitcast %a : vector<2x2xf32> to vector<4x1xf32>
  return
}

// -----

func.func @f(%a: vector<2x2xf32>, %b: vector<2x3xf32>) {
  // expected-error@+1 {{needs vectors that differ only in their first dimension}}
  %0 = "vector.shuffle"(%a, %b) <{mask = array<i64: 0>}> : (vector<2x2xf32>, vector<2x3xf32>) -> vector<1x2xf32>
  return
}

// -----

func.func @f(%a: vector<2xf32>) {
  // expected-error@+1 {{needs a mask that is not empty}}
  %0 = "vector.shuffle"(%a, %a) <{mask = array<i64>}> : (vector<2xf32>, vector<2xf32>) -> vector<1xf32>
  return
}

// -----

func.func @f(%a: memref<8xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{needs a permutation map from 1 dimensions to 1}}
  %0 = vector.transfer_read %a[%i], %x {permutation_map = affine_map<(i, j) -> (j)>} : memref<8xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: memref<8x8xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{needs a permutation map whose results are 0 or distinct dimensions}}
  %0 = vector.transfer_read %a[%i, %i], %x {permutation_map = affine_map<(i, j) -> (j, j)>} : memref<8x8xf32>, vector<4x4xf32>
  return
}

// -----

func.func @f(%a: vector<f32>) {
  // expected-error@+1 {{needs a vector that has dimensions, not vector<f32>}}
  %0 = vector.extract_strided_slice %a {offsets = [], sizes = [], strides = []} : vector<f32> to vector<f32>
  return
}

// -----

func.func @f(%a: memref<8xvector<4xf32>>, %i: index, %b: vector<4xf32>, %k: vector<2xi1>) {
  // expected-error@+1 {{cannot mask a buffer of vectors}}
  %0 = "vector.transfer_read"(%a, %i, %b, %k) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 1>, permutation_map = affine_map<(i) -> (i)>}> : (memref<8xvector<4xf32>>, index, vector<4xf32>, vector<2xi1>) -> vector<2x4xf32>
  return
}
