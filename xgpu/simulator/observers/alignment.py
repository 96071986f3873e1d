"""Finds accesses that lack the alignment which they state."""

from xgpu.simulator.core.events import Access
from xgpu.simulator.core.observing import Observer
from xgpu.simulator.core.reporting import Problem, fail
from xgpu.simulator.emit.control import when

OBSERVER = Observer()
_MISALIGNED = Problem("misaligned address: {access} is {:bytes} past a multiple of {}")


@OBSERVER.on(Access)
def _check(access: Access) -> None:
    excess = access.address & (access.alignment - 1)
    with when(excess != 0):
        fail(_MISALIGNED, access.site, excess, access.alignment)
