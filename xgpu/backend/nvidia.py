"""Code generation for NVIDIA: PTX from LLVM, and cubins from ptxas."""

import re
from collections.abc import Mapping

from xgpu.support.errors import Error
from xgpu.targets import Chip

from . import toolchain
from .checks import stated_pointer_bits
from .generator import Generator, module_flag
from .llvm_client import CannotSelect
from .nvidia_definitions import instruction_functions
from .resources import KernelResources, from_ptxas_log, static_workgroup_bytes

_PTX_VERSIONS = (63, 64, 65, *range(70, 79), *range(80, 89), 90)
"""The versions of PTX that LLVM has for the supported chips."""
_PTX_NEEDS = (
    (73, re.compile(r"= alloca [^\n]*, i\d+ %|@llvm\.stacksave")),
    (77, re.compile(r'"nvvm\.grid_constant"')),
    (83, re.compile(r"(?:atomicrmw|cmpxchg|atomic) [^\n]*\bi128\b")),
)
_FILE_DIRECTIVE = re.compile(r'^(\t\.file\t\d+ ")(.*)"$', re.MULTILINE)


class NvidiaGenerator(Generator):
    DRIVER_FUNCTIONS = frozenset(("vprintf", "malloc", "free", "__assertfail", "__nvvm_reflect"))

    _cubin: tuple[bytes, str] | None = None

    def features(self, asked: list[str]) -> list[str]:
        stated = [int(each[4:]) for each in asked if re.fullmatch(r"\+ptx\d{1,3}", each)]
        needed = [version for version, need in _PTX_NEEDS if need.search(self.llvm_ir)]
        version = max(self.chip.ptx_version, self.options.ptx_version, *stated, *needed)
        return [*(each for each in asked if each[4:] not in map(str, stated)), f"+ptx{version}"]

    def llvm_options(self) -> tuple[str, ...]:
        # Triton's code, and clang's with -fcuda-short-ptr, has 32-bit pointers to shared memory.
        is_short = stated_pointer_bits(self.llvm_ir, self.chip.vendor.workgroup_space) == 32
        return tuple(dict.fromkeys([*super().llvm_options(), *["-nvptx-short-ptr"] * is_short]))

    def definitions(self) -> str:
        options, text = self.options, self.llvm_ir
        has_library = bool(options.libraries) or toolchain.LIBDEVICE in self.tools
        flush = options.flush_denormals
        is_unsaid = flush and "nvvm-reflect-ftz" not in text
        functions = instruction_functions(
            text, has_library=has_library, correct_sqrt=options.correct_sqrt, flush=flush
        )
        return functions + module_flag("nvvm-reflect-ftz", 1) * is_unsaid

    def assembly(self) -> str:
        ptx = self._with_version_for_inline_assembly(_with_plain_paths(self._emit_ptx()))
        _check_shared_memory(ptx, self.chip)
        return ptx

    def object(self, assembly: str) -> bytes:
        return self._assemble_ptx(assembly, "--compile-only")[0]

    def binary(self, assembly: str) -> bytes:
        return self._cubin_and_log(assembly)[0]

    def resources(self, assembly: str) -> Mapping[str, KernelResources]:
        return from_ptxas_log(self._cubin_and_log(assembly)[1])

    def fatbin(self, assembly: str, binary: bytes) -> bytes:
        files, chip = {"elf": binary, "ptx": assembly.encode()}, self.chip.name[3:]
        images = [f"--image3=kind={kind},sm={chip},file={kind}" for kind in files]
        return self.run(toolchain.FATBINARY, ["-64", *images, "--create=output"], files)[0]

    def _cubin_and_log(self, ptx: str) -> tuple[bytes, str]:
        self._cubin = self._cubin or self._assemble_ptx(ptx)
        return self._cubin

    def _emit_ptx(self) -> str:
        """The code in the oldest PTX that works. An intrinsic called by name does not state one."""
        machine = self.machine
        others, _, version = machine.features.rpartition("+ptx")

        def emit(version: int) -> str | Error:
            try:
                return self.ask(
                    "emit",
                    machine._replace(features=f"{others}+ptx{version}"),
                    self.optimized.bitcode,
                    False,
                )
            except CannotSelect as error:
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

    def _with_version_for_inline_assembly(self, ptx: str) -> str:
        """Raise the PTX version to the one that ptxas asks for, or without ptxas to the newest."""
        if not re.search(r"// begin inline asm|// Start of file scope inline assembly", ptx):
            return ptx
        if toolchain.PTXAS.find(self.options.toolkit) is None:
            self.lacked_assembler = True
            return _with_version(ptx, _PTX_VERSIONS[-1] / 10)
        try:
            self._assemble_ptx(ptx, "--compile-only")
        except Error as error:
            if needed := re.findall(r"requires PTX ISA \.version (\d+\.\d)", error.message):
                newer = _with_version(ptx, max(map(float, needed)))
                # An error lists only the first few.
                return ptx if newer == ptx else self._with_version_for_inline_assembly(newer)
        return ptx

    def _assemble_ptx(self, ptx: str, *flags: str) -> tuple[bytes, str]:
        options = self.options
        arguments = [f"--gpu-name={self.chip.name}", f"--opt-level={options.opt_level}"]
        if "\t.loc\t" in ptx:
            is_debug = re.search(r"^\.target .*, debug", ptx, re.M)
            arguments += ["--generate-line-info"]
            # ptxas refuses to optimise PTX that is marked for debugging.
            ptx = ptx.replace(is_debug[0], is_debug[0].removesuffix(", debug")) if is_debug else ptx
        arguments += ["--verbose", *flags, *options.assembler_options]
        arguments += ["kernels.ptx", "--output-file=output"]
        return self.run(toolchain.PTXAS, arguments, {"kernels.ptx": ptx.encode()})


def _with_plain_paths(ptx: str) -> str:
    """Simplify source paths: ptxas refuses non-ASCII text and ends a path at an escaped quote."""
    return _FILE_DIRECTIVE.sub(_with_octal_quotes, re.sub(r"[^\t\n -~]", "?", ptx))


def _with_octal_quotes(directive: re.Match[str]) -> str:
    path = re.sub(r"\\.", lambda escape: escape[0].replace('"', "042"), directive[2])
    return f'{directive[1]}{path}"'


def _with_version(ptx: str, least: float) -> str:
    def raised(directive: re.Match[str]) -> str:
        return f".version {max(least, float(directive[1]))}"

    return re.sub(r"^\.version (\d+\.\d)", raised, ptx, count=1, flags=re.M)


def _check_shared_memory(ptx: str, chip: Chip) -> None:
    limit = chip.max_workgroup_bytes if chip.sm_suffix == "a" else chip.max_static_workgroup_bytes
    for kernel, size in static_workgroup_bytes(ptx):
        if size > limit:
            raise Error(
                f"kernel '{kernel}' has {size} bytes of static workgroup memory, "
                f"and {chip.name} allows {limit}",
                hint=f"with dynamic shared memory, it allows {chip.max_workgroup_bytes}",
            )
