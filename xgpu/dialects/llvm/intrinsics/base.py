"""The base classes of the `llvm.intr.*` ops."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import (
    ArrayAttr,
    DictionaryAttr,
    IntegerAttr,
    IntegerType,
    i1,
    i8,
    i32,
    i64,
)
from xdsl.ir import Attribute
from xdsl.irdl import opt_prop_def, prop_def
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.attributes import FastmathAttr
from xgpu.dialects.llvm.constraints import vector_of
from xgpu.dialects.llvm.syntax import Value
from xgpu.dialects.utils import DialectOp, IntrinsicOp, Satisfies

CALL_FORMAT = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
MASK = vector_of(Satisfies("an i1", lambda type: type == i1))


def _integer_attr(type: IntegerType) -> Satisfies:
    return Satisfies(
        f"an {type} attribute",
        lambda attr: isinstance(attr, IntegerAttr) and attr.parameters[1] == type,
    )


I1_ATTR, I8_ATTR, I32_ATTR, I64_ATTR = map(_integer_attr, (i1, i8, i32, i64))


def require_same(what: str, types: Iterable[object]) -> None:
    first, *others = types
    if any(other != first for other in others):
        raise VerifyException(f"requires the same {what}")


class LLVMIntrinsicOp(IntrinsicOp):
    """An intrinsic that every target has."""

    SAME_TYPE: ClassVar[tuple[tuple[str, ...], ...]] = ()
    """Groups of operands and results that must agree."""

    def _build(
        self,
        operands: Sequence[Value | Sequence[Value] | None],
        result_type: Attribute | None = None,
        **properties: Attribute | None,
    ) -> None:
        results = () if result_type is None else (result_type,)
        super().__init__(operands=operands, result_types=results, properties=properties)

    def verify_(self) -> None:
        for group in self.SAME_TYPE:
            names = ", ".join(field.rstrip("_") for field in group)
            require_same(f"type for {names}", (getattr(self, field).type for field in group))


class FastmathIntrinsicOp(LLVMIntrinsicOp):
    fastmath_flags = prop_def(FastmathAttr, prop_name="fastmathFlags", default_value=FastmathAttr())


class ParameterAttributesOp(DialectOp):
    """An op that can put attributes, such as `llvm.align`, on the arguments of its call."""

    arg_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    res_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
