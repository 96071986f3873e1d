"""The host memory that a program has asked to be usable by kernels."""

from collections.abc import Sequence
from typing import Any

from xgpu.devices.base import Device
from xgpu.runtime.signature import Field, MemRef, Type, View, first_fields, overlap, split
from xgpu.support.errors import Error


class Registrations:
    """A driver refuses a range that overlaps another, so the device is given their union."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._unions: dict[range, set[range]] = {}
        """Each range that the device has, with those that were asked for within it."""
        self._shifts: dict[range, int] = {}
        """For each union that kernels see at another address, the distance to that."""

    def add(self, extent: range) -> None:
        touched = [union for union in self._unions if overlap(union, extent)]
        starts, stops = zip(*((each.start, each.stop) for each in (extent, *touched)), strict=True)
        if (union := range(min(starts), max(stops))) not in self._unions:
            members = {member for each in touched for member in self._drop(each)}
            if shift := self._device.register(union.start, len(union)) - union.start:
                self._shifts[union] = shift
            self._unions[union] = members
        self._unions[union].add(extent)

    def remove(self, extent: range) -> None:
        """A union stays whole until its last member goes."""
        for union, members in list(self._unions.items()):
            members.discard(extent)
            if not members:
                self._drop(union)

    def remove_within(self, extent: range) -> None:
        for union in [union for union in self._unions if overlap(union, extent)]:
            self._drop(union)

    def within(self, extent: range) -> list[range]:
        """The registered parts of `extent`."""
        touched = (union for union in self._unions if overlap(union, extent))
        return [range(max(u.start, extent.start), min(u.stop, extent.stop)) for u in touched]

    def with_device_addresses(
        self, types: Sequence[Type], fields: tuple[Field, ...]
    ) -> tuple[Field, ...]:
        """A kernel's arguments, with each pointer to registered memory as the kernel sees it."""
        if not self._shifts or len(fields) != first_fields(types)[-1]:
            return fields
        arguments = map(self._shifted, types, split(types, fields))
        return tuple(field for argument in arguments for field in argument)

    def _shifted(self, type: Type, fields: Sequence[Any]) -> Sequence[Field]:
        if not isinstance(type, MemRef):
            (value,) = fields
            return [value + self._shift(range(value, value + 1))] if type.is_pointer else fields
        if not type.is_ranked:
            return fields
        shift = self._shift(View.of(fields, type.element.size).extent(type.element.size))
        return fields[0] + shift, fields[1] + shift, *fields[2:]

    def _shift(self, extent: range) -> int:
        shifts = {shift for union, shift in self._shifts.items() if overlap(union, extent)}
        if len(shifts) > 1:
            message = f"a memref spans ranges that {self._device.title} has registered apart"
            raise Error(message, hint="register all of it at once")
        return next(iter(shifts), 0)

    def _drop(self, union: range) -> set[range]:
        self._shifts.pop(union, None)
        self._device.unregister(union.start)
        return self._unions.pop(union)
