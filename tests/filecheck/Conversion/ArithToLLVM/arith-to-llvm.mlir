// RUN: xgpu-opt %s --convert-arith-to-llvm | FileCheck %s

// CHECK-LABEL: @integers(
// CHECK-NEXT: %0 = llvm.add %arg0, %arg1 : i32
// CHECK-NEXT: %1 = llvm.sub %arg0, %arg1 : i32
// CHECK-NEXT: %2 = llvm.mul %arg0, %arg1 : i32
// CHECK-NEXT: %3 = llvm.sdiv %arg0, %arg1 : i32
// CHECK-NEXT: %4 = llvm.udiv %arg0, %arg1 : i32
// CHECK-NEXT: %5 = llvm.srem %arg0, %arg1 : i32
// CHECK-NEXT: %6 = llvm.urem %arg0, %arg1 : i32
// CHECK-NEXT: %7 = llvm.and %arg0, %arg1 : i32
// CHECK-NEXT: %8 = llvm.or %arg0, %arg1 : i32
// CHECK-NEXT: %9 = llvm.xor %arg0, %arg1 : i32
// CHECK-NEXT: %10 = llvm.shl %arg0, %arg1 : i32
// CHECK-NEXT: %11 = llvm.ashr %arg0, %arg1 : i32
// CHECK-NEXT: %12 = llvm.lshr %arg0, %arg1 : i32
// CHECK-NEXT: %13 = llvm.intr.smax(%arg0, %arg1) : (i32, i32) -> i32
// CHECK-NEXT: %14 = llvm.intr.umax(%arg0, %arg1) : (i32, i32) -> i32
// CHECK-NEXT: %15 = llvm.intr.smin(%arg0, %arg1) : (i32, i32) -> i32
// CHECK-NEXT: %16 = llvm.intr.umin(%arg0, %arg1) : (i32, i32) -> i32
// CHECK-NEXT: %17 = llvm.add %arg0, %arg1 overflow<nsw> : i32
// CHECK-NEXT: %18 = llvm.shl %arg0, %arg1 overflow<nuw> : i32
// CHECK-NEXT: %19 = llvm.sdiv exact %arg0, %arg1 : i32
// CHECK-NEXT: %20 = llvm.lshr exact %arg0, %arg1 {note} : i32
func.func @integers(%a: i32, %b: i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.subi %a, %b : i32
  %2 = arith.muli %a, %b : i32
  %3 = arith.divsi %a, %b : i32
  %4 = arith.divui %a, %b : i32
  %5 = arith.remsi %a, %b : i32
  %6 = arith.remui %a, %b : i32
  %7 = arith.andi %a, %b : i32
  %8 = arith.ori %a, %b : i32
  %9 = arith.xori %a, %b : i32
  %10 = arith.shli %a, %b : i32
  %11 = arith.shrsi %a, %b : i32
  %12 = arith.shrui %a, %b : i32
  %13 = arith.maxsi %a, %b : i32
  %14 = arith.maxui %a, %b : i32
  %15 = arith.minsi %a, %b : i32
  %16 = arith.minui %a, %b : i32
  %17 = arith.addi %a, %b overflow<nsw> : i32
  %18 = arith.shli %a, %b overflow<nuw> : i32
  %19 = arith.divsi %a, %b exact : i32
  %20 = arith.shrui %a, %b exact {note} : i32
  return
}

// CHECK-LABEL: @rounded_divisions(
// CHECK-NEXT: %0 = llvm.mlir.constant(0 : i32) : i32
// CHECK-NEXT: %1 = llvm.mlir.constant(1 : i32) : i32
// CHECK-NEXT: %2 = llvm.sdiv %arg0, %arg1 : i32
// CHECK-NEXT: %3 = llvm.mul %2, %arg1 : i32
// CHECK-NEXT: %4 = llvm.icmp "ne" %arg0, %3 : i32
// CHECK-NEXT: %5 = llvm.icmp "slt" %arg0, %0 : i32
// CHECK-NEXT: %6 = llvm.icmp "slt" %arg1, %0 : i32
// CHECK-NEXT: %7 = llvm.icmp "eq" %5, %6 : i1
// CHECK-NEXT: %8 = llvm.and %4, %7 : i1
// CHECK-NEXT: %9 = llvm.add %2, %1 : i32
// CHECK-NEXT: %10 = llvm.select %8, %9, %2 : i1, i32
// CHECK-NEXT: %11 = llvm.mlir.constant(0 : i32) : i32
// CHECK-NEXT: %12 = llvm.icmp "eq" %arg0, %11 : i32
// CHECK-NEXT: %13 = llvm.mlir.constant(1 : i32) : i32
// CHECK-NEXT: %14 = llvm.sub %arg0, %13 : i32
// CHECK-NEXT: %15 = llvm.udiv %14, %arg1 : i32
// CHECK-NEXT: %16 = llvm.add %15, %13 : i32
// CHECK-NEXT: %17 = llvm.select %12, %11, %16 : i1, i32
func.func @rounded_divisions(%a: i32, %b: i32) {
  %0 = arith.ceildivsi %a, %b : i32
  %1 = arith.ceildivui %a, %b : i32
  return
}

