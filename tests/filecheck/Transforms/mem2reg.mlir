// RUN: xgpu-opt %s --split-input-file --sroa --mem2reg | FileCheck %s

// CHECK-LABEL: func.func @loop
// CHECK-SAME: (%[[X:.*]]: f32, %[[AGAIN:.*]]: i1)
// CHECK-NOT: memref
// CHECK: cf.br ^[[HEAD:.*]](%[[X]] : f32)
// CHECK-NEXT: ^[[HEAD]](%[[OLD:.*]]: f32):
// CHECK-NEXT: %[[NEW:.*]] = arith.addf %[[OLD]], %[[X]]
// CHECK-NEXT: cf.cond_br %[[AGAIN]], ^[[HEAD]](%[[NEW]] : f32)
// CHECK: return %[[NEW]]
func.func @loop(%x: f32, %again: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pair = memref.alloca() : memref<2xf32>
  memref.store %x, %pair[%c0] : memref<2xf32>
  memref.store %x, %pair[%c1] : memref<2xf32>
  cf.br ^head
^head:
  %sum = memref.load %pair[%c0] : memref<2xf32>
  %step = memref.load %pair[%c1] : memref<2xf32>
  %next = arith.addf %sum, %step : f32
  memref.store %next, %pair[%c0] : memref<2xf32>
  cf.cond_br %again, ^head, ^end
^end:
  %result = memref.load %pair[%c0] : memref<2xf32>
  return %result : f32
}

// CHECK-LABEL: func.func @overwritten_after_the_merge
// CHECK-NOT: ^{{.*}}(
// CHECK: return
func.func @overwritten_after_the_merge(%c: i1, %x: i8, %y: i8) -> i8 {
  %slot = memref.alloca() : memref<i8>
  cf.cond_br %c, ^write, ^end
^write:
  memref.store %x, %slot[] : memref<i8>
  cf.br ^end
^end:
  memref.store %y, %slot[] : memref<i8>
  %0 = memref.load %slot[] : memref<i8>
  return %0 : i8
}

// CHECK-LABEL: func.func @unwritten
// CHECK-NEXT: %[[POISON:.*]] = ub.poison : i8
// CHECK-NEXT: return %[[POISON]]
func.func @unwritten() -> i8 {
  %slot = memref.alloca() : memref<i8>
  %0 = memref.load %slot[] : memref<i8>
  return %0 : i8
}

// CHECK-LABEL: func.func @slots_that_stay
// CHECK-NEXT: memref.alloca() : memref<i8>
// CHECK-NEXT: memref.alloca() : memref<2xi8>
// CHECK-NEXT: memref.alloca() : memref<17xi8>
func.func @slots_that_stay(%c: i1, %x: i8, %i: index) {
  %in_a_region = memref.alloca() : memref<i8>
  %indexed = memref.alloca() : memref<2xi8>
  %long = memref.alloca() : memref<17xi8>
  %c0 = arith.constant 0 : index
  scf.if %c {
    memref.store %x, %in_a_region[] : memref<i8>
  }
  memref.store %x, %indexed[%i] : memref<2xi8>
  memref.store %x, %long[%c0] : memref<17xi8>
  return
}

