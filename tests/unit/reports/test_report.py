import json
import re
from pathlib import Path

import pytest

import xgpu
from xgpu.backend import toolchain
from xgpu.tools.main import main

ROOT = Path(__file__).parents[3]
MATMUL = ROOT / "benchmarks/kernels/small/matmul_tiled.mlir"
needs_ptxas = pytest.mark.skipif(toolchain.PTXAS.find() is None, reason="needs ptxas")

KERNELS = """module attributes {gpu.container_module} {
gpu.module @m {
  gpu.func @stated() kernel attributes {known_block_size = array<i32: 32, 4, 1>} { gpu.return }
  gpu.func @free(%out: memref<1xindex>) kernel {
    %i = gpu.block_id y upper_bound 7
    memref.store %i, %out[%i] : memref<1xindex>
    gpu.return
  }
  gpu.func @launched() kernel attributes {sym_visibility = "private"} { gpu.return }
}
func.func @main(%unknown: i32) {
  %one = arith.constant 1 : index
  %few = arith.constant 64 : index
  %many = arith.constant 512 : index
  %bytes = arith.constant 40000 : i32
  gpu.launch_func @m::@launched blocks in (%one, %one, %one) threads in (%few, %one, %one)
  gpu.launch_func @m::@launched blocks in (%one, %one, %one) threads in (%many, %one, %one)
      dynamic_shared_memory_size %bytes
  return
}
}"""


@pytest.fixture(scope="module")
def amd():
    return {kernel.kernel: kernel for kernel in xgpu.report(KERNELS, "gfx942").kernels}


def ends(kernel, name):
    (bound,) = (each for each in kernel.bounds if each.name == name)
    return [
        end and (end.value, end.origin, end.location and end.location.line) for end in bound[1:]
    ]


def test_bounds_say_where_they_came_from(amd):
    assert ends(amd["stated"], "block.y") == [(4, "'known_block_size'", 3)] * 2
    inferred = "inference over its 2 launches"
    assert ends(amd["launched"], "block.x") == [(64, inferred, 16), (512, inferred, 16)]
    default = "AMD's default for a kernel that states no block size"
    assert ends(amd["free"], "threads") == [None, (256, default, 4)]
    assert ends(amd["free"], "gpu.block_id y") == [None, (6, "'upper_bound'", 5)]


def test_bounds_are_followed_to_the_assembly(amd):
    assert amd["stated"].attributes["rocdl.flat_work_group_size"] == '"128,128"'
    assert ".reqd_workgroup_size 32, 4, 1" in amd["stated"].directives
    assert (amd["free"].attributes, amd["free"].directives) == (
        {},
        (".max_flat_workgroup_size 256",),
    )
    stated, free, launched = xgpu.report(KERNELS, "sm_90").kernels
    assert stated.attributes == {"nvvm.reqntid": "array<i32: 32, 4, 1>"}
    assert (stated.directives, free.directives) == ((".reqntid 32, 4, 1",), ())
    assert launched.directives == (".maxntid 512, 1, 1",)
    assert ends(free, "threads") == [None, (1024, "NVIDIA's limit", None)]


def test_dynamic_memory_counts_where_it_is_known(amd):
    assert amd["launched"].dynamic_workgroup_bytes == 40000
    assert amd["launched"].occupancy == (512, 1, 8, 32, ("workgroup memory",))
    report = xgpu.report(KERNELS.replace("size %bytes", "size %unknown"), "gfx942")
    assert report.kernels[2].occupancy.fraction == 1
    assert "0 + ?" in str(report)
    assert "leaves out dynamic workgroup memory" in str(report)
    report = xgpu.report(KERNELS.replace("40000", "70000"), "gfx942")
    assert "launched on gfx942 cannot be launched, for lack of workgroup memory" in str(report)


def test_a_cap_on_waves_limits_occupancy():
    source = """llvm.func @k() attributes {rocdl.kernel,
        passthrough = [["amdgpu-waves-per-eu", "1,2"]]} { llvm.return }"""
    (kernel,) = xgpu.report(source, "gfx942").kernels
    assert kernel.occupancy == (256, 2, 8, 32, ("amdgpu-waves-per-eu",))


