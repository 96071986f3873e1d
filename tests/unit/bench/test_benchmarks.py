"""The benchmark's parts. Its GPU path runs on a mock driver, whose kernels are simulated."""

import ctypes
import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from runtime.test_cuda import MockDriver, OnGpu, bindings

import xgpu
from benchmarks import instructions, kernel_time, launch_time, peers, programs, static
from benchmarks.__main__ import main
from benchmarks.assembling import assemble
from benchmarks.instructions import Listing
from benchmarks.kernels.workloads import WORKLOADS
from benchmarks.launches import Build, Case, Site
from benchmarks.own import facts_of, optimisation_passes
from benchmarks.programs import Gap
from benchmarks.tables import mean, print_table
from xgpu.compiler.device_code import DeviceCode
from xgpu.compiler.kernels import Kernel
from xgpu.dialects import gpu
from xgpu.runtime import cuda
from xgpu.simulator.build import build_image
from xgpu.simulator.launch import Simulator
from xgpu.targets import find_chip

SAXPY, PERMUTE = Case("saxpy", "small"), Case("permute", "small")


def needs(*names):
    try:
        for name in names:
            programs.find_program(name)
    except Gap as gap:
        return pytest.mark.skip(reason=str(gap))
    return lambda test: test


class SimulatingDriver(MockDriver):
    """Each launch takes 1 ms. The first of each function runs, and the rest only count."""

    def __init__(self):
        super().__init__()
        self.codes, self.lowered, self.loaded, self.functions = [], {}, [], []
        self.clock, self.events, self.skips = 0, [], lambda ptx: False

    def _DeviceGetName(self, size, _):
        return b"Mock GPU".ljust(size, b"\0")

    def _ModuleLoadData(self, image):
        self.loaded.append(image.removesuffix(b"\0").decode())
        return bindings.CUmodule(len(self.loaded))

    def _ModuleGetFunction(self, module, name):
        self.functions.append((self.loaded[int(module) - 1], name.decode()))
        return bindings.CUfunction(len(self.functions))

    def _LaunchKernel(self, function, *arguments):
        self.clock += 1
        ptx, name = self.functions[int(function) - 1]
        self.functions[int(function) - 1] = None, None
        if ptx is not None and not self.skips(ptx):
            module = self.lowered.get(ptx) or next(
                c.module for c in self.codes if c.assembly == ptx
            )
            simulator = Simulator(build_image(module, find_chip("sm_90")))
            simulator.launch(name, arguments[:3], arguments[3:6], arguments[-2])

    def _MemcpyDtoDAsync(self, destination, source, size, _):
        self.clock += 0.5
        ctypes.memmove(destination, source, size)

    def _EventCreate(self, _):
        self.events.append(None)
        return bindings.CUevent(len(self.events))

    def _EventRecord(self, event, _):
        self.events[int(event) - 1] = self.clock

    def _EventElapsedTime(self, begin, end):
        return float(self.events[int(end) - 1] - self.events[int(begin) - 1])


@pytest.fixture
def driver(monkeypatch):
    mock, construct = SimulatingDriver(), DeviceCode.__init__

    def record(code, *arguments, **options):
        construct(code, *arguments, **options)
        mock.codes.append(code)

    monkeypatch.setattr(DeviceCode, "__init__", record)
    monkeypatch.setattr(cuda, "_load_driver", lambda: mock)
    monkeypatch.setattr(cuda, "find_gpu", cuda.Gpu)
    monkeypatch.setattr(kernel_time, "optimisation_passes", lambda _: ["gpu-narrow-integers"])
    monkeypatch.setenv("XGPU_PTXAS", "nothing")  # so the driver is given PTX
    assemble.cache_clear()
    yield mock
    assert (mock.depth, mock.memory) == (0, {})
    assert len(mock.named("cuEventDestroy")) == len(mock.events)


@pytest.fixture
def no_peers(monkeypatch):
    def missing(*_, **__):
        raise Gap("not here")

    for maker in ("_mlir_build", "_nvcc_build"):
        monkeypatch.setattr(peers, maker, missing)


def rows(output, first):
    found = re.findall(rf"^\| {first} +\|(.*)\|$", output, re.MULTILINE)
    return [[cell.strip() for cell in row.split("|")] for row in found]


