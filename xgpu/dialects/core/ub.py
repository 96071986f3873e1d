"""The ub dialect, which xDSL has right."""

from xdsl.dialects.ub import UB, PoisonAttr, PoisonOp, UnreachableOp

__all__ = ["DIALECT", "PoisonAttr", "PoisonOp", "UnreachableOp"]

DIALECT = UB
