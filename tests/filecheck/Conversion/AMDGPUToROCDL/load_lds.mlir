// RUN: xgpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx950 | FileCheck %s

// CHECK-LABEL: @gathers(
func.func @gathers(%src: memref<16x64xf16>, %ix: index,
    %lds: memref<16x64xf16, #gpu.address_space<workgroup>>,
    %fat: memref<64xf16, #amdgpu.address_space<fat_raw_buffer>>) {
  // CHECK: %[[FROM:.*]] = llvm.getelementptr {{.*}} -> !llvm.ptr, f16
  // CHECK: %[[TO:.*]] = llvm.getelementptr {{.*}}<3>, f16
  // CHECK: rocdl.load.to.lds %[[FROM]], %[[TO]], 16, 0, 0
  amdgpu.gather_to_lds %src[%ix, %ix], %lds[%ix, %ix] : vector<8xf16>, memref<16x64xf16>, memref<16x64xf16, #gpu.address_space<workgroup>>
  // CHECK: rocdl.load.to.lds {{.*}}, 2, 0, 0 : {{.*}}<7>
  amdgpu.gather_to_lds %fat[%ix], %lds[%ix, %ix] : f16, memref<64xf16, #amdgpu.address_space<fat_raw_buffer>>, memref<16x64xf16, #gpu.address_space<workgroup>>
  return
}

// CHECK-LABEL: @transposes(
func.func @transposes(%lds: memref<16x64xf16, #gpu.address_space<workgroup>>, %ix: index,
    %bytes: memref<16x64xi8, 3>) {
  // CHECK: rocdl.ds.read.tr16.b64 {{.*}} -> vector<4xf16>
  %0 = amdgpu.transpose_load %lds[%ix, %ix] : memref<16x64xf16, #gpu.address_space<workgroup>> -> vector<4xf16>
  // CHECK: rocdl.ds.read.tr8.b64 {{.*}} -> vector<2xi32>
  %1 = amdgpu.transpose_load %bytes[%ix, %ix] : memref<16x64xi8, 3> -> vector<8xi8>
  // CHECK: rocdl.ds.read.tr6.b96 {{.*}} -> vector<3xi32>
  // CHECK: to vector<16xi6>
  %2 = amdgpu.transpose_load %bytes[%ix, %ix] : memref<16x64xi8, 3> -> vector<16xf6E2M3FN>
  // CHECK: rocdl.ds.read.tr4.b64
  %3 = amdgpu.transpose_load %bytes[%ix, %ix] : memref<16x64xi8, 3> -> vector<16xi4>
  return
}
