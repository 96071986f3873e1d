// RUN: xgpu-opt %s --convert-func-to-llvm --reconcile-unrealized-casts | FileCheck %s

// CHECK: llvm.func @malloc(i64) -> !llvm.ptr
// CHECK: llvm.func @free(!llvm.ptr)

// CHECK-LABEL: llvm.func private @defined_in_c(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i32) -> !llvm.struct<(i32, f32)> attributes {llvm.emit_c_interface, sym_visibility = "private"} {
// CHECK-NEXT: %0 = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %1 = llvm.alloca %0 x !llvm.struct<(i32, f32)> : (i64) -> !llvm.ptr
// CHECK-NEXT: %2 = llvm.mlir.poison : !llvm.struct<{{.*}}>
// CHECK-NEXT: %3 = llvm.insertvalue %arg0, %2[0]
// CHECK-NEXT: %4 = llvm.insertvalue %arg1, %3[1]
// CHECK-NEXT: %5 = llvm.insertvalue %arg2, %4[2]
// CHECK-NEXT: %6 = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %7 = llvm.alloca %6 x !llvm.struct<{{.*}}> : (i64) -> !llvm.ptr
// CHECK-NEXT: llvm.store %5, %7 : !llvm.struct<{{.*}}>, !llvm.ptr
// CHECK-NEXT: llvm.call @_mlir_ciface_defined_in_c(%1, %7, %arg3) : (!llvm.ptr, !llvm.ptr, i32) -> ()
// CHECK-NEXT: %8 = llvm.load %1 : !llvm.ptr -> !llvm.struct<(i32, f32)>
// CHECK-NEXT: llvm.return %8 : !llvm.struct<(i32, f32)>
// CHECK-NEXT: }
// CHECK: llvm.func @_mlir_ciface_defined_in_c(!llvm.ptr, !llvm.ptr, i32) attributes {llvm.emit_c_interface, sym_visibility = "private"}
func.func private @defined_in_c(memref<f32>, i32) -> (i32, f32) attributes {llvm.emit_c_interface}

// CHECK-LABEL: llvm.func @called_from_c(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) -> !llvm.struct<{{.*}}> attributes {llvm.emit_c_interface} {
// CHECK-NEXT: %0 = llvm.mlir.poison : !llvm.struct<{{.*}}>
// CHECK-NEXT: %1 = llvm.insertvalue %arg0, %0[0]
// CHECK-NEXT: %2 = llvm.insertvalue %arg1, %1[1]
// CHECK-NEXT: %3 = llvm.insertvalue %arg2, %2[2]
// CHECK-NEXT: llvm.return %3 : !llvm.struct<{{.*}}>
// CHECK-NEXT: }
// CHECK: llvm.func @_mlir_ciface_called_from_c(%arg0: !llvm.ptr, %arg1: !llvm.ptr) attributes {llvm.emit_c_interface} {
// CHECK-NEXT: %0 = llvm.load %arg1 : !llvm.ptr -> !llvm.struct<{{.*}}>
// CHECK-NEXT: %1 = llvm.extractvalue %0[0]
// CHECK-NEXT: %2 = llvm.extractvalue %0[1]
// CHECK-NEXT: %3 = llvm.extractvalue %0[2]
// CHECK-NEXT: %4 = llvm.call @called_from_c(%1, %2, %3) : (!llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<{{.*}}>
// CHECK-NEXT: llvm.store %4, %arg0 : !llvm.struct<{{.*}}>, !llvm.ptr
func.func @called_from_c(%m: memref<f32>) -> memref<f32> attributes {llvm.emit_c_interface} {
  return %m : memref<f32>
}