@needs_ptxas
def test_figures_are_those_of_the_vendors_tools(tmp_path):
    nvidia, amd = (xgpu.compile(MATMUL, chip) for chip in ("sm_90", "gfx942"))
    (tmp_path / "k.ptx").write_text(nvidia.assembly)
    log = toolchain.PTXAS.run(["-v", "--gpu-name=sm_90", "k.ptx"], tmp_path, None)
    (kernel,) = xgpu.report(nvidia).kernels
    assert f"Used {kernel.registers} registers" in log
    assert kernel.workgroup_bytes == 8192
    assert kernel.occupancy.limited_by == ("registers",)
    (kernel,) = xgpu.report(amd).kernels
    assert f"; TotalNumVgprs: {kernel.registers}\n" in amd.assembly
    assert f"; Occupancy: {kernel.occupancy.subgroups // 4}\n" in amd.assembly
    assert ends(kernel, "block.x")[1][1] == "the constants of its gpu.launch"


@needs_ptxas
def test_a_block_that_cannot_fit_is_not_the_measure():
    count = 90
    loads = "".join(
        f"%v{i} = llvm.load volatile %p : !llvm.ptr<1> -> f32\n" for i in range(count)
    ) + "".join(f"llvm.store volatile %v{i}, %p : f32, !llvm.ptr<1>\n" for i in range(count))
    source = f"llvm.func @k(%p: !llvm.ptr<1>) attributes {{nvvm.kernel}} {{ {loads} llvm.return }}"
    report = xgpu.report(source, "sm_90")
    assert report.kernels[0].occupancy[:2] == (640, 1)
    assert "has registers for at most 640 threads" in str(report)
    capped = xgpu.report(source.replace("kernel}", "kernel, nvvm.maxnreg = 32 : i32}"), "sm_90")
    assert (capped.kernels[0].registers, capped.kernels[0].directives) == (32, (".maxnreg 32",))
    assert re.search(r"  [1-9]\d+ bytes  ", str(capped))


def test_without_ptxas_the_rest_is_shown(monkeypatch):
    monkeypatch.setenv(toolchain.PTXAS.variable, "/nowhere")
    report = xgpu.report(MATMUL, "sm_90")
    (kernel,) = report.kernels
    assert (kernel.registers, kernel.occupancy, kernel.workgroup_bytes) == (None, None, 8192)
    assert ".reqntid 256, 1, 1" in str(report)
    assert toolchain.PTXAS.install in str(report).splitlines()[-1]


def test_command_writes_a_table_or_documented_json(tmp_path, capsys):
    (path := tmp_path / "k.mlir").write_text(KERNELS)
    command = ["report", str(path), "--target", "gfx1100", "--target", "gfx942"]
    assert main(command) == 0
    text = capsys.readouterr().out
    assert re.search(r"block +32 x 4 x 1 +from 'known_block_size' +\S+k.mlir:3:3\n", text)
    assert re.search(r"block.x +64 to 512 +from inference", text)
    assert re.search(r"\nlaunched +gfx942 .* 0 \+ 40000 +1 x 512 +25% +workgroup memory\n", text)
    assert main([*command, "--json"]) == 0
    data = json.loads(text := capsys.readouterr().out)
    assert data["version"] == 1
    first, second, *_ = data["kernels"]
    assert (first["kernel"], first["target"], second["target"]) == ("stated", "gfx1100", "gfx942")
    assert first["bounds"][0]["most"]["location"] == {"file": str(path), "line": 3, "column": 3}
    manual = (ROOT / "docs/reports.md").read_text()
    assert [key for key in set(re.findall(r'"(\w+)":', text)) if f"`{key}`" not in manual] == []


def test_markup_in_names_stays_text(tmp_path):
    (path := tmp_path / "<i>.mlir").write_text(KERNELS.replace("@stated", '@"a<b>.c"'))
    html = xgpu.report(path, "gfx942")._repr_html_()
    assert "a&lt;b&gt;.c" in html
    assert "&lt;i&gt;.mlir" in html


def test_wrong_calls_are_errors():
    with pytest.raises(xgpu.Error, match="has its target"):
        xgpu.report(xgpu.compile(KERNELS, "sm_90"), "gfx942")
    with pytest.raises(xgpu.Error, match="no kernel"):
        xgpu.report("gpu.module @m {}", "gfx942")
    with pytest.raises(xgpu.Error, match="no target"):
        xgpu.report(KERNELS)
