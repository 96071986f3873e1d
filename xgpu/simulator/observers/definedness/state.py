"""
Taints at run time, in memory and among lanes, and the native functions that a kernel's code calls.

A value's taint is 0, or else the site that it comes from, times 256, plus an `Undefined`. A byte of
memory keeps only the `Undefined`.
"""

from xgpu.simulator.core import events
from xgpu.simulator.core.events import Mode
from xgpu.simulator.core.memory import allocate
from xgpu.simulator.core.observing import Observer, State
from xgpu.simulator.core.reporting import Problem, fail_with
from xgpu.simulator.core.state import Launch, Region, Space, Thread, the_launch, this_thread
from xgpu.simulator.emit.control import Variable, counting, leave, set_bits, when
from xgpu.simulator.emit.functions import Int32, Int64, native
from xgpu.simulator.emit.records import Array, Field, Link
from xgpu.simulator.emit.values import (
    F64,
    I8,
    I32,
    I64,
    NULL,
    PTR,
    Float,
    Int,
    Ptr,
    intrinsic,
    select,
)
from xgpu.simulator.marks import Undefined

OBSERVER = Observer()
PASSED_TAINTS = 256
"""How many scalars of a call's arguments, or of its result, keep their taints."""
SITE_SHIFT = 8

_NO_READ = 0xFF
_ACCESSED, _WROTE_GLOBAL, _RECEIVED = 1, 2, 4


def _problem(kind: str, what: str, origin: str, hint: str = "") -> Problem:
    return Problem(f"{kind}: {{site}} by {{thread}} depends on {what}", f"{origin} here", hint)


_PROBLEMS = {
    Undefined.DEVICE_MEMORY: _problem(
        "uninitialised device memory",
        "memory from gpu.alloc that nothing has written",
        "the value is loaded",
        "fill it first, with gpu.memset, gpu.memcpy or a kernel",
    ),
    Undefined.STACK_MEMORY: _problem(
        "uninitialised private memory",
        "private memory that the thread has not written",
        "the value is loaded",
    ),
    Undefined.SHIFT: _problem(
        "use of poison", "a shift by the width of its type or more", "the value comes from"
    ),
    Undefined.CONVERSION: _problem(
        "use of poison",
        "the conversion of a float that does not fit its integer type",
        "the value comes from",
    ),
    Undefined.POISON: _problem("use of poison", "a value that is poison", "the value comes from"),
    Undefined.ABSENT_LANE: _problem(
        "absent lane",
        "a value from a lane that took no part in the exchange",
        "the value comes from",
        "discard it with a select or a branch, or let every lane take part",
    ),
}


@OBSERVER.extends(Region)
class _WorkgroupMarks(State):
    undefined = Field(PTR)
    """Null until a tainted value is stored there."""


@OBSERVER.extends(Launch)
class _Calls(State):
    passed = Array(I32, PASSED_TAINTS)


@OBSERVER.extends(Thread)
class _Latest(State):
    stack = Field(PTR)
    """The marks of the thread's private memory."""
    # These are about its last access.
    marks = Field(PTR)
    variable = Link(lambda: Region)
    """Null outside workgroup memory."""
    offset = Field(I64)
    is_global = Field(I8)
    earlier_marks = Field(PTR)
    """Those of the access before."""
    # These are about the rule that it runs.
    did = Field(I8)
    found = Field(I8)
    """The least mark of all the bytes that it has read."""
    received = Field(I32)
    showing = Field(I32)
    shown = Field(I32)
    """What `showing` was when its lanes last met."""


def _latest() -> _Latest:
    return _Latest.of(this_thread())


def _tagged(mark: Int, site: Int) -> Int:
    return select(mark == 0, I32(0), site << SITE_SHIFT | mark.to(I32))


@native()
def _visit(marks: Ptr, size: Int64, mode: Int32) -> None:
    latest = _latest()
    with when(mode.has(Mode.READ)):
        for index in counting(size):
            latest.found = latest.found.min((marks + index).load(I8))
    with when(mode.has(Mode.WRITE)):
        marks.fill(0, size)


@native()
def _mark(latest: _Latest, offset: Int64, size: Int64, mark: Int32) -> None:
    """Marks some bytes of the last access, unless they are in memory that keeps no marks."""
    with when(latest.marks.is_null() & ~latest.variable.is_null()):
        own = _WorkgroupMarks.of(latest.variable)
        own.undefined = allocate(latest.variable.size, I64(64))
        latest.marks = own.undefined + latest.offset
    with when(~latest.marks.is_null()):
        (latest.marks + offset).fill(mark.to(I8), size)


@native()
def _copy_marks(latest: _Latest, offset: Int64, size: Int64) -> None:
    source, target = latest.earlier_marks, latest.marks
    with when(~target.is_null()):
        (target + offset).copy_from(source, size)
        leave()
    for index in counting(size):
        with when((mark := (source + index).load(I8)) != 0):
            _mark(latest, offset + index, I64(1), mark.to(I32))


