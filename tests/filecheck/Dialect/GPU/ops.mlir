// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

module attributes {gpu.container_module} {
  gpu.module @device {
    // CHECK: gpu.func @work(%{{.*}}: f32 {llvm.noundef}) workgroup(%{{.*}} : memref<8xf32, #gpu.address_space<workgroup>> {llvm.align = 16 : i64}) private(%{{.*}} : memref<1xf32, #gpu.address_space<private>>) kernel attributes {known_block_size = array<i32: 8, 1, 1>}
    gpu.func @work(%x: f32 {llvm.noundef}) workgroup(%w : memref<8xf32, #gpu.address_space<workgroup>> {llvm.align = 16 : i64}) private(%p : memref<1xf32, #gpu.address_space<private>>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
      // CHECK: gpu.thread_id x upper_bound 8
      %0 = gpu.thread_id x upper_bound 8
      // CHECK: gpu.block_dim y
      %1 = gpu.block_dim y
      // CHECK: gpu.block_id z
      %2 = gpu.block_id z
      // CHECK: gpu.grid_dim x
      %3 = gpu.grid_dim x
      // CHECK: gpu.global_id y
      %4 = gpu.global_id y
      // CHECK: gpu.cluster_id z
      %5 = gpu.cluster_id z
      // CHECK: gpu.cluster_dim x
      %6 = gpu.cluster_dim x
      // CHECK: gpu.cluster_block_id y
      %7 = gpu.cluster_block_id y
      // CHECK: gpu.cluster_dim_blocks z upper_bound 4
      %8 = gpu.cluster_dim_blocks z upper_bound 4
      // CHECK: gpu.lane_id upper_bound 32
      %9 = gpu.lane_id upper_bound 32
      // CHECK: gpu.subgroup_id : index
      %10 = gpu.subgroup_id : index
      // CHECK: gpu.num_subgroups upper_bound 2 : index
      %11 = gpu.num_subgroups upper_bound 2 : index
      // CHECK: gpu.subgroup_size : index
      %12 = gpu.subgroup_size : index
      // CHECK: gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      %13 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      // CHECK: gpu.printf "%d\0A", %{{.*}} : index
      gpu.printf "%d\0A", %0 : index
      // CHECK: gpu.barrier
      gpu.barrier
      // CHECK: gpu.return
      gpu.return
    }

    // CHECK: gpu.func @together(%{{.*}}: f32, %{{.*}}: vector<2xi16>, %{{.*}}: i32) -> (f32, i1)
    gpu.func @together(%x: f32, %v: vector<2xi16>, %n: i32) -> (f32, i1) {
      // CHECK: gpu.shuffle xor %{{.*}} : f32
      %0, %valid = gpu.shuffle xor %x, %n, %n : f32
      // CHECK: gpu.rotate %{{.*}}, 3, 16 : vector<2xi16>
      %1:2 = gpu.rotate %v, 3, 16 : vector<2xi16>
      // CHECK: gpu.subgroup_broadcast %{{.*}}, first_active_lane : f32
      %2 = gpu.subgroup_broadcast %x, first_active_lane : f32
      // CHECK: gpu.subgroup_broadcast %{{.*}}, specific_lane %{{.*}} : f32
      %3 = gpu.subgroup_broadcast %x, specific_lane %n : f32
      // CHECK: gpu.subgroup_reduce maxsi %{{.*}} uniform : (vector<2xi16>) -> vector<2xi16>
      %4 = gpu.subgroup_reduce maxsi %v uniform : (vector<2xi16>) -> vector<2xi16>
      // CHECK: gpu.subgroup_reduce add %{{.*}} cluster(size = 4, stride = 2) : (f32) -> f32
      %5 = gpu.subgroup_reduce add %x cluster(size = 4, stride = 2) : (f32) -> f32
      // CHECK: gpu.all_reduce minimumf %{{.*}} uniform
      %6 = gpu.all_reduce minimumf %x uniform {
      } : (f32) -> f32
      // CHECK: gpu.all_reduce %{{.*}}
      %7 = gpu.all_reduce %x {
      ^combine(%a: f32, %b: f32):
        // CHECK: gpu.yield %{{.*}} : f32
        gpu.yield %b : f32
      } : (f32) -> f32
      // CHECK: gpu.return %{{.*}} : f32, i1
      gpu.return %0, %valid : f32, i1
    }

    gpu.func @matrices(%m: memref<16x16xf16>, %i: index, %h: f16) {
      // CHECK: gpu.subgroup_mma_load_matrix %{{.*}}[%{{.*}}] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
      %a = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
      // CHECK: gpu.subgroup_mma_load_matrix %{{.*}}[%{{.*}}] {leadDimension = 16 : index, transpose} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "BOp">
      %b = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index, transpose} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "BOp">
      // CHECK: gpu.subgroup_mma_constant_matrix %{{.*}} : !gpu.mma_matrix<16x16xf16, "COp">
      %c = gpu.subgroup_mma_constant_matrix %h : !gpu.mma_matrix<16x16xf16, "COp">
      // CHECK: gpu.subgroup_mma_compute %{{.*}} {b_transpose} : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
      %d = gpu.subgroup_mma_compute %a, %b, %c {b_transpose} : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
      // CHECK: gpu.subgroup_mma_elementwise negatef %{{.*}} : (!gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
      %e = gpu.subgroup_mma_elementwise negatef %d : (!gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
      // CHECK: gpu.subgroup_mma_extract_thread_local %{{.*}}[%{{.*}}] : !gpu.mma_matrix<16x16xf16, "COp"> -> f16
      %f = gpu.subgroup_mma_extract_thread_local %e[%i] : !gpu.mma_matrix<16x16xf16, "COp"> -> f16
      // CHECK: gpu.subgroup_mma_insert_thread_local %{{.*}}[%{{.*}}] : f16, !gpu.mma_matrix<16x16xf16, "COp"> -> !gpu.mma_matrix<16x16xf16, "COp">
      %g = gpu.subgroup_mma_insert_thread_local %f, %e[%i] : f16, !gpu.mma_matrix<16x16xf16, "COp"> -> !gpu.mma_matrix<16x16xf16, "COp">
      // CHECK: gpu.subgroup_mma_store_matrix %{{.*}}[%{{.*}}] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<16x16xf16>
      gpu.subgroup_mma_store_matrix %g, %m[%i, %i] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<16x16xf16>
      gpu.return
    }
  }

