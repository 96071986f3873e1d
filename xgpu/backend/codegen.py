"""From the text of LLVM IR to machine code. LLVM runs in a worker, and is not imported here."""

from collections.abc import Mapping

from xgpu.support.errors import Error
from xgpu.support.lazy import lazy
from xgpu.targets import AMD, NVIDIA, Chip, Vendor

from .amd import AmdGenerator
from .generator import CodegenOptions, Generator
from .llvm_client import llvm_worker, machine_layout
from .messages import Machine
from .nvidia import NvidiaGenerator
from .resources import KernelResources

_GENERATORS: Mapping[Vendor, type[Generator]] = {NVIDIA: NvidiaGenerator, AMD: AmdGenerator}


class MachineCode:
    """One module's code for one chip, in each output format. Each is made on first use."""

    def __init__(self, llvm_ir: str, chip: Chip, options: CodegenOptions | None = None) -> None:
        self.llvm_ir = llvm_ir
        self.chip = chip
        self.options = options or CodegenOptions()
        if self.options.opt_level not in range(4):
            raise Error(f"the optimisation level must be 0 to 3, not {self.options.opt_level}")
        self._generator = _GENERATORS[chip.vendor](llvm_ir, chip, self.options)
        self.tools = self._generator.tools
        """The libraries and programs that have been used so far."""
        self.warnings = self._generator.warnings
        """The warnings that LLVM has given so far."""

    @property
    def lacked_ptxas(self) -> bool:
        """Whether the assembly would be different if ptxas were installed."""
        return self._generator.lacked_assembler

    @property
    def machine(self) -> Machine:
        return self._generator.machine

    @property
    def optimized_llvm_ir(self) -> str:
        return self._generator.optimized.text

    @property
    def bitcode(self) -> bytes:
        return self._generator.optimized.bitcode

    @lazy
    def assembly(self) -> str:
        """PTX, or AMD's assembly."""
        return self._generator.assembly()

    @lazy
    def object(self) -> bytes:
        """An ELF file that can still be linked with others."""
        return self._generator.object(self.assembly)

    @lazy
    def binary(self) -> bytes:
        """The file that the vendor's driver loads: a cubin or a code object."""
        return self._generator.binary(self.assembly)

    @lazy
    def fatbin(self) -> bytes:
        """The fat binary: on NVIDIA the cubin with PTX for later chips, on AMD the code object."""
        return self._generator.fatbin(self.assembly, self.binary)

    @lazy
    def resources(self) -> Mapping[str, KernelResources]:
        """The resources of each kernel, by its name. On NVIDIA, this needs ptxas."""
        return self._generator.resources(self.assembly)


def warm_up(options: CodegenOptions | None = None) -> None:
    """Start loading LLVM in the worker, while the caller does something else."""
    llvm_worker(() if options is None else options.llvm_options).start()


def data_layout(chip: Chip) -> str:
    """The layout that code for the chip is generated with."""
    return machine_layout(Machine(chip.vendor.triple, chip.name))
