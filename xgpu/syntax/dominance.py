"""Dominators of a region's blocks. xDSL's `DominanceInfo` is quadratic in their number."""

from collections.abc import Iterator
from functools import reduce

from xdsl.ir import Block


def _successors(block: Block) -> Iterator[Block]:
    return iter(block.last_op.successors if block.last_op is not None else ())


def reverse_postorder(entry: Block) -> list[Block]:
    """The blocks that `entry` reaches, each after all that dominate it."""
    order: list[Block] = []
    seen = {entry}
    path = [(entry, _successors(entry))]
    while path:
        block, successors = path[-1]
        if (unseen := next((s for s in successors if s not in seen), None)) is None:
            order.append(block)
            path.pop()
        else:
            seen.add(unseen)
            path.append((unseen, _successors(unseen)))
    return order[::-1]


def dominator_tree(entry: Block) -> dict[Block, list[Block]]:
    """For each block that `entry` reaches, those that it dominates immediately."""
    order = reverse_postorder(entry)
    number = {block: index for index, block in enumerate(order)}
    predecessors: list[list[int]] = [[] for _ in order]
    for index, block in enumerate(order):
        for successor in _successors(block):
            predecessors[number[successor]].append(index)
    parent = {0: 0}

    def common_dominator(left: int, right: int) -> int:
        while left != right:
            left, right = (parent[left], right) if left > right else (left, parent[right])
        return left

    # Cooper, Harvey and Kennedy's iteration; structured code settles in the first round.
    changed = True
    while changed:
        changed = False
        for index in range(1, len(order)):
            known = [p for p in reversed(predecessors[index]) if p in parent]
            dominator = reduce(common_dominator, known)
            changed |= parent.get(index) != dominator
            parent[index] = dominator
    children: dict[Block, list[Block]] = {block: [] for block in order}
    for index in range(1, len(order)):
        children[order[parent[index]]].append(order[index])
    return children
