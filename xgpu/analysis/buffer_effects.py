"""The effects of a device function on the buffers that it is given."""

from dataclasses import dataclass, field
from typing import TypeAlias

from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.traits import IsTerminator, MemoryEffectKind

from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.dialects.core.elementwise import element_of
from xgpu.dialects.utils import symbol_name
from xgpu.ir import (
    Allocates,
    Branch,
    Call,
    Convergent,
    GlobalAddress,
    Loop,
    ReadsAddress,
    Selection,
    ViewOf,
)
from xgpu.ir.effects import OUTSIDE

from .effects import MEMORY, only_reads, own_effects
from .functions import defined_functions
from .references import reachable, references

_KNOWN_SOURCES = (Allocates, GlobalAddress, ViewOf, Selection, Branch, Loop)
"""The traits of ops whose buffers are new, global, or made from those of other values."""


@dataclass
class BufferEffects:
    written: set[SSAValue] = field(default_factory=set[SSAValue])
    """Each buffer that is written through, or that goes where it cannot be followed."""
    exposed: set[SSAValue] = field(default_factory=set[SSAValue])
    """Each buffer whose address becomes an integer. An opaque function may write through that."""
    synchronises: bool = False
    """Whether a thread may see another's writes, through a barrier, an atomic or the like."""
    is_opaque: bool = False
    """Whether memory may be reached by a pointer that is made from an integer, or loaded."""


_Callees: TypeAlias = dict[SymbolRefAttr | None, tuple[Operation, BufferEffects]]


def buffer_effects(module: Operation) -> dict[Operation, BufferEffects]:
    """The effects of each function in `module` that has a body."""
    order = functions = defined_functions(module)
    if len(functions) > 1:
        defined = set(functions)
        order = [op for op in reversed(reachable(references(module), functions)) if op in defined]
    effects: dict[Operation, BufferEffects] = {}
    callees: _Callees = {}
    for function in order:
        effects[function] = _effects_of(function, callees)
        callees[SymbolRefAttr(symbol_name(function) or "")] = function, effects[function]
    return effects


def is_pointer_like(type: Attribute) -> bool:
    return memref.as_any(type) is not None or isinstance(element_of(type), llvm.PointerType)


def _effects_of(function: Operation, callees: _Callees) -> BufferEffects:
    """The effects of `function`. A callee missing from `callees` is external or recursive."""
    effects, viewed = BufferEffects(), dict[SSAValue, SSAValue]()
    for op in function.regions[0].walk():
        call = Call.find(op)
        if call and (callee := callees.get(call.callee(op))) is not None:
            entry, own = callee[0].regions[0].blocks[0], callee[1]
            pairs = list(zip(op.operands, entry.args, strict=False))
            effects.exposed.update(value for value, argument in pairs if argument in own.exposed)
            effects.written.update(value for value, argument in pairs if argument in own.written)
            effects.synchronises |= own.synchronises
            effects.is_opaque |= own.is_opaque
            continue
        buffers = [value for value in op.operands if is_pointer_like(value.type)]
        if view := ViewOf.find(op):
            viewed[op.results[0]] = view.source(op)
            buffers = [each for each in buffers if each is not view.source(op)]
        reached = effects.exposed if ReadsAddress.find(op) else effects.written
        reached.update(each for each in buffers if not only_reads(op, each))
        if call:
            effects.synchronises = effects.is_opaque = True
        elif any(is_pointer_like(result.type) for result in op.results):
            effects.is_opaque |= not any(each.find(op) for each in _KNOWN_SOURCES)
        _add_ordering(effects, op, has_buffers=bool(buffers))
    if effects.is_opaque:
        effects.written |= effects.exposed
    for reached in (effects.written, effects.exposed):
        pending = list(reached)
        while pending:
            if (source := viewed.get(pending.pop())) is not None and source not in reached:
                reached.add(source)
                pending.append(source)
    return effects


def _add_ordering(effects: BufferEffects, op: Operation, *, has_buffers: bool) -> None:
    if Convergent.find(op):
        effects.synchronises = True
    elif (instances := own_effects(op)) is None:
        if not op.has_trait(IsTerminator, value_if_unregistered=False):
            effects.synchronises = effects.is_opaque = True
    elif accesses := [
        each
        for each in instances
        if each.resource != OUTSIDE and each.kind is not MemoryEffectKind.ALLOC
    ]:
        in_memory = {each.value for each in accesses if each.resource == MEMORY}
        # Only one access to each of some known buffers is plain; any other may be atomic.
        effects.synchronises |= None in in_memory or len(in_memory) < len(accesses)
        effects.is_opaque |= None in in_memory and not has_buffers
