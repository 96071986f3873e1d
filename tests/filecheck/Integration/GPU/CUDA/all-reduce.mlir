// UNSUPPORTED: mlir-oracle
// RUN: xgpu run %s --target sm_90 --target gfx90a --check | FileCheck %s

// 70 threads hold the numbers 1 to 70, so the last subgroup is partly empty on both vendors.
// CHECK: Unranked Memref base@ = 0x{{[0-9a-f]+}} rank = 1 offset = 0 sizes = [5] strides = [1] data =
// CHECK-NEXT: [2485,  70,  0,  127,  71]
func.func @main() {
  %one = arith.constant 1 : index
  %threads = arith.constant 70 : index
  %out = memref.alloc() : memref<5xi32>
  %any = memref.cast %out : memref<5xi32> to memref<*xi32>
  gpu.host_register %any : memref<*xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %one, %sz = %one) {
    %next = arith.addi %tx, %one : index
    %x = arith.index_cast %next : index to i32
    %sum = gpu.all_reduce add %x uniform {} : (i32) -> i32
    %max = gpu.all_reduce maxsi %x uniform {} : (i32) -> i32
    %and = gpu.all_reduce and %x uniform {} : (i32) -> i32
    %or = gpu.all_reduce or %x uniform {} : (i32) -> i32
    %xor = gpu.all_reduce %x uniform {
    ^combine(%a: i32, %b: i32):
      %c = arith.xori %a, %b : i32
      gpu.yield %c : i32
    } : (i32) -> i32
    %is_last = arith.cmpi eq, %next, %sx : index
    scf.if %is_last {
      %all = vector.from_elements %sum, %max, %and, %or, %xor : vector<5xi32>
      vector.store %all, %out[%ty] : memref<5xi32>, vector<5xi32>
    }
    gpu.terminator
  }
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  memref.dealloc %out : memref<5xi32>
  return
}
func.func private @printMemrefI32(memref<*xi32>)
