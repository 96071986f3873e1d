"""Where the values of a variable meet, in a time that does not depend on the size of its region."""

from collections import defaultdict
from collections.abc import Iterable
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

    def merges(self, definitions: Iterable[Block], scope: Block) -> set[Block]:
        """The blocks below `scope` where a value from one of `definitions` meets another."""
        found, pending = set[Block](), list(definitions)
        while pending:
            for block in self._frontiers.get(pending.pop(), ()):
                if block not in found and block is not scope and self.dominates(scope, block):
                    found.add(block)
                    pending.append(block)
        return found
