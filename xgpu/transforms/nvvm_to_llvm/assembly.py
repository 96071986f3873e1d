"""Builds an `llvm.inline_asm` from PTX and the values that it reads and writes."""

from collections.abc import Sequence

from xdsl.dialects.builtin import IntegerAttr, IntegerType, f32, f64, i1, i16, i32, i64
from xdsl.ir import Attribute, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.nvvm.base import SHARED
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter

_CLASSES: dict[Attribute, str] = {i1: "b", i16: "h", i32: "r", i64: "l", f32: "f", f64: "d"}


def register_class(type: Attribute) -> str:
    """The constraint that asks for a register of `type`."""
    if isinstance(type, llvm.PointerType):
        return "r" if type == SHARED else "l"
    if (vector := llvm.as_vector(type)) is not None:
        element = vector.element_type
        bits = vector.element_count() * getattr(element, "bitwidth", 0)
        if bits in (16, 32, 64) and element != i1:
            is_integer = isinstance(element, IntegerType)
            return {16: "h", 32: "r" if is_integer else "f", 64: "l" if is_integer else "d"}[bits]
    if type not in _CLASSES:
        raise Error(
            f"inline PTX has no register for {type}",
            hint="cast it to i1, i16, i32, i64, f32 or f64",
        )
    return _CLASSES[type]


def registers_of(type: Attribute) -> Sequence[Attribute]:
    """The registers for a value. A struct takes one for each field."""
    return type.fields if isinstance(type, llvm.StructType) else (type,)


def inline_ptx(
    rewriter: ConversionRewriter,
    ptx: str,
    inputs: Sequence[SSAValue],
    *,
    updated: Sequence[SSAValue] = (),
    outputs: Sequence[Attribute] = (),
    predicate: SSAValue | None = None,
) -> llvm.InlineAsmOp:
    """
    `ptx` numbers its registers from `$0`: those of `updated`, `outputs`, then `inputs`.
    The result holds the first two kinds.
    """
    written = [*(value.type for value in updated), *outputs]
    constraints = [f"={register_class(type)}" for type in written]
    constraints += ["n" if _is_immediate(each) else register_class(each.type) for each in inputs]
    if predicate is not None:
        ptx = f"@${len(constraints)} {ptx}"
        constraints.append("b")
        inputs = [*inputs, predicate]
    constraints += map(str, range(len(updated)))
    result_type = llvm.StructType(written) if len(written) > 1 else next(iter(written), None)
    return rewriter.insert(assembly_op(ptx, constraints, [*inputs, *updated], result_type))


def assembly_op(
    ptx: str, constraints: Sequence[str], operands: Sequence[SSAValue], type: Attribute | None
) -> llvm.InlineAsmOp:
    return llvm.InlineAsmOp(
        ptx,
        ",".join(constraints),
        operands,
        type,
        has_side_effects=True,
        dialect=llvm.AsmDialect.ATT,
    )


def _is_immediate(value: SSAValue) -> bool:
    """Whether a value can be an immediate, which LLVM takes only of integers."""
    return isinstance(value.owner, llvm.ConstantOp) and isinstance(value.owner.value, IntegerAttr)
