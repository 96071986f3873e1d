"""NVIDIA's GPUs, through `cuda-bindings`."""

import ctypes
import re
from functools import cache, partial
from importlib import import_module
from math import prod
from typing import Any

from typing_extensions import override

from xgpu.backend.codegen import MachineCode
from xgpu.backend.resources import Needs, kernel_needs
from xgpu.runtime import dlpack, tensor_maps
from xgpu.support.errors import Error
from xgpu.targets import NVIDIA, Chip

from .base import Rows
from .gpu import Gpu
from .launches import Launch

_PORTABLE_CLUSTER_BLOCKS = 8
_LOSES_THE_CONTEXT = re.compile(
    "ILLEGAL_(ADDRESS|INSTRUCTION)|MISALIGNED|ASSERT|LAUNCH_(FAILED|TIMEOUT)"
    "|INVALID_(PC|ADDRESS_SPACE)|HARDWARE_STACK"
)


class Cuda(Gpu):
    """One GPU's primary context, which PyTorch and CuPy use too."""

    name, title, vendor = "cuda", "CUDA", NVIDIA
    dlpack_types = (dlpack.CUDA, dlpack.CUDA_MANAGED)

    def __init__(self, number: int) -> None:
        super().__init__(number)
        device, attributes = self.call("cuDeviceGet", number), self.driver.CUdevice_attribute
        self._major, self._minor = (
            self.call("cuDeviceGetAttribute", attribute, device)
            for attribute in (
                attributes.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                attributes.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
            )
        )
        self.chip = f"sm_{self._major}{self._minor}"
        self.stack_limit = self.driver.CUlimit.CU_LIMIT_STACK_SIZE
        self.local_size = self.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES
        self.current = self.driver.cuCtxGetCurrent
        self.handle = self.call("cuDevicePrimaryCtxRetain", device)

    @staticmethod
    @cache
    def load_driver() -> Any:
        try:
            driver = import_module("cuda.bindings.driver")
        except ImportError:
            hint = "pip install 'xgpu[cuda]'"
            return Error("the package cuda-bindings is not installed", hint=hint)
        hint = "use the simulator, device 'sim'"
        try:
            (status,) = driver.cuInit(0)
        except (RuntimeError, OSError):
            return Error("no NVIDIA driver is installed", hint=hint)
        if status:
            return Error(f"the NVIDIA driver finds no usable GPU: {status.name}", hint=hint)
        return driver

    @classmethod
    @override
    def current_number(cls) -> int:
        status, device = cls.require_driver().cuCtxGetDevice()
        return 0 if status else int(device)

    @override
    def number_holding(self, address: int) -> int:
        ordinal = self.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
        return int(self.call("cuPointerGetAttribute", ordinal, address))

    @override
    def runs(self, chip: Chip) -> bool:
        """The driver compiles the PTX of an older chip."""
        own, wanted = (self._major, self._minor), divmod(chip.sm, 10)
        if chip.sm_suffix == "a":
            return own == wanted
        return own >= wanted and (not chip.sm_suffix or self._major == wanted[0])

    @override
    def __enter__(self) -> None:
        self.call("cuCtxPushCurrent", self.handle)

    @override
    def __exit__(self, *_: object) -> None:
        self.driver.cuCtxPopCurrent()

    @override
    def failure(self, function: str, status: Any) -> Error:
        _, text = self.driver.cuGetErrorString(status)
        hint = None
        if _LOSES_THE_CONTEXT.search(status.name):
            hint = "CUDA is unusable until Python restarts; look for the fault with check=True"
        elif "LAUNCH_OUT_OF_RESOURCES" in status.name:
            hint = "the kernel has too many registers for this block; state its known_block_size"
        return Error(f"{function} failed with {status.name}: {(text or b'').decode()}", hint=hint)

    @override
    def load_code(self, code: MachineCode) -> Any:
        ptx = code.assembly.encode() + b"\0"
        if code.chip.sm // 10 != self._major:
            return self.call("cuModuleLoadData", ptx)
        try:
            return self.call("cuModuleLoadData", code.binary)
        except Error as first:
            # Without ptxas, or if the cubin does not suit this driver, the driver compiles.
            try:
                return self.call("cuModuleLoadData", ptx)
            except Error as error:
                error.hint = error.hint or f"a cubin was tried first: {first.message}"
                raise error from None

    @override
    def needs(self, assembly: str, kernel: str) -> Needs:
        return kernel_needs(assembly, kernel)

    @override
    def launcher(self, function: Any, launch: Launch) -> partial[Any]:
        self._raise_limits(function, launch)
        driver, shape = self.driver, launch.shape
        if shape.cluster is not None:
            return partial(driver.cuLaunchKernelEx, self._configuration(launch), function)
        sizes = (*shape.grid, *shape.block, shape.dynamic_shared_bytes)
        return partial(driver.cuLaunchKernel, function, *sizes, driver.CUstream(launch.stream))

    def _raise_limits(self, function: Any, launch: Launch) -> None:
        """The limits never shrink, as launches that were prepared earlier may be started again."""
        attributes, size = self.driver.CUfunction_attribute, launch.shape.dynamic_shared_bytes
        limit = attributes.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
        if size and size > self.call("cuFuncGetAttribute", limit, function):
            try:
                self.call("cuFuncSetAttribute", function, limit, size)
            except Error as error:
                error.hint = error.hint or (
                    f"the kernel's static workgroup memory and {size} "
                    "dynamic bytes may be more than this GPU has"
                )
                raise
        if prod(launch.shape.cluster or launch.plan.cluster) > _PORTABLE_CLUSTER_BLOCKS:
            allowed = attributes.CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED
            self.call("cuFuncSetAttribute", function, allowed, 1)

    def _configuration(self, launch: Launch) -> Any:
        driver, shape = self.driver, launch.shape
        cluster = driver.CUlaunchAttribute()
        cluster.id = driver.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
        sizes = cluster.value.clusterDim
        sizes.x, sizes.y, sizes.z = shape.cluster or (1, 1, 1)
        configuration = driver.CUlaunchConfig()
        configuration.gridDimX, configuration.gridDimY, configuration.gridDimZ = shape.grid
        configuration.blockDimX, configuration.blockDimY, configuration.blockDimZ = shape.block
        configuration.sharedMemBytes = shape.dynamic_shared_bytes
        configuration.hStream = driver.CUstream(launch.stream)
        configuration.attrs, configuration.numAttrs = [cluster], 1
        return configuration

    @override
    def encode_tensor_map(self, map: tensor_maps.TensorMap) -> bytes:
        driver, tiling, rank = self.driver, map.tiling, len(map.sizes)
        encoded = self.call(
            "cuTensorMapEncodeTiled",
            driver.CUtensorMapDataType(tiling.element.driver_code),
            rank,
            map.address,
            [driver.cuuint64_t(size) for size in map.sizes],
            # The driver refuses a null pointer, also where it reads no stride.
            [driver.cuuint64_t(stride) for stride in map.strides or [0]],
            [driver.cuuint32_t(size) for size in reversed(tiling.box)],
            [driver.cuuint32_t(1)] * rank,
            driver.CUtensorMapInterleave(tiling.interleave),
            driver.CUtensorMapSwizzle(tiling.swizzle),
            driver.CUtensorMapL2promotion(tiling.l2_promotion),
            driver.CUtensorMapFloatOOBfill(tiling.fills_nan),
        )
        return ctypes.string_at(encoded.getPtr(), tensor_maps.SIZE)

    @override
    def copy_rows(self, to: Rows, source: Rows, width: int, height: int, stream: int) -> None:
        rows = self.driver.CUDA_MEMCPY2D()
        rows.srcMemoryType = rows.dstMemoryType = self.driver.CUmemorytype.CU_MEMORYTYPE_UNIFIED
        rows.dstDevice, rows.dstPitch = to
        rows.srcDevice, rows.srcPitch = source
        rows.WidthInBytes, rows.Height = width, height
        self.call("cuMemcpy2DAsync", rows, stream)
        self.synchronize(stream)

    @override
    def fill(self, destination: int, pattern: bytes, count: int, stream: int) -> None:
        if len(pattern) == 8:
            for half in (0, 4):
                value = int.from_bytes(pattern[half : half + 4], "little")
                self.call("cuMemsetD2D32Async", destination + half, 8, value, 1, count, stream)
        else:
            value = int.from_bytes(pattern, "little")
            self.call(f"cuMemsetD{8 * len(pattern)}Async", destination, value, count, stream)
        self.synchronize(stream)
