"""
Finds uses of values that are not defined: poison, unwritten memory, and what absent lanes sent.

Making or copying such a value is harmless, and compilers do it all the time. So each value carries
a taint, and only a use of a tainted one is a finding. `state` keeps taints in memory and passes
them among lanes, `taints` combines them, and `tracker` follows them through a function's ops.
"""

from xgpu.simulator.core.observing import observed_unit
from xgpu.simulator.rewrite.events import FunctionEntered, FunctionPlanned, OpExecuted, OpReached

from .state import OBSERVER
from .tracker import Tracker

__all__ = ["OBSERVER"]


def _tracker() -> Tracker:
    return observed_unit().notes[OBSERVER]


@OBSERVER.on(FunctionPlanned)
def _plan(event: FunctionPlanned) -> None:
    observed_unit().notes[OBSERVER] = event.plan


@OBSERVER.on(FunctionEntered)
def _enter(event: FunctionEntered) -> None:
    notes = observed_unit().notes
    notes[OBSERVER] = Tracker(event.copier, notes[OBSERVER])


@OBSERVER.on(OpReached)
def _reach(event: OpReached) -> None:
    _tracker().before(event.op)


@OBSERVER.on(OpExecuted)
def _execute(event: OpExecuted) -> None:
    _tracker().after(event.op)
