"""What `xgpu.compile` returns."""

from __future__ import annotations

import operator
import threading
import weakref
from collections.abc import Collection, Generator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias

import numpy as np

from xgpu.errors import Error, did_you_mean
from xgpu.simulator.image import Dimensions
from xgpu.targets import NVIDIA

from . import cuda
from .arguments import Arguments, check_arguments, python_value
from .device import Device, HostFunction, Shape
from .session import Result, Session, Values
from .simulator_process import forget, simulate
from .staging import Staging, relocated
from .supplier import CompilerSupplier

if TYPE_CHECKING:
    from xgpu.compiler.compilation import Compilation

DeviceName: TypeAlias = Literal["auto", "sim", "cuda"]
Size: TypeAlias = int | Sequence[int]

_PROGRAM_NUMBERS = count()


class Program:
    """A module that is compiled for one chip. Its globals keep their values from run to run."""

    def __init__(self, compilation: Compilation) -> None:
        self.compilation = compilation
        self._runner = _Runner(compilation)
        self.kernels: Mapping[str, Kernel] = _Kernels(
            {name: Kernel(name, self._runner) for name in compilation.kernels}
        )

    @property
    def llvm_ir(self) -> str:
        """The device code, before LLVM optimises it."""
        return self.compilation.code.llvm_ir

    @property
    def assembly(self) -> str:
        """The device code as PTX or AMD assembly."""
        return self.compilation.code.assembly

    def run(self, name: str, *args: Any, device: DeviceName = "auto", check: bool = False) -> Any:
        """
        Call the host function `name`; arrays change in place. Returns `None`, its result, or a
        tuple of its results. `check` looks for faults in kernels, on the simulator.
        """
        with self.compilation.quoted_in_errors():
            function = self.host_function(name)
            arguments = check_arguments(name, function.inputs, args)
            results = self._runner.call(
                "run", arguments, (name,), device, check, function.used_on_host
            )
        values = tuple(map(python_value, function.outputs, results))
        return values if len(values) > 1 else next(iter(values), None)

    @property
    def host_functions(self) -> list[str]:
        """The names that `run` takes."""
        with self.compilation.quoted_in_errors():
            return list(self._runner.supplier.host_code().functions)

    def host_function(self, name: str) -> HostFunction:
        """The signature of a host function that can be run."""
        functions = self._runner.supplier.host_code().functions
        if (function := functions.get(name)) is None:
            hint = did_you_mean(name, functions) or f"it has: {', '.join(functions) or 'none'}"
            if name in self.kernels:
                hint = (
                    f"'{name}' is a kernel; use program.kernels['{name}'].launch(grid, block, ...)"
                )
            raise Error(f"the program has no host function '{name}'", hint=hint)
        if (missing := function.missing) is not None:
            raise Error(
                f"unknown external function '{missing.name}'",
                missing.location,
                hint="define it in the module; the runtime has MLIR's mgpu* and print* functions",
            )
        return function


class Kernel:
    """A kernel of a `Program`."""

    def __init__(self, name: str, runner: _Runner) -> None:
        self.name, self._runner = name, runner

    def launch(
        self,
        grid: Size,
        block: Size,
        *args: Any,
        cluster: Size | None = None,
        dynamic_shared_bytes: int = 0,
        device: DeviceName = "auto",
        check: bool = False,
    ) -> None:
        """
        Run `grid` blocks of `block` threads; each is one to three integers. Arrays change in place.
        If they are all on a GPU already, the kernel is only queued, on the default stream.
        """
        runner = self._runner
        try:
            shape = Shape(
                _dimensions("grid", grid),
                _dimensions("block", block),
                None if cluster is None else _dimensions("cluster", cluster),
                _integer("dynamic_shared_bytes", dynamic_shared_bytes),
            )
            arguments = check_arguments(self.name, runner.supplier.kernel_types(self.name), args)
            runner.call("launch", arguments, (self.name, shape), device, check, ())
        except Error:
            with runner.compilation.quoted_in_errors():
                raise


class _UnknownKernelError(Error, KeyError):
    """Also a `KeyError`, as `Mapping` expects."""


