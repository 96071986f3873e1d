// RUN: xgpu-opt %s --split-input-file --verify-diagnostics

llvm.func @f(%y: i32) {
  // expected-error @below {{needs an 'id' with 'number_of_threads'}}
  nvvm.barrier number_of_threads = %y
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{takes a 'space' with the 'async.shared' proxy, and with no other}}
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<alias>, space = #nvvm.shared_space<cta>}
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{cannot fence the 'tensormap' proxy}}
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<tensormap>}
  llvm.return
}

// -----

llvm.func @f(%ptr: !llvm.ptr) {
  %size = llvm.mlir.constant(128 : i32) : i32
  // expected-error @below {{orders only from the 'generic' proxy to the 'tensormap' proxy}}
  nvvm.fence.proxy.acquire #nvvm.mem_scope<cta> %ptr, %size from_proxy = #nvvm.proxy_kind<alias>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{orders by 'acquire' or 'release', not 'sc'}}
  nvvm.fence.sync_restrict {order = #nvvm.mem_order<sc>}
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{orders by 'acquire' or 'release', not 'sc'}}
  nvvm.fence.proxy.sync_restrict {order = #nvvm.mem_order<sc>}
  llvm.return
}

// -----

llvm.func @f(%x: i32, %y: i32) {
  // expected-error @below {{must give i32 without 'return_value_and_is_valid', not f32}}
  %0 = nvvm.shfl.sync bfly %x, %x, %y, %y : i32 -> f32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %y: i32) {
  // expected-error @below {{must give !llvm.struct<(i32, i1)> with 'return_value_and_is_valid', not i32}}
  %0 = nvvm.shfl.sync bfly %x, %x, %y, %y {return_value_and_is_valid} : i32 -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %pred: i1) {
  // expected-error @below {{must give i1 for 'any', not i32}}
  %0 = nvvm.vote.sync any %x, %pred -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{must give i32 for 'any', not !llvm.struct<(i32, i1)>}}
  %0 = nvvm.match.sync any %x, %x : i32 -> !llvm.struct<(i32, i1)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %y: i32) {
  // expected-error @below {{takes 'abs' and 'nan' only with f32}}
  %0 = nvvm.redux.sync add %x, %y {abs = true} : i32 -> i32
  llvm.return
}

// -----

