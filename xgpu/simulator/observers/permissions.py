"""Finds stores to constants, and accesses to host memory that has not been registered."""

from xgpu.simulator.core.events import Access, Mode
from xgpu.simulator.core.observing import Observer
from xgpu.simulator.core.reporting import Problem, fail, warn_with
from xgpu.simulator.core.state import Space
from xgpu.simulator.emit.control import counting, when
from xgpu.simulator.emit.values import I8, I64

OBSERVER = Observer()
_CONSTANT = Problem("store to a constant: {access} is at {:global}")
_UNREGISTERED = Problem(
    "unregistered host memory: {access} is at {:global}, where most GPUs would fault",
    hint="call gpu.host_register on it before the launch, or copy it to memory from gpu.alloc",
)


@OBSERVER.on(Access)
def _check(access: Access) -> None:
    if access.space is not Space.GLOBAL:
        return
    region = access.allocation
    with when(region.is_constant != 0), when(access.mode.has(Mode.WRITE)):
        fail(_CONSTANT, access.site, access.address)
    with when(~region.registered.is_null()):
        flags = region.registered + (access.address - region.start)
        with when(access.is_in_reach & access.mode.has(Mode.READ | Mode.WRITE)):
            for index in counting(access.size):
                with when((flags + index).load(I8) == 0):
                    warn_with(
                        _UNREGISTERED, access.site, access.site, I64(0), access.address + index
                    )
