"""From the text of LLVM IR to machine code. LLVM runs in a worker, and is not imported here."""

import re
import signal
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, cast

from xgpu.support.errors import CompileWarning, Error
from xgpu.support.worker import Worker, WorkerDied
from xgpu.targets import AMD, NVIDIA, Chip

from . import checks, toolchain
from .amd_definitions import control_constants, geometry_functions
from .messages import Machine, Optimized
from .nvidia_definitions import instruction_functions
from .resources import KernelResources, from_amd_assembly, from_ptxas_log
from .toolchain import Tool

_SERVICE = "xgpu.backend.llvm_service"
_LIBRARIES = {"__nv_": toolchain.LIBDEVICE, "__ocml_": toolchain.OCML, "__ockl_": toolchain.OCKL}
_FROM_CUDA_DRIVER = frozenset(("vprintf", "malloc", "free", "__assertfail", "__nvvm_reflect"))
_PTX_VERSIONS = (63, 64, 65, *range(70, 79), *range(80, 89), 90)
"""Those that LLVM has for the supported chips."""
_PTX_NEEDS = (
    (73, re.compile(r"= alloca [^\n]*, i\d+ %|@llvm\.stacksave")),
    (77, re.compile(r'"nvvm\.grid_constant"')),
    (83, re.compile(r"(?:atomicrmw|cmpxchg|atomic) [^\n]*\bi128\b")),
)


class CodegenOptions(NamedTuple):
    opt_level: int = 3
    features: tuple[str, ...] = ()
    """LLVM's, as in `+wavefrontsize64`."""
    ptx_version: int = 0
    """The oldest PTX that has every instruction of the code, as in `+ptx80`."""
    libraries: tuple[str, ...] = ()
    """Files of bitcode to take undefined functions from, before the vendor's."""
    llvm_options: tuple[str, ...] = ()
    """Flags of `opt` and `llc`."""
    assembler_options: tuple[str, ...] = ()
    """Flags of ptxas."""
    toolkit: str | None = None
    """A CUDA or ROCm installation to prefer."""
    abi_version: int = 600
    """Of an AMD code object, unless the module has its own."""
    flush_denormals: bool = False
    finite_only: bool = False
    unsafe_math: bool = False
    correct_sqrt: bool = True
    """This and the three before it choose among the variants in the math libraries."""


_T = TypeVar("_T")


