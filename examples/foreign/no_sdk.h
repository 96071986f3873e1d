// What reverse.cu needs of the vendors' headers, for a machine that has only clang.
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))

#ifdef __HIP__
struct Index { unsigned x; };
#define threadIdx (Index{__builtin_amdgcn_workitem_id_x()})
#define blockIdx (Index{__builtin_amdgcn_workgroup_id_x()})
#define blockDim (Index{__builtin_amdgcn_workgroup_size_x()})
#define __syncthreads()                                  \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), \
   __builtin_amdgcn_s_barrier(),                          \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#else
#include <__clang_cuda_builtin_vars.h>
#endif
