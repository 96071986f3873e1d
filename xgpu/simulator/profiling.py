"""Collects the counts of a profiled call's launches. Nothing here needs xDSL or llvmlite."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgpu.support.errors import Location

from .image import BRANCH, Image, Site


@dataclass
class Tally:
    """The counts of a kernel's launches that ran the same code on the same share of their grids."""

    kernel: str
    location: Location | None
    counters: tuple[str, ...]
    sites: tuple[Site, ...]
    totals: NDArray[np.uint64]
    launches: int = 0
    blocks: int = 0
    simulated_blocks: int = 0

    def by_line(self) -> Iterator[tuple[Location | None, Counter[str]]]:
        """The counts, scaled from a sample to the whole grid. A line can come more than once."""
        for row, column in np.argwhere(self.totals).tolist():
            name, site, share = self.counters[row], self.sites[column], self.simulated_blocks
            count = (int(self.totals[row, column]) * self.blocks + share // 2) // share
            if name != "executions":
                yield site.location, Counter({name: count})
                continue
            for location, instructions in site.instructions:
                yield location, Counter(instructions=count * instructions)
            if site.what == BRANCH:
                yield site.location, Counter(branches=count)


class _Key(NamedTuple):
    image: int
    kernel: str
    sampled_grid: int | None


@dataclass(eq=False)
class Profiling:
    """The request to profile a call, which comes back filled with the counts."""

    sample: int | None = None
    """The most blocks to run of each launch."""
    tallies: dict[_Key, Tally] = field(default_factory=dict[_Key, Tally])

    def choose(self, clusters: int, cluster_blocks: int) -> list[int]:
        """
        The numbers of the clusters to run, or none if all do. One is drawn from each equal part of
        the grid, as even steps could land in one column every time.
        """
        if self.sample is None or (count := max(self.sample // cluster_blocks, 1)) >= clusters:
            return []
        draw = Random(0).randrange
        return [draw(clusters * at // count, clusters * (at + 1) // count) for at in range(count)]

    def add(
        self, image: Image, kernel: str, counts: NDArray[np.uint64], blocks: int, simulated: int
    ) -> None:
        key = _Key(id(image), kernel, blocks if simulated < blocks else None)
        if (tally := self.tallies.get(key)) is None:
            location, zeros = image.kernels[kernel].location, np.zeros_like(counts)
            tally = self.tallies[key] = Tally(kernel, location, image.counters, image.sites, zeros)
        tally.totals += counts
        tally.launches += 1
        tally.blocks += blocks
        tally.simulated_blocks += simulated
