"""What an op does besides computing its results."""

from enum import IntFlag, auto
from functools import cache

from xdsl.ir import Operation, SSAValue
from xdsl.traits import (
    DefaultResource,
    EffectInstance,
    IsTerminator,
    MemoryEffect,
    MemoryEffectKind,
    MemoryReadEffect,
    NoMemoryEffect,
    RecursiveMemoryEffect,
    SymbolOpInterface,
)

from xgpu.ir import Convergent, ReadsShape
from xgpu.ir.effects import BufferEffect
from xgpu.ir.interface import traits_of

MEMORY = DefaultResource()


class Effects(IntFlag):
    """An op's side effects, as far as they matter for removing, merging and moving it."""

    NONE = 0
    READS = auto()
    ALLOCATES = auto()
    OBSERVABLE = auto()
    """The op writes, frees, involves other threads, or does something unknown."""


_KINDS = {MemoryEffectKind.READ: Effects.READS, MemoryEffectKind.ALLOC: Effects.ALLOCATES}


@cache
def _effect_traits(kind: type[Operation]) -> list[MemoryEffect] | None:
    """The effect traits of an op class. One that names a buffer replaces the one it refines."""
    traits = traits_of(kind, MemoryEffect)
    refined = {base for each in traits_of(kind, BufferEffect) for base in type(each).__bases__}
    needless = (NoMemoryEffect, RecursiveMemoryEffect)
    own = [each for each in traits if type(each) not in refined and not isinstance(each, needless)]
    return own if traits else None


def own_effects(op: Operation) -> list[EffectInstance] | None:
    """The effects of `op` without those of the ops in it. `None` if they are unknown."""
    if (traits := _effect_traits(type(op))) is None:
        return None
    effects: list[EffectInstance] = []
    for trait in traits:
        if (instances := trait.get_effects(op)) is None:
            return None
        effects += instances
    return effects


def has_effects_of_regions(op: Operation) -> bool:
    return bool(traits_of(type(op), RecursiveMemoryEffect))


@cache
def _fixed_effects(kind: type[Operation]) -> Effects | None:
    """The effects of every op of a kind, unless they depend on the op."""
    if (traits := _effect_traits(kind)) is None or traits_of(kind, Convergent):
        return Effects.OBSERVABLE
    if traits_of(kind, RecursiveMemoryEffect) or not all(
        isinstance(each, MemoryReadEffect) for each in traits
    ):
        return None
    return Effects.READS if traits else Effects.NONE


def effects_of(op: Operation) -> Effects:
    """The effects of `op` and the ops in it, up to the first that is observable."""
    if (effects := _fixed_effects(type(op))) is not None:
        return effects
    if (instances := own_effects(op)) is None:
        return Effects.OBSERVABLE
    effects = Effects.NONE
    for instance in instances:
        effects |= _KINDS.get(instance.kind, Effects.OBSERVABLE)
    for region in op.regions if has_effects_of_regions(op) else ():
        for nested in (each for block in region.blocks for each in block.ops):
            if (effects := effects | effects_of(nested)) >= Effects.OBSERVABLE:
                return effects
    return effects


@cache
def _is_structural(kind: type[Operation]) -> bool:
    return kind.has_trait(IsTerminator) or kind.has_trait(SymbolOpInterface)


def is_dead(op: Operation) -> bool:
    """Whether `op` can be removed: it has no users and no observable effect."""
    for result in op.results:
        if result.first_use is not None:
            return False
    return not _is_structural(type(op)) and effects_of(op) < Effects.OBSERVABLE


def effects_on(op: Operation, buffer: SSAValue) -> set[MemoryEffectKind] | None:
    """The effects of `op` on an operand. `None` if it may do anything, like keep its address."""
    if ReadsShape.find(op):
        return set()
    kinds = {each.kind for each in own_effects(op) or () if each.value is buffer}
    # Effects name values, so they do not tell two uses of one value apart.
    return kinds if kinds and tuple(op.operands).count(buffer) == 1 else None


def only_reads(op: Operation, buffer: SSAValue) -> bool:
    return (kinds := effects_on(op, buffer)) is not None and kinds <= {MemoryEffectKind.READ}
