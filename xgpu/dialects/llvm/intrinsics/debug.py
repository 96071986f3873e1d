"""Ties values and places in the code to the variables and labels of the source program."""

from xdsl.dialects.builtin import ArrayAttr
from xdsl.irdl import operand_def, prop_def

from xgpu.dialects.llvm.constraints import ANY_TYPE
from xgpu.dialects.llvm.debug_info import DILabelAttr, DILocalVariableAttr
from xgpu.dialects.llvm.dwarf import DIExpressionAttr
from xgpu.dialects.llvm.syntax import Value
from xgpu.dialects.llvm.types import PointerType
from xgpu.dialects.utils import DialectOp

_IDENTITY = DIExpressionAttr.new([ArrayAttr([])])


class _VariableOp(DialectOp):
    variable = prop_def(DILocalVariableAttr, prop_name="varInfo")
    expression = prop_def(DIExpressionAttr, _IDENTITY, prop_name="locationExpr")

    def __init__(
        self,
        value: Value,
        variable: DILocalVariableAttr,
        *,
        expression: DIExpressionAttr = _IDENTITY,
    ) -> None:
        super().__init__(
            operands=[value], properties={"varInfo": variable, "locationExpr": expression}
        )


class DbgDeclareOp(_VariableOp, op="llvm.intr.dbg.declare"):
    """A variable of the source lives at `addr`."""

    addr = operand_def(PointerType)
    assembly_format = (
        "qualified($varInfo) (qualified($locationExpr)^)? `=` $addr `:` type($addr) attr-dict"
    )


class DbgValueOp(_VariableOp, op="llvm.intr.dbg.value"):
    """From here on, a variable of the source has this value."""

    value = operand_def(ANY_TYPE)
    assembly_format = (
        "qualified($varInfo) (qualified($locationExpr)^)? `=` $value `:` type($value) attr-dict"
    )


class DbgLabelOp(DialectOp, op="llvm.intr.dbg.label"):
    """A label of the source is here."""

    label = prop_def(DILabelAttr)
    assembly_format = "qualified($label) attr-dict"

    def __init__(self, label: DILabelAttr) -> None:
        super().__init__(properties={"label": label})