def test_kernels_are_checked_and_timed_without_peers(driver, no_peers, capsys):
    assert kernel_time.print_kernel_times([SAXPY], cuda.current_gpu())
    output = capsys.readouterr().out
    times, speeds, bandwidths = rows(output, "saxpy")
    assert times == ["-", "-", "-", "1.00", "1.00", "1.00"]
    assert set(speeds) == {"-"}
    assert bandwidths == ["0.131", "-", "-", "-", "0.750", "0.750"]
    assert rows(output, "gpu-narrow-integers") == [["1.00", "1.00"]] * 2
    assert "Missing (`-`): not here." in output


def test_a_peer_that_the_driver_refuses_is_a_gap(driver, no_peers, capsys, monkeypatch):
    def refuse_or_load(image):
        is_new = image.startswith(b".version 99")
        return (bindings.CUresult.CUDA_ERROR_UNSUPPORTED_PTX_VERSION,) if is_new else load(image)

    load, driver.cuModuleLoadData = driver.cuModuleLoadData, refuse_or_load
    build = Build(".version 99.0 .entry k()", "k", (1, 1, 1), (1, 1, 1), ())
    monkeypatch.setattr(peers, "_nvcc_build", lambda *_: build)
    monkeypatch.setattr(kernel_time, "optimisation_passes", lambda _: [])
    assert kernel_time.print_kernel_times([SAXPY], cuda.current_gpu())
    assert "UNSUPPORTED_PTX_VERSION" in capsys.readouterr().out


def test_the_launch_beside_a_stand_in_for_cupy(driver, capsys, monkeypatch):
    class Array(OnGpu):
        def fill(self, value):
            self.array.fill(value)

        def get(self):
            return self.array

    def raw_kernel(grid, block, arguments):
        x, y, factor = arguments
        y.array[:] = factor * x.array

    cupy = SimpleNamespace(
        arange=lambda *size, dtype: Array(np.arange(*size, dtype=dtype)),
        zeros=lambda *given: Array(np.zeros(*given)),
        RawKernel=lambda *_: raw_kernel,
        cuda=SimpleNamespace(runtime=SimpleNamespace(deviceSynchronize=lambda: None)),
    )
    monkeypatch.setattr(launch_time, "_LAUNCHES_IN_A_SAMPLE", 1)
    for module, is_missing in ((cupy, False), (None, True)):
        monkeypatch.setitem(sys.modules, "cupy", module)
        assert main(["launch"]) == 0
        output = capsys.readouterr().out
        assert output.startswith("Mock GPU. ")
        assert ("CuPy is not installed" in output) == is_missing


def test_a_wrong_result_fails_the_run_and_has_no_time(driver, no_peers, capsys):
    driver.skips = lambda ptx: ".v4." not in ptx
    assert not kernel_time.print_kernel_times([SAXPY], cuda.current_gpu())
    output = capsys.readouterr().out
    assert rows(output, "saxpy")[0][3:5] == ["-", "1.00"]
    assert "WRONG RESULT of saxpy from xgpu, ahead of time" in output


@needs("mlir-opt", "nvcc")
@pytest.mark.parametrize("case", [SAXPY, PERMUTE], ids=lambda case: case.name)
def test_mlirs_kernels_get_the_arguments_that_they_take(case, driver, capsys, monkeypatch):
    def run_and_keep_lowered(command, *environment):
        output = programs.run_program(command, *environment)
        if "assembly = " in output:
            flags = ["--mlir-print-ir-before=gpu-module-to-binary", "--mlir-disable-threading"]
            shown = subprocess.run([*command, *flags], capture_output=True, text=True).stderr
            start = shown.index("  gpu.module")
            lowered = xgpu.parse(shown[start : shown.index("\n  }", start) + 4])
            module = next(op for op in lowered.walk() if isinstance(op, gpu.ModuleOp))
            driver.lowered[peers._embedded_assembly(output)] = module
        return output

    monkeypatch.setattr(peers, "run_program", run_and_keep_lowered)
    assert kernel_time.print_kernel_times([case], cuda.current_gpu())
    assert rows(capsys.readouterr().out, case.name)[0][:3] == ["1.00", "1.00", "-"]


@needs("nvcc", "g++")
def test_each_twin_has_the_launch_and_the_arguments_of_its_workload():
    for name in WORKLOADS:
        build, case = peers._nvcc_build(Case(name), "sm_90"), Case(name)
        site = Site.within(xgpu.pipeline("sm_90").until("outline").run(case.path), case)
        assert (build.grid, build.block) == (site.grid, site.block)
        buffers = tuple(f"buffer {number}" for number in range(len(case.shapes)))
        sizes = case.shapes[0] if name == "permute" else ()
        assert build.fields == (*buffers, *sizes)
        assert build.parameter_bytes == [8] * len(buffers) + [4] * len(sizes)


