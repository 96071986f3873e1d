"""Maps and sets together with the values that they are applied to."""

from collections.abc import Sequence

from xdsl.dialects.builtin import AffineMapAttr
from xdsl.ir import SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineExpr, AffineMap, AffineSet, AffineSymExpr
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.structure import print_mixed_list
from xgpu.dialects.utils import parse_index
from xgpu.xdsl_ext.builtin.affine_syntax import expr_text, parse_expr


def verify_inputs(space: AffineMap | AffineSet, operands: Sequence[SSAValue]) -> None:
    if (count := space.num_dims + space.num_symbols) != len(operands):
        raise VerifyException(f"has {len(operands)} operands for {count} dimensions and symbols")


def parse_inputs(parser: Parser, space: AffineMap | AffineSet) -> list[SSAValue]:
    """Read `(%dimensions)[%symbols]`."""
    start, delimiter = parser.pos, parser.Delimiter
    dims = parser.parse_comma_separated_list(delimiter.PAREN, lambda: parse_index(parser))
    symbols = parser.parse_optional_comma_separated_list(
        delimiter.SQUARE, lambda: parse_index(parser)
    )
    if (len(dims), len(symbols or ())) != (space.num_dims, space.num_symbols):
        wanted = f"{space.num_dims} dimensions and {space.num_symbols} symbols"
        parser.raise_error(f"expected {wanted}", start)
    return dims + (symbols or [])


def print_inputs(printer: Printer, dims: int, operands: Sequence[SSAValue]) -> None:
    print_mixed_list(printer, "", operands[:dims])
    if symbols := operands[dims:]:
        with printer.in_square_brackets():
            printer.print_list(symbols, printer.print_operand)


def parse_applied_map(parser: Parser) -> tuple[AffineMapAttr, list[SSAValue]]:
    """Read `#map(%dimensions)[%symbols]`."""
    start = parser.pos
    if not isinstance(map := parser.parse_attribute(), AffineMapAttr):
        parser.raise_error("expected an affine map", start)
    return map, parse_inputs(parser, map.data)


def print_applied_map(printer: Printer, map: AffineMapAttr, operands: Sequence[SSAValue]) -> None:
    printer.print_attribute(map)
    print_inputs(printer, map.data.num_dims, operands)


class InlineMapParser:
    """Reads the expressions of one map that are written in values: `%i + symbol(%n)`."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._dims: dict[SSAValue, int] = {}
        self._symbols: dict[SSAValue, int] = {}

    def expression(self) -> AffineExpr:
        return parse_expr(self._parser, self._variable)

    def finish(self, results: Sequence[AffineExpr]) -> tuple[AffineMapAttr, list[SSAValue]]:
        map = AffineMap(len(self._dims), len(self._symbols), tuple(results))
        return AffineMapAttr(map), [*self._dims, *self._symbols]

    def _variable(self) -> AffineExpr:
        parser, dims, symbols = self._parser, self._dims, self._symbols
        if not parser.parse_optional_keyword("symbol"):
            return AffineDimExpr(dims.setdefault(parse_index(parser), len(dims)))
        with parser.in_parens():
            return AffineSymExpr(symbols.setdefault(parse_index(parser), len(symbols)))


def print_inline(
    printer: Printer, expressions: Sequence[AffineExpr], dims: int, operands: Sequence[SSAValue]
) -> None:
    """Print expressions in terms of values, as `InlineMapParser` reads them."""

    # Only the printer knows a value's name, so the text has its position between two `@`.
    def placeholder(variable: AffineDimExpr | AffineSymExpr) -> str:
        if isinstance(variable, AffineDimExpr):
            return f"@{variable.position}@"
        return f"symbol(@{dims + variable.position}@)"

    text = ", ".join(expr_text(expression, placeholder) for expression in expressions)
    for index, part in enumerate(text.split("@")):
        if index % 2:
            printer.print_operand(operands[int(part)])
        else:
            printer.print_string(part)


def parse_subscripts(parser: Parser) -> tuple[AffineMapAttr, list[SSAValue]]:
    """Read `[%i + 1, symbol(%n)]`."""
    inline, square = InlineMapParser(parser), parser.Delimiter.SQUARE
    return inline.finish(parser.parse_comma_separated_list(square, inline.expression))


def print_access(
    printer: Printer, memref: SSAValue, map: AffineMap, indices: Sequence[SSAValue]
) -> None:
    printer.print_operand(memref)
    with printer.in_square_brackets():
        print_inline(printer, map.results, map.num_dims, indices)