// CHECK-LABEL: llvm.func @switch
// CHECK-SAME: (%[[X:.*]]: i32, %[[Y:.*]]: i32)
// CHECK: llvm.switch %[[X]] : i32, ^[[END:.*]](%[[Y]], %[[X]] : i32, i32) [
// CHECK-NEXT: 1: ^{{[a-z0-9]*}},
// CHECK-NEXT: 2: ^[[END]](%[[X]], %[[X]] : i32, i32)
// CHECK: llvm.br ^[[END]](%[[X]], %[[Y]] : i32, i32)
// CHECK-NEXT: ^[[END]](%{{.*}}: i32, %[[MET:.*]]: i32):
// CHECK-NEXT: llvm.return %[[MET]]
llvm.func @switch(%x: i32, %y: i32) -> i32 {
  %slot = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %slot : !llvm.ptr
  llvm.store %x, %slot : i32, !llvm.ptr
  llvm.switch %x : i32, ^end(%y : i32) [1: ^write, 2: ^end(%x : i32)]
^write:
  llvm.store %y, %slot : i32, !llvm.ptr
  llvm.br ^end(%x : i32)
^end(%unused: i32):
  %0 = llvm.load %slot : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// CHECK-LABEL: llvm.func @address_in_a_slot
// CHECK-SAME: (%[[X:.*]]: i32)
// CHECK-NEXT: llvm.return %[[X]]
llvm.func @address_in_a_slot(%x: i32) -> i32 {
  %inner = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  %outer = llvm.alloca %x x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %inner, %outer : !llvm.ptr, !llvm.ptr
  %same = llvm.load %outer : !llvm.ptr -> !llvm.ptr
  llvm.store %x, %same : i32, !llvm.ptr
  %0 = llvm.load %inner : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// CHECK-LABEL: llvm.func @other_types
// CHECK-SAME: (%[[WIDE:.*]]: f32, %[[BYTE:.*]]: i8, %{{.*}}: i32)
// CHECK-NEXT: %[[OLD:.*]] = llvm.bitcast %[[WIDE]] : f32 to i32
// CHECK-NEXT: %[[NEW:.*]] = llvm.zext %[[BYTE]] : i8 to i32
// CHECK-NEXT: %[[MASK:.*]] = llvm.mlir.constant(-256 : i32)
// CHECK-NEXT: %[[KEPT:.*]] = llvm.and %[[OLD]], %[[MASK]]
// CHECK-NEXT: %[[BOTH:.*]] = llvm.or %[[KEPT]], %[[NEW]]
// CHECK: %[[LOW:.*]] = llvm.trunc %[[BOTH]] : i32 to i16
// CHECK-NEXT: llvm.bitcast %[[LOW]] : i16 to f16
llvm.func @other_types(%wide: f32, %byte: i8, %n: i32) -> f16 {
  %slot = llvm.alloca %n x f32 : (i32) -> !llvm.ptr
  llvm.store %wide, %slot : f32, !llvm.ptr
  llvm.store %byte, %slot : i8, !llvm.ptr
  %0 = llvm.load %slot : !llvm.ptr -> f16
  llvm.return %0 : f16
}

// CHECK-LABEL: llvm.func @filled_and_copied
// CHECK-SAME: (%[[FROM:.*]]: !llvm.ptr)
// CHECK-NOT: llvm.alloca
// CHECK: %[[ONES:.*]] = llvm.mlir.constant(257 : i16)
// CHECK: %[[FIELD:.*]] = llvm.getelementptr %[[FROM]][0, 1]
// CHECK: %[[COPIED:.*]] = llvm.load %[[FIELD]] : !llvm.ptr -> i16
// CHECK: llvm.add %[[ONES]], %[[COPIED]]
!pair = !llvm.struct<(i16, i16)>
llvm.func @filled_and_copied(%from: !llvm.ptr) -> i16 {
  %one = llvm.mlir.constant(1 : i8) : i8
  %bytes = llvm.mlir.constant(4 : i32) : i32
  %slot = llvm.alloca %one x !pair : (i8) -> !llvm.ptr
  %second = llvm.getelementptr %slot[2] : (!llvm.ptr) -> !llvm.ptr, i8
  "llvm.intr.memset"(%slot, %one, %bytes) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  %0 = llvm.load %second : !llvm.ptr -> i16
  "llvm.intr.memcpy"(%slot, %from, %bytes) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  %1 = llvm.load %second : !llvm.ptr -> i16
  %2 = llvm.add %0, %1 : i16
  llvm.return %2 : i16
}

// CHECK-LABEL: llvm.func @accesses_that_stay
// CHECK: llvm.alloca %{{.*}} x i16
// CHECK-NEXT: llvm.alloca %{{.*}} x !llvm.struct<(i16, i16)>
llvm.func @accesses_that_stay(%x: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %volatile = llvm.alloca %one x i16 : (i32) -> !llvm.ptr
  %straddled = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
  %0 = llvm.load volatile %volatile : !llvm.ptr -> i16
  llvm.store %x, %straddled : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: llvm.func @debug_variable
// CHECK-SAME: (%[[X:.*]]: i32)
// CHECK-NEXT: llvm.intr.dbg.value #{{.*}} = %[[X]] : i32
// CHECK-NEXT: llvm.return
#variable = #llvm.di_local_variable<scope = #llvm.di_file<"a.c" in "">>
llvm.func @debug_variable(%x: i32) {
  %slot = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #variable = %slot : !llvm.ptr
  llvm.store %x, %slot : i32, !llvm.ptr
  llvm.return
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  // CHECK-LABEL: llvm.func @big_endian
  // CHECK-NEXT: %[[SHIFT:.*]] = llvm.mlir.constant(24 : i32)
  // CHECK-NEXT: %[[HIGH:.*]] = llvm.lshr %{{.*}}, %[[SHIFT]]
  // CHECK-NEXT: llvm.trunc %[[HIGH]]
  llvm.func @big_endian(%x: i32) -> i8 {
    %slot = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
    llvm.store %x, %slot : i32, !llvm.ptr
    %0 = llvm.load %slot : !llvm.ptr -> i8
    llvm.return %0 : i8
  }
}
