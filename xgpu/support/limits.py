"""Limits on input, as docs/limits.md states them. Each is checked before the work it bounds."""

import math
import sys

MAX_SOURCE_BYTES = 256 * 2**20
MAX_NESTING = 256
"""Of regions, attributes and types together, counted through aliases."""
MAX_ALIAS_EXPANSION = 16 * 2**20
"""Characters that one alias stands for, once the aliases in it are written out."""
MAX_ALIAS_GROWTH = 32
"""All uses of aliases together stand for that much, and for so many times the file's size."""
MAX_CONSTANT_BYTES = 2**30
"""Of all dense attributes in a file, with splats written out."""
MAX_WRITTEN_ELEMENTS = 2**24
"""Of a constant in LLVM IR, which has a short form only for one that is all zeros."""
MAX_RANK = 64
MAX_VECTOR_ELEMENTS = 2**20
MAX_INTEGER_WIDTH = 2**17
MAX_OPS_FROM_ONE = 2**16
"""Ops that a lowering makes in place of one, such as a transfer that it unrolls."""

MAX_DIGITS = math.ceil(MAX_INTEGER_WIDTH * math.log10(2))


def allow_deep_nesting() -> None:
    """Parsing, printing and walking all recurse, with several frames for each level."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 40 * MAX_NESTING))


def allow_wide_integers() -> None:
    """By default, Python converts no integer of more than 4,300 digits to text or back."""
    if 0 < sys.get_int_max_str_digits() < MAX_DIGITS:
        sys.set_int_max_str_digits(MAX_DIGITS)
