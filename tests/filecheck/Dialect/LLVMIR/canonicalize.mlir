// RUN: xgpu-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @fields(
func.func @fields(%x: i8, %pair: !llvm.struct<(i8, i8)>, %y: i8) -> i8 {
  %0 = llvm.insertvalue %x, %pair[0] : !llvm.struct<(i8, i8)>
  %1 = llvm.insertvalue %y, %0[1] : !llvm.struct<(i8, i8)>
  %2 = llvm.extractvalue %1[0] : !llvm.struct<(i8, i8)>
  // CHECK-NEXT: return %arg0
  return %2 : i8
}

// CHECK-LABEL: @there_and_back(
func.func @there_and_back(%x: f32, %p: !llvm.ptr<3>) -> (f32, !llvm.ptr<3>) {
  %0 = llvm.bitcast %x : f32 to i32
  %1 = llvm.bitcast %0 : i32 to f32
  %2 = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr<3>
  // CHECK-NEXT: return %arg0, %arg1
  return %1, %2 : f32, !llvm.ptr<3>
}

// CHECK-LABEL: @unused(
func.func @unused(%p: !llvm.ptr) {
  %0 = llvm.load %p : !llvm.ptr -> i8
  // CHECK-NEXT: llvm.load volatile
  %1 = llvm.load volatile %p : !llvm.ptr -> i8
  // CHECK-NEXT: llvm.load %arg0 atomic acquire
  %2 = llvm.load %p atomic acquire {alignment = 1} : !llvm.ptr -> i8
  %3 = llvm.inline_asm "", "=r" : () -> i32
  // CHECK-NEXT: llvm.inline_asm has_side_effects
  %4 = llvm.inline_asm has_side_effects "", "=r" : () -> i32
  // CHECK-NEXT: return
  return
}

// CHECK-LABEL: @numbers(
// CHECK: %[[ALL:.*]] = llvm.mlir.constant(4081 : i32) : i32
// CHECK-NEXT: llvm.return %[[ALL]]
llvm.func @numbers() -> i32 {
  %byte = llvm.mlir.constant(-1 : i8) : i8
  %four = llvm.mlir.constant(4 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %0 = llvm.zext %byte : i8 to i32
  %1 = llvm.shl %0, %four : i32
  %2 = llvm.or %1, %one : i32
  llvm.return %2 : i32
}

// CHECK-LABEL: @parts_of_constants(
// CHECK-DAG: %[[SEVEN:.*]] = llvm.mlir.constant(7 : i8) : i8
// CHECK-DAG: %[[NULL:.*]] = llvm.mlir.zero : !llvm.ptr
// CHECK-DAG: %[[INNER:.*]] = llvm.extractvalue %arg0[1, 0]
// CHECK: return %[[SEVEN]], %[[NULL]], %[[INNER]]
func.func @parts_of_constants(%rows: !llvm.array<2 x array<2 x f32>>) -> (i8, !llvm.ptr, f32) {
  %bytes = llvm.mlir.constant(dense<[5, 7]> : tensor<2xi8>) : !llvm.array<2 x i8>
  %zeros = llvm.mlir.zero : !llvm.struct<(i8, ptr)>
  %0 = llvm.extractvalue %bytes[1] : !llvm.array<2 x i8>
  %1 = llvm.extractvalue %zeros[1] : !llvm.struct<(i8, ptr)>
  %row = llvm.extractvalue %rows[1] : !llvm.array<2 x array<2 x f32>>
  %2 = llvm.extractvalue %row[0] : !llvm.array<2 x f32>
  return %0, %1, %2 : i8, !llvm.ptr, f32
}

// CHECK-LABEL: @addresses(
// CHECK-DAG: %[[FALSE:.*]] = llvm.mlir.constant(false) : i1
// CHECK-DAG: %[[BACK:.*]] = llvm.getelementptr %arg0[-3]
// CHECK: return %[[BACK]], %arg0, %[[FALSE]]
func.func @addresses(%p: !llvm.ptr) -> (!llvm.ptr, !llvm.ptr, i1) {
  %steps = llvm.mlir.constant(-3 : i64) : i64
  %0 = llvm.getelementptr %p[%steps] : (!llvm.ptr, i64) -> !llvm.ptr, f16
  %global = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %1 = llvm.addrspacecast %global : !llvm.ptr<1> to !llvm.ptr
  %2 = llvm.icmp "ne" %p, %1 : !llvm.ptr
  return %0, %1, %2 : !llvm.ptr, !llvm.ptr, i1
}
