"""The nvvm dialect's attributes, and those of its ops that are more than one call."""

from collections.abc import Sequence
from math import prod
from typing import cast

from xdsl.dialects.builtin import IntegerAttr, i1, i8, i16, i32, i64
from xdsl.ir import Attribute

from xgpu.backend.mappings import NVVM_STRINGS
from xgpu.dialects import llvm, nvvm
from xgpu.dialects.nvvm.base import SHARED
from xgpu.support.errors import Error

from .builder import Builder
from .extension import Extension, Function
from .properties import integers
from .values import Value, quote

EXTENSION = Extension()

_KERNEL_PARAMETERS = llvm.PointerType(101)
_VERSION_BIT = 46
_DESCRIPTOR_FIELDS = ((0, 14), (16, 14), (32, 14), (_VERSION_BIT, 3), (49, 3), (52, 1), (61, 3))
"""The first bit and the width of each field of a matrix descriptor. The version is always 1."""


@EXTENSION.function_attribute(nvvm.KERNEL)
def kernel(op: llvm.FuncOp, function: Function) -> None:
    function.calling_convention = "ptx_kernel"


@EXTENSION.function_attribute(nvvm.BLOCKS_ARE_CLUSTERS)
def blocks_are_clusters(op: llvm.FuncOp, function: Function) -> None:
    function.strings[nvvm.BLOCKS_ARE_CLUSTERS] = ""


@EXTENSION.function_attribute(*nvvm.COUNT_ATTRIBUTES)
def counts(op: llvm.FuncOp, function: Function) -> None:
    for name in nvvm.COUNT_ATTRIBUTES:
        if name in op.attributes:
            count = cast(IntegerAttr, op.attributes[name]).value.data
            if not 0 <= count < 2**32:
                raise Error.at(op, f"'{name}' must be an unsigned 32-bit number, not {count}")
            function.strings[NVVM_STRINGS.get(name, name)] = str(count)


@EXTENSION.function_attribute(*nvvm.SIZE_ATTRIBUTES)
def sizes(op: llvm.FuncOp, function: Function) -> None:
    given = {
        name: list(integers(op.attributes[name]))
        for name in nvvm.SIZE_ATTRIBUTES
        if name in op.attributes
    }
    for name, size in given.items():
        # A cluster size of zero leaves it to the launch.
        if min(size) < 1 and (name != nvvm.CLUSTER_DIM or any(size)):
            raise Error.at(op, f"'{name}' has a size below 1: {size}")
        function.strings[name] = ",".join(map(str, size))
    required, limit = given.get(nvvm.REQNTID), given.get(nvvm.MAXNTID)
    if required and limit and prod(required) > prod(limit):
        raise Error.at(
            op,
            f"'{nvvm.REQNTID}' requires {prod(required)} threads, "
            f"but '{nvvm.MAXNTID}' allows {prod(limit)}",
        )
    if nvvm.REQNTID in function.strings:
        # ptxas refuses a kernel that has both directives.
        function.strings.pop(nvvm.MAXNTID, None)


@EXTENSION.parameter_attribute(nvvm.GRID_CONSTANT)
def grid_constant(name: str, value: Attribute) -> str:
    return quote(name)


@EXTENSION.op(nvvm.NVVMOp)
def intrinsic(op: nvvm.NVVMOp, builder: Builder) -> Sequence[Value]:
    _refuse_inline_ptx(op)
    return builder.intrinsic(op)


def _refuse_inline_ptx(op: nvvm.NVVMOp) -> None:
    if op.needs_inline_ptx():
        hint = "lower it to inline PTX first, with --convert-nvvm-to-llvm"
        raise Error.at(op, f"LLVM has no intrinsic for this '{op.name}'", hint=hint)


@EXTENSION.op(nvvm.BarrierOp)
def barrier(op: nvvm.BarrierOp, builder: Builder) -> Value | Sequence[Value]:
    if op.reduction_op is None:
        return builder.intrinsic(op)
    name, (*barrier, predicate), _ = op.intrinsic_call()
    is_set = builder.emit(f"icmp ne {builder.value(predicate)}, 0", i1)
    type = i32 if op.reduction_op.data is nvvm.BarrierReduction.POPC else i1
    return builder.cast("zext", builder.call_intrinsic(name, [*barrier, is_set], type), i32)


