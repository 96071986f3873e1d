// RUN: xgpu-opt %s --allow-unregistered-dialect | xgpu-opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// CHECK: infinities = dense<0xFF800000> : vector<4xf32>
"t.op"() {infinities = dense<0xFF800000> : vector<4xf32>} : () -> ()
// CHECK: zeros = dense<[0.000000e+00, -0.000000e+00]> : vector<2xf32>
"t.op"() {zeros = dense<[0.0, -0.0]> : vector<2xf32>} : () -> ()
// CHECK: payload = 0x7FA00001 : f32
"t.op"() {payload = 0x7FA00001 : f32} : () -> ()
// CHECK: half = 0x7C01 : f16
"t.op"() {half = 0x7C01 : f16} : () -> ()
// CHECK: bytes = dense<[258, -1]> : vector<2xi16>
"t.op"() {bytes = dense<"0x0201FFFF"> : vector<2xi16>} : () -> ()
// CHECK: semi = affine_map<(d0)[s0] -> (d0 mod s0)>
"t.op"() {semi = affine_map<(i)[n] -> (i mod n)>} : () -> ()
// CHECK: {a = distinct[[[ID:[0-9]+]]]<1 : i8>, b = distinct[[[ID]]]<1 : i8>}
"t.op"() {b = distinct[7]<1 : i8>, a = distinct[7]<1 : i8>} : () -> ()
// CHECK: space = memref<8xf32, 3>, wide = [1, 2 : i32]
"t.op"() {space = memref<8xf32, 3 : i64>, wide = [1 : i64, 2 : i32]} : () -> ()
// CHECK: floats = [0.899999976 : f32, 1.000000e-01 : f32, 1.23456786E-7 : f32, 0x4B7FFFFF : f32]
"t.op"() {floats = [0.9 : f32, 0.1 : f32, 1.23456789e-7 : f32, 16777215.0 : f32]} : () -> ()
// CHECK: spaced = memref<4x?xf32>
"t.op"() {spaced = memref<4 x ? x f32>} : () -> ()
// CHECK: wraps = #arith.overflow<nsw, nuw>
"t.op"() {wraps = #arith.overflow<nsw, nuw>} : () -> ()
