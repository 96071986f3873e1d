// Reverses each block's part of an array. It is both CUDA and HIP, and it lacks a barrier.
extern "C" __global__ void reverse(float *data) {
  __shared__ float tile[128];
  float *part = data + blockIdx.x * blockDim.x;
  tile[threadIdx.x] = part[threadIdx.x];
#ifdef FIXED
  __syncthreads();
#endif
  part[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
