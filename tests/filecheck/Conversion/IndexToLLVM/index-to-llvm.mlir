// RUN: xgpu-opt %s --convert-index-to-llvm=index-bitwidth=32 | FileCheck %s

// CHECK-LABEL: @binary(
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg1 : index to i32
// CHECK-NEXT: %1 = builtin.unrealized_conversion_cast %arg0 : index to i32
// CHECK-NEXT: %2 = llvm.add %1, %0 : i32
// CHECK-NEXT: %3 = llvm.sub %1, %0 : i32
// CHECK-NEXT: %4 = llvm.mul %1, %0 : i32
// CHECK-NEXT: %5 = llvm.sdiv %1, %0 : i32
// CHECK-NEXT: %6 = llvm.udiv %1, %0 : i32
// CHECK-NEXT: %7 = llvm.srem %1, %0 : i32
// CHECK-NEXT: %8 = llvm.urem %1, %0 : i32
// CHECK-NEXT: %9 = llvm.intr.smax(%1, %0) : (i32, i32) -> i32
// CHECK-NEXT: %10 = llvm.intr.umax(%1, %0) : (i32, i32) -> i32
// CHECK-NEXT: %11 = llvm.intr.smin(%1, %0) : (i32, i32) -> i32
// CHECK-NEXT: %12 = llvm.intr.umin(%1, %0) : (i32, i32) -> i32
// CHECK-NEXT: %13 = llvm.shl %1, %0 : i32
// CHECK-NEXT: %14 = llvm.ashr %1, %0 : i32
// CHECK-NEXT: %15 = llvm.lshr %1, %0 : i32
// CHECK-NEXT: %16 = llvm.and %1, %0 : i32
// CHECK-NEXT: %17 = llvm.or %1, %0 : i32
// CHECK-NEXT: %18 = llvm.xor %1, %0 : i32
// CHECK-NEXT: %19 = llvm.icmp "ule" %1, %0 : i32
func.func @binary(%a: index, %b: index) {
  %0 = index.add %a, %b
  %1 = index.sub %a, %b
  %2 = index.mul %a, %b
  %3 = index.divs %a, %b
  %4 = index.divu %a, %b
  %5 = index.rems %a, %b
  %6 = index.remu %a, %b
  %7 = index.maxs %a, %b
  %8 = index.maxu %a, %b
  %9 = index.mins %a, %b
  %10 = index.minu %a, %b
  %11 = index.shl %a, %b
  %12 = index.shrs %a, %b
  %13 = index.shru %a, %b
  %14 = index.and %a, %b
  %15 = index.or %a, %b
  %16 = index.xor %a, %b
  %17 = index.cmp ule(%a, %b)
  return
}

// CHECK-LABEL: @rounded_divisions(
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg1 : index to i32
// CHECK-NEXT: %1 = builtin.unrealized_conversion_cast %arg0 : index to i32
// CHECK-NEXT: %2 = llvm.mlir.constant(0 : i32) : i32
// CHECK-NEXT: %3 = llvm.mlir.constant(1 : i32) : i32
// CHECK-NEXT: %4 = llvm.mlir.constant(-1 : i32) : i32
// CHECK-NEXT: %5 = llvm.icmp "sgt" %0, %2 : i32
// CHECK-NEXT: %6 = llvm.select %5, %4, %3 : i1, i32
// CHECK-NEXT: %7 = llvm.add %1, %6 : i32
// CHECK-NEXT: %8 = llvm.sdiv %7, %0 : i32
// CHECK-NEXT: %9 = llvm.add %8, %3 : i32
// CHECK-NEXT: %10 = llvm.sub %2, %1 : i32
// CHECK-NEXT: %11 = llvm.sdiv %10, %0 : i32
// CHECK-NEXT: %12 = llvm.sub %2, %11 : i32
// CHECK-NEXT: %13 = llvm.icmp "sgt" %1, %2 : i32
// CHECK-NEXT: %14 = llvm.icmp "eq" %13, %5 : i1
// CHECK-NEXT: %15 = llvm.icmp "ne" %1, %2 : i32
// CHECK-NEXT: %16 = llvm.and %14, %15 : i1
// CHECK-NEXT: %17 = llvm.select %16, %9, %12 : i1, i32
// CHECK-NEXT: %18 = llvm.mlir.constant(0 : i32) : i32
// CHECK-NEXT: %19 = llvm.mlir.constant(1 : i32) : i32
// CHECK-NEXT: %20 = llvm.sub %1, %19 : i32
// CHECK-NEXT: %21 = llvm.udiv %20, %0 : i32
// CHECK-NEXT: %22 = llvm.add %21, %19 : i32
// CHECK-NEXT: %23 = llvm.icmp "eq" %1, %18 : i32
// CHECK-NEXT: %24 = llvm.select %23, %18, %22 : i1, i32
// CHECK-NEXT: %25 = llvm.mlir.constant(0 : i32) : i32
// CHECK-NEXT: %26 = llvm.mlir.constant(1 : i32) : i32
// CHECK-NEXT: %27 = llvm.mlir.constant(-1 : i32) : i32
// CHECK-NEXT: %28 = llvm.icmp "slt" %0, %25 : i32
// CHECK-NEXT: %29 = llvm.select %28, %26, %27 : i1, i32
// CHECK-NEXT: %30 = llvm.sub %29, %1 : i32
// CHECK-NEXT: %31 = llvm.sdiv %30, %0 : i32
// CHECK-NEXT: %32 = llvm.sub %27, %31 : i32
// CHECK-NEXT: %33 = llvm.sdiv %1, %0 : i32
// CHECK-NEXT: %34 = llvm.icmp "slt" %1, %25 : i32
// CHECK-NEXT: %35 = llvm.icmp "ne" %34, %28 : i1
// CHECK-NEXT: %36 = llvm.icmp "ne" %1, %25 : i32
// CHECK-NEXT: %37 = llvm.and %35, %36 : i1
// CHECK-NEXT: %38 = llvm.select %37, %32, %33 : i1, i32
func.func @rounded_divisions(%a: index, %b: index) {
  %0 = index.ceildivs %a, %b
  %1 = index.ceildivu %a, %b
  %2 = index.floordivs %a, %b
  return
}

// CHECK-LABEL: @others(
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : index to i32
// CHECK-NEXT: %1 = llvm.sext %0 : i32 to i64
// CHECK-NEXT: %2 = llvm.trunc %0 : i32 to i8
// CHECK-NEXT: %3 = llvm.zext %arg1 : i16 to i32
// CHECK-NEXT: %4 = llvm.mlir.constant(-5 : i32) : i32
// CHECK-NEXT: %5 = llvm.mlir.constant(true) : i1
// CHECK-NEXT: %6 = llvm.mlir.constant(32 : i32) : i32
func.func @others(%a: index, %b: i16) {
  %0 = index.casts %a : index to i64
  %1 = index.castu %a : index to i8
  %2 = index.castu %b : i16 to index
  %3 = index.constant -5
  %4 = index.bool.constant true
  %5 = index.sizeof
  return
}
