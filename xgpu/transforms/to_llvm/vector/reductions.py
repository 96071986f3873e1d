"""Rules for reductions of one row."""

import math
from collections.abc import Callable
from typing import NamedTuple

from xdsl.dialects.builtin import IntegerType, i32
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.core import vector
from xgpu.dialects.core.vector import CombiningKindFlag as Kind
from xgpu.transforms.conversion import ConversionRewriter, Replacement, integer_constant

from .elements import require_arithmetic
from .rules import DEFAULTS, RULES, TUNABLE, Options


class _Intrinsics(NamedTuple):
    plain: Callable[..., Operation]
    masked: Callable[..., Operation] | None
    accumulate: Callable[..., Operation] | str | None
    """An op, the comparison that keeps the accumulator, or `None` if `plain` takes it."""


_INTEGER = {
    Kind.ADD: _Intrinsics(llvm.VectorReduceAddOp, llvm.VPReduceAddOp, llvm.AddOp),
    Kind.MUL: _Intrinsics(llvm.VectorReduceMulOp, llvm.VPReduceMulOp, llvm.MulOp),
    Kind.AND: _Intrinsics(llvm.VectorReduceAndOp, llvm.VPReduceAndOp, llvm.AndOp),
    Kind.OR: _Intrinsics(llvm.VectorReduceOrOp, llvm.VPReduceOrOp, llvm.OrOp),
    Kind.XOR: _Intrinsics(llvm.VectorReduceXorOp, llvm.VPReduceXorOp, llvm.XOrOp),
    Kind.MINSI: _Intrinsics(llvm.VectorReduceSMinOp, llvm.VPReduceSMinOp, "sle"),
    Kind.MINUI: _Intrinsics(llvm.VectorReduceUMinOp, llvm.VPReduceUMinOp, "ule"),
    Kind.MAXSI: _Intrinsics(llvm.VectorReduceSMaxOp, llvm.VPReduceSMaxOp, "sge"),
    Kind.MAXUI: _Intrinsics(llvm.VectorReduceUMaxOp, llvm.VPReduceUMaxOp, "uge"),
}
_FLOAT = {
    Kind.ADD: _Intrinsics(llvm.VectorReduceFAddOp, llvm.VPReduceFAddOp, None),
    Kind.MUL: _Intrinsics(llvm.VectorReduceFMulOp, llvm.VPReduceFMulOp, None),
    Kind.MINNUMF: _Intrinsics(llvm.VectorReduceFMinOp, llvm.VPReduceFMinOp, llvm.MinNumOp),
    Kind.MAXNUMF: _Intrinsics(llvm.VectorReduceFMaxOp, llvm.VPReduceFMaxOp, llvm.MaxNumOp),
    Kind.MINIMUMF: _Intrinsics(llvm.VectorReduceFMinimumOp, None, llvm.MinimumOp),
    Kind.MAXIMUMF: _Intrinsics(llvm.VectorReduceFMaximumOp, None, llvm.MaximumOp),
}
_FLOAT_NEUTRALS = {
    Kind.ADD: 0.0,
    Kind.MUL: 1.0,
    Kind.MINNUMF: -math.nan,
    Kind.MAXNUMF: math.nan,
    Kind.MINIMUMF: math.inf,
    Kind.MAXIMUMF: -math.inf,
}


def _neutral(rewriter: ConversionRewriter, kind: Kind, type: Attribute) -> SSAValue:
    """The value that changes no result."""
    if not isa(type, IntegerType):
        return rewriter.emit(llvm.ConstantOp.floating(_FLOAT_NEUTRALS[kind], type))
    half = 1 << (type.bitwidth - 1)
    special = {Kind.MUL: 1, Kind.AND: -1, Kind.MINUI: -1, Kind.MINSI: half - 1, Kind.MAXSI: -half}
    return rewriter.emit(llvm.ConstantOp.integer(special.get(kind, 0), type))


def _reduce(
    op: vector.ReductionOp, rewriter: ConversionRewriter, reassociate: bool, mask: SSAValue | None
) -> SSAValue:
    require_arithmetic(op.dest)
    emit, kind, type = rewriter.emit, op.kind.data, rewriter.types.convert(op.dest.type)
    row, acc = rewriter.lowered(op.vector), op.acc and rewriter.lowered(op.acc)
    is_float = llvm.is_float(type)
    plain, masked, accumulate = (_FLOAT if is_float else _INTEGER)[kind]
    if mask is not None and masked is not None:
        start = acc or _neutral(rewriter, kind, type)
        length = integer_constant(rewriter, vector.shape_of(row)[0], i32)
        return emit(masked(start, row, mask, length))
    if mask is not None:
        row = emit(llvm.SelectOp(mask, row, _neutral(rewriter, kind, row.type)))
    flags = [flag.value for flag in op.fastmath.data]
    if accumulate is None:
        fastmath = llvm.FastmathAttr([*flags, "reassoc"] if reassociate else flags)
        return emit(plain(acc or _neutral(rewriter, kind, type), row, fastmath=fastmath))
    total = emit(plain(row, fastmath=llvm.FastmathAttr(flags)) if is_float else plain(row))
    if acc is None:
        return total
    if isinstance(accumulate, str):
        return emit(llvm.SelectOp(emit(llvm.ICmpOp(acc, total, accumulate)), acc, total))
    return emit(accumulate(total, acc) if is_float else accumulate(acc, total))


@TUNABLE.on(vector.ReductionOp)
@RULES.on(vector.ReductionOp)
def lower_reduction(
    op: vector.ReductionOp, rewriter: ConversionRewriter, options: Options = DEFAULTS
) -> Replacement:
    return _reduce(op, rewriter, options.reassociate, None)


@RULES.on(vector.MaskOp)
def lower_masked_reduction(op: vector.MaskOp, rewriter: ConversionRewriter) -> Replacement:
    if not isinstance(masked := op.masked, vector.ReductionOp):
        return None
    result = _reduce(masked, rewriter, False, rewriter.lowered(op.mask))
    rewriter.erase(masked)
    return result
