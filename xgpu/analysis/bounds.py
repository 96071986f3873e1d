"""Launch bounds as values: a range for each size, and where each end of it came from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from math import prod
from typing import NamedTuple, TypeAlias

from xgpu.support.errors import Error, Location, Note
from xgpu.targets import AMD, NVIDIA, Vendor

AXES = "xyz"

MAX_CLUSTER_BLOCKS = 16

INFERENCE = "what was inferred from the launches"
"""The origin of a limit that no one wrote."""


class Limit(NamedTuple):
    """One end of a range."""

    value: int
    origin: str
    """The source of the limit, worded to follow "by" or "from": `NVIDIA's limit`."""
    location: Location | None = None
    is_stated: bool = True
    """Whether the limit comes from this program, and not just from the hardware."""


_ONE = Limit(1, "the smallest size", is_stated=False)


class Size(NamedTuple):
    """The inclusive range of one size of a launch."""

    least: Limit
    most: Limit

    @staticmethod
    def up_to(most: Limit) -> Size:
        return Size(_ONE, most)

    @property
    def exact(self) -> int | None:
        return self.most.value if self.least.value == self.most.value else None

    def meet(self, what: str, least: Limit | None = None, most: Limit | None = None) -> Size:
        """The range that is left under further limits. An empty one is an error."""
        low, high = self
        if least is not None and (least.value, least.is_stated) > (low.value, low.is_stated):
            low = least
        if most is not None and (-most.value, most.is_stated) > (-high.value, high.is_stated):
            high = most
        if low.value <= high.value:
            return Size(low, high)
        if low is _ONE:
            raise Error(
                f"{what} is {high.value} by {high.origin}, but must be positive", high.location
            )
        blamed, other = (low, high) if low is least or not high.is_stated else (high, low)
        raise Error(
            f"{what} is at least {low.value} by {low.origin}, "
            f"but at most {high.value} by {high.origin}",
            blamed.location or other.location,
            notes=[Note(f"{other.origin} is here", other.location)]
            if other.location and blamed.location and other.location != blamed.location
            else [],
        )


Shape: TypeAlias = tuple[Size, ...]


class LaunchBounds(NamedTuple):
    """The ranges of a launch's sizes. The grid counts blocks, also where it has clusters."""

    block: Shape
    grid: Shape
    cluster: Shape
    threads: Size
    """The number of threads in a block."""

    @staticmethod
    @cache
    def of_hardware(vendor: Vendor | None) -> LaunchBounds:
        """The bounds that the hardware of `vendor` sets or, without one, that of any vendor."""
        vendors = [vendor] if vendor else [NVIDIA, AMD]
        origin = f"{vendor.name}'s limit" if vendor else "the limit of any chip"

        def up_to(*values: int) -> Size:
            return Size.up_to(Limit(max(values), origin, is_stated=False))

        return LaunchBounds(
            tuple(up_to(*(each.max_block[axis] for each in vendors)) for axis in range(3)),
            tuple(up_to(*(each.max_grid[axis] for each in vendors)) for axis in range(3)),
            (up_to(MAX_CLUSTER_BLOCKS),) * 3,
            up_to(*(each.max_threads for each in vendors)),
        )

    def limited(
        self,
        shape: str,
        origin: str,
        location: Location | None,
        *,
        least: Sequence[int | None] = (None,) * 3,
        most: Sequence[int | None] = (None,) * 3,
    ) -> LaunchBounds:
        """These bounds with further limits on `shape`: "block", "grid" or "cluster"."""

        def limit(value: int | None) -> Limit | None:
            return None if value is None else Limit(value, origin, location)

        sizes = tuple(
            size.meet(f"the {shape} size in {axis}", limit(low), limit(high))
            for size, axis, low, high in zip(self.shape(shape), AXES, least, most, strict=True)
        )
        return self._replace(**{shape: sizes})

    def fixed(
        self, shape: str, sizes: Sequence[int | None], origin: str, location: Location | None
    ) -> LaunchBounds:
        return self.limited(shape, origin, location, least=sizes, most=sizes)

    def with_threads(self, least: Limit | None = None, most: Limit | None = None) -> LaunchBounds:
        return self._replace(threads=self.threads.meet("the number of threads", least, most))

    def shape(self, name: str) -> Shape:
        return {"block": self.block, "grid": self.grid, "cluster": self.cluster}[name]

    def exact(self, shape: str) -> tuple[int, ...] | None:
        sizes = tuple(size.exact for size in self.shape(shape) if size.exact is not None)
        return sizes if len(sizes) == 3 else None

    def settled(self) -> LaunchBounds:
        """These bounds, tightened by what they imply for each other. A conflict is an error."""
        least = _product([size.least for size in self.block])
        bounds = self.with_threads(least=least)
        if (
            most := _product([size.most for size in self.block])
        ).value <= bounds.threads.most.value:
            bounds = bounds.with_threads(most=most)
        total = bounds.threads.most
        block = tuple(
            size.meet(f"the block size in {axis}", most=total._replace(value=share))
            if (share := total.value * size.least.value // least.value) < size.most.value
            else size
            for size, axis in zip(self.block, AXES, strict=True)
        )
        self._check_clusters()
        return bounds._replace(block=block)

    def _check_clusters(self) -> None:
        whole = Size.up_to(Limit(MAX_CLUSTER_BLOCKS, "NVIDIA's limit", is_stated=False))
        whole.meet("the number of blocks in a cluster", _product([s.least for s in self.cluster]))
        for axis, grid, cluster in zip(AXES, self.grid, self.cluster, strict=True):
            if (
                cluster.exact
                and grid.most.value // cluster.exact * cluster.exact < grid.least.value
            ):
                raise Error(
                    f"the cluster size in {axis} is {cluster.exact} by {cluster.least.origin}, "
                    f"which does not divide the grid size, {grid.most.value} by {grid.most.origin}",
                    grid.most.location or cluster.least.location,
                )

    def check_launch(
        self,
        grid: Sequence[int | None],
        block: Sequence[int | None],
        cluster: Sequence[int | None] | None = None,
        location: Location | None = None,
    ) -> LaunchBounds:
        """The bounds during one launch. Raises an error if the launch breaks these."""
        bounds = self.fixed("grid", grid, "this launch", location)
        bounds = bounds.fixed("block", block, "this launch", location)
        if cluster is not None:
            bounds = bounds.fixed("cluster", cluster, "this launch", location)
        return bounds.settled()

    def stated(self) -> Iterator[tuple[str, Size]]:
        """Each size about which the program says something, with its name."""
        named = [
            (f"{shape}.{axis}", size)
            for shape in ("block", "grid", "cluster")
            for axis, size in zip(AXES, self.shape(shape), strict=True)
        ]
        for name, size in (*named, ("threads", self.threads)):
            if size.least.is_stated or size.most.is_stated:
                yield name, size


def _product(limits: Sequence[Limit]) -> Limit:
    """The product of `limits`, with the origin of the largest stated factor."""
    main = max(limits, key=lambda limit: (limit.is_stated, limit.value))
    return main._replace(value=prod(limit.value for limit in limits))
