"""The benchmark's parts. Its GPU path runs on a mock driver, whose kernels are simulated."""

import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from runtime.drivers import OnGpu, SimulatingDriver, needs_idle_driver

import xgpu
from benchmarks import (
    counters,
    instructions,
    kernel_time,
    launch_time,
    peers,
    programs,
    static,
    trial,
    tuned,
)
from benchmarks.__main__ import main
from benchmarks.assembling import assemble
from benchmarks.instructions import Listing
from benchmarks.kernels.workloads import WORKLOADS
from benchmarks.launches import Build, Case, Site
from benchmarks.own import facts_of, optimisation_passes
from benchmarks.programs import Gap
from benchmarks.tables import mean, print_table
from xgpu.compiler.kernels import KernelVariants
from xgpu.dialects import gpu

SAXPY, PERMUTE = Case("saxpy", "small"), Case("permute", "small")


def needs(*names):
    try:
        for name in names:
            programs.find_program(name)
    except Gap as gap:
        return pytest.mark.skip(reason=str(gap))
    return lambda test: test


class InThisProcess:
    """Stands for a workload's `Worker`, so that a test can change what happens there."""

    def __init__(self, _):
        trial._trial.cache_clear()

    def call(self, function, *arguments, timeout):
        return getattr(trial, function.partition(":")[2])(*arguments)

    def close(self):
        pass


@pytest.fixture
def driver(monkeypatch):
    monkeypatch.setattr(kernel_time, "Worker", InThisProcess)
    monkeypatch.setattr(kernel_time, "optimisation_passes", lambda _: ["gpu-narrow-integers"])
    monkeypatch.setattr(tuned, "POINTS", [])
    assemble.cache_clear()
    yield from SimulatingDriver().installed(monkeypatch)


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
    assert kernel_time.print_kernel_times([SAXPY], "sm_90")
    output = capsys.readouterr().out
    times, speeds, bandwidths = rows(output, "saxpy")
    assert times == ["-", "-", "-", "1.00", "1.00", "1.00", "1.00"]
    assert set(speeds) == {"-"}
    assert bandwidths == ["0.131", "-", "-", "-", "0.750", "0.750", "0.750"]
    assert rows(output, "gpu-narrow-integers") == [["1.00", "1.00"]] * 2
    assert "Missing (`-`): not here." in output


def test_the_tuned_column_has_the_fastest_right_point(driver, no_peers, capsys, monkeypatch):
    launch = SimulatingDriver._LaunchKernel

    def launch_for_longer_in_larger_blocks(self, function, *arguments, **options):
        self.clock += arguments[3] / 256 - 1
        launch(self, function, *arguments, **options)

    monkeypatch.setattr(SimulatingDriver, "_LaunchKernel", launch_for_longer_in_larger_blocks)
    points = [{"coarsen_threads": (n,)} for n in (2, 4, 0)]
    points += [{"coarsen_blocks": (3,)}, {"double_buffer": True}]
    monkeypatch.setattr(tuned, "POINTS", points)
    monkeypatch.setattr(kernel_time, "optimisation_passes", lambda _: [])
    driver.skips = lambda ptx: ".reqntid 64" in ptx
    assert not kernel_time.print_kernel_times([SAXPY], "sm_90")
    output = capsys.readouterr().out
    assert rows(output, "saxpy")[0][4:6] == ["1.00", "0.500"]
    assert "WRONG RESULT of saxpy from xgpu, tuned --coarsen-threads 4:" in output
    assert rows(output, "--coarsen-threads [024]") == [["2.00"], ["-"]]
    assert rows(output, "--coarsen-blocks 3") == [["1.00"]]
    assert not rows(output, "--double-buffer")


def test_a_peer_that_the_driver_refuses_is_a_gap(driver, no_peers, capsys, monkeypatch):
    build = Build(".version 99.0 .entry k()", "k", (1, 1, 1), (1, 1, 1), ())
    monkeypatch.setattr(peers, "_nvcc_build", lambda *_: build)
    monkeypatch.setattr(kernel_time, "optimisation_passes", lambda _: [])
    assert kernel_time.print_kernel_times([SAXPY], "sm_90")
    assert "INVALID_PTX" in capsys.readouterr().out


