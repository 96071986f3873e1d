// RUN: xgpu-opt %s --convert-func-to-llvm=use-bare-ptr-memref-call-conv --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: llvm.func @bare(%arg0: !llvm.ptr<3> {llvm.noalias}) -> !llvm.ptr<3> {
// CHECK-NEXT: %0 = llvm.mlir.poison : !llvm.struct<(ptr<3>, ptr<3>, i64, array<1 x i64>, array<1 x i64>)>
// CHECK-NEXT: %1 = llvm.insertvalue %arg0, %0[0]
// CHECK-NEXT: %2 = llvm.insertvalue %arg0, %1[1]
// CHECK-NEXT: %3 = llvm.mlir.constant(0 : index) : i64
// CHECK-NEXT: %4 = llvm.insertvalue %3, %2[2]
// CHECK-NEXT: %5 = llvm.mlir.constant(4 : index) : i64
// CHECK-NEXT: %6 = llvm.insertvalue %5, %4[3, 0]
// CHECK-NEXT: %7 = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %8 = llvm.insertvalue %7, %6[4, 0]
// CHECK-NEXT: %9 = llvm.extractvalue %8[1]
// CHECK-NEXT: %10 = llvm.call @bare(%9) : (!llvm.ptr<3>) -> !llvm.ptr<3>
// CHECK-NEXT: %11 = llvm.mlir.poison : !llvm.struct<(ptr<3>, ptr<3>, i64, array<1 x i64>, array<1 x i64>)>
// CHECK-NEXT: %12 = llvm.insertvalue %10, %11[0]
// CHECK-NEXT: %13 = llvm.insertvalue %10, %12[1]
// CHECK-NEXT: %14 = llvm.mlir.constant(0 : index) : i64
// CHECK-NEXT: %15 = llvm.insertvalue %14, %13[2]
// CHECK-NEXT: %16 = llvm.mlir.constant(4 : index) : i64
// CHECK-NEXT: %17 = llvm.insertvalue %16, %15[3, 0]
// CHECK-NEXT: %18 = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %19 = llvm.insertvalue %18, %17[4, 0]
// CHECK-NEXT: %20 = llvm.extractvalue %19[0]
// CHECK-NEXT: llvm.return %20 : !llvm.ptr<3>
func.func @bare(%m: memref<4xf32, 3> {llvm.noalias}) -> memref<4xf32, 3> {
  %0 = call @bare(%m) : (memref<4xf32, 3>) -> memref<4xf32, 3>
  return %0 : memref<4xf32, 3>
}