class _Kernels(dict[str, Kernel]):
    def __missing__(self, name: str) -> NoReturn:
        hint = did_you_mean(str(name), self) or f"it has: {', '.join(self) or 'none'}"
        raise _UnknownKernelError(f"the program has no kernel '{name}'", hint=hint)


def _integer(what: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise Error(f"'{what}' takes integers, not {value!r:.40}") from None


def _dimensions(what: str, size: Any) -> Dimensions:
    sizes: Sequence[Any] = size if isinstance(size, tuple | list) or np.ndim(size) else (size,)
    if not 1 <= len(sizes) <= 3:
        raise Error(f"'{what}' takes one to three sizes, not {len(sizes)}")
    x, y, z, *_ = *(_integer(what, each) for each in sizes), 1, 1
    return x, y, z


class _Runner:
    """Chooses the device for each call, and takes the arguments there."""

    def __init__(self, compilation: Compilation) -> None:
        self.compilation = compilation
        self.supplier = CompilerSupplier(compilation)
        self._number = next(_PROGRAM_NUMBERS)
        self._sessions: dict[int, Session] = {}
        self._lock = threading.Lock()
        weakref.finalize(self, forget, self._number)

    def call(
        self,
        method: Literal["run", "launch"],
        arguments: Arguments,
        details: tuple[Any, ...],
        device: str,
        check: bool,
        used_on_host: Collection[int],
    ) -> list[Result]:
        if (gpu := self._choose(device, check, arguments)) is None:
            return simulate(self._number, self.supplier, method, arguments, details, check=check)
        for position in arguments.gpus.keys() & used_on_host:
            raise Error(
                f"argument #{position} of '{details[0]}' is on the GPU, "
                "but host code may use its elements",
                hint="pass a NumPy array, or launch the kernel itself",
            )
        with self._lock, gpu:
            if (session := self._sessions.get(gpu.number)) is None:
                session = Session(self.supplier, cuda.CudaDevice(gpu, self.supplier))
                self._sessions[gpu.number] = session
            if not arguments.arrays:
                return getattr(session, method)(arguments.values, *details)
            shared = not arguments.arrays.keys().isdisjoint(used_on_host)
            with _staged(arguments, session.device, shared=shared) as values:
                return getattr(session, method)(values, *details)

    def _choose(self, device: str, check: bool, arguments: Arguments) -> cuda.Gpu | None:
        """A GPU, or `None` for the simulator."""
        if device not in ("auto", "sim", "cuda"):
            raise Error(f"there is no device '{device}'", hint="the devices are auto, sim and cuda")
        numbers = set(arguments.gpus.values())
        if device == "cuda" and check:
            raise Error("only the simulator can check a run", hint="use the device 'sim'")
        if numbers and (device == "sim" or check):
            raise Error(
                "the simulator cannot use an array that is on a GPU", hint="copy it to NumPy"
            )
        if len(numbers) > 1:
            raise Error(f"the arrays are on different GPUs: {sorted(numbers)}")
        chip = self.compilation.chip
        if device == "auto" and not numbers:
            with suppress(Error):
                if not check and chip.vendor == NVIDIA and (gpu := cuda.current_gpu()).runs(chip):
                    return gpu
            return None
        if device == "sim":
            return None
        if chip.vendor != NVIDIA:
            raise Error(f"code for {chip.name} cannot run on CUDA", hint="use the device 'sim'")
        gpu = cuda.find_gpu(numbers.pop()) if numbers else cuda.current_gpu()
        if not gpu.runs(chip):
            own = f"sm_{gpu.major}{gpu.minor}"
            raise Error(
                f"code for {chip.name} cannot run on this GPU", hint=f"compile it for {own}"
            )
        return gpu


@contextmanager
def _staged(arguments: Arguments, device: Device, *, shared: bool) -> Generator[Values]:
    """The arguments, with copies on `device` of the host's arrays, which change at the end."""
    staging = Staging(arguments)
    on_host = np.empty(staging.size, np.uint8)
    staging.fill(on_host)
    arena = device.allocate(staging.size, shared=shared)
    try:
        device.copy(arena, on_host.ctypes.data, staging.size)
        yield relocated(arguments.values, staging.offsets, arena)
        device.synchronize()
        device.copy(on_host.ctypes.data, arena, staging.size)
    finally:
        device.free(arena)
    staging.copy_back(on_host)
