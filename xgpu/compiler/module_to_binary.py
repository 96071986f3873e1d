"""`gpu-module-to-binary`: compiles each `gpu.module` for the targets that it names."""

import shlex
from dataclasses import dataclass
from typing import Literal

from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseArrayBase,
    DictionaryAttr,
    IntegerAttr,
    NoneAttr,
    StringAttr,
    i32,
    i64,
)
from xdsl.ir import Attribute, Operation
from xdsl.rewriter import Rewriter

from xgpu.backend.resources import amd_kernel_metadata
from xgpu.dialects import gpu, llvm
from xgpu.support.errors import Error, blaming
from xgpu.targets import AMD
from xgpu.transforms.base import Pass, ops_within

from .device_code import DeviceCode

_FORMATS = {
    **dict.fromkeys(("offloading", "llvm"), gpu.CompilationTarget.OFFLOAD),
    **dict.fromkeys(("assembly", "isa"), gpu.CompilationTarget.ASSEMBLY),
    **dict.fromkeys(("binary", "bin"), gpu.CompilationTarget.BINARY),
    **dict.fromkeys(("fatbinary", "fatbin"), gpu.CompilationTarget.FATBIN),
}
_AMD_FIGURES = (
    *("agpr_count", "sgpr_count", "sgpr_spill_count", "vgpr_count", "vgpr_spill_count"),
    *("group_segment_fixed_size", "private_segment_fixed_size"),
    *("max_flat_workgroup_size", "wavefront_size"),
)


@dataclass(frozen=True)
class ModuleToBinaryPass(Pass):
    """Replaces each `gpu.module` by a `gpu.binary`, with an object for each of its targets."""

    name = "gpu-module-to-binary"

    format: Literal[
        "offloading", "llvm", "assembly", "isa", "binary", "bin", "fatbinary", "fatbin"
    ] = "fatbin"
    """The output: bitcode, assembly, a loadable binary, or on NVIDIA a binary with its PTX."""
    l: tuple[str, ...] = ()  # noqa: E741
    """Bitcode libraries to link."""
    opts: str = ""
    """Flags for ptxas."""
    section: str = ""
    """The ELF section of the host program that the binary goes in."""
    toolkit: str = ""
    """A CUDA or ROCm installation to prefer."""

    def run(self, root: Operation) -> None:
        for module in ops_within(root, gpu.ModuleOp):
            if module is root:
                raise Error.at(root, f"'{self.name}' must run on the op around a gpu.module")
            if inner := next(ops_within(module.body, gpu.ModuleOp), None):
                raise Error.at(inner, "a gpu.module within another cannot be compiled")
            if not module.targets:
                hint = "run --nvvm-attach-target or --rocdl-attach-target first"
                raise Error.at(module, "the module has no target to be compiled for", hint=hint)
            with blaming(module):
                objects = [self._compile(module, target) for target in module.targets]
            binary = gpu.BinaryOp(module.sym_name.data, objects, handler=module.offloading_handler)
            binary.location = module.location
            Rewriter.replace_op(module, binary)

    def _compile(self, module: gpu.ModuleOp, target: Attribute) -> gpu.ObjectAttr:
        if module.targets != (alone := ArrayAttr[Attribute]([target])):
            module = module.clone()
            module.targets = alone
        code = DeviceCode(module, target, toolkit=self.toolkit or None)
        code.options = code.options._replace(
            libraries=(*self.l, *code.options.libraries),
            assembler_options=(*_split(self.opts), *code.options.assembler_options),
        )
        format, is_amd = _FORMATS[self.format], code.chip.vendor == AMD
        properties: dict[str, Attribute] = (
            {"section": StringAttr(self.section)} if self.section else {}
        )
        kernels = None
        if format is gpu.CompilationTarget.OFFLOAD:
            data = code.bitcode
        elif format is gpu.CompilationTarget.ASSEMBLY:
            data = code.assembly.encode()
            # The driver compiles PTX as it loads it, at this level.
            properties |= {} if is_amd else {"O": IntegerAttr(code.options.opt_level, i32)}
        elif format is gpu.CompilationTarget.BINARY:
            data = code.binary
        else:
            data = code.fatbin
            if is_amd:
                format, kernels = gpu.CompilationTarget.BINARY, _kernel_table(module, code.assembly)
        described = DictionaryAttr(properties) if properties else None
        return gpu.ObjectAttr(target, format, data, properties=described, kernels=kernels)


def _split(flags: str) -> list[str]:
    try:
        return shlex.split(flags)
    except ValueError as problem:
        raise Error(f"cannot read the flags '{flags}': {str(problem).lower()}") from None


def _kernel_table(module: gpu.ModuleOp, assembly: str) -> gpu.KernelTableAttr:
    reported = amd_kernel_metadata(assembly)
    kernels: list[gpu.KernelMetadataAttr] = []
    for function in ops_within(module, llvm.FuncOp):
        if (figures := reported.get(function.sym_name.data)) is None:
            continue
        entries: dict[str, Attribute] = {
            key: IntegerAttr(figures.get(key, [0])[0], i64) for key in _AMD_FIGURES
        }
        for key in ("reqd_workgroup_size", "workgroup_size_hint"):
            entries[key] = DenseArrayBase.from_list(i32, figures.get(key, [-1] * 3))
        metadata = DictionaryAttr(dict(sorted(entries.items())))
        arguments = function.arg_attrs or NoneAttr()
        kernels.append(
            gpu.KernelMetadataAttr(function.sym_name, function.function_type, arguments, metadata)
        )
    return gpu.KernelTableAttr.of(kernels)
