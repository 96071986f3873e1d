// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error @+1 {{at least 12 arguments}}
  "gpu.launch"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
    gpu.terminator
  }) : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{workgroup attribution must be a memref}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) workgroup(%w : f32) {
    gpu.terminator
  }
  return
}

// -----

func.func @f(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    // expected-error @+1 {{cannot end a gpu.launch}}
    gpu.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{gpu.container_module}}
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}

// -----

module attributes {gpu.container_module} {
  func.func @f(%n: index) {
    // expected-error @+1 {{no gpu.module or gpu.binary}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {}
  func.func @f(%n: index) {
    // expected-error @+1 {{which is no function}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k() { gpu.return } }
  func.func @f(%n: index) {
    // expected-error @+1 {{lacks the attribute 'gpu.kernel'}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: f32) kernel { gpu.return } }
  func.func @f(%n: index) {
    // expected-error @+1 {{passes 0 arguments, but @m::@k takes 1}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: f32) kernel { gpu.return } }
  func.func @f(%n: index) {
    // expected-error @+1 {{passes index as argument #0}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

// expected-error @+1 {{belongs on a builtin.module}}
func.func private @f() attributes {gpu.container_module}

// -----

// expected-error @+1 {{three sizes}}
func.func private @f() attributes {gpu.known_grid_size = array<i32: 1>}

// -----

gpu.module @m {
  // expected-error @+1 {{three sizes}}
  gpu.func @k() attributes {known_cluster_size = array<i32: 1, 2>} { gpu.return }
}

// -----

gpu.module @m {
  // expected-error @+1 {{cannot return anything}}
  gpu.func @k(%x: f32) -> f32 kernel { gpu.return %x : f32 }
}

// -----

gpu.module @m {
  // expected-error @+1 {{private attribution cannot be in}}
  gpu.func @k() private(%p : memref<f32, #gpu.address_space<global>>) { gpu.return }
}

// -----

gpu.module @m {
  // expected-error @+1 {{at least 1 arguments}}
  "gpu.func"() <{function_type = (f32) -> ()}> ({ gpu.return }) {sym_name = "k"} : () -> ()
}

// -----

gpu.module @m {
  // expected-error @+1 {{from a function that returns (f32)}}
  gpu.func @k() -> f32 { gpu.return }
}

// -----

// expected-error @+1 {{one or more GPU targets}}
gpu.module @m [1] {}

// -----

// expected-error @+1 {{no offloading handler}}
gpu.module @m <1> {}

// -----

// expected-error @+1 {{at least one object}}
gpu.binary @b []

// -----

// expected-error @+1 {{no GPU target}}
module attributes {test.a = #gpu.object<1, "">} {}

// -----

// expected-error @+1 {{cannot be negative}}
module attributes {test.a = #gpu.select_object<-1>} {}

// -----

// expected-error @+1 {{needs a name}}
module attributes {test.a = #gpu.kernel_metadata<"", () -> ()>} {}

// -----

// expected-error @+1 {{same name}}
module attributes {test.a = #gpu.kernel_table<[#gpu.kernel_metadata<"k", () -> ()>, #gpu.kernel_metadata<"k", () -> ()>]>} {}

// -----

func.func @f(%x: index, %n: i32) {
  // expected-error @+1 {{an integer, a float or a 1-D vector}}
  %r:2 = gpu.shuffle up %x, %n, %n : index
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{width 24 is no power of two}}
  %r:2 = gpu.rotate %x, 1, 24 : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{not in the range [0, 8)}}
  %r:2 = gpu.rotate %x, 8, 8 : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{takes a lane}}
  %r = gpu.subgroup_broadcast %x, specific_lane : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{cannot reduce f32 with 'or'}}
  %r = gpu.all_reduce or %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{either a named operation or a body}}
  %r = gpu.all_reduce %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{two arguments of type f32}}
  %r = gpu.all_reduce %x {
  ^combine(%a: f32):
    gpu.yield %a : f32
  } : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{yields one f32}}
  %r = gpu.all_reduce %x {
  ^combine(%a: f32, %b: f32):
    gpu.yield
  } : (f32) -> f32
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @+1 {{cannot reduce i8 with 'minnumf'}}
  %r = gpu.subgroup_reduce minnumf %x : (i8) -> i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @+1 {{cluster size 6 is no power}}
  %r = gpu.subgroup_reduce add %x cluster(size = 6) : (i8) -> i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @+1 {{but no cluster size}}
  %r = "gpu.subgroup_reduce"(%x) <{op = #gpu<all_reduce_op add>, cluster_stride = 2 : i32}> : (i8) -> i8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must give memref<?xi8}}
  %m = gpu.dynamic_shared_memory : memref<?xi8>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs 1 sizes}}
  %m = gpu.alloc () : memref<?xi8>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs 0 symbols}}
  %m = gpu.alloc ()[%n] : memref<4xi8>
  return
}

// -----

func.func @f(%a: memref<4xi8>, %b: memref<4xi16>) {
  // expected-error @+1 {{element types differ}}
  gpu.memcpy %a, %b : memref<4xi8>, memref<4xi16>
  return
}

// -----

func.func @f(%a: memref<4xi8>, %b: memref<5xi8>) {
  // expected-error @+1 {{shapes differ}}
  gpu.memcpy %a, %b : memref<4xi8>, memref<5xi8>
  return
}

// -----

func.func @f(%a: memref<4xi8>, %x: f32) {
  // expected-error @+1 {{cannot fill}}
  gpu.memset %a, %x : memref<4xi8>, f32
  return
}

// -----

// expected-error @+1 {{not 'DOp'}}
func.func private @f(!gpu.mma_matrix<16x16xf16, "DOp">)

// -----

// expected-error @+1 {{exactly two dimensions}}
func.func private @f(!gpu.mma_matrix<16xf16, "AOp">)

// -----

// expected-error @+1 {{not bf16}}
func.func private @f(!gpu.mma_matrix<16x16xbf16, "AOp">)

// -----

func.func @f(%s: memref<8xf16, strided<[2]>>, %n: index) {
  // expected-error @+1 {{stride of 1}}
  %r = gpu.subgroup_mma_load_matrix %s[%n] {leadDimension = 16 : index} : memref<8xf16, strided<[2]>> -> !gpu.mma_matrix<16x16xf16, "AOp">
  return
}

// -----

func.func @f(%s: memref<8xi16>, %n: index) {
  // expected-error @+1 {{needs memory of}}
  %r = gpu.subgroup_mma_load_matrix %s[%n] {leadDimension = 16 : index} : memref<8xi16> -> !gpu.mma_matrix<16x16xf16, "AOp">
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<16x16xf16, "AOp">, %s: memref<8xf16>, %n: index) {
  // expected-error @+1 {{only a COp}}
  gpu.subgroup_mma_store_matrix %a, %s[%n] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "AOp">, memref<8xf16>
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<16x16xf16, "BOp">, %b: !gpu.mma_matrix<16x16xf16, "AOp">, %c: !gpu.mma_matrix<16x16xf16, "COp">) {
  // expected-error @+1 {{in that order}}
  %r = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x16xf16, "BOp">, !gpu.mma_matrix<16x16xf16, "AOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<16x8xf16, "AOp">, %b: !gpu.mma_matrix<16x16xf16, "BOp">, %c: !gpu.mma_matrix<16x16xf16, "COp">) {
  // expected-error @+1 {{cannot multiply shapes}}
  %r = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<16x16xf16, "AOp">, %b: !gpu.mma_matrix<16x16xf16, "BOp">, %c: !gpu.mma_matrix<16x16xsi8, "COp">) {
  // expected-error @+1 {{into i32 or floats}}
  %r = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xsi8, "COp">
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<16x16xf16, "AOp">, %n: index) {
  // expected-error @+1 {{not the element type}}
  %r = gpu.subgroup_mma_extract_thread_local %a[%n] : !gpu.mma_matrix<16x16xf16, "AOp"> -> f32
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<16x16xf16, "AOp">, %n: index, %x: f32) {
  // expected-error @+1 {{not the element type}}
  %r = gpu.subgroup_mma_insert_thread_local %x, %a[%n] : f32, !gpu.mma_matrix<16x16xf16, "AOp"> -> !gpu.mma_matrix<16x16xf16, "AOp">
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{to a body that takes 0}}
  gpu.warp_execute_on_lane_0(%n)[32] args(%n : index) {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{but yields 1}}
  gpu.warp_execute_on_lane_0(%n)[32] {
    gpu.yield %n : index
  }
  return
}

