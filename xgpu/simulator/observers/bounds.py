"""Finds accesses that leave the allocation which their pointer came from."""

from xgpu.simulator.core.events import Access
from xgpu.simulator.core.memory import out_of_bounds
from xgpu.simulator.core.observing import Observer
from xgpu.simulator.core.reporting import Problem, fail
from xgpu.simulator.core.state import Space
from xgpu.simulator.emit.control import when

OBSERVER = Observer()
_WILD = Problem("out of bounds: {access} is at address {:#x}, which is in no live buffer")
_NEAR = 1 << 32


@OBSERVER.on(Access)
def _check(access: Access) -> None:
    with when(~access.is_in_reach):
        reach, offset = access.reach, access.address - access.reach.start
        if access.space is Space.GLOBAL:
            with when(offset + _NEAR >= 2 * _NEAR):
                fail(_WILD, access.site, access.address)
        if access.space is Space.PRIVATE:
            fail(out_of_bounds("private memory"), access.site, offset, reach.size)
        else:
            fail(out_of_bounds("{:region}"), access.site, offset, reach.number, reach.size)
