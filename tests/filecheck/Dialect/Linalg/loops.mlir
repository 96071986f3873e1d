// RUN: xgpu-opt %s --convert-linalg-to-loops | FileCheck %s --check-prefixes=CHECK,FOR,SCF
// RUN: xgpu-opt %s --convert-linalg-to-parallel-loops | FileCheck %s --check-prefixes=CHECK,PAR,SCF
// RUN: xgpu-opt %s --convert-linalg-to-affine-loops | FileCheck %s --check-prefixes=CHECK,AFF

// CHECK: #[[$WINDOW:.*]] = affine_map<(d0, d1) -> (d0 + d1)>

// CHECK-LABEL: @product
// CHECK-SAME: (%[[A:.*]]: memref<?x?xf16>, %[[B:.*]]: memref<?x8xf16>, %[[C:.*]]: memref<?x8xf32>)
// CHECK: %[[M:.*]] = memref.dim %[[A]]
// CHECK: %[[K:.*]] = memref.dim %[[A]]
// FOR: scf.for %[[I:.*]] = %{{.*}} to %[[M]] step
// FOR-NEXT: scf.for %[[J:[^ ]*]] =
// PAR: scf.parallel (%[[I:[^ ]*]], %[[J:[^ ]*]]) = ({{.*}}) to (%[[M]], %{{.*}}) step
// SCF-NEXT: scf.for %[[R:.*]] = %{{.*}} to %[[K]] step
// AFF: affine.for %[[I:.*]] = 0 to %[[M]] {
// AFF-NEXT: affine.for %[[J:.*]] = 0 to 8 {
// AFF-NEXT: affine.for %[[R:.*]] = 0 to %[[K]] {
// CHECK-NEXT: %[[X:.*]] = {{.*}}.load %[[A]][%[[I]], %[[R]]]
// CHECK-NEXT: .load %[[B]][%[[R]], %[[J]]]
// CHECK-NEXT: %[[OLD:.*]] = {{.*}}.load %[[C]][%[[I]], %[[J]]]
// CHECK-NEXT: arith.extf %[[X]] : f16 to f32
// CHECK-NEXT: arith.extf
// CHECK-NEXT: %[[P:.*]] = arith.mulf
// CHECK-NEXT: %[[NEW:.*]] = arith.addf %[[OLD]], %[[P]]
// CHECK-NEXT: .store %[[NEW]], %[[C]][%[[I]], %[[J]]]
func.func @product(%a: memref<?x?xf16>, %b: memref<?x8xf16>, %c: memref<?x8xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf16>, memref<?x8xf16>) outs(%c : memref<?x8xf32>)
  return
}

// CHECK-LABEL: @window
// CHECK: %[[AT:.*]] = affine.apply #[[$WINDOW]](
// CHECK-NEXT: .load %{{.*}}[%[[AT]]] : memref<10xf32>
func.func @window(%a: memref<10xf32>, %w: memref<3xf32>, %out: memref<8xf32>) {
  linalg.conv_1d ins(%a, %w : memref<10xf32>, memref<3xf32>) outs(%out : memref<8xf32>)
  return
}

// CHECK-LABEL: @reduction_outermost
// PAR: scf.for
// PAR-NEXT: scf.parallel
func.func @reduction_outermost(%a: memref<5x6xf32>, %out: memref<6xf32>) {
  linalg.reduce { arith.addf } ins(%a : memref<5x6xf32>) outs(%out : memref<6xf32>) dimensions = [0]
  return
}

// CHECK-LABEL: @counter
// CHECK: {{for %|parallel \(%}}[[I:[a-z0-9]*]]
// CHECK-NEXT: .store %[[I]], %{{.*}}[%[[I]]]
func.func @counter(%out: memref<6xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%out : memref<6xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}

// CHECK-LABEL: @no_loops
// CHECK-NEXT: .store %{{.*}}, %{{.*}}[] : memref<f32>
// CHECK-NEXT: return
func.func @no_loops(%v: f32, %out: memref<f32>) {
  linalg.fill ins(%v : f32) outs(%out : memref<f32>)
  return
}
