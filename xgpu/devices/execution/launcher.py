"""The one path that every launch takes, from host code and from Python."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import gcd
from typing import Any, NamedTuple, TypeVar, cast

from xgpu.analysis.facts import MAX_ALIGNMENT, ArgumentFacts, BufferFacts, LaunchFacts
from xgpu.devices.base import Device, Parameters, Plan, ProgramCode, Shape
from xgpu.runtime.host_memory import read_unranked
from xgpu.runtime.signature import Field, MemRef, Scalar, Type, View, first_fields, overlap, split
from xgpu.simulator.image import Buffer
from xgpu.support.errors import Error, Location
from xgpu.support.integers import signed

from .memory import Memory

_K = TypeVar("_K")
_V = TypeVar("_V")

_REMEMBERED = 512


class Prepared(NamedTuple):
    """A launch that has been checked."""

    start: Callable[[], None]
    plan: Plan
    parameters: Parameters


class Launcher:
    """Checks a launch, observes its arguments, and starts the variant that suits them."""

    def __init__(self, kernel: str, supplier: ProgramCode, device: Device, memory: Memory) -> None:
        self._kernel, self._supplier, self._device, self._memory = kernel, supplier, device, memory
        self.types = supplier.kernel_types(kernel)
        self._promises = supplier.promises(kernel)
        self._plans: dict[tuple[Shape, LaunchFacts], Plan] = {}
        self._prepared: dict[tuple[Shape, tuple[Field, ...], int], Prepared] = {}

    def launch(self, shape: Shape, fields: tuple[Field, ...], site: Location | None = None) -> None:
        # The facts are a function of the key, so a launch seen before is known to be valid.
        if (known := self._prepared.get(key := (shape, fields, self._device.stream))) is None:
            known = remember(self._prepared, key, self.prepare(shape, fields, site))
        known.start()

    def prepare(
        self, shape: Shape, fields: tuple[Field, ...], site: Location | None = None
    ) -> Prepared:
        if len(fields) != (count := first_fields(self.types)[-1]):
            raise Error(f"passes {len(fields)} values to '{self._kernel}', which takes {count}")
        arguments = split(self.types, fields)
        for promise in self._promises:
            promise.check(self.types, arguments)
        facts = LaunchFacts(shape.grid, shape.block, observe(self.types, arguments))
        if (plan := self._plans.get((shape, facts))) is None:
            plan = self._supplier.plan(self._kernel, shape, facts, site)
            remember(self._plans, (shape, facts), plan)
        parameters = Parameters([encode(fields[field], type) for field, type in plan.parameters])
        buffers = partial(self._buffers, plan, arguments)
        return Prepared(self._device.prepare(plan, shape, parameters, buffers), plan, parameters)

    def _buffers(self, plan: Plan, arguments: Sequence[Sequence[Any]]) -> Iterable[Buffer]:
        firsts = first_fields(self.types)
        for position, (type, fields) in enumerate(zip(self.types, arguments, strict=True)):
            if not isinstance(type, MemRef):
                yield from self._memory.buffers() if _may_point_anywhere(type) else ()
                continue
            if not type.is_ranked:
                rank, descriptor = fields
                fields = read_unranked(rank, descriptor)
                yield Buffer(descriptor, 8 * len(fields), f"the descriptor of argument #{position}")
            extent = View.of(fields, type.element.size).extent(type.element.size)
            buffer = self._memory.usable_part(extent, f"argument #{position}")
            aligned = plan.parameter_for(firsts[position] + 1) if type.is_ranked else None
            yield buffer._replace(parameter=aligned)


def remember(cache: dict[_K, _V], key: _K, value: _V) -> _V:
    if len(cache) >= _REMEMBERED:
        del cache[next(iter(cache))]
    cache[key] = value
    return value


def encode(field: Field, type: Scalar) -> bytes:
    """A variant may take an index as 32 bits."""
    if isinstance(field, bytes):
        return field
    if not -(2 ** (type.bits - 1)) <= field < 2**type.bits:
        raise Error(f"{field} does not fit in the kernel's {type.text}")
    return (field % 2**type.bits).to_bytes(type.size, sys.byteorder)


def _may_point_anywhere(type: Type) -> bool:
    if isinstance(type, MemRef):
        return not type.is_ranked or _may_point_anywhere(type.element)
    return "ptr" in type.text or "memref" in type.text


def observe(
    types: Sequence[Type], arguments: Sequence[Sequence[Field]]
) -> tuple[ArgumentFacts, ...]:
    views = {
        position: (view := View.of(fields, type.element.size), view.extent(type.element.size))
        for position, (type, fields) in enumerate(zip(types, arguments, strict=True))
        if isinstance(type, MemRef) and type.is_ranked
    }
    all_known = not any(map(_may_point_anywhere, types))

    def facts(position: int) -> ArgumentFacts:
        type, fields = types[position], cast(Sequence[int], arguments[position])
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
