"""The memref dialect."""

from xdsl.dialects.memref import MemRef

DIALECT = MemRef