// -----

func.func @f(%n: index, %v: vector<4xi8>) {
  // expected-error @+1 {{cannot split vector<64xi8> over 32 lanes}}
  gpu.warp_execute_on_lane_0(%n)[32] args(%v : vector<4xi8>) {
  ^whole(%w: vector<64xi8>):
  }
  return
}

// -----

// expected-error@+1 {{"first" is neither a position nor a GPU target}}
gpu.binary @b <#gpu.select_object<"first">> [#gpu.object<#nvvm.target, "">]

// -----

gpu.module @m {
  // expected-error@+1 {{needs a body}}
  "gpu.func"() <{function_type = () -> ()}> ({}) {sym_name = "f"} : () -> ()
}

// -----

gpu.module @m {
  // expected-error@+1 {{takes i32 as argument #0, but its body has f32}}
  "gpu.func"() <{function_type = (i32) -> ()}> ({
  ^bb0(%x: f32):
    gpu.return
  }) {sym_name = "f"} : () -> ()
}

// -----

// expected-error@+1 {{has a body with arguments}}
"gpu.module"() <{sym_name = "m"}> ({
^bb0(%x: f32):
}) : () -> ()

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{needs all three cluster sizes, or none}}
  "gpu.launch_func"(%i, %i, %i, %i, %i, %i, %i) <{kernel = @m::@k, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0>}> : (index, index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %n: i32) {
  // expected-error@+1 {{has cluster sizes of different types}}
  "gpu.launch_func"(%i, %i, %i, %i, %i, %i, %i, %i, %n) <{kernel = @m::@k, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0>}> : (index, index, index, index, index, index, index, index, i32) -> ()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{needs a body that ends with gpu.yield}}
  "gpu.warp_execute_on_lane_0"(%i) <{warp_size = 32}> ({
    llvm.unreachable
  }) : (index) -> ()
  return
}
