// The expected text is what MLIR 22's own libraries print.
// UNSUPPORTED: mlir-oracle
// RUN: xgpu run %s | FileCheck %s

memref.global @letters : memref<2x1x2xi8> = dense<[[[65, 66]], [[67, 68]]]>
memref.global @half : memref<f16> = dense<1.5>
memref.global @wide : memref<2x2xi64> = dense<[[1, -2], [3, 4]]>
llvm.mlir.global private constant @format("%s|%5.1f|%d\0A\00")
llvm.mlir.global private constant @word("word\00")

func.func private @printMemrefI8(memref<*xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeI8(memref<*xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemrefF16(memref<*xf16>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dI64(memref<?xi64>) attributes {llvm.emit_c_interface}
func.func private @cbrt(f64) -> f64
llvm.func @printf(!llvm.ptr, ...) -> i32

func.func @main() {
  // CHECK: rank = 3 offset = 0 sizes = [2, 1, 2] strides = [2, 2, 1] data =
  // CHECK-NEXT: [A,    B]],
  // CHECK-NEXT: [C,    D]]]
  // CHECK-NEXT: strides = [2, 2, 1]{{$}}
  %0 = memref.get_global @letters : memref<2x1x2xi8>
  %1 = memref.cast %0 : memref<2x1x2xi8> to memref<*xi8>
  call @printMemrefI8(%1) : (memref<*xi8>) -> ()
  call @printMemrefShapeI8(%1) : (memref<*xi8>) -> ()

  // CHECK-NEXT: rank = 0 offset = 0 sizes = [] strides = [] data =
  // CHECK-NEXT: [1.5]
  %2 = memref.get_global @half : memref<f16>
  %3 = memref.cast %2 : memref<f16> to memref<*xf16>
  call @printMemrefF16(%3) : (memref<*xf16>) -> ()

  // CHECK-NEXT: {{^}}Memref base@
  // CHECK-NEXT: [-2,  4]
  %4 = memref.get_global @wide : memref<2x2xi64>
  %column = memref.subview %4[0, 1] [2, 1] [1, 1] : memref<2x2xi64> to memref<2xi64, strided<[2], offset: 1>>
  %copy = memref.alloc() : memref<2xi64>
  memref.copy %column, %copy : memref<2xi64, strided<[2], offset: 1>> to memref<2xi64>
  %5 = memref.cast %copy : memref<2xi64> to memref<?xi64>
  call @printMemref1dI64(%5) : (memref<?xi64>) -> ()

  // CHECK-NEXT: ( -nan, 1e+10 )
  %6 = arith.constant dense<[0xFFC00000, 1.0e10]> : vector<2xf32>
  vector.print %6 : vector<2xf32>

  // CHECK-NEXT: ( {{-?}}nan, 1 )
  %erf = math.erf %6 : vector<2xf32>
  vector.print %erf : vector<2xf32>

  // CHECK-NEXT: word|  3.0|-1
  %cube = arith.constant 27.0 : f64
  %root = call @cbrt(%cube) : (f64) -> f64
  %minus = arith.constant -1 : i32
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %word = llvm.mlir.addressof @word : !llvm.ptr
  %7 = llvm.call @printf(%format, %word, %root, %minus) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, !llvm.ptr, f64, i32) -> i32
  return
}
