"""The analyses of a function, as passes outside xgpu ask them."""

from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue
from xdsl.traits import IsTerminator, MemoryEffectKind

from xgpu.dialects import gpu
from xgpu.ir import Interval, Uniformity
from xgpu.support.errors import Error
from xgpu.targets import find_chip

from .aliasing import Aliasing
from .bounds import LaunchBounds
from .data_layout import DataLayout
from .effects import MEMORY, has_effects_of_regions, own_effects
from .functions import function_at
from .integer_ranges import IntegerRanges
from .lane_strides import LaneStrides
from .launch_bounds import BoundsAnalysis
from .threads import ThreadIds
from .uniformity import Uniformities


class Accesses(NamedTuple):
    """The buffers that an op, and the ops in it, read and write."""

    reads: frozenset[SSAValue]
    writes: frozenset[SSAValue]
    is_complete: bool
    """Whether that is all. A call, a barrier or an op that states no effects may touch more."""


class Analyses:
    """Facts about one function as it is now. Each analysis runs when it is first asked."""

    def __init__(self, function: Operation, target: str | None, index_bitwidth: int) -> None:
        self.function = function
        self._bounds = BoundsAnalysis.for_chip(find_chip(target) if target else None)
        self._index_bitwidth = index_bitwidth
        self._aliasing = Aliasing(knows_attributions=True)
        self._accesses: dict[Operation, Accesses] = {}

    def range(self, value: SSAValue, user: Operation | None = None) -> Interval:
        """The signed range of an integer. As an operand of `user`, it may be tighter."""
        if not self._ranges.bits(value.type):
            raise Error(f"only an integer or an index has a range, not a value of {value.type}")
        return self._ranges.of(value, user)

    def launch_bounds(self, op: Operation | None = None) -> LaunchBounds:
        """The bounds of the launches of the function, or of the `gpu.launch` at or around `op`."""
        if op is None or op is self.function or isinstance(op, gpu.LaunchOp):
            return self._bounds.of(op or self.function)
        return self._bounds.at(op)

    def may_alias(self, one: SSAValue, other: SSAValue) -> bool:
        """Whether two buffers may have an element in common."""
        return self._aliasing.may_alias(one, other)

    def accesses(self, op: Operation) -> Accesses:
        if op not in self._accesses:
            for each in op.walk(region_first=True):
                self._accesses[each] = self._accesses.get(each) or self._accesses_of(each)
        return self._accesses[op]

    def uniformity(self, value: SSAValue) -> Uniformity:
        return self._uniformities.of(value)

    def lane_stride(self, subject: Operation | SSAValue) -> int | None:
        """
        How much an integer, or the address in elements of a load or a store, grows from one lane
        to the next. `None` if that is not one known constant.
        """
        if isinstance(subject, Operation):
            return self._strides.of_access(subject)
        return self._strides.of(subject)

    @cached_property
    def _ranges(self) -> IntegerRanges:
        return IntegerRanges(self.function, self._index_bitwidth, self._bounds)

    @cached_property
    def _uniformities(self) -> Uniformities:
        return Uniformities(self.function, self._ranges, self._bounds)

    @cached_property
    def _strides(self) -> LaneStrides:
        return LaneStrides(self._ranges, self._uniformities, ThreadIds(self._bounds))

    def _accesses_of(self, op: Operation) -> Accesses:
        effects, found = own_effects(op), defaultdict[MemoryEffectKind, set[SSAValue]](set)
        is_complete = effects is not None or op.has_trait(IsTerminator, value_if_unregistered=False)
        for effect in effects or ():
            if isinstance(effect.value, SSAValue):
                found[effect.kind].add(effect.value)
            elif effect.resource == MEMORY and effect.kind is not MemoryEffectKind.ALLOC:
                is_complete = False
        reads, writes = found[MemoryEffectKind.READ], found[MemoryEffectKind.WRITE]
        for region in op.regions if effects is None or has_effects_of_regions(op) else ():
            for inner in (self._accesses[each] for block in region.blocks for each in block.ops):
                reads |= inner.reads
                writes |= inner.writes
                is_complete &= inner.is_complete
        return Accesses(frozenset(reads), frozenset(writes), is_complete)


def of(subject: Operation | SSAValue, target: str | None = None) -> Analyses:
    """
    The analyses of the function at or around `subject`, for a chip such as "sm_90" or else for
    any. They are the same object until the function changes. Noticing that takes a walk, so ask
    once for many queries, and again after a change.
    """
    owner = subject if isinstance(subject, Operation) else subject.owner
    function = function_at(owner if isinstance(owner, Operation) else owner.parent_op())
    if function is None:
        raise Error("only a function, or an op or a value in one, can be analysed")
    bits, state = DataLayout.at(function).index_bitwidth, _state(function)
    cached = _cached(function, target, bits)
    if not cached or cached[0][0] != state:
        cached[:] = [(state, Analyses(function, target, bits))]
    return cached[0][1]


@lru_cache(maxsize=16)
def _cached(*key: object) -> list[tuple[list[object], Analyses]]:
    """A place for one function's analyses, beside the state that they describe."""
    return []


def _state(function: Operation) -> list[object]:
    """All of a function that a rewrite can change. xDSL tells only its own rewriter's listeners."""
    state: list[object] = [(block, block.parent, block.args) for block in function.walk_blocks()]
    state += (
        (
            op,
            op.parent,
            *op.operands,
            *op.results,
            *op.successors,
            {**op.properties},
            {**op.attributes},
        )
        for op in function.walk()
    )
    return state
