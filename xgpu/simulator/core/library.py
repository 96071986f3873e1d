"""The core as LLVM IR: the scheduler and the memory model, with the handlers of their events."""

from collections.abc import Generator
from contextlib import contextmanager
from functools import cache

from xgpu.simulator.emit import Unit, declare, symbol

from . import barriers, coroutines, memory, reporting, scheduler
from .events import Access
from .observing import AUDIENCE, Audience, Observer, is_observed
from .state import LAUNCH, Launch

_EXPORTS = (
    *(reporting.stop, reporting.record_finding, memory.allocate, coroutines.allocate_frame),
    *(barriers.arrive, barriers.wait, scheduler.gather, scheduler.mailbox_of, scheduler.run),
)


@contextmanager
def emitting(unit: Unit, audience: Audience) -> Generator[None]:
    token = AUDIENCE.set(audience)
    try:
        with unit.active():
            yield
    finally:
        AUDIENCE.reset(token)


@cache
def core_for(observers: tuple[Observer, ...]) -> tuple[Unit, Audience]:
    """All images with the same observers share a core, so a process compiles it only once."""
    core, audience = Unit(), Audience(observers)
    with emitting(core, audience):
        size = Launch.stride()
        declare(LAUNCH, f"{symbol(LAUNCH)} = global [{size} x i8] zeroinitializer, align 64")
        for function in _EXPORTS:
            function.export()
        if is_observed(Access):
            memory.announce_access.export()
    return core, audience
