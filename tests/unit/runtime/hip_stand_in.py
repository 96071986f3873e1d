"""Builds `hip_stand_in.cpp`, and runs the kernels that it is given on the simulator."""

import ctypes
import os
import subprocess
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_size_t, c_uint, c_void_p
from functools import partial
from pathlib import Path

from xgpu.simulator.build import build_image
from xgpu.simulator.launch import Simulator

_INCLUDE_FOLDERS = [
    Path(__file__).parents[3] / "build/hip/usr/include",
    Path(os.environ.get("ROCM_PATH", "/opt/rocm"), "include"),
    Path("/usr/include"),
]
HEADERS = next((f for f in _INCLUDE_FOLDERS if (f / "hip/hip_runtime_api.h").exists()), None)


def build(root):
    """Make `root` a `ROCM_PATH`."""
    (root / "lib").mkdir()
    flags = ["-std=c++17", "-shared", "-fPIC", "-D__HIP_PLATFORM_AMD__", f"-I{HEADERS}"]
    source = Path(__file__).with_suffix(".cpp")
    subprocess.run(["g++", *flags, source, "-o", root / "lib/libamdhip64.so"], check=True)


class StandIn:
    """`codes` are the `DeviceCode`s that may be loaded, and `failing` has statuses by function."""

    def __init__(self, root):
        self.library = ctypes.CDLL(str(root / "lib/libamdhip64.so"))
        self.architecture = (ctypes.c_char * 256).in_dll(self.library, "architecture")
        self.stack_limit = c_size_t.in_dll(self.library, "stack_limit")
        self.codes, self.failing, self.calls, self.stacks = [], {}, [], []
        self._modules, self._functions = [None], [None]
        self._hooks = {
            "on_call": CFUNCTYPE(c_int, c_char_p, c_size_t, c_int)(self._call),
            "on_load": CFUNCTYPE(c_int, c_void_p, c_size_t)(self._load),
            "on_lookup": CFUNCTYPE(c_int, c_size_t, c_char_p)(self._lookup),
            "on_launch": CFUNCTYPE(None, c_size_t, POINTER(c_uint), c_void_p)(self._launch),
        }
        for name, hook in self._hooks.items():
            c_void_p.in_dll(self.library, name).value = ctypes.cast(hook, c_void_p).value

    def work(self):
        """The functions that were called since the last time, each with its stream."""
        calls, self.calls = self.calls, []
        return [(name[3:], stream) for name, stream, _ in calls if name != "hipModuleUnload"]

    def _call(self, name, stream, device):
        self.calls.append((name.decode(), stream, device))
        return self.failing.get(name.decode(), 0)

    def _load(self, address, size):
        image = ctypes.string_at(address, size)
        code = next(code for code in reversed(self.codes) if code.binary == image)
        self._modules.append(simulator := Simulator(build_image(code.module, code.chip)))
        return self._modules.index(simulator)

    def _lookup(self, module, name):
        self._functions.append(function := partial(self._modules[module].launch, name.decode()))
        return self._functions.index(function)

    def _launch(self, function, sizes, parameters):
        self.stacks.append(self.stack_limit.value)
        shape = tuple(sizes[:3]), tuple(sizes[3:6])
        write = partial(os.write, 1)
        self._functions[function](*shape, parameters, dynamic_bytes=sizes[6], write=write)
