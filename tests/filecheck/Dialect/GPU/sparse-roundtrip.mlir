// RUN: XGPU_ROUNDTRIP
// RUN: XGPU_GENERIC_ROUNDTRIP

func.func @sparse(%t: !gpu.async.token, %n: index, %i: memref<?xi32>, %v: memref<?xf32>) {
  // CHECK: gpu.create_dn_tensor async [%{{.*}}] %{{.*}} : index, index into memref<?xf32>
  %x, %0 = gpu.create_dn_tensor async [%t] %v, %n, %n : index, index into memref<?xf32>
  // CHECK: gpu.create_coo %{{.*}} : memref<?xi32>, memref<?xi32>, memref<?xf32>
  %coo = gpu.create_coo %n, %n, %n, %i, %i, %v : memref<?xi32>, memref<?xi32>, memref<?xf32>
  // CHECK: gpu.create_coo_aos %{{.*}} : memref<?xi32>, memref<?xf32>
  %aos = gpu.create_coo_aos %n, %n, %n, %i, %v : memref<?xi32>, memref<?xf32>
  // CHECK: gpu.create_csr %{{.*}} : memref<?xi32>, memref<?xi32>, memref<?xf32>
  %a = gpu.create_csr %n, %n, %n, %i, %i, %v : memref<?xi32>, memref<?xi32>, memref<?xf32>
  // CHECK: gpu.create_csc %{{.*}} : memref<?xi32>, memref<?xi32>, memref<?xf32>
  %csc = gpu.create_csc %n, %n, %n, %i, %i, %v : memref<?xi32>, memref<?xi32>, memref<?xf32>
  // CHECK: gpu.create_bsr %{{.*}} : memref<?xi32>, memref<?xi32>, memref<?xf32>
  %bsr = gpu.create_bsr %n, %n, %n, %n, %n, %i, %i, %v : memref<?xi32>, memref<?xi32>, memref<?xf32>
  // CHECK: gpu.create_2to4_spmat{{ ?[{] ?}}PRUNE_ONLY}
  %half = gpu.create_2to4_spmat {PRUNE_ONLY} %n, %n, %v : memref<?xf32>
  // CHECK: gpu.spmat_get_size %{{.*}}
  %1:3 = gpu.spmat_get_size %a
  // CHECK: gpu.set_csr_pointers %{{.*}} : memref<?xi32>, memref<?xi32>, memref<?xf32>
  gpu.set_csr_pointers %a, %i, %i, %v : memref<?xi32>, memref<?xi32>, memref<?xf32>
  // CHECK: gpu.spmv_buffer_size %{{.*}} into f32
  %2 = gpu.spmv_buffer_size %a, %x, %x into f32
  // CHECK: gpu.spmv %{{.*}}TRANSPOSE}, {{.*}} : memref<?xf32> into f64
  gpu.spmv %a{TRANSPOSE}, %x, %x, %v : memref<?xf32> into f64
  // CHECK: gpu.spmm_buffer_size async [%{{.*}}] %{{.*}} : index, index, index into f16
  %3:3, %4 = gpu.spmm_buffer_size async [%t] %half, %x, %x : index, index, index into f16
  // CHECK: gpu.spmm %{{.*}} : memref<?xf32> into f32
  gpu.spmm %a, %x, %x, %v : memref<?xf32> into f32
  // CHECK: gpu.sddmm_buffer_size %{{.*}} into f32
  %5 = gpu.sddmm_buffer_size %x, %x, %a into f32
  // CHECK: gpu.sddmm %{{.*}} : memref<?xf32> into f32
  gpu.sddmm %x, %x, %a, %v : memref<?xf32> into f32
  // CHECK: gpu.spgemm_create_descr
  %state = gpu.spgemm_create_descr
  // CHECK: gpu.spgemm_work_estimation_or_compute{{ ?[{] ?}}COMPUTE} {{.*}} : f32 into memref<?xf32>
  %6 = gpu.spgemm_work_estimation_or_compute {COMPUTE} %a, %a, %a, %state, %n, %v : f32 into memref<?xf32>
  // CHECK: gpu.spgemm_copy %{{.*}} : f32
  gpu.spgemm_copy %a, %a, %a, %state : f32
  // CHECK: gpu.spgemm_destroy_descr %{{.*}}
  gpu.spgemm_destroy_descr %state
  // CHECK: gpu.destroy_sp_mat %{{.*}}
  gpu.destroy_sp_mat %a
  // CHECK: gpu.destroy_dn_tensor %{{.*}}
  gpu.destroy_dn_tensor %x
  return
}
