"""Finds accesses that break `noalias`, `invariant`, `readonly`, `writeonly` or `readnone`."""

from xgpu.simulator.core.events import PARAMETER_SHIFT, Access, Mode
from xgpu.simulator.core.observing import Observer
from xgpu.simulator.core.reporting import Problem, fail, fail_with
from xgpu.simulator.emit.control import when

from .hazards import EARLIER_ACCESS
from .races import Conflict

OBSERVER = Observer()
_LIMITS = Mode.NEVER_WRITES | Mode.NEVER_READS
_PROMISES = {Mode.NEVER_WRITES: "readonly", Mode.NEVER_READS: "writeonly", _LIMITS: "readnone"}
_ALIASED = Problem(
    "broken assumption 'noalias': {access} through {:parameter} "
    "touches the same memory as the {other_access} through {:parameter}",
    EARLIER_ACCESS,
)
_NOT_INVARIANT = Problem(
    "broken assumption 'invariant': {access} touches the same memory as the {other_access}",
    EARLIER_ACCESS,
)


@OBSERVER.on(Access)
def _check_direction(access: Access) -> None:
    mode = access.mode
    writes, reads = mode.has(Mode.WRITE), mode.has(Mode.READ)
    with when(writes & mode.has(Mode.NEVER_WRITES) | reads & mode.has(Mode.NEVER_READS)):
        for limits, promise in _PROMISES.items():
            problem = Problem(f"broken assumption '{promise}': {{access}} through {{:parameter}}")
            with when(mode & _LIMITS == limits):
                fail(problem, access.site, mode >> PARAMETER_SHIFT)


@OBSERVER.on(Conflict)
def _check_overlap(conflict: Conflict) -> None:
    site, mode, earlier = conflict
    ours, theirs = mode >> PARAMETER_SHIFT, earlier.mode >> PARAMETER_SHIFT
    either = mode | earlier.mode
    with when(either.has(Mode.NOALIAS) & (ours != theirs) & (ours != 0) & (theirs != 0)):
        fail_with(_ALIASED, site, earlier.site, earlier.thread, ours, theirs)
    with when(either.has(Mode.INVARIANT)):
        fail_with(_NOT_INVARIANT, site, earlier.site, earlier.thread)
