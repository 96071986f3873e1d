"""The host memory that a program has asked to be usable by kernels."""

from xgpu.devices.base import Device
from xgpu.runtime.signature import overlap


class Registrations:
    """CUDA refuses a range that overlaps another, so the device is given their union."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._unions: dict[range, set[range]] = {}
        """Each range that the device has, with those that were asked for within it."""

    def add(self, extent: range) -> None:
        touched = [union for union in self._unions if overlap(union, extent)]
        starts, stops = zip(*((each.start, each.stop) for each in (extent, *touched)), strict=True)
        if (union := range(min(starts), max(stops))) not in self._unions:
            members = {member for each in touched for member in self._drop(each)}
            self._device.register(union.start, union.stop - union.start)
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

    def _drop(self, union: range) -> set[range]:
        self._device.unregister(union.start)
        return self._unions.pop(union)
