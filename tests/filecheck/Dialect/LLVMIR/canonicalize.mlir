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
