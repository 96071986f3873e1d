"""Reads a kernel's promises about its arguments from the IR."""

from collections.abc import Container, Iterator

from xdsl.ir import BlockArgument, Operation, SSAValue

from xgpu.analysis.facts import DISTINCT
from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.support.errors import Location
from xgpu.transforms.gpu_common.argument_attributes import ALIGN, NOALIAS
from xgpu.transforms.optimize.base import dictionaries_of, entry_of, integer_in

from .promises import Promise


def declared_promises(
    kernel: Operation, count: int, written: Container[SSAValue], index_bits: int
) -> Iterator[Promise]:
    """The promises in attributes of `count` arguments, and in ops that every thread reaches."""
    entry, location = entry_of(kernel), Location.of(kernel)
    arguments = entry.args[:count]
    buffers = [each for each in arguments if memref.as_ranked(each.type)]

    def others(
        buffer: SSAValue, among: Container[SSAValue], *, if_written: bool
    ) -> tuple[int, ...]:
        return tuple(
            each.index
            for each in buffers
            if each is not buffer and each in among
            if not if_written or each in written or buffer in written
        )

    attributes = dictionaries_of(kernel, "arg_attrs", len(arguments))
    for argument, own in zip(arguments, attributes, strict=True):
        if llvm.passed_in_memory(own) is not None:  # They speak of the kernel's own copy.
            continue
        is_buffer = argument in buffers
        for name, value in own.items():
            promise = Promise(argument.index, f"its '{name}'", location)
            if name in (ALIGN, "llvm.align") and (is_buffer or _is_pointer(argument)):
                yield promise._replace(alignment=max(integer_in(own, name), 1))
            elif name in (DISTINCT, NOALIAS, "llvm.noalias") and is_buffer:
                apart = others(argument, buffers, if_written=name != DISTINCT)
                yield promise._replace(apart_from=apart)
            elif name == "llvm.nonnull" and _is_pointer(argument):
                yield promise._replace(interval=(1, 0))
            elif name == "llvm.range" and isinstance(value, llvm.ConstantRangeAttr):
                yield promise._replace(interval=(value.lower.value.data, value.upper.value.data))
        if is_buffer and index_bits < 64:
            origin = f"an index of {index_bits} bits"
            yield Promise(argument.index, origin, location, index_bits=index_bits)
    for op in entry.ops:
        if not isinstance(op, memref.AssumeAlignmentOp | memref.DistinctObjectsOp):
            continue
        for buffer in (v for v in op.operands if isinstance(v, BlockArgument) and v in buffers):
            promise = Promise(buffer.index, f"'{op.name}'", Location.of(op))
            if isinstance(op, memref.AssumeAlignmentOp):
                yield promise._replace(alignment=op.alignment.value.data, counts_offset=True)
            else:
                yield promise._replace(apart_from=others(buffer, op.operands, if_written=True))


def _is_pointer(value: SSAValue) -> bool:
    return isinstance(value.type, llvm.PointerType)
