!matrix = memref<?x?xf32, strided<[?, ?], offset: ?>>

module attributes {gpu.container_module} {
  gpu.module @device {
    // to = 2 * from, then to += from; the second read sees the first write if they overlap.
    gpu.func @triple(%from: !matrix, %to: !matrix) kernel {
      %i = gpu.block_id x
      %j = gpu.thread_id x
      %x = memref.load %from[%i, %j] : !matrix
      %twice = arith.addf %x, %x : f32
      memref.store %twice, %to[%i, %j] : !matrix
      %again = memref.load %from[%i, %j] : !matrix
      %sum = arith.addf %twice, %again : f32
      memref.store %sum, %to[%i, %j] : !matrix
      gpu.return
    }
    gpu.func @poke(%to: memref<4xi32>, %at: index, %value: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
      memref.store %value, %to[%at] : memref<4xi32>
      gpu.return
    }
    gpu.func @spin() kernel {
      gpu.printf "spinning\n"
      cf.br ^again
    ^again:
      cf.br ^again
    }
  }

  func.func @triple_all(%from: !matrix, %to: !matrix) {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %rows = memref.dim %to, %zero : !matrix
    %columns = memref.dim %to, %one : !matrix
    gpu.launch_func @device::@triple blocks in (%rows, %one, %one) threads in (%columns, %one, %one) args(%from : !matrix, %to : !matrix)
    return
  }

  func.func @poke_and_read(%to: memref<4xi32>, %threads: index) -> i32 {
    %one = arith.constant 1 : index
    %seven = arith.constant 7 : i32
    gpu.launch_func @device::@poke blocks in (%one, %one, %one) threads in (%threads, %one, %one) args(%to : memref<4xi32>, %one : index, %seven : i32)
    %x = memref.load %to[%one] : memref<4xi32>
    return %x : i32
  }

  func.func @on_device(%fill: i64, %frees: index) -> memref<?xi64> {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %three = arith.constant 3 : index
    %scratch = gpu.alloc (%three) : memref<?xi64>
    gpu.memset %scratch, %fill : memref<?xi64>, i64
    %result = memref.alloc(%three) : memref<?xi64>
    %any = memref.cast %result : memref<?xi64> to memref<*xi64>
    gpu.host_register %any : memref<*xi64>
    gpu.memcpy %result, %scratch : memref<?xi64>, memref<?xi64>
    scf.for %i = %zero to %frees step %one {
      gpu.dealloc %scratch : memref<?xi64>
    }
    return %result : memref<?xi64>
  }

  func.func @use_after_free() {
    %one = arith.constant 1 : index
    %seven = arith.constant 7 : i32
    %to = gpu.alloc () : memref<4xi32>
    gpu.dealloc %to : memref<4xi32>
    gpu.launch_func @device::@poke blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%to : memref<4xi32>, %one : index, %seven : i32)
    return
  }

  func.func @echo(%a: i1, %b: i8, %c: ui16, %d: f16, %e: bf16, %f: f64, %g: vector<2xf32>, %h: memref<*xi16>)
      -> (i1, i8, ui16, f16, bf16, f64, vector<2xf32>, memref<*xi16>) {
    return %a, %b, %c, %d, %e, %f, %g, %h : i1, i8, ui16, f16, bf16, f64, vector<2xf32>, memref<*xi16>
  }

  memref.global "private" @calls : memref<i32> = dense<0>
  func.func @count(%is_allowed: i1) -> i32 {
    cf.assert %is_allowed, "not allowed"
    %one = arith.constant 1 : i32
    %calls = memref.get_global @calls : memref<i32>
    %before = memref.load %calls[] : memref<i32>
    %after = arith.addi %before, %one : i32
    memref.store %after, %calls[] : memref<i32>
    return %after : i32
  }

  func.func private @nowhere()
  func.func @calls_nowhere() {
    call @nowhere() : () -> ()
    return
  }
}
