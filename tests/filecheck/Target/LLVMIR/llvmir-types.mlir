// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// Each kind of type.

llvm.func @numbers(i1, i129, f16, bf16, f32, f64, f80, f128, !llvm.ppc_fp128)
llvm.func @pointers(!llvm.ptr, !llvm.ptr<7>, vector<2x!llvm.ptr<1>>, ...)
llvm.func @aggregates(!llvm.array<0 x array<3 x i8>>, !llvm.struct<()>, !llvm.struct<packed (i8, i32)>)
llvm.func @named(!llvm.struct<"a pair", (i32, f32)>)
llvm.mlir.global external @opaque() : !llvm.struct<"handle", opaque>
llvm.func @special(!llvm.target<"spirv.Image", f32, 1, 0>, vector<[4]xi32>)
// CHECK: %handle = type opaque
// CHECK: %"a pair" = type { i32, float }
// CHECK: @opaque = external global %handle
// CHECK: declare void @numbers(i1, i129, half, bfloat, float, double, x86_fp80, fp128, ppc_fp128)
// CHECK: declare void @pointers(ptr, ptr addrspace(7), <2 x ptr addrspace(1)>, ...)
// CHECK: declare void @aggregates([0 x [3 x i8]], {}, <{ i8, i32 }>)
// CHECK: declare void @named(%"a pair")
// CHECK: declare void @special(target("spirv.Image", float, 1, 0), <vscale x 4 x i32>)

// CHECK-LABEL: @wide_constants
// CHECK: store <2 x i128> <i128 -2, i128 18446744073709551616>
// CHECK: store <2 x x86_fp80> splat (x86_fp80 0xK3FFBCCCCCCCCCCCCD000)
llvm.func @wide_constants(%address: !llvm.ptr) {
  %0 = llvm.mlir.constant(dense<[-2, 18446744073709551616]> : vector<2xi128>) : vector<2xi128>
  llvm.store %0, %address : vector<2xi128>, !llvm.ptr
  %1 = llvm.mlir.constant(dense<0.1> : vector<2xf80>) : vector<2xf80>
  llvm.store %1, %address : vector<2xf80>, !llvm.ptr
  llvm.return
}
