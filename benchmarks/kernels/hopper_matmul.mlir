// C = A * B in f16, summed in f32, for sm_90a. All three are row-major, and of any size whose rows
// are multiples of 16 bytes: tensor copies load zeros beyond an edge, and store nothing there.
//
// A block stays on its multiprocessor, and takes one 128x256 tile of C after another. Its first
// warpgroup loads 64 steps of k at a time into a ring of four stages. The other two multiply, 64
// rows each. A stage has two barriers: `full` counts its bytes, and `empty` the warps that are done.
//
// Shared memory, in KiB: 4 x 16 for A, 4 x 32 for B, and 2 x 2 x 8 for strips of C on their way out.

!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!tile_a = memref<128x64xf16, #gpu.address_space<workgroup>>
!tile_b = memref<64x256xf16, #gpu.address_space<workgroup>>
!square = memref<64x64xf16, #gpu.address_space<workgroup>>
!map_a = !nvgpu.tensormap.descriptor<tensor = !tile_a, swizzle = swizzle_128b,
                                     l2promo = l2promo_128b, oob = zero, interleave = none>
!map = !nvgpu.tensormap.descriptor<tensor = !square, swizzle = swizzle_128b,
                                   l2promo = l2promo_128b, oob = zero, interleave = none>
!barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>, num_barriers = 4>
!left = !nvgpu.warpgroup.descriptor<tensor = !square>
!right = !nvgpu.warpgroup.descriptor<tensor = !tile_b>
!sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x256xf32>>
!registers = !llvm.struct<(struct<(
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32,
  f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32)>)>
