"""The hints of `memref.prefetch` and `affine.prefetch`."""

from xdsl.dialects.builtin import I32, BoolAttr, IntegerAttr, i32
from xdsl.ir import Attribute
from xdsl.irdl import prop_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import require
from xgpu.ir import Reads, SideEffect


def _parse_choice(parser: Parser, no: str, yes: str) -> bool:
    parser.parse_punctuation(",")
    if (word := parser.parse_optional_keyword_in((no, yes))) is None:
        parser.raise_error(f"expected '{no}' or '{yes}'")
    return word == yes


class PrefetchHintOp(CoreOp):
    is_write = prop_def(BoolAttr, prop_name="isWrite")
    locality_hint = prop_def(IntegerAttr[I32], prop_name="localityHint")
    is_data_cache = prop_def(BoolAttr, prop_name="isDataCache")
    traits = traits_def(Reads("memref"), SideEffect())

    @staticmethod
    def _hints(is_write: bool, locality: int, is_data_cache: bool) -> dict[str, Attribute]:
        return {
            "isWrite": BoolAttr.from_bool(is_write),
            "localityHint": IntegerAttr(locality, i32, truncate_bits=True),
            "isDataCache": BoolAttr.from_bool(is_data_cache),
        }

    def _verify_hints(self) -> None:
        require(0 <= self.locality_hint.value.data <= 3, "needs a locality from 0 to 3")

    @staticmethod
    def _parse_hints(parser: Parser) -> tuple[bool, int, bool]:
        """Read `, read, locality<3>, data`."""
        is_write = _parse_choice(parser, "read", "write")
        parser.parse_punctuation(",")
        parser.parse_keyword("locality")
        with parser.in_angle_brackets():
            locality = parser.parse_integer(allow_boolean=False)
        return is_write, locality, _parse_choice(parser, "instr", "data")

    def _print_hints(self, printer: Printer) -> None:
        access = "write" if self.is_write else "read"
        cache = "data" if self.is_data_cache else "instr"
        printer.print_string(f", {access}, locality<{self.locality_hint.value.data}>, {cache}")
