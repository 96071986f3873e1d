"""Folds of the index dialect, which must hold whether an index has 32 bits or 64."""

from xdsl.dialects.builtin import IndexType, IntegerAttr, i1
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from xgpu.dialects.core import index
from xgpu.support.integers import signed, unsigned

from . import integers
from .numbers import attribute_of, evaluate, width_of
from .registry import CONSTANTS, FOLDS, Folded

_BINARY: dict[type[Operation], integers.Binary] = {
    index.AddOp: integers.ADD,
    index.SubOp: integers.SUB,
    index.MulOp: integers.MUL,
    index.AndOp: integers.AND,
    index.OrOp: integers.OR,
    index.XOrOp: integers.XOR,
    index.MaxSOp: integers.MAX_S,
    index.MinSOp: integers.MIN_S,
    index.MaxUOp: integers.MAX_U,
    index.MinUOp: integers.MIN_U,
    index.ShlOp: integers.SHL,
    index.ShrSOp: integers.SHR_S,
    index.ShrUOp: integers.SHR_U,
    index.DivSOp: integers.DIV_S,
    index.DivUOp: integers.DIV_U,
    index.CeilDivSOp: integers.CEIL_DIV_S,
    index.CeilDivUOp: integers.CEIL_DIV_U,
    index.FloorDivSOp: integers.FLOOR_DIV_S,
    index.RemSOp: integers.REM_S,
    index.RemUOp: integers.REM_U,
}


@FOLDS.on(*_BINARY)
def fold_binary(op: index.BinaryOp) -> Folded:
    binary = _BINARY[type(op)]

    def compute(left: int, right: int) -> int | None:
        wide = binary.compute(left, right, 64)
        narrow = binary.compute(signed(left, 32), signed(right, 32), 32)
        return wide if wide is not None and signed(wide, 32) == narrow else None

    constant = evaluate(op, compute)
    return integers.fold_identity(op, binary) if constant is None else constant


@FOLDS.on(index.CmpOp)
def fold_cmp(op: index.CmpOp) -> Folded:
    def compare(left: int, right: int) -> bool | None:
        wide, narrow = (integers.compare(op.pred.data, left, right, bits) for bits in (64, 32))
        return wide if wide == narrow else None

    return (
        attribute_of(op.result.type, [compare(0, 0)]) if op.lhs is op.rhs else evaluate(op, compare)
    )


@FOLDS.on(index.CastOp)
def fold_cast(op: index.CastOp) -> Folded:
    read, target = signed if isinstance(op, index.CastSOp) else unsigned, op.output.type

    def convert(number: int) -> int | None:
        if isinstance(target, IndexType):
            return read(number, width_of(op.input.type))
        wide, narrow = (signed(read(number, bits), width_of(target)) for bits in (64, 32))
        return wide if wide == narrow else None

    return evaluate(op, convert)


def _constant(value: Attribute, type: Attribute) -> Operation | None:
    if not isa(value, IntegerAttr):
        return None
    if isinstance(type, IndexType):
        return index.ConstantOp(value.value.data)
    return index.BoolConstantOp(bool(value.value.data)) if type == i1 else None


CONSTANTS["index"] = _constant
