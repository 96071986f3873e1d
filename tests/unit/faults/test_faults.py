"""Inputs that MLIR 22 gets wrong. Each file states its right result, and passes that show it."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import xgpu
from xgpu.backend import toolchain
from xgpu.compiler.pipeline_syntax import apply_pass, make_pass
from xgpu.syntax.verifier import verify

INPUTS = Path(__file__).with_name("inputs")
CHIPS = ("sm_90", "gfx942")

REFUSED = {
    "cluster-not-dividing": "is 4 by 'known_cluster_size', which does not divide the grid size, 6",
    "flat-garbage": "for 'rocdl.flat_work_group_size', but has \"lots\"",
    "known-and-maxntid": "at least 256 by 'known_block_size', but at most 32 by 'nvvm.maxntid'",
    "max-and-reqd": "512 threads in 'rocdl.reqd_work_group_size', but 'rocdl.max_flat_work_",
    "negative-grid-size": "is -7 by 'known_grid_size', but must be positive",
    "outline-nested-symbol": "only the host can launch a kernel",
    "product-overflow": "at least 65536 by 'known_block_size', but at most 1024",
    "reqd-two-element": "for 'rocdl.reqd_work_group_size', but has array<i32: 8, 8>",
    "upper-bound-zero": "is 0 by 'upper_bound', but must be positive",
    "zero-block-size": "is 0 by 'known_block_size', but must be positive",
}

REFUSED_BY_PASSES = {
    "bare-pointer-unranked": "bare pointer",
    "index-width-mismatch": "i32",
}

# For each `Passes:` line, what its output has; `!` starts what it must not have.
AFTER_PASSES = {
    "bounds-on-plain-func": [["nvvm.maxntid = array<i32: 8, 8, 8>"]],
    "discardable-on-gpu-func": [["nvvm.maxntid = array<i32: 512, 1, 1>"], ['"512,512"']],
    "dynamic-shared": [["global external @__dynamic_shmem__0", "array<0 x i8>"]] * 2,
    "grid-size": [["<i32, 0, 10>"], ["<i32, 0, 10>", "workgroups = array<i32: 10, 3, 1>"]],
    "lane-id-bound": [["<i32, 0, 32>", "!<i32, 0, 64>"]] * 2,
    "launch-over-default-256": [['flat_work_group_size = "1,640"']],
    "outline-2pow31": [["gpu.launch_func", "!known_block_size", "!-2147483648"]],
    "outline-cluster-size": [["known_cluster_size = array<i32: 2, 2, 1>", "clusters in"]],
    "outline-partly-constant": [["upper_bound 32"]],
    "printf-half": [["fpext", "!sext"]] * 3,
    "printf-small-signed": [["sext"]] * 2,
    "space-cast-unmapped": [["memref.memory_space_cast"]],
    "stack-buffer-in-shared": [["addr_space = 3", "!llvm.alloca"]] * 2,
    "two-sites": [["!maxntid"], ['flat_work_group_size = "1,512"']],
    "upper-bound-looser": [["<i32, 0, 32>", "!<i32, 0, 512>"]] * 2,
    "vector-math-half": [["tanh", "!math.", "!vector.", "!unrealized_conversion_cast"]] * 2,
}

# The most threads that the machine code of each chip admits.
THREADS = {
    "all-reduce-three-warps": 96,
    "bounds-on-plain-func": 512,
    "discardable-on-gpu-func": 512,
    "launch-over-default-256": 640,
    "two-sites": 512,
    "upper-bound-looser": 32,
}

RUN = {"all-reduce-three-warps", "clustered-subgroup-reduce", "shuffle-up"}


def path_of(name):
    return INPUTS / f"{name}.mlir"


def pass_lines(name):
    lines = re.findall(r"^// Passes: (.*)", path_of(name).read_text(), re.M)
    return [[] if line.startswith("(none") else shlex.split(line) for line in lines]


def after(name, flags):
    module = xgpu.parse(path_of(name))
    for flag in flags:
        apply_pass(make_pass(*flag[2:].split("=", 1)), xgpu.make_context(), module)
        verify(module)
    return module


def programs(name):
    """Through `compile` alone, and through each line of passes first."""
    yield from (xgpu.compile(path_of(name), chip) for chip in CHIPS)
    for flags in pass_lines(name):
        yield xgpu.compile(after(name, flags), "sm_90" if "nvvm" in flags[-1] else "gfx942")


def per_thread(name):
    """The fault's kernel, with each thread's own input and output."""
    text = path_of(name).read_text()
    text = text.replace("%a: i32", "%in: memref<?xi32>").replace("[]", "[%t]")
    text = re.sub(r"memref<(i\d+)>", r"memref<?x\1>", text)
    load = "\n%t = gpu.thread_id x\n%a = memref.load %in[%t] : memref<?xi32>"
    return re.sub(r"gpu.func .*", lambda head: head[0] + load, text)


def test_every_input_is_covered():
    covered = {*REFUSED, *REFUSED_BY_PASSES, *AFTER_PASSES, *THREADS, *RUN}
    assert covered == {path.stem for path in INPUTS.iterdir()}


@pytest.mark.parametrize("name", REFUSED)
def test_compile_refuses(name):
    for chip in CHIPS:
        with pytest.raises(xgpu.Error, match=re.escape(REFUSED[name])) as refusal:
            xgpu.compile(path_of(name), chip)
        assert refusal.value.location.file == str(path_of(name))


@pytest.mark.parametrize(("name", "message"), (REFUSED | REFUSED_BY_PASSES).items())
def test_passes_refuse(name, message):
    for flags in pass_lines(name):
        with pytest.raises(xgpu.Error, match=re.escape(message)) as refusal:
            after(name, flags)
        assert refusal.value.location is not None


@pytest.mark.filterwarnings("ignore:.*stays as it is")
@pytest.mark.parametrize("name", AFTER_PASSES)
def test_passes_give(name):
    for flags, expected in zip(pass_lines(name), AFTER_PASSES[name], strict=True):
        text = xgpu.to_text(after(name, flags))
        for part in expected:
            assert (part.removeprefix("!") in text) != part.startswith("!"), (flags, part)


@pytest.mark.parametrize(("name", "threads"), THREADS.items())
def test_machine_code_has_the_bound(name, threads):
    ptx, amd = (xgpu.compile(path_of(name), chip).assembly for chip in CHIPS)
    (sizes,) = re.findall(r"\.(?:max|req)ntid (.*)", ptx)
    assert np.prod([int(size) for size in sizes.split(",")]) == threads
    assert f".max_flat_workgroup_size: {threads}\n" in amd


def test_grid_size_reaches_the_code_object():
    assembly = xgpu.compile(path_of("grid-size"), "gfx942").assembly
    assert re.findall(r"\.max_num_workgroups_.: (\d+)", assembly) == ["10", "3", "1"]


def test_a_launch_beyond_any_chip_is_refused():
    with pytest.raises(xgpu.Error, match="at least 2147483648 by this launch"):
        xgpu.compile(path_of("outline-2pow31"), "sm_90")


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("name", ["outline-partly-constant", "lane-id-bound"])
def test_id_is_below_32(name, chip):
    assert "range(i32 0, 32)" in xgpu.compile(path_of(name), chip).llvm_ir


def test_cluster_size_reaches_ptx():
    ptx = xgpu.compile(path_of("outline-cluster-size"), "sm_90").assembly
    assert ".reqnctapercluster 2, 2, 1" in ptx


@pytest.mark.parametrize("chip", CHIPS)
def test_dynamic_shared_memory_survives_optimisation(chip):
    code = xgpu.compile(path_of("dynamic-shared"), chip).compilation.code
    accesses = re.findall(r"(load|store) float.* ptr addrspace\(3\)", code.optimized_llvm_ir)
    assert accesses == ["store", "load", "store"]


@pytest.mark.parametrize("chip", CHIPS)
def test_half_precision_math_compiles(chip):
    library = toolchain.LIBDEVICE if chip == "sm_90" else toolchain.OCML
    if library.find() is None:
        pytest.skip(f"needs {library.name}")
    assert "work" in xgpu.compile(path_of("vector-math-half"), chip).assembly


@pytest.mark.parametrize(
    ("name", "printed"), [("printf-half", "h=-2.500000\n"), ("printf-small-signed", "-3\n")]
)
def test_printf_promotes(name, printed, capsys):
    for program in programs(name):
        program.kernels["work"].launch(1, 1, device="sim")
        assert capsys.readouterr().out == printed


def launch_per_thread(name, threads, *outputs):
    """For each way to compile the fault, the inputs and what the threads made of them."""
    inputs = np.arange(threads, dtype=np.int32) ** 2 + 1
    for chip in CHIPS:
        for optimize in (False, True):
            results = [np.zeros(threads, dtype) for dtype in outputs]
            kernel = xgpu.compile(per_thread(name), chip, optimize=optimize).kernels["work"]
            kernel.launch(1, threads, inputs, *results, device="sim", check=True)
            yield inputs, *results


def test_all_reduce_of_three_warps():
    for inputs, totals in launch_per_thread("all-reduce-three-warps", 96, np.int32):
        assert (totals == inputs.sum()).all()


def test_clustered_subgroup_reduce():
    for inputs, totals in launch_per_thread("clustered-subgroup-reduce", 64, np.int32):
        assert (totals == inputs.reshape(-1, 8).sum(1).repeat(8)).all()


def test_shuffle_up():
    for inputs, moved, valid in launch_per_thread("shuffle-up", 32, np.int32, bool):
        assert valid.tolist() == [False] + [True] * 31
        assert (moved[1:] == inputs[:-1]).all()


def test_stack_buffer_in_workgroup_memory_is_shared():
    text = per_thread("stack-buffer-in-shared").replace("    %t = gpu.thread_id x\n", "")
    for chip in CHIPS:
        inputs, seen = np.arange(64, dtype=np.int32), np.zeros(64, np.int32)
        kernel = xgpu.compile(text, chip).kernels["work"]
        kernel.launch(1, 64, inputs, 41, seen, device="sim", check=True)
        assert (seen == 41).all()
