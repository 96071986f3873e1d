"""Structs by value: what is refused, their pointers, and launches that repeat."""

import ctypes
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hardware.test_struct_arguments import LINE, Line, line_kernel
from runtime.drivers import OnGpu, SimulatingDriver

import xgpu
from xgpu.tools.main import main

POINTING = """%struct.Span = type { ptr, i32 }
define ptx_kernel void @fill(ptr byval(%struct.Span) align 8 %span) {
  %data = load ptr, ptr %span
  %field = getelementptr %struct.Span, ptr %span, i32 0, i32 1
  %value = load i32, ptr %field
  store i32 %value, ptr %data
  ret void
}"""


@pytest.fixture
def driver(monkeypatch):
    yield from SimulatingDriver().installed(monkeypatch)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (bytes(25), "must have 24 bytes, not 25"),
        (24, "must be a NumPy structured scalar, a ctypes Structure or bytes, not int"),
        ((1, 0.5, (1, 2, 3)), "not tuple"),
        (np.zeros(1, LINE), r"must be one struct, not an array of shape \(1,\)"),
        (np.zeros((), LINE.newbyteorder()), "swapped bytes"),
        (np.zeros((), "O, O, O"), "Python objects"),
    ],
)
def test_what_is_no_such_struct_is_refused(value, message):
    with pytest.raises(xgpu.Error, match=f"argument #1 of 'line' .*{message}"):
        line_kernel("sm_90").launch(1, 3, np.zeros(3), value, 0, device="sim")


def test_a_repeated_launch_takes_the_struct_as_it_is_then(driver):
    kernel, out, line = line_kernel("sm_90"), OnGpu(np.zeros(3)), Line()
    for line.first in range(3):
        kernel.launch(1, 3, out, line, 0, stream=0)
        assert out.array.tolist() == [line.first] * 3
    kernel.launch(1, 3, out, bytes(24), 0, stream=0)
    with pytest.raises(xgpu.Error, match="must have 24 bytes, not 8"):
        kernel.launch(1, 3, out, bytes(8), 0, stream=0)


def test_a_pointer_in_a_struct_is_an_address_on_the_device(driver):
    kernel, memory = xgpu.compile(POINTING, "sm_90").kernels["fill"], ctypes.c_int32()
    span = struct.pack("Pi4x", ctypes.addressof(memory), 5)
    with pytest.raises(xgpu.Error, match="out of bounds"):
        kernel.launch(1, 1, span, device="sim", check=True)
    kernel.launch(1, 1, span, device="cuda")
    assert memory.value == 5


@pytest.mark.parametrize(("chip", "size"), [("sm_90", 16), ("gfx942", 8)])
def test_a_struct_has_the_layout_of_its_chip(chip, size):
    text = """!pair = !llvm.struct<(ptr<3>, i32)>
    gpu.module @device {
      gpu.func @second(%pair: !pair, %out: memref<i32>) kernel {
        %value = llvm.extractvalue %pair[1] : !pair
        memref.store %value, %out[] : memref<i32>
        gpu.return
      }
    }"""
    out, words = np.zeros((), np.int32), np.arange(size // 4, dtype=np.int32)
    xgpu.compile(text, chip).kernels["second"].launch(1, 1, words.tobytes(), out, check=True)
    assert out == size // 8


def test_host_code_cannot_pass_a_pointer_for_a_struct():
    text = """module attributes {gpu.container_module} {
      gpu.module @device {
        gpu.func @k(%x: !llvm.ptr {llvm.byval = !llvm.array<4 x i64>}) kernel {
          %first = llvm.load volatile %x : !llvm.ptr -> i64
          gpu.return
        }
      }
      func.func @main(%x: !llvm.ptr) {
        %c1 = arith.constant 1 : index
        gpu.launch_func @device::@k blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
            args(%x : !llvm.ptr)
        return
      }
    }"""
    with pytest.raises(xgpu.Error, match="must pass its 32 bytes"):
        xgpu.compile(text, "sm_90").run("main", np.zeros(4, np.int64), device="sim")


@pytest.mark.skipif(not shutil.which("clang-22"), reason="clang-22 is not installed")
@pytest.mark.parametrize("flags", ["-x cuda --offload-arch=sm_80", "-x hip --offload-arch=gfx942"])
def test_clangs_kernels_take_a_struct_from_a_file(flags, tmp_path, monkeypatch):
    header = Path(__file__).parents[3] / "examples/foreign/no_sdk.h"
    source = """struct Line { char first; double slope; short offsets[3]; };
    extern "C" __global__ void line(double *out, Line l) {
      l.offsets[threadIdx.x] += l.first;
      out[threadIdx.x] = l.slope * threadIdx.x + l.offsets[0];
    }"""
    flags += " -nogpuinc -nogpulib -O2 --offload-device-only -emit-llvm -S -o line.ll -"
    monkeypatch.chdir(tmp_path)
    command = ["clang-22", "-include", header, *flags.split()]
    subprocess.run(command, input=source, text=True, check=True)
    np.save("out.npy", np.zeros(3))
    np.save("line.npy", np.array((1, 0.5, (10, 20, 30)), LINE))
    run = "run line.ll --grid 1 --block 3 --args out.npy line.npy --check --save"
    assert main(run.split()) == 0
    # Each thread changes a copy of its own.
    assert np.load("out.npy").tolist() == [11, 10.5, 11]
