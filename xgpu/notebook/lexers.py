"""Pygments lexers. Pygments has none for MLIR, and its others fail on LLVM 22's output."""

from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups  # pyright: ignore[reportUnknownVariableType]
from pygments.token import Comment, Keyword, Name, Number, String, Text

_Rules = dict[str, list[Any]]

_STRING = (r'"(?:[^"\\\n]|\\.)*"', String)
_SYMBOL = (rf"@(?:[\w$.-]+|{_STRING[0]})", Name.Function)
_NUMBER = (r"-?(?:0[xXfFdD][0-9a-fA-F]+\b|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)", Number)
_REST = [(r"[A-Za-z_][\w$.]*", Text), (r"[ \t]+|.|\n", Text)]


class MLIRLexer(RegexLexer):
    name = "MLIR"
    tokens: ClassVar[_Rules] = {  # pyright: ignore[reportIncompatibleVariableOverride]
        "root": [
            (r"//.*", Comment),
            (r'"\w+\.[\w.]+"(?=\()', Keyword),
            _STRING,
            _SYMBOL,
            (r"%[\w$.-]+(?:#\d+)?", Name.Variable),
            (r"\^[\w$.-]+", Name.Label),
            (r"#[\w$.]+", Name.Attribute),
            (r"![\w$.]+|(?:memref|vector|tensor|complex|tuple|array)(?=<)", Keyword.Type),
            (r"(?:[su]?i\d+|b?f\d+\w*|tf32|index)\b(?!\.)", Keyword.Type),
            (r"(?:(?:\d+|[?*])x)+(?=[a-z!])", Number),
            (r"[a-z_]\w*\.[\w.]+(?= = )", Name.Attribute),
            (r"[a-z_]\w*\.[\w.]+|(?:module|return|call)\b", Keyword),
            _NUMBER,
            *_REST,
        ]
    }


class LLVMLexer(RegexLexer):
    name = "LLVM IR"
    tokens: ClassVar[_Rules] = {  # pyright: ignore[reportIncompatibleVariableOverride]
        "root": [
            (r";.*", Comment),
            (r"^[\w$.-]+:", Name.Label),
            (r"^[a-z_]+", Keyword),
            (r"^( +)(?:(%\S+)( = ))?([a-z_]+)", bygroups(Text, Name.Variable, Text, Keyword)),
            _STRING,
            _SYMBOL,
            (r"%[\w$.-]+", Name.Variable),
            (r"[#!][\w.]+", Name.Attribute),
            (r"(?:i\d+|ptr|void|half|bfloat|float|double|label)\b", Keyword.Type),
            _NUMBER,
            *_REST,
        ]
    }


class PTXLexer(RegexLexer):
    name = "PTX"
    tokens: ClassVar[_Rules] = {  # pyright: ignore[reportIncompatibleVariableOverride]
        "root": [
            (r"//.*", Comment),
            (r"\$[\w$]+:?", Name.Label),
            (
                r"^(\t+)(?:(@!?%\w+)( ))?([a-z][\w.:]*)",
                bygroups(Text, Name.Variable, Text, Keyword),
            ),
            _STRING,
            (r"%[\w.]+", Name.Variable),
            (r"\.(?:[busf]\d+|pred)\b", Keyword.Type),
            (r"\.\w+", Name.Attribute),
            _NUMBER,
            *_REST,
        ]
    }


class AMDGCNLexer(RegexLexer):
    name = "AMD assembly"
    tokens: ClassVar[_Rules] = {  # pyright: ignore[reportIncompatibleVariableOverride]
        "root": [
            (r";.*", Comment),
            (r"\.L[\w$.]+:?|^[\w$.]+:", Name.Label),
            (r"^\t[a-z]\w*", Keyword),
            _STRING,
            (r"(?:[vsa](?:\d+\b|\[\d+:\d+\])|(?:vcc|exec)(?:_lo|_hi)?\b|m0\b)", Name.Variable),
            (r"\.\w+", Name.Attribute),
            _NUMBER,
            *_REST,
        ]
    }


LEXERS = {"mlir": MLIRLexer, "llvm": LLVMLexer, "ptx": PTXLexer, "amdgcn": AMDGCNLexer}

STYLES = {
    Comment: "xg-muted",
    Keyword: "xg-purple",
    Keyword.Type: "xg-teal",
    Name.Attribute: "xg-orange",
    Name.Function: "xg-red",
    Name.Label: "xg-red",
    Name.Variable: "xg-blue",
    Number: "xg-green",
    String: "xg-green",
}
