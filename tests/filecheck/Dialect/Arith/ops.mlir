// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

// CHECK-LABEL: @integers(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT: %1 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT: %2 = arith.muli %arg0, %arg1 : i32
// CHECK-NEXT: %3 = arith.divsi %arg0, %arg1 : i32
// CHECK-NEXT: %4 = arith.divui %arg0, %arg1 : i32
// CHECK-NEXT: %5 = arith.remsi %arg0, %arg1 : i32
// CHECK-NEXT: %6 = arith.remui %arg0, %arg1 : i32
// CHECK-NEXT: %7 = arith.andi %arg0, %arg1 : i32
// CHECK-NEXT: %8 = arith.ori %arg0, %arg1 : i32
// CHECK-NEXT: %9 = arith.xori %arg0, %arg1 : i32
// CHECK-NEXT: %10 = arith.shli %arg0, %arg1 : i32
// CHECK-NEXT: %11 = arith.shrsi %arg0, %arg1 : i32
// CHECK-NEXT: %12 = arith.shrui %arg0, %arg1 : i32
// CHECK-NEXT: %13 = arith.maxsi %arg0, %arg1 : i32
// CHECK-NEXT: %14 = arith.maxui %arg0, %arg1 : i32
// CHECK-NEXT: %15 = arith.minsi %arg0, %arg1 : i32
// CHECK-NEXT: %16 = arith.minui %arg0, %arg1 : i32
// CHECK-NEXT: %17 = arith.addi %arg0, %arg1 overflow<nsw> : i32
// CHECK-NEXT: %18 = arith.shli %arg0, %arg1 overflow<nuw> : i32
// CHECK-NEXT: %19 = arith.divsi %arg0, %arg1 exact : i32
// CHECK-NEXT: %20 = arith.shrui %arg0, %arg1 exact {note} : i32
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
// CHECK-NEXT: %0 = arith.ceildivsi %arg0, %arg1 : i32
// CHECK-NEXT: %1 = arith.ceildivui %arg0, %arg1 : i32
// CHECK-NEXT: %2 = arith.floordivsi %arg0, %arg1 : i32
func.func @rounded_divisions(%a: i32, %b: i32) {
  %0 = arith.ceildivsi %a, %b : i32
  %1 = arith.ceildivui %a, %b : i32
  %2 = arith.floordivsi %a, %b : i32
  return
}

// CHECK-LABEL: @extended(
// CHECK-NEXT: arith.addui_extended %arg0, %arg0 : i32, i1
// CHECK-NEXT: arith.mulsi_extended %arg0, %arg0 : i32
// CHECK-NEXT: arith.mului_extended %arg1, %arg1 : vector<2xi8>
func.func @extended(%a: i32, %v: vector<2xi8>) {
  %0:2 = arith.addui_extended %a, %a : i32, i1
  %1:2 = arith.mulsi_extended %a, %a : i32
  %2:2 = arith.mului_extended %v, %v : vector<2xi8>
  return
}

