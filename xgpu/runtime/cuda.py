"""An NVIDIA GPU as a device, through `cuda-bindings`. It uses the legacy default stream."""

from __future__ import annotations

import ctypes
import os
import re
import sys
import tempfile
import weakref
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from math import prod
from typing import TYPE_CHECKING, Any

from xgpu.errors import Error
from xgpu.targets import NVIDIA, Chip

from .device import Buffers, Device, Parameters, Plan, Shape
from .heap import Heap

if TYPE_CHECKING:
    from .supplier import CompilerSupplier

_PORTABLE_CLUSTER_BLOCKS = 8
_LOSES_THE_CONTEXT = re.compile(
    "ILLEGAL_(ADDRESS|INSTRUCTION)|MISALIGNED|ASSERT|LAUNCH_(FAILED|TIMEOUT)"
    "|INVALID_(PC|ADDRESS_SPACE)|HARDWARE_STACK"
)


@cache
def _load_driver() -> Any:
    """The initialised bindings, or the reason that there are none."""
    try:
        driver = import_module("cuda.bindings.driver")
    except ImportError:
        return Error("the package cuda-bindings is not installed", hint="pip install 'xgpu[cuda]'")
    try:
        (status,) = driver.cuInit(0)
    except (RuntimeError, OSError):
        return Error("no NVIDIA driver is installed", hint="use the simulator, device 'sim'")
    if status:
        return Error(
            f"the NVIDIA driver finds no usable GPU: {status.name}",
            hint="use the simulator, device 'sim'",
        )
    return driver


def _driver() -> Any:
    if isinstance(driver := _load_driver(), Error):
        raise Error(driver.message, hint=driver.hint)
    return driver


class Gpu:
    """One GPU's primary context, which PyTorch and CuPy use too."""

    def __init__(self, number: int) -> None:
        self.driver, self.number = _driver(), number
        device = self.call("cuDeviceGet", number)
        self.major, self.minor = (
            self.call("cuDeviceGetAttribute", getattr(self.driver.CUdevice_attribute, name), device)
            for name in (
                "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR",
                "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR",
            )
        )
        self.chip = f"sm_{self.major}{self.minor}"
        self.context = self.call("cuDevicePrimaryCtxRetain", device)

    def call(self, function: str, *arguments: Any) -> Any:
        status, *results = getattr(self.driver, function)(*arguments)
        if status:
            raise self.failure(function, status)
        return results[0] if results else None

    def failure(self, function: str, status: Any) -> Error:
        _, text = self.driver.cuGetErrorString(status)
        hint = "CUDA is unusable until Python restarts; look for the fault with check=True"
        return Error(
            f"{function} failed with {status.name}: {(text or b'').decode()}",
            hint=hint if _LOSES_THE_CONTEXT.search(status.name) else None,
        )

    def __enter__(self) -> None:
        (status,) = self.driver.cuCtxPushCurrent(self.context)
        if status:
            raise self.failure("cuCtxPushCurrent", status)

    def __exit__(self, *_: object) -> None:
        self.driver.cuCtxPopCurrent()

    def runs(self, chip: Chip) -> bool:
        """Whether code for `chip` runs here, if need be after the driver has compiled its PTX."""
        if chip.vendor != NVIDIA:
            return False
        own, wanted = (self.major, self.minor), divmod(chip.sm, 10)
        if chip.sm_suffix == "a":
            return own == wanted
        return own >= wanted and (not chip.sm_suffix or self.major == wanted[0])


find_gpu = cache(Gpu)


def current_gpu() -> Gpu:
    """The GPU that this thread works with already, or the first."""
    status, device = _driver().cuCtxGetDevice()
    return find_gpu(0 if status else int(device))


class CudaDevice(Device):
    """Use it while its `gpu` is entered. A prepared launch can be started at any time."""

    def __init__(self, gpu: Gpu, supplier: CompilerSupplier) -> None:
        self.gpu, self.heap, self._supplier = gpu, Heap(), supplier
        self._modules: dict[int, Any] = {}
        self._shared_bytes: dict[tuple[int, str], int] = {}
        weakref.finalize(self, _unload, gpu, self._modules).atexit = False

    def prepare(
        self, plan: Plan, shape: Shape, parameters: Parameters, buffers: Buffers
    ) -> Callable[[], None]:
        gpu, driver = self.gpu, self.gpu.driver
        function = self._function(plan, shape)
        if shape.cluster is None:
            name, sizes = "cuLaunchKernel", (*shape.grid, *shape.block, shape.dynamic_shared_bytes)
            launch = partial(driver.cuLaunchKernel, function, *sizes, driver.CUstream(0))
        else:
            name = "cuLaunchKernelEx"
            launch = partial(driver.cuLaunchKernelEx, _configuration(driver, shape), function)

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

        def start_and_print() -> None:
            with gpu, _c_output_to(self._supplier.write):
                start()
                self.synchronize()

        return start_and_print if self._supplier.prints(plan) else start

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

    def register(self, address: int, size: int) -> None:
        driver = self.gpu.driver
        (status,) = driver.cuMemHostRegister(address, size, driver.CU_MEMHOSTREGISTER_DEVICEMAP)
        if status == driver.CUresult.CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED:
            return
        if status:
            raise self.gpu.failure("cuMemHostRegister", status)
        if int(self.gpu.call("cuMemHostGetDevicePointer", address, 0)) != address:
            self.unregister(address)
            raise Error(
                "this system cannot map host memory at its own address",
                hint="use gpu.alloc host_shared",
            )

    def copy(self, destination: int, source: int, size: int) -> None:
        if size:
            self.gpu.call("cuMemcpy", destination, source, size)
            self.synchronize()

    def fill(self, destination: int, pattern: bytes, count: int) -> None:
        if not count:
            return
        if len(pattern) == 8:
            for half in (0, 4):
                value = int.from_bytes(pattern[half : half + 4], "little")
                self.gpu.call("cuMemsetD2D32", destination + half, 8, value, 1, count)
        else:
            value = int.from_bytes(pattern, "little")
            self.gpu.call(f"cuMemsetD{8 * len(pattern)}", destination, value, count)
        self.synchronize()

    def synchronize(self) -> None:
        self.gpu.call("cuStreamSynchronize", self.gpu.driver.CUstream(0))

    @property
    def number(self) -> int:
        return self.gpu.number


def _configuration(driver: Any, shape: Shape) -> Any:
    cluster = driver.CUlaunchAttribute()
    cluster.id = driver.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
    sizes = cluster.value.clusterDim
    sizes.x, sizes.y, sizes.z = shape.cluster or (1, 1, 1)
    configuration = driver.CUlaunchConfig()
    configuration.gridDimX, configuration.gridDimY, configuration.gridDimZ = shape.grid
    configuration.blockDimX, configuration.blockDimY, configuration.blockDimZ = shape.block
    configuration.sharedMemBytes = shape.dynamic_shared_bytes
    configuration.hStream = driver.CUstream(0)
    configuration.attrs, configuration.numAttrs = [cluster], 1
    return configuration


def _unload(gpu: Gpu, modules: dict[int, Any]) -> None:
    with suppress(Error), gpu:
        gpu.driver.cuCtxSynchronize()
        for module in modules.values():
            gpu.driver.cuModuleUnload(module)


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
