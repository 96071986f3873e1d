"""The steps of code generation that all vendors share."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from xgpu.support.errors import CompileWarning, Error
from xgpu.support.lazy import lazy
from xgpu.targets import Chip

from . import llvm_client, toolchain
from .checks import check_target
from .messages import Machine, Optimized
from .resources import KernelResources
from .toolchain import Tool

LIBRARIES = {"__nv_": toolchain.LIBDEVICE, "__ocml_": toolchain.OCML, "__ockl_": toolchain.OCKL}


class CodegenOptions(NamedTuple):
    opt_level: int = 3
    features: tuple[str, ...] = ()
    """LLVM's target features, such as `+wavefrontsize64`."""
    ptx_version: int = 0
    """The oldest PTX that has every instruction of the code, as in `+ptx80`."""
    libraries: tuple[str, ...] = ()
    """Files of bitcode to take undefined functions from, before the vendor's."""
    unlinked: tuple[str, ...] = ()
    """The prefixes of the functions to leave undefined, though a library has them."""
    llvm_options: tuple[str, ...] = ()
    """Flags of `opt` and `llc`."""
    assembler_options: tuple[str, ...] = ()
    """Flags of ptxas."""
    toolkit: str | None = None
    """A CUDA or ROCm installation to prefer."""
    abi_version: int = 600
    """The version of an AMD code object, unless the module states its own."""
    flush_denormals: bool = False
    finite_only: bool = False
    unsafe_math: bool = False
    correct_sqrt: bool = True
    """Whether square roots are rounded correctly. These four flags select math library variants."""


class Generator(ABC):
    """Links and optimises one module for one chip. A vendor's subclass makes code of the result."""

    DRIVER_FUNCTIONS: ClassVar[frozenset[str]] = frozenset()
    """The functions that the driver defines when it loads the code."""

    def __init__(self, llvm_ir: str, chip: Chip, options: CodegenOptions) -> None:
        self.llvm_ir = llvm_ir
        self.chip = chip
        self.options = options
        self.tools: dict[Tool, Path] = {}
        self.warnings: list[CompileWarning] = []
        self.lacked_assembler = False

    @abstractmethod
    def features(self, asked: list[str]) -> list[str]:
        """The target features to give LLVM, for those of the chip and the options."""

    @abstractmethod
    def definitions(self) -> str:
        """A module that defines the symbols which the code and the vendor's libraries assume."""

    @abstractmethod
    def assembly(self) -> str: ...

    @abstractmethod
    def object(self, assembly: str) -> bytes: ...

    @abstractmethod
    def binary(self, assembly: str) -> bytes: ...

    @abstractmethod
    def resources(self, assembly: str) -> Mapping[str, KernelResources]: ...

    def llvm_options(self) -> tuple[str, ...]:
        return self.options.llvm_options

    def fatbin(self, assembly: str, binary: bytes) -> bytes:
        return binary

    @lazy
    def machine(self) -> Machine:
        chip, options = self.chip, self.options
        features = ",".join(self.features([*chip.features, *options.features]))
        return Machine(
            chip.vendor.triple, chip.name, features, options.opt_level, self.llvm_options()
        )

    @lazy
    def optimized(self) -> Optimized:
        text, machine = self.llvm_ir, self.machine
        check_target(text, self.chip, llvm_client.machine_layout(machine))
        libraries = {
            prefix: tool for prefix, tool in LIBRARIES.items() if tool.vendor == self.chip.vendor
        }
        if self.options.libraries or any(f"@{prefix}" in text for prefix in libraries):
            found = {tool: tool.find(self.options.toolkit) for tool in libraries.values()}
            self.tools |= {tool: path for tool, path in found.items() if path is not None}
        paths = [(prefix, str(self.tools[t])) for prefix, t in libraries.items() if t in self.tools]
        own = [str(Path(path).absolute()) for path in self.options.libraries]
        linked = own, paths, self.definitions(), self.options.unlinked
        optimized: Optimized = self.ask("optimize", machine, text, *linked)
        self._check_resolved(optimized.unresolved)
        return optimized

    def _check_resolved(self, names: Sequence[str]) -> None:
        for name in names:
            if name in self.DRIVER_FUNCTIONS or name.startswith(self.options.unlinked):
                continue
            if name.startswith("llvm."):
                raise Error(f"LLVM has no intrinsic '{name}'")
            hint = "define it in the gpu.module"
            for prefix, tool in LIBRARIES.items():
                if not name.startswith(prefix):
                    continue
                if tool.vendor != self.chip.vendor:
                    hint = f"it is {tool.vendor.name}'s, so lower the module for {self.chip.name}"
                elif tool not in self.tools:
                    raise tool.missing(f"for '{name}'")
                else:
                    hint = f"{self.tools[tool]} does not have it"
            raise Error(f"device code uses '{name}', which is not defined", hint=hint)

    def ask(self, function: str, machine: Machine, *arguments: Any) -> Any:
        return llvm_client.ask(function, machine, arguments, self.warnings)

    def run(
        self, tool: Tool, arguments: Sequence[str], files: Mapping[str, bytes]
    ) -> tuple[bytes, str]:
        """Run `tool` on `files`. Return the file `output` that it writes, and its messages."""
        self.tools[tool] = tool.require(self.options.toolkit)
        try:
            with tempfile.TemporaryDirectory(prefix="xgpu-") as directory:
                for name, data in files.items():
                    Path(directory, name).write_bytes(data)
                log = tool.run(arguments, Path(directory), self.options.toolkit)
                return Path(directory, "output").read_bytes(), log
        except OSError as problem:
            raise Error(f"cannot exchange files with {tool.name}: {problem}") from None


def module_flag(key: str, value: int) -> str:
    return f'!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !"{key}", i32 {value}}}'
