"""Notes which bytes of global memory a launch touches, for the check of streams."""

from xgpu.simulator.core.events import Access, Mode
from xgpu.simulator.core.observing import Observer
from xgpu.simulator.core.state import Space
from xgpu.simulator.emit.control import counting, when
from xgpu.simulator.emit.values import I8, select
from xgpu.simulator.marks import Touch

OBSERVER = Observer()


@OBSERVER.on(Access)
def _note(access: Access) -> None:
    if access.space is not Space.GLOBAL:
        return
    region, mode = access.allocation, access.mode
    with when(~region.touched.is_null() & access.is_in_reach & mode.has(Mode.READ | Mode.WRITE)):
        plain = select(mode.has(Mode.WRITE), I8(Touch.WRITE), Touch.READ)
        atomic = select(mode.has(Mode.WRITE), I8(Touch.ATOMIC_WRITE), Touch.ATOMIC_READ)
        touch = select(mode.has(Mode.ATOMIC), atomic, plain)
        for index in counting(access.size):
            byte = region.touched + (access.address - region.start + index)
            byte.store(byte.load(I8) | touch)
