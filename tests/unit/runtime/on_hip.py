"""The HIP device, with hip-python on a stand-in for HIP's library. `test_hip.py` runs this file."""

import ctypes
import gc
import re

import numpy as np
import pytest
from hardware import test_host_code, test_struct_arguments
from rocm.bindings import hip
from runtime import hip_stand_in

import xgpu
from xgpu.compiler.device_code import DeviceCode
from xgpu.devices import base
from xgpu.devices.hip import Hip
from xgpu.tools.main import main

for module in (test_host_code, test_struct_arguments):
    globals().update(each for each in vars(module).items() if each[0].startswith("test_"))

# An exception in a callback of the stand-in cannot reach the test in another way.
pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    hip_stand_in.build(root := tmp_path_factory.mktemp("rocm"))
    stand_in = hip_stand_in.StandIn(root)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROCM_PATH", str(root))
        hip.hipGetDevice()  # the bindings look for the library once
    return stand_in


@pytest.fixture(autouse=True)
def runtime(library, monkeypatch):
    construct = DeviceCode.__init__

    def record(code, *arguments, **options):
        construct(code, *arguments, **options)
        library.codes.append(code)

    monkeypatch.setattr(DeviceCode, "__init__", record)
    monkeypatch.setattr(base, "_FOUND", {})
    Hip.load_driver.cache_clear()
    library.architecture.value = b"gfx942:sramecc+:xnack-"
    library.codes, library.failing, library.calls, library.stacks = [], {}, [], []
    yield library
    assert (library.library.still_held(), library.stack_limit.value) == (0, 1024)
    assert (hip.hipGetDevice()[1], hip.hipGetLastError()[0]) == (0, hip.hipError_t.hipSuccess)


@pytest.fixture
def place():
    return "gfx942", "hip"


@pytest.fixture
def program(source):
    return xgpu.compile(source, "gfx942", infer=False)


class OnGpu:
    """A NumPy array that says, through DLPack, that it is on a GPU."""

    def __init__(self, array, gpu=(10, 0)):
        self.array, self.gpu, self.waiting = array, gpu, []

    def __dlpack_device__(self):
        return self.gpu

    def __dlpack__(self, *, stream):
        self.waiting.append(stream)
        return self.array.__dlpack__()


def kernel(body, functions="", **options):
    text = f"""gpu.module @m {{ {functions}
      gpu.func @k(%out: memref<i32>, %n: i32) kernel {{ {body} gpu.return }}
      gpu.func @plain(%out: memref<i32>, %n: i32) kernel {{
        memref.store %n, %out[] : memref<i32> gpu.return }} }}"""
    return xgpu.compile(text, "gfx942", **options).kernels


def test_numpy_arrays_are_copied_there_and_back(program, runtime):
    to = np.zeros(4, np.int32)
    program.kernels["poke"].launch(1, 1, to, 2, -5)
    assert to.tolist() == [0, 0, -5, 0]
    names = [name for name, _ in runtime.work()]
    assert names[-4:] == [
        "ModuleLaunchKernel",
        "StreamSynchronize",
        "MemcpyAsync",
        "StreamSynchronize",
    ]
    assert "MallocManaged" not in names
    assert program.run("poke_and_read", to, 1) == 7
    assert ("MallocManaged", 0) in runtime.work()


def test_a_dlpack_array_is_used_in_place_and_awaited(program, runtime):
    given = OnGpu(to := np.zeros(4, np.int32))
    for _ in range(2):
        runtime.work()
        program.kernels["poke"].launch(1, 1, given, 1, 3)
    assert runtime.work() == [("ModuleLaunchKernel", 0), ("StreamSynchronize", 0)]
    # DLPack's name for the default stream is 1 on CUDA alone.
    assert (to.tolist(), set(given.waiting)) == ([0, 3, 0, 0], {0})


def test_a_launch_on_a_chosen_stream_is_one_call(program, runtime):
    given, (_, stream) = OnGpu(to := np.zeros(4, np.int32)), hip.hipStreamCreate()
    for value in (1, 2, 3):
        runtime.work()
        program.kernels["poke"].launch(1, 1, given, 1, value, stream=stream)
    assert runtime.work() == [("ModuleLaunchKernel", 60)]
    assert (to[1], set(given.waiting)) == (3, {60})


def test_a_host_program_keeps_to_its_stream(program, runtime):
    assert program.run("on_device", 5, 1, stream=70).tolist() == [5] * 3
    queued = {stream for name, stream in runtime.work() if re.search("Async|Launch|Stream", name)}
    assert queued == {70}


def test_the_arrays_choose_the_gpu_and_the_stream(program, runtime):
    hip.hipSetDevice(1)
    _, memory = hip.hipMalloc(16)
    hip.hipSetDevice(0)
    to = np.frombuffer((ctypes.c_int32 * 4).from_address(int(memory)), np.int32)
    given = type("Array", (), {"__cuda_array_interface__": to.__array_interface__ | {"stream": 40}})
    program.kernels["poke"].launch(1, 1, given(), 3, 9, stream=50)
    work = [("hipEventRecord", 40, 1), ("hipStreamWaitEvent", 50, 1)]
    assert runtime.calls[-3:] == [*work, ("hipModuleLaunchKernel", 50, 1)]
    assert to[3] == 9
    hip.hipFree(memory)
    program.kernels["poke"].launch(1, 1, OnGpu(np.zeros(4, np.int32), (10, 1)), 0, 0, stream=0)
    assert runtime.calls[-1] == ("hipModuleLaunchKernel", 0, 1)
    with pytest.raises(xgpu.Error, match="#0 is not memory that HIP knows"):
        program.kernels["poke"].launch(1, 1, given(), 3, 9)


