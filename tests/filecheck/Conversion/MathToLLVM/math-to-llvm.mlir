// RUN: xgpu-opt %s --convert-math-to-llvm | FileCheck %s

// CHECK-LABEL: @floats(
// CHECK-NEXT: %0 = llvm.intr.fabs(%arg0) : (f32) -> f32
// CHECK-NEXT: %1 = llvm.intr.acos(%arg0) : (f32) -> f32
// CHECK-NEXT: %2 = llvm.intr.asin(%arg0) : (f32) -> f32
// CHECK-NEXT: %3 = llvm.intr.atan(%arg0) : (f32) -> f32
// CHECK-NEXT: %4 = llvm.intr.ceil(%arg0) : (f32) -> f32
// CHECK-NEXT: %5 = llvm.intr.cos(%arg0) : (f32) -> f32
// CHECK-NEXT: %6 = llvm.intr.cosh(%arg0) : (f32) -> f32
// CHECK-NEXT: %7 = llvm.intr.exp(%arg0) : (f32) -> f32
// CHECK-NEXT: %8 = llvm.intr.exp2(%arg0) : (f32) -> f32
// CHECK-NEXT: %9 = llvm.intr.floor(%arg0) : (f32) -> f32
// CHECK-NEXT: %10 = llvm.intr.log(%arg0) : (f32) -> f32
// CHECK-NEXT: %11 = llvm.intr.log10(%arg0) : (f32) -> f32
// CHECK-NEXT: %12 = llvm.intr.log2(%arg0) : (f32) -> f32
// CHECK-NEXT: %13 = llvm.intr.round(%arg0) : (f32) -> f32
// CHECK-NEXT: %14 = llvm.intr.roundeven(%arg0) : (f32) -> f32
// CHECK-NEXT: %15 = llvm.intr.sin(%arg0) : (f32) -> f32
// CHECK-NEXT: %16 = llvm.intr.sinh(%arg0) : (f32) -> f32
// CHECK-NEXT: %17 = llvm.intr.sqrt(%arg0) : (f32) -> f32
// CHECK-NEXT: %18 = llvm.intr.tan(%arg0) : (f32) -> f32
// CHECK-NEXT: %19 = llvm.intr.tanh(%arg0) : (f32) -> f32
// CHECK-NEXT: %20 = llvm.intr.trunc(%arg0) : (f32) -> f32
// CHECK-NEXT: %21 = llvm.intr.atan2(%arg0, %arg0) : (f32, f32) -> f32
// CHECK-NEXT: %22 = llvm.intr.copysign(%arg0, %arg0) : (f32, f32) -> f32
// CHECK-NEXT: %23 = llvm.intr.pow(%arg0, %arg0) : (f32, f32) -> f32
// CHECK-NEXT: %24 = llvm.intr.fma(%arg0, %arg0, %arg0) {fastmathFlags = #llvm.fastmath<contract>} : (f32, f32, f32) -> f32
// CHECK-NEXT: %25 = llvm.intr.powi(%arg0, %arg1) : (f32, i32) -> f32
// CHECK-NEXT: %26 = llvm.intr.sincos(%arg0) : (f32) -> !llvm.struct<(f32, f32)>
// CHECK-NEXT: %27 = llvm.extractvalue %26[0]
// CHECK-NEXT: %28 = llvm.extractvalue %26[1]
func.func @floats(%a: f32, %n: i32) {
  %0 = math.absf %a : f32
  %1 = math.acos %a : f32
  %2 = math.asin %a : f32
  %3 = math.atan %a : f32
  %4 = math.ceil %a : f32
  %5 = math.cos %a : f32
  %6 = math.cosh %a : f32
  %7 = math.exp %a : f32
  %8 = math.exp2 %a : f32
  %9 = math.floor %a : f32
  %10 = math.log %a : f32
  %11 = math.log10 %a : f32
  %12 = math.log2 %a : f32
  %13 = math.round %a : f32
  %14 = math.roundeven %a : f32
  %15 = math.sin %a : f32
  %16 = math.sinh %a : f32
  %17 = math.sqrt %a : f32
  %18 = math.tan %a : f32
  %19 = math.tanh %a : f32
  %20 = math.trunc %a : f32
  %21 = math.atan2 %a, %a : f32
  %22 = math.copysign %a, %a : f32
  %23 = math.powf %a, %a : f32
  %24 = math.fma %a, %a, %a fastmath<contract> : f32
  %25 = math.fpowi %a, %n : f32, i32
  %26:2 = math.sincos %a : f32
  return
}