// CHECK-LABEL: @floats(
// CHECK-NEXT: %0 = arith.addf %arg0, %arg1 : f32
// CHECK-NEXT: %1 = arith.subf %arg0, %arg1 : f32
// CHECK-NEXT: %2 = arith.mulf %arg0, %arg1 : f32
// CHECK-NEXT: %3 = arith.divf %arg0, %arg1 : f32
// CHECK-NEXT: %4 = arith.remf %arg0, %arg1 : f32
// CHECK-NEXT: %5 = arith.maximumf %arg0, %arg1 : f32
// CHECK-NEXT: %6 = arith.minimumf %arg0, %arg1 : f32
// CHECK-NEXT: %7 = arith.maxnumf %arg0, %arg1 : f32
// CHECK-NEXT: %8 = arith.minnumf %arg0, %arg1 : f32
// CHECK-NEXT: %9 = arith.negf %arg0 fastmath<nnan,ninf> : f32
// CHECK-NEXT: %10 = arith.remf %arg0, %arg1 fastmath<fast> : f32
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
// CHECK-NEXT: %0 = arith.cmpi ult, %arg0, %arg1 : vector<4xi32>
// CHECK-NEXT: %1 = arith.cmpf une, %arg2, %arg2 fastmath<nsz> : vector<4xf32>
// CHECK-NEXT: %2 = arith.select %0, %arg2, %arg3 : vector<4xi1>, vector<4xf32>
// CHECK-NEXT: %3 = arith.select %arg4, %1, %0 : vector<4xi1>
func.func @comparisons(%i: vector<4xi32>, %j: vector<4xi32>, %f: vector<4xf32>, %g: vector<4xf32>, %c: i1) {
  %0 = arith.cmpi ult, %i, %j : vector<4xi32>
  %1 = arith.cmpf une, %f, %f fastmath<nsz> : vector<4xf32>
  %2 = arith.select %0, %f, %g : vector<4xi1>, vector<4xf32>
  %3 = arith.select %c, %1, %0 : vector<4xi1>
  return
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: %0 = arith.extsi %arg0 : vector<2xi32> to vector<2xi64>
// CHECK-NEXT: %1 = arith.extui %arg0 : vector<2xi32> to vector<2xi64>
// CHECK-NEXT: %2 = arith.trunci %arg0 overflow<nsw> : vector<2xi32> to vector<2xi8>
// CHECK-NEXT: %3 = arith.sitofp %arg0 : vector<2xi32> to vector<2xf16>
// CHECK-NEXT: %4 = arith.uitofp %arg0 : vector<2xi32> to vector<2xf16>
// CHECK-NEXT: %5 = arith.bitcast %arg0 : vector<2xi32> to vector<2xf32>
// CHECK-NEXT: %6 = arith.index_cast %arg0 : vector<2xi32> to vector<2xindex>
// CHECK-NEXT: %7 = arith.index_castui %arg0 : vector<2xi32> to vector<2xindex>
// CHECK-NEXT: %8 = arith.index_cast %arg2 : index to i16
// CHECK-NEXT: %9 = arith.fptosi %arg1 : f32 to i8
// CHECK-NEXT: %10 = arith.fptoui %arg1 : f32 to i8
// CHECK-NEXT: %11 = arith.extf %arg1 : f32 to f64
// CHECK-NEXT: %12 = arith.truncf %arg1 : f32 to bf16
// CHECK-NEXT: %13 = arith.truncf %arg1 toward_zero : f32 to f16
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
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c-3 = arith.constant -3 : index
// CHECK-NEXT: %cst = arith.constant 2.500000e+00 : f16
// CHECK-NEXT: %cst_0 = arith.constant 1.000000e+00 : f8E4M3FN
// CHECK-NEXT: %cst_1 = arith.constant dense<[1, 2]> : vector<2xi32>
// CHECK-NEXT: %cst_2 = arith.constant dense<0xFF800000> : vector<4xf32>
// CHECK-NEXT: %cst_3 = arith.constant dense<[0.000000e+00, -0.000000e+00]> : vector<2xf32>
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

// CHECK-LABEL: @scaling(
// CHECK-NEXT: %0 = arith.scaling_extf %arg0, %arg1 : f4E2M1FN, f8E8M0FNU to f32
// CHECK-NEXT: %1 = arith.scaling_truncf %arg2, %arg1 upward : f32, f8E8M0FNU to f4E2M1FN
// CHECK-NEXT: %2 = arith.extf %arg2 fastmath<contract> : f32 to f64
func.func @scaling(%x: f4E2M1FN, %s: f8E8M0FNU, %f: f32) {
  %0 = arith.scaling_extf %x, %s : f4E2M1FN, f8E8M0FNU to f32
  %1 = arith.scaling_truncf %f, %s upward : f32, f8E8M0FNU to f4E2M1FN
  %2 = arith.extf %f fastmath<contract> : f32 to f64
  return
}

// CHECK-LABEL: @flags_as_attributes(
// CHECK-NEXT: arith.addf %arg0, %arg0 fastmath<fast> : f32
func.func @flags_as_attributes(%a: f32) {
  %0 = arith.addf %a, %a {fastmath = #arith.fastmath<fast>} : f32
  return
}
