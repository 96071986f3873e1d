/* A CUDA driver for one sm_90 GPU that runs nothing, and the runtime calls that CuPy makes. */

#include <dlfcn.h>
#include <stdlib.h>

long launches;
static _Thread_local void *context, *pushed_over;

#define SUCCEEDS(name) int name(void) { return 0; }
#define GIVES(name, type, value) int name(type *result) { *result = (type)value; return 0; }

SUCCEEDS(cuInit)
SUCCEEDS(cuCtxSynchronize)
SUCCEEDS(cuStreamSynchronize)
SUCCEEDS(cuModuleUnload)
GIVES(cuDeviceGet, int, 0)
GIVES(cuCtxGetDevice, int, 0)
GIVES(cuCtxGetCurrent, void *, context)
GIVES(cuDevicePrimaryCtxRetain, void *, 1)
GIVES(cuModuleLoad, void *, 1)
GIVES(cuModuleLoadData, void *, 1)
GIVES(cuModuleGetFunction, void *, 1)

int cuDeviceGetAttribute(int *result, int attribute) {
  *result = attribute == 75 /* the compute capability's major */ ? 9 : 0;
  return 0;
}

/* Nothing here nests them. */
int cuCtxPushCurrent(void *pushed) { pushed_over = context; context = pushed; return 0; }
int cuCtxPopCurrent(void **popped) { *popped = context; context = pushed_over; return 0; }

int cuLaunchKernel(void) {
  ++launches;
  return context ? 0 : 201 /* CUDA_ERROR_INVALID_CONTEXT */;
}

int cuGetProcAddress_v2(const char *name, void **function) {
  *function = dlsym(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), name);
  return 0;
}

/* These stand in for functions of cupy_backends.cuda.api.runtime. */

void *Py_BuildValue(const char *, ...);
#define NONE Py_BuildValue("")

int runtime_getDevice(void) { return 0; }
int runtime_getDeviceCount(void) { return 1; }
int runtime_pointerGetMemoryType(void) { return 2 /* cudaMemoryTypeDevice */; }
void *runtime__ensure_context(void) { context = (void *)1; return NONE; }
void *runtime_malloc(size_t size) { context = (void *)1; return aligned_alloc(512, size); }
void *runtime_free(void *address) { free(address); return NONE; }
long runtime_streamCreateWithPriority(void) { return 3; }
void *runtime_streamDestroy(void) { return NONE; }
