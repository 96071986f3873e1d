// RUN: xgpu-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @wraps(
// CHECK-DAG: %[[CM2:.+]] = arith.constant -2 : index
// CHECK-DAG: %[[C16_I8:.+]] = arith.constant 16 : i8
// CHECK-DAG: %[[CM4_I32:.+]] = arith.constant -4 : i32
// CHECK-DAG: %[[C2147483644_I32:.+]] = arith.constant 2147483644 : i32
// CHECK: return %[[CM2]], %[[C16_I8]], %[[CM4_I32]], %[[C2147483644_I32]] : index, i8, i32, i32
func.func @wraps() -> (index, i8, i32, i32) {
  %max = arith.constant 9223372036854775807 : index
  %0 = arith.addi %max, %max : index
  %hundred = arith.constant 100 : i8
  %1 = arith.muli %hundred, %hundred : i8
  %minus = arith.constant -7 : i32
  %two = arith.constant 2 : i32
  %2 = arith.floordivsi %minus, %two : i32
  %3 = arith.divui %minus, %two : i32
  return %0, %1, %2, %3 : index, i8, i32, i32
}

// CHECK-LABEL: @undefined_stays(
// CHECK-DAG: %[[C0_I32:.+]] = arith.constant 0 : i32
// CHECK-DAG: %[[C32_I32:.+]] = arith.constant 32 : i32
// CHECK: %[[V0:.+]] = arith.divsi %[[C32_I32]], %[[C0_I32]] : i32
// CHECK-NEXT: %[[V1:.+]] = arith.shli %[[C32_I32]], %[[C32_I32]] : i32
// CHECK-NEXT: return %[[V0]], %[[V1]] : i32, i32
func.func @undefined_stays() -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %wide = arith.constant 32 : i32
  %0 = arith.divsi %wide, %zero : i32
  %1 = arith.shli %wide, %wide : i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @identities(
// CHECK-DAG: %[[CTRUE:.+]] = arith.constant true
// CHECK-DAG: %[[C2_I32:.+]] = arith.constant 2 : i32
// CHECK-DAG: %[[C0_I32:.+]] = arith.constant 0 : i32
// CHECK: %[[V0:.+]] = arith.addi %arg0, %[[C2_I32]] : i32
// CHECK-NEXT: return %arg0, %[[C0_I32]], %arg1, %[[V0]], %[[CTRUE]], %arg1 : i32, i32, i32, i32, i1, i32
func.func @identities(%a: i32, %b: i32) -> (i32, i32, i32, i32, i1, i32) {
  %one = arith.constant 1 : i32
  %0 = arith.muli %one, %a : i32
  %1 = arith.xori %a, %a : i32
  %sum = arith.addi %a, %b : i32
  %2 = arith.subi %sum, %a : i32
  %more = arith.addi %one, %a : i32
  %3 = arith.addi %more, %one : i32
  %4 = arith.cmpi sle, %a, %a : i32
  %5 = arith.select %4, %b, %a : i32
  return %0, %1, %2, %3, %4, %5 : i32, i32, i32, i32, i1, i32
}

// CHECK-LABEL: @signed_zeros(
// CHECK-DAG: %[[C0_F32:.+]] = arith.constant 0.000000e+00 : f32
// CHECK-DAG: %[[CM0_F32:.+]] = arith.constant -0.000000e+00 : f32
// CHECK: %[[V0:.+]] = arith.addf %arg0, %[[C0_F32]] : f32
// CHECK-NEXT: return %[[V0]], %arg0, %[[CM0_F32]], %arg0 : f32, f32, f32, f32
func.func @signed_zeros(%x: f32) -> (f32, f32, f32, f32) {
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %0 = arith.addf %x, %plus : f32
  %1 = arith.addf %x, %minus : f32
  %2 = arith.minimumf %plus, %minus : f32
  %neg = arith.negf %x : f32
  %3 = arith.negf %neg : f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// CHECK-LABEL: @vectors(
// CHECK-DAG: %[[CTRUE_FALSE_2XI1:.+]] = arith.constant dense<[true, false]> : vector<2xi1>
// CHECK-DAG: %[[CM112_2_2XI8:.+]] = arith.constant dense<[-112, 2]> : vector<2xi8>
// CHECK-DAG: %[[C2_F32:.+]] = arith.constant 2.000000e+00 : f32
// CHECK: return %[[CTRUE_FALSE_2XI1]], %[[CM112_2_2XI8]], %[[CTRUE_FALSE_2XI1]], %[[C2_F32]] : vector<2xi1>, vector<2xi8>, vector<2xi1>, f32
func.func @vectors() -> (vector<2xi1>, vector<2xi8>, vector<2xi1>, f32) {
  %k = arith.constant dense<[1, 3]> : vector<2xi32>
  %l = arith.constant dense<2> : vector<2xi32>
  %b = arith.constant dense<2.0> : vector<2xf32>
  %0 = arith.cmpi slt, %k, %l : vector<2xi32>
  %n = arith.constant dense<[200, 1]> : vector<2xi8>
  %1:2 = arith.addui_extended %n, %n : vector<2xi8>, vector<2xi1>
  %2 = vector.extract %b[1] : f32 from vector<2xf32>
  return %0, %1#0, %1#1, %2 : vector<2xi1>, vector<2xi8>, vector<2xi1>, f32
}

// CHECK-LABEL: @casts(
// CHECK-DAG: %[[C2_550000E_02_F32:.+]] = arith.constant 2.550000e+02 : f32
// CHECK: %[[V0:.+]] = arith.extsi %arg0 : i8 to i64
// CHECK-NEXT: return %arg0, %[[V0]], %[[C2_550000E_02_F32]] : i8, i64, f32
func.func @casts(%a: i8) -> (i8, i64, f32) {
  %wide = arith.extsi %a : i8 to i32
  %0 = arith.trunci %wide : i32 to i8
  %1 = arith.extsi %wide : i32 to i64
  %all = arith.constant -1 : i8
  %2 = arith.uitofp %all : i8 to f32
  return %0, %1, %2 : i8, i64, f32
}

// CHECK-LABEL: @math_and_affine(
// CHECK-DAG: %[[C2_F32:.+]] = arith.constant 2.000000e+00 : f32
// CHECK-DAG: %[[C28_I32:.+]] = arith.constant 28 : i32
// CHECK-DAG: %[[C3:.+]] = arith.constant 3 : index
// CHECK: return %[[C2_F32]], %[[C28_I32]], %[[C3]], %arg0 : f32, i32, index, index
func.func @math_and_affine(%n: index) -> (f32, i32, index, index) {
  %x = arith.constant 2.5 : f32
  %0 = math.roundeven %x : f32
  %k = arith.constant 12 : i32
  %1 = math.ctlz %k : i32
  %minus = arith.constant -1 : index
  %2 = affine.apply affine_map<(d0) -> (d0 mod 4)>(%minus)
  %3 = affine.apply affine_map<(d0)[s0] -> (d0 + s0 + 1)>(%n)[%minus]
  return %0, %1, %2, %3 : f32, i32, index, index
}

// CHECK-LABEL: @index_of_either_width(
// CHECK-DAG: %[[CTRUE:.+]] = index.bool.constant true
// CHECK-DAG: %[[C4294967296:.+]] = index.constant 4294967296
// CHECK-DAG: %[[C2:.+]] = index.constant 2
// CHECK-DAG: %[[C4:.+]] = index.constant 4
// CHECK: %[[V0:.+]] = index.divu %[[C4294967296]], %[[C2]]
// CHECK-NEXT: return %[[C4]], %[[V0]], %[[CTRUE]] : index, index, i1
func.func @index_of_either_width() -> (index, index, i1) {
  %large = index.constant 4294967296
  %two = index.constant 2
  %0 = index.add %two, %two
  %1 = index.divu %large, %two
  %2 = index.cmp ult(%two, %0)
  return %0, %1, %2 : index, index, i1
}

// CHECK-LABEL: @roundings_and_remainders(
func.func @roundings_and_remainders() -> (i32, i32, i32, i32, f32, i1, index) {
  // CHECK-DAG: %[[REMAINDER:.*]] = arith.constant -1 : i32
  // CHECK-DAG: %[[UP:.*]] = arith.constant -3 : i32
  // CHECK-DAG: %[[WHOLE:.*]] = arith.constant 2 : i32
  // CHECK-DAG: %[[BITS:.*]] = arith.constant 1074790400 : i32
  // CHECK-DAG: %[[ROOT:.*]] = arith.constant 1.500000e+00 : f32
  // CHECK-DAG: %[[TRUE:.*]] = arith.constant true
  // CHECK-DAG: %[[WIDE:.*]] = index.constant -7
  %0 = arith.constant -7 : i32
  %1 = arith.constant 2 : i32
  %2 = arith.constant 2.25 : f32
  %3 = arith.remsi %0, %1 : i32
  %4 = arith.ceildivsi %0, %1 : i32
  %5 = arith.fptosi %2 : f32 to i32
  %6 = arith.bitcast %2 : f32 to i32
  %7 = math.sqrt %2 : f32
  %8 = arith.cmpf ogt, %2, %7 : f32
  %9 = index.casts %0 : i32 to index
  // CHECK: return %[[REMAINDER]], %[[UP]], %[[WHOLE]], %[[BITS]], %[[ROOT]], %[[TRUE]], %[[WIDE]]
  return %3, %4, %5, %6, %7, %8, %9 : i32, i32, i32, i32, f32, i1, index
}

// CHECK-LABEL: @selections(
func.func @selections(%c: i1, %x: f32) -> (i1, f32) {
  %0 = arith.constant true
  %1 = arith.constant false
  %2 = arith.select %c, %0, %1 : i1
  %3 = arith.select %c, %x, %x : f32
  // CHECK-NEXT: return %arg0, %arg1
  return %2, %3 : i1, f32
}
