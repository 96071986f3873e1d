"""Rules for the ops that LLVM has instructions for."""

from collections.abc import Sequence
from typing import cast

from xdsl.dialects.builtin import AnyFloat, IndexType, i32, i64
from xdsl.ir import Attribute, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import vector
from xgpu.dialects.core.memref import Mixed
from xgpu.dialects.core.vector import shape_of
from xgpu.dialects.utils import scalar_of
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    integer_constant,
)

from .builder import positions, row_type
from .rearranging import known_position
from .rules import RULES


def _lane(rewriter: ConversionRewriter, index: Mixed) -> SSAValue:
    is_static = isinstance(index, int)
    return integer_constant(rewriter, index, i64) if is_static else rewriter.lowered(index)


def _split(whole: SSAValue, position: Sequence[Mixed]) -> tuple[list[int], Mixed | None]:
    """The indices into arrays, and the one into a row if there is one."""
    if not isinstance(whole.type, llvm.ArrayType):
        return [], position[0] if position else None
    depth, type = 0, whole.type
    while isinstance(type, llvm.ArrayType):
        depth, type = depth + 1, type.element_type
    return cast(list[int], position[:depth]), position[depth] if len(position) > depth else None


def _extract(rewriter: ConversionRewriter, whole: SSAValue, position: Sequence[Mixed]) -> SSAValue:
    rows, lane = _split(whole, position)
    part = rewriter.emit(llvm.ExtractValueOp(whole, rows)) if rows else whole
    return (
        part if lane is None else rewriter.emit(llvm.ExtractElementOp(part, _lane(rewriter, lane)))
    )


def _insert(
    rewriter: ConversionRewriter, part: SSAValue, whole: SSAValue, position: Sequence[Mixed]
) -> SSAValue:
    rows, lane = _split(whole, position)
    if lane is not None:
        row = _extract(rewriter, whole, rows)
        part = rewriter.emit(llvm.InsertElementOp(row, part, _lane(rewriter, lane)))
    return rewriter.emit(llvm.InsertValueOp(whole, part, rows)) if rows else part


def _poison(rewriter: ConversionRewriter, type: Attribute) -> SSAValue:
    return rewriter.emit(llvm.PoisonOp(rewriter.types.convert(type)))


@RULES.on(vector.ExtractOp)
def lower_extract(op: vector.ExtractOp, rewriter: ConversionRewriter) -> Replacement:
    position = known_position(op, op.source) if shape_of(op.source) else [0]
    return _extract(rewriter, rewriter.lowered(op.source), position)


@RULES.on(vector.InsertOp)
def lower_insert(op: vector.InsertOp, rewriter: ConversionRewriter) -> Replacement:
    part, whole = rewriter.lowered(op.value_to_store), rewriter.lowered(op.dest)
    return _insert(rewriter, part, whole, known_position(op, op.dest) if shape_of(op.dest) else [0])


@RULES.on(vector.FromElementsOp)
def lower_from_elements(op: vector.FromElementsOp, rewriter: ConversionRewriter) -> Replacement:
    row = _poison(rewriter, op.dest.type)
    for lane, element in enumerate(rewriter.lowered_all(op.elements)):
        row = _insert(rewriter, element, row, [lane])
    return row


@RULES.on(vector.BroadcastOp)
def lower_splat(op: vector.BroadcastOp, rewriter: ConversionRewriter) -> Replacement:
    emit, shape = rewriter.emit, shape_of(op.vector)
    blank = _poison(rewriter, row_type(op.vector))
    zero = integer_constant(rewriter, 0, i32)
    first = emit(llvm.InsertElementOp(blank, rewriter.lowered(op.source), zero))
    if not shape:
        return first
    if len(shape) == 1:
        return llvm.ShuffleVectorOp(first, blank, [0] * shape[0])
    row = emit(llvm.ShuffleVectorOp(first, first, [0] * shape[-1]))
    result = _poison(rewriter, op.vector.type)
    for position in positions(shape[:-1]):
        result = _insert(rewriter, row, result, position)
    return result


@RULES.on(vector.ShuffleOp)
def lower_shuffle(op: vector.ShuffleOp, rewriter: ConversionRewriter) -> Replacement:
    (first, second), mask = rewriter.lowered_all(op.operands), op.mask.get_values()
    count = (shape_of(op.v1) or (1,))[0]
    for source, lowered, start in ((op.v1, first, 0), (op.v2, second, count)):
        if source.type == op.vector.type and mask == tuple(range(start, start + len(mask))):
            return lowered
    if len(shape_of(op.vector)) == 1 and first.type == second.type:
        return llvm.ShuffleVectorOp(first, second, mask)
    result = _poison(rewriter, op.vector.type)
    for at, index in enumerate(mask):
        if index != vector.POISON_INDEX:
            source, index = (first, index) if index < count else (second, index - count)
            result = _insert(rewriter, _extract(rewriter, source, [index]), result, [at])
    return result


@RULES.on(vector.DeinterleaveOp)
def lower_deinterleave(op: vector.DeinterleaveOp, rewriter: ConversionRewriter) -> Replacement:
    source, blank = rewriter.lowered(op.source), _poison(rewriter, op.source.type)
    masks = (range(start, shape_of(op.source)[0], 2) for start in (0, 1))
    return [rewriter.emit(llvm.ShuffleVectorOp(source, blank, mask)) for mask in masks]


@RULES.on(vector.BitcastOp)
def lower_bitcast(op: vector.BitcastOp, rewriter: ConversionRewriter) -> Replacement:
    source, type = rewriter.lowered(op.source), rewriter.types.convert(op.result.type)
    if source.type == type:
        return source
    bits = rewriter.types.index_bitwidth
    if bits != 64 and IndexType() in map(scalar_of, (op.source, op.result)):
        raise Error(f"this cast takes an index to be 64 bits wide, but it is {bits}")
    return llvm.BitcastOp(source, type)


@RULES.on(vector.FMAOp)
def lower_fma(op: vector.FMAOp, rewriter: ConversionRewriter) -> Replacement:
    require_arithmetic(op.res)
    return llvm.FMulAddOp(*rewriter.lowered_all(op.operands))


def require_arithmetic(value: SSAValue) -> None:
    if isinstance(element := scalar_of(value), AnyFloat) and not llvm.is_float(element):
        raise Error(f"LLVM has no arithmetic on {element}", hint="extend it to f32 first")
