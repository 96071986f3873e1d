"""The func dialect."""

from xdsl.dialects.func import Func

DIALECT = Func