@pytest.mark.parametrize("chip", ["gfx90a", "gfx942:xnack+"])
def test_code_for_another_chip_is_refused_or_simulated(source, runtime, chip):
    program, to = xgpu.compile(source, chip), np.zeros(4, np.int32)
    with pytest.raises(xgpu.Error, match="compile it for gfx942"):
        program.run("poke_and_read", to, 1, device="hip")
    assert program.run("poke_and_read", to, 1) == 7
    assert ("ModuleLaunchKernel", 0) not in runtime.work()


def test_refusals(source, program):
    to, poke = np.zeros(4, np.int32), program.kernels["poke"]
    with pytest.raises(xgpu.Error, match="code for sm_90 cannot run on HIP"):
        xgpu.compile(source, "sm_90").run("count", True, device="hip")
    with pytest.raises(xgpu.Error, match="#0 is on a GPU that HIP cannot use"):
        poke.launch(1, 1, OnGpu(to, (2, 0)), 0, 0)
    with pytest.raises(xgpu.Error, match="only the simulator can check"):
        poke.launch(1, 1, to, 0, 0, device="hip", check=True)
    with pytest.raises(xgpu.Error, match="cluster"):
        poke.launch(2, 1, to, 0, 0, cluster=2)


@pytest.mark.parametrize(
    ("function", "status", "words"),
    [
        ("hipStreamSynchronize", "hipErrorIllegalAddress", "check=True"),
        ("hipModuleLaunchKernel", "hipErrorInvalidValue", "it went wrong"),
        ("hipModuleLoadData", "hipErrorNoBinaryForGpu", "install ROCm"),
        ("hipMallocManaged", "hipErrorOutOfMemory", "it went wrong"),
    ],
)
def test_a_failure_is_an_error_and_leaves_the_arrays(program, runtime, function, status, words):
    runtime.failing[function], to = hip.hipError_t[status], np.zeros(4, np.int32)
    with pytest.raises(xgpu.Error, match=f"{function} failed with {status}(?s:.*){words}"):
        program.run("poke_and_read", to, 1)
    assert not to.any()


def test_only_a_kernel_that_recurses_gets_a_larger_stack(runtime):
    fibonacci = """func.func private @f(%n: i32) -> i32 {
      %one = arith.constant 1 : i32
      %is_small = arith.cmpi sle, %n, %one : i32
      %sum = scf.if %is_small -> i32 { scf.yield %n : i32 } else {
        %last = arith.subi %n, %one : i32 %before = arith.subi %last, %one : i32
        %a = func.call @f(%last) : (i32) -> i32 %b = func.call @f(%before) : (i32) -> i32
        %both = arith.addi %a, %b : i32
        scf.yield %both : i32
      }
      return %sum : i32
    }"""
    body = "%sum = func.call @f(%n) : (i32) -> i32 memref.store %sum, %out[] : memref<i32>"
    kernels, out = kernel(body, fibonacci, optimize=False), np.zeros((), np.int32)
    kernels["plain"].launch(1, 1, out, 1)
    kernels["k"].launch(1, 1, out, 10)
    assert (out, runtime.stacks) == (55, [1024, 2**16])


def test_what_a_kernel_prints_reaches_python(capsys):
    kernel('gpu.printf "n is %d\\n", %n : i32')["k"].launch(1, 1, np.zeros((), np.int32), 4)
    assert capsys.readouterr().out == "n is 4\n"


def test_a_module_is_unloaded_with_its_program(runtime):
    gc.collect()
    runtime.calls.clear()
    kernel("")["plain"].launch(1, 1, np.zeros((), np.int32), 1)
    gc.collect()
    assert [name for name, *_ in runtime.calls].count("hipModuleUnload") == 1


def test_the_commands_find_the_gpu(source, runtime, capsys, tmp_path):
    assert main(["doctor"]) == 0
    assert re.search("^HIP GPU +gfx942$", capsys.readouterr().out, re.M)
    runtime.architecture.value = b"gfx1100"
    base._FOUND.clear()
    np.save(array := tmp_path / "to.npy", np.zeros(4, np.int32))
    assert main(["run", str(source), "--entry", "poke_and_read", "--args", str(array), "1"]) == 0
    assert (capsys.readouterr().out, runtime.codes[0].chip.name) == ("7\n", "gfx1100")
    assert ("ModuleLaunchKernel", 0) in runtime.work()


def test_a_machine_without_a_gpu_simulates(program, runtime):
    runtime.failing["hipGetDeviceCount"] = hip.hipError_t.hipErrorNoDevice
    with pytest.raises(xgpu.Error, match="HIP finds no usable GPU: hipErrorNoDevice"):
        program.run("on_device", 5, 1, device="hip")
    assert program.run("on_device", 5, 1).tolist() == [5] * 3
    hip.hipGetLastError()
