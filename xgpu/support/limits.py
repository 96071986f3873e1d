"""Limits on input, as docs/limits.md states them. Each is checked before the work it bounds."""

import math
import sys
from contextlib import ContextDecorator
from threading import Lock

MAX_SOURCE_BYTES = 256 * 2**20
MAX_NESTING = 256
"""The depth of regions, attributes and types together, counted through aliases."""
MAX_ALIAS_EXPANSION = 16 * 2**20
"""The characters that one alias stands for, once the aliases in it are written out."""
MAX_ALIAS_GROWTH = 32
"""All alias uses together may expand to `MAX_ALIAS_EXPANSION` plus this many times the file."""
MAX_CONSTANT_BYTES = 2**30
"""The bytes of all dense attributes in a file, with splats written out."""
MAX_WRITTEN_ELEMENTS = 2**24
"""The elements of a constant in LLVM IR, which has a short form only for one that is all zeros."""
MAX_RANK = 64
MAX_VECTOR_ELEMENTS = 2**20
MAX_INTEGER_WIDTH = 2**17
MAX_OPS_FROM_ONE = 2**16
"""The ops that a lowering makes in place of one, such as a transfer that it unrolls."""

MAX_DIGITS = math.ceil(MAX_INTEGER_WIDTH * math.log10(2))


class _RoomForLargeInput(ContextDecorator):
    """
    Raises two settings of the process, until the last thread that needs them is done. Parsing,
    printing and walking recurse, with several frames for each level of nesting. And by default,
    Python converts no integer of more than 4,300 digits to text or back.
    """

    def __init__(self) -> None:
        self._lock, self._users = Lock(), 0
        self._frames = self._digits = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._frames, self._digits = sys.getrecursionlimit(), sys.get_int_max_str_digits()
                sys.setrecursionlimit(max(self._frames, 40 * MAX_NESTING))
                sys.set_int_max_str_digits(self._digits and max(self._digits, MAX_DIGITS))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._frames)
                sys.set_int_max_str_digits(self._digits)


room_for_large_input = _RoomForLargeInput()
"""The context manager, and decorator, around each way in which a user's call works on IR."""
