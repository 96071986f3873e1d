!view = memref<?xf32, strided<[?], offset: ?>>

module attributes {gpu.container_module} {
  gpu.module @device {
    // to[i] = from[i] * factor + 1, four times over, for four neighbouring elements in each thread.
    gpu.func @update(%from: !view, %to: !view, %times: i32) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %one = arith.constant 1.0 : f32
      %factor = arith.sitofp %times : i32 to f32
      %thread = gpu.global_id x
      %first = arith.muli %thread, %c4 : index
      %end = arith.addi %first, %c4 : index
      scf.for %round = %c0 to %c4 step %c1 {
        scf.for %i = %first to %end step %c1 {
          %x = memref.load %from[%i] : !view
          %y = func.call @scale(%x, %factor) : (f32, f32) -> f32
          %z = arith.addf %y, %one : f32
          memref.store %z, %to[%i] : !view
        }
      }
      gpu.return
    }

    func.func @scale(%x: f32, %factor: f32) -> f32 {
      %y = arith.mulf %x, %factor : f32
      return %y : f32
    }

    gpu.func @mark(%to: memref<?x?xi8>, %column: index) kernel {
      %row = gpu.thread_id x
      %c1 = arith.constant 1 : index
      %next = arith.addi %row, %c1 : index
      %value = arith.index_cast %next : index to i8
      memref.store %value, %to[%row, %column] : memref<?x?xi8>
      gpu.return
    }

    gpu.func @reach(%head: memref<1xi32>, %tail: memref<1xi32>) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %both = memref.reinterpret_cast %head to offset: [0], sizes: [2], strides: [1] : memref<1xi32> to memref<2xi32>
      %x = memref.load %both[%c1] : memref<2xi32>
      memref.store %x, %tail[%c0] : memref<1xi32>
      gpu.return
    }
  }

  // Marks one column of three rows, and adds up what arrived there.
  func.func @mark_rows(%width: index, %column: index) -> i8 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %zero = arith.constant 0 : i8
    %rows = memref.alloc(%c3, %width) : memref<?x?xi8>
    gpu.launch_func @device::@mark blocks in (%c1, %c1, %c1) threads in (%c3, %c1, %c1) args(%rows : memref<?x?xi8>, %column : index)
    %sum = scf.for %row = %c0 to %c3 step %c1 iter_args(%partial = %zero) -> i8 {
      %value = memref.load %rows[%row, %column] : memref<?x?xi8>
      %more = arith.addi %partial, %value : i8
      scf.yield %more : i8
    }
    memref.dealloc %rows : memref<?x?xi8>
    return %sum : i8
  }
}