@EXTENSION.op(nvvm.ElectSyncOp)
def elect(op: nvvm.ElectSyncOp, builder: Builder) -> Value:
    name, arguments, _ = op.intrinsic_call()
    return builder.extract(builder.call_intrinsic(name, arguments, llvm.StructType([i32, i1])), 1)


@EXTENSION.op(nvvm.ScopedMBarrierOp)
def scoped_mbarrier(op: nvvm.ScopedMBarrierOp, builder: Builder) -> Value:
    _refuse_inline_ptx(op)
    name, (address, *others), _ = op.intrinsic_call()
    type = next(iter(op.result_types), None)
    if not op.is_remote:
        address = builder.cast("addrspacecast", address, SHARED)
        # The intrinsic gives the barrier's state even where the op does not.
        type = i64 if isinstance(op, nvvm.MBarrierArrivalOp) else type
    return builder.call_intrinsic(name, [address, *others], type)


@EXTENSION.op(nvvm.PrefetchOp)
def prefetch(op: nvvm.PrefetchOp, builder: Builder) -> None:
    _refuse_inline_ptx(op)
    if op.tensormap and op.in_param_space:
        address = builder.cast("addrspacecast", op.addr, _KERNEL_PARAMETERS)
        builder.call_intrinsic(op.intrinsic_call().name, [address], overloads=[address.type])
    else:
        builder.intrinsic(op)


@EXTENSION.op(nvvm.DotAccumulateOp)
def dot_accumulate(op: nvvm.DotAccumulateOp, builder: Builder) -> Value:
    name, (a, b, *others), _ = op.intrinsic_call()
    packed = [builder.cast("bitcast", each, i32) for each in (a, b)]
    return builder.call_intrinsic(name, [*packed, *others], i32)


@EXTENSION.op(nvvm.ConvertF32x4Op)
def narrow_four(op: nvvm.ConvertF32x4Op, builder: Builder) -> Sequence[Value]:
    return builder.intrinsic(op)


@EXTENSION.op(nvvm.NarrowingOp)
def narrow_two(op: nvvm.NarrowingOp, builder: Builder) -> Value:
    (type,) = op.result_types
    packed = builder.call_intrinsic(op.intrinsic_name(), op.operands, i16)
    return builder.cast("trunc" if type == i8 else "bitcast", packed, type)


@EXTENSION.op(nvvm.WideningOp)
def widen(op: nvvm.WideningOp, builder: Builder) -> Value:
    (source,) = op.operands
    packed = builder.cast("zext" if source.type == i8 else "bitcast", source, i16)
    return builder.call_intrinsic(op.intrinsic_name(), [packed], op.result_types[0])


@EXTENSION.op(nvvm.WMMALoadOp)
def wmma_load(op: nvvm.WMMALoadOp, builder: Builder) -> Value | Sequence[Value]:
    if (type := op.res.type) != llvm.StructType([i32]):
        return builder.intrinsic(op)
    # The intrinsic gives a lone register as it is.
    name, arguments, overloads = op.intrinsic_call()
    register = builder.call_intrinsic(name, arguments, i32, overloads)
    return builder.emit(f"insertvalue {builder.constant(type, 'poison')}, {register}, 0", type)


@EXTENSION.op(nvvm.Tcgen05MmaSmemDescOp)
def matrix_descriptor(op: nvvm.Tcgen05MmaSmemDescOp, builder: Builder) -> Value:
    descriptor = builder.constant(i64, "0")
    operands = iter(op.operands)
    for first, width in _DESCRIPTOR_FIELDS:
        if first == _VERSION_BIT:
            bits = str(1 << first)
        else:
            field = builder.cast("zext", next(operands), i32)
            masked = builder.emit(f"and {field}, {2**width - 1}", i32)
            bits = builder.emit(f"shl {builder.cast('zext', masked, i64)}, {first}", i64).text
        descriptor = builder.emit(f"or {descriptor}, {bits}", i64)
    return descriptor
