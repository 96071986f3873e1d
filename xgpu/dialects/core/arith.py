"""The arith dialect."""

from xdsl.dialects.arith import Arith

DIALECT = Arith
