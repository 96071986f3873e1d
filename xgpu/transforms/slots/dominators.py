"""Where the values of a variable meet, in a time that does not depend on the size of its region."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from typing import cast

from xdsl.ir import Block, Region

from xgpu.syntax.dominance import dominator_tree


class Dominators:
    def __init__(self, region: Region) -> None:
        entry = cast(Block, region.first_block)
        children = dominator_tree(entry)
        parents = {child: block for block, below in children.items() for child in below}
        self.number: dict[Block, int] = {}
        """The reachable blocks, each followed by those that it dominates."""
        pending = [entry]
        while pending:
            self.number[block := pending.pop()] = len(self.number)
            pending += reversed(children[block])
        self._last = dict(self.number)
        for block in reversed(self.number):
            if children[block]:
                self._last[block] = self._last[children[block][-1]]
        self._frontiers = defaultdict[Block, set[Block]](set)
        for block, parent in parents.items():
            for runner in filter(self.number.__contains__, block.predecessors()):
                while runner is not parent and block not in self._frontiers[runner]:
                    self._frontiers[runner].add(block)
                    runner = parents[runner]

    def dominates(self, block: Block, other: Block) -> bool:
        return self.number[block] <= self.number[other] <= self._last[block]

    def in_order(self, blocks: Iterable[Block]) -> Iterator[tuple[Block, Block | None]]:
        """Each of `blocks` after, and with, the nearest of the others that dominates it."""
        above: list[Block] = []
        for block in sorted(set(blocks), key=lambda block: self.number.get(block, -1)):
            while above and not self.dominates(above[-1], block):
                above.pop()
            yield block, above[-1] if above else None
            if block in self.number:
                above.append(block)

    def merges(self, writers: Set[Block], readers: Set[Block], scope: Block) -> set[Block]:
        """
        The blocks below `scope` where values from `writers` meet, and then reach the start of one
        of `readers`.
        """
        found, pending = set[Block](), list(writers)
        while pending:
            for block in self._frontiers.get(pending.pop(), ()):
                if block not in found and block is not scope and self.dominates(scope, block):
                    found.add(block)
                    pending.append(block)
        # The merge whose value each block starts and ends with. Following values and not blocks
        # keeps the work small for a variable that lives long.
        starts: dict[Block, Block | None] = {}
        ends: dict[Block | None, Block | None] = {None: None}
        sources = (source for block in found for source in block.predecessors())
        for block, above in self.in_order([*writers, *readers, *found, *sources]):
            starts[block] = block if block in found else ends[above]
            ends[block] = None if block in writers else starts[block]
        needed, reached = set[Block](), [starts[block] for block in readers]
        while reached:
            if (block := reached.pop()) is not None and block not in needed:
                needed.add(block)
                reached += (ends[source] for source in block.predecessors())
        return needed
