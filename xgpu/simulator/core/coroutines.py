"""
A thread as an LLVM coroutine.

LLVM wants every suspension point in the coroutine's own body, with a branch to its one exit. So
`suspend` raises an exception that only the coroutine catches. All that lies between is inlined
before anything else happens, which turns the exception into that branch; nothing ever unwinds.
This lets any rule suspend, also in a device function.
"""

from collections.abc import Sequence

from xgpu.simulator.emit.control import leave, when
from xgpu.simulator.emit.functions import Int64, defining, native
from xgpu.simulator.emit.unit import declare, statement, symbol
from xgpu.simulator.emit.values import BOOL, I8, I32, I64, NULL, PTR, Ptr, Type, Value, call

from .memory import allocate
from .state import Thread, the_launch, this_thread

_TOKEN = Type("token", "", 0, 1, Value)
_NONE = _TOKEN.named("none")
_PERSONALITY = "xgpu.personality"
_SUSPEND = "xgpu.suspend"


@native()
def allocate_frame(size: Int64) -> Ptr:
    """The running thread's coroutine frame. All have one size, so later threads reuse it."""
    thread = this_thread()
    with when(thread.frame.is_null()):
        thread.frame = allocate(size, I64(64))
    return thread.frame


def define_suspension() -> None:
    """Defines the function behind `suspend`, which each image needs once."""
    with defining(_PERSONALITY, [], I32):
        leave(I32(0))
    with defining(_SUSPEND, [], None, f"alwaysinline personality ptr @{_PERSONALITY}"):
        # LLVM looks for this very switch. Nothing destroys a coroutine, so 1 never comes.
        outcome = call("llvm.coro.suspend", I8, _NONE, BOOL(0))
        statement(f"switch {outcome}, label %raise [i8 0, label %resumed]")
        statement("raise:\nresume i32 0\nresumed:")
        leave()


def suspend() -> None:
    call(_SUSPEND, None)


def run_as_coroutine(function: str, result: Type[Value] | None, arguments: Sequence[Value]) -> None:
    """Emits the call of a kernel, in a function that has the attributes `COROUTINE`."""
    id = call("llvm.coro.id", _TOKEN, I32(0), NULL, NULL, NULL)
    handle = call("llvm.coro.begin", PTR, id, allocate_frame(call("llvm.coro.size.i64", I64)))
    this_thread().coroutine = handle
    parameters = ", ".join(argument.type.text for argument in arguments)
    declare(function, f"declare {result or 'void'} {symbol(function)}({parameters})")
    callee = f"{result or 'void'} {symbol(function)}({', '.join(map(str, arguments))})"
    statement(f"invoke {callee} to label %ended unwind label %suspended")
    statement("suspended:\nlandingpad i32 cleanup\nbr label %exit\nended:")
    this_thread().coroutine = NULL
    statement("br label %exit\nexit:")
    call("llvm.coro.end", None, handle, BOOL(0), _NONE)
    leave()


COROUTINE = f"nounwind presplitcoroutine personality ptr @{_PERSONALITY}"


def run_thread(thread: Thread) -> None:
    """Starts or resumes a thread. If it has no coroutine afterwards, it has ended."""
    launch, coroutine = the_launch(), thread.coroutine
    launch.thread = thread
    with when(coroutine.is_null()):
        call(launch.entry, None)
    with when(~coroutine.is_null()):
        call("llvm.coro.resume", None, coroutine)
