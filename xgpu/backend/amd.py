"""Code generation for AMD: assembly and objects from LLVM, and code objects from lld."""

import re
from collections.abc import Iterable, Mapping

from xgpu.support.errors import Error
from xgpu.targets import Chip

from . import toolchain
from .amd_definitions import control_constants, geometry_functions
from .generator import Generator, module_flag
from .resources import KernelResources, from_amd_assembly


class AmdGenerator(Generator):
    def features(self, asked: list[str]) -> list[str]:
        _check_attributes(self.llvm_ir, self.chip, asked)
        return asked

    def definitions(self) -> str:
        options, text = self.options, self.llvm_ir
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
        version = "" if stated else module_flag("amdhsa_code_object_version", abi)
        return geometry_functions(text, abi) + control_constants(flags, numbers) + version

    def assembly(self) -> str:
        assembly = self.ask("emit", self.machine, self.optimized.bitcode, False)
        _check_kernels(self.optimized.text, assembly, self.chip)
        return assembly

    def object(self, assembly: str) -> bytes:
        machine = self.machine
        if not re.search(r";;#ASMSTART|; Start of file scope inline assembly", assembly):
            return self.ask("emit", machine, self.optimized.bitcode, True)
        # llvmlite has no assembler for AMD.
        flags = [f"-triple={machine.triple}", f"-mcpu={machine.cpu}", f"-mattr={machine.features}"]
        arguments = [*flags, "-filetype=obj", "kernels.s", "-o", "output"]
        return self.run(toolchain.LLVM_MC, arguments, {"kernels.s": assembly.encode()})[0]

    def binary(self, assembly: str) -> bytes:
        arguments = ["-shared", "--no-undefined", "kernels.o", "-o", "output"]
        return self.run(toolchain.LLD, arguments, {"kernels.o": self.object(assembly)})[0]

    def resources(self, assembly: str) -> Mapping[str, KernelResources]:
        return from_amd_assembly(assembly)


def _check_attributes(text: str, chip: Chip, features: Iterable[str]) -> None:
    limit = chip.vendor.max_threads
    for size in set(re.findall(r'"amdgpu-flat-work-group-size"="([^"]*)"', text)):
        bounds = re.fullmatch(r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", size)
        if bounds is None or not 1 <= int(bounds[1]) <= int(bounds[2]) <= limit:
            raise Error(f'a flat work-group size is "min,max" within 1 and {limit}, not "{size}"')
    for given in {",".join(features), *re.findall(r'"target-features"="([^"]*)"', text)}:
        asked = {size for size in (32, 64) if f"+wavefrontsize{size}" in given.split(",")}
        if len(asked) > 1:
            raise Error("the features ask for waves of both 32 and 64 lanes")
        if lacking := asked.difference(chip.subgroup_sizes):
            raise Error(f"{chip.name} has no waves of {lacking.pop()} lanes")


def _check_kernels(optimized: str, assembly: str, chip: Chip) -> None:
    """Raise an error if LLVM dropped a kernel, as it does when the chip lacks a feature."""
    defined = len(re.findall(r"^define [^@\n]*\bamdgpu_kernel ", optimized, re.M))
    if (emitted := len(re.findall(r"^\s*\.amdhsa_kernel ", assembly, re.M))) < defined:
        raise Error(
            f"{defined - emitted} of {defined} kernels need features that {chip.name} lacks",
            hint="check their 'target_features' and 'target_cpu'",
        )
