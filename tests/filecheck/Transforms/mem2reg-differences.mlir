// UNSUPPORTED: mlir-oracle
// MLIR promotes what threads share, and loses alignments, padding and the bits of addresses.
// RUN: xgpu-opt %s --sroa --mem2reg | FileCheck %s

gpu.module @kernels {
  // CHECK-LABEL: func.func @shared
  // CHECK: memref.load
  func.func @shared(%x: i32) -> i32 {
    %slot = memref.alloca() : memref<i32, #gpu.address_space<workgroup>>
    memref.store %x, %slot[] : memref<i32, #gpu.address_space<workgroup>>
    gpu.barrier
    %0 = memref.load %slot[] : memref<i32, #gpu.address_space<workgroup>>
    return %0 : i32
  }

  // CHECK-LABEL: llvm.func @part_after_a_merge
  // CHECK: ^{{.*}}(%[[MET:.*]]: i32):
  // CHECK: llvm.and %[[MET]]
  llvm.func @part_after_a_merge(%x: i32, %byte: i8, %c: i1) -> i32 {
    %slot = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
    llvm.cond_br %c, ^write, ^end
  ^write:
    llvm.store %x, %slot : i32, !llvm.ptr
    llvm.br ^end
  ^end:
    llvm.store %byte, %slot : i8, !llvm.ptr
    %0 = llvm.load %slot : !llvm.ptr -> i32
    llvm.return %0 : i32
  }

  // CHECK-LABEL: llvm.func @copy_of_bytes
  // CHECK: llvm.load %{{.*}} {alignment = 1 : i64}
  llvm.func @copy_of_bytes(%from: !llvm.ptr) -> i32 {
    %four = llvm.mlir.constant(4 : i32) : i32
    %slot = llvm.alloca %four x i32 : (i32) -> !llvm.ptr
    "llvm.intr.memcpy"(%slot, %from, %four) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
    %0 = llvm.load %slot : !llvm.ptr -> i32
    llvm.return %0 : i32
  }

  // CHECK-LABEL: llvm.func @copy_of_padding
  // CHECK: llvm.alloca %{{.*}} x !llvm.struct<(i8, i64)>
  llvm.func @copy_of_padding(%from: !llvm.ptr, %to: !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i32) : i32
    %bytes = llvm.mlir.constant(16 : i32) : i32
    %slot = llvm.alloca %one x !llvm.struct<(i8, i64)> : (i32) -> !llvm.ptr
    "llvm.intr.memcpy"(%slot, %from, %bytes) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
    "llvm.intr.memcpy"(%to, %slot, %bytes) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
    llvm.return
  }

  // CHECK-LABEL: llvm.func @bits_of_an_address
  // CHECK-NEXT: llvm.ptrtoint
  // CHECK-NEXT: llvm.inttoptr
  llvm.func @bits_of_an_address(%p: !llvm.ptr<3>, %n: i32) -> !llvm.ptr {
    %slot = llvm.alloca %n x !llvm.ptr<3> : (i32) -> !llvm.ptr
    llvm.store %p, %slot : !llvm.ptr<3>, !llvm.ptr
    %0 = llvm.load %slot : !llvm.ptr -> !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }

  // CHECK-LABEL: llvm.func @aligned_part
  // CHECK: llvm.alloca %{{.*}} x !llvm.array<32 x i8> {alignment = 16 : i64} : (i32) -> !llvm.ptr<5>
  llvm.func @aligned_part() -> vector<4xf32> {
    %one = llvm.mlir.constant(1 : i32) : i32
    %slot = llvm.alloca %one x !llvm.struct<(array<32 x i8>, i8)> {alignment = 16} : (i32) -> !llvm.ptr<5>
    %0 = llvm.load %slot : !llvm.ptr<5> -> vector<4xf32>
    llvm.return %0 : vector<4xf32>
  }

  // CHECK-LABEL: llvm.func @address_of_a_part_escapes
  // CHECK: llvm.alloca %{{.*}} x !llvm.array<2 x i32>
  llvm.func @address_of_a_part_escapes(%to: !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i32) : i32
    %slot = llvm.alloca %one x !llvm.array<2 x i32> : (i32) -> !llvm.ptr
    %part = llvm.getelementptr %slot[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i32>
    llvm.store %part, %to : !llvm.ptr, !llvm.ptr
    llvm.return
  }
}
