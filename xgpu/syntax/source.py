"""Input text, and the lines of it that errors quote. Nothing here needs xDSL."""

from __future__ import annotations

import codecs
import re
import shlex
import sys
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from xgpu.support.errors import Error, reason
from xgpu.support.limits import MAX_SOURCE_BYTES

_BYTECODE_MAGIC = b"ML\xefR"
_BITCODE_MAGICS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_OBJECT_MAGIC = b"\x7fELF"
_LLVM_START = r"\s*(?:[;@$]|(?:source_filename|target|define|declare|%[^\s=]+\s*=\s*type)\s)"
_UNPRINTABLE = r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
_SPLIT_MARKER = r"(?m)^[ \t]*(?:;[ \t]*)?// -----[ \t]*$"


def printable(line: str) -> str:
    """`line` without what would steer a terminal."""
    return re.sub(_UNPRINTABLE, "?", line)


class Source(NamedTuple):
    text: str
    name: str = "<string>"
    first_line: int = 1
    bitcode: bytes = b""
    """The contents of a file of LLVM bitcode, which has no `text`."""

    @property
    def is_llvm(self) -> bool:
        """Whether this is LLVM IR, by its name or by a start that MLIR cannot have."""
        return bool(self.bitcode or self.name.endswith(".ll") or re.match(_LLVM_START, self.text))

    @staticmethod
    def read(path: str | Path) -> Source:
        """Read a file, or standard input for `-`."""
        if path == "-":
            return Source.decode(sys.stdin.buffer.read(MAX_SOURCE_BYTES + 1), "<stdin>")
        try:
            with open(path, "rb") as file:
                return Source.decode(file.read(MAX_SOURCE_BYTES + 1), str(path))
        except (OSError, ValueError) as problem:
            raise Error(f"cannot read '{path}': {reason(problem)}") from None

    @staticmethod
    def decode(data: bytes, name: str) -> Source:
        if len(data) > MAX_SOURCE_BYTES:
            raise Error(f"'{name}' is larger than the limit of {MAX_SOURCE_BYTES >> 20} MiB")
        if data.startswith(_BYTECODE_MAGIC):
            raise Error(
                f"'{name}' is MLIR bytecode, and xgpu reads only text",
                hint=f"convert it with: mlir-opt {shlex.quote(name)} -o text.mlir",
            )
        if data.startswith(_BITCODE_MAGICS):
            return Source("", name, bitcode=data)
        if data.startswith(_OBJECT_MAGIC):
            raise Error(f"'{name}' is an object file, not MLIR text")
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        # MLIR takes any bytes in comments and strings, so those that are not UTF-8 are kept.
        text = data.decode(*(("utf-16", "replace") if is_wide else ("utf-8", "surrogateescape")))
        if "\0" in text[:2]:
            raise Error(
                f"'{name}' is not text in an encoding that xgpu reads", hint="save it as UTF-8"
            )
        return Source.of(text, name)

    @staticmethod
    def of(text: str, name: str = "<string>") -> Source:
        return Source(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), name)

    def split(self) -> list[Source]:
        """The parts between `// -----` lines, which keep their line numbers."""
        parts: list[Source] = []
        line = self.first_line
        for text in re.split(_SPLIT_MARKER, self.text):
            parts.append(self._replace(text=text, first_line=line))
            line += text.count("\n")
        return parts

    def quote_in(self, error: Error) -> Error:
        """Give `error` the lines that it points at."""
        lines = self.text.split("\n")
        for location in (error.location, *(note.location for note in error.notes)):
            if location is not None and location.file == self.name:
                index = location.line - self.first_line
                if 0 <= index < len(lines):
                    line = printable(lines[index])
                    error.source_lines.setdefault(location, line)
        return error

    @contextmanager
    def quoted_in_errors(self) -> Generator[None]:
        try:
            yield
        except Error as error:
            self.quote_in(error)
            raise
