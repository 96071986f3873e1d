"""A persistent child process, for native code that can take its process down with it."""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from typing import Any, cast

from xgpu.support.errors import Error

_BOOT = (
    "import os, sys; sys.path[:] = sys.argv[1].split(os.pathsep); "
    f"from {__name__} import serve; serve(int(sys.argv[2]), sys.argv[3:])"
)
_MAX_OUTPUT_BYTES = 1 << 16


class WorkerDied(Error):
    """The child ended during a call, and its state is lost."""

    status: int = 0
    """The child's exit status, or minus the signal that ended it."""
    output: str = ""
    """The text that the child wrote to standard error during the call."""


class Worker:
    """
    Calls functions in a child process, which starts on demand and again after it has died.
    Threads take turns. A forked process gets a child of its own, and no child outlives its parent.
    """

    def __init__(
        self, name: str, *, preload: Sequence[str] = (), environment: Mapping[str, str] = {}
    ) -> None:
        """Name the worker for errors, and list the modules that its child imports as it starts."""
        self.name = name
        self.generation = 0
        """How many children have been started."""
        self._preload = tuple(preload)
        self._environment = dict(environment)
        self._lock = threading.Lock()
        self._child: _Child | None = None
        _WORKERS.add(self)

    @property
    def pid(self) -> int | None:
        return None if (child := self._child) is None else child.process.pid

    def start(self) -> None:
        """Have a child ready for the next call, without waiting for it."""
        with self._lock:
            self._running_child()

    def close(self) -> None:
        """End the child, even in the middle of another thread's call."""
        if (child := self._child) is not None:
            child.process.kill()
        with self._lock:
            self._stop()

    def call(
        self,
        function: str,
        *arguments: object,
        on_message: Callable[[Any], object] | None = None,
        on_stderr: Callable[[str], object] | None = None,
        timeout: float | None = None,
    ) -> Any:
        """
        Call `package.module:function`. `on_message` gets each value that the function passes to
        `notify` or `ask`. `on_stderr` gets the function's standard error, after the call.
        """
        request = _pickled((function, arguments))
        with self._lock:
            child = self._running_child()
            try:
                reply = child.exchange(request, on_message, timeout)
            except BaseException:
                # After Ctrl-C, say, the child is still at work and its reply would be stale.
                self._stop()
                raise
            if isinstance(reply, str):
                raise self._death(child, reply)
            output = child.take_output()
        if output:
            (on_stderr or sys.stderr.write)(output)
        kind, value = reply
        if kind == "raise":
            raise value
        return value

    def _running_child(self) -> _Child:
        if self._child is None or self._child.process.poll() is not None:
            self._stop()
            try:
                self._child = _Child(self._preload, self._environment)
            except OSError as problem:
                raise Error(f"cannot start a process for {self.name}: {problem}") from None
            self.generation += 1
        return self._child

    def _death(self, child: _Child, cause: str) -> WorkerDied:
        if not cause:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(1)
        output = child.take_output().strip()
        self._stop()
        status = child.process.returncode
        if not cause:
            cause = f"died ({signal.strsignal(-status) if status < 0 else f'exit status {status}'})"
        error = WorkerDied(f"{self.name} {cause}{': ' if output else ''}{output}")
        error.status, error.output = status, output
        return error

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.stop()

    def forget_child(self) -> None:
        """Drop the child and the lock after a fork, as both belong to the other process."""
        self._lock = threading.Lock()
        if self._child is not None:
            self._child.process.returncode = 0
        self._stop()


class _Child:
    def __init__(self, preload: Sequence[str], environment: Mapping[str, str]) -> None:
        self._output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._channel, theirs = cast(tuple[Connection, Connection], Pipe())
        path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _BOOT, path, str(theirs.fileno()), *preload],
                bufsize=0,
                stdin=subprocess.PIPE,
                stderr=self._output,
                pass_fds=[theirs.fileno()],
                env={**os.environ, **environment},
                # Out of reach of the terminal's Ctrl-C, which is for the parent to act on.
                start_new_session=True,
            )
        self.stop = weakref.finalize(self, _release, self.process, self._channel, self._output)

    def exchange(
        self, request: bytes, on_message: Callable[[Any], object] | None, timeout: float | None
    ) -> tuple[str, Any] | str:
        """Send a request and return the reply, or else why there is none: "" for a dead child."""
        deadline = None if timeout is None else time.monotonic() + timeout
        self._send(request)
        while True:
            left = None if deadline is None else deadline - time.monotonic()
            if left is not None and (left <= 0 or not self._channel.poll(left)):
                return f"did not finish within {timeout:g} s"
            if (data := _receive(self._channel)) is None:
                return ""
            kind, value = pickle.loads(data)
            if kind not in ("message", "question"):
                return kind, value
            answer = None if on_message is None else on_message(value)
            if kind == "question":
                self._send(_pickled(answer))

    def _send(self, data: bytes) -> None:
        # The wait for a reply finds out that the child has died.
        with suppress(ConnectionError):
            self._channel.send_bytes(data)

    def take_output(self) -> str:
        data = os.pread(self._output.fileno(), _MAX_OUTPUT_BYTES, 0)
        if data:
            self._output.truncate(0)
            self._output.seek(0)
        return data.decode(errors="replace")


def _release(process: subprocess.Popen[bytes], *files: Any) -> None:
    process.kill()
    process.wait()
    for file in (process.stdin, *files):
        if file is not None:
            file.close()


def _pickled(message: object) -> bytes:
    return pickle.dumps(message, pickle.HIGHEST_PROTOCOL)


def _receive(channel: Connection) -> bytes | None:
    """The next message, or `None` if the other process has ended."""
    try:
        return channel.recv_bytes()
    except (EOFError, OSError):
        return None


def _forget_children() -> None:
    for worker in list(_WORKERS):
        worker.forget_child()


_WORKERS = weakref.WeakSet[Worker]()
os.register_at_fork(after_in_child=_forget_children)

# What follows runs in the child.

_parent: Connection | None = None
_sending, _asking = threading.Lock(), threading.Lock()


def notify(message: object) -> None:
    """Pass `message` to the `on_message` of the call that is in progress."""
    _reply(_pickled(("message", message)))


def ask(question: object) -> Any:
    """Like `notify`, but wait for what `on_message` returns."""
    assert _parent is not None, "only a worker's child has a parent to ask"
    with _asking:
        _reply(_pickled(("question", question)))
        if (answer := _receive(_parent)) is None:
            os._exit(1)
    return pickle.loads(answer)


def _reply(data: bytes) -> None:
    assert _parent is not None, "only a worker's child has a parent to tell"
    with _sending:
        _parent.send_bytes(data)


def _die_with_parent() -> None:
    """Exit once standard input closes, which happens however the parent ends."""
    os.read(0, 1)
    os._exit(1)


def serve(descriptor: int, preload: Sequence[str]) -> None:
    global _parent
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.set_inheritable(descriptor, False)
    _parent = Connection(descriptor)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    for module in preload:
        import_module(module)
    while (request := _receive(_parent)) is not None:
        _reply(_answer(request))
    os._exit(0)


def _answer(request: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(request)
        module, _, name = function.partition(":")
        result = getattr(import_module(module), name)(*arguments)
        return _pickled(("return", result))
    except Error as error:
        return _pickled(("raise", error))
    except Exception:
        return _pickled(("raise", RuntimeError(f"in a worker: {traceback.format_exc()}")))
    finally:
        if sys.stdout is not None:
            sys.stdout.flush()
