// RUN: xgpu-opt %s --convert-func-to-llvm --convert-math-to-llvm --convert-arith-to-llvm --reconcile-unrealized-casts | FileCheck %s
// MLIR drops no_inline and calling conventions, and makes invalid IR of these vector ops or leaves them.
// UNSUPPORTED: mlir-oracle

// CHECK-LABEL: llvm.func fastcc @conventions(%arg0: i32, ...) attributes {no_inline} {
// CHECK-NEXT: llvm.call fastcc @conventions(%arg0) vararg(!llvm.func<void (i32, ...)>) : (i32) -> ()
func.func @conventions(%a: i32) attributes {no_inline, CConv = #llvm.cconv<fastcc>, func.varargs = true} {
  call @conventions(%a) : (i32) -> ()
  return
}

// CHECK-LABEL: llvm.func @vectors(%arg0: vector<1xf32>, %arg1: vector<1xi32>, %arg2: !llvm.array<1 x vector<2xi64>>) {
// CHECK-NEXT: %0 = llvm.mlir.poison : vector<1xf32>
// CHECK-NEXT: %1 = llvm.mlir.constant(0 : i64) : i64
// CHECK-NEXT: %2 = llvm.extractelement %arg0[%1 : i64] : vector<1xf32>
// CHECK-NEXT: %3 = llvm.extractelement %arg1[%1 : i64] : vector<1xi32>
// CHECK-NEXT: %4 = llvm.intr.powi(%2, %3) : (f32, i32) -> f32
// CHECK-NEXT: %5 = llvm.insertelement %4, %0[%1 : i64] : vector<1xf32>
// CHECK-NEXT: %6 = llvm.mlir.poison : !llvm.array<1 x vector<2xi64>>
// CHECK-NEXT: %7 = llvm.mlir.poison : !llvm.array<1 x vector<2xi64>>
// CHECK-NEXT: %8 = llvm.extractvalue %arg2[0]
// CHECK-NEXT: %9 = llvm.extractvalue %arg2[0]
// CHECK-NEXT: %10 = llvm.zext %8 : vector<2xi64> to vector<2xi128>
// CHECK-NEXT: %11 = llvm.zext %9 : vector<2xi64> to vector<2xi128>
// CHECK-NEXT: %12 = llvm.mul %10, %11 : vector<2xi128>
// CHECK-NEXT: %13 = llvm.trunc %12 : vector<2xi128> to vector<2xi64>
// CHECK-NEXT: %14 = llvm.mlir.constant(dense<64> : vector<2xi64>) : vector<2xi64>
// CHECK-NEXT: %15 = llvm.sext %14 : vector<2xi64> to vector<2xi128>
// CHECK-NEXT: %16 = llvm.lshr %12, %15 : vector<2xi128>
// CHECK-NEXT: %17 = llvm.trunc %16 : vector<2xi128> to vector<2xi64>
// CHECK-NEXT: %18 = llvm.insertvalue %13, %6[0]
// CHECK-NEXT: %19 = llvm.insertvalue %17, %7[0]
func.func @vectors(%f: vector<1xf32>, %n: vector<1xi32>, %w: vector<1x2xi64>) {
  %0 = math.fpowi %f, %n : vector<1xf32>, vector<1xi32>
  %1:2 = arith.mului_extended %w, %w : vector<1x2xi64>
  return
}
