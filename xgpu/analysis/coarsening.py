"""What coarsening has done to the launches of a kernel, as the kernel records it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import I32, ArrayAttr, DenseArrayBase, i32
from xdsl.ir import Operation
from xdsl.utils.hints import isa

from xgpu.support.errors import Error, Location
from xgpu.support.integers import ceil_divide

from .bounds import AXES

COARSENED = "xgpu.coarsened"
"""Lists a kernel's `Coarsening`s, in the order in which they were made."""

LAUNCHED_BY_XGPU = "xgpu.launched_by_runtime"
"""Marks a `gpu.module` whose only launcher reads `COARSENED` from the compiled code."""


class Coarsening(NamedTuple):
    """One size of a launch is divided by a factor."""

    position: int
    """Which size: x, y and z of the grid, then those of the block."""
    factor: int
    passes_size: bool = False
    """Whether the quotient is rounded up, and the old size is one more argument, an i32."""

    @property
    def axis(self) -> int:
        return self.position % 3

    @property
    def shape(self) -> str:
        return "grid" if self.position < 3 else "block"

    def __str__(self) -> str:
        return f"{self.shape} size in {AXES[self.axis]} is divided by {self.factor}"

    def indivisible(self, size: object, location: Location | None) -> Error:
        return Error(
            f"the {self.shape} size in {AXES[self.axis]} is {size}, "
            f"but the coarsened kernel needs a multiple of {self.factor}",
            location,
            hint="all threads of a block must reach its barriers and reductions",
        )

    def record(self, kernel: Operation) -> None:
        steps = (*coarsenings(kernel), self)
        arrays = (DenseArrayBase.from_list(i32, list(map(int, each))) for each in steps)
        kernel.attributes[COARSENED] = ArrayAttr(arrays)


def coarsenings(kernel: Operation) -> tuple[Coarsening, ...]:
    if (listed := kernel.attributes.get(COARSENED)) is None:
        return ()
    if not isa(listed, ArrayAttr[DenseArrayBase[I32]]) or any(len(each) != 3 for each in listed):
        raise Error.at(kernel, f"'{COARSENED}' must list arrays of three i32, not {listed}")
    rows = (each.get_values() for each in listed)
    return tuple(Coarsening(position, factor, bool(passes)) for position, factor, passes in rows)


class CoarseLaunch(NamedTuple):
    """The launch that stands for one which was asked for."""

    grid: tuple[int, int, int]
    block: tuple[int, int, int]
    passed: tuple[int, ...]
    """The arguments that follow the kernel's own."""

    @staticmethod
    def of(
        steps: Sequence[Coarsening],
        grid: Sequence[int],
        block: Sequence[int],
        location: Location | None = None,
    ) -> CoarseLaunch:
        sizes, passed = [*grid, *block], list[int]()
        for step in steps:
            size = sizes[step.position]
            if step.passes_size:
                passed.append(size)
            elif size % step.factor:
                raise step.indivisible(size, location)
            sizes[step.position] = ceil_divide(size, step.factor)
        x, y, z, width, height, depth = sizes
        return CoarseLaunch((x, y, z), (width, height, depth), tuple(passed))
