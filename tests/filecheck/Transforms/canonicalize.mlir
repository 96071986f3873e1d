// RUN: xgpu-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func.func private @use(index)
func.func private @use(index)

// CHECK-LABEL: @constants_are_hoisted_and_shared(
// CHECK-DAG: %[[C5:.+]] = arith.constant 5 : index
// CHECK: scf.if %arg0 {
// CHECK-NEXT: func.call @use(%[[C5]]) : (index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: call @use(%[[C5]]) : (index) -> ()
func.func @constants_are_hoisted_and_shared(%c: i1) {
  scf.if %c {
    %0 = arith.constant 5 : index
    func.call @use(%0) : (index) -> ()
  }
  %1 = arith.constant 5 : index
  call @use(%1) : (index) -> ()
  return
}

// CHECK-LABEL: @dead_code(
// CHECK-NEXT: gpu.barrier
func.func @dead_code(%m: memref<4xf32>, %n: index) {
  %0 = memref.alloc() : memref<4xf32>
  scf.for %i = %n to %n step %n {
    %1 = memref.load %m[%i] : memref<4xf32>
  }
  gpu.barrier
  return
}

// CHECK-LABEL: @known_conditions(
// CHECK-NEXT: return %arg0 : index
func.func @known_conditions(%n: index) -> index {
  %true = arith.constant true
  cf.assert %true, "holds"
  %two = arith.constant 2 : index
  %0 = scf.if %true -> index {
    %1 = scf.index_switch %two -> index
    case 2 {
      %2 = scf.execute_region -> index {
        scf.yield %n : index
      }
      scf.yield %2 : index
    }
    default {
      scf.yield %two : index
    }
    scf.yield %1 : index
  } else {
    scf.yield %two : index
  }
  return %0 : index
}

// CHECK-LABEL: @if_results(
// CHECK-NEXT: %[[V0:.+]] = arith.select %arg0, %arg1, %arg2 : index
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: func.call @use(%arg1) : (index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return %[[V0]] : index
func.func @if_results(%c: i1, %a: index, %b: index) -> index {
  %0:2 = scf.if %c -> (index, index) {
    func.call @use(%a) : (index) -> ()
    scf.yield %a, %a : index, index
  } else {
    scf.yield %b, %b : index, index
  }
  return %0#1 : index
}

// CHECK-LABEL: @loops(
// CHECK-DAG: %[[C0:.+]] = arith.constant 0 : index
// CHECK-DAG: %[[C1:.+]] = arith.constant 1 : index
// CHECK: call @use(%[[C0]]) : (index) -> ()
// CHECK-NEXT: scf.for %arg2 = %[[C0]] to %arg1 step %[[C1]] {
// CHECK-NEXT: func.call @use(%arg0) : (index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return %arg0 : index
func.func @loops(%a: index, %n: index) -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%i) = (%one) to (%one) step (%one) {
    func.call @use(%i) : (index) -> ()
  }
  scf.for %i = %zero to %one step %one {
    func.call @use(%i) : (index) -> ()
  }
  %0 = scf.for %i = %zero to %n step %one iter_args(%same = %a) -> index {
    func.call @use(%same) : (index) -> ()
    scf.yield %same : index
  }
  return %0 : index
}

// CHECK-LABEL: @known_branches(
// CHECK-NEXT: return %arg0 : index
func.func @known_branches(%a: index, %b: index) -> index {
  %false = arith.constant false
  %seven = arith.constant 7 : i32
  cf.cond_br %false, ^exit(%b : index), ^next
^next:
  cf.switch %seven : i32, [default: ^exit(%b : index), 7: ^exit(%a : index)]
^exit(%result: index):
  return %result : index
}

// CHECK-LABEL: @empty_blocks(
// CHECK-NEXT: %[[V0:.+]] = arith.select %arg0, %arg1, %arg2 : index
// CHECK-NEXT: return %[[V0]] : index
func.func @empty_blocks(%c: i1, %a: index, %b: index) -> index {
  cf.cond_br %c, ^left, ^right
^left:
  cf.br ^exit(%a : index)
^right:
  cf.br ^exit(%b : index)
^exit(%result: index):
  return %result : index
}

// CHECK-LABEL: @unused_block_argument(
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: call @use(%arg1) : (index) -> ()
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb2:
func.func @unused_block_argument(%c: i1, %a: index, %b: index) {
  cf.br ^loop(%a : index)
^loop(%unused: index):
  call @use(%a) : (index) -> ()
  cf.cond_br %c, ^loop(%b : index), ^exit
^exit:
  return
}

// CHECK-LABEL: @memrefs(
// CHECK-DAG: %[[C8:.+]] = arith.constant 8 : index
// CHECK-DAG: %[[C2:.+]] = arith.constant 2 : index
// CHECK: %[[V0:.+]] = memref.load %arg0[%arg1, %arg1] : memref<4x8xf32>
// CHECK-NEXT: return %[[C8]], %[[C2]], %arg1, %arg1, %[[V0]] : index, index, index, index, f32
func.func @memrefs(%m: memref<4x8xf32>, %n: index) -> (index, index, index, index, f32) {
  %one = arith.constant 1 : index
  %vague = memref.cast %m : memref<4x8xf32> to memref<?x?xf32>
  %0 = memref.dim %vague, %one : memref<?x?xf32>
  %1 = memref.rank %vague : memref<?x?xf32>
  %new = memref.alloc(%n) : memref<2x?xf32>
  %2 = memref.dim %new, %one : memref<2x?xf32>
  %part = memref.subview %m[0, 0] [2, %n] [1, 1] : memref<4x8xf32> to memref<2x?xf32, strided<[8, 1]>>
  %3 = memref.dim %part, %one : memref<2x?xf32, strided<[8, 1]>>
  %4 = memref.load %vague[%n, %n] : memref<?x?xf32>
  return %0, %1, %2, %3, %4 : index, index, index, index, f32
}

// CHECK-LABEL: @lowered(
// CHECK-NEXT: return %arg0 : i64
func.func @lowered(%a: i64, %b: f32, %s: !llvm.struct<(i64, f32)>) -> i64 {
  %0 = llvm.insertvalue %a, %s[0] : !llvm.struct<(i64, f32)>
  %1 = llvm.insertvalue %b, %0[1] : !llvm.struct<(i64, f32)>
  %2 = llvm.extractvalue %1[0] : !llvm.struct<(i64, f32)>
  %3 = llvm.bitcast %2 : i64 to i64
  %4 = builtin.unrealized_conversion_cast %3 : i64 to index
  %5 = builtin.unrealized_conversion_cast %4 : index to i64
  return %5 : i64
}

// CHECK-LABEL: @sizes_of_views(
func.func @sizes_of_views(%bytes: memref<64xi8>, %n: index, %a: memref<4xf32>, %x: f32) -> (index, memref<4xf32>, f32, f32) {
  %0 = arith.constant 0 : index
  %1 = memref.view %bytes[%0][%n] : memref<64xi8> to memref<?xf32>
  %2 = memref.dim %1, %0 : memref<?xf32>
  %3 = memref.cast %a : memref<4xf32> to memref<?xf32>
  %4 = memref.cast %3 : memref<?xf32> to memref<4xf32>
  %5 = vector.broadcast %x : f32 to vector<4xf32>
  %6 = vector.extract %5[2] : f32 from vector<4xf32>
  %7 = builtin.unrealized_conversion_cast %x : f32 to f32
  // CHECK-NEXT: return %arg1, %arg2, %arg3, %arg3
  return %2, %4, %6, %7 : index, memref<4xf32>, f32, f32
}
