// RUN: xgpu-opt %s --convert-vector-to-llvm | FileCheck %s

// CHECK-DAG: llvm.mlir.global private constant @vector_print_str(dense<[111, 107, 0]>

// CHECK-LABEL: @elements
// CHECK: %[[ROW:.*]] = llvm.extractvalue %{{.*}}[1] : !llvm.array<2 x vector<3xf32>>
// CHECK: %[[X:.*]] = llvm.extractelement %[[ROW]][%{{.*}} : i64]
// CHECK: %[[NEW:.*]] = llvm.insertelement %[[X]]
// CHECK: llvm.insertvalue %[[NEW]], %{{.*}}[0]
// CHECK: llvm.mlir.poison : vector<2xf32>
// CHECK-COUNT-2: llvm.insertelement
func.func @elements(%m: vector<2x3xf32>, %y: f32, %i: index) -> (vector<2x3xf32>, vector<2xf32>) {
  %x = vector.extract %m[1, %i] : f32 from vector<2x3xf32>
  %a = vector.insert %x, %m [0, 2] : f32 into vector<2x3xf32>
  %b = vector.from_elements %x, %y : vector<2xf32>
  return %a, %b : vector<2x3xf32>, vector<2xf32>
}

// CHECK-LABEL: @rows
// CHECK: llvm.shufflevector %{{.*}} [0, 0, 0, 0] : vector<4xf32>
// CHECK: llvm.shufflevector %{{.*}} [7, -1, 0, 2] : vector<4xf32>
// CHECK: llvm.intr.fmuladd
// CHECK: llvm.shufflevector %{{.*}} [0, 2] : vector<4xf32>
// CHECK: llvm.shufflevector %{{.*}} [1, 3] : vector<4xf32>
// CHECK: llvm.shufflevector %{{.*}} [0, 2, 1, 3] : vector<2xf32>
// CHECK: llvm.bitcast %{{.*}} : vector<4xf32> to vector<8xi16>
func.func @rows(%v: vector<4xf32>, %x: f32) -> vector<8xi16> {
  %a = vector.broadcast %x : f32 to vector<4xf32>
  %b = vector.shuffle %v, %a [7, -1, 0, 2] : vector<4xf32>, vector<4xf32>
  %c = vector.fma %a, %b, %v : vector<4xf32>
  %even, %odd = vector.deinterleave %c : vector<4xf32> -> vector<2xf32>
  %d = vector.interleave %odd, %even : vector<2xf32> -> vector<4xf32>
  %e = vector.bitcast %d : vector<4xf32> to vector<8xi16>
  return %e : vector<8xi16>
}

// CHECK-LABEL: @memory
// CHECK: llvm.load %{{.*}} {alignment = 2 : i64} : !llvm.ptr<1> -> vector<4xi16>
// CHECK: llvm.store %{{.*}} {alignment = 8 : i64, nontemporal}
// CHECK: llvm.intr.masked.load {{.*}} {alignment = 2 : i32}
// CHECK: llvm.intr.masked.store {{.*}} {alignment = 2 : i32}
// CHECK: llvm.getelementptr {{.*}} -> vector<4x!llvm.ptr<1>>, i16
// CHECK: llvm.intr.masked.gather
// CHECK: llvm.intr.masked.scatter
// CHECK: llvm.intr.masked.expandload
// CHECK: llvm.intr.masked.compressstore
!buffer = memref<?xi16, 1>
!row = vector<4xi16>
func.func @memory(%m: !buffer, %i: index, %k: vector<4xi1>) {
  %a = vector.load %m[%i] : !buffer, !row
  vector.store %a, %m[%i] {alignment = 8, nontemporal = true} : !buffer, !row
  %b = vector.maskedload %m[%i], %k, %a : !buffer, vector<4xi1>, !row into !row
  vector.maskedstore %m[%i], %k, %b : !buffer, vector<4xi1>, !row
  %c = vector.gather %m[%i] [%a], %k, %b : !buffer, !row, vector<4xi1>, !row into !row
  vector.scatter %m[%i] [%a], %k, %c : !buffer, !row, vector<4xi1>, !row
  %d = vector.expandload %m[%i], %k, %c : !buffer, vector<4xi1>, !row into !row
  vector.compressstore %m[%i], %k, %d : !buffer, vector<4xi1>, !row
  return
}

// CHECK-LABEL: @type_cast
// CHECK: llvm.insertvalue %{{.*}}[2] : !llvm.struct<(ptr, ptr, i64)>
func.func @type_cast(%m: memref<3x4xf32>) -> memref<vector<3x4xf32>> {
  %a = vector.type_cast %m : memref<3x4xf32> to memref<vector<3x4xf32>>
  return %a : memref<vector<3x4xf32>>
}

// CHECK-LABEL: @print
// CHECK: llvm.call @printF64
// CHECK-NEXT: llvm.call @printNewline
// CHECK: llvm.call @printBF16(%{{.*}}) : (i16)
// CHECK-NEXT: llvm.call @printComma
// CHECK: arith.extsi
// CHECK: llvm.call @printI64
// CHECK: arith.extui
// CHECK: llvm.call @printI64
// CHECK: llvm.call @printU64
// CHECK: llvm.mlir.constant(7 : i32)
// CHECK: llvm.call @printApFloat
// CHECK: llvm.call @printString
// CHECK-NEXT: return
func.func @print(%a: f64, %b: bf16, %c: i8, %d: i1, %e: index, %f: f8E5M2) {
  vector.print %a : f64
  vector.print %b : bf16 punctuation <comma>
  vector.print %c : i8
  vector.print %d : i1
  vector.print %e : index
  vector.print %f : f8E5M2
  vector.print str "ok"
  return
}