@OBSERVER.on(events.Copied)
def _copy(event: events.Copied) -> None:
    latest = _Latest.of(event.thread)
    with when(~latest.earlier_marks.is_null() & (event.size != 0)):
        _copy_marks(latest, event.offset.to(I64), event.size.to(I64))


@OBSERVER.on(events.Access)
def _follow(access: events.Access) -> None:
    latest, region, mode = _latest(), access.allocation, access.mode
    is_global = access.space is Space.GLOBAL
    if access.space is Space.PRIVATE:
        base, offset = latest.stack, access.memory - this_thread().stack
    else:
        base = region.undefined if is_global else _WorkgroupMarks.of(region).undefined
        offset = access.address - region.start
    is_variable = access.is_in_reach & (access.space is Space.WORKGROUP)
    latest.variable = select(is_variable, region, Region.at(NULL))
    latest.earlier_marks = latest.marks
    latest.offset, latest.is_global, latest.marks = offset, int(is_global), NULL
    latest.did |= select(mode.has(Mode.WRITE) & is_global, I8(_WROTE_GLOBAL), 0) | _ACCESSED
    has_marks = ~base.is_null() & access.is_in_reach
    with when(has_marks):
        latest.marks = base + offset
        _visit(base + offset, access.size, mode)
    latest.found = select(~has_marks & mode.has(Mode.READ), I8(0), latest.found)


@OBSERVER.on(events.StackAllocated)
def _mark_stack(event: events.StackAllocated) -> None:
    latest = _latest()
    with when(latest.stack.is_null()):
        latest.stack = allocate(the_launch().stack_bytes.to(I64), I64(64))
    marks = latest.stack + (event.memory - this_thread().stack)
    marks.fill(0 if event.is_written else Undefined.STACK_MEMORY, event.size)


@OBSERVER.on(events.LanesMet)
def _show(event: events.LanesMet) -> None:
    for lane in set_bits(event.lanes):
        latest = _Latest.of(event.subgroup.threads[lane])
        latest.shown = latest.showing


@OBSERVER.on(events.LaneRead)
def _receive(event: events.LaneRead) -> None:
    thread, latest = this_thread(), _latest()
    source = thread.subgroup.threads[select(event.is_active, event.lane, thread.lane)]
    absent = _tagged(I8(0 if event.may_be_absent else Undefined.ABSENT_LANE), event.site)
    taint = select(event.is_active, _Latest.of(source).shown, absent)
    latest.received = latest.received.max(taint)
    latest.did |= _RECEIVED


@native(returns=False)
def _report(taint: Int32, site: Int32) -> None:
    for kind, problem in _PROBLEMS.items():
        with when(taint & 0xFF == kind):
            fail_with(problem, site, taint >> SITE_SHIFT, this_thread().number)


def use(taint: Int, site: Int) -> None:
    with when(taint != 0):
        _report(taint, site)


def loaded(site: Int, offset: Int, size: Int, needs_all: Int) -> Int:
    """The taint of some bytes of the last access. If it `needs_all`, one defined byte clears it."""
    marks = _latest().marks
    with when(marks.is_null()):
        leave(I32(0))
    least, most = Variable(I8(_NO_READ)), Variable(I8(0))
    for index in counting(size):
        mark = (marks + (offset + index)).load(I8)
        least.value, most.value = least.value.min(mark), most.value.max(mark)
    return _tagged(select(needs_all != 0, least.value, most.value), site)


def stored(taint: Int, site: Int, offset: Int, size: Int) -> None:
    """Some bytes of the last access got a value. To store it in global memory is to use it."""
    with when(taint == 0):
        leave()
    latest = _latest()
    with when(latest.is_global != 0):
        _report(taint, site)
    _mark(latest, offset.to(I64), size.to(I64), taint)


def begin_rule(showing: Int) -> None:
    latest = _latest()
    latest.did, latest.found, latest.received, latest.showing = 0, _NO_READ, 0, showing


def end_rule(site: Int, addresses: Int, data: Int, otherwise: Int) -> Int:
    """The taint of what a rule has read from memory or other lanes, or else `otherwise`."""
    latest = _latest()
    use(select(latest.did.has(_ACCESSED), addresses, 0), site)
    use(select(latest.did.has(_WROTE_GLOBAL), data, 0), site)
    read = _tagged(select(latest.found == _NO_READ, I8(0), latest.found), site)
    return select(latest.did == 0, otherwise, read.max(latest.received))


def give(slot: Int, taint: Int) -> None:
    _Calls.of(the_launch()).passed[slot] = taint


def take(slot: Int) -> Int:
    return _Calls.of(the_launch()).passed[slot]


def outside(value: Float, lowest: Float, limit: Float, taint: Int, of_nan: Int) -> Int:
    """`taint`, unless the integer part of `value` is in the range, or it is a NaN."""
    whole = intrinsic("trunc", value.to(F64))
    fits = whole.compare("oge", lowest) & whole.compare("olt", limit)
    return select(whole.is_nan(), of_nan, select(fits, I32(0), taint))