// CHECK-LABEL: @extended(
// CHECK-NEXT: %0 = "llvm.intr.uadd.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
// CHECK-NEXT: %1 = llvm.extractvalue %0[0]
// CHECK-NEXT: %2 = llvm.extractvalue %0[1]
// CHECK-NEXT: %3 = llvm.sext %arg0 : i32 to i64
// CHECK-NEXT: %4 = llvm.sext %arg0 : i32 to i64
// CHECK-NEXT: %5 = llvm.mul %3, %4 : i64
// CHECK-NEXT: %6 = llvm.trunc %5 : i64 to i32
// CHECK-NEXT: %7 = llvm.mlir.constant(32 : i64) : i64
// CHECK-NEXT: %8 = llvm.lshr %5, %7 : i64
// CHECK-NEXT: %9 = llvm.trunc %8 : i64 to i32
// CHECK-NEXT: %10 = llvm.zext %arg1 : vector<2xi8> to vector<2xi16>
// CHECK-NEXT: %11 = llvm.zext %arg1 : vector<2xi8> to vector<2xi16>
// CHECK-NEXT: %12 = llvm.mul %10, %11 : vector<2xi16>
// CHECK-NEXT: %13 = llvm.trunc %12 : vector<2xi16> to vector<2xi8>
// CHECK-NEXT: %14 = llvm.mlir.constant(dense<8> : vector<2xi16>) : vector<2xi16>
// CHECK-NEXT: %15 = llvm.lshr %12, %14 : vector<2xi16>
// CHECK-NEXT: %16 = llvm.trunc %15 : vector<2xi16> to vector<2xi8>
func.func @extended(%a: i32, %v: vector<2xi8>) {
  %0:2 = arith.addui_extended %a, %a : i32, i1
  %1:2 = arith.mulsi_extended %a, %a : i32
  %2:2 = arith.mului_extended %v, %v : vector<2xi8>
  return
}

// CHECK-LABEL: @floats(
// CHECK-NEXT: %0 = llvm.fadd %arg0, %arg1 : f32
// CHECK-NEXT: %1 = llvm.fsub %arg0, %arg1 : f32
// CHECK-NEXT: %2 = llvm.fmul %arg0, %arg1 : f32
// CHECK-NEXT: %3 = llvm.fdiv %arg0, %arg1 : f32
// CHECK-NEXT: %4 = llvm.frem %arg0, %arg1 : f32
// CHECK-NEXT: %5 = llvm.intr.maximum(%arg0, %arg1) : (f32, f32) -> f32
// CHECK-NEXT: %6 = llvm.intr.minimum(%arg0, %arg1) : (f32, f32) -> f32
// CHECK-NEXT: %7 = llvm.intr.maxnum(%arg0, %arg1) : (f32, f32) -> f32
// CHECK-NEXT: %8 = llvm.intr.minnum(%arg0, %arg1) : (f32, f32) -> f32
// CHECK-NEXT: %9 = llvm.fneg %arg0 {fastmathFlags = #llvm.fastmath<nnan, ninf>} : f32
// CHECK-NEXT: %10 = llvm.frem %arg0, %arg1 {fastmathFlags = #llvm.fastmath<fast>} : f32
func.func @floats(%a: f32, %b: f32) {
  %0 = arith.addf %a, %b : f32
  %1 = arith.subf %a, %b : f32
  %2 = arith.mulf %a, %b : f32
  %3 = arith.divf %a, %b : f32
  %4 = arith.remf %a, %b : f32
  %5 = arith.maximumf %a, %b : f32
  %6 = arith.minimumf %a, %b : f32
  %7 = arith.maxnumf %a, %b : f32
  %8 = arith.minnumf %a, %b : f32
  %9 = arith.negf %a fastmath<nnan,ninf> : f32
  %10 = arith.remf %a, %b fastmath<fast> : f32
  return
}