// CHECK-LABEL: llvm.func @unranked(%arg0: i64, %arg1: !llvm.ptr) -> !llvm.struct<(i64, ptr)> {
// CHECK-NEXT: %0 = llvm.mlir.poison : !llvm.struct<(i64, ptr)>
// CHECK-NEXT: %1 = llvm.insertvalue %arg0, %0[0]
// CHECK-NEXT: %2 = llvm.insertvalue %arg1, %1[1]
// CHECK-NEXT: %3 = llvm.extractvalue %2[0]
// CHECK-NEXT: %4 = llvm.extractvalue %2[1]
// CHECK-NEXT: %5 = llvm.call @unranked(%3, %4) : (i64, !llvm.ptr) -> !llvm.struct<(i64, ptr)>
// CHECK-NEXT: %6 = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %7 = llvm.mlir.constant(2 : index) : i64
// CHECK-NEXT: %8 = llvm.mlir.constant(8 : index) : i64
// CHECK-NEXT: %9 = llvm.mlir.constant(8 : index) : i64
// CHECK-NEXT: %10 = llvm.mul %7, %9 : i64
// CHECK-NEXT: %11 = llvm.extractvalue %5[0]
// CHECK-NEXT: %12 = llvm.mul %7, %11 : i64
// CHECK-NEXT: %13 = llvm.add %12, %6 : i64
// CHECK-NEXT: %14 = llvm.mul %13, %8 : i64
// CHECK-NEXT: %15 = llvm.add %10, %14 : i64
// CHECK-NEXT: %16 = llvm.alloca %15 x i8 : (i64) -> !llvm.ptr
// CHECK-NEXT: %17 = llvm.extractvalue %5[1]
// CHECK-NEXT: "llvm.intr.memcpy"(%16, %17, %15) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
// CHECK-NEXT: llvm.call @free(%17) : (!llvm.ptr) -> ()
// CHECK-NEXT: %18 = llvm.mlir.poison : !llvm.struct<(i64, ptr)>
// CHECK-NEXT: %19 = llvm.extractvalue %5[0]
// CHECK-NEXT: %20 = llvm.insertvalue %19, %18[0]
// CHECK-NEXT: %21 = llvm.insertvalue %16, %20[1]
// CHECK-NEXT: %22 = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %23 = llvm.mlir.constant(2 : index) : i64
// CHECK-NEXT: %24 = llvm.mlir.constant(8 : index) : i64
// CHECK-NEXT: %25 = llvm.mlir.constant(8 : index) : i64
// CHECK-NEXT: %26 = llvm.mul %23, %25 : i64
// CHECK-NEXT: %27 = llvm.extractvalue %21[0]
// CHECK-NEXT: %28 = llvm.mul %23, %27 : i64
// CHECK-NEXT: %29 = llvm.add %28, %22 : i64
// CHECK-NEXT: %30 = llvm.mul %29, %24 : i64
// CHECK-NEXT: %31 = llvm.add %26, %30 : i64
// CHECK-NEXT: %32 = llvm.call @malloc(%31) : (i64) -> !llvm.ptr
// CHECK-NEXT: %33 = llvm.extractvalue %21[1]
// CHECK-NEXT: "llvm.intr.memcpy"(%32, %33, %31) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
// CHECK-NEXT: %34 = llvm.mlir.poison : !llvm.struct<(i64, ptr)>
// CHECK-NEXT: %35 = llvm.extractvalue %21[0]
// CHECK-NEXT: %36 = llvm.insertvalue %35, %34[0]
// CHECK-NEXT: %37 = llvm.insertvalue %32, %36[1]
// CHECK-NEXT: llvm.return %37 : !llvm.struct<(i64, ptr)>
func.func @unranked(%m: memref<*xf32>) -> memref<*xf32> {
  %0 = call @unranked(%m) : (memref<*xf32>) -> memref<*xf32>
  return %0 : memref<*xf32>
}

// CHECK-LABEL: llvm.func @bare_by_attribute(!llvm.ptr {llvm.noalias}) attributes {llvm.bareptr, sym_visibility = "private"}
func.func private @bare_by_attribute(memref<4xf32> {llvm.noalias}) attributes {llvm.bareptr}
