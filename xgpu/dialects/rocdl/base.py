"""The base class of the rocdl ops, and helpers that define their fields."""

from collections.abc import Mapping
from typing import Any, ClassVar, cast

from typing_extensions import override
from xdsl.dialects.builtin import IntegerAttr, IntegerType
from xdsl.ir import Attribute
from xdsl.irdl import AttrConstraint, OpDef, OperandDef, ResultDef, prop_def, traits_def

from xgpu.dialects.utils import IntrinsicOp

from .availability import OnlyOn

Types = Mapping[str, Attribute | AttrConstraint]


def immediate(type: IntegerType, default: int | None = None) -> IntegerAttr:
    """Defines a property that becomes a constant argument of the intrinsic."""
    default_value = None if default is None else IntegerAttr(default, type)
    return prop_def(IntegerAttr.constr(type), default_value=default_value)


class AMDGCNOp(IntrinsicOp):
    """
    One `llvm.amdgcn.*` intrinsic. A family or an op says `on=` which chips have it, unless all do:

        class WaitDscntOp(CountOp, op="rocdl.s.wait.dscnt", on=FROM_GFX12): ...
    """

    CHIPS: ClassVar[str | None] = None

    def __init_subclass__(cls, op: str | None = None, on: str | None = None, **kwargs: Any) -> None:
        if on is not None:
            cls.CHIPS = on
        if op is not None and cls.CHIPS is not None:
            cls.traits = traits_def(*vars(cls).get("traits", ()), OnlyOn(cls.CHIPS))
        super().__init_subclass__(op, **kwargs)

    @classmethod
    @override
    def refine_definition(cls, definition: OpDef) -> None:
        if types := cls.types_named_by(cls.name.split(".")):
            definition.operands[:] = [
                (name, OperandDef(types[name]) if name in types else operand)
                for name, operand in definition.operands
            ]
            if "res" in types:
                definition.results[:] = [("res", ResultDef(types["res"]))]

    @classmethod
    def types_named_by(cls, words: list[str]) -> Types:
        """The types of those operands, and of `res`, that the words of an op's name decide."""
        return {}

    @classmethod
    def named_result_type(cls) -> Attribute:
        return cast(Attribute, cls.types_named_by(cls.name.split("."))["res"])

    def intrinsic_name(self) -> str:
        return super().intrinsic_name().replace("_", ".")
