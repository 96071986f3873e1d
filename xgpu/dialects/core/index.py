"""The index dialect: arithmetic on integers of the target's width."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Self

from xdsl.dialects.builtin import BoolAttr, IndexType, IntegerAttr, IntegerType, i1
from xdsl.interfaces import HasFolderInterface
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import operand_def, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Commutative, ConstantLike, NoMemoryEffect, Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import DialectOp, KeywordAttr, collect_dialect
from xgpu.ir import IntegerCast, IntegerComparison, IntegerOperation

__all__ = [
    "DIALECT",
    "AddOp",
    "AndOp",
    "BinaryOp",
    "BoolConstantOp",
    "CastOp",
    "CastSOp",
    "CastUOp",
    "CeilDivSOp",
    "CeilDivUOp",
    "CmpOp",
    "CmpPredicate",
    "CmpPredicateAttr",
    "ConstantOp",
    "DivSOp",
    "DivUOp",
    "FloorDivSOp",
    "MaxSOp",
    "MaxUOp",
    "MinSOp",
    "MinUOp",
    "MulOp",
    "OrOp",
    "RemSOp",
    "RemUOp",
    "ShlOp",
    "ShrSOp",
    "ShrUOp",
    "SizeOfOp",
    "SubOp",
    "XOrOp",
]


class BinaryOp(DialectOp):
    """An op that makes one index from two."""

    lhs = operand_def(IndexType)
    rhs = operand_def(IndexType)
    result = result_def(IndexType)
    assembly_format = "$lhs `,` $rhs attr-dict"

    def __init__(self, lhs: Operation | SSAValue, rhs: Operation | SSAValue) -> None:
        super().__init__(operands=[lhs, rhs], result_types=[IndexType()])


class _TotalOp(BinaryOp):
    traits = traits_def(Pure())


class _CommutativeOp(_TotalOp):
    traits = traits_def(Commutative())


class _DivisionOp(BinaryOp):
    traits = traits_def(NoMemoryEffect())


class AddOp(_CommutativeOp, op="index.add"): ...


class MulOp(_CommutativeOp, op="index.mul"): ...


class AndOp(_CommutativeOp, op="index.and"): ...


class OrOp(_CommutativeOp, op="index.or"): ...


class XOrOp(_CommutativeOp, op="index.xor"): ...


class MaxSOp(_CommutativeOp, op="index.maxs"): ...


class MaxUOp(_CommutativeOp, op="index.maxu"): ...


class MinSOp(_CommutativeOp, op="index.mins"): ...


class MinUOp(_CommutativeOp, op="index.minu"): ...


class SubOp(_TotalOp, op="index.sub"): ...


class ShlOp(_TotalOp, op="index.shl"): ...


class ShrSOp(_TotalOp, op="index.shrs"): ...


class ShrUOp(_TotalOp, op="index.shru"): ...


class DivSOp(_DivisionOp, op="index.divs"): ...


class DivUOp(_DivisionOp, op="index.divu"): ...


class CeilDivSOp(_DivisionOp, op="index.ceildivs"): ...


class CeilDivUOp(_DivisionOp, op="index.ceildivu"): ...


class FloorDivSOp(_DivisionOp, op="index.floordivs"): ...


class RemSOp(_DivisionOp, op="index.rems"): ...


class RemUOp(_DivisionOp, op="index.remu"): ...


class CastOp(DialectOp):
    """Casts an integer to an index or back, extending or truncating as the widths need."""

    input = operand_def(IntegerType | IndexType)
    output = result_def(IntegerType | IndexType)
    traits = traits_def(Pure())
    assembly_format = "$input attr-dict `:` type($input) `to` type($output)"

    def __init__(self, input: Operation | SSAValue, target_type: Attribute) -> None:
        super().__init__(operands=[input], result_types=[target_type])

    def verify_(self) -> None:
        source, target = self.input.type, self.output.type
        if isinstance(source, IndexType) == isinstance(target, IndexType):
            raise VerifyException(f"casts between index and an integer, not {source} and {target}")


class CastSOp(CastOp, op="index.casts"):
    traits = traits_def(IntegerCast(is_signed=True))


class CastUOp(CastOp, op="index.castu"):
    traits = traits_def(IntegerCast(is_signed=False))


class CmpPredicate(StrEnum):
    EQ = "eq"
    NE = "ne"
    SLT = "slt"
    SLE = "sle"
    SGT = "sgt"
    SGE = "sge"
    ULT = "ult"
    ULE = "ule"
    UGT = "ugt"
    UGE = "uge"


class CmpPredicateAttr(KeywordAttr[CmpPredicate], name="index.cmp_predicate"): ...


class CmpOp(DialectOp, op="index.cmp"):
    """Compares indices: `CmpOp(lhs, rhs, "slt")`."""

    pred = prop_def(CmpPredicateAttr)
    lhs = operand_def(IndexType)
    rhs = operand_def(IndexType)
    result = result_def(i1)
    traits = traits_def(Pure(), IntegerComparison(lambda op: op.pred.data.value))
    assembly_format = "$pred `` `(` $lhs `,` $rhs `)` attr-dict"

    def __init__(self, lhs: Operation | SSAValue, rhs: Operation | SSAValue, pred: str) -> None:
        properties = {"pred": CmpPredicateAttr(CmpPredicate(pred))}
        super().__init__(operands=[lhs, rhs], result_types=[i1], properties=properties)


class SizeOfOp(DialectOp, op="index.sizeof"):
    """The number of bits in an index."""

    result = result_def(IndexType)
    traits = traits_def(Pure())
    assembly_format = "attr-dict"

    def __init__(self) -> None:
        super().__init__(result_types=[IndexType()])


class ConstantOp(DialectOp, HasFolderInterface, op="index.constant"):
    """A fixed index."""

    value = prop_def(IntegerAttr[IndexType])
    result = result_def(IndexType)
    traits = traits_def(Pure(), ConstantLike())

    def __init__(self, value: int) -> None:
        properties = {"value": IntegerAttr(value, IndexType())}
        super().__init__(result_types=[IndexType()], properties=properties)

    def fold(self) -> Sequence[Attribute]:
        return (self.value,)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes, start = parser.parse_optional_attr_dict(), parser.pos
        if not -(2**63) <= (value := parser.parse_integer(allow_boolean=False)) < 2**63:
            parser.raise_error("this number does not fit in an index", start)
        return cls(value).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_op_attributes(self.attributes)
        printer.print_string(f" {self.value.value.data}")


class BoolConstantOp(DialectOp, HasFolderInterface, op="index.bool.constant"):
    """`true` or `false`."""

    value = prop_def(BoolAttr)
    result = result_def(i1)
    traits = traits_def(Pure(), ConstantLike())
    assembly_format = "attr-dict $value"

    def __init__(self, value: bool) -> None:
        super().__init__(result_types=[i1], properties={"value": IntegerAttr.from_bool(value)})

    def fold(self) -> Sequence[Attribute]:
        return (self.value,)


DIALECT = collect_dialect("index", globals())

for _op in DIALECT.operations:
    if issubclass(_op, BinaryOp):
        IntegerOperation(_op.name.removeprefix("index.")).attach(_op)