// CHECK-LABEL: @comparisons(
// CHECK-NEXT: %0 = llvm.icmp "ult" %arg0, %arg1 : vector<4xi32>
// CHECK-NEXT: %1 = llvm.fcmp "une" %arg2, %arg2 {fastmathFlags = #llvm.fastmath<nsz>} : vector<4xf32>
// CHECK-NEXT: %2 = llvm.select %0, %arg2, %arg3 : vector<4xi1>, vector<4xf32>
// CHECK-NEXT: %3 = llvm.select %arg4, %1, %0 : i1, vector<4xi1>
func.func @comparisons(%i: vector<4xi32>, %j: vector<4xi32>, %f: vector<4xf32>, %g: vector<4xf32>, %c: i1) {
  %0 = arith.cmpi ult, %i, %j : vector<4xi32>
  %1 = arith.cmpf une, %f, %f fastmath<nsz> : vector<4xf32>
  %2 = arith.select %0, %f, %g : vector<4xi1>, vector<4xf32>
  %3 = arith.select %c, %1, %0 : vector<4xi1>
  return
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg2 : index to i64
// CHECK-NEXT: %1 = llvm.sext %arg0 : vector<2xi32> to vector<2xi64>
// CHECK-NEXT: %2 = llvm.zext %arg0 : vector<2xi32> to vector<2xi64>
// CHECK-NEXT: %3 = llvm.trunc %arg0 overflow<nsw> : vector<2xi32> to vector<2xi8>
// CHECK-NEXT: %4 = llvm.sitofp %arg0 : vector<2xi32> to vector<2xf16>
// CHECK-NEXT: %5 = llvm.uitofp %arg0 : vector<2xi32> to vector<2xf16>
// CHECK-NEXT: %6 = llvm.bitcast %arg0 : vector<2xi32> to vector<2xf32>
// CHECK-NEXT: %7 = llvm.sext %arg0 : vector<2xi32> to vector<2xi64>
// CHECK-NEXT: %8 = llvm.zext %arg0 : vector<2xi32> to vector<2xi64>
// CHECK-NEXT: %9 = llvm.trunc %0 : i64 to i16
// CHECK-NEXT: %10 = llvm.fptosi %arg1 : f32 to i8
// CHECK-NEXT: %11 = llvm.fptoui %arg1 : f32 to i8
// CHECK-NEXT: %12 = llvm.fpext %arg1 : f32 to f64
// CHECK-NEXT: %13 = llvm.fptrunc %arg1 : f32 to bf16
// CHECK-NEXT: %14 = llvm.intr.experimental.constrained.fptrunc %arg1 towardzero ignore : f32 to f16
func.func @casts(%i: vector<2xi32>, %f: f32, %n: index) {
  %0 = arith.extsi %i : vector<2xi32> to vector<2xi64>
  %1 = arith.extui %i : vector<2xi32> to vector<2xi64>
  %2 = arith.trunci %i overflow<nsw> : vector<2xi32> to vector<2xi8>
  %3 = arith.sitofp %i : vector<2xi32> to vector<2xf16>
  %4 = arith.uitofp %i : vector<2xi32> to vector<2xf16>
  %5 = arith.bitcast %i : vector<2xi32> to vector<2xf32>
  %6 = arith.index_cast %i : vector<2xi32> to vector<2xindex>
  %7 = arith.index_castui %i : vector<2xi32> to vector<2xindex>
  %8 = arith.index_cast %n : index to i16
  %9 = arith.fptosi %f : f32 to i8
  %10 = arith.fptoui %f : f32 to i8
  %11 = arith.extf %f : f32 to f64
  %12 = arith.truncf %f : f32 to bf16
  %13 = arith.truncf %f toward_zero : f32 to f16
  return
}

// CHECK-LABEL: @constants(
// CHECK-NEXT: %0 = llvm.mlir.constant(true) : i1
// CHECK-NEXT: %1 = llvm.mlir.constant(-3 : index) : i64
// CHECK-NEXT: %2 = llvm.mlir.constant(2.500000e+00 : f16) : f16
// CHECK-NEXT: %3 = llvm.mlir.constant(1.000000e+00 : f8E4M3FN) : i8
// CHECK-NEXT: %4 = llvm.mlir.constant(dense<[1, 2]> : vector<2xi32>) : vector<2xi32>
// CHECK-NEXT: %5 = llvm.mlir.constant(dense<0xFF800000> : vector<4xf32>) : vector<4xf32>
// CHECK-NEXT: %6 = llvm.mlir.constant(dense<[0.000000e+00, -0.000000e+00]> : vector<2xf32>) : vector<2xf32>
func.func @constants() {
  %0 = arith.constant true
  %1 = arith.constant -3 : index
  %2 = arith.constant 2.5 : f16
  %3 = arith.constant 1.0 : f8E4M3FN
  %4 = arith.constant dense<[1, 2]> : vector<2xi32>
  %5 = arith.constant dense<0xFF800000> : vector<4xf32>
  %6 = arith.constant dense<[0.0, -0.0]> : vector<2xf32>
  return
}

// CHECK-LABEL: @small_floats_stay(
// CHECK-NEXT: %0 = arith.addf %arg0, %arg0 : f8E5M2
func.func @small_floats_stay(%a: f8E5M2) {
  %0 = arith.addf %a, %a : f8E5M2
  return
}

// CHECK-LABEL: @tensors_stay(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg0 : tensor<2xi32>
func.func @tensors_stay(%a: tensor<2xi32>) {
  %0 = arith.addi %a, %a : tensor<2xi32>
  return
}

// CHECK-LABEL: @folds_first(
// CHECK-NEXT: %0 = llvm.mlir.constant(1 : i32) : i32
// CHECK-NEXT: %1 = llvm.mlir.constant(1 : index) : i64
// CHECK-NEXT: %2 = builtin.unrealized_conversion_cast %1 : i64 to index
// CHECK-NEXT: return %arg0, %2 : i32, index
func.func @folds_first(%a: i32) -> (i32, index) {
  %one = arith.constant 1 : i32
  %0 = arith.muli %a, %one : i32
  %1 = arith.index_cast %one : i32 to index
  return %0, %1 : i32, index
}
