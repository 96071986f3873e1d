"""Printing, for tests."""

from enum import StrEnum

from xdsl.dialects import vector as stock
from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import opt_operand_def, opt_prop_def, prop_def, traits_def

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import AngleEnumAttr, require
from xgpu.ir import SideEffect

__all__ = ["PrintOp", "Punctuation", "PunctuationAttr"]


class Punctuation(StrEnum):
    NONE = "no_punctuation"
    NEWLINE = "newline"
    COMMA = "comma"
    OPEN = "open"
    CLOSE = "close"


class PunctuationAttr(AngleEnumAttr[Punctuation], name="vector.punctuation"): ...


class PrintOp(CoreOp, stock.PrintOp):
    """Prints a value and then punctuation, or else a string."""

    source = opt_operand_def()
    punctuation = prop_def(PunctuationAttr, default_value=PunctuationAttr(Punctuation.NEWLINE))
    string_literal = opt_prop_def(StringAttr, prop_name="stringLiteral")

    traits = traits_def(SideEffect())
    assembly_format = (
        "($source^ `:` type($source))?"
        " oilist(`str` $stringLiteral | `punctuation` $punctuation) attr-dict"
    )

    def __init__(
        self,
        source: SSAValue | Operation | None = None,
        punctuation: Punctuation = Punctuation.NEWLINE,
    ) -> None:
        self.init_parts(operands=[source], properties={"punctuation": PunctuationAttr(punctuation)})

    def verify_(self) -> None:
        if self.string_literal is not None:
            is_alone = self.source is None and self.punctuation.data is Punctuation.NEWLINE
            require(is_alone, "cannot print a value or punctuation along with a string")
