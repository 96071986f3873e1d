"""Calls `llvm_service` in a worker, and turns LLVM's messages into errors and warnings."""

import re
import signal
import warnings
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from xgpu.support.errors import CompileWarning, Error
from xgpu.support.worker import Worker, WorkerDied

from .messages import Machine

_SERVICE = "xgpu.backend.llvm_service"


class CannotSelect(Error):
    """The error when LLVM's instruction selection fails."""


@lru_cache(maxsize=4)
def llvm_worker(_llvm_options: tuple[str, ...]) -> Worker:
    return Worker("LLVM", preload=[_SERVICE], environment={"LLVM_DISABLE_SYMBOLIZATION": "1"})


@lru_cache(maxsize=64)
def machine_layout(machine: Machine) -> str:
    return ask("data_layout", machine, (), [])


def llvm_version() -> str:
    return llvm_worker(()).call(f"{_SERVICE}:version")


def normalize(source: str | bytes, on_stderr: Callable[[str], object]) -> str:
    return llvm_worker(()).call(f"{_SERVICE}:normalize", source, on_stderr=on_stderr)


def respell(text: str) -> str:
    # Left on, LLVM's parser drops debug information of another version, and aborts on invalid IR.
    options = ("-disable-auto-upgrade-debug-info",)
    return llvm_worker(options).call(f"{_SERVICE}:respell", text, options)


def ask(
    function: str, machine: Machine, arguments: Sequence[object], given: list[CompileWarning]
) -> Any:
    """Call a function of the service. LLVM's warnings are issued, and added to `given`."""
    worker, output = llvm_worker(machine.llvm_options), list[str]()
    try:
        return worker.call(f"{_SERVICE}:{function}", machine, *arguments, on_stderr=output.append)
    except WorkerDied as death:
        if not death.output or death.status == -signal.SIGKILL:
            raise
        raise _explain(death.output, machine) from None
    finally:
        for line in dict.fromkeys("".join(output).splitlines()):
            if feature := re.match(r"('.*') is not a recognized feature", line):
                raise Error(f"LLVM knows no feature {feature[1]} for {machine.cpu}")
            given.append(CompileWarning(f"LLVM: {line.removeprefix('warning: ')}"))
            warnings.warn(given[-1], stacklevel=2)


def _explain(output: str, machine: Machine) -> Error:
    """The error for an abort of LLVM, without its stack dump or its graph of the function."""
    lines = re.split(r"^(?:PLEASE submit|Stack dump)", output, flags=re.M)[0].strip().splitlines()
    message = "\n".join(line[:300] for line in lines if not re.match(r"\s+(t\d+|0x\w+): ", line))
    message = re.sub(r"^(LLVM ERROR|error): (<unknown>:0:0: )?", "", message[:2000], flags=re.M)
    text = f"LLVM cannot compile this for {machine.cpu}: {message}"
    if "Cannot select" in message or "PTX" in message:
        return CannotSelect(text, hint="the chip may lack this operation")
    if "libcall" in message:
        return Error(text, hint="use an op of the math dialect, which becomes a library call")
    return Error(text)
