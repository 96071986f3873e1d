"""Mocks of CUDA's driver, with the bindings' types."""

import ctypes
import re
import struct
from functools import partialmethod

import pytest

import xgpu
from benchmarks.idle_driver import cupy_runtime
from benchmarks.programs import Gap, find_program
from xgpu.compiler.device_code import DeviceCode
from xgpu.devices import base
from xgpu.devices.cuda import Cuda
from xgpu.runtime.tensor_maps import TensorMap, Tiling, element_with
from xgpu.simulator.build import build_image
from xgpu.simulator.launch import Simulator
from xgpu.targets import find_chip

bindings = pytest.importorskip("cuda.bindings.driver", reason="cuda-bindings is not installed")
OK = bindings.CUresult.CUDA_SUCCESS


class MockDriver:
    """Device memory is host memory, and the only kernel that does anything is `poke`."""

    TENSOR_MAP = bytes(range(128))

    def __init__(self):
        self.calls, self.memory, self.registered, self.depth = [], {}, {}, 0
        self.capability, self.failing = [9, 0], {}
        self.stack_limit, self.largest_stack = 1024, 2**19

    def __getattr__(self, name):
        real = getattr(bindings, name)
        if not re.match("cu[A-Z]", name):
            return real

        def call(*arguments):
            # The bindings convert every argument before they look for the driver.
            if not HAS_DRIVER:
                with pytest.raises(RuntimeError, match=r"(?i)driver|libcuda|not found"):
                    real(*arguments)
            assert self.depth or re.match("cu(Device|Ctx(Push|Get)|GetError)", name)
            self.calls.append((name, *arguments))
            if name in self.failing:
                return (self.failing[name],)
            result = getattr(type(self), f"_{name[2:]}", lambda *_: None)(self, *arguments)
            if isinstance(result, bindings.CUresult):
                return (result,)
            return (OK,) if result is None else (OK, result)

        call.__name__ = name
        return call

    def installed(self, monkeypatch):
        """For a fixture to yield from."""
        monkeypatch.setattr(Cuda, "load_driver", lambda: self)
        monkeypatch.setattr(base, "_FOUND", {})
        yield self
        assert (self.depth, self.memory, self.registered) == (0, {}, {})

    def named(self, name):
        return [call[1:] for call in self.calls if call[0] == name]

    def _DeviceGet(self, number=0):
        return bindings.CUdevice(number)

    _CtxGetDevice = _DeviceGet

    def _DeviceGetAttribute(self, attribute, _):
        return self.capability[attribute.name.endswith("MINOR")]

    def _DevicePrimaryCtxRetain(self, _):
        return bindings.CUcontext(1)

    def _CtxGetCurrent(self):
        return bindings.CUcontext(self.depth > 0)

    def _CtxPushCurrent(self, _):
        self.depth += 1

    def _CtxPopCurrent(self):
        self.depth -= 1

    def _GetErrorString(self, _):
        return b"it went wrong"

    def _ModuleLoadData(self, image):
        assert image.startswith(b"\x7fELF") or image.endswith(b"\0")
        return bindings.CUmodule(1)

    def _ModuleGetFunction(self, _, name):
        return bindings.CUfunction(1 + name.startswith(b"poke"))

    def _MemAlloc(self, size, *_):
        block = ctypes.create_string_buffer(size + 256)
        address = ctypes.addressof(block) + -ctypes.addressof(block) % 256
        self.memory[address] = block
        return bindings.CUdeviceptr(address)

    _MemAllocManaged = _MemAlloc

    def _MemFree(self, address):
        del self.memory[address]

    def _MemHostRegister(self, address, size, _):
        if any(start < address + size and address < end for start, end in self.registered.items()):
            return bindings.CUresult.CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
        self.registered[address] = address + size
        return None

    def _MemHostUnregister(self, address):
        del self.registered[address]

    def _MemHostGetDevicePointer(self, address, _):
        return bindings.CUdeviceptr(address)

    def _PointerGetAttribute(self, *_):
        return 0

    def _Memcpy(self, destination, source, size, *_):
        ends = [end for each in self.registered.items() for end in each]
        if any(start < end < start + size for start in (destination, source) for end in ends):
            return bindings.CUresult.CUDA_ERROR_INVALID_VALUE
        ctypes.memmove(destination, source, size)
        return None

    _MemcpyAsync = _Memcpy

    def _Memcpy2DAsync(self, rows, _):
        assert min(rows.dstPitch, rows.srcPitch) >= rows.WidthInBytes
        for row in range(rows.Height):
            to, source = int(rows.dstDevice), int(rows.srcDevice)
            ctypes.memmove(
                to + row * rows.dstPitch, source + row * rows.srcPitch, rows.WidthInBytes
            )

    def _MemsetD8Async(self, destination, value, count, _, code="B"):
        ctypes.memmove(destination, data := struct.pack(code, value) * count, len(data))

    _MemsetD16Async = partialmethod(_MemsetD8Async, code="H")
    _MemsetD32Async = partialmethod(_MemsetD8Async, code="I")

    def _MemsetD2D32Async(self, destination, pitch, value, width, height, stream):
        for row in range(height):
            self._MemsetD32Async(destination + row * pitch, value, width, stream)

    def _TensorMapEncodeTiled(self, *arguments):
        ctypes.memmove((map := bindings.CUtensorMap()).getPtr(), self._encode(*arguments), 128)
        return map

    def _encode(self, *_):
        return self.TENSOR_MAP

    def _FuncGetAttribute(self, *_):
        return 0

    def _CtxGetLimit(self, _):
        return self.stack_limit

    def _CtxSetLimit(self, _, size):
        if size > self.largest_stack:
            return bindings.CUresult.CUDA_ERROR_OUT_OF_MEMORY
        self.stack_limit = size
        return None

    def _EventCreate(self, _):
        return bindings.CUevent(len(self.calls))

    def _LaunchKernel(self, function, *arguments):
        if int(function) == 2:
            _, data, _, _, _, at, value = (ctypes.c_void_p * 7).from_address(arguments[-2])
            data, at = (ctypes.c_int64.from_address(each).value for each in (data, at))
            ctypes.memmove(data + 4 * at, value, 4)


