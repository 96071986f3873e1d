"""Affine expressions, maps and sets as MLIR spells them, semi-affine ones included."""

from collections import Counter
from collections.abc import Callable

from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineConstraintExpr,
    AffineConstraintKind,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSet,
    AffineSymExpr,
)
from xdsl.parser import BaseParser

from xgpu.xdsl_ext.internals import peek

from . import affine_algebra as algebra

_Kind = AffineBinaryOpKind
_TIGHT_OPERATORS = {kind.get_token(): kind for kind in _Kind if kind is not _Kind.Add}

MAX_TERMS = 256
"""The terms of one expression. Everything that handles expressions is recursive."""


def parse_expr(parser: BaseParser, parse_variable: Callable[[], AffineExpr]) -> AffineExpr:
    """Read an expression, whose dimensions and symbols `parse_variable` reads."""
    seen = Counter[str]()

    def operand() -> AffineExpr:
        # Signs and parentheses count apart, since printing an expression may add them.
        kind = {"-": "signs", "(": "parentheses"}.get(peek(parser).text, "terms")
        seen[kind] += 1
        if seen[kind] > MAX_TERMS:
            parser.raise_error(f"an affine expression may have at most {MAX_TERMS} {kind}")
        if parser.parse_optional_punctuation("-"):
            return algebra.mul(operand(), -1)
        if parser.parse_optional_punctuation("("):
            inner = total()
            parser.parse_punctuation(")")
            return inner
        value = parser.parse_optional_integer(allow_boolean=False, allow_negative=False)
        return parse_variable() if value is None else AffineConstantExpr(value)

    def product() -> AffineExpr:
        left = operand()
        while (kind := _TIGHT_OPERATORS.get(peek(parser).text)) is not None:
            start = parser.pos
            parser.parse_characters(kind.get_token())
            right = operand()
            if not (
                algebra.is_symbolic(right) or (kind is _Kind.Mul and algebra.is_symbolic(left))
            ):
                parser.raise_error(
                    f"not affine: '{kind.get_token()}' needs a constant or symbolic operand", start
                )
            left = algebra.BUILDERS[kind](left, right)
        return left

    def total() -> AffineExpr:
        left = product()
        while True:
            if parser.parse_optional_punctuation("+"):
                left = algebra.add(left, product())
            elif parser.parse_optional_punctuation("-"):
                left = algebra.add(left, algebra.mul(product(), -1))
            else:
                return left

    return total()


def _parse_space(parser: BaseParser) -> tuple[int, int, Callable[[], AffineExpr]]:
    delimiter = parser.Delimiter
    dims = parser.parse_comma_separated_list(delimiter.PAREN, parser.parse_identifier)
    symbols = parser.parse_optional_comma_separated_list(delimiter.SQUARE, parser.parse_identifier)
    variables = {name: AffineExpr.dimension(i) for i, name in enumerate(dims)}
    variables |= {name: AffineExpr.symbol(i) for i, name in enumerate(symbols or ())}
    if len(variables) != len(dims) + len(symbols or ()):
        parser.raise_error("two dimensions or symbols have the same name")

    def parse_variable() -> AffineExpr:
        if peek(parser).text not in variables:
            parser.raise_error("expected a number, or a declared dimension or symbol")
        return variables[parser.parse_identifier()]

    return len(dims), len(variables) - len(dims), lambda: parse_expr(parser, parse_variable)


def parse_map(parser: BaseParser) -> AffineMap:
    dims, symbols, parse_result = _parse_space(parser)
    parser.parse_punctuation("->")
    results = parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_result)
    return AffineMap(dims, symbols, tuple(results))


def parse_set(parser: BaseParser) -> AffineSet:
    """Read an integer set. Each constraint comes back as `expr >= 0` or `expr == 0`."""
    dims, symbols, parse_side = _parse_space(parser)

    def constraint(kind: AffineConstraintKind, expr: AffineExpr) -> AffineConstraintExpr:
        return AffineConstraintExpr(kind, expr, AffineConstantExpr(0), canonicalize=False)

    def parse_constraint() -> AffineConstraintExpr:
        left = parse_side()
        if (relation := peek(parser).text) not in ("<", ">", "="):
            parser.raise_error("expected '>=', '<=' or '=='")
        parser.parse_characters(relation)
        parser.parse_punctuation("=")
        left, right = (parse_side(), left) if relation == "<" else (left, parse_side())
        kind = AffineConstraintKind.eq if relation == "=" else AffineConstraintKind.ge
        return constraint(kind, algebra.add(left, algebra.mul(right, -1)))

    parser.parse_punctuation(":")
    constraints = parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_constraint)
    always = constraint(AffineConstraintKind.eq, AffineConstantExpr(0))
    return AffineSet(dims, symbols, tuple(constraints or [always]))


def expr_text(expr: AffineExpr, name: Callable[[AffineDimExpr | AffineSymExpr], str] = str) -> str:
    def tight(part: AffineExpr) -> str:
        return f"({loose(part)})" if isinstance(part, AffineBinaryOpExpr) else loose(part)

    def loose(part: AffineExpr) -> str:
        if isinstance(part, AffineDimExpr | AffineSymExpr):
            return name(part)
        if not isinstance(part, AffineBinaryOpExpr):
            return str(part)
        if part.kind is _Kind.Mul and part.rhs == AffineConstantExpr(-1):
            return f"-{tight(part.lhs)}"
        if part.kind is not _Kind.Add:
            return f"{tight(part.lhs)} {part.kind.get_token()} {tight(part.rhs)}"
        match part.rhs, algebra.split(part.rhs, _Kind.Mul):
            case AffineConstantExpr(value), _ if value < 0:
                return f"{loose(part.lhs)} - {-value}"
            case _, (term, -1):
                return f"{loose(part.lhs)} - {summand(term)}"
            case _, (term, scale) if scale < 0:
                return f"{loose(part.lhs)} - {tight(term)} * {-scale}"
            case _:
                return f"{loose(part.lhs)} + {summand(part.rhs)}"

    def summand(part: AffineExpr) -> str:
        is_sum = isinstance(part, AffineBinaryOpExpr) and part.kind is _Kind.Add
        return tight(part) if is_sum else loose(part)

    return loose(expr)


def _space_text(dims: int, symbols: int) -> str:
    text = f"({', '.join(f'd{i}' for i in range(dims))})"
    return text + (f"[{', '.join(f's{i}' for i in range(symbols))}]" if symbols else "")


def map_text(map: AffineMap) -> str:
    results = ", ".join(expr_text(result) for result in map.results)
    return f"{_space_text(map.num_dims, map.num_symbols)} -> ({results})"


def set_text(set: AffineSet) -> str:
    parts = (f"{expr_text(c.lhs)} {c.kind.value} {expr_text(c.rhs)}" for c in set.constraints)
    return f"{_space_text(set.num_dims, set.num_symbols)} : ({', '.join(parts)})"