def test_launches_on_a_gpu_are_checked_before_they_are_timed(driver, capsys, monkeypatch):
    class Array(OnGpu):
        def get(self):
            return self.array

    class RawKernel:
        def __call__(self, grid, block, arguments):
            x, y, factor = arguments
            y.array[:] = factor * x.array + error

    cupy = SimpleNamespace(
        ndarray=np.matrix,
        asarray=lambda values: Array(values.copy()),
        RawKernel=RawKernel,
        RawModule=lambda path: SimpleNamespace(get_function=lambda _: RawKernel()),
        cuda=SimpleNamespace(runtime=SimpleNamespace(deviceSynchronize=lambda: None)),
    )
    monkeypatch.setattr(launch_time, "_measure", lambda *_: [("some", 3.0, 2.0)])
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    error = 0
    assert main(["launch"]) == 0
    output = capsys.readouterr().out
    assert output.startswith("Mock GPU. ")
    assert rows(output, "some") == [["3.00", "2.00", "1.50"]]
    error = 1
    with pytest.raises(AssertionError, match="not equal"):
        main(["launch"])
    monkeypatch.setitem(sys.modules, "cupy", None)
    assert main(["launch"]) == 0
    assert "CuPy is not installed" in capsys.readouterr().out


def test_a_wrong_result_fails_the_run_and_has_no_time(driver, no_peers, capsys):
    driver.skips = lambda ptx: "bra " in ptx  # only emitted code has an entry test
    assert not kernel_time.print_kernel_times([SAXPY], "sm_90")
    output = capsys.readouterr().out
    assert rows(output, "saxpy")[0][3:5] == ["-", "1.00"]
    assert "WRONG RESULT of saxpy from xgpu, ahead of time" in output.splitlines()[0]
    driver.skips = lambda ptx: "bra " not in ptx
    assert not kernel_time.print_kernel_times([SAXPY], "sm_90")
    assert rows(capsys.readouterr().out, "saxpy")[0][3:] == ["1.00", "-", "-", "-"]


def test_the_other_workloads_are_timed_after_a_fault(driver, no_peers, capsys):
    def skip_or_fault(ptx):
        if "saxpy" in ptx:
            raise xgpu.Error("an illegal address")

    driver.skips = skip_or_fault
    assert not kernel_time.print_kernel_times([SAXPY, PERMUTE], "sm_90")
    output = capsys.readouterr().out
    assert set(rows(output, "saxpy")[0]) == {"-"}
    assert rows(output, "permute")[0][3:] == ["1.00"] * 4
    assert re.search("^- saxpy, .* FAULT in saxpy: .*an illegal address$", output, re.MULTILINE)


def test_a_workload_is_given_up_when_the_time_is_over(capsys):
    assert not kernel_time.print_kernel_times([SAXPY], "sm_90", seconds=0)
    assert "the process of saxpy did not finish within 0 s" in capsys.readouterr().out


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
            driver.lowered[peers._embedded_code(output).decode()] = module
        return output

    monkeypatch.setattr(peers, "run_program", run_and_keep_lowered)
    assert kernel_time.print_kernel_times([case], "sm_90")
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
    seen, variant = [], KernelVariants.variant
    monkeypatch.setattr(
        KernelVariants, "variant", lambda k, f, **more: seen.append(f) or variant(k, f, **more)
    )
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


@needs_idle_driver
def test_both_libraries_launch_on_the_idle_driver(capsys):
    launch_time.print_launch_times(None, rounds=1)
    output = capsys.readouterr().out
    assert "on the idle driver" in output
    assert "Missing" not in output
    assert len(rows(output, "the same .*?")) == 2


@needs("mlir-opt")
def test_counters_are_alike_where_the_algorithm_fixes_them(capsys):
    counters.print_counters([Case("transpose", "small")], "sm_90")
    table = rows(capsys.readouterr().out, "(?:transpose)?")
    assert [row[2:] for row in table[:4]] == [["576", "2,304", "576", "0", "0"]] * 4
    assert table[4][:2] == ["clang", "-"]


@needs("clang")
@pytest.mark.parametrize("chip", ["sm_90", "gfx942"])
def test_clang_compiles_every_twin_with_no_sdk(chip):
    assert set(xgpu.compile(counters._clang_ir(chip), chip).kernels) == set(WORKLOADS)
