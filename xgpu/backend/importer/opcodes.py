"""The op for each instruction that is named like it, and the properties for its flags."""

from collections.abc import Collection
from functools import cache

from xdsl.dialects.builtin import IntegerAttr, UnitAttr, i32
from xdsl.ir import Attribute

from xgpu.backend.mappings import UNIT_FLAGS
from xgpu.dialects import llvm
from xgpu.dialects.utils import DialectOp

FASTMATH_FLAGS = frozenset(("fast", *llvm.FastmathFlag))
FLAGS = frozenset(("nsw", "nuw", "samesign", *UNIT_FLAGS.values(), *FASTMATH_FLAGS))


@cache
def op_classes() -> dict[str, type[DialectOp]]:
    kinds = (each for each in llvm.DIALECT.operations if issubclass(each, DialectOp))
    return {each.name.removeprefix("llvm."): each for each in kinds}


def op_class(opcode: str) -> type[DialectOp]:
    return op_classes()[opcode]


def flag_properties(kind: type[DialectOp], flags: Collection[str]) -> dict[str, Attribute]:
    """A flag only gives the optimiser a freedom, so one that the op lacks is left out."""
    if not flags:
        return {}
    properties: dict[str, Attribute] = {
        name: UnitAttr() for name, flag in UNIT_FLAGS.items() if flag in flags
    }
    if overflow := sum(llvm.Overflow[flag.upper()] for flag in ("nsw", "nuw") if flag in flags):
        properties["overflowFlags"] = IntegerAttr(int(overflow), i32)
    if fastmath := FASTMATH_FLAGS.intersection(flags):
        properties["fastmathFlags"] = llvm.FastmathAttr(fastmath)
    own = kind.get_irdl_definition().properties
    return {name: value for name, value in properties.items() if name in own}
