"""
Starts a launch on GPU arrays again, with new scalars, for little more than the driver's call.
Each call and look-up on the way shows in what `make bench BENCH=launch` measures.
"""

from __future__ import annotations

import sys
import threading
import weakref
from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from typing import Any

from .dlpack import describe, is_on_gpu
from .launcher import remember
from .scalar_writers import Writer

# These are several times as quick to read as a DLPack export.
_describe_cupy = attrgetter("data.ptr", "data.device_id", "dtype", "shape", "strides")


class Replays:
    """
    The launches of one kernel that have been checked. A launch's `settings` are all of it but its
    arguments. They must tell threads apart, since a replay writes to its parameters.
    """

    def __init__(self) -> None:
        self._by_key: dict[Hashable, _Replay] = {}
        self._latest: _Replay | None = None
        self._lock = threading.Lock()

    def start(self, settings: Hashable, arguments: Sequence[Any]) -> bool:
        """False, with nothing started, if the launch has to be checked."""
        if (latest := self._latest) is None:
            return False
        try:
            replay = latest.successor
            if replay.settings != settings or not replay.is_for(arguments):
                replay = latest.successor = self._by_key[settings, _key(arguments)]
            for position, write in replay.writers:
                write(arguments[position])
        except Exception:  # The check will say what is wrong, if anything is.
            return False
        self._latest = replay
        replay.start()
        return True

    def add(
        self,
        settings: Hashable,
        arguments: Sequence[Any],
        writers: dict[int, Writer],
        start: Callable[[], None],
    ) -> None:
        """The arguments that have no writer are arrays."""
        replay = _Replay(settings, arguments, writers, start)
        with self._lock:
            remember(self._by_key, (settings, _key(arguments)), replay)
            if self._latest is not None:
                self._latest.successor = replay
            self._latest = replay


class _Replay:
    """It does not keep its arrays alive."""

    def __init__(
        self,
        settings: Hashable,
        arguments: Sequence[Any],
        writers: dict[int, Writer],
        start: Callable[[], None],
    ) -> None:
        self.settings, self.writers, self.start = settings, list(writers.items()), start
        self.successor = self
        """What came next the last time, and so is tried first."""
        self._count = len(arguments)
        self._kinds: list[tuple[int, type]] = [(at, arguments[at].__class__) for at in writers]
        self._cupy: Any = sys.modules.get("cupy")
        arrays = {at: value for at, value in enumerate(arguments) if at not in writers}
        if not self._cupy or any(type(each) is not self._cupy.ndarray for each in arrays.values()):
            self.settings = None  # Only its key can tell.
            return
        self._arrays = [(at, array.shape, _describe_cupy(array)) for at, array in arrays.items()]
        self._given = {at: weakref.ref(array) for at, array in arrays.items()}
        self._stream = self._cupy.cuda.get_current_stream

    def is_for(self, arguments: Sequence[Any]) -> bool:
        """A quicker way than `_key`, for CuPy's arrays on the default stream."""
        if len(arguments) != self._count:
            return False
        given = self._given
        for position, shape, description in self._arrays:
            array = arguments[position]
            # Only its shape can have changed, if it is the object that was given last time.
            if array is not given[position]() or array.shape != shape:
                if type(array) is not self._cupy.ndarray or _describe_cupy(array) != description:
                    return False
                given[position] = weakref.ref(array)
        for position, kind in self._kinds:
            if type(arguments[position]) is not kind:
                return False
        return not self._stream().ptr


def _key(arguments: Sequence[Any]) -> Hashable:
    """All but the values of scalars. It also makes the default stream wait for the arrays."""
    return tuple(
        describe(value)
        if hasattr(value, "__dlpack_device__") and is_on_gpu(value)
        else value.__class__
        for value in arguments
    )
