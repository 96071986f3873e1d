import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from xgpu.support.errors import Error
from xgpu.support.worker import Worker, WorkerDied

TASKS = """
import os, sys, time
from xgpu.support import worker
from xgpu.support.errors import Error, Location

def refuse():
    raise Error("no", Location("k.mlir", 3, 4), hint="try again")

def complain(then_abort):
    print("last words", file=sys.stderr, flush=True)
    if then_abort:
        os.abort()

def converse():
    worker.notify("hello")
    return worker.ask(20) + 1

def hang():
    worker.notify(os.getpid())
    time.sleep(600)
"""


@pytest.fixture
def worker(tmp_path, monkeypatch):
    (tmp_path / "tasks.py").write_text(TASKS)
    monkeypatch.syspath_prepend(tmp_path)
    worker = Worker("the helper")
    yield worker
    worker.close()


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def test_one_child_serves_many_calls_of_any_size(worker):
    assert worker.call("os:getpid") == worker.pid != os.getpid()
    assert worker.call("operator:add", b"a" * 5_000_000, b"b") == b"a" * 5_000_000 + b"b"
    assert worker.generation == 1


def test_errors_cross_over_and_the_child_lives_on(worker):
    with pytest.raises(Error, match=r"k\.mlir:3:4: error: no\nhint: try again"):
        worker.call("tasks:refuse")
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        worker.call("operator:truediv", 1, 0)
    assert worker.generation == 1


def test_messages_questions_and_standard_error_reach_the_caller(worker):
    heard = []
    assert worker.call("tasks:converse", on_message=lambda m: heard.append(m) or m * 2) == 41
    for _ in range(2):
        worker.call("tasks:complain", False, on_stderr=heard.append)
    assert heard == ["hello", 20, "last words\n", "last words\n"]


def test_an_abort_is_an_error_with_the_last_words(worker):
    with pytest.raises(WorkerDied, match=r"the helper died \(Abort.*\): last words") as caught:
        worker.call("tasks:complain", True)
    assert caught.value.status == -signal.SIGABRT
    assert worker.call("operator:neg", 1) == -1


def test_a_kill_is_an_error_only_during_a_call(worker):
    with pytest.raises(WorkerDied, match="Killed"):
        worker.call("tasks:hang", on_message=lambda pid: os.kill(pid, signal.SIGKILL))
    idle = worker.call("os:getpid")
    os.kill(idle, signal.SIGKILL)
    os.waitid(os.P_PID, idle, os.WEXITED | os.WNOWAIT)
    assert worker.call("os:getpid") != idle


def test_a_timeout_ends_the_child(worker):
    with pytest.raises(WorkerDied, match="did not finish"):
        worker.call("tasks:hang", timeout=0.05)
    assert worker.pid is None


def test_ctrl_c_ends_the_call_and_leaves_no_stale_reply(worker):
    first = worker.call("os:getpid")
    assert os.getpgid(first) != os.getpgid(0)

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        worker.call("tasks:hang", on_message=interrupt)
    assert not is_running(first)
    assert worker.call("operator:neg", 2) == -2


def test_threads_get_their_own_replies(worker):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda n: worker.call("operator:neg", n), range(200)))
    assert replies == [-n for n in range(200)]
    # The thread that started the child has ended.
    assert worker.call("operator:neg", 1) == -1
    assert worker.generation == 1


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_during_a_call_gets_a_child_of_its_own(worker):
    first, is_busy, may_end = worker.call("os:getpid"), threading.Event(), threading.Event()

    def answer(_):
        is_busy.set()
        return may_end.wait()

    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(worker.call, "tasks:converse", on_message=answer)
        is_busy.wait()
        if not (forked := os.fork()):
            try:
                signal.alarm(60)
                os._exit(worker.call("os:getpid") == first)
            finally:
                os._exit(2)
        status = os.waitpid(forked, 0)[1]
        may_end.set()
        assert (status, call.result()) == (0, 2)
    assert worker.call("os:getpid") == first


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_busy_child_dies_with_its_parent(worker, tmp_path):
    script = (
        "import os; from xgpu.support.worker import Worker\n"
        "def die(pid): print(pid, flush=True); os.kill(os.getpid(), 9)\n"
        "Worker('x').call('tasks:hang', on_message=die)"
    )
    # The child shares the pipe, so this returns only once the child has closed it too.
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, timeout=120
    )
    for _ in range(1000):
        if not is_running(int(done.stdout)):
            return
        time.sleep(0.01)
    pytest.fail("the child is still running")


def test_a_module_in_a_garbage_cycle_goes_before_its_context():
    script = """
import gc
from xgpu.backend.llvm_modules import llvm, parse
freed = []
for kind in (llvm.ModuleRef, llvm.ContextRef):
    kind._dispose = lambda self: freed.append(type(self).__name__)
cycle = [parse("", llvm.create_context())]
cycle.append(cycle)
del cycle
gc.collect(), gc.collect()
print(*freed)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["ModuleRef", "ContextRef"]
