"""AMD's GPUs, through `hip-python`."""

import ctypes
import re
import threading
from functools import cache, partial
from importlib import import_module
from typing import Any

from typing_extensions import override

from xgpu.backend.codegen import MachineCode
from xgpu.backend.resources import Needs, amd_kernel_metadata
from xgpu.runtime import dlpack
from xgpu.support.errors import Error
from xgpu.targets import AMD, Chip

from .base import Rows
from .gpu import Gpu
from .launches import Launch

_INSTALL_ROCM = "install ROCm 6.3 or later"
"""Earlier releases cannot load version 6 of the code object."""
_FAULTS = ("hipErrorIllegalAddress", "hipErrorLaunchFailure", "hipErrorAssert")
_NAMES = {
    "cuModuleGetFunction": "hipModuleGetFunction",
    "cuFuncGetAttribute": "hipFuncGetAttribute",
    "cuModuleUnload": "hipModuleUnload",
    "cuMemAlloc": "hipMalloc",
    "cuMemAllocManaged": "hipMallocManaged",
    "cuMemFree": "hipFree",
    "cuMemHostRegister": "hipHostRegister",
    "cuMemHostGetDevicePointer": "hipHostGetDevicePointer",
    "cuMemHostUnregister": "hipHostUnregister",
    "cuEventCreate": "hipEventCreateWithFlags",
    "cuEventRecord": "hipEventRecord",
    "cuStreamWaitEvent": "hipStreamWaitEvent",
    "cuEventDestroy": "hipEventDestroy",
    "cuStreamSynchronize": "hipStreamSynchronize",
    "cuCtxSynchronize": "hipDeviceSynchronize",
    "cuCtxGetLimit": "hipDeviceGetLimit",
    "cuCtxSetLimit": "hipDeviceSetLimit",
}
"""HIP's functions that have the parameters of CUDA's."""


class _Entered(threading.local):
    def __init__(self) -> None:
        self.left: list[int] = []
        """The devices that were current before each `with` that this thread is in."""


class Hip(Gpu):
    """One GPU of HIP's runtime, which PyTorch and CuPy for ROCm use too."""

    name, title, vendor = "hip", "HIP", AMD
    dlpack_types = (dlpack.ROCM,)
    fill_sizes = (1, 2, 4)

    def __init__(self, number: int) -> None:
        super().__init__(number)
        try:
            properties = self.call("hipGetDeviceProperties", number)
        except RuntimeError:  # the library lacks the function
            raise Error("this ROCm is too old", hint=_INSTALL_ROCM) from None
        self.chip, *self._settings = properties.gcnArchName.split(":")
        self.stack_limit = self.driver.hipLimit_t.hipLimitStackSize
        self.local_size = self.driver.hipFunction_attribute.HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES
        self.current, self.handle = self.driver.hipGetDevice, number
        self._entered = _Entered()

    @staticmethod
    @cache
    def load_driver() -> Any:
        try:
            driver = import_module("rocm.bindings.hip")
        except ImportError:
            return Error("the package hip-python is not installed", hint="pip install 'xgpu[hip]'")
        try:
            status, _ = driver.hipGetDeviceCount()
        except RuntimeError as problem:
            hint = f"{_INSTALL_ROCM}, and set ROCM_PATH unless it is in /opt/rocm"
            return Error(f"cannot load HIP's runtime ({problem})", hint=hint)
        if status:
            hint = "use the simulator, device 'sim'"
            return Error(f"HIP finds no usable GPU: {status.name}", hint=hint)
        return driver

    @classmethod
    @override
    def current_number(cls) -> int:
        status, number = cls.require_driver().hipGetDevice()
        return 0 if status else number

    @override
    def number_holding(self, address: int) -> int:
        ordinal = self.driver.hipPointer_attribute.HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL
        number = ctypes.c_int()
        self.call("hipPointerGetAttribute", ctypes.addressof(number), ordinal, address)
        return number.value

    @override
    def runs(self, chip: Chip) -> bool:
        """Code is for one chip. If it states a setting such as `xnack-`, the GPU must have it."""
        name, *settings = str(chip).split(":")
        return name == self.chip and set(settings) <= set(self._settings)

    @override
    def __enter__(self) -> None:
        before = self.call("hipGetDevice")
        self.call("hipSetDevice", self.number)
        self._entered.left.append(before)

    @override
    def __exit__(self, *_: object) -> None:
        self.driver.hipSetDevice(self._entered.left.pop())

    @override
    def call(self, function: str, *arguments: Any) -> Any:
        return super().call(_NAMES.get(function, function), *arguments)

    @override
    def failure(self, function: str, status: Any) -> Error:
        # HIP keeps the thread's last error, which PyTorch would take for its own.
        self.driver.hipGetLastError()
        _, text = self.driver.hipGetErrorString(status)
        hint = "look for the fault with check=True" if status.name in _FAULTS else None
        return Error(f"{function} failed with {status.name}: {text}", hint=hint)

    @override
    def load_code(self, code: MachineCode) -> Any:
        binary = code.binary
        try:
            return self.call("hipModuleLoadData", binary)
        except Error as error:
            error.hint = error.hint or f"if ROCm is older, {_INSTALL_ROCM}"
            raise

    @override
    def needs(self, assembly: str, kernel: str) -> Needs:
        metadata = assembly.rpartition("\namdhsa.kernels:")[2]
        entries = re.split(r"^  - (?=\.)", metadata, flags=re.M)[1:]
        entry = entries[list(amd_kernel_metadata(assembly)).index(kernel)]
        return Needs(
            prints=bool(re.search(r"\.value_kind: +hidden_hostcall_buffer$", entry, re.M)),
            grows_stack=bool(re.search(r"\.uses_dynamic_stack: +true$", entry, re.M)),
        )

    @override
    def launcher(self, function: Any, launch: Launch) -> partial[Any]:
        shape = launch.shape
        if shape.cluster is not None or launch.plan.cluster:
            raise Error("xgpu cannot launch clusters on HIP", hint="use the device 'sim'")
        sizes = (*shape.grid, *shape.block, shape.dynamic_shared_bytes)
        return partial(self.driver.hipModuleLaunchKernel, function, *sizes, launch.stream)

    @override
    def queue_copy(self, destination: int, source: int, size: int, stream: int) -> None:
        by_address = self.driver.hipMemcpyKind.hipMemcpyDefault
        self.call("hipMemcpyAsync", destination, source, size, by_address, stream)

    @override
    def copy_rows(self, to: Rows, source: Rows, width: int, height: int, stream: int) -> None:
        by_address = self.driver.hipMemcpyKind.hipMemcpyDefault
        self.call("hipMemcpy2DAsync", *to, *source, width, height, by_address, stream)
        self.synchronize(stream)

    @override
    def fill(self, destination: int, pattern: bytes, count: int, stream: int) -> None:
        # Of the three functions, only the widest takes a signed value.
        value = int.from_bytes(pattern, "little", signed=len(pattern) == 4)
        self.call(f"hipMemsetD{8 * len(pattern)}Async", destination, value, count, stream)
        self.synchronize(stream)
