"""Device `printf`: C's formats, with arguments as CUDA and HIP deliver them."""

import ctypes
import re
import sys
from collections.abc import Callable
from typing import Any

from xgpu.runtime.printing import c_format
from xgpu.runtime.signature import Field

from .core.state import Piece

_CONVERSION = re.compile(
    rb"(%[-+ #0]*(?:\d+|\*)?(?:\.(?:\d*|\*))?)(?:(hh?)|(ll?|[jztL]))?([diouxXcspfFeEgGaA%])"
)

NextArgument = Callable[[int], int | bytes]
"""A reader of arguments: given a size, it returns the next one's bits, or a whole string."""


def expand(format: bytes, next_argument: NextArgument) -> bytes:
    """The host's C library gets one conversion at a time, with arguments of the right types."""

    def next_integer(size: int) -> int:
        argument = next_argument(size)
        return argument if isinstance(argument, int) else 0

    def convert(match: re.Match[bytes]) -> bytes:
        specifier, short, long, letter = match.groups(b"")
        if letter == b"%":
            return letter
        arguments: list[Field] = [next_integer(4) for _ in range(specifier.count(b"*"))]
        if letter in b"diouxX":
            specifier += b"ll" if long else short
            arguments.append(next_integer(8 if long else 4))
        elif letter in b"cp":
            arguments.append(next_integer(4 if letter == b"c" else 8))
        elif letter == b"s":
            text = next_argument(8)
            string = ctypes.c_char_p(b"(null)" if text == 0 else text)
            arguments.append(_address_of(string))
        else:
            arguments.append(next_integer(8).to_bytes(8, sys.byteorder))
        conversion = ctypes.c_char_p(specifier + letter)
        return c_format([_address_of(conversion), *arguments])

    return _CONVERSION.sub(convert, format)


def _address_of(string: ctypes.c_char_p) -> int:
    return ctypes.cast(string, ctypes.c_void_p).value or 0


class Console:
    """The receiver of one launch's output. Native code calls `callback`."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self._write = write
        self._pieces: list[int | bytes] = []
        self.last_message = 0, b""
        """The last message, with its site. On AMD, a failed assertion prints and then traps."""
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
