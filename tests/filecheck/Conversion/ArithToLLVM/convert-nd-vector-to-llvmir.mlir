// RUN: xgpu-opt %s --convert-arith-to-llvm --convert-math-to-llvm --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: @rows(
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : vector<2x1x4xf32> to !llvm.array<2 x array<1 x vector<4xf32>>>
// CHECK-NEXT: %1 = builtin.unrealized_conversion_cast %arg0 : vector<2x1x4xf32> to !llvm.array<2 x array<1 x vector<4xf32>>>
// CHECK-NEXT: %2 = llvm.mlir.poison : !llvm.array<2 x array<1 x vector<4xf32>>>
// CHECK-NEXT: %3 = llvm.extractvalue %0[0, 0]
// CHECK-NEXT: %4 = llvm.intr.sqrt(%3) : (vector<4xf32>) -> vector<4xf32>
// CHECK-NEXT: %5 = llvm.insertvalue %4, %2[0, 0]
// CHECK-NEXT: %6 = llvm.extractvalue %0[1, 0]
// CHECK-NEXT: %7 = llvm.intr.sqrt(%6) : (vector<4xf32>) -> vector<4xf32>
// CHECK-NEXT: %8 = llvm.insertvalue %7, %5[1, 0]
// CHECK-NEXT: %9 = llvm.mlir.poison : !llvm.array<2 x array<1 x vector<4xi1>>>
// CHECK-NEXT: %10 = llvm.extractvalue %8[0, 0]
// CHECK-NEXT: %11 = llvm.extractvalue %1[0, 0]
// CHECK-NEXT: %12 = llvm.fcmp "olt" %10, %11 : vector<4xf32>
// CHECK-NEXT: %13 = llvm.insertvalue %12, %9[0, 0]
// CHECK-NEXT: %14 = llvm.extractvalue %8[1, 0]
// CHECK-NEXT: %15 = llvm.extractvalue %1[1, 0]
// CHECK-NEXT: %16 = llvm.fcmp "olt" %14, %15 : vector<4xf32>
// CHECK-NEXT: %17 = llvm.insertvalue %16, %13[1, 0]
// CHECK-NEXT: %18 = builtin.unrealized_conversion_cast %17 : !llvm.array<2 x array<1 x vector<4xi1>>> to vector<2x1x4xi1>
// CHECK-NEXT: return %18 : vector<2x1x4xi1>
func.func @rows(%a: vector<2x1x4xf32>) -> vector<2x1x4xi1> {
  %0 = math.sqrt %a : vector<2x1x4xf32>
  %1 = arith.cmpf olt, %0, %a : vector<2x1x4xf32>
  return %1 : vector<2x1x4xi1>
}

// CHECK-LABEL: @no_dimensions(
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : vector<i8> to vector<1xi8>
// CHECK-NEXT: %1 = llvm.sext %0 : vector<1xi8> to vector<1xi64>
// CHECK-NEXT: %2 = builtin.unrealized_conversion_cast %1 : vector<1xi64> to vector<index>
// CHECK-NEXT: return %2 : vector<index>
func.func @no_dimensions(%a: vector<i8>) -> vector<index> {
  %0 = arith.index_cast %a : vector<i8> to vector<index>
  return %0 : vector<index>
}
