"""How native code reports a problem or a count to the process that launched it."""

import json
from typing import NamedTuple

from xgpu.simulator.emit.control import Variable, counting, when
from xgpu.simulator.emit.functions import Int32, constant_bytes, native
from xgpu.simulator.emit.values import I32, I64, Int, Ptr, call

from .observing import observed_unit
from .state import FINDING_VALUES, MAX_WARNINGS, the_launch


class Problem(NamedTuple):
    """A kind of finding, as format strings. `xgpu.simulator.findings` lists their fields."""

    message: str
    note: str = ""
    """The text that is shown at the other site."""
    hint: str = ""


TRAP = Problem("the kernel trapped, in {thread}")


@native(returns=False)
def stop() -> None:
    """Ends the launch with its finding."""
    call("_longjmp", None, the_launch().escape.start, I32(1))


@native()
def record_finding(problem: Ptr, site: Int32) -> None:
    launch = the_launch()
    finding = launch.finding
    with when(finding.problem.is_null()):
        finding.problem, finding.site = problem, site
        with when(~launch.thread.is_null()):
            finding.thread = launch.thread.number
        finding.values.start.copy_from(launch.reported.start, I64(FINDING_VALUES * I64.bytes))


def hold_back(problem: Problem, site: Int, *values: Int) -> None:
    """Records a finding about the running thread, and goes on. The first finding stands."""
    given = the_launch().reported
    for index, value in enumerate(values):
        given[index] = value.to(I64)
    record_finding(_encoded(problem), site)


def _encoded(problem: Problem) -> Ptr:
    return constant_bytes(json.dumps(problem).encode() + b"\0")


def warn_with(problem: Problem, site: Int, other_site: Int, other: Int, *values: Int) -> None:
    """Like `fail_with`, but the launch goes on. A site gets one warning."""
    launch = the_launch()
    is_new = Variable(launch.warning_count < MAX_WARNINGS)
    for index in counting(launch.warning_count):
        is_new.value &= launch.warnings[index].site != site
    with when(is_new.value):
        warning = launch.warnings[launch.warning_count]
        launch.warning_count += 1
        warning.problem, warning.site, warning.thread = (
            _encoded(problem),
            site,
            launch.thread.number,
        )
        warning.other_site, warning.other_thread = other_site, other.to(I64)
        for index, value in enumerate(values):
            warning.values[index] = value.to(I64)


def fail(problem: Problem, site: Int, *values: Int) -> None:
    hold_back(problem, site, *values)
    stop()


def fail_with(problem: Problem, site: Int, other_site: Int, other: Int, *values: Int) -> None:
    """Reports a finding that involves a second thread."""
    finding = the_launch().finding
    finding.other_site, finding.other_thread = other_site, other.to(I64)
    fail(problem, site, *values)


def stop_if_found() -> None:
    with when(~the_launch().finding.problem.is_null()):
        stop()


def count(counter: str, site: Int, amount: Int | int = 1) -> None:
    """Adds `amount` to a counter's total at `site`, which ends up in `Simulator.counts`."""
    launch, counters = the_launch(), observed_unit().counters
    total = launch.counts + (launch.sites * counters.setdefault(counter, len(counters)) + site) * 8
    total.store(total.load(I64) + (amount.to(I64) if isinstance(amount, Int) else amount))
