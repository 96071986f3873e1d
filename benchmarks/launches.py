"""A compiled kernel with its launch, in one form whichever compiler made it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import prod
from pathlib import Path
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import BlockArgument, SSAValue

from benchmarks.kernels.workloads import WORKLOADS
from xgpu.dialects import gpu
from xgpu.dialects.core import memref
from xgpu.dialects.utils.constants import constant_integer

KERNELS = Path(__file__).with_name("kernels")


class Case(NamedTuple):
    """A workload at one of its two sizes."""

    name: str
    size: str = "full"

    @property
    def path(self) -> Path:
        return KERNELS / self.size / f"{self.name}.mlir"

    @property
    def shapes(self) -> list[tuple[int, ...]]:
        return getattr(WORKLOADS[self.name], self.size)


def groups(cases: Sequence[Case]) -> dict[str, list[Case]]:
    """The workloads that xgpu was tuned on and those it was not, which get separate means."""
    found: dict[str, list[Case]] = {}
    for case in cases:
        kind = "held out" if WORKLOADS[case.name].is_held_out else "tuned on"
        found.setdefault(kind, []).append(case)
    return {f"mean of {len(group)} {kind}": group for kind, group in found.items()}


class Buffer(NamedTuple):
    """An argument of the workload's host function."""

    position: int
    shape: tuple[int, ...]

    @property
    def strides(self) -> tuple[int, ...]:
        return tuple(prod(self.shape[axis + 1 :]) for axis in range(len(self.shape)))

    @property
    def address(self) -> str:
        return f"buffer {self.position}"


Field = int | str
"""A number, or the `address` of a `Buffer`."""


class Build(NamedTuple):
    assembly: str
    symbol: str
    grid: tuple[int, ...]
    block: tuple[int, ...]
    fields: tuple[Field, ...]
    """One for each parameter of the compiled kernel."""

    @property
    def parameter_bytes(self) -> list[int]:
        """Of PTX."""
        (listed,) = re.findall(rf"\.entry {self.symbol}\((.*?)\)", self.assembly, re.DOTALL)
        return [int(bits) // 8 for bits in re.findall(r"\.param \.[a-z](\d+)", listed)]


class Site(NamedTuple):
    """What the one launch in a workload passes."""

    kernel: str
    grid: tuple[int, ...]
    block: tuple[int, ...]
    arguments: tuple[Buffer | int, ...]

    @staticmethod
    def within(outlined: ModuleOp, case: Case) -> Site:
        def value(each: SSAValue) -> Buffer | int:
            if isinstance(each, BlockArgument):
                return Buffer(each.index, case.shapes[each.index])
            if isinstance(each.owner, memref.DimOp):
                return value(each.owner.source).shape[value(each.owner.index)]
            if (number := constant_integer(each)) is None:
                raise ValueError(f"{case.name} passes the result of {each.owner.name}")
            return number

        (launch,) = (op for op in outlined.walk() if isinstance(op, gpu.LaunchFuncOp))
        return Site(
            launch.kernel_name,
            tuple(map(value, launch.grid_size)),
            tuple(map(value, launch.block_size)),
            tuple(map(value, launch.kernelOperands)),
        )

    def fields(self, *, bare_pointers: bool = False) -> Iterator[Field]:
        """The arguments, with each memref unpacked as MLIR passes it."""
        for each in self.arguments:
            if isinstance(each, int):
                yield each
            elif bare_pointers:
                yield each.address
            else:
                yield from (each.address, each.address, 0, *each.shape, *each.strides)