def test_peers_can_be_carried_to_a_machine_without_them(no_peers, monkeypatch, tmp_path):
    build, path = Build("ptx", "k", (1, 2, 3), (4, 5, 6), ("buffer 0", 7)), tmp_path / "a/b.json"
    with monkeypatch.context() as patch:
        patch.setattr(peers, "_mlir_build", lambda *_, best: build._replace(symbol=str(best)))
        assert list(map(str, peers.save_peers([SAXPY], "sm_90", path))) == ["not here"]
    carried = peers.peer_builds(SAXPY, "sm_90", path)
    assert carried[peers.MLIR_BEST] == build._replace(symbol="True")
    assert isinstance(carried[peers.NVCC], Gap)
    for case, chip in ((SAXPY, "sm_80"), (Case("saxpy"), "sm_90")):
        assert isinstance(peers.peer_builds(case, chip, path)[peers.MLIR], Gap)


def test_the_facts_are_those_that_the_runtime_sees(monkeypatch):
    seen, variant = [], Kernel.variant
    monkeypatch.setattr(Kernel, "variant", lambda k, facts: seen.append(facts) or variant(k, facts))
    program = xgpu.compile(PERMUTE.path, "sm_90")
    program.run("permute", *(np.zeros(shape, np.float32) for shape in PERMUTE.shapes), device="sim")
    assert seen == [facts_of(Site.within(program.compilation.outlined, PERMUTE))]


def test_the_passes_to_leave_out_are_the_optional_ones():
    passes = optimisation_passes("sm_90")
    assert {"gpu-infer-launch-bounds", "gpu-narrow-integers"} <= set(passes)
    assert "convert-gpu-to-nvvm" not in passes


def test_the_inner_loop_is_found_in_the_flow_and_not_in_the_layout():
    lines = [
        *("MOV R0, RZ", ".L_outer:", "@P0 BRA `(.L_aside)", ".L_back:", "BRA `(.L_test)"),
        *(".L_body:", "LDG.E.128.CONSTANT R4, [R2]", "FADD R0, R0, R4"),
        *(".L_test:", "@P1 BRA `(.L_body)", "@P2 BRA `(.L_outer)", "EXIT"),
        *(".L_aside:", *["IADD3 R1, R1, R1, RZ"] * 9, "BRA `(.L_back)"),
        *(".L_end:", "BRA `(.L_end)", "NOP"),
    ]
    text = "\n".join(line if line[-1] == ":" else f"  /*00a0*/  {line} ;" for line in lines)
    listing = Listing(text, instructions.SASS)
    assert [each.split()[0] for each in listing.inner_loop] == ["LDG.E.128.CONSTANT", "FADD", "BRA"]
    assert len(listing.all) == 18


@pytest.mark.parametrize("counted_in", ["PTX", "SASS", "AMD assembly"])
def test_the_static_table(counted_in, no_peers, capsys, monkeypatch):
    if counted_in == "PTX":
        monkeypatch.setenv("XGPU_PTXAS", "nothing")
        assemble.cache_clear()
    elif counted_in == "SASS" and static._syntax("sm_90") != instructions.SASS:
        pytest.skip("needs ptxas and nvdisasm")
    static.print_static([SAXPY], "gfx942" if "AMD" in counted_in else "sm_90")
    output = capsys.readouterr().out
    ((compiler, registers, _, _, accesses, read_only, shared, loop),) = rows(output, "saxpy")
    assert f"counted in {counted_in}" in output
    assert (compiler, accesses, read_only, shared, loop) == ("xgpu", "3 (3)", "1", "0 (0)", "none")
    assert (registers == "-") == (counted_in == "PTX")


def test_a_mean_needs_every_value(capsys):
    print_table("T", ["a", "b"], [[mean([1.0, 4.0]), mean([1.0, Gap("why")])], [1234.5]])
    table = "| a    | b |\n| ---- | - |\n| 2.00 | - |\n| 1234 |   |\n"
    assert capsys.readouterr().out == f"### T\n\n{table}\nMissing (`-`): why.\n\n"


def test_the_idle_driver_is_given_launches(monkeypatch, capsys):
    launches = []
    count = lambda *arguments: launches.append(arguments) or (0,)  # noqa: E731
    monkeypatch.setattr(launch_time._IdleDriver, "cuLaunchKernel", count)
    monkeypatch.setattr(launch_time, "_ROUNDS", 1)
    launch_time.print_launch_overhead()
    assert len(launches) == 1 + launch_time._LAUNCHES_IN_A_SAMPLE
    assert "there is no GPU" in capsys.readouterr().out
