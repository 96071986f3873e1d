"""What an op may do besides computing its results, as far as removing and merging ops go."""

from enum import IntFlag, auto
from functools import cache

from xdsl.ir import Operation
from xdsl.traits import (
    IsTerminator,
    MemoryEffect,
    MemoryEffectKind,
    NoMemoryEffect,
    RecursiveMemoryEffect,
    SymbolOpInterface,
)

from xgpu.ir import Convergent
from xgpu.transforms.base import child_ops


class Effects(IntFlag):
    NONE = 0
    READS = auto()
    ALLOCATES = auto()
    OBSERVABLE = auto()
    """Writes, frees, involves other threads, or does something unknown."""


_KINDS = {MemoryEffectKind.READ: Effects.READS, MemoryEffectKind.ALLOC: Effects.ALLOCATES}


@cache
def _traits(kind: type[Operation]) -> Effects | list[MemoryEffect]:
    """The effects of every op of a kind or, if they depend on the op, the traits to ask."""
    traits = kind.get_traits_of_type(MemoryEffect)
    if not traits or kind.has_trait(Convergent):
        return Effects.OBSERVABLE
    return [trait for trait in traits if not isinstance(trait, NoMemoryEffect)] or Effects.NONE


def effects_of(op: Operation) -> Effects:
    """Stops at the first effect that is observable, so the others may then be missing."""
    if isinstance(traits := _traits(type(op)), Effects):
        return traits
    effects = Effects.NONE
    for trait in traits:
        if isinstance(trait, RecursiveMemoryEffect):
            for nested in child_ops(op):
                if (effects := effects | effects_of(nested)) >= Effects.OBSERVABLE:
                    return effects
        elif (instances := trait.get_effects(op)) is None:
            return Effects.OBSERVABLE
        else:
            for instance in instances:
                effects |= _KINDS.get(instance.kind, Effects.OBSERVABLE)
    return effects


@cache
def _is_structural(kind: type[Operation]) -> bool:
    return kind.has_trait(IsTerminator) or kind.has_trait(SymbolOpInterface)


def is_dead(op: Operation) -> bool:
    """Whether nothing would miss `op`."""
    for result in op.results:
        if result.first_use is not None:
            return False
    return not _is_structural(type(op)) and effects_of(op) < Effects.OBSERVABLE
