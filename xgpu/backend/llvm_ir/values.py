"""Operands, names and strings as LLVM IR spells them."""

import re
from typing import NamedTuple

from xdsl.ir import Attribute

from xgpu.support.errors import Error

_BARE_NAME = re.compile(r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")
_NOT_UTF8 = re.compile(r"[\ud800-\udfff]")
_ESCAPES = {
    byte: f"\\{byte:02X}" for byte in range(256) if not 0x20 <= byte < 0x7F or byte in b'"\\'
}


class Value(NamedTuple):
    """An operand. It prints with its type: `i32 %3`."""

    type: Attribute
    type_text: str
    text: str

    def __str__(self) -> str:
        return f"{self.type_text} {self.text}"


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def quote(text: str | bytes) -> str:
    data = to_bytes(text) if isinstance(text, str) else text
    return f'"{data.decode("latin-1").translate(_ESCAPES)}"'


def one_line(path: str) -> str:
    """Replace line breaks in `path`, which LLVM repeats in one-line comments of PTX."""
    return path.replace("\n", "?").replace("\r", "?")


def identifier(sigil: str, name: str) -> str:
    """`@name`, `%name` or `$name`, quoted if need be."""
    if _BARE_NAME.fullmatch(name):
        return sigil + name
    if not name or "\0" in name:
        raise Error(f"LLVM IR cannot have the name {quote(name)}")
    if _NOT_UTF8.search(name):  # llvmlite could not hand it back
        raise Error(f"the name {quote(name)} is not UTF-8")
    return sigil + quote(name)


def words(*parts: object) -> str:
    """Join the parts with spaces, leaving out those that are false."""
    return " ".join([str(part) for part in parts if part])
