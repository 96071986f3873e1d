"""Folds of the llvm dialect, most of which see through what lowering leaves."""

from collections.abc import Sequence
from typing import cast

from xdsl.dialects.builtin import ArrayAttr, DenseIntOrFPElementsAttr, IntegerAttr, IntegerType
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.utils.constants import constant_attribute, constant_integer
from xgpu.support.integers import signed
from xgpu.xdsl_ext.builtin.literals import is_splat

from .driver import Editor
from .numbers import attribute_of
from .registry import CONSTANTS, FOLDS, REWRITES, Folded

# Looking further back for each extraction would be quadratic in the size of an aggregate.
_MOST_INSERTIONS = 128
_GEP_INDEX_BITS = 29
_UNIFORM: dict[type, type[Attribute]] = {
    llvm.ZeroOp: llvm.ZeroAttr,
    llvm.UndefOp: llvm.UndefAttr,
    llvm.PoisonOp: llvm.PoisonAttr,
}


def _constant(value: Attribute, type: Attribute) -> Operation:
    for kind, attribute in _UNIFORM.items():
        if isinstance(value, attribute):
            return kind(type)
    return llvm.ConstantOp(value, type)


CONSTANTS["llvm"] = _constant


def _origin(op: llvm.ExtractValueOp, *, within_inserted: bool) -> tuple[SSAValue, tuple[int, ...]]:
    """The earliest value, and the position in it, that holds the part which `op` extracts."""
    container, wanted = op.container, tuple(op.indices)
    for _ in range(_MOST_INSERTIONS):
        match owner := container.owner:
            case llvm.ExtractValueOp() if wanted:
                container, wanted = owner.container, (*owner.indices, *wanted)
            case llvm.InsertValueOp() if wanted[: len(owner.indices)] == owner.indices:
                if not within_inserted:
                    break
                container, wanted = owner.value, wanted[len(owner.indices) :]
            case llvm.InsertValueOp() if owner.indices[: len(wanted)] != wanted:
                container = owner.container
            case _:
                break
        if not wanted:
            break
    return container, wanted


def _part_of(constant: SSAValue, position: Sequence[int], type: Attribute) -> Attribute | None:
    if (uniform := _UNIFORM.get(constant.owner.__class__)) is not None:
        return uniform()
    value = constant_attribute(constant)
    while position and isa(value, ArrayAttr[Attribute]):
        value, position = value.data[position[0]], position[1:]
    if not position:
        return value
    if isa(value, DenseIntOrFPElementsAttr) and value.get_element_type() == type:
        if is_splat(value):
            return next(value.iter_attrs())
        if len(position) == 1 and len(value) <= _MOST_INSERTIONS:
            return value.get_attrs()[position[0]]
    return None


@FOLDS.on(llvm.ExtractValueOp)
def fold_extraction(op: llvm.ExtractValueOp) -> Folded:
    container, position = _origin(op, within_inserted=True)
    return _part_of(container, position, op.res.type) if position else container


@REWRITES.on(llvm.ExtractValueOp)
def extract_from_origin(op: llvm.ExtractValueOp, editor: Editor) -> bool:
    container, position = _origin(op, within_inserted=False)
    # In unreachable code the search can go round in a circle, and give another answer each time.
    if container is op.container or not position or _is_in_circle(container):
        return False
    return editor.replace(op, llvm.ExtractValueOp(container, position))


def _is_in_circle(value: SSAValue) -> bool:
    seen = set[SSAValue]()
    while isinstance(op := value.owner, llvm.InsertValueOp | llvm.ExtractValueOp):
        if value in seen or len(seen) > _MOST_INSERTIONS:
            return True
        seen.add(value)
        value = op.container
    return False


def _before_casts(op: llvm.CastOp) -> SSAValue:
    inner = op.arg.owner
    return cast(llvm.CastOp, inner).arg if type(inner) is type(op) else op.arg


@FOLDS.on(llvm.BitcastOp, llvm.AddrSpaceCastOp)
def fold_cast(op: llvm.CastOp) -> Folded:
    return next((each for each in (op.arg, _before_casts(op)) if each.type == op.res.type), None)


@REWRITES.on(llvm.BitcastOp, llvm.AddrSpaceCastOp)
def skip_cast(op: llvm.CastOp, editor: Editor) -> bool:
    source = _before_casts(op)
    return (
        type(source.owner) is not type(op)
        and source is not op.arg
        and editor.set_operand(op, 0, source)
    )


@FOLDS.on(llvm.GEPOp)
def fold_address(op: llvm.GEPOp) -> Folded:
    is_zero = list(map(constant_integer, op.indices)) == [0]
    return op.base if is_zero and op.base.type == op.res.type else None


@REWRITES.on(llvm.GEPOp)
def inline_constant_indices(op: llvm.GEPOp, editor: Editor) -> bool:
    def inlined(index: SSAValue | int) -> SSAValue | int:
        if isinstance(index, int) or (number := _number(index)) is None:
            return index
        number = signed(number, llvm.bit_width(index.type))
        return number if signed(number, _GEP_INDEX_BITS) == number else index

    if (indices := list(map(inlined, op.indices))) == op.indices:
        return False
    new = llvm.GEPOp(op.base, op.elem_type, indices, no_wrap=op.no_wrap, result_type=op.res.type)
    new.attributes = op.attributes
    return editor.replace(op, new)


def _number(value: SSAValue) -> int | None:
    """A constant scalar integer, without its sign."""
    if not isa(value.type, IntegerType):
        return None
    attribute = constant_attribute(value)
    if isa(attribute, IntegerAttr):
        return attribute.value.data % 2**value.type.bitwidth
    return 0 if isinstance(value.owner, llvm.ZeroOp) else None


@FOLDS.on(llvm.ZExtOp)
def fold_extension(op: llvm.ZExtOp) -> Folded:
    return None if (number := _number(op.arg)) is None else attribute_of(op.res.type, [number])


@FOLDS.on(llvm.ShlOp, llvm.OrOp)
def fold_bits(op: llvm.ShlOp | llvm.OrOp) -> Folded:
    lhs, rhs = map(_number, op.operands)
    if lhs is None or rhs is None:
        return None
    if isinstance(op, llvm.OrOp):
        return attribute_of(op.res.type, [lhs | rhs])
    return attribute_of(op.res.type, [lhs << rhs]) if rhs < llvm.bit_width(op.res.type) else None


@FOLDS.on(llvm.ICmpOp)
def fold_equality(op: llvm.ICmpOp) -> Folded:
    lhs, rhs = op.operands
    if (predicate := str(llvm.ICmpPredicate.of(op.predicate))) not in ("eq", "ne"):
        return None
    # In other address spaces, such as AMD's stack, an allocation can lie at address 0.
    kinds = {type(lhs.owner), type(rhs.owner)}
    is_unequal = kinds == {llvm.AllocaOp, llvm.ZeroOp} and lhs.type == llvm.PointerType()
    if lhs is not rhs and not is_unequal:
        return None
    return attribute_of(op.res.type, [(lhs is rhs) == (predicate == "eq")])


@FOLDS.on(llvm.ShuffleVectorOp)
def fold_shuffle(op: llvm.ShuffleVectorOp) -> Folded:
    is_single = op.v1.type == op.res.type and llvm.element_count(op.res.type) == 1
    (lane, *_) = op.mask.get_values()
    return op.operands[lane] if is_single and lane >= 0 else None