  func.func @launches(%n: index, %k: i32, %x: f32, %stream: !llvm.ptr) {
    // CHECK: gpu.wait async
    %t = gpu.wait async
    // CHECK: gpu.launch blocks(%{{.*}}) in (%{{.*}} = %{{.*}} = %{{.*}} = %{{.*}}) threads(%{{.*}}) in (%{{.*}} = %{{.*}} = %{{.*}} = %{{.*}})
    gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %l = %n, %m = %n) {
      // CHECK: gpu.terminator
      gpu.terminator
    }
    // CHECK: gpu.launch async [%{{.*}}] clusters(%[[ID:[a-z0-9]+]], {{.*}} dynamic_shared_memory_size %{{.*}} module(@home) function(@name) workgroup(%{{.*}} : memref<4xf32>) private(%{{.*}} : memref<i8>)
    // CHECK-NEXT: gpu.printf "", %[[ID]] : index
    %u = gpu.launch async [%t] clusters(%o, %p, %q) in (%r = %n, %s = %n, %v = %n)
        blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %l = %n, %m = %n)
        dynamic_shared_memory_size %k module(@home) function(@name)
        workgroup(%w : memref<4xf32>) private(%y : memref<i8>) {
      gpu.printf "", %o : index
      gpu.terminator
    }
    // CHECK: gpu.launch_func async [%{{.*}}] @device::@work clusters in (%{{.*}}) blocks in (%{{.*}}) threads in (%{{.*}}) dynamic_shared_memory_size %{{.*}} args(%{{.*}} : f32)
    %z = gpu.launch_func async [%t, %u] @device::@work clusters in (%n, %n, %n) blocks in (%n, %n, %n) threads in (%n, %n, %n) dynamic_shared_memory_size %k args(%x : f32)
    // CHECK: gpu.launch_func <%{{.*}} : !llvm.ptr> @compiled::@any blocks in (%{{.*}}) threads in (%{{.*}}) : i32
    gpu.launch_func <%stream : !llvm.ptr> @compiled::@any blocks in (%k, %k, %k) threads in (%k, %k, %k) : i32
    // CHECK: gpu.wait [%{{.*}}]
    gpu.wait [%z]
    return
  }

  func.func @memory(%n: index, %k: i32, %any: memref<*xi32>) {
    // CHECK: gpu.alloc async (%{{.*}}) : memref<?xi32>
    %a, %t = gpu.alloc async (%n) : memref<?xi32>
    // CHECK: gpu.alloc host_shared ()[%{{.*}}] : memref<4xi32, strided<[?]>>
    %b = gpu.alloc host_shared ()[%n] : memref<4xi32, strided<[?]>>
    // CHECK: gpu.memcpy async [%{{.*}}] %{{.*}} : memref<?xi32>, memref<4xi32, strided<[?]>>
    %u = gpu.memcpy async [%t] %a, %b : memref<?xi32>, memref<4xi32, strided<[?]>>
    // CHECK: gpu.memset [%{{.*}}] %{{.*}} : memref<?xi32>, i32
    gpu.memset [%u] %a, %k : memref<?xi32>, i32
    // CHECK: gpu.dealloc %{{.*}} : memref<?xi32>
    gpu.dealloc %a : memref<?xi32>
    // CHECK: gpu.host_register %{{.*}} : memref<*xi32>
    gpu.host_register %any : memref<*xi32>
    // CHECK: gpu.host_unregister %{{.*}} : memref<*xi32>
    gpu.host_unregister %any : memref<*xi32>
    // CHECK: gpu.set_default_device %{{.*}}
    gpu.set_default_device %k
    return
  }

  func.func @one_lane(%lane: index, %part: vector<2xf32>) {
    // CHECK: gpu.warp_execute_on_lane_0(%{{.*}})[32] args(%{{.*}} : vector<2xf32>) -> (vector<2xf32>)
    %r = gpu.warp_execute_on_lane_0(%lane)[32] args(%part : vector<2xf32>) -> (vector<2xf32>) {
    ^whole(%all: vector<64xf32>):
      // CHECK: gpu.yield %{{.*}} : vector<64xf32>
      gpu.yield %all : vector<64xf32>
    }
    // CHECK: gpu.warp_execute_on_lane_0(%{{.*}})[64]
    gpu.warp_execute_on_lane_0(%lane)[64] {
    }
    return
  }

  // CHECK: gpu.module @both{{ ?}}<#gpu.select_object<1 : i64>> [#nvvm.target, #rocdl.target] attributes {note}
  gpu.module @both <#gpu.select_object<1>> [#nvvm.target, #rocdl.target] attributes {note} {}
  // CHECK: gpu.binary @compiled [#gpu.object<#nvvm.target, "\FF">, #gpu.object<#rocdl.target, properties = {fast}, assembly = "s_endpgm">]
  gpu.binary @compiled [#gpu.object<#nvvm.target, "\FF">, #gpu.object<#rocdl.target, properties = {fast}, assembly = "s_endpgm">]
  // CHECK: gpu.binary @listed <#gpu.select_object<#nvvm.target>> [#gpu.object<#nvvm.target, kernels = <[#gpu.kernel_metadata<"k", (i32) -> (), arg_attrs = [{}], metadata = {small}>]>, bin = "">]
  gpu.binary @listed <#gpu.select_object<#nvvm.target>> [#gpu.object<#nvvm.target, kernels = <[#gpu.kernel_metadata<"k", (i32) -> (), arg_attrs = [{}], metadata = {small}>]>, bin = "">]

  // CHECK: func.func private @mappings() attributes {a = [#gpu.block<x>, #gpu.warpgroup<y>, #gpu.warp<z>, #gpu.thread<linear_dim_0>, #gpu.lane<linear_dim_9>], b = [#gpu.mask<5>, #gpu.memory_space<global>], c = #gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0 * 2), bound = (d0) -> (d0)>}
  func.func private @mappings() attributes {a = [#gpu.block<x>, #gpu.warpgroup<y>, #gpu.warp<z>, #gpu.thread<linear_dim_0>, #gpu.lane<linear_dim_9>], b = [#gpu.mask<5>, #gpu.memory_space<global>], c = #gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0 * 2), bound = (d0) -> (d0)>}
}
