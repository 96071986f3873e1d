"""The math dialect."""

from xdsl.dialects.math import Math

DIALECT = Math
