"""Passes over the interfaces of lowered device functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import DenseArrayBase, StringAttr, SymbolRefAttr, UnitAttr, i32
from xdsl.ir import Operation, SSAValue

from xgpu.analysis.aliasing import final_uses
from xgpu.analysis.functions import defined_functions, is_kernel
from xgpu.analysis.launch_bounds import EXPORTED, stated_bounds
from xgpu.analysis.launch_sites import launch_sites
from xgpu.dialects import gpu, llvm
from xgpu.ir.walking import all_ops
from xgpu.transforms.base import DevicePass
from xgpu.transforms.gpu_common.argument_attributes import KEPT_FIELDS
from xgpu.transforms.utils.editing import Emitter, replace_op

from .base import (
    device_modules,
    dictionaries_of,
    entry_of,
    erase_if_unused,
    is_plain_access,
    lowered_kernels,
    set_dictionaries,
)

SPECIALIZED = "xgpu.specialized"
"""Marks a kernel whose only caller reads its parameter list from the compiled code."""

_MAX_FIELDS = 32


@dataclass(frozen=True)
class RequireBlockSizePass(DevicePass):
    """Gives an NVVM kernel whose block size is known `nvvm.reqntid` in place of `nvvm.maxntid`."""

    name: ClassVar[str] = "nvvm-require-block-size"

    def run(self, root: Operation) -> None:
        for kernel in (op for module in device_modules(root) for op in defined_functions(module)):
            if "nvvm.kernel" in kernel.attributes and (
                size := stated_bounds(kernel).exact("block")
            ):
                kernel.attributes.pop("nvvm.maxntid", None)
                kernel.attributes["nvvm.reqntid"] = DenseArrayBase.from_list(i32, size)


@dataclass(frozen=True)
class InternalizePass(DevicePass):
    """Gives private device functions internal linkage, so that LLVM drops them once inlined."""

    name: ClassVar[str] = "gpu-internalize-functions"

    def run(self, root: Operation) -> None:
        internal, external = map(llvm.LinkageAttr, (llvm.Linkage.INTERNAL, llvm.Linkage.EXTERNAL))
        for op in (op for module in device_modules(root) for op in defined_functions(module)):
            if not isinstance(op, llvm.FuncOp) or is_kernel(op) or op.linkage != external:
                continue
            if op.get_attr_or_prop("sym_visibility") == StringAttr("private"):
                op.linkage = internal


@dataclass(frozen=True)
class MarkInvariantLoadsPass(DevicePass):
    """
    Marks the loads of a lowered kernel from a parameter that is `noalias` and `readonly`. LLVM then
    merges equal ones, however far apart. It sees through no descriptor, so run it after
    `gpu-drop-unused-parameters`.
    """

    name: ClassVar[str] = "gpu-mark-invariant-loads"

    def run(self, root: Operation) -> None:
        for kernel in lowered_kernels(root):
            arguments = entry_of(kernel).args
            attributes = dictionaries_of(kernel, "arg_attrs", len(arguments))
            for argument, own in zip(arguments, attributes, strict=True):
                if "llvm.noalias" in own and "llvm.readonly" in own:
                    for use in final_uses(argument, into_calls=False):
                        if isinstance(op := use.operation, llvm.LoadOp) and is_plain_access(op):
                            op.invariant = UnitAttr()


@dataclass(frozen=True)
class DropUnusedParametersPass(DevicePass):
    """
    Removes the parameters that lowered kernels do not use. It assumes that a kernel which the
    module launches has no other launches. `xgpu.kept_fields` on a kernel and on its launches lists
    the positions that remain.
    """

    name: ClassVar[str] = "gpu-drop-unused-parameters"

    infer: bool = True
    """Change every launched kernel, and not only one that was specialised for a call."""

    def run(self, root: Operation) -> None:
        sites: dict[Operation, list[gpu.LaunchFuncOp]] | None = None if self.infer else {}
        for module in device_modules(root):
            ops = all_ops(module)
            named = {op.callee for op in ops if isinstance(op, llvm.CallOp)}
            named |= {op.global_name for op in ops if isinstance(op, llvm.AddressOfOp)}
            _forward_fields(ops)
            for kernel in filter(is_kernel, defined_functions(module)):
                if not isinstance(kernel, llvm.FuncOp) or SymbolRefAttr(kernel.sym_name) in named:
                    continue
                if SPECIALIZED in kernel.attributes:
                    _drop_parameters(kernel, ())
                    continue
                sites = launch_sites(root) if sites is None else sites
                if kernel in sites and EXPORTED not in kernel.attributes:
                    _drop_parameters(kernel, sites[kernel])


def _forward_fields(ops: Sequence[Operation]) -> None:
    """Read each field of a descriptor from where it was put in, and drop what is then unused."""
    fields: dict[SSAValue, dict[tuple[int, ...], SSAValue]] = {}
    for op in ops:
        if isinstance(op, llvm.InsertValueOp):
            position, known = tuple(op.indices), fields.get(op.container, {})
            kept = {at: v for at, v in known.items() if not _overlap(at, position)}
            if len(kept) < _MAX_FIELDS:
                fields[op.res] = kept | {position: op.value}
        elif isinstance(op, llvm.ExtractValueOp) and op.container in fields:
            value = fields[op.container].get(tuple(op.indices))
            if value is not None:
                op.res.replace_all_uses_with(value)
    for op in reversed(ops):
        erase_if_unused(op)


def _overlap(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return one[: len(other)] == other[: len(one)]


def _drop_parameters(kernel: llvm.FuncOp, launches: Sequence[gpu.LaunchFuncOp]) -> None:
    entry = entry_of(kernel)
    kept = [each.index for each in entry.args if each.first_use is not None]
    if len(kept) == (count := len(entry.args)) or KEPT_FIELDS in kernel.attributes:
        return
    attributes = dictionaries_of(kernel, "arg_attrs", len(entry.args))
    for argument in reversed(entry.args):
        if argument.first_use is None:
            entry.erase_arg(argument)
    set_dictionaries(kernel, "arg_attrs", [attributes[position] for position in kept])
    kernel.function_type = llvm.FunctionType([each.type for each in entry.args])
    kernel.attributes[KEPT_FIELDS] = record = DenseArrayBase.from_list(i32, kept)
    for launch in launches:
        if launch.asyncToken is None and len(launch.kernelOperands) == count:
            _drop_operands(launch, kept)
        else:
            launch.attributes[KEPT_FIELDS] = record


def _drop_operands(launch: gpu.LaunchFuncOp, kept: Sequence[int]) -> None:
    """Shorten a launch that has one operand for each parameter."""
    shorter = gpu.LaunchFuncOp(
        launch.kernel,
        launch.grid_size,
        launch.block_size,
        [value for position, value in enumerate(launch.kernelOperands) if position in kept],
        cluster=launch.cluster_size,
        dynamic_shared_bytes=launch.dynamicSharedMemorySize,
        stream=launch.asyncObject,
        after=launch.asyncDependencies,
    )
    Emitter.before(launch).op(shorter).attributes |= launch.attributes
    replace_op(launch, ())
