"""Findings, memory and logical time."""

from xgpu.simulator.emit import (
    I32,
    I64,
    PTR,
    Int,
    Int32,
    Int64,
    Loop,
    Ptr,
    call,
    shared,
    when,
)

from .state import Problem, Thread, the_launch, this_thread


def number_of(thread: Thread) -> Int:
    return thread.block.first_thread + thread.index.to(I64)


def bit_of(lane: Int) -> Int:
    return I64(1) << lane.to(I64)


@shared(returns=False)
def stop() -> None:
    """Ends the launch with its finding."""
    call("_longjmp", None, the_launch().escape.start, I32(1))


@shared()
def record_finding(problem: Int32, site: Int32, a: Int64, b: Int64, c: Int64, d: Int64) -> None:
    launch = the_launch()
    finding = launch.finding
    # An uninitialised read is held back, and explains whatever follows, except the write that
    # it came too early for.
    with when((finding.problem == Problem.NONE) | (problem == Problem.RACE)):
        finding.problem, finding.site = problem, site
        with when(~launch.thread.is_null()):
            finding.thread = number_of(launch.thread)
        for index, value in enumerate((a, b, c, d)):
            finding.values[index] = value


def note(problem: Problem, site: Int, *values: Int) -> None:
    """Records a finding about the running thread, and goes on."""
    wide = [value.to(I64) for value in values]
    record_finding(I32(problem), site, *wide, *[I64(0)] * (4 - len(wide)))


def fail(problem: Problem, site: Int, *values: Int) -> None:
    note(problem, site, *values)
    stop()


def fail_with(problem: Problem, site: Int, other_site: Int, other: Int, *values: Int) -> None:
    """Reports a finding that involves a second thread."""
    finding = the_launch().finding
    finding.other_site, finding.other_thread = other_site, other.to(I64)
    fail(problem, site, *values)


def stop_if_found() -> None:
    with when(the_launch().finding.problem != Problem.NONE):
        stop()


@shared()
def allocate(size: Int64, alignment: Int64) -> Ptr:
    """Zeroed memory that lasts until the launch ends."""
    launch = the_launch()
    memory = call("calloc", PTR, I64(1), size + alignment + 8)
    with when(memory.is_null()):
        fail(Problem.OUT_OF_MEMORY, I32(0), size)
    memory.store(launch.allocations)
    launch.allocations = memory
    return memory + (alignment - (memory.address() + 8) % alignment + 8)


def free_all() -> None:
    launch = the_launch()
    with Loop() as loop:
        memory = launch.allocations
        loop.stop_if(memory.is_null())
        launch.allocations = memory.load(PTR)
        call("free", None, memory)


@shared()
def tick() -> Int32:
    """A time that is later than that of every access so far."""
    launch = the_launch()
    launch.time += 1
    with when((launch.time == 0) & (launch.check != 0)):
        fail(Problem.TOO_LONG, I32(0))
    return launch.time


def published_by(number: Int) -> Ptr:
    return the_launch().published + number.to(I64) * I32.bytes


def publish(time: Int) -> Int:
    """Lets others acquire what the running thread did before `time`. Only for a check."""
    published_by(number_of(this_thread())).store(time)
    return time
