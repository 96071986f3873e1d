"""Lets CuPy and cuda-bindings run with no GPU, on a driver whose calls return at once."""

import ctypes
import sys
import tempfile
from pathlib import Path

from benchmarks.programs import Gap, find_program, run_program


def cupy_runtime() -> dict[str, object]:
    """The table in which CuPy's modules, when imported, find the functions of CUDA's runtime."""
    try:
        from cupy_backends.cuda.api import runtime
    except ImportError:
        raise Gap("CuPy is not installed") from None
    if "pointerGetMemoryType" not in runtime.__pyx_capi__:
        raise Gap("the idle driver needs CuPy 14.2 or later")
    return runtime.__pyx_capi__


def load_idle_driver() -> ctypes.CDLL:
    """For the rest of the process, which must not have used CUDA. Device memory is the host's."""
    assert "cupy" not in sys.modules
    functions = cupy_runtime()
    with tempfile.TemporaryDirectory() as directory:
        built, source = Path(directory, "driver.so"), Path(__file__).with_suffix(".c")
        flags = ["-O2", "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1"]
        run_program([find_program("gcc"), *flags, source, "-o", built, "-ldl"])
        driver = ctypes.CDLL(str(built))
    # CuPy's copy of the CUDA runtime works only with NVIDIA's driver.
    for name, capsule in functions.items():
        if (stand_in := getattr(driver, f"runtime_{name}", None)) is not None:
            ctypes.pythonapi.PyCapsule_SetPointer(ctypes.py_object(capsule), stand_in)
    return driver


def launches(driver: ctypes.CDLL) -> int:
    return ctypes.c_long.in_dll(driver, "launches").value
