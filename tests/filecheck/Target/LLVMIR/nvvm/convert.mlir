// RUN: xgpu-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK-LABEL: @conversions(
llvm.func @conversions(%x: i32, %f: f32, %g: f32, %byte: i8, %h2: vector<2xf16>, %bf2: vector<2xbf16>, %f4: vector<4xf32>, %b2: vector<2xi8>) {
  // CHECK-NEXT: @llvm.nvvm.f2tf32.rn.satfinite(float %1)
  %0 = nvvm.convert.float.to.tf32 %f {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>}
  // CHECK-NEXT: @llvm.nvvm.f2tf32.rz.relu(float %1)
  %1 = nvvm.convert.float.to.tf32 %f {rnd = #nvvm.fp_rnd_mode<rz>, relu = true}
  // CHECK-NEXT: @llvm.nvvm.f2tf32.rna(float %1)
  %2 = nvvm.convert.float.to.tf32 %f {rnd = #nvvm.fp_rnd_mode<rna>}
  // CHECK-NEXT: @llvm.nvvm.ff2f16x2.rn.satfinite(float %1, float %2)
  %3 = nvvm.convert.f32x2.to.f16x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>} : vector<2xf16>
  // CHECK-NEXT: @llvm.nvvm.ff2f16x2.rz.relu(float %1, float %2)
  %4 = nvvm.convert.f32x2.to.f16x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rz>, relu = true} : vector<2xf16>
  // CHECK-NEXT: @llvm.nvvm.ff2f16x2.rs(float %1, float %2, i32 %0)
  %5 = nvvm.convert.f32x2.to.f16x2 %f, %g, %x {rnd = #nvvm.fp_rnd_mode<rs>} : vector<2xf16>
  // CHECK-NEXT: @llvm.nvvm.ff2bf16x2.rn(float %1, float %2)
  %6 = nvvm.convert.f32x2.to.bf16x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rn>} : vector<2xbf16>
  // CHECK-NEXT: @llvm.nvvm.ff.to.e2m1x2.rn.satfinite(float %1, float %2)
  // CHECK-NEXT: trunc i16 %16 to i8
  %7 = nvvm.convert.f32x2.to.f4x2 %f, %g : i8 (f4E2M1FN)
  // CHECK-NEXT: @llvm.nvvm.ff.to.e2m1x2.rn.relu.satfinite(float %1, float %2)
  // CHECK-NEXT: trunc i16 %18 to i8
  %8 = nvvm.convert.f32x2.to.f4x2 %f, %g {relu = true} : i8 (f4E2M1FN)
  // CHECK-NEXT: @llvm.nvvm.ff.to.e3m2x2.rn.satfinite(float %1, float %2)
  %9 = nvvm.convert.f32x2.to.f6x2 %f, %g : i16 (f6E3M2FN)
  // CHECK-NEXT: @llvm.nvvm.ff.to.e2m3x2.rn.satfinite(float %1, float %2)
  // CHECK-NEXT: bitcast i16 %21 to <2 x i8>
  %10 = nvvm.convert.f32x2.to.f6x2 %f, %g : vector<2xi8> (f6E2M3FN)
  // CHECK-NEXT: @llvm.nvvm.ff.to.e5m2x2.rn(float %1, float %2)
  %11 = nvvm.convert.f32x2.to.f8x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>} : i16 (f8E5M2)
  // CHECK-NEXT: @llvm.nvvm.ff.to.e4m3x2.rn.relu(float %1, float %2)
  %12 = nvvm.convert.f32x2.to.f8x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>, relu = true} : i16 (f8E4M3FN)
  // CHECK-NEXT: @llvm.nvvm.ff.to.ue8m0x2.rp.satfinite(float %1, float %2)
  // CHECK-NEXT: bitcast i16 %25 to <2 x i8>
  %13 = nvvm.convert.f32x2.to.f8x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rp>, sat = #nvvm.sat_mode<satfinite>} : vector<2xi8> (f8E8M0FNU)
  // CHECK-NEXT: @llvm.nvvm.ff.to.ue8m0x2.rz(float %1, float %2)
  %14 = nvvm.convert.f32x2.to.f8x2 %f, %g {rnd = #nvvm.fp_rnd_mode<rz>} : i16 (f8E8M0FNU)
  // CHECK-NEXT: @llvm.nvvm.f16x2.to.e4m3x2.rn(<2 x half> %4)
  %15 = nvvm.convert.f16x2.to.f8x2 %h2 : vector<2xf16> -> i16 (f8E4M3FN)
  // CHECK-NEXT: @llvm.nvvm.bf16x2.to.ue8m0x2.rp(<2 x bfloat> %5)
  %16 = nvvm.convert.bf16x2.to.f8x2 %bf2 {rnd = #nvvm.fp_rnd_mode<rp>} : vector<2xbf16> -> i16 (f8E8M0FNU)
  // CHECK-NEXT: @llvm.nvvm.f32x4.to.e4m3x4.rs.satfinite(<4 x float> %6, i32 %0)
  %17 = nvvm.convert.f32x4.to.f8x4 %f4, %x : vector<4xf32> -> vector<4xi8> (f8E4M3FN)
  // CHECK-NEXT: @llvm.nvvm.f32x4.to.e5m2x4.rs.relu.satfinite(<4 x float> %6, i32 %0)
  %18 = nvvm.convert.f32x4.to.f8x4 %f4, %x {relu = true} : vector<4xf32> -> vector<4xi8> (f8E5M2)
  // CHECK-NEXT: @llvm.nvvm.f32x4.to.e2m3x4.rs.satfinite(<4 x float> %6, i32 %0)
  %19 = nvvm.convert.f32x4.to.f6x4 %f4, %x : vector<4xf32> -> vector<4xi8> (f6E2M3FN)
  // CHECK-NEXT: @llvm.nvvm.f32x4.to.e3m2x4.rs.satfinite(<4 x float> %6, i32 %0)
  %20 = nvvm.convert.f32x4.to.f6x4 %f4, %x : vector<4xf32> -> vector<4xi8> (f6E3M2FN)
  // CHECK-NEXT: @llvm.nvvm.f32x4.to.e2m1x4.rs.satfinite(<4 x float> %6, i32 %0)
  %21 = nvvm.convert.f32x4.to.f4x4 %f4, %x : vector<4xf32> -> i16 (f4E2M1FN)
  // CHECK-NEXT: bitcast <2 x i8> %7 to i16
  // CHECK-NEXT: @llvm.nvvm.e4m3x2.to.f16x2.rn(i16 %35)
  %22 = nvvm.convert.f8x2.to.f16x2 %b2 : vector<2xi8> (f8E4M3FN) -> vector<2xf16>
  // CHECK-NEXT: bitcast <2 x i8> %7 to i16
  // CHECK-NEXT: @llvm.nvvm.e5m2x2.to.f16x2.rn.relu(i16 %37)
  %23 = nvvm.convert.f8x2.to.f16x2 %b2 {relu = true} : vector<2xi8> (f8E5M2) -> vector<2xf16>
  // CHECK-NEXT: bitcast <2 x i8> %7 to i16
  // CHECK-NEXT: @llvm.nvvm.e2m3x2.to.f16x2.rn(i16 %39)
  %24 = nvvm.convert.f6x2.to.f16x2 %b2 : vector<2xi8> (f6E2M3FN) -> vector<2xf16>
  // CHECK-NEXT: bitcast <2 x i8> %7 to i16
  // CHECK-NEXT: @llvm.nvvm.e3m2x2.to.f16x2.rn(i16 %41)
  %25 = nvvm.convert.f6x2.to.f16x2 %b2 : vector<2xi8> (f6E3M2FN) -> vector<2xf16>
  // CHECK-NEXT: zext i8 %3 to i16
  // CHECK-NEXT: @llvm.nvvm.e2m1x2.to.f16x2.rn(i16 %43)
  %26 = nvvm.convert.f4x2.to.f16x2 %byte : i8 (f4E2M1FN) -> vector<2xf16>
  // CHECK-NEXT: bitcast <2 x i8> %7 to i16
  // CHECK-NEXT: @llvm.nvvm.ue8m0x2.to.bf16x2(i16 %45)
  %27 = nvvm.convert.f8x2.to.bf16x2 %b2 : vector<2xi8> (f8E8M0FNU) -> vector<2xbf16>
  llvm.return
}

// CHECK-LABEL: @any_bytes(
llvm.func @any_bytes(%x: i32) {
  // CHECK: @llvm.nvvm.prmt(
  %0 = nvvm.prmt #nvvm.permute_mode<default> %x, %x, %x : i32
  llvm.return
}
