"""MLIR's `memref` dialect."""

from xdsl.dialects.memref import *
from xdsl.dialects.memref import MemRef

from .layout import *

DIALECT = MemRef
