"""Device `printf`: C's formats, with arguments as CUDA and HIP deliver them."""

import ctypes
import math
import re
import struct
from collections.abc import Callable
from typing import Any

from xgpu.support.integers import signed

from .core.state import Piece

_CONVERSION = re.compile(
    rb"%([-+ #0]*)(\d+|\*)?(?:\.(\d*|\*))?(hh|h|ll|l|j|z|t|L)?([diouxXcspfFeEgGaA%])"
)
_BITS = {None: 32, b"hh": 8, b"h": 16}

NextArgument = Callable[[int], int | bytes]
"""From a size in bytes to the bits of the next argument, or to a string that came by value."""


def _hexadecimal(value: float, precision: int | None) -> str:
    fraction, exponent = value.hex().removeprefix("0x").split("p")
    digits = 13 if precision is None else precision
    whole = round(float.fromhex(fraction) * 16 ** min(digits, 13)) << 4 * max(digits - 13, 0)
    text = f"{whole:0{digits + 1}x}"
    tail = text[1:].rstrip("0") if precision is None else text[1:]
    return f"{text[0]}{'.' * bool(tail)}{tail}p{exponent}"


def _number(
    letter: str, flags: str, precision: int | None, size: bytes | None, bits: int
) -> tuple[str, str, bool]:
    """The sign and prefix, the digits, and whether zeros may pad between them."""
    sign = "+" if "+" in flags else " " if " " in flags else ""
    if letter == "p":
        return "", f"{bits:#x}" if bits else "(nil)", False
    if letter in "diouxX":
        width = _BITS.get(size, 64)
        value = signed(bits, width) if letter in "di" else bits % (1 << width)
        digits = format(abs(value), letter if letter in "oxX" else "d").lstrip("0")
        digits = digits.zfill(1 if precision is None else precision)
        if letter in "di":
            return "-" if value < 0 else sign, digits, precision is None
        if letter == "o" and "#" in flags and not digits.startswith("0"):
            digits = "0" + digits
        return (
            f"0{letter}" * ("#" in flags and letter in "xX" and value != 0),
            digits,
            precision is None,
        )
    (value,) = struct.unpack("d", struct.pack("Q", bits))
    sign = "-" if bits >> 63 else sign
    if letter in "aA" and math.isfinite(value):
        case = str.upper if letter == "A" else str.lower
        return sign + case("0x"), case(_hexadecimal(abs(value), precision)), True
    style = f"{'#' * ('#' in flags)}.{6 if precision is None else precision}"
    digits = format(abs(value), style + {"a": "f", "A": "F"}.get(letter, letter))
    return sign, digits, math.isfinite(value)


def expand(format: bytes, next_argument: NextArgument) -> bytes:
    def next_integer(size: int) -> int:
        argument = next_argument(size)
        return argument if isinstance(argument, int) else 0

    def convert(match: re.Match[bytes]) -> bytes:
        flags, letter, size = match[1].decode(), match[5].decode(), match[4]
        if letter == "%":
            return b"%"
        width, precision = (
            None
            if part is None
            else signed(next_integer(4), 32)
            if part == b"*"
            else int(part or 0)
            for part in (match[2], match[3])
        )
        precision = None if precision is None or precision < 0 else precision
        prefix, may_pad = "", False
        if letter == "s":
            text = next_argument(8)
            if isinstance(text, int):
                text = ctypes.string_at(text) if text else b"(null)"
            text = text[:precision]
        elif letter == "c":
            text = bytes([next_integer(4) & 0xFF])
        else:
            bits = next_integer(4 if letter in "diouxX" and size in _BITS else 8)
            prefix, digits, may_pad = _number(letter, flags, precision, size, bits)
            text = digits.encode()
        width = width or 0
        if "-" in flags or width < 0:
            return (prefix.encode() + text).ljust(abs(width))
        if "0" in flags and may_pad:
            text = text.rjust(width - len(prefix), b"0")
        return (prefix.encode() + text).rjust(width)

    return _CONVERSION.sub(convert, format)


class Console:
    """Takes the output of one launch. `callback` is what native code calls."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self._write = write
        self._pieces: list[int | bytes] = []
        self.last_message = 0, b""
        """With its site. On AMD, a failed assertion prints its message and then traps."""
        self.failure: BaseException | None = None
        signature = ctypes.CFUNCTYPE(None, ctypes.c_uint32, ctypes.c_uint64, ctypes.c_uint64)
        self.callback: Any = signature(self._receive)

    def _receive(self, piece: int, first: int, second: int) -> None:
        try:
            match Piece(piece):
                case Piece.PACKED:
                    self._write(expand(ctypes.string_at(first), _unpacker(second)))
                case Piece.STRING:
                    text = ctypes.string_at(first, ctypes.c_int(second).value)
                    self._pieces.append(text.partition(b"\0")[0])
                case Piece.NUMBER:
                    self._pieces.append(first)
                case Piece.END:
                    pieces, self._pieces = iter(self._pieces), []
                    if isinstance(format := next(pieces, 0), bytes):
                        self.last_message = first, expand(format, lambda _: next(pieces, 0))
                        self._write(self.last_message[1])
        # An exception cannot pass through native frames, so the launch raises it afterwards.
        except BaseException as error:
            self.failure = self.failure or error


def _unpacker(address: int) -> NextArgument:
    """Reads from a structure in which each argument is aligned to its size."""
    offset = 0

    def next_argument(size: int) -> int:
        nonlocal offset
        offset += -offset % size + size
        data = ctypes.string_at(address + offset - size, size) if address else b""
        return int.from_bytes(data, "little")

    return next_argument
