"""Which threads see the same results of an op."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from xdsl.ir import Operation

from .interface import Interface


class Uniformity(IntEnum):
    """The widest group of threads that share a value. Each member implies those before it."""

    VARYING = 0
    SUBGROUP = 1
    BLOCK = 2
    GRID = 3


@dataclass(frozen=True)
class Uniform(Interface):
    """
    The results are uniform this far, whatever the operands are. Without the trait, the results of
    a pure op with operands are as uniform as those, and any other op's may vary.
    """

    across: Uniformity | Callable[[Any], Uniformity]

    def of(self, op: Operation) -> Uniformity:
        return self.across if isinstance(self.across, Uniformity) else self.across(op)
