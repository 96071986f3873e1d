"""The scalar functions and casts that the bodies of named ops are made of."""

from collections.abc import Callable
from enum import StrEnum, auto
from typing import Any

from xdsl.dialects import complex
from xdsl.dialects.builtin import AnyFloat, ComplexType, FloatAttr, IndexType, IntegerType, i1
from xdsl.ir import Attribute, Block, Operation, SSAValue

from xgpu.dialects.core import arith, math
from xgpu.dialects.utils import AngleEnumAttr
from xgpu.xdsl_ext.deferred import attr_definition

__all__ = ["ElementwiseKind", "ElementwiseKindAttr", "TypeFn", "TypeFnAttr"]


class TypeFn(StrEnum):
    CAST_SIGNED = auto()
    CAST_UNSIGNED = auto()


@attr_definition
class TypeFnAttr(AngleEnumAttr[TypeFn]):
    """How a named op casts its inputs to the type of its output."""

    name = "linalg.type_fn"


class ElementwiseKind(StrEnum):
    EXP = auto()
    LOG = auto()
    ABS = auto()
    CEIL = auto()
    FLOOR = auto()
    NEGF = auto()
    RECIPROCAL = auto()
    ROUND = auto()
    SQRT = auto()
    RSQRT = auto()
    SQUARE = auto()
    TANH = auto()
    ERF = auto()
    ADD = auto()
    SUB = auto()
    MUL = auto()
    DIV = auto()
    DIV_UNSIGNED = auto()
    MAX_SIGNED = auto()
    MIN_SIGNED = auto()
    MAX_UNSIGNED = auto()
    MIN_UNSIGNED = auto()
    POWF = auto()
    SELECT = auto()

    @property
    def arity(self) -> int:
        return 2 if self in _BINARY else 3 if self is ElementwiseKind.SELECT else 1


@attr_definition
class ElementwiseKindAttr(AngleEnumAttr[ElementwiseKind]):
    """The function of a `linalg.elementwise`."""

    name = "linalg.elementwise_kind"


_Builder = Callable[..., Operation]

_ON_FLOATS: dict[str, _Builder] = {
    "exp": math.ExpOp,
    "log": math.LogOp,
    "abs": math.AbsFOp,
    "ceil": math.CeilOp,
    "floor": math.FloorOp,
    "negf": arith.NegfOp,
    "round": math.RoundOp,
    "sqrt": math.SqrtOp,
    "rsqrt": math.RsqrtOp,
    "tanh": math.TanhOp,
    "erf": math.ErfOp,
    "select": arith.SelectOp,
}
_BINARY: dict[str, tuple[_Builder, _Builder]] = {
    "add": (arith.AddfOp, arith.AddiOp),
    "sub": (arith.SubfOp, arith.SubiOp),
    "mul": (arith.MulfOp, arith.MuliOp),
    "div": (arith.DivfOp, arith.DivSIOp),
    "div_unsigned": (arith.DivUIOp, arith.DivUIOp),
    "max_signed": (arith.MaximumfOp, arith.MaxSIOp),
    "min_signed": (arith.MinimumfOp, arith.MinSIOp),
    "max_unsigned": (arith.MaxUIOp, arith.MaxUIOp),
    "min_unsigned": (arith.MinUIOp, arith.MinUIOp),
    "powf": (math.PowFOp, math.PowFOp),
}
"""For floats, and for integers."""
_ON_BOOLEANS: dict[str, _Builder] = {"add": arith.OrIOp, "mul": arith.AndIOp}
_ON_COMPLEX: dict[str, _Builder] = {
    "add": complex.AddOp,
    "sub": complex.SubOp,
    "mul": complex.MulOp,
    "div": complex.DivOp,
}


class Scalars:
    """Appends ops to a body. Where none suits a type, the verifier finds the body invalid."""

    def __init__(self, block: Block, *, is_unsigned: bool) -> None:
        self._block, self._is_unsigned = block, is_unsigned

    def apply(self, function: str, *values: SSAValue) -> SSAValue:
        type = values[0].type
        if function == "reciprocal":
            one = FloatAttr(1.0, type) if isinstance(type, AnyFloat) else FloatAttr(1.0, 64)
            return self._add(arith.DivfOp(self._add(arith.ConstantOp(one)), values[0]))
        if function == "square":
            return self._add(arith.MulfOp(values[0], values[0]))
        if function not in _BINARY:
            return self._add(_ON_FLOATS[function](*values))
        special = _ON_BOOLEANS if type == i1 else {}
        if isinstance(type, ComplexType):
            special = _ON_COMPLEX
        usual = _BINARY[function][not isinstance(type, AnyFloat)]
        return self._add(special.get(function, usual)(*values))

    def cast(self, value: SSAValue, type: Attribute) -> SSAValue:
        kind = self._cast_between(value.type, type)
        return value if kind is None else self._add(kind(value, type))

    def _cast_between(self, old: Attribute, new: Attribute) -> Any:
        unsigned = self._is_unsigned
        if old == new:
            return None
        if isinstance(old, IndexType) or isinstance(new, IndexType):
            return arith.IndexCastOp
        if isinstance(old, AnyFloat) and isinstance(new, AnyFloat):
            return arith.ExtFOp if old.bitwidth < new.bitwidth else arith.TruncFOp
        if isinstance(old, IntegerType) and isinstance(new, IntegerType):
            extension = arith.ExtUIOp if unsigned else arith.ExtSIOp
            return extension if old.bitwidth < new.bitwidth else arith.TruncIOp
        if isinstance(new, AnyFloat):
            return arith.UIToFPOp if unsigned else arith.SIToFPOp
        if isinstance(new, IntegerType):
            return arith.FPToUIOp if unsigned else arith.FPToSIOp
        return None

    def _add(self, op: Operation) -> SSAValue:
        self._block.add_op(op)
        return op.results[0]
