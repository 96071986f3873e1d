// Stands in for libamdhip64, with two GPUs whose memory is the host's. HIP's own header checks
// each definition. Python sees every call, can make it fail, and runs the kernels.

#include <elf.h>
#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

namespace {

struct Allocation { size_t size; int device; };

std::mutex lock;
std::map<char *, Allocation> allocations;
// Kernels see registered memory at another address, as they do on most of AMD's systems.
std::map<char *, std::vector<char>> mirrors;
thread_local int current;
thread_local hipError_t last_error;

hipError_t fail(int status) { return last_error = hipError_t(status); }

template <class T> hipError_t fill(void *to, T value, size_t count) {
  std::fill_n(static_cast<T *>(to), count, value);
  return hipSuccess;
}

hipError_t allocate(void **address, size_t size) {
  std::lock_guard<std::mutex> guard(lock);
  if (posix_memalign(address, 256, size)) return fail(hipErrorOutOfMemory);
  allocations[static_cast<char *>(*address)] = {size, current};
  return hipSuccess;
}

}  // namespace

#define SEEN(stream) \
  if (int status = on_call(__func__, uintptr_t(stream), current)) return fail(status)

extern "C" {

int (*on_call)(const char *function, uintptr_t stream, int device);
int (*on_load)(const void *image, size_t size);
int (*on_lookup)(uintptr_t module, const char *name);
void (*on_launch)(uintptr_t function, const unsigned *sizes, void **parameters);
char architecture[256];
size_t stack_limit = 1024;

size_t still_held() { return allocations.size() + mirrors.size(); }

hipError_t hipGetDeviceCount(int *count) { SEEN(0); *count = 2; return hipSuccess; }
hipError_t hipGetDevice(int *device) { *device = current; return hipSuccess; }
hipError_t hipGetLastError() { hipError_t error = last_error; fail(hipSuccess); return error; }
const char *hipGetErrorString(hipError_t) { return "it went wrong"; }

hipError_t hipSetDevice(int device) {
  if (device < 0 || device > 1) return fail(hipErrorInvalidDevice);
  current = device;
  return hipSuccess;
}

#if HIP_VERSION_MAJOR >= 6
hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_tR0600 *properties, int) {
  strcpy(properties->gcnArchName, architecture);
  return hipSuccess;
}
#else
// Debian 12's header is older than this layout, so only the bindings check the offset.
hipError_t hipGetDevicePropertiesR0600(char *properties, int) {
  strcpy(properties + 1160, architecture);
  return hipSuccess;
}
#endif

hipError_t hipDeviceGetLimit(size_t *value, hipLimit_t) { *value = stack_limit; return hipSuccess; }

hipError_t hipDeviceSetLimit(hipLimit_t, size_t value) {
  if (value >= 128 << 10) return fail(hipErrorInvalidValue);
  stack_limit = value;
  return hipSuccess;
}

hipError_t hipMalloc(void **address, size_t size) { SEEN(0); return allocate(address, size); }

hipError_t hipMallocManaged(void **address, size_t size, unsigned flags) {
  SEEN(0);
  return flags == hipMemAttachGlobal ? allocate(address, size) : fail(hipErrorInvalidValue);
}

hipError_t hipFree(void *address) {
  std::lock_guard<std::mutex> guard(lock);
  if (!allocations.erase(static_cast<char *>(address))) return fail(hipErrorInvalidValue);
  free(address);
  return hipSuccess;
}

hipError_t hipPointerGetAttribute(void *data, hipPointer_attribute attribute, hipDeviceptr_t at) {
  std::lock_guard<std::mutex> guard(lock);
  for (auto &[start, each] : allocations)
    if (attribute == HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL && start <= at && at < start + each.size)
      return fill(data, each.device, 1);
  return fail(hipErrorInvalidValue);
}

hipError_t hipHostRegister(void *address, size_t size, unsigned flags) {
  if (flags != hipHostRegisterMapped) return fail(hipErrorInvalidValue);
  for (auto &[start, mirror] : mirrors)
    if (start < static_cast<char *>(address) + size && address < start + mirror.size())
      return fail(hipErrorHostMemoryAlreadyRegistered);
  mirrors[static_cast<char *>(address)].resize(size);
  return hipSuccess;
}

hipError_t hipHostGetDevicePointer(void **seen, void *address, unsigned) {
  *seen = mirrors.at(static_cast<char *>(address)).data();
  return hipSuccess;
}

hipError_t hipHostUnregister(void *address) {
  bool was_there = mirrors.erase(static_cast<char *>(address));
  return was_there ? hipSuccess : fail(hipErrorHostMemoryNotRegistered);
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, hipMemcpyKind kind,
                          hipStream_t stream) {
  SEEN(stream);
  if (kind != hipMemcpyDefault) return fail(hipErrorInvalidValue);
  memmove(to, from, size);
  return hipSuccess;
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, hipMemcpyKind, hipStream_t stream) {
  SEEN(stream);
  if (width > std::min(to_pitch, from_pitch)) return fail(hipErrorInvalidPitchValue);
  for (size_t row = 0; row < height; ++row)
    memmove((char *)to + row * to_pitch, (const char *)from + row * from_pitch, width);
  return hipSuccess;
}

#define MEMSET(bits, type)                                                                   \
  hipError_t hipMemsetD##bits##Async(hipDeviceptr_t to, type value, size_t n, hipStream_t on) { \
    SEEN(on);                                                                                \
    return fill(to, value, n);                                                               \
  }
MEMSET(8, unsigned char)
MEMSET(16, unsigned short)
MEMSET(32, int)

hipError_t hipStreamCreate(hipStream_t *stream) { *stream = hipStream_t(60); return hipSuccess; }
hipError_t hipStreamSynchronize(hipStream_t stream) { SEEN(stream); return hipSuccess; }
hipError_t hipDeviceSynchronize() { return hipSuccess; }
hipError_t hipEventRecord(hipEvent_t, hipStream_t stream) { SEEN(stream); return hipSuccess; }
hipError_t hipEventDestroy(hipEvent_t event) { return hipFree(event); }

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  return flags == hipEventDisableTiming ? allocate((void **)event, 1) : fail(hipErrorInvalidValue);
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t, unsigned) {
  SEEN(stream);
  return hipSuccess;
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
  SEEN(0);
  auto *header = static_cast<const Elf64_Ehdr *>(image);
  if (header->e_type != ET_DYN || header->e_machine != EM_AMDGPU) return fail(hipErrorInvalidImage);
  size_t size = header->e_shoff + header->e_shnum * header->e_shentsize;
  *module = hipModule_t(uintptr_t(on_load(image, size)));
  return hipSuccess;
}

hipError_t hipModuleUnload(hipModule_t) { SEEN(0); return hipSuccess; }

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
  *function = hipFunction_t(uintptr_t(on_lookup(uintptr_t(module), name)));
  return hipSuccess;
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute, hipFunction_t) {
  *value = 0;
  return hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz,
                                 unsigned bx, unsigned by, unsigned bz, unsigned shared_bytes,
                                 hipStream_t stream, void **parameters, void **extra) {
  SEEN(stream);
  if (extra) return fail(hipErrorInvalidValue);
  unsigned sizes[] = {gx, gy, gz, bx, by, bz, shared_bytes};
  for (auto &[start, mirror] : mirrors) std::copy_n(start, mirror.size(), mirror.data());
  on_launch(uintptr_t(function), sizes, parameters);
  for (auto &[start, mirror] : mirrors) std::copy_n(mirror.data(), mirror.size(), start);
  return hipSuccess;
}

}  // extern "C"
