"""The core as LLVM IR: the scheduler and the memory model, with the handlers of their events."""

from functools import cache

from xgpu.simulator.emit.unit import declare, symbol

from . import barriers, coroutines, memory, reporting, scheduler
from .events import Access
from .observing import ObservedUnit, Observer, is_observed
from .state import LAUNCH, Launch

_EXPORTS = (
    *(reporting.stop, reporting.record_finding, memory.allocate, coroutines.allocate_frame),
    *(barriers.arrive, barriers.wait, scheduler.gather, scheduler.run),
    *(barriers.join_block, barriers.pass_block),
)


@cache
def core_for(observers: tuple[Observer, ...]) -> ObservedUnit:
    """The core of all images that have these observers, which a process compiles only once."""
    with (core := ObservedUnit(observers)).active():
        size = Launch.stride()
        declare(LAUNCH, f"{symbol(LAUNCH)} = global [{size} x i8] zeroinitializer, align 64")
        for function in _EXPORTS:
            function.export()
        if is_observed(Access):
            memory.announce_access.export()
    return core