// CHECK-LABEL: @integers(
// CHECK-NEXT: %0 = "llvm.intr.abs"(%arg0) <{is_int_min_poison = false}> : (vector<2xi32>) -> vector<2xi32>
// CHECK-NEXT: %1 = "llvm.intr.ctlz"(%arg0) <{is_zero_poison = false}> : (vector<2xi32>) -> vector<2xi32>
// CHECK-NEXT: %2 = "llvm.intr.cttz"(%arg0) <{is_zero_poison = false}> : (vector<2xi32>) -> vector<2xi32>
// CHECK-NEXT: %3 = llvm.intr.ctpop(%arg0) : (vector<2xi32>) -> vector<2xi32>
func.func @integers(%a: vector<2xi32>) {
  %0 = math.absi %a : vector<2xi32>
  %1 = math.ctlz %a : vector<2xi32>
  %2 = math.cttz %a : vector<2xi32>
  %3 = math.ctpop %a : vector<2xi32>
  return
}

// CHECK-LABEL: @composed(
// CHECK-NEXT: %0 = llvm.mlir.constant(dense<1.000000e+00> : vector<2xf32>) : vector<2xf32>
// CHECK-NEXT: %1 = llvm.intr.exp(%arg0) {fastmathFlags = #llvm.fastmath<afn>} : (vector<2xf32>) -> vector<2xf32>
// CHECK-NEXT: %2 = llvm.fsub %1, %0 {fastmathFlags = #llvm.fastmath<afn>} : vector<2xf32>
// CHECK-NEXT: %3 = llvm.mlir.constant(dense<1.000000e+00> : vector<2xf32>) : vector<2xf32>
// CHECK-NEXT: %4 = llvm.fadd %3, %arg0 {fastmathFlags = #llvm.fastmath<afn>} : vector<2xf32>
// CHECK-NEXT: %5 = llvm.intr.log(%4) {fastmathFlags = #llvm.fastmath<afn>} : (vector<2xf32>) -> vector<2xf32>
// CHECK-NEXT: %6 = llvm.mlir.constant(dense<1.000000e+00> : vector<2xf32>) : vector<2xf32>
// CHECK-NEXT: %7 = llvm.intr.sqrt(%arg0) {fastmathFlags = #llvm.fastmath<afn>} : (vector<2xf32>) -> vector<2xf32>
// CHECK-NEXT: %8 = llvm.fdiv %6, %7 {fastmathFlags = #llvm.fastmath<afn>} : vector<2xf32>
// CHECK-NEXT: %9 = "llvm.intr.is.fpclass"(%arg0) <{bit = 3 : i32}> : (vector<2xf32>) -> vector<2xi1>
// CHECK-NEXT: %10 = "llvm.intr.is.fpclass"(%arg0) <{bit = 504 : i32}> : (vector<2xf32>) -> vector<2xi1>
func.func @composed(%a: vector<2xf32>) {
  %0 = math.expm1 %a fastmath<afn> : vector<2xf32>
  %1 = math.log1p %a fastmath<afn> : vector<2xf32>
  %2 = math.rsqrt %a fastmath<afn> : vector<2xf32>
  %3 = math.isnan %a : vector<2xf32>
  %4 = math.isfinite %a : vector<2xf32>
  return
}

// CHECK-LABEL: @without_intrinsics(
// CHECK-NEXT: %0 = math.acosh %arg0 : f32
// CHECK-NEXT: %1 = math.asinh %arg0 : f32
// CHECK-NEXT: %2 = math.atanh %arg0 : f32
// CHECK-NEXT: %3 = math.cbrt %arg0 : f32
// CHECK-NEXT: %4 = math.erf %arg0 : f32
// CHECK-NEXT: %5 = math.erfc %arg0 : f32
// CHECK-NEXT: %6 = math.isinf %arg0 : f32
// CHECK-NEXT: %7 = math.isnormal %arg0 : f32
// CHECK-NEXT: %8 = math.clampf %arg0 to [%arg0, %arg0] : f32
// CHECK-NEXT: %9 = math.ipowi %arg1, %arg1 : i32
func.func @without_intrinsics(%a: f32, %n: i32) {
  %0 = math.acosh %a : f32
  %1 = math.asinh %a : f32
  %2 = math.atanh %a : f32
  %3 = math.cbrt %a : f32
  %4 = math.erf %a : f32
  %5 = math.erfc %a : f32
  %6 = math.isinf %a : f32
  %7 = math.isnormal %a : f32
  %8 = math.clampf %a to [%a, %a] : f32
  %9 = math.ipowi %n, %n : i32
  return
}
