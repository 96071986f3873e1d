"""Removes barriers that order no accesses to the same memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple, cast

from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter
from xdsl.traits import IsolatedFromAbove, MemoryEffectKind

from xgpu.analysis.aliasing import Aliasing, origin
from xgpu.analysis.effects import has_effects_of_regions, own_effects
from xgpu.dialects import gpu
from xgpu.dialects.core import memref
from xgpu.ir import Branch, CountedLoop
from xgpu.ir.effects import OTHER_LANES
from xgpu.transforms.base import Pass, child_ops, ops_within

_BOUNDARY = "__parallel_region_boundary_for_test"
"""The attribute by which MLIR lets a plain function stand for a whole kernel."""


class _Access(NamedTuple):
    writes: bool
    buffer: SSAValue | None
    """The buffer that is accessed, or `None` if it could be any."""


_ANYTHING = frozenset({_Access(True, None)})


@dataclass(frozen=True)
class EliminateBarriersPass(Pass):
    """Removes each `gpu.barrier` with no conflict between the accesses on its two sides."""

    name = "gpu-eliminate-barriers"

    def run(self, root: Operation) -> None:
        accesses, aliasing = cache(_accesses), Aliasing()
        for barrier in reversed(list(ops_within(root, gpu.BarrierOp))):
            before = _reachable(barrier, accesses, forwards=False)
            after = _reachable(barrier, accesses, forwards=True) if before else ()
            if not any(
                (a.writes or b.writes)
                and (not a.buffer or not b.buffer or aliasing.may_alias(a.buffer, b.buffer))
                for a, b in product(before, after)
            ):
                Rewriter.erase_op(barrier)


def _accesses(op: Operation) -> frozenset[_Access]:
    """The reads and writes of `op` and the ops in it. Freeing memory counts as a write."""
    if isinstance(op, gpu.BarrierOp):
        return frozenset()
    if (effects := own_effects(op)) is None:
        return _ANYTHING
    own = frozenset(
        _Access(each.kind is not MemoryEffectKind.READ, _memref_of(each.value))
        for each in effects
        if each.kind is not MemoryEffectKind.ALLOC and each.resource != OTHER_LANES
    )
    return own.union(*map(_accesses, child_ops(op))) if has_effects_of_regions(op) else own


def _memref_of(value: object) -> SSAValue | None:
    buffer = cast(SSAValue, value) if isinstance(value, SSAValue) else None
    return origin(buffer) if buffer and memref.as_any(buffer.type) else None


def _reachable(
    barrier: Operation, accesses: Callable[[Operation], frozenset[_Access]], *, forwards: bool
) -> frozenset[_Access]:
    """The accesses that can follow `barrier`, or precede it, with no other barrier between."""

    def up_to_barrier(op: Operation | None) -> Iterator[frozenset[_Access]]:
        while op is not None and not isinstance(op, gpu.BarrierOp):
            yield accesses(op)
            op = op.next_op if forwards else op.prev_op

    found = frozenset[_Access]()
    op = barrier
    while (block := op.parent) is not None and (parent := op.parent_op()) is not None:
        if block.prev_block is not None or block.next_block is not None:
            break
        found = found.union(*up_to_barrier(op.next_op if forwards else op.prev_op))
        if (
            isinstance(parent, gpu.LaunchOp)
            or gpu.is_kernel(parent)
            or _BOUNDARY in parent.attributes
        ):
            return found
        # Callers may rely on a barrier in a device function.
        if parent.has_trait(IsolatedFromAbove):
            break
        if CountedLoop.find(parent):
            found = found.union(*up_to_barrier(block.first_op if forwards else block.last_op))
        elif not Branch.find(parent):
            found |= accesses(parent)
        op = parent
    return _ANYTHING
