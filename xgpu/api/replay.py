"""
Starts a launch on GPU arrays again, with new scalars, for little more than the driver's call.
Each call and look-up on the way shows in what `make bench BENCH=launch` measures.
"""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeAlias

from xgpu.devices.execution.session import remember
from xgpu.runtime.gpu_arrays import describe, is_on_gpu, library_of
from xgpu.runtime.streams import Streams, streams_for

from .scalar_writers import INTEGERS, REFUSALS, Writer

Settings: TypeAlias = tuple[Any, ...]
"""
All of a launch but its arguments: the four sizes of a `Shape` as they were given, the chosen
stream, the device's name, and more. They must tell threads apart, since a replay writes to its
parameters.
"""


class Replays:
    """The launches of one kernel that have been checked."""

    def __init__(self) -> None:
        self._by_key: dict[Hashable, _Replay] = {}
        self._latest: _Replay | None = None
        self._lock = threading.Lock()

    def start(self, settings: Settings, arguments: Sequence[Any]) -> bool:
        """Start a launch that is known. False, with nothing started, if it has to be checked."""
        if (latest := self._latest) is None:
            return False
        replay = latest.successor
        known = replay.settings
        # Only constant sizes can be compared: 4.0 is equal to 4, and a list has no hash.
        if not (
            (settings[0] is known[0] or is_constant_size(settings[0]))
            and (settings[1] is known[1] or is_constant_size(settings[1]))
            and (settings[2] is known[2] or is_constant_size(settings[2]))
            and (settings[3] is known[3] or is_constant_size(settings[3]))
            and (settings[5] is known[5] or isinstance(settings[5], str))
        ):
            return False
        try:
            if known != settings or not replay.is_for(arguments):
                key = _key(settings, streams_for(arguments, settings[4]), arguments)
                if (replay := self._by_key.get(key)) is None:
                    return False
                latest.successor = replay
            for position, write in replay.writers:
                write(arguments[position])
        except REFUSALS:  # The check will say what is wrong, if anything is.
            return False
        self._latest = replay
        replay.start()
        return True

    def add(
        self,
        settings: Settings,
        streams: Streams,
        arguments: Sequence[Any],
        writers: dict[int, Writer],
        start: Callable[[], None],
    ) -> None:
        """Remember a launch. The arguments that have no writer are arrays."""
        replay = _Replay(settings, arguments, writers, start)
        with self._lock:
            remember(self._by_key, _key(settings, streams, arguments), replay)
            if self._latest is not None:
                self._latest.successor = replay
            self._latest = replay


def is_constant_size(size: Any) -> bool:
    """Whether `size` is integers that cannot change, unlike those of a list or an array."""
    if size.__class__ is not tuple:
        return size is None or isinstance(size, INTEGERS)
    for part in size:  # noqa: SIM110, as a generator takes twice as long
        if not isinstance(part, INTEGERS):
            return False
    return True


class _Replay:
    """A checked launch, which does not keep its arrays alive."""

    def __init__(
        self,
        settings: Settings,
        arguments: Sequence[Any],
        writers: dict[int, Writer],
        start: Callable[[], None],
    ) -> None:
        self.settings, self.writers, self.start = settings, list(writers.items()), start
        self.successor = self
        """The replay that came next the last time, and so is tried first."""
        self._count: int | None = None
        """The number of arguments, unless only the key can tell."""
        arrays = {at: value for at, value in enumerate(arguments) if at not in writers}
        self._kind, *others = {value.__class__ for value in arrays.values()}
        if others or (library := library_of(self._kind)) is None:
            return
        self._count = len(arguments)
        self._kinds: list[tuple[int, type]] = [(at, arguments[at].__class__) for at in writers]
        self._current_stream, self._handle, self._describe, is_fixed = library
        self._arrays = [
            (at, array.shape if is_fixed else None, self._describe(array))
            for at, array in arrays.items()
        ]
        self._given = {at: weakref.ref(array) for at, array in arrays.items()}
        self._gpu = self._arrays[0][2][0]
        self._stream = self._handle(self._current_stream(self._gpu))

    def is_for(self, arguments: Sequence[Any]) -> bool:
        """Whether `arguments` fit: a quicker test than `_key`, for the arrays of one `Library`."""
        if len(arguments) != self._count:
            return False
        given = self._given
        for position, shape, description in self._arrays:
            array = arguments[position]
            # Where an array is fixed, the object that was given last time needs no description.
            if array is not given[position]() or array.shape != shape:
                if type(array) is not self._kind or self._describe(array) != description:
                    return False
                given[position] = weakref.ref(array)
        for position, kind in self._kinds:
            if type(arguments[position]) is not kind:
                return False
        return self._handle(self._current_stream(self._gpu)) == self._stream


def _key(settings: Settings, streams: Streams, arguments: Sequence[Any]) -> Hashable:
    """The identity of a launch, which leaves out the values of scalars."""
    stream = streams.launch
    parts = [describe(each, stream) if is_on_gpu(each) else each.__class__ for each in arguments]
    return settings, streams, *parts
