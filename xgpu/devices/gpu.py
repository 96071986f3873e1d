"""An NVIDIA GPU as a device."""

from __future__ import annotations

import ctypes
import os
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import pairwise
from math import prod
from typing import Any

from xgpu.runtime.heap import Heap
from xgpu.simulator.image import DYNAMIC_STACK_BYTES
from xgpu.support.errors import Error

from .base import Buffers, Device, Parameters, Plan, Rows, Shape
from .cuda import Gpu

_PORTABLE_CLUSTER_BLOCKS = 8

_ALONE = threading.Lock()
"""For a launch that changes what the whole process shares: the stack limit, or C's output."""


class CudaDevice(Device):
    """Use it while its `gpu` is entered. A prepared launch can be started at any time."""

    def __init__(self, gpu: Gpu, supplier: Any) -> None:
        self.gpu, self.heap, self._supplier = gpu, Heap(), supplier
        self._modules: dict[int, Any] = {}
        self._shared_bytes: dict[tuple[int, str], int] = {}
        self._registered: dict[int, int] = {}
        """The end of each range, by its start."""
        weakref.finalize(self, _unload, gpu, self._modules).atexit = False

    def prepare(
        self, plan: Plan, shape: Shape, parameters: Parameters, buffers: Buffers
    ) -> Callable[[], None]:
        gpu, driver = self.gpu, self.gpu.driver
        function, stream = self._function(plan, shape), driver.CUstream(self.stream)
        if shape.cluster is None:
            name, sizes = "cuLaunchKernel", (*shape.grid, *shape.block, shape.dynamic_shared_bytes)
            launch = partial(driver.cuLaunchKernel, function, *sizes, stream)
        else:
            name = "cuLaunchKernelEx"
            configuration = _configuration(driver, shape, stream)
            launch = partial(driver.cuLaunchKernelEx, configuration, function)

        current_context = driver.cuCtxGetCurrent

        def start() -> None:
            # Asking is cheaper than entering, and most threads have the context already.
            if current_context()[1] == gpu.context:
                (status,) = launch(parameters.address, 0)
            else:
                with gpu:
                    (status,) = launch(parameters.address, 0)
            if status:
                raise gpu.failure(name, status)

        prints, grows_stack = self._supplier.needs(plan)

        def start_alone() -> None:
            with _ALONE, gpu, ExitStack() as changes:
                if prints:
                    changes.enter_context(_c_output_to(self._supplier.write))
                if grows_stack:
                    changes.enter_context(_larger_stack(gpu, function))
                start()
                gpu.call("cuStreamSynchronize", stream)

        return start_alone if prints or grows_stack else start

    def _function(self, plan: Plan, shape: Shape) -> Any:
        if plan.code not in self._modules:
            self._modules[plan.code] = self._load(plan.code)
        function = self.gpu.call(
            "cuModuleGetFunction", self._modules[plan.code], plan.name.encode()
        )
        attributes = self.gpu.driver.CUfunction_attribute
        # The limit only grows, as launches that were prepared earlier may be started again.
        if shape.dynamic_shared_bytes > self._shared_bytes.get((plan.code, plan.name), 0):
            limit = attributes.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
            try:
                self.gpu.call("cuFuncSetAttribute", function, limit, shape.dynamic_shared_bytes)
            except Error as error:
                error.hint = error.hint or (
                    f"the kernel's static workgroup memory and {shape.dynamic_shared_bytes} "
                    "dynamic bytes may be more than this GPU has"
                )
                raise
            self._shared_bytes[plan.code, plan.name] = shape.dynamic_shared_bytes
        if prod(shape.cluster or plan.cluster) > _PORTABLE_CLUSTER_BLOCKS:
            allowed = attributes.CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED
            self.gpu.call("cuFuncSetAttribute", function, allowed, 1)
        return function

    def _load(self, key: int) -> Any:
        code = self._supplier.code(key)
        ptx = code.assembly.encode() + b"\0"
        if code.chip.sm // 10 != self.gpu.major:
            return self.gpu.call("cuModuleLoadData", ptx)
        try:
            return self.gpu.call("cuModuleLoadData", code.binary)
        except Error as first:
            # Without ptxas, or if the cubin does not suit this driver, the driver compiles.
            try:
                return self.gpu.call("cuModuleLoadData", ptx)
            except Error as error:
                error.hint = error.hint or f"a cubin was tried first: {first.message}"
                raise error from None

    def allocate(self, size: int, *, shared: bool) -> int:
        if not shared:
            return int(self.gpu.call("cuMemAlloc", size))
        flags = self.gpu.driver.CUmemAttach_flags.CU_MEM_ATTACH_GLOBAL.value
        return int(self.gpu.call("cuMemAllocManaged", size, flags))

    # Releasing fails only once the context is lost, and then must not hide the first error.
    def free(self, address: int) -> None:
        self.gpu.driver.cuCtxSynchronize()
        self.gpu.driver.cuMemFree(address)

    def unregister(self, address: int) -> None:
        self.gpu.driver.cuCtxSynchronize()
        self.gpu.driver.cuMemHostUnregister(address)
        del self._registered[address]

    def register(self, address: int, size: int) -> None:
        flags = self.gpu.driver.CU_MEMHOSTREGISTER_DEVICEMAP
        self.gpu.call("cuMemHostRegister", address, size, flags)
        self._registered[address] = address + size
        if int(self.gpu.call("cuMemHostGetDevicePointer", address, 0)) != address:
            self.unregister(address)
            raise Error(
                "this system cannot map host memory at its own address",
                hint="use gpu.alloc host_shared",
            )

    def copy(self, destination: int, source: int, size: int) -> None:
        # CUDA refuses a copy that is partly in registered memory.
        ends = [end for each in self._registered.items() for end in each]
        cuts = {end - start for end in ends for start in (destination, source)}
        for low, high in pairwise(sorted({0, size, *(cut for cut in cuts if 0 < cut < size)})):
            self.gpu.call("cuMemcpyAsync", destination + low, source + low, high - low, self._queue)
        self.synchronize()

    def copy_rows(self, destination: Rows, source: Rows, width: int, height: int) -> None:
        rows = self.gpu.driver.CUDA_MEMCPY2D()
        rows.srcMemoryType = rows.dstMemoryType = self.gpu.driver.CUmemorytype.CU_MEMORYTYPE_UNIFIED
        rows.dstDevice, rows.dstPitch = destination
        rows.srcDevice, rows.srcPitch = source
        rows.WidthInBytes, rows.Height = width, height
        self.gpu.call("cuMemcpy2DAsync", rows, self._queue)
        self.synchronize()

    def fill(self, destination: int, pattern: bytes, count: int) -> None:
        if not count:
            return
        if len(pattern) == 8:
            for half in (0, 4):
                value = int.from_bytes(pattern[half : half + 4], "little")
                self.gpu.call(
                    "cuMemsetD2D32Async", destination + half, 8, value, 1, count, self._queue
                )
        else:
            value = int.from_bytes(pattern, "little")
            self.gpu.call(
                f"cuMemsetD{8 * len(pattern)}Async", destination, value, count, self._queue
            )
        self.synchronize()

    def synchronize(self) -> None:
        self.gpu.call("cuStreamSynchronize", self._queue)

    @property
    def _queue(self) -> Any:
        return self.gpu.driver.CUstream(self.stream)

    @property
    def number(self) -> int:
        return self.gpu.number


