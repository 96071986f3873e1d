"""Joins neighbouring `scf.parallel` loops."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar

from typing_extensions import override
from xdsl.ir import Block, Operation
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu.analysis.aliasing import Aliasing, origin
from xgpu.analysis.effects import effects_of
from xgpu.analysis.independence import Access, Footprint
from xgpu.dialects.core import scf
from xgpu.dialects.utils.constants import constant_integer
from xgpu.transforms.base import Pass
from xgpu.transforms.utils.editing import Emitter, inline_block, replace_op

_MAX_ACCESSES = 64
"""Distinct ones, in a fused loop. This keeps the time linear."""


@dataclass(frozen=True)
class ParallelLoopFusionPass(Pass):
    """
    Joins two innermost `scf.parallel` with the same bounds if only pure ops stand between them, and
    each trip of the second depends on no trip of the first but its own.
    """

    name: ClassVar[str] = "scf-parallel-loop-fusion"

    @override
    def run(self, root: Operation) -> None:
        aliasing = Aliasing()
        for block in [b for op in root.walk() for region in op.regions for b in region.blocks]:
            _fuse_within(block, aliasing)


class _Chain:
    """A loop, with those that have been fused into it."""

    def __init__(self, loop: scf.ParallelOp) -> None:
        self.loop = loop
        self.footprint = Footprint(loop, loop.body.block.args)
        self.accesses: dict[Hashable, Access] = {each[1:]: each for each in self.footprint.accesses}
        self.dependents = {use.operation for result in loop.results for use in result.uses}

    def can_take(self, other: "_Chain", aliasing: Aliasing) -> bool:
        if (
            _bounds(self.loop) != _bounds(other.loop)
            or self.loop.attributes != other.loop.attributes
        ):
            return False
        if len(self.accesses | other.accesses) > _MAX_ACCESSES:
            return False
        if not self.dependents.isdisjoint(other.loop.walk()):
            return False
        for ours in self.accesses.values():
            for theirs in (each for each in other.accesses.values() if each.writes or ours.writes):
                if origin(ours.buffer) is not origin(theirs.buffer):
                    if aliasing.may_alias(ours.buffer, theirs.buffer):
                        return False
                elif not self.footprint.meet_only_within_a_trip(ours, theirs):
                    return False
        return True

    def take(self, other: "_Chain") -> None:
        """The fused loop stands where the second did, so that it sees the values of both."""
        first, second = self.loop, other.loop
        ends, emit = (first.reduce, second.reduce), Emitter.before(second)
        bounds, initial = (first.lowerBound, first.upperBound, first.step), first.initVals
        body = first.detach_region(0)
        fused = emit.op(scf.ParallelOp(*bounds, body, [*initial, *second.initVals]))
        fused.attributes, fused.location = first.attributes, first.location
        inline_block(second.body.block, body.block.args, InsertPoint.at_end(body.block))
        values = [value for end in ends for value in end.args]
        regions = [end.detach_region(region) for end in ends for region in end.reductions]
        Emitter.before(ends[1]).op(scf.ReduceOp(values, regions))
        for end in ends:
            Rewriter.erase_op(end)
        replace_op(first, fused.results[: len(first.results)])
        replace_op(second, fused.results[len(first.results) :])
        self.loop = fused
        self.accesses |= other.accesses
        self.dependents |= other.dependents


def _bounds(loop: scf.ParallelOp) -> list[Hashable]:
    values = (*loop.lowerBound, *loop.upperBound, *loop.step)
    return [value if (number := constant_integer(value)) is None else number for value in values]


def _fuse_within(block: Block, aliasing: Aliasing) -> None:
    chain: _Chain | None = None
    for op in list(block.ops):
        if not isinstance(op, scf.ParallelOp):
            if chain and (effects_of(op) or not chain.dependents.isdisjoint(op.walk())):
                chain = None
            continue
        is_innermost = not any(isinstance(each, scf.ParallelOp) for each in op.body.walk())
        following = _Chain(op) if is_innermost else None
        if following is None or following.footprint.unknown:
            chain = None
        elif chain and chain.can_take(following, aliasing):
            chain.take(following)
        else:
            chain = following
