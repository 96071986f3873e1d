"""`xgpu compile` and `xgpu.compile`."""

import gc
import math
import re
import subprocess
import sys
from pathlib import Path

import pytest

import xgpu
from xgpu.backend import toolchain
from xgpu.tools.main import main

KERNELS = Path(__file__).parents[3] / "benchmarks/kernels"
SAXPY = KERNELS / "small/saxpy.mlir"

LAUNCHES = {
    "saxpy": ((65536, 1, 1), 256),
    "transpose": ((256, 256, 1), 256),
    "softmax": ((16384, 1, 1), 256),
    "stencil": ((8, 128, 8), 256),
    "matmul_naive": ((64, 256, 1), 256),
    "matmul_tiled": ((32, 32, 1), 256),
    "permute": ((4224, 1, 1), 256),
    "nbody": ((256, 1, 1), 256),
}


USES_BUFFER = """%v = memref.load %w[%i] : memref<20000xf32, 3>
gpu.printf "%f", %v : f32"""


def needs(*tools):
    missing = [tool.name for tool in tools if tool.find() is None]
    return pytest.mark.skipif(bool(missing), reason=f"needs {' and '.join(missing)}")


def in_kernel(body, arguments="", head=""):
    return (
        f"gpu.module @m {{\ngpu.func @k({arguments}) {head} kernel {{\n{body}\ngpu.return\n}}\n}}"
    )


@needs(toolchain.PTXAS, toolchain.LIBDEVICE)
@pytest.mark.parametrize("name", LAUNCHES)
def test_ptxas_accepts_each_workload(name):
    code = xgpu.compile(KERNELS / f"full/{name}.mlir", "sm_90").compilation.code
    (sizes,) = re.findall(r"\.(?:max|req)ntid (.*)", code.assembly)
    assert math.prod(map(int, sizes.split(","))) == LAUNCHES[name][1]
    assert code.binary.startswith(b"\x7fELF")


@needs(toolchain.LLD, toolchain.OCML)
@pytest.mark.parametrize("name", LAUNCHES)
def test_each_workload_gives_a_code_object(name):
    code = xgpu.compile(KERNELS / f"full/{name}.mlir", "gfx942").compilation.code
    grid, threads = LAUNCHES[name]
    assert tuple(map(int, re.findall(r"\.max_num_workgroups_.: (\d+)", code.assembly))) == grid
    assert f".max_flat_workgroup_size: {threads}\n" in code.assembly
    assert b".max_num_workgroups_x" in code.binary


@pytest.mark.parametrize(
    "chip", ["sm_75", "sm_90a", "sm_120", "gfx90a", "gfx950", "gfx1100", "gfx1201"]
)
def test_sizes_need_no_library_on_any_chip(chip):
    body = "%a = gpu.block_dim y\n%b = gpu.grid_dim z\nmemref.store %a, %m[%b] : memref<?xindex>"
    program = xgpu.compile(in_kernel(body, "%m: memref<?xindex>"), chip)
    assert chip in program.assembly
    assert "__ockl" not in program.llvm_ir


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("mlir", b"llvm.func"),
        ("llvm", b"amdgpu_kernel"),
        ("llvm-opt", b"amdgpu_kernel"),
        ("asm", b"s_endpgm"),
        ("obj", b"\x7fELF"),
    ],
)
def test_each_form(form, expected, tmp_path):
    output = tmp_path / "output"
    assert (
        main(["compile", str(SAXPY), "--target", "gfx942", "--emit", form, "-o", str(output)]) == 0
    )
    assert expected in output.read_bytes()


def test_a_module_is_left_unchanged():
    module = xgpu.parse(SAXPY)
    before = xgpu.to_text(module)
    assert xgpu.compile(module, "sm_80").assembly == xgpu.compile(SAXPY, "sm_80").assembly
    assert xgpu.to_text(module) == before


def test_the_attached_target_is_the_default():
    text = in_kernel("").replace("@m", '@m [#rocdl.target<chip = "gfx1100">]')
    assert "--gfx1100" in xgpu.compile(text).assembly
    with pytest.raises(xgpu.Error, match="no target was given"):
        xgpu.compile(in_kernel(""))


def test_modules_are_joined_under_distinct_names():
    def module(name, number):
        return f"""gpu.module @{name} {{
          func.func private @number() -> i32 {{
            %0 = arith.constant {number} : i32
            return %0 : i32
          }}
          gpu.func @k() kernel {{
            %0 = func.call @number() : () -> i32
            gpu.printf "%d", %0 : i32
            gpu.return
          }} }}"""

    program = xgpu.compile(module("a", 1111) + module("b", 2222), "sm_90")
    assert list(program.kernels) == ["k", "k_0"]
    first, second = program.assembly.split(".entry k_0")
    assert "1111" in first
    assert "2222" in second


@pytest.mark.parametrize(
    ("text", "chip", "message"),
    [
        (
            in_kernel("nvvm.cluster.arrive"),
            "sm_80",
            r":3:1: error: 'nvvm.cluster.arrive' needs sm_90",
        ),
        (in_kernel("rocdl.barrier"), "sm_90", r":3:1: error: 'rocdl.barrier' is not for NVIDIA"),
        (in_kernel("rocdl.s.barrier.signal id = -1"), "gfx942", r":3:1: error: .* not gfx942"),
        (
            in_kernel(USES_BUFFER, "%i: index", "workgroup(%w: memref<20000xf32, 3>)"),
            "sm_90",
            r":2:1: error: kernel 'k' needs 80000 bytes of workgroup memory, but sm_90 allows",
        ),
        (
            in_kernel("").replace(
                "kernel", "kernel attributes {known_cluster_size = array<i32: 2, 1, 1>}"
            ),
            "sm_80",
            "asks for clusters, which sm_80 does not have",
        ),
        (in_kernel(""), "sm90", "did you mean 'sm_90'"),
        ("func.func private @f()", "sm_90", "the module has no device code"),
    ],
)
def test_refusals_in_the_users_terms(text, chip, message):
    with pytest.raises(xgpu.Error, match=message):
        _ = xgpu.compile(text, chip).assembly


def test_a_missing_pass_is_named():
    pipeline = xgpu.pipeline("sm_90").replace("convert-scf-to-cf")
    with pytest.raises(xgpu.Error, match=r"(?s)cannot lower 'scf.*hint: .*convert-scf-to-cf"):
        xgpu.compile(SAXPY, "sm_90", pipeline=pipeline)


def test_a_missing_tool_says_what_to_install(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("XGPU_PTXAS", str(tmp_path / "nothing"))
    (output := tmp_path / "old").write_text("old")
    assert (
        main(["compile", str(SAXPY), "--target", "sm_90", "--emit", "bin", "-o", str(output)]) == 1
    )
    assert "cannot find ptxas" in capsys.readouterr().err
    assert output.read_text() == "old"
    assert main(["doctor"]) == 0
    assert re.search(r"^ptxas +not found; .*cuda", capsys.readouterr().out, re.M)


def test_lowering_never_loads_llvm():
    script = f"""if True:
        import pathlib, sys, xgpu
        assert "xdsl" not in sys.modules
        xgpu.compile(pathlib.Path({str(SAXPY)!r}), "sm_90").assembly
        assert "llvmlite" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_passes_run_with_the_garbage_collector_on():
    seen = []

    class Watch(xgpu.Pass):
        name = "watch"

        def run(self, root):
            seen.append(gc.isenabled())

    xgpu.compile(SAXPY, "sm_90", pipeline=xgpu.pipeline("sm_90").insert_after("lower", Watch()))
    assert seen == [True]
