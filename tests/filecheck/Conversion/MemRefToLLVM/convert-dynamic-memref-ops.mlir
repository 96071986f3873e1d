// RUN: xgpu-opt %s --finalize-memref-to-llvm | FileCheck %s

// CHECK-LABEL: @sized_at_run_time(
func.func @sized_at_run_time(%n: index, %x: f64) -> index {
  // CHECK: llvm.mul
  // CHECK: %[[END:.*]] = llvm.getelementptr %{{.*}}[%{{.*}}] : (!llvm.ptr, i64) -> !llvm.ptr, f64
  // CHECK: %[[BYTES:.*]] = llvm.ptrtoint %[[END]]
  // CHECK: llvm.call @malloc(%[[BYTES]])
  %0 = memref.alloc(%n, %n) : memref<?x3x?xf64>
  // CHECK: llvm.extractvalue %{{.*}}[4, 0]
  // CHECK: llvm.store
  memref.store %x, %0[%n, %n, %n] : memref<?x3x?xf64>
  // CHECK: llvm.alloca %{{.*}} x !llvm.array<3 x i64>
  %1 = memref.dim %0, %n : memref<?x3x?xf64>
  return %1 : index
}

// CHECK-LABEL: @unranked(
func.func @unranked(%a: memref<?xf32>, %any: memref<*xf32>) -> (memref<*xf32>, memref<?x?xf32>, index, memref<9xf32>) {
  // The descriptor of unknown rank is a rank and the address of a ranked one.
  // CHECK: llvm.alloca %{{.*}} x !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  // CHECK: llvm.insertvalue %{{.*}}[1] : !llvm.struct<(i64, ptr)>
  %0 = memref.cast %a : memref<?xf32> to memref<*xf32>
  // CHECK: llvm.load %{{.*}} -> !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
  %1 = memref.cast %any : memref<*xf32> to memref<?x?xf32>
  // CHECK: llvm.ptrtoint
  %2 = memref.extract_aligned_pointer_as_index %any : memref<*xf32> -> index
  // CHECK: llvm.mlir.constant(9 : index)
  %3 = memref.reinterpret_cast %any to offset: [0], sizes: [9], strides: [1] : memref<*xf32> to memref<9xf32>
  // CHECK: llvm.call @free
  memref.dealloc %any : memref<*xf32>
  return %0, %1, %2, %3 : memref<*xf32>, memref<?x?xf32>, index, memref<9xf32>
}
