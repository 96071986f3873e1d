"""Limits on input. Each is far above real use, and is checked before the work that it bounds."""

MAX_SOURCE_BYTES = 256 * 2**20
MAX_NESTING = 256
"""Of regions, attributes and types together, counted through aliases."""
MAX_ALIAS_EXPANSION = 16 * 2**20
"""Characters that one alias stands for, once the aliases in it are written out."""
MAX_CONSTANT_BYTES = 2**30
"""Of all dense attributes in a file, with splats written out."""
MAX_VECTOR_ELEMENTS = 2**20
MAX_INTEGER_WIDTH = 2**24 - 1
