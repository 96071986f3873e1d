"""`Program`, which `xgpu.compile` returns, and its `Kernel`s."""

import operator
from collections.abc import Mapping, Sequence
from functools import cached_property
from threading import get_ident
from typing import Any, NoReturn, SupportsIndex, TypeAlias

from xgpu.compiler.compilation import Compilation
from xgpu.devices.execution.loaded_program import Call, LoadedProgram
from xgpu.devices.launches import Shape
from xgpu.devices.sim import SimulatedGpu
from xgpu.runtime.arguments import check_arguments, python_value
from xgpu.runtime.host_code import HostFunction
from xgpu.runtime.signature import Type
from xgpu.runtime.streams import stream_handle
from xgpu.simulator.image import Dimensions
from xgpu.simulator.profiling import Profiling
from xgpu.support.display import repr_html
from xgpu.support.errors import Error, did_you_mean

from .profile import Profile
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
        return self._call(name, args, stream, device, check=check, optimized=optimized)

    def profile(self, name: str, *args: Any, sample: int | None = None) -> Profile:
        """
        Like `run` on the simulator, but counts what the chip would do at each line. With `sample`,
        only so many blocks of each launch run, and arrays stay as they were.
        """
        profiling = _profiling(sample, self.compilation)
        result = self._call(
            name, args, None, SimulatedGpu.name, optimized=True, profiling=profiling
        )
        return _profile(profiling, self.compilation, result)

    def _call(
        self,
        name: str,
        args: Sequence[Any],
        stream: Any,
        device: str,
        *,
        check: bool = False,
        optimized: bool,
        profiling: Profiling | None = None,
    ) -> Any:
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
            results = loaded.call(Call(name, None, check, is_shared, profiling), arguments)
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
        return self._runner.code.kernel_types(self.name)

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

    def profile(
        self,
        grid: Size,
        block: Size,
        *args: Any,
        cluster: Size | None = None,
        dynamic_shared_bytes: int = 0,
        sample: int | None = None,
    ) -> Profile:
        """
        Like `launch` on the simulator, but counts what the chip would do at each line. With
        `sample`, only so many blocks run, and arrays stay as they were.
        """
        compilation = self._runner.compilation
        shape = _shape(grid, block, cluster, dynamic_shared_bytes)
        profiling = _profiling(sample, compilation)
        with compilation.quoted_in_errors():
            arguments = check_arguments(self.name, self._types, args, None)
            loaded = self._runner.on(SimulatedGpu.name, arguments, check=False, optimized=True)
            loaded.call(Call(self.name, shape, False, profiling=profiling), arguments)
        return _profile(profiling, compilation, None)


def _profiling(sample: Any, compilation: Compilation) -> Profiling:
    if sample is None:
        return Profiling()
    is_integer = isinstance(sample, SupportsIndex) and not isinstance(sample, bool)
    if not is_integer or (blocks := operator.index(sample)) < 1:
        raise Error(f"a sample is a number of blocks, at least 1, and not {sample!r:.80}")
    if compilation.has_state:
        raise Error(
            "a sample of blocks would leave this program's globals half written",
            hint="profile all blocks",
        )
    return Profiling(blocks)


def _profile(profiling: Profiling, compilation: Compilation, result: Any) -> Profile:
    return Profile.of(profiling.tallies.values(), str(compilation.chip), compilation.source, result)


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
