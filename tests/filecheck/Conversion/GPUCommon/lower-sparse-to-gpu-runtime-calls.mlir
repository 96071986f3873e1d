// RUN: xgpu-opt %s --gpu-to-llvm | FileCheck %s

// CHECK: llvm.func @sparse(%[[STREAM:[a-z0-9]+]]: !llvm.ptr
func.func @sparse(%t: !gpu.async.token, %n: index, %i: memref<?xi32>, %v: memref<?xf16>) {
  // CHECK: llvm.call @mgpuCreateDnVec({{.*}}%[[STREAM]])
  %x, %0 = gpu.create_dn_tensor async [%t] %v, %n : index into memref<?xf16>
  // CHECK: llvm.call @mgpuCreateDnMat({{.*}}%[[STREAM]])
  %y, %1 = gpu.create_dn_tensor async [%t] %v, %n, %n : index, index into memref<?xf16>
  // CHECK: llvm.call @mgpuCreateCoo({{.*}}%[[STREAM]])
  %coo, %2 = gpu.create_coo async [%t] %n, %n, %n, %i, %i, %v : memref<?xi32>, memref<?xi32>, memref<?xf16>
  // CHECK: llvm.call @mgpuCreateCooAoS({{.*}}%[[STREAM]])
  %aos, %3 = gpu.create_coo_aos async [%t] %n, %n, %n, %i, %v : memref<?xi32>, memref<?xf16>
  // CHECK: llvm.call @mgpuCreateCsr({{.*}}%[[STREAM]])
  %a, %4 = gpu.create_csr async [%t] %n, %n, %n, %i, %i, %v : memref<?xi32>, memref<?xi32>, memref<?xf16>
  // CHECK: llvm.call @mgpuCreateCsc({{.*}}%[[STREAM]])
  %csc, %5 = gpu.create_csc async [%t] %n, %n, %n, %i, %i, %v : memref<?xi32>, memref<?xi32>, memref<?xf16>
  // CHECK: llvm.call @mgpuCreateBsr({{.*}}%[[STREAM]])
  %bsr, %6 = gpu.create_bsr async [%t] %n, %n, %n, %n, %n, %i, %i, %v : memref<?xi32>, memref<?xi32>, memref<?xf16>
  // CHECK: llvm.call @mgpuSpMatGetSize({{.*}}%[[STREAM]])
  %sizes:3, %7 = gpu.spmat_get_size async [%t] %a
  // CHECK: llvm.call @mgpuSetCsrPointers({{.*}}%[[STREAM]])
  %8 = gpu.set_csr_pointers async [%t] %a, %i, %i, %v : memref<?xi32>, memref<?xi32>, memref<?xf16>
  // CHECK: llvm.call @mgpuSpMVBufferSize({{.*}}%[[STREAM]])
  %b0, %9 = gpu.spmv_buffer_size async [%t] %a, %x, %x into f32
  // CHECK: llvm.call @mgpuSpMV({{.*}}%[[STREAM]])
  %10 = gpu.spmv async [%t] %a{TRANSPOSE}, %x, %x, %v : memref<?xf16> into f32
  // CHECK: llvm.call @mgpuSpMMBufferSize({{.*}}%[[STREAM]])
  %b1, %11 = gpu.spmm_buffer_size async [%t] %a, %y, %y : index into f32
  // CHECK: llvm.call @mgpuSpMM({{.*}}%[[STREAM]])
  %12 = gpu.spmm async [%t] %a, %y, %y, %v : memref<?xf16> into f32
  // CHECK: llvm.call @mgpuSDDMMBufferSize({{.*}}%[[STREAM]])
  %b2, %13 = gpu.sddmm_buffer_size async [%t] %y, %y, %a into f32
  // CHECK: llvm.call @mgpuSDDMM({{.*}}%[[STREAM]])
  %14 = gpu.sddmm async [%t] %y, %y, %a, %v : memref<?xf16> into f32
  // CHECK: llvm.call @mgpuSpGEMMCreateDescr({{.*}}%[[STREAM]])
  %state, %15 = gpu.spgemm_create_descr async [%t]
  // CHECK: llvm.call @mgpuSpGEMMWorkEstimation({{.*}}%[[STREAM]])
  %b3, %16 = gpu.spgemm_work_estimation_or_compute async [%t] {WORK_ESTIMATION} %a, %a, %a, %state, %n, %v : f32 into memref<?xf16>
  // CHECK: llvm.call @mgpuSpGEMMCompute({{.*}}%[[STREAM]])
  %b4, %17 = gpu.spgemm_work_estimation_or_compute async [%t] {COMPUTE} %a, %a, %a, %state, %n, %v : f32 into memref<?xf16>
  // CHECK: llvm.call @mgpuSpGEMMCopy({{.*}}%[[STREAM]])
  %18 = gpu.spgemm_copy async [%t] %a, %a, %a, %state : f32
  // CHECK: llvm.call @mgpuSpGEMMDestroyDescr({{.*}}%[[STREAM]])
  %19 = gpu.spgemm_destroy_descr async [%t] %state
  // CHECK: llvm.call @mgpuDestroySpMat({{.*}}%[[STREAM]])
  %20 = gpu.destroy_sp_mat async [%t] %a
  // CHECK: llvm.call @mgpuDestroyDnVec({{.*}}%[[STREAM]])
  %21 = gpu.destroy_dn_tensor async [%t] %x
  // CHECK: llvm.call @mgpuDestroyDnMat({{.*}}%[[STREAM]])
  %22 = gpu.destroy_dn_tensor async [%t] %y
  // CHECK: llvm.call @mgpuCusparseLtCreate2To4SpMat({{.*}}%[[STREAM]])
  %half, %23 = gpu.create_2to4_spmat async [%t] {PRUNE_ONLY} %n, %n, %v : memref<?xf16>
  // CHECK: llvm.call @mgpuCreateCuSparseLtDnMat({{.*}}%[[STREAM]])
  %z, %24 = gpu.create_dn_tensor async [%t] %v, %n, %n : index, index into memref<?xf16>
  // CHECK: llvm.call @mgpuCuSparseLtSpMMBufferSize({{.*}}%[[STREAM]])
  %b5:3, %25 = gpu.spmm_buffer_size async [%t] %half, %z, %z : index, index, index into f16
  // CHECK: llvm.call @mgpuCuSparseLtSpMM({{.*}}%[[STREAM]])
  %26 = gpu.spmm async [%t] %half, %z, %z, %v, %v, %v : memref<?xf16>, memref<?xf16>, memref<?xf16> into f16
  // CHECK: llvm.call @mgpuDestroyCuSparseLtSpMat({{.*}}%[[STREAM]])
  %27 = gpu.destroy_sp_mat async [%t] %half
  // CHECK: llvm.call @mgpuDestroyCuSparseLtDnMat({{.*}}%[[STREAM]])
  %28 = gpu.destroy_dn_tensor async [%t] %z
  return
}