def _configuration(driver: Any, shape: Shape, stream: Any) -> Any:
    cluster = driver.CUlaunchAttribute()
    cluster.id = driver.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
    sizes = cluster.value.clusterDim
    sizes.x, sizes.y, sizes.z = shape.cluster or (1, 1, 1)
    configuration = driver.CUlaunchConfig()
    configuration.gridDimX, configuration.gridDimY, configuration.gridDimZ = shape.grid
    configuration.blockDimX, configuration.blockDimY, configuration.blockDimZ = shape.block
    configuration.sharedMemBytes = shape.dynamic_shared_bytes
    configuration.hStream = stream
    configuration.attrs, configuration.numAttrs = [cluster], 1
    return configuration


def _unload(gpu: Gpu, modules: dict[int, Any]) -> None:
    with suppress(Error), gpu:
        gpu.driver.cuCtxSynchronize()
        for module in modules.values():
            gpu.driver.cuModuleUnload(module)


@contextmanager
def _larger_stack(gpu: Gpu, function: Any) -> Generator[None]:
    """
    The driver reserves the limit for every thread that the GPU can hold, which comes to gigabytes.
    So it is raised for one launch, and only as far as there is memory.
    """
    driver = gpu.driver
    limit, out_of_memory = (
        driver.CUlimit.CU_LIMIT_STACK_SIZE,
        driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY,
    )
    local_size = driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES
    before = gpu.call("cuCtxGetLimit", limit)
    size = gpu.call("cuFuncGetAttribute", local_size, function) + DYNAMIC_STACK_BYTES
    while size > before and (status := driver.cuCtxSetLimit(limit, size)[0]):
        if status != out_of_memory:
            raise gpu.failure("cuCtxSetLimit", status)
        size //= 2
    try:
        yield
    except Error as error:
        stack = f"the stack of {max(size, before)} bytes for each thread may have overflowed"
        error.hint = error.hint and f"{stack}. {error.hint}"
        raise
    finally:
        driver.cuCtxSetLimit(limit, before)


@contextmanager
def _c_output_to(write: Callable[[bytes], None]) -> Generator[None]:
    """The driver prints with C's `stdout`, which a notebook does not show."""
    flush = partial(ctypes.CDLL(None).fflush, None)
    sys.stdout.flush()
    flush()
    with tempfile.TemporaryFile() as captured:
        original = os.dup(1)
        os.dup2(captured.fileno(), 1)
        try:
            yield
        finally:
            flush()
            os.dup2(original, 1)
            os.close(original)
            captured.seek(0)
            write(captured.read())