class lazy(Generic[_T]):
    """`functools.cached_property`, which before Python 3.12 makes all instances share a lock."""

    def __init__(self, compute: Callable[[Any], _T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> _T:
        if instance is None:
            return cast(_T, self)
        known: dict[str, _T] = instance.__dict__
        return known.setdefault(self._compute.__name__, self._compute(instance))


_FILE_DIRECTIVE = re.compile(r'^(\t\.file\t\d+ ")(.*)"$', re.MULTILINE)


def _with_plain_paths(ptx: str) -> str:
    """ptxas takes only ASCII, even in comments, and takes an escaped quote for a path's end."""
    return _FILE_DIRECTIVE.sub(_with_octal_quotes, re.sub(r"[^\t\n -~]", "?", ptx))


def _with_octal_quotes(directive: re.Match[str]) -> str:
    path = re.sub(r"\\.", lambda escape: escape[0].replace('"', "042"), directive[2])
    return f'{directive[1]}{path}"'


def _with_version(ptx: str, least: float) -> str:
    def raised(directive: re.Match[str]) -> str:
        return f".version {max(least, float(directive[1]))}"

    return re.sub(r"^\.version (\d+\.\d)", raised, ptx, count=1, flags=re.M)


class MachineCode:
    """The forms of one module for one chip. Each is made when it is first asked for."""

    def __init__(self, llvm_ir: str, chip: Chip, options: CodegenOptions | None = None) -> None:
        self.llvm_ir = llvm_ir
        self.chip = chip
        self.options = options or CodegenOptions()
        self.tools: dict[Tool, Path] = {}
        """The libraries and programs that have had a part so far."""
        self.warnings: list[CompileWarning] = []
        """Those that LLVM has given so far."""
        self.lacked_ptxas = False
        """Whether the assembly would differ with it."""
        if self.options.opt_level not in range(4):
            raise Error(f"the optimisation level must be 0 to 3, not {self.options.opt_level}")

    @property
    def optimized_llvm_ir(self) -> str:
        return self._optimized.text

    @property
    def bitcode(self) -> bytes:
        return self._optimized.bitcode

    @lazy
    def assembly(self) -> str:
        """PTX, or AMD's assembly."""
        if self.chip.vendor == AMD:
            assembly = self._ask("emit", self._machine, self.bitcode, False)
            checks.check_amd_kernels(self.optimized_llvm_ir, assembly, self.chip)
        else:
            assembly = self._suiting_inline_assembly(_with_plain_paths(self._emit_ptx()))
            checks.check_shared_memory(assembly, self.chip)
        return assembly

    @lazy
    def object(self) -> bytes:
        """An ELF file that can still be linked with others."""
        if self.chip.vendor == NVIDIA:
            return self._assemble_ptx(self.assembly, "--compile-only")[0]
        assembly, machine = self.assembly, self._machine
        if not re.search(r";;#ASMSTART|; Start of file scope inline assembly", assembly):
            return self._ask("emit", machine, self.bitcode, True)
        # llvmlite has no assembler for AMD.
        flags = [f"-triple={machine.triple}", f"-mcpu={machine.cpu}", f"-mattr={machine.features}"]
        arguments = [*flags, "-filetype=obj", "kernels.s", "-o", "output"]
        return self._run(toolchain.LLVM_MC, arguments, {"kernels.s": assembly.encode()})[0]

    @lazy
    def binary(self) -> bytes:
        """What the vendor's driver loads: a cubin or a code object."""
        if self.chip.vendor == NVIDIA:
            return self._cubin[0]
        arguments = ["-shared", "--no-undefined", "kernels.o", "-o", "output"]
        return self._run(toolchain.LLD, arguments, {"kernels.o": self.object})[0]

    @lazy
    def fatbin(self) -> bytes:
        """On NVIDIA the cubin, with the PTX for later chips. On AMD the code object."""
        if self.chip.vendor == AMD:
            return self.binary
        files, chip = {"elf": self.binary, "ptx": self.assembly.encode()}, self.chip.name[3:]
        images = [f"--image3=kind={kind},sm={chip},file={kind}" for kind in files]
        return self._run(toolchain.FATBINARY, ["-64", *images, "--create=output"], files)[0]

    @lazy
    def resources(self) -> Mapping[str, KernelResources]:
        """By the name of the kernel. On NVIDIA, this needs ptxas."""
        if self.chip.vendor == AMD:
            return from_amd_assembly(self.assembly)
        return from_ptxas_log(self._cubin[1])

    @lazy
    def _machine(self) -> Machine:
        chip, options = self.chip, self.options
        features = [*chip.features, *options.features]
        if chip.vendor == AMD:
            checks.check_amd_attributes(self.llvm_ir, chip, features)
        else:
            asked = [int(each[4:]) for each in features if re.fullmatch(r"\+ptx\d{1,3}", each)]
            needed = [version for version, need in _PTX_NEEDS if need.search(self.llvm_ir)]
            version = max(chip.ptx_version, options.ptx_version, *asked, *needed)
            features = [each for each in features if each[4:] not in map(str, asked)]
            features.append(f"+ptx{version}")
        return Machine(
            chip.vendor.triple,
            chip.name,
            ",".join(features),
            options.opt_level,
            options.llvm_options,
        )

    @lazy
    def _optimized(self) -> Optimized:
        text, machine = self.llvm_ir, self._machine
        checks.check_target(text, self.chip, _data_layout(machine))
        libraries = {
            prefix: tool for prefix, tool in _LIBRARIES.items() if tool.vendor == self.chip.vendor
        }
        if self.options.libraries or any(f"@{prefix}" in text for prefix in libraries):
            found = {tool: tool.find(self.options.toolkit) for tool in libraries.values()}
            self.tools |= {tool: path for tool, path in found.items() if path is not None}
        paths = [(prefix, str(self.tools[t])) for prefix, t in libraries.items() if t in self.tools]
        own = [str(Path(path).absolute()) for path in self.options.libraries]
        optimized: Optimized = self._ask("optimize", machine, text, own, paths, self._definitions())
        self._check_resolved(optimized.unresolved)
        return optimized

    def _definitions(self) -> str:
        """A module with what the code and the libraries take for granted."""
        options, text = self.options, self.llvm_ir
        if self.chip.vendor == NVIDIA:
            has_library = bool(options.libraries) or toolchain.LIBDEVICE in self.tools
            flush = options.flush_denormals
            is_unsaid = flush and "nvvm-reflect-ftz" not in text
            functions = instruction_functions(
                text, has_library=has_library, correct_sqrt=options.correct_sqrt, flush=flush
            )
            return functions + _module_flag("nvvm-reflect-ftz", 1) * is_unsaid
        stated = re.search(r'!"amdhsa_code_object_version", i32 (\d+)', text)
        abi = options.abi_version if stated is None else int(stated[1])
        if abi not in (400, 500, 600):
            raise Error(f"the version of a code object must be 400, 500 or 600, not {abi}")
        is_wide = self.chip.subgroup_size == 64 or "+wavefrontsize64" in options.features
        major, minor, stepping = self.chip.chipset
        flags = {
            "finite_only_opt": options.finite_only,
            "unsafe_math_opt": options.unsafe_math,
            "daz_opt": options.flush_denormals,
            "correctly_rounded_sqrt32": options.correct_sqrt,
            "wavefrontsize64": is_wide,
        }
        numbers = {
            "wavefrontsize_log2": 6 if is_wide else 5,
            "ISA_version": 1000 * major + 100 * minor + stepping,
            "ABI_version": abi,
        }
        version = "" if stated else _module_flag("amdhsa_code_object_version", abi)
        return geometry_functions(text, abi) + control_constants(flags, numbers) + version

    def _check_resolved(self, names: Sequence[str]) -> None:
        for name in names:
            if self.chip.vendor == NVIDIA and name in _FROM_CUDA_DRIVER:
                continue
            if name.startswith("llvm."):
                raise Error(f"LLVM has no intrinsic '{name}'")
            hint = "define it in the gpu.module"
            for prefix, tool in _LIBRARIES.items():
                if not name.startswith(prefix):
                    continue
                if tool.vendor != self.chip.vendor:
                    hint = f"it is {tool.vendor.name}'s, so lower the module for {self.chip.name}"
                elif tool not in self.tools:
                    raise tool.missing(f"for '{name}'")
                else:
                    hint = f"{self.tools[tool]} does not have it"
            raise Error(f"device code uses '{name}', which is not defined", hint=hint)

    def _emit_ptx(self) -> str:
        """An intrinsic that is called by name does not say which PTX it needs, so find out."""
        machine = self._machine
        others, _, version = machine.features.rpartition("+ptx")

        def emit(version: int) -> str | Error:
            try:
                return self._ask(
                    "emit", machine._replace(features=f"{others}+ptx{version}"), self.bitcode, False
                )
            except _CannotSelect as error:
                return error

        if isinstance(first := emit(int(version)), str):
            return first
        newer = [each for each in _PTX_VERSIONS if each > int(version)]
        if not newer or isinstance(best := emit(newer.pop()), Error):
            raise first
        while newer:
            middle = len(newer) // 2
            if isinstance(attempt := emit(newer[middle]), str):
                best, newer = attempt, newer[:middle]
            else:
                newer = newer[middle + 1 :]
        return best

    def _suiting_inline_assembly(self, ptx: str) -> str:
        """LLVM does not look into it, so ask ptxas for its version, or else state the newest."""
        if not re.search(r"// begin inline asm|// Start of file scope inline assembly", ptx):
            return ptx
        if toolchain.PTXAS.find(self.options.toolkit) is None:
            self.lacked_ptxas = True
            return _with_version(ptx, _PTX_VERSIONS[-1] / 10)
        try:
            self._assemble_ptx(ptx, "--compile-only")
        except Error as error:
            if needed := re.findall(r"requires PTX ISA \.version (\d+\.\d)", error.message):
                newer = _with_version(ptx, max(map(float, needed)))
                # An error lists only the first few.
                return ptx if newer == ptx else self._suiting_inline_assembly(newer)
        return ptx

    @lazy
    def _cubin(self) -> tuple[bytes, str]:
        return self._assemble_ptx(self.assembly)

    def _assemble_ptx(self, ptx: str, *flags: str) -> tuple[bytes, str]:
        options = self.options
        arguments = [
            f"--gpu-name={self.chip.name}",
            f"--opt-level={options.opt_level}",
            "--verbose",
        ]
        if "\t.loc\t" in ptx:
            is_debug = re.search(r"^\.target .*, debug", ptx, re.M)
            arguments += ["--generate-line-info"]
            # ptxas refuses to optimise PTX that is marked for debugging.
            ptx = ptx.replace(is_debug[0], is_debug[0].removesuffix(", debug")) if is_debug else ptx
        arguments += [*flags, *options.assembler_options, "kernels.ptx", "--output-file=output"]
        return self._run(toolchain.PTXAS, arguments, {"kernels.ptx": ptx.encode()})

    def _ask(self, function: str, machine: Machine, *arguments: Any) -> Any:
        return _ask(function, machine, arguments, self.warnings)

    def _run(
        self, tool: Tool, arguments: Sequence[str], files: Mapping[str, bytes]
    ) -> tuple[bytes, str]:
        """The file `output` that the tool makes, and what it prints."""
        self.tools[tool] = tool.require(self.options.toolkit)
        try:
            with tempfile.TemporaryDirectory(prefix="xgpu-") as directory:
                for name, data in files.items():
                    Path(directory, name).write_bytes(data)
                log = tool.run(arguments, Path(directory), self.options.toolkit)
                return Path(directory, "output").read_bytes(), log
        except OSError as problem:
            raise Error(f"cannot exchange files with {tool.name}: {problem}") from None


def warm_up(options: CodegenOptions | None = None) -> None:
    """Let LLVM load while the caller does something else."""
    _worker(() if options is None else options.llvm_options).start()


def llvm_version() -> str:
    return _worker(()).call(f"{_SERVICE}:version")


def data_layout(chip: Chip) -> str:
    """The layout that code for the chip is generated with."""
    return _data_layout(Machine(chip.vendor.triple, chip.name))


class _CannotSelect(Error):
    """The back end has no instruction for something."""


@lru_cache(maxsize=4)
def _worker(_llvm_options: tuple[str, ...]) -> Worker:
    return Worker("LLVM", preload=[_SERVICE], environment={"LLVM_DISABLE_SYMBOLIZATION": "1"})


@lru_cache(maxsize=64)
def _data_layout(machine: Machine) -> str:
    return _ask("data_layout", machine, (), [])


def _module_flag(key: str, value: int) -> str:
    return f'!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !"{key}", i32 {value}}}'


def _ask(
    function: str, machine: Machine, arguments: Sequence[object], given: list[CompileWarning]
) -> Any:
    worker, output = _worker(machine.llvm_options), list[str]()
    try:
        return worker.call(f"{_SERVICE}:{function}", machine, *arguments, on_stderr=output.append)
    except WorkerDied as death:
        if not death.output or death.status == -signal.SIGKILL:
            raise
        raise _explain(death.output, machine) from None
    finally:
        for line in dict.fromkeys("".join(output).splitlines()):
            if feature := re.match(r"('.*') is not a recognized feature", line):
                raise Error(f"LLVM knows no feature {feature[1]} for {machine.cpu}")
            given.append(CompileWarning(f"LLVM: {line.removeprefix('warning: ')}"))
            warnings.warn(given[-1], stacklevel=2)


def _explain(output: str, machine: Machine) -> Error:
    """LLVM's last words, without its stack dump or its graph of the function."""
    lines = re.split(r"^(?:PLEASE submit|Stack dump)", output, flags=re.M)[0].strip().splitlines()
    message = "\n".join(line[:300] for line in lines if not re.match(r"\s+(t\d+|0x\w+): ", line))
    message = re.sub(r"^(LLVM ERROR|error): (<unknown>:0:0: )?", "", message[:2000], flags=re.M)
    text = f"LLVM cannot compile this for {machine.cpu}: {message}"
    if "Cannot select" in message or "PTX" in message:
        return _CannotSelect(text, hint="the chip may lack this operation")
    if "libcall" in message:
        return Error(text, hint="use an op of the math dialect, which becomes a library call")
    return Error(text)
