"""`gpu-module-to-binary`: compiles each `gpu.module` for the targets that it names."""

import re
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
from xdsl.utils.hints import isa

from xgpu.backend.codegen import CodegenOptions, MachineCode
from xgpu.backend.llvm_ir import to_llvm_ir
from xgpu.backend.llvm_ir.module import blaming
from xgpu.backend.resources import amd_kernel_metadata
from xgpu.dialects import gpu, llvm, nvvm, rocdl
from xgpu.errors import Error
from xgpu.targets import AMD, CHIPS, NVIDIA, Chip, find_chip
from xgpu.transforms.base import Pass, ops_within

_Target = nvvm.TargetAttr | rocdl.TargetAttr
_FORMATS = {
    **dict.fromkeys(("offloading", "llvm"), gpu.CompilationTarget.OFFLOAD),
    **dict.fromkeys(("assembly", "isa"), gpu.CompilationTarget.ASSEMBLY),
    **dict.fromkeys(("binary", "bin"), gpu.CompilationTarget.BINARY),
    **dict.fromkeys(("fatbinary", "fatbin"), gpu.CompilationTarget.FATBIN),
}
_OLD_NVIDIA_CHIP = re.compile("sm_(50|52|53|60|61|62|70|72)")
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
    """Bitcode, assembly, a loadable binary, or on NVIDIA a binary together with its PTX."""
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
            if not module.targets:
                hint = "run --nvvm-attach-target or --rocdl-attach-target first"
                raise Error.at(module, "the module has no target to be compiled for", hint=hint)
            with blaming(module):
                objects = [self._compile(module, target) for target in module.targets]
            binary = gpu.BinaryOp(module.sym_name.data, objects, handler=module.offloading_handler)
            binary.location = module.location
            Rewriter.replace_op(module, binary)

    def _compile(self, module: gpu.ModuleOp, target: Attribute) -> gpu.ObjectAttr:
        if not isinstance(target, _Target):
            raise Error(f"cannot compile for {target}")
        if module.targets != (alone := ArrayAttr[Attribute]([target])):
            module = module.clone()
            module.targets = alone
        llvm_ir = to_llvm_ir(module, triple=target.triple.data)
        code = MachineCode(llvm_ir, _chip(target), self._options(module, target))
        format, is_amd = _FORMATS[self.format], isinstance(target, rocdl.TargetAttr)
        properties: dict[str, Attribute] = (
            {"section": StringAttr(self.section)} if self.section else {}
        )
        kernels = None
        if format is gpu.CompilationTarget.OFFLOAD:
            data = code.bitcode
        elif format is gpu.CompilationTarget.ASSEMBLY:
            data = code.assembly.encode()
            # The driver compiles PTX as it loads it, at this level.
            properties |= {} if is_amd else {"O": IntegerAttr(target.O.data, i32)}
        elif format is gpu.CompilationTarget.BINARY:
            data = code.binary
        else:
            data = code.fatbin
            if is_amd:
                format, kernels = gpu.CompilationTarget.BINARY, _kernel_table(module, code.assembly)
        described = DictionaryAttr(properties) if properties else None
        return gpu.ObjectAttr(target, format, data, properties=described, kernels=kernels)

    def _options(self, module: gpu.ModuleOp, target: _Target) -> CodegenOptions:
        linked = () if isinstance(target.link, NoneAttr) else target.link.data
        is_fast = target.has_flag("fast")
        options = CodegenOptions(
            opt_level=target.O.data,
            features=tuple(filter(None, map(str.strip, target.features.data.split(",")))),
            libraries=(*self.l, *(each.data for each in linked if isinstance(each, StringAttr))),
            toolkit=self.toolkit or None,
        )
        if isinstance(target, rocdl.TargetAttr):
            return options._replace(
                abi_version=int(target.abi.data),
                flush_denormals=target.has_flag("daz"),
                finite_only=is_fast or target.has_flag("finite_only"),
                unsafe_math=is_fast or target.has_flag("unsafe_math"),
                correct_sqrt=not (is_fast or target.has_flag("unsafe_sqrt")),
            )
        needs = (op.requires().ptx for op in ops_within(module, nvvm.NVVMOp))
        return options._replace(
            ptx_version=max(needs, default=0),
            flush_denormals=target.has_flag("ftz"),
            assembler_options=(*_split(self.opts), *_ptxas_flags(target)),
        )


def _chip(target: _Target) -> Chip:
    name = target.chip.data
    if _OLD_NVIDIA_CHIP.fullmatch(name):
        # MLIR's default is among these. CUDA 13 has dropped them, but its driver reads their PTX.
        chip = CHIPS["sm_75"]._replace(name=name, ptx_version=61 if name == "sm_72" else 60)
    else:
        chip = find_chip(name)
    if chip.vendor != (AMD if isinstance(target, rocdl.TargetAttr) else NVIDIA):
        raise Error(
            f"{chip.name} is {chip.vendor.name}'s, so it needs a #{chip.vendor.dialect}.target"
        )
    return chip


def _split(flags: str) -> list[str]:
    try:
        return shlex.split(flags)
    except ValueError as problem:
        raise Error(f"cannot read the flags '{flags}': {str(problem).lower()}") from None


def _ptxas_flags(target: nvvm.TargetAttr) -> list[str]:
    flags = target.flags.data if isinstance(target.flags, DictionaryAttr) else {}
    given = flags.get("ptxas-cmd-options", ArrayAttr[StringAttr]([]))
    if not isa(given, ArrayAttr[StringAttr]):
        raise Error(f"'ptxas-cmd-options' must be a list of strings, not {given}")
    return [each.data for each in given]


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