class SimulatingDriver(MockDriver):
    """
    Runs kernels on the simulator. `lowered` has, by their PTX, those that are not xgpu's.
    While there are events that time, a launch only takes 1 ms, and a copy half of that.
    """

    def __init__(self):
        super().__init__()
        self.codes, self.lowered, self.loaded, self.functions, self.simulators = [], {}, [], [], {}
        self.clock, self.events, self.skips = 0, {}, lambda ptx: False

    def installed(self, monkeypatch):
        construct = DeviceCode.__init__

        def record(code, *arguments, **options):
            construct(code, *arguments, **options)
            self.codes.append(code)

        monkeypatch.setattr(DeviceCode, "__init__", record)
        monkeypatch.setenv("XGPU_PTXAS", "nothing")  # so the driver is given PTX
        yield from super().installed(monkeypatch)
        assert not self.events

    def _encode(self, element, rank, address, sizes, strides, box, _, *modes):
        sizes, strides, box = (tuple(map(int, each)) for each in (sizes, strides[: rank - 1], box))
        tiling = Tiling(element_with(int(element)), box[::-1], *map(int, modes))
        return TensorMap(tiling, address, sizes, strides).pack()

    def _DeviceGetName(self, size, _):
        return b"Mock GPU".ljust(size, b"\0")

    def _ModuleLoadData(self, image):
        ptx = image.removesuffix(b"\0").decode()
        own = (code.module for code in reversed(self.codes) if code.assembly == ptx)
        if (module := self.lowered.get(ptx) or next(own, None)) is None:
            return bindings.CUresult.CUDA_ERROR_INVALID_PTX
        self.lowered[ptx] = module
        self.loaded.append(ptx)
        return bindings.CUmodule(len(self.loaded))

    def _ModuleGetFunction(self, module, name):
        self.functions.append((int(module) - 1, name.decode()))
        return bindings.CUfunction(len(self.functions))

    def _LaunchKernel(self, function, *arguments, cluster=None):
        self.clock += 1
        module, name = self.functions[int(function) - 1]
        if self.events or self.skips(ptx := self.loaded[module]):
            return
        if module not in self.simulators:
            self.simulators[module] = Simulator(build_image(self.lowered[ptx], find_chip("sm_90")))
        shape = arguments[:3], arguments[3:6]
        options = {"cluster": cluster, "dynamic_bytes": arguments[6]}
        self.simulators[module].launch(name, *shape, arguments[-2], **options)

    def _LaunchKernelEx(self, given, function, *parameters):
        sizes = [getattr(given, f"{part}Dim{axis}") for part in ("grid", "block") for axis in "XYZ"]
        cluster = tuple(getattr(given.attrs[0].value.clusterDim, axis) for axis in "xyz")
        rest = given.sharedMemBytes, given.hStream, *parameters
        SimulatingDriver._LaunchKernel(self, function, *sizes, *rest, cluster=cluster)

    def _MemcpyDtoDAsync(self, destination, source, size, _):
        self.clock += 0.5
        ctypes.memmove(destination, source, size)

    def _EventCreate(self, flags):
        event = super()._EventCreate(flags)
        self.events |= {} if flags else {int(event): None}
        return event

    def _EventDestroy(self, event):
        self.events.pop(int(event), None)

    def _EventRecord(self, event, _):
        self.events |= {int(event): self.clock} if int(event) in self.events else {}

    def _EventElapsedTime(self, begin, end):
        return float(self.events[int(end)] - self.events[int(begin)])


class OnGpu:
    """A NumPy array that says that it is on a GPU."""

    def __init__(self, array):
        self.array, self.waiting = array, []

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream):
        self.waiting.append(stream)
        return self.array.__dlpack__()


class WithInterface:
    """The same, as Numba's arrays say it."""

    def __init__(self, array, **changes):
        self.array = array
        self.__cuda_array_interface__ = array.__array_interface__ | {"stream": None} | changes


def _has_driver():
    try:
        Cuda.find()
    except xgpu.Error as error:
        return error.message != "no NVIDIA driver is installed"
    return True


HAS_DRIVER = _has_driver()


def needs_idle_driver(test):
    try:
        cupy_runtime(), find_program("gcc")
    except Gap as gap:
        return pytest.mark.skip(reason=str(gap))(test)
    return test
