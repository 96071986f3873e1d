"""Finds ops whose operands leave their behaviour undefined, such as a division by zero."""

from xgpu.simulator.core.events import Precondition
from xgpu.simulator.core.observing import Observer
from xgpu.simulator.core.reporting import fail
from xgpu.simulator.emit.control import when

OBSERVER = Observer()


@OBSERVER.on(Precondition)
def _check(event: Precondition) -> None:
    with when(~event.holds):
        fail(event.problem, event.site, *event.values)
