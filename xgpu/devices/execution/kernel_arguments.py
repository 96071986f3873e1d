"""A kernel's arguments as facts for the compiler, buffers for the checks, and bytes to pass."""

import sys
from collections.abc import Iterable, Sequence
from math import gcd
from typing import Any

from xgpu.analysis.facts import MAX_ALIGNMENT, ArgumentFacts, BufferFacts
from xgpu.devices.launches import Plan
from xgpu.runtime.host_memory import read_unranked
from xgpu.runtime.signature import Field, MemRef, Scalar, Type, View, first_fields, overlap
from xgpu.simulator.image import Buffer
from xgpu.support.errors import Error
from xgpu.support.integers import signed

from .memory import Memory


def observe(types: Sequence[Type], arguments: Sequence[Sequence[Any]]) -> tuple[ArgumentFacts, ...]:
    views = {
        position: (view := View.of(fields, type.element.size), view.extent(type.element.size))
        for position, (type, fields) in enumerate(zip(types, arguments, strict=True))
        if isinstance(type, MemRef) and type.is_ranked
    }
    all_known = not any(map(_may_point_anywhere, types))

    def facts(position: int) -> ArgumentFacts:
        type, fields = types[position], arguments[position]
        if not isinstance(type, MemRef):
            return signed(fields[0], type.bits) if type.bits and not type.is_pointer else None
        if not type.is_ranked:
            return None
        view, extent = views[position]
        others = (each for other, (_, each) in views.items() if other != position)
        is_distinct = all_known and not any(overlap(extent, other) for other in others)
        return BufferFacts(
            is_distinct, gcd(fields[1], MAX_ALIGNMENT), fields[2], view.shape, view.strides
        )

    return tuple(map(facts, range(len(types))))


def usable_buffers(
    types: Sequence[Type], arguments: Sequence[Sequence[Any]], plan: Plan, memory: Memory
) -> Iterable[Buffer]:
    firsts = first_fields(types)
    for position, (type, fields) in enumerate(zip(types, arguments, strict=True)):
        if not isinstance(type, MemRef):
            yield from memory.buffers() if _may_point_anywhere(type) else ()
            continue
        if not type.is_ranked:
            rank, descriptor = fields
            fields = read_unranked(rank, descriptor)
            yield Buffer(descriptor, 8 * len(fields), f"the descriptor of argument #{position}")
        extent = View.of(fields, type.element.size).extent(type.element.size)
        buffer = memory.usable_part(extent, f"argument #{position}")
        aligned = plan.parameter_for(firsts[position] + 1) if type.is_ranked else None
        yield buffer._replace(parameter=aligned)


def encode(field: Field, type: Scalar) -> bytes:
    """The bytes of a parameter. A variant may take an index as 32 bits."""
    if type.is_struct and not (isinstance(field, bytes) and len(field) == type.size):
        raise Error(f"the kernel takes {type.text}, so a launch must pass its {type.size} bytes")
    if isinstance(field, bytes):
        return field
    if not -(2 ** (type.bits - 1)) <= field < 2**type.bits:
        raise Error(f"{field} does not fit in the kernel's {type.text}")
    return (field % 2**type.bits).to_bytes(type.size, sys.byteorder)


def _may_point_anywhere(type: Type) -> bool:
    if isinstance(type, MemRef):
        return not type.is_ranked or _may_point_anywhere(type.element)
    return type.is_pointer or type.is_struct or "ptr" in type.text or "memref" in type.text
