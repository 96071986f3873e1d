// What peers.cu needs of CUDA's and HIP's headers, so that clang alone compiles it for both vendors.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define INFINITY __builtin_inff()
#define fmaf __builtin_fmaf
#define fmaxf __builtin_fmaxf

struct __align__(16) float4 { float x, y, z, w; };

#ifdef __HIP__
#define __launch_bounds__(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define LIBRARY(name) __ocml_##name##_f32
struct Index { unsigned x, y, z; };
#define AXES(name) (Index{__builtin_amdgcn_##name##_x(), __builtin_amdgcn_##name##_y(), __builtin_amdgcn_##name##_z()})
#define threadIdx AXES(workitem_id)
#define blockIdx AXES(workgroup_id)
#define gridDim (Index{*(const __attribute__((address_space(4))) unsigned *)__builtin_amdgcn_implicitarg_ptr()})
#define __syncthreads() \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
__device__ inline float __shfl_xor_sync(unsigned, float value, int mask) {
  int lane = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
  return __builtin_bit_cast(float, __builtin_amdgcn_ds_bpermute((lane ^ mask) * 4, __builtin_bit_cast(int, value)));
}
#else
#include <__clang_cuda_builtin_vars.h>
#define __launch_bounds__(threads) __attribute__((launch_bounds(threads)))
#define LIBRARY(name) __nv_##name##f
#define __shfl_xor_sync(lanes, value, mask) __nvvm_shfl_sync_bfly_f32(lanes, value, mask, 31)
#endif

extern "C" __device__ __attribute__((const)) float LIBRARY(exp)(float), LIBRARY(rsqrt)(float);
#define expf LIBRARY(exp)
#define rsqrtf LIBRARY(rsqrt)
#define atomicAdd(address, value) __scoped_atomic_fetch_add(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
