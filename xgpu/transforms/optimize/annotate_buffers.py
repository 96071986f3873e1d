"""Tells LLVM what a kernel does with its buffers."""

from dataclasses import dataclass
from math import prod
from typing import ClassVar

from xdsl.dialects.builtin import IntegerAttr, UnitAttr, i64
from xdsl.ir import Operation, SSAValue

from xgpu.analysis.buffer_effects import BufferEffects, buffer_effects
from xgpu.analysis.facts import DISTINCT, MAX_ALIGNMENT
from xgpu.dialects import gpu
from xgpu.dialects.core import memref
from xgpu.transforms.base import DevicePass
from xgpu.transforms.gpu_common.argument_attributes import NOALIAS, READONLY

from .base import device_modules, dictionaries_of, element_bytes, set_dictionaries

_LEAST_WORKGROUP_BYTES = 48 * 1024
"""The workgroup memory that every chip has."""


@dataclass(frozen=True)
class AnnotateBuffersPass(DevicePass):
    """
    Marks the memrefs that a kernel only reads, and the distinct ones for which `noalias` holds.
    Carries a user's `llvm.noalias` to the aligned pointer. Aligns workgroup memory for the widest
    access.
    """

    name: ClassVar[str] = "gpu-annotate-buffers"

    def run(self, root: Operation) -> None:
        for module in device_modules(root):
            for function, effects in buffer_effects(module).items():
                if isinstance(function, gpu.FuncOp):
                    _annotate_arguments(function, effects)
                    _align_workgroup_memory(function)


def _annotate_arguments(function: gpu.FuncOp, effects: BufferEffects) -> None:
    attributes = dictionaries_of(function, "arg_attrs", len(function.args))
    for argument, own in zip(function.args, attributes, strict=True):
        if memref.as_ranked(argument.type) is None:
            continue
        is_written = argument in effects.written
        # LLVM moves accesses to a noalias buffer across barriers, as if no other thread had it.
        is_shared = is_written and effects.synchronises
        is_declared = own.pop("llvm.noalias", None) is not None
        if not is_shared and (is_declared or (DISTINCT in own and not effects.is_opaque)):
            own[NOALIAS] = UnitAttr()
        if not is_written and "llvm.writeonly" not in own:
            own[READONLY] = UnitAttr()
    set_dictionaries(function, "arg_attrs", attributes)


def _align_workgroup_memory(function: gpu.FuncOp) -> None:
    sizes = list(map(_bytes, function.workgroup_attributions))
    padding = sum(-size % MAX_ALIGNMENT for size in sizes)
    if 0 in sizes or (padding and sum(sizes) + padding > _LEAST_WORKGROUP_BYTES):
        return
    attributes = dictionaries_of(function, "workgroup_attrib_attrs", len(sizes))
    for size, own in zip(sizes, attributes, strict=False):
        if size >= MAX_ALIGNMENT:
            own.setdefault("llvm.align", IntegerAttr(MAX_ALIGNMENT, i64))
    set_dictionaries(function, "workgroup_attrib_attrs", attributes)


def _bytes(buffer: SSAValue) -> int:
    """The size of `buffer` in bytes, or 0 unless it is a plain array of scalars."""
    type = memref.as_ranked(buffer.type)
    if type is None or not memref.has_identity_layout(type):
        return 0
    return prod(size or 0 for size in memref.static_shape(type)) * element_bytes(buffer)
