"""MLIR's tokens from one regular expression, several times as fast as xDSL's lexer."""

import re

from typing_extensions import override
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input, Span, Token
from xdsl.utils.mlir_lexer import MLIRLexer, MLIRToken, MLIRTokenKind

_SUFFIX = r"(?:[0-9]+|[a-zA-Z$._-][\w$.-]*)"
STRING = r'"(?:[^"\\\n\v\f]++|\\["nt\\]|\\[0-9A-Fa-f]{2})*+"'
_ESCAPE = re.compile(rb'\\(["nt\\]|..)')
_ESCAPED = {b'"': b'"', b"n": b"\n", b"t": b"\t", b"\\": b"\\"}
_PUNCTUATION = {kind.value: kind for kind in MLIRTokenKind if isinstance(kind.value, str)}
_PATTERNS = {
    "BARE_IDENT": r"[a-zA-Z_][\w$.]*",
    "PERCENT_IDENT": f"%{_SUFFIX}",
    "PUNCTUATION": "|".join(map(re.escape, sorted(_PUNCTUATION, key=len, reverse=True))),
    "FLOAT_LIT": r"[0-9]+\.[0-9]*(?:[eE][+-]?[0-9]+)?",
    "INTEGER_LIT": r"0x[0-9a-fA-F]+|[0-9]+",
    "STRING_LIT": STRING,
    "AT_IDENT": rf"@(?:[a-zA-Z_][\w$.]*|{STRING})",
    "HASH_IDENT": f"#{_SUFFIX}",
    "EXCLAMATION_IDENT": f"!{_SUFFIX}",
    "CARET_IDENT": rf"\^{_SUFFIX}",
    "EOF": r"\Z",
    "UNKNOWN": ".",
}
_TOKEN = re.compile(
    r"(?:\s++|//.*+)*+(?:" + "|".join(f"({pattern})" for pattern in _PATTERNS.values()) + ")",
    re.ASCII,
)
_KINDS = [None, *map(MLIRTokenKind.__members__.get, _PATTERNS)]


class LazyToken(Token[MLIRTokenKind, str]):
    """A token that builds its span, which is costly, only when asked for it."""

    text = ""  # pyright: ignore[reportAssignmentType, reportIncompatibleMethodOverride]

    def __init__(self, kind: MLIRTokenKind, text: str, start: int, input: Input[str]) -> None:
        self.kind = kind
        self.text = text  # pyright: ignore[reportAttributeAccessIssue, reportIncompatibleMethodOverride]
        self.start = start
        self._input = input

    @property
    def span(self) -> Span[str]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return Span(self.start, self.start + len(self.text), self._input)


class Lexer(MLIRLexer):
    @override
    def lex(self) -> MLIRToken:
        match = _TOKEN.match(self.input.content, self.pos)
        assert match is not None
        group = match.lastindex or 0
        text = match[group]
        start, self.pos = match.span(group)
        kind = _KINDS[group] or _PUNCTUATION.get(text)
        if kind is None:
            raise ParseError(Span(start, self.pos, self.input), _complaint(text))
        return LazyToken(kind, text, start, self.input)


class _RawText(str):
    """Text that holds bytes which are not UTF-8 as lone surrogates, and encodes them back."""

    @override
    def encode(self, encoding: str = "utf-8", errors: str = "surrogateescape") -> bytes:
        return super().encode(encoding, errors)


def string_value(literal: str) -> str:
    """The value of a string token, which in MLIR may be any bytes."""
    if "\\" not in literal and literal.isascii():
        return literal[1:-1]
    data = _ESCAPE.sub(_unescape, literal[1:-1].encode(errors="surrogateescape"))
    try:
        return data.decode()
    except UnicodeDecodeError:
        return _RawText(data.decode(errors="surrogateescape"))


def _unescape(escape: re.Match[bytes]) -> bytes:
    return _ESCAPED.get(escape[1]) or bytes([int(escape[1], 16)])


def _complaint(character: str) -> str:
    if character == '"':
        return "this string has no closing quote on its line, or an unknown escape"
    if character in "%@#!^":
        return f"expected a name after '{character}'"
    if "\udc80" <= character <= "\udcff":
        return f"unexpected byte 0x{ord(character) & 0xFF:02X}"
    return f"unexpected character {character!a}"