#unrolled = #llvm.loop_annotation<unroll = <full = true>>
// If LLVM peels the first product off its loop, it writes the zeros after that product's fence.
#rolled = #llvm.loop_annotation<unroll = <disable = true>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // The first row and column of a tile. Tiles go down bands of 16, so that those in work at one
    // time form a square, whose rows of A and columns of B stay in the L2 cache.
    func.func private @corner(%tile: i32, %down: i32, %across: i32) -> (index, index) {
      %c16 = arith.constant 16 : i32
      %c128 = arith.constant 128 : i32
      %c256 = arith.constant 256 : i32
      %in_band = arith.muli %across, %c16 : i32
      %band = arith.divui %tile, %in_band : i32
      %place = arith.remui %tile, %in_band : i32
      %top = arith.muli %band, %c16 : i32
      %below = arith.subi %down, %top : i32
      %height = arith.minui %below, %c16 : i32
      %dy = arith.remui %place, %height : i32
      %y = arith.addi %top, %dy : i32
      %x = arith.divui %place, %height : i32
      %row32 = arith.muli %y, %c128 : i32
      %column32 = arith.muli %x, %c256 : i32
      %row = arith.index_castui %row32 : i32 to index
      %column = arith.index_castui %column32 : i32 to index
      return %row, %column : index, index
    }

    // The stage of a block's nth load, and whether the ring has gone round an odd number of times.
    func.func private @ring(%n: i32) -> (index, i1) {
      %c4 = arith.constant 4 : i32
      %stage32 = arith.remui %n, %c4 : i32
      %stage = arith.index_castui %stage32 : i32 to index
      %round = arith.divui %n, %c4 : i32
      %parity = arith.trunci %round : i32 to i1
      return %stage, %parity : index, i1
    }

    gpu.func @matmul_kernel(%a: !map_a, %b: !map, %c: !map, %m: i32, %n: i32, %k: i32) kernel
        attributes {known_block_size = array<i32: 384, 1, 1>, nvvm.minctasm = 1 : i32} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %c8 = arith.constant 8 : index
      %ticks = arith.constant 10000000 : index
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %i32 = arith.constant 32 : i32
      %i64 = arith.constant 64 : i32
      %i128 = arith.constant 128 : i32
      %i256 = arith.constant 256 : i32
      %true = arith.constant true

      %shared = gpu.dynamic_shared_memory : !bytes
      %own = llvm.alloca %one x !registers {alignment = 32 : i64} : (i32) -> !llvm.ptr
      %full = nvgpu.mbarrier.create -> !barriers
      %empty = nvgpu.mbarrier.create -> !barriers
      %thread = gpu.thread_id x
      %is_first = arith.cmpi eq, %thread, %c0 : index
      scf.if %is_first {
        scf.for %stage = %c0 to %c4 step %c1 {
          nvgpu.mbarrier.init %full[%stage], %c1 : !barriers
          nvgpu.mbarrier.init %empty[%stage], %c8 : !barriers
        }
        nvvm.fence.mbarrier.init
      }
      gpu.barrier

      %down = arith.ceildivui %m, %i128 : i32
      %across = arith.ceildivui %n, %i256 : i32
      %steps = arith.ceildivui %k, %i64 : i32
      %tiles = arith.muli %down, %across : i32
      %block = nvvm.read.ptx.sreg.ctaid.x : i32
      %blocks = nvvm.read.ptx.sreg.nctaid.x : i32

      // After a shuffle, ptxas knows that a warp agrees, and keeps descriptors in uniform registers.
      %thread32 = arith.index_castui %thread : index to i32
      %own_group = arith.divui %thread32, %i128 : i32
      %group32, %valid = gpu.shuffle idx %own_group, %zero, %i32 : i32
      %group = arith.index_castui %group32 : i32 to index
      %is_producer = arith.cmpi eq, %group32, %zero : i32

      scf.if %is_producer {
        nvvm.setmaxregister decrease 40
        scf.if %is_first {
          nvgpu.tma.fence.descriptor %a : !map_a
          nvgpu.tma.fence.descriptor %b : !map
          %loads = scf.for %tile = %block to %tiles step %blocks iter_args(%before = %zero) -> i32 : i32 {
            %row, %column = func.call @corner(%tile, %down, %across) : (i32, i32, i32) -> (index, index)
            scf.for %step = %zero to %steps step %one : i32 {
              %load = arith.addi %before, %step : i32
              %stage, %parity = func.call @ring(%load) : (i32) -> (index, i1)
              // A new barrier counts as having completed an odd phase, so the first round goes on.
              %earlier = arith.xori %parity, %true : i1
              nvgpu.mbarrier.try_wait.parity %empty[%stage], %earlier, %ticks : !barriers

              %stage_bytes = arith.constant 49152 : index
              nvgpu.mbarrier.arrive.expect_tx %full[%stage], %stage_bytes : !barriers
              %depth32 = arith.muli %step, %i64 : i32
              %depth = arith.index_castui %depth32 : i32 to index
              %at_a = affine.apply affine_map<(stage) -> (stage * 16384)>(%stage)
              %to_a = memref.view %shared[%at_a][] : !bytes to !tile_a
              nvgpu.tma.async.load %a[%depth, %row], %full[%stage] to %to_a : !map_a, !barriers -> !tile_a
              // A swizzled box has rows of 128 bytes, so B comes in four strips.
              scf.for %strip = %c0 to %c4 step %c1 {
                %at_b = affine.apply affine_map<(stage, strip) -> (65536 + stage * 32768 + strip * 8192)>(%stage, %strip)
                %to_b = memref.view %shared[%at_b][] : !bytes to !square
                %x = affine.apply affine_map<(column, strip) -> (column + strip * 64)>(%column, %strip)
                nvgpu.tma.async.load %b[%x, %depth], %full[%stage] to %to_b : !map, !barriers -> !square
              } {loop_annotation = #unrolled}
            }
            %after = arith.addi %before, %steps : i32
            scf.yield %after : i32
          }
        }
      } else {
        nvvm.setmaxregister increase 232
        %half = arith.subi %group, %c1 : index
        %lane = affine.apply affine_map<(thread) -> (thread mod 32)>(%thread)
        %in_group = affine.apply affine_map<(thread) -> (thread mod 128)>(%thread)
        %leads_warp = arith.cmpi eq, %lane, %c0 : index
        %leads_group = arith.cmpi eq, %in_group, %c0 : index
        scf.if %leads_group {
          nvgpu.tma.fence.descriptor %c : !map
        }

        %loads = scf.for %tile = %block to %tiles step %blocks iter_args(%before = %zero) -> i32 : i32 {
          %zeros = nvgpu.warpgroup.mma.init.accumulator -> !sums
          %sums, %last = scf.for %step = %zero to %steps step %one
              iter_args(%partial = %zeros, %previous = %c0) -> (!sums, index) : i32 {
            %load = arith.addi %before, %step : i32
            %stage, %parity = func.call @ring(%load) : (i32) -> (index, i1)
            nvgpu.mbarrier.try_wait.parity %full[%stage], %parity, %ticks : !barriers

            %at_a = affine.apply affine_map<(stage, half) -> (stage * 16384 + half * 8192)>(%stage, %half)
            %at_b = affine.apply affine_map<(stage) -> (65536 + stage * 32768)>(%stage)
            %of_a = memref.view %shared[%at_a][] : !bytes to !square
            %of_b = memref.view %shared[%at_b][] : !bytes to !tile_b
            %left = nvgpu.warpgroup.generate.descriptor %of_a, %a : !square, !map_a -> !left
            %right = nvgpu.warpgroup.generate.descriptor %of_b, %b : !tile_b, !map -> !right
            // This product stays in flight. The one before it has ended, and its stage is free.
            %next = nvgpu.warpgroup.mma %left, %right, %partial {transposeB, waitGroup = 1 : i64}
                : !left, !right, !sums -> !sums
            %has_previous = arith.cmpi ne, %step, %zero : i32
            %frees = arith.andi %has_previous, %leads_warp : i1
            scf.if %frees {
              %token = nvgpu.mbarrier.arrive %empty[%previous] : !barriers -> !nvgpu.mbarrier.token
            }
            scf.yield %next, %stage : !sums, index
          } {loop_annotation = #rolled}
          %row, %column = func.call @corner(%tile, %down, %across) : (i32, i32, i32) -> (index, index)
          nvvm.wgmma.wait.group.sync.aligned 0
          scf.if %leads_warp {
            %token = nvgpu.mbarrier.arrive %empty[%last] : !barriers -> !nvgpu.mbarrier.token
          }

          // nvgpu can store only f32, so take the accumulator's registers. LLVM removes the alloca.
          %registers = builtin.unrealized_conversion_cast %sums : !sums to !registers
          llvm.store %registers, %own : !registers, !llvm.ptr

          // C leaves in four strips, by turns through two buffers, while the producer loads ahead.
          %y = affine.apply affine_map<(row, half) -> (row + half * 64)>(%row, %half)
          scf.for %strip = %c0 to %c4 step %c1 {
            %at_c = affine.apply affine_map<(half, strip) -> (196608 + half * 16384 + strip mod 2 * 8192)>(%half, %strip)
            %buffer = memref.view %shared[%at_c][] : !bytes to !square
            scf.if %leads_group {
              nvvm.cp.async.bulk.wait_group 1 {read}
            }
            nvvm.barrier id = %group32 number_of_threads = %i128
            // A warp stores 16x16 elements at a time. Each lane names 16 bytes, swizzled by its row.
            scf.for %part = %c0 to %c4 step %c1 {
              %nth = affine.apply affine_map<(strip, part) -> (strip * 4 + part)>(%strip, %part)
              %nth32 = arith.index_castui %nth : index to i32
              %from = llvm.getelementptr %own[%nth32] : (!llvm.ptr, i32) -> !llvm.ptr, vector<8xf32>
              %wide = llvm.load %from : !llvm.ptr -> vector<8xf32>
              %narrow = arith.truncf %wide : vector<8xf32> to vector<8xf16>
              %pairs = vector.bitcast %narrow : vector<8xf16> to vector<4xi32>
              %pair:4 = vector.to_elements %pairs : vector<4xi32>
              %chunk = affine.apply affine_map<(lane, part) -> (part * 2 + lane floordiv 16)>(%lane, %part)
              %key = arith.remui %lane, %c8 : index
              %swizzled = arith.xori %chunk, %key : index
              %at = affine.apply affine_map<(start, thread, chunk)
                  -> (start + (thread floordiv 32 * 16 + thread mod 16) * 128 + chunk * 16)>(%at_c, %in_group, %swizzled)
              %base = memref.extract_aligned_pointer_as_index %shared : !bytes -> index
              %address = arith.addi %base, %at : index
              %address32 = arith.index_castui %address : index to i32
              %to = llvm.inttoptr %address32 : i32 to !llvm.ptr<3>
              nvvm.stmatrix %to, %pair#0, %pair#1, %pair#2, %pair#3 {layout = #nvvm.mma_layout<row>,
                  shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>}
                  : !llvm.ptr<3>, i32, i32, i32, i32
            } {loop_annotation = #unrolled}
            nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cta>}
            nvvm.barrier id = %group32 number_of_threads = %i128
            scf.if %leads_group {
              %x = affine.apply affine_map<(column, strip) -> (column + strip * 64)>(%column, %strip)
              nvgpu.tma.async.store %buffer to %c[%x, %y] : !square -> !map
              nvvm.cp.async.bulk.commit.group
            }
          } {loop_annotation = #unrolled}
          %after = arith.addi %before, %steps : i32
          scf.yield %after : i32
        }
        // Shared memory must outlive the stores that read it.
        scf.if %leads_group {
          nvvm.cp.async.bulk.wait_group 0 {read}
        }
      }
      gpu.return
    }
  }
}
