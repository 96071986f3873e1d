"""The interfaces through which ops describe themselves to analyses and passes."""

from .buffers import (
    GlobalAddress,
    IndexedAccess,
    OnStack,
    ReadsAddress,
    ReadsShape,
    RowAccess,
    UsesOnDevice,
    ViewOf,
)
from .control_flow import (
    Branch,
    Call,
    CountedLoop,
    Forwards,
    HoldsBranches,
    IfElse,
    Loop,
    WhileLoop,
)
from .convergence import Convergent, Exchanges
from .cost import Expensive
from .effects import Allocates, Frees, Orders, Reads, SideEffect, Writes
from .interface import Interface
from .intervals import Interval
from .ranges import (
    Inferred,
    InfersRanges,
    IntegerCast,
    IntegerComparison,
    IntegerOperation,
    Layout,
    Ranges,
    ResultRanges,
    Selection,
)
from .uniformity import Uniform, Uniformity

__all__ = [
    "Allocates",
    "Branch",
    "Call",
    "Convergent",
    "CountedLoop",
    "Exchanges",
    "Expensive",
    "Forwards",
    "Frees",
    "GlobalAddress",
    "HoldsBranches",
    "IfElse",
    "IndexedAccess",
    "Inferred",
    "InfersRanges",
    "IntegerCast",
    "IntegerComparison",
    "IntegerOperation",
    "Interface",
    "Interval",
    "Layout",
    "Loop",
    "OnStack",
    "Orders",
    "Ranges",
    "Reads",
    "ReadsAddress",
    "ReadsShape",
    "ResultRanges",
    "RowAccess",
    "Selection",
    "SideEffect",
    "Uniform",
    "Uniformity",
    "UsesOnDevice",
    "ViewOf",
    "WhileLoop",
    "Writes",
]
