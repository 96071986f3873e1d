"""The kinds of reduction, as `affine.parallel` spells them."""

from collections.abc import Callable
from math import inf, nan

from xdsl.dialects.builtin import AnyFloat, IntegerType, LocationAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects.core import arith, scf
from xgpu.transforms.utils.editing import Emitter, constant_of

# Each reduction's op, and its neutral element for a type of so many bits.
_REDUCTIONS: dict[str, tuple[Callable[[SSAValue, SSAValue], Operation], Callable[[int], float]]] = {
    "addf": (arith.AddfOp, lambda _: 0),
    "mulf": (arith.MulfOp, lambda _: 1),
    "maximumf": (arith.MaximumfOp, lambda _: -inf),
    "minimumf": (arith.MinimumfOp, lambda _: inf),
    "maxnumf": (arith.MaxnumfOp, lambda _: -nan),
    "minnumf": (arith.MinnumfOp, lambda _: nan),
    "addi": (arith.AddiOp, lambda _: 0),
    "muli": (arith.MuliOp, lambda _: 1),
    "andi": (arith.AndIOp, lambda _: -1),
    "ori": (arith.OrIOp, lambda _: 0),
    "xori": (arith.XOrIOp, lambda _: 0),
    "maxs": (arith.MaxSIOp, lambda bits: -(1 << bits - 1)),
    "mins": (arith.MinSIOp, lambda bits: (1 << bits - 1) - 1),
    "maxu": (arith.MaxUIOp, lambda _: 0),
    "minu": (arith.MinUIOp, lambda _: -1),
}


def neutral_element(kind: str, type: Attribute) -> arith.ConstantOp:
    bits = type.bitwidth if isa(type, IntegerType) else 0
    return constant_of(type, _REDUCTIONS[kind][1](bits))


def combine(kind: str, one: SSAValue, other: SSAValue) -> Operation:
    return _REDUCTIONS[kind][0](one, other)


def reduction_region(kind: str, type: Attribute, location: LocationAttr) -> Region:
    """A region of `scf.reduce`."""
    block = Block(arg_types=[type, type])
    emit = Emitter.at_end(block, location)
    emit.op(scf.ReduceReturnOp(emit(combine(kind, *block.args))))
    return Region(block)


def find_reduction(carried: SSAValue, yielded: SSAValue) -> tuple[str, SSAValue] | None:
    """The kind and the other operand, if `carried` is only ever combined with one value."""
    op = yielded.owner
    if not isinstance(op, Operation) or not isinstance(carried.type, IntegerType | AnyFloat):
        return None
    if not (carried.has_one_use() and yielded.has_one_use() and carried in op.operands):
        return None
    kinds = [kind for kind, (builder, _) in _REDUCTIONS.items() if builder is type(op)]
    return (kinds[0], next(each for each in op.operands if each is not carried)) if kinds else None
