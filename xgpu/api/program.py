"""`Program`, which `xgpu.compile` returns, and its `Kernel`s."""

import operator
from collections.abc import Mapping, Sequence
from functools import cached_property
from threading import get_ident
from typing import Any, NoReturn, TypeAlias

from xgpu.compiler.compilation import Compilation
from xgpu.devices.execution.loaded_program import Call, LoadedProgram
from xgpu.devices.launches import Shape
from xgpu.runtime.arguments import check_arguments, python_value
from xgpu.runtime.host_code import HostFunction
from xgpu.runtime.signature import Type
from xgpu.runtime.streams import stream_handle
from xgpu.simulator.image import Dimensions
from xgpu.support.display import repr_html
from xgpu.support.errors import Error, did_you_mean

from .replay import Replays, is_constant_size
from .runner import Runner
from .scalar_writers import scalar_writers

Size: TypeAlias = int | Sequence[int]


class Program:
    """A module that is compiled for one chip. Its globals keep their values from run to run."""

    _repr_html_ = repr_html

    def __init__(self, compilation: Compilation) -> None:
        self.compilation = compilation
        self._runner = Runner(compilation)
        self.kernels: Mapping[str, Kernel] = _Kernels(
            {name: Kernel(name, self._runner) for name in compilation.kernels}
        )

    def __repr__(self) -> str:
        return f"<xgpu.Program for {self.compilation.chip}: {', '.join(self.kernels)}>"

    @property
    def llvm_ir(self) -> str:
        """The device code, before LLVM optimises it."""
        return self.compilation.code.llvm_ir

    @property
    def assembly(self) -> str:
        """The device code as PTX or AMD assembly."""
        return self.compilation.code.assembly

    def run(
        self,
        name: str,
        *args: Any,
        stream: Any = None,
        device: str = "auto",
        check: bool = False,
        optimized: bool = False,
    ) -> Any:
        """
        Call the host function `name`; arrays change in place. Returns `None`, its result, or a
        tuple of its results. `check` looks for faults in kernels, on the simulator, and
        `optimized` simulates them as LLVM's optimiser leaves them.
        """
        with self.compilation.quoted_in_errors():
            function = host_function(self, name)
            stream = None if stream is None else stream_handle(stream)
            arguments = check_arguments(name, function.inputs, args, stream)
            loaded = self._runner.on(device, arguments, check=check, optimized=optimized)
            for position in arguments.on_gpu.keys() & function.used_on_host:
                raise Error(
                    f"argument #{position} of '{name}' is on the GPU, "
                    "but host code may use its elements",
                    hint="pass a NumPy array, or launch the kernel itself",
                )
            is_shared = not function.used_on_host.isdisjoint(arguments.arrays)
            results = loaded.call(Call(name, None, check, is_shared), arguments)
        values = tuple(map(python_value, function.outputs, results))
        return values if len(values) > 1 else next(iter(values), None)

    @property
    def host_functions(self) -> list[str]:
        """The names that `run` takes."""
        with self.compilation.quoted_in_errors():
            return list(self._runner.code.host_code().functions)


def host_function(program: Program, name: str) -> HostFunction:
    """The signature of a function that `program` can run."""
    return program._runner.code.host_function(name)  # pyright: ignore[reportPrivateUsage]


class Kernel:
    """A kernel of a `Program`."""

    def __init__(self, name: str, runner: Runner) -> None:
        self.name, self._runner = name, runner
        self._replays = Replays()

    def __repr__(self) -> str:
        return f"<xgpu.Kernel {self.name}>"

    @cached_property
    def _types(self) -> tuple[Type, ...]:
        return self._runner.code.python_types(self.name)

    @cached_property
    def _is_repeatable(self) -> bool:
        """Whether a launch can be replayed. An unranked memref's descriptor lasts for one only."""
        return all(getattr(type, "is_ranked", True) for type in self._types)

    def launch(
        self,
        grid: Size,
        block: Size,
        *args: Any,
        cluster: Size | None = None,
        dynamic_shared_bytes: int = 0,
        stream: Any = None,
        device: str = "auto",
        check: bool = False,
        optimized: bool = False,
    ) -> None:
        """
        Run `grid` blocks of `block` threads; each is one to three integers. Arrays change in place.
        If they are all on a GPU already, the kernel is only queued: on `stream`, or else on the
        current stream of their library.
        """
        if stream is not None:
            stream = stream_handle(stream)
        simulates = check or optimized
        settings = (
            grid,
            block,
            cluster,
            dynamic_shared_bytes,
            stream,
            device,
            simulates,
            get_ident(),
        )
        if self._replays.start(settings, args):
            return
        shape = _shape(grid, block, cluster, dynamic_shared_bytes)
        if not all(map(is_constant_size, settings[:4])):
            settings = (*shape, *settings[4:])
            if self._replays.start(settings, args):
                return
        with self._runner.compilation.quoted_in_errors():
            arguments = check_arguments(self.name, self._types, args, stream)
            loaded = self._runner.on(device, arguments, check=check, optimized=optimized)
            is_in_place = arguments.on_gpu and not arguments.arrays and self._is_repeatable
            if check or not is_in_place or not isinstance(loaded, LoadedProgram):
                loaded.call(Call(self.name, shape, check), arguments)
                return
            start, launch = loaded.prepare(self.name, shape, arguments)
            start()
        scalars = {at: value for at, value in enumerate(args) if at not in arguments.on_gpu}
        writers = dict(scalar_writers(launch, self._types, scalars))
        self._replays.add(settings, arguments.streams, args, writers, start)


class _UnknownKernelError(Error, KeyError):
    """An `Error` that is also a `KeyError`, as `Mapping` expects."""


class _Kernels(dict[str, Kernel]):
    def __missing__(self, name: str) -> NoReturn:
        hint = did_you_mean(str(name), self) or f"it has: {', '.join(self) or 'none'}"
        raise _UnknownKernelError(f"the program has no kernel '{name}'", hint=hint)


def _dimensions(size: Any) -> Dimensions:
    sizes: Any = size if hasattr(size, "__len__") and getattr(size, "ndim", 1) else (size,)
    if not 1 <= len(sizes) <= 3:
        raise Error(f"a grid, a block or a cluster takes one to three sizes, not {len(sizes)}")
    return (*map(operator.index, sizes), 1, 1)[:3]  # pyright: ignore[reportReturnType]


def _shape(grid: Size, block: Size, cluster: Size | None, dynamic_shared_bytes: int) -> Shape:
    try:
        clusters = None if cluster is None else _dimensions(cluster)
        return Shape(
            _dimensions(grid), _dimensions(block), clusters, operator.index(dynamic_shared_bytes)
        )
    except TypeError as problem:
        raise Error(f"the shape of a launch takes integers: {problem}") from None