llvm.func @f(%y: i32, %f: f32) {
  // expected-error @below {{'add' reduces i32, not f32}}
  %0 = nvvm.redux.sync add %f, %y : f32 -> f32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{has the empty range [5, 5)}}
  %0 = nvvm.read.ptx.sreg.tid.x range <i32, 5, 5> : i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %shared: !llvm.ptr<3>) {
  // expected-error @below {{has the scope 'cta' or 'cluster', not 'gpu'}}
  nvvm.mbarrier.expect_tx %shared, %x {scope = #nvvm.mem_scope<gpu>} : !llvm.ptr<3>, i32
  llvm.return
}

// -----

llvm.func @f(%cluster: !llvm.ptr<7>) {
  // expected-error @below {{gives no result for a barrier in !llvm.ptr<7>}}
  %0 = nvvm.mbarrier.arrive %cluster : !llvm.ptr<7> -> i64
  llvm.return
}

// -----

llvm.func @f(%x: i32, %cluster: !llvm.ptr<7>) {
  // expected-error @below {{gives no result for a barrier in !llvm.ptr<7>}}
  %0 = nvvm.mbarrier.arrive.expect_tx %cluster, %x : !llvm.ptr<7>, i32 -> i64
  llvm.return
}

// -----

llvm.func @f(%x: i32, %pred: i1, %cluster: !llvm.ptr<7>) {
  // expected-error @below {{with a predicate must stay within the block, not be relaxed and give no result}}
  nvvm.mbarrier.arrive.expect_tx %cluster, %x, predicate = %pred : !llvm.ptr<7>, i32, i1
  llvm.return
}

// -----

llvm.func @f(%global: !llvm.ptr<1>, %shared: !llvm.ptr<3>) {
  // expected-error @below {{copies 16 bytes with 'cg', not 4}}
  nvvm.cp.async.shared.global %shared, %global, 4, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @f(%global: !llvm.ptr<1>, %shared: !llvm.ptr<3>) {
  // expected-error @below {{caches as 'ca' or 'cg', not 'cs'}}
  nvvm.cp.async.shared.global %shared, %global, 4, cache = cs : !llvm.ptr<3>, !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @f(%global: !llvm.ptr<1>, %shared: !llvm.ptr<3>) {
  // expected-error @below {{copies 4, 8 or 16 bytes, not 2}}
  nvvm.cp.async.shared.global %shared, %global, 2, cache = ca : !llvm.ptr<3>, !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{cannot wait for a negative number of groups}}
  nvvm.cp.async.bulk.wait_group -1
  llvm.return
}

// -----

llvm.func @f(%x: i32, %short: i16, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>) {
  // expected-error @below {{multicasts only to !llvm.ptr<7>}}
  nvvm.cp.async.bulk.shared.cluster.global %shared, %global, %shared, %x multicast_mask = %short : !llvm.ptr<3>, !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @f(%const: !llvm.ptr<4>) {
  // expected-error @below {{cannot cache !llvm.ptr<4>}}
  nvvm.prefetch level = L1, %const : !llvm.ptr<4>
  llvm.return
}

// -----

llvm.func @f(%ptr: !llvm.ptr) {
  // expected-error @below {{needs level L2 and !llvm.ptr<1> with 'evict_priority'}}
  nvvm.prefetch level = L1, evict_priority = evict_last, %ptr : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%global: !llvm.ptr<1>) {
  // expected-error @below {{has the priority 'evict_normal' or 'evict_last'}}
  nvvm.prefetch level = L2, evict_priority = evict_first, %global : !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @f(%global: !llvm.ptr<1>) {
  // expected-error @below {{needs level L1 and !llvm.ptr with 'uniform'}}
  nvvm.prefetch level = L1 uniform, %global : !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @f(%global: !llvm.ptr<1>) {
  // expected-error @below {{cannot find a tensor map in !llvm.ptr<1>}}
  nvvm.prefetch tensormap, %global : !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @f(%ptr: !llvm.ptr) {
  // expected-error @below {{takes no 'evict_priority' for a tensor map}}
  nvvm.prefetch tensormap, evict_priority = evict_last, %ptr : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%const: !llvm.ptr<4>) {
  // expected-error @below {{needs !llvm.ptr with 'in_param_space'}}
  nvvm.prefetch tensormap in_param_space, %const : !llvm.ptr<4>
  llvm.return
}

// -----

llvm.func @f(%ptr: !llvm.ptr) {
  // expected-error @below {{needs either a 'level' or 'tensormap'}}
  nvvm.prefetch level = L1, tensormap, %ptr : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%pred: i1, %ptr: !llvm.ptr) {
  // expected-error @below {{takes a predicate only for a tensor map}}
  nvvm.prefetch level = L1, %ptr, predicate = %pred : !llvm.ptr, i1
  llvm.return
}

// -----

llvm.func @f(%long: i64, %ptr: !llvm.ptr) {
  // expected-error @below {{can only fill with 0, not 1}}
  nvvm.st.bulk %ptr, size = %long, init = 1 : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%x: i32, %shared: !llvm.ptr<3>) {
  // expected-error @below {{must give !llvm.ptr<7>, not !llvm.ptr}}
  %0 = nvvm.mapa %shared, %x : !llvm.ptr<3> -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%ptr: !llvm.ptr, %shared: !llvm.ptr<3>, %cluster: !llvm.ptr<7>) {
  // expected-error @below {{needs 1 to 5 coordinates in mode 'tile', not 0}}
  nvvm.cp.async.bulk.tensor.shared.cluster.global %cluster, %ptr, %shared, box[] : !llvm.ptr<7>, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%pred: i1, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>, %cluster: !llvm.ptr<7>) {
  // expected-error @below {{takes no predicate in mode 'im2col_w'}}
  nvvm.cp.async.bulk.tensor.shared.cluster.global %cluster, %ptr, %shared, box[] predicate = %pred {mode = #nvvm.tma_load_mode<im2col_w>} : !llvm.ptr<7>, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%x: i32, %y: i32, %short: i16, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>, %cluster: !llvm.ptr<7>) {
  // expected-error @below {{needs 0 im2col offsets in mode 'tile', not 1}}
  nvvm.cp.async.bulk.tensor.shared.cluster.global %cluster, %ptr, %shared, box[%x, %y] im2col[%short] : !llvm.ptr<7>, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%mbar: !llvm.ptr<3>, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>) {
  // expected-error @below {{writes to !llvm.ptr<7> without 'isCTAOnly'}}
  nvvm.cp.async.bulk.tensor.shared.cluster.global %shared, %ptr, %mbar, box[] : !llvm.ptr<3>, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%short: i16, %mbar: !llvm.ptr<3>, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>) {
  // expected-error @below {{takes no 'multicast_mask' or 'group' with 'isCTAOnly'}}
  nvvm.cp.async.bulk.tensor.shared.cluster.global %shared, %ptr, %mbar, box[] multicast_mask = %short {isCTAOnly = true} : !llvm.ptr<3>, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%pred: i1, %mbar: !llvm.ptr<3>, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>) {
  // expected-error @below {{takes no predicate with 'isCTAOnly'}}
  nvvm.cp.async.bulk.tensor.shared.cluster.global %shared, %ptr, %mbar, box[] predicate = %pred {isCTAOnly = true} : !llvm.ptr<3>, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%ptr: !llvm.ptr) {
  // expected-error @below {{needs 1 to 5 coordinates in mode 'tile', not 0}}
  nvvm.cp.async.bulk.tensor.prefetch %ptr, box[] : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%ptr: !llvm.ptr, %shared: !llvm.ptr<3>) {
  // expected-error @below {{needs 1 to 5 coordinates in mode 'tile', not 0}}
  nvvm.cp.async.bulk.tensor.global.shared.cta %ptr, %shared, box[] : !llvm.ptr, !llvm.ptr<3>
  llvm.return
}

// -----

llvm.func @f(%pred: i1, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>) {
  // expected-error @below {{takes a predicate only in mode 'tile' and without a cache hint}}
  nvvm.cp.async.bulk.tensor.global.shared.cta %ptr, %shared, box[], predicate = %pred {mode = #nvvm.tma_store_mode<im2col>} : !llvm.ptr, !llvm.ptr<3>
  llvm.return
}

// -----

llvm.func @f(%ptr: !llvm.ptr, %shared: !llvm.ptr<3>) {
  // expected-error @below {{needs 1 to 5 coordinates in mode 'tile', not 0}}
  nvvm.cp.async.bulk.tensor.reduce %ptr, %shared, box[] {redKind = #nvvm.tma_redux_kind<add>} : !llvm.ptr, !llvm.ptr<3>
  llvm.return
}

// -----

llvm.func @f(%ptr: !llvm.ptr, %shared: !llvm.ptr<3>) {
  // expected-error @below {{has no mode 'tile_scatter4'}}
  nvvm.cp.async.bulk.tensor.reduce %ptr, %shared, box[] {redKind = #nvvm.tma_redux_kind<add>, mode = #nvvm.tma_store_mode<tile_scatter4>} : !llvm.ptr, !llvm.ptr<3>
  llvm.return
}

// -----

llvm.func @f(%f: f32) {
  // expected-error @below {{rounds by rn or rz or rna here, not by 'none'}}
  %0 = nvvm.convert.float.to.tf32 %f {rnd = #nvvm.fp_rnd_mode<none>}
  llvm.return
}

// -----

llvm.func @f(%f: f32, %g: f32) {
  // expected-error @below {{rounds by rn or rz or rs here, not by 'none'}}
  %0 = nvvm.convert.f32x2.to.f16x2 %f, %g {rnd = #nvvm.fp_rnd_mode<none>} : vector<2xf16>
  llvm.return
}

// -----

llvm.func @f(%f: f32, %g: f32) {
  // expected-error @below {{takes random bits with 'rs', and with no other rounding}}
  %0 = nvvm.convert.f32x2.to.f16x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rs>} : vector<2xf16>
  llvm.return
}

// -----

llvm.func @f(%f: f32, %g: f32) {
  // expected-error @below {{converts f4E2M1FN, not f8E4M3FN}}
  %0 = nvvm.convert.f32x2.to.f4x2 %f, %g : i8 (f8E4M3FN)
  llvm.return
}

// -----

llvm.func @f(%f: f32, %g: f32) {
  // expected-error @below {{rounds by rn here, not by 'none'}}
  %0 = nvvm.convert.f32x2.to.f8x2 %f, %g {rnd = #nvvm.fp_rnd_mode<none>} : i16 (f8E4M3FN)
  llvm.return
}

// -----

llvm.func @f(%f: f32, %g: f32) {
  // expected-error @below {{rounds by rz or rp here, not by 'none'}}
  %0 = nvvm.convert.f32x2.to.f8x2 %f, %g {rnd = #nvvm.fp_rnd_mode<none>} : i16 (f8E8M0FNU)
  llvm.return
}

// -----

llvm.func @f(%f: f32, %g: f32) {
  // expected-error @below {{converts f8E4M3FN or f8E5M2 or f8E8M0FNU, not f16}}
  %0 = nvvm.convert.f32x2.to.f8x2 %f, %g {rnd = #nvvm.fp_rnd_mode<none>} : i16 (f16)
  llvm.return
}

// -----

llvm.func @f(%f: f32, %g: f32) {
  // expected-error @below {{must saturate when it converts to f8E4M3FN}}
  %0 = nvvm.convert.f32x2.to.f8x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rn>} : i16 (f8E4M3FN)
  llvm.return
}

// -----

llvm.func @f(%f: f32, %g: f32) {
  // expected-error @below {{takes no 'relu' with f8E8M0FNU}}
  %0 = nvvm.convert.f32x2.to.f8x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rp>, relu = true} : i16 (f8E8M0FNU)
  llvm.return
}

// -----

llvm.func @f(%bf2: vector<2xbf16>) {
  // expected-error @below {{rounds by rz or rp here, not by 'none'}}
  %0 = nvvm.convert.bf16x2.to.f8x2 %bf2 {rnd = #nvvm.fp_rnd_mode<none>} : vector<2xbf16> -> i16 (f8E8M0FNU)
  llvm.return
}

// -----

llvm.func @f(%bf2: vector<2xbf16>) {
  // expected-error @below {{converts f8E8M0FNU, not f8E5M2}}
  %0 = nvvm.convert.bf16x2.to.f8x2 %bf2 {rnd = #nvvm.fp_rnd_mode<none>} : vector<2xbf16> -> i16 (f8E5M2)
  llvm.return
}

// -----

llvm.func @f(%x: i32, %f4: vector<4xf32>) {
  // expected-error @below {{must give vector<4xi8>, not i16}}
  %0 = nvvm.convert.f32x4.to.f8x4 %f4, %x : vector<4xf32> -> i16 (f8E4M3FN)
  llvm.return
}

// -----

llvm.func @f(%x: i32, %f4: vector<4xf32>) {
  // expected-error @below {{converts f8E4M3FN or f8E5M2, not f8E8M0FNU}}
  %0 = nvvm.convert.f32x4.to.f8x4 %f4, %x : vector<4xf32> -> i16 (f8E8M0FNU)
  llvm.return
}

// -----

llvm.func @f(%x: i32, %y: i32) {
  // expected-error @below {{needs 'hi' in mode 'default'}}
  %0 = nvvm.prmt #nvvm.permute_mode<default> %x, %y : i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{needs either an 'id' or a 'mask'}}
  nvvm.pmevent
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{has the ids 0 to 15}}
  nvvm.pmevent id = 16
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{needs a multiple of 8 from 24 to 256, not 16}}
  nvvm.setmaxregister increase 16
  llvm.return
}

// -----

llvm.func @f(%wide: i128) {
  // expected-error @below {{must give i1 for 'is_canceled', not i32}}
  %0 = nvvm.clusterlaunchcontrol.query.cancel query = is_canceled, %wide : i32
  llvm.return
}

// -----

llvm.func @f(%long: i64, %tmem: !llvm.ptr<6>) {
  // expected-error @below {{needs the multicast none for shape_128x256b}}
  nvvm.tcgen05.cp %tmem, %long {shape = #nvvm.tcgen05_cp_shape<shape_128x256b>, multicast = #nvvm.tcgen05_cp_multicast<warpx2_02_13>}
  llvm.return
}

// -----

llvm.func @f(%tmem: !llvm.ptr<6>) {
  // expected-error @below {{cannot fit shape_16x128b in i32}}
  %0 = nvvm.tcgen05.ld %tmem {shape = #nvvm.tcgen05_ldst_shape<shape_16x128b>} : i32
  llvm.return
}

// -----

llvm.func @f(%tmem: !llvm.ptr<6>) {
  // expected-error @below {{takes an offset with shape_16x32bx2, and with no other shape}}
  %0 = nvvm.tcgen05.ld %tmem {shape = #nvvm.tcgen05_ldst_shape<shape_16x32bx2>} : i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %tmem: !llvm.ptr<6>) {
  // expected-error @below {{cannot fit shape_16x128b in i32}}
  nvvm.tcgen05.st %tmem, %x {shape = #nvvm.tcgen05_ldst_shape<shape_16x128b>} : i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %long: i64, %pred: i1, %tmem2: !llvm.ptr<6>, %tmem: !llvm.ptr<6>) {
  // expected-error @below {{cannot shift A and 'fill' the collector}}
  nvvm.tcgen05.mma %tmem, %tmem2, %long, %x, %pred {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<fill>, aShift} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1)
  llvm.return
}

// -----

llvm.func @f(%x: i32, %long: i64, %pred: i1, %x4: vector<4xi32>, %tmem2: !llvm.ptr<6>, %tmem: !llvm.ptr<6>) {
  // expected-error @below {{needs a mask of vector<8xi32> for cta_2}}
  nvvm.tcgen05.mma %tmem, %tmem2, %long, %x, %pred mask = %x4 {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_2>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, vector<4xi32>)
  llvm.return
}

// -----

llvm.func @f(%x: i32, %long: i64, %pred: i1, %tmem2: !llvm.ptr<6>, %tmem: !llvm.ptr<6>) {
  // expected-error @below {{of kind mxf8f6f4 has no block scale 'block16'}}
  nvvm.tcgen05.mma.block_scale %tmem, %tmem2, %long, %x, %pred, %tmem, %tmem2 {kind = #nvvm.block_scale_kind<mxf8f6f4>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, blockScale = #nvvm.tcgen05_mma_block_scale<block16>} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>)
  llvm.return
}

// -----

llvm.func @f(%x: i32, %long: i64, %desc: i64, %pred: i1, %tmem: !llvm.ptr<6>) {
  // expected-error @below {{can shift A only in tensor memory}}
  nvvm.tcgen05.mma %tmem, %desc, %long, %x, %pred {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_1>, collectorOp = #nvvm.tcgen05_mma_collectorop<lastuse>, aShift} : (!llvm.ptr<6>, i64, i64, i32, i1)
  llvm.return
}

// -----

llvm.func @f(%x: i32, %shared: !llvm.ptr<3>) {
  // expected-error @below {{needs the element type b16 for m8n8, not b8}}
  nvvm.stmatrix %shared, %x {layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b8>} : !llvm.ptr<3>, i32
  llvm.return
}

// -----

llvm.func @f(%shared: !llvm.ptr<3>) {
  // expected-error @below {{must give i32, not !llvm.struct<(i32, i32)>}}
  %0 = nvvm.ldmatrix %shared {num = 1 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32)>
  llvm.return
}

// -----

llvm.func @f(%shared: !llvm.ptr<3>) {
  // expected-error @below {{needs the element type b16 for m8n8, not b8}}
  %0 = nvvm.ldmatrix %shared {num = 1 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b8>} : (!llvm.ptr<3>) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %shared: !llvm.ptr<3>) {
  // expected-error @below {{has the shapes m8n8, m16n8, not m8n16}}
  nvvm.stmatrix %shared, %x {layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 16>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : !llvm.ptr<3>, i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %shared: !llvm.ptr<3>) {
  // expected-error @below {{must give !llvm.struct<(vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>)>, not f64}}
  %0 = nvvm.wmma.load %shared, %x {m = 16 : i32, n = 16 : i32, k = 16 : i32, layout = #nvvm.mma_layout<col>, eltype = #nvvm.mma_type<f16>, frag = #nvvm.mma_frag<a>} : (!llvm.ptr<3>) -> f64
  llvm.return
}

// -----

llvm.func @f(%x: i32, %h2: vector<2xf16>) {
  // expected-error @below {{has no m16n16k16 variant that multiplies f16 into s32}}
  %0 = nvvm.wmma.mma %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %h2, %x, %x, %x, %x, %x, %x, %x, %x {m = 16 : i32, n = 16 : i32, k = 16 : i32, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<f16>, eltypeB = #nvvm.mma_type<s32>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>, i32, i32, i32, i32, i32, i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32, i32, i32, i32, i32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %shared: !llvm.ptr<3>) {
  // expected-error @below {{has no variant for matrix 'a' of m16n16k16 with f32 elements}}
  %0 = nvvm.wmma.load %shared, %x {m = 16 : i32, n = 16 : i32, k = 16 : i32, layout = #nvvm.mma_layout<col>, eltype = #nvvm.mma_type<f32>, frag = #nvvm.mma_frag<a>} : (!llvm.ptr<3>) -> !llvm.struct<(f32, f32, f32, f32, f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %global: !llvm.ptr<1>) {
  // expected-error @below {{has no variant for matrix 'c' of m16n16k16 with tf32 elements}}
  nvvm.wmma.store %global, %x, %x, %x, %x, %x, %x, %x, %x, %x {m = 16 : i32, n = 16 : i32, k = 16 : i32, layout = #nvvm.mma_layout<row>, eltype = #nvvm.mma_type<tf32>} : !llvm.ptr<1>, i32, i32, i32, i32, i32, i32, i32, i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %h2: vector<2xf16>) {
  // expected-error @below {{has no m8n8k4 variant for tf32}}
  %0 = nvvm.mma.sync A[%x] B[%x] C[%h2] {shape = #nvvm.shape<m = 8, n = 8, k = 4>, multiplicandAPtxType = #nvvm.mma_type<tf32>, multiplicandBPtxType = #nvvm.mma_type<tf32>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, vector<2xf16>) -> !llvm.struct<(vector<2xf16>)>
  llvm.return
}

// -----

llvm.func @f(%d: f64) {
  // expected-error @below {{needs A in row layout and B in column layout, except for m8n8k4 of f16}}
  %0 = nvvm.mma.sync A[%d] B[%d] C[%d, %d] {shape = #nvvm.shape<m = 8, n = 8, k = 4>, multiplicandAPtxType = #nvvm.mma_type<f64>, multiplicandBPtxType = #nvvm.mma_type<f64>, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<col>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{needs 'intOverflowBehavior' for s8}}
  %0 = nvvm.mma.sync A[%x] B[%x] C[%x, %x] {shape = #nvvm.shape<m = 8, n = 8, k = 16>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{needs 'b1Op' for b1}}
  %0 = nvvm.mma.sync A[%x] B[%x] C[%x, %x] {shape = #nvvm.shape<m = 8, n = 8, k = 128>, multiplicandAPtxType = #nvvm.mma_type<b1>, multiplicandBPtxType = #nvvm.mma_type<b1>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %h2: vector<2xf16>) {
  // expected-error @below {{needs 4 x f32 as C}}
  %0 = nvvm.mma.sync A[%x, %x] B[%x] C[%h2, %h2] {shape = #nvvm.shape<m = 16, n = 8, k = 4>, multiplicandAPtxType = #nvvm.mma_type<tf32>, multiplicandBPtxType = #nvvm.mma_type<tf32>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %f: f32) {
  // expected-error @below {{needs 4 x f32 as its result}}
  %0 = nvvm.mma.sync A[%x, %x] B[%x] C[%f, %f, %f, %f] {shape = #nvvm.shape<m = 16, n = 8, k = 4>, multiplicandAPtxType = #nvvm.mma_type<tf32>, multiplicandBPtxType = #nvvm.mma_type<tf32>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, f32) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  llvm.return
}

// -----

llvm.func @f(%h2: vector<2xf16>) {
  // expected-error @below {{cannot add f16 to give f32}}
  %0 = nvvm.mma.sync A[%h2, %h2] B[%h2] C[%h2, %h2] {shape = #nvvm.shape<m = 16, n = 8, k = 8>, multiplicandAPtxType = #nvvm.mma_type<f16>, multiplicandBPtxType = #nvvm.mma_type<f16>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %y: i32, %f: f32) {
  %id = llvm.mlir.constant(0 : i16) : i16
  // expected-error @below {{of kind mxf4 has no x1 scale of ue8m0}}
  %0 = nvvm.mma.block_scale A[%x, %x, %x, %x] B[%x, %x] C[%f, %f, %f, %f] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 32>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x1>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %y: i32, %f: f32) {
  %id = llvm.mlir.constant(0 : i16) : i16
  // expected-error @below {{of kind mxf4 needs the shape m16n8k64}}
  %0 = nvvm.mma.block_scale A[%x, %x, %x, %x] B[%x, %x] C[%f, %f, %f, %f] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 32>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x2>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %y: i32, %f: f32) {
  %id = llvm.mlir.constant(0 : i16) : i16
  // expected-error @below {{of kind mxf4 cannot multiply e4m3 by e2m1}}
  %0 = nvvm.mma.block_scale A[%x, %x, %x, %x] B[%x, %x] C[%f, %f, %f, %f] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e4m3>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x2>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %h2: vector<2xf16>) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  // expected-error @below {{has no m8n8k8 variant for tf32}}
  %0 = nvvm.mma.sp.sync A[%x] B[%x, %x] C[%h2] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 8, n = 8, k = 8>, multiplicandAPtxType = #nvvm.mma_type<tf32>, multiplicandBPtxType = #nvvm.mma_type<tf32>} : (i32, i32, vector<2xf16>) -> !llvm.struct<(vector<2xf16>)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %h2: vector<2xf16>) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  // expected-error @below {{needs 4 x f32 as C}}
  %0 = nvvm.mma.sp.sync A[%x, %x] B[%x, %x] C[%h2, %h2] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 8>, multiplicandAPtxType = #nvvm.mma_type<tf32>, multiplicandBPtxType = #nvvm.mma_type<tf32>} : (i32, i32, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %f: f32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  // expected-error @below {{needs 4 x f32 as its result}}
  %0 = nvvm.mma.sp.sync A[%x, %x] B[%x, %x] C[%f, %f, %f, %f] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 8>, multiplicandAPtxType = #nvvm.mma_type<tf32>, multiplicandBPtxType = #nvvm.mma_type<tf32>} : (i32, i32, f32) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %h2: vector<2xf16>) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  // expected-error @below {{cannot add f16 to give f32}}
  %0 = nvvm.mma.sp.sync A[%h2, %h2] B[%h2, %h2] C[%h2, %h2] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 16>, multiplicandAPtxType = #nvvm.mma_type<f16>, multiplicandBPtxType = #nvvm.mma_type<f16>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  // expected-error @below {{needs 'intOverflowBehavior' for s8}}
  %0 = nvvm.mma.sp.sync A[%x, %x] B[%x, %x] C[%x, %x, %x, %x] sparseMetadata[%x] selector[%zero] {shape = #nvvm.shape<m = 16, n = 8, k = 32>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %y: i32, %f: f32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %id = llvm.mlir.constant(0 : i16) : i16
  // expected-error @below {{of kind mxf8f6f4 needs the shape m16n8k64}}
  %0 = nvvm.mma.sp.block_scale A[%x, %x, %x, %x] B[%x, %x, %x, %x] C[%f, %f, %f, %f] sparseMetadata[%x] selector[%zero] scaleA[%x, %id, %id] scaleB[%y, %id, %id] {shape = #nvvm.shape<m = 16, n = 8, k = 32>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x1>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf8f6f4>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%long: i64, %desc: i64) {
  %acc0 = llvm.mlir.undef : !llvm.struct<(f32, f32, f32, f32)>
  // expected-error @below {{cannot saturate f32}}
  %0 = nvvm.wgmma.mma_async %long, %desc, %acc0, #nvvm.shape<m = 64, n = 8, k = 16>, D[<f32>, <one>, <satfinite>], A[<f16>, <one>, <row>], B[<f16>, <one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%long: i64, %desc: i64) {
  %acc0 = llvm.mlir.undef : !llvm.struct<(f32, f32, f32, f32)>
  // expected-error @below {{needs A in row layout and B in column layout for tf32}}
  %0 = nvvm.wgmma.mma_async %long, %desc, %acc0, #nvvm.shape<m = 64, n = 8, k = 8>, D[<f32>, <one>], A[<tf32>, <one>, <col>], B[<tf32>, <one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%long: i64, %desc: i64) {
  %acc0 = llvm.mlir.undef : !llvm.struct<(f32, f32, f32, f32)>
  // expected-error @below {{cannot multiply s8 by u8 into f32}}
  %0 = nvvm.wgmma.mma_async %long, %desc, %acc0, #nvvm.shape<m = 64, n = 8, k = 32>, D[<f32>, <one>], A[<s8>, <one>, <row>], B[<u8>, <one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)>
  llvm.return
}

// -----

llvm.func @f(%long: i64, %desc: i64) {
  %acc0 = llvm.mlir.undef : !llvm.struct<(i32, i32, i32, i32)>
  // expected-error @below {{cannot negate integers}}
  %0 = nvvm.wgmma.mma_async %long, %desc, %acc0, #nvvm.shape<m = 64, n = 8, k = 32>, D[<s32>, <one>], A[<s8>, <neg>, <row>], B[<u8>, <one>, <col>] : !llvm.struct<(i32, i32, i32, i32)> -> !llvm.struct<(i32, i32, i32, i32)>
  llvm.return
}

// -----

llvm.func @f(%long: i64, %desc: i64) {
  %acc0 = llvm.mlir.undef : !llvm.struct<(i32, i32, i32, i32)>
  // expected-error @below {{needs m = 64 and k = 32 for s8}}
  %0 = nvvm.wgmma.mma_async %long, %desc, %acc0, #nvvm.shape<m = 64, n = 8, k = 16>, D[<s32>, <one>], A[<s8>, <one>, <row>], B[<s8>, <one>, <col>] : !llvm.struct<(i32, i32, i32, i32)> -> !llvm.struct<(i32, i32, i32, i32)>
  llvm.return
}

// -----

llvm.func @f(%long: i64, %desc: i64) {
  %acc0 = llvm.mlir.undef : !llvm.struct<(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32)>
  // expected-error @below {{has no variant with n = 40 for s8}}
  %0 = nvvm.wgmma.mma_async %long, %desc, %acc0, #nvvm.shape<m = 64, n = 40, k = 32>, D[<s32>, <one>], A[<s8>, <one>, <row>], B[<u8>, <one>, <col>] : !llvm.struct<(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32)> -> !llvm.struct<(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{needs a reduction and its predicate together}}
  "nvvm.barrier"(%x) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (i32) -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{orders only from the 'generic' proxy to the 'async' proxy}}
  nvvm.fence.proxy.sync_restrict {order = #nvvm.mem_order<acquire>, toProxy = #nvvm.proxy_kind<alias>}
  llvm.return
}

// -----

llvm.func @f(%x: i32, %y: i32) {
  // expected-error @below {{must give i32, not f32}}
  %0 = nvvm.redux.sync add %x, %y : i32 -> f32
  llvm.return
}

// -----

llvm.func @f(%f: f32, %g: f32) {
  // expected-error @below {{must give vector<2xf16>, not vector<2xbf16>}}
  %0 = nvvm.convert.f32x2.to.f16x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rn>} : vector<2xbf16>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %d: f64, %global: !llvm.ptr<1>) {
  // expected-error @below {{needs 2 x f64 as data}}
  nvvm.wmma.store %global, %x, %d {m = 8 : i32, n = 8 : i32, k = 4 : i32, layout = #nvvm.mma_layout<row>, eltype = #nvvm.mma_type<f64>} : !llvm.ptr<1>, f64
  llvm.return
}

// -----

llvm.func @f(%d: f64) {
  // expected-error @below {{needs 1 x f64, 1 x f64 and 2 x f64 as operands}}
  %0 = nvvm.wmma.mma %d, %d, %d {m = 8 : i32, n = 8 : i32, k = 4 : i32, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<f64>, eltypeB = #nvvm.mma_type<f64>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  llvm.return
}

// -----

llvm.func @f(%d: f64) {
  // expected-error @below {{must give !llvm.struct<(f64, f64)>, not !llvm.struct<(f64)>}}
  %0 = nvvm.wmma.mma %d, %d, %d, %d {m = 8 : i32, n = 8 : i32, k = 4 : i32, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<row>, eltypeA = #nvvm.mma_type<f64>, eltypeB = #nvvm.mma_type<f64>} : (f64, f64, f64, f64) -> !llvm.struct<(f64)>
  llvm.return
}

// -----

llvm.func @f(%d: f64) {
  // expected-error @below {{needs 1 x f64 as A}}
  %0 = nvvm.mma.sync A[%d, %d] B[%d] C[%d, %d] {shape = #nvvm.shape<m = 8, n = 8, k = 4>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  llvm.return
}

// -----

llvm.func @f(%d: f64) {
  // expected-error @below {{needs 1 x f64 as B}}
  %0 = nvvm.mma.sync A[%d] B[%d, %d] C[%d, %d] {shape = #nvvm.shape<m = 8, n = 8, k = 4>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{cannot tell the elements of A from i32; give 'multiplicandAPtxType'}}
  %0 = nvvm.mma.sync A[%x] B[%x] C[%x, %x] {shape = #nvvm.shape<m = 8, n = 8, k = 4>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  llvm.return
}

// -----

llvm.func @f(%long: i64, %desc: i64) {
  %acc0 = llvm.mlir.undef : !llvm.struct<(f32)>
  // expected-error @below {{needs 4 registers of one type as its result}}
  %0 = nvvm.wgmma.mma_async %long, %desc, %acc0, #nvvm.shape<m = 64, n = 8, k = 16>, D[<f32>, <one>], A[<f16>, <one>, <row>], B[<f16>, <one>, <col>] : !llvm.struct<(f32)> -> !llvm.struct<(f32)>
  llvm.return
}

// -----

llvm.func @f(%long: i64, %desc: i64) {
  %acc0 = llvm.mlir.undef : !llvm.struct<(i32)>
  // expected-error @below {{must give !llvm.struct<(i32)>, not !llvm.struct<(f32)>}}
  %0 = nvvm.wgmma.mma_async %long, %desc, %acc0, #nvvm.shape<m = 64, n = 8, k = 16>, D[<f32>, <one>], A[<f16>, <one>, <row>], B[<f16>, <one>, <col>] : !llvm.struct<(i32)> -> !llvm.struct<(f32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %y: i32) {
  // expected-error @below {{reduces only on the default barrier}}
  %0 = "nvvm.barrier"(%x, %y) <{operandSegmentSizes = array<i32: 1, 0, 1>, reductionOp = #nvvm.reduction<and>}> : (i32, i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %ptr: !llvm.ptr, %shared: !llvm.ptr<3>, %cluster: !llvm.ptr<7>) {
  // expected-error @below {{writes to !llvm.ptr<3> with 'isCTAOnly'}}
  nvvm.cp.async.bulk.tensor.shared.cluster.global %cluster, %ptr, %shared, box[%x] {isCTAOnly = true} : !llvm.ptr<7>, !llvm.ptr
  llvm.return
}

// -----

// expected-error @below {{'nvvm.kernel', which belongs on an llvm.func}}
func.func private @f() attributes {nvvm.kernel}

// -----

// expected-error @below {{1 to 3 i32 values as 'nvvm.maxntid'}}
llvm.func @f() attributes {nvvm.maxntid = array<i32: 1, 2, 3, 4>} { llvm.return }

// -----

// expected-error @below {{1 to 3 i32 values as 'nvvm.cluster_dim'}}
llvm.func @f() attributes {nvvm.cluster_dim = 2} { llvm.return }

// -----

// expected-error @below {{needs an integer as 'nvvm.maxnreg'}}
llvm.func @f() attributes {nvvm.maxnreg = "many"} { llvm.return }

// -----

// expected-error @below {{needs 'nvvm.reqntid' and 'nvvm.cluster_dim'}}
llvm.func @f() attributes {nvvm.blocksareclusters, nvvm.reqntid = array<i32: 32>} { llvm.return }

// -----

// expected-error @below {{but is no 'nvvm.kernel'}}
llvm.func @f(%p: !llvm.ptr {llvm.byval = i32, nvvm.grid_constant}) attributes {nvvm.maxnreg = 8} { llvm.return }

// -----

// expected-error @below {{a value, but it takes none}}
llvm.func @f(%p: !llvm.ptr {llvm.byval = i32, nvvm.grid_constant = 1}) attributes {nvvm.kernel} { llvm.return }

// -----

// expected-error @below {{without 'llvm.byval'}}
llvm.func @f(%p: !llvm.ptr {nvvm.grid_constant}) attributes {nvvm.kernel} { llvm.return }

// -----

llvm.func @f(%x: i32, %s: i16, %f: f32) {
  // expected-error @below {{needs 'orderedMetadata'}}
  %0 = "nvvm.mma.sp.block_scale"(%x, %x, %f, %x, %x, %x, %s, %s, %x, %s, %s) <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1>, shape = #nvvm.shape<m = 16, n = 8, k = 64>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, kind = #nvvm.block_scale_kind<mxf8f6f4>, scaleVecSize = #nvvm.scale_vec_size<x1>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>}> : (i32, i32, f32, i32, i32, i32, i16, i16, i32, i16, i16) -> !llvm.struct<(f32)>
  llvm.return
}

// -----

llvm.func @f(%t: !llvm.ptr<6>, %l: i64, %x: i32, %p: i1) {
  // expected-error @below {{expected 5 types, but got 4}}
  nvvm.tcgen05.mma %t, %l, %l, %x, %p {kind = #nvvm.tcgen05_mma_kind<f16>, ctaGroup = #nvvm.cta_group<cta_1>} : (!llvm.ptr<6>, i64, i64, i32)
  llvm.return
}
