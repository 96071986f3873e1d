"""Removes barriers that order no accesses to the same memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, MemRefType, UnrankedMemRefType
from xdsl.ir import BlockArgument, Operation, SSAValue
from xdsl.rewriter import Rewriter
from xdsl.traits import (
    CallableOpInterface,
    IsolatedFromAbove,
    MemoryEffectKind,
    RecursiveMemoryEffect,
    get_effects,
)
from xdsl.utils.hints import isa

from xgpu.dialects import gpu
from xgpu.transforms.base import Pass, child_ops, ops_within

_BOUNDARY = "__parallel_region_boundary_for_test"
"""MLIR's way to have a plain function stand for a whole kernel."""

# By name, so that the pass loads no dialect that the module does not use.
_VIEWS = {
    f"memref.{name}"
    for name in ("cast", "subview", "view", "transpose", "collapse_shape", "expand_shape")
}
_ALLOCATIONS = {"memref.alloc", "memref.alloca"}
_RUN_AT_MOST_ONCE = {"scf.if", "memref.alloca_scope"}
_NO_ACCESS = (
    gpu.BarrierOp,
    gpu.ShuffleOp,
    gpu.RotateOp,
    gpu.SubgroupBroadcastOp,
    gpu.SubgroupMmaComputeOp,
)


class _Access(NamedTuple):
    writes: bool
    buffer: SSAValue | None
    """`None` if it could be any."""


_ANYTHING = frozenset({_Access(True, None)})


@dataclass(frozen=True)
class EliminateBarriersPass(Pass):
    """Removes each `gpu.barrier` with no conflict between the accesses on its two sides."""

    name = "gpu-eliminate-barriers"

    def run(self, root: Operation) -> None:
        accesses, is_captured = cache(_accesses), cache(_is_captured)
        for barrier in reversed(list(ops_within(root, gpu.BarrierOp))):
            before = _reachable(barrier, accesses, forwards=False)
            after = _reachable(barrier, accesses, forwards=True) if before else ()
            if not any(
                (a.writes or b.writes) and _may_alias(a.buffer, b.buffer, is_captured)
                for a, b in product(before, after)
            ):
                Rewriter.erase_op(barrier)


def _accesses(op: Operation) -> frozenset[_Access]:
    """What `op` and the ops in it read and write. Freeing memory counts as writing it."""
    if isinstance(op, _NO_ACCESS):
        return frozenset()
    if op.has_trait(RecursiveMemoryEffect, value_if_unregistered=False):
        return frozenset[_Access]().union(*map(_accesses, child_ops(op)))
    if (effects := get_effects(op)) is None:
        return _ANYTHING
    buffers = [v for v in op.operands if isinstance(v.type, MemRefType | UnrankedMemRefType)]
    return frozenset(
        _Access(effect.kind is not MemoryEffectKind.READ, buffer and _base(buffer))
        for effect in effects
        if effect.kind is not MemoryEffectKind.ALLOC
        for buffer in ([effect.value] if isinstance(effect.value, SSAValue) else buffers or [None])
    )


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
        if parent.name == "scf.for":
            found = found.union(*up_to_barrier(block.first_op if forwards else block.last_op))
        elif parent.name not in _RUN_AT_MOST_ONCE:
            found |= accesses(parent)
        op = parent
    return _ANYTHING


def _base(buffer: SSAValue) -> SSAValue:
    while isinstance(buffer.owner, Operation) and buffer.owner.name in _VIEWS:
        buffer = buffer.owner.operands[0]
    return buffer


def _origin(buffer: SSAValue) -> str:
    """The name of the op that defines `buffer`, or the kind of argument that it is."""
    if not isinstance(buffer, BlockArgument):
        assert isinstance(buffer.owner, Operation)
        return "allocation" if buffer.owner.name in _ALLOCATIONS else buffer.owner.name
    function = buffer.block.parent_op()
    if function is None or buffer.block.prev_block or not function.has_trait(CallableOpInterface):
        return "unknown"
    attributes = function.properties.get("arg_attrs")
    if not isa(attributes, ArrayAttr[DictionaryAttr]) or buffer.index >= len(attributes):
        return "argument"
    return (
        "noalias argument" if "llvm.noalias" in attributes.data[buffer.index].data else "argument"
    )


def _is_captured(buffer: SSAValue) -> bool:
    """Whether the address of `buffer` can reach a value that is no view of it."""
    for use in buffer.uses:
        user = use.operation
        if user.name in _VIEWS:
            if _is_captured(user.results[0]):
                return True
        elif (
            (user.name == "memref.store" and use.index == 0)
            or not any(each.buffer is _base(buffer) for each in _accesses(user))
            or user.regions
        ):
            return True
    return False


def _may_alias(
    a: SSAValue | None, b: SSAValue | None, is_captured: Callable[[SSAValue], bool]
) -> bool:
    if a is None or b is None or a is b:
        return True
    origins = {_origin(a), _origin(b)}
    if origins == {"memref.get_global"}:
        assert isinstance(a.owner, Operation)
        assert isinstance(b.owner, Operation)
        return a.owner.properties["name"] == b.owner.properties["name"]
    if origins == {"noalias argument"}:
        return False
    if "allocation" not in origins:
        return True
    if origins <= {"allocation", "memref.get_global", "argument", "noalias argument"}:
        return False
    return is_captured(a if _origin(a) == "allocation" else b)
