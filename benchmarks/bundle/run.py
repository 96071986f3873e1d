"""
Runs xgpu's GPU tests, then its timings, within eight minutes. It needs Python 3.11 or later,
NumPy, llvmlite, cuda-bindings and CuPy, and installs nothing. Each line is saved as it is printed.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

HERE = Path(__file__).resolve().parent
NEEDED = {"numpy": "numpy", "llvmlite": "llvmlite", "cuda.bindings": "cuda-bindings"}

LIMITS = {"tests": 150, "matmul": 210, "kernels": 420, "launch": 470}
"""By how many seconds after the start each step must have ended."""


def main() -> int:
    started, flags = time.monotonic(), parse_flags()
    if missing := [package for module, package in NEEDED.items() if not is_installed(module)]:
        sys.exit(f"error: this Python lacks {', '.join(missing)}")
    results = flags.results or HERE / "results" / time.strftime("%Y-%m-%d-%H%M%S")
    results.mkdir(parents=True, exist_ok=True)
    failed = []
    with tempfile.TemporaryDirectory(prefix="xgpu-bundle-") as scratch:
        environment = unpack(Path(scratch))
        if not flags.rehearse and python(["-c", FIND_GPU], environment, 60):
            return 1
        print(versions(), flush=True)
        for step in (each for each in LIMITS if each in flags.steps):
            seconds = started + LIMITS[step] - time.monotonic()
            arguments = command(step, seconds, flags)
            extra = rehearsal(step, environment) if flags.rehearse else {}
            if python(arguments, environment | extra, seconds, results / f"{step}.md"):
                failed.append(step)
    verdict = f"FAILED: {', '.join(failed)}" if failed else "all passed"
    print(f"{verdict}, in {time.monotonic() - started:.0f} s; saved in {results}")
    return int(bool(failed))


FIND_GPU = """
from xgpu.devices.cuda import Cuda
from xgpu.tools.console import run_command
raise SystemExit(run_command(lambda: 0 * Cuda.find().number))
"""


def parse_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--steps", nargs="+", choices=LIMITS, default=LIMITS, help="by default, all")
    add("--only", nargs="+", default=[], metavar="WORKLOAD", help="the workloads to time")
    add("-k", default="", metavar="EXPRESSION", help="the tests to run, as for pytest")
    add("--results", type=Path, metavar="FOLDER", help="by default a new one in results/")
    add("--rehearse", action="store_true", help="use small workloads, on a mock of the driver")
    return parser.parse_args()


def is_installed(module: str) -> bool:
    return all(find_spec(name) for name in (module.partition(".")[0], module))


def versions() -> str:
    wanted = ("numpy", "llvmlite", "cuda-bindings", "cupy", "torch")
    found = {each.name: each.version for each in distributions() if each.name.startswith(wanted)}
    return ", ".join(f"{name} {version}" for name, version in sorted(found.items()))


def unpack(scratch: Path) -> dict[str, str]:
    """The environment in which Python finds the bundle's packages."""
    for wheel in (HERE / "wheels").iterdir():
        with ZipFile(wheel) as archive:
            archive.extractall(scratch / "site")
    return {
        "XGPU_LIBDEVICE": str(HERE / "libdevice.10.bc"),
        **os.environ,
        "PYTHONPATH": os.pathsep.join(map(str, (HERE, HERE / "tests/unit", scratch / "site"))),
        "PYTHONUNBUFFERED": "1",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "XGPU_CACHE_DIR": str(scratch / "cache"),
    }


def command(step: str, seconds: float, flags: argparse.Namespace) -> list[str]:
    """Python's arguments."""
    if step == "tests":
        jobs = str(min(os.cpu_count() or 1, 8))
        arguments = ["-m", "pytest", "-p", "xdist.plugin", "-p", "no:cacheprovider", "-n", jobs]
        return [*arguments, "-q", "--tb=short", "-m", "gpu", "-k", flags.k, "tests/unit/hardware"]
    arguments = ["-m", "benchmarks", step, "--carried", "peers.json", f"--seconds={seconds - 10}"]
    arguments += ["--only", *flags.only] if flags.only else []
    return [*arguments, "--size", "small" if flags.rehearse else "full"]


def rehearsal(step: str, environment: dict[str, str]) -> dict[str, str]:
    """Launches are timed on the idle driver, which the benchmark picks where it sees no GPU."""
    mock = [] if step == "launch" else [str(HERE / "tests/unit/rehearsal")]
    path = os.pathsep.join([*mock, environment["PYTHONPATH"]])
    return {"PYTHONPATH": path, "CUDA_VISIBLE_DEVICES": ""}


def python(
    arguments: list[str], environment: dict[str, str], seconds: float, log: Path | None = None
) -> int:
    """Its exit status. It is stopped after `seconds`, with all that it has started."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "start_new_session": True}
    process = subprocess.Popen([sys.executable, *arguments], cwd=HERE, env=environment, **options)

    def stop() -> None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    (timer := threading.Timer(seconds, stop)).start()
    with process, open(log or os.devnull, "wb", buffering=0) as saved:
        try:
            while output := process.stdout.read1():
                saved.write(output)
                os.write(sys.stdout.fileno(), output)
            if process.wait() == -signal.SIGKILL:
                print("\nstopped: the time for this step is up", flush=True)
        finally:
            timer.cancel()
            stop()
    return process.returncode


if __name__ == "__main__":
    sys.exit(main())
