import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

import xgpu

SAXPY = Path(__file__).parents[3] / "examples/saxpy.mlir"
BLOCKS = {"block": [64, (32, 6), 2048]}


def tile(size, name="k"):
    return f"""gpu.module @m {{
      gpu.func @"{name}"(%out: memref<64xi8>, %j: index)
          workgroup(%tile: memref<{size}xi8, #gpu.address_space<workgroup>>) kernel {{
        %i = gpu.thread_id x
        %v = memref.load %out[%i] : memref<64xi8>
        memref.store %v, %tile[%i] : memref<{size}xi8, #gpu.address_space<workgroup>>
        gpu.barrier
        %w = memref.load %tile[%j] : memref<{size}xi8, #gpu.address_space<workgroup>>
        memref.store %w, %out[%i] : memref<64xi8>
        gpu.return
      }}
    }}"""


def column(sweep, name):
    return [row[name] for row in sweep.rows]


@pytest.fixture(scope="module")
def blocks():
    return xgpu.sweep(SAXPY, "gfx942", over=BLOCKS)


def test_block_sizes_reach_the_code_and_a_failure_is_a_row(blocks):
    assert column(blocks, "block") == [64, "32x6", 2048]
    assert ".reqd_workgroup_size 32, 6, 1" in blocks.points[1].kernel.directives
    assert column(blocks, "occupancy") == [1, 30 / 32, None]
    assert column(blocks, "error")[:2] == [None, None]
    assert "saxpy.mlir:8:3: error:" in blocks.rows[2]["error"]
    assert "at most 1024" in str(blocks).splitlines()[3]


def test_block_replaces_what_a_kernel_and_its_launches_state():
    source = """module attributes {gpu.container_module} {
      gpu.module @m {
        gpu.func @k() kernel attributes {
          gpu.known_block_size = array<i32: 1, 1, 1>, sym_visibility = "private"} { gpu.return }
      }
      func.func @main() {
        %one = arith.constant 1 : i32
        %t = gpu.wait async
        %u = gpu.launch_func async [%t] @m::@k
            blocks in (%one, %one, %one) threads in (%one, %one, %one) : i32
        return
      }
    }"""
    (point,) = xgpu.sweep(source, "gfx942", over={"block": [(8, 4, 2)]}).points
    assert point.kernel.attributes["rocdl.reqd_work_group_size"] == "array<i32: 8, 4, 2>"
    assert point.kernel.attributes["rocdl.max_num_workgroups"] == "array<i32: 1, 1, 1>"


def test_a_function_takes_the_axes_that_it_names():
    sweep = xgpu.sweep(tile, "gfx942", "gfx950", over={"size": [8192, 70000], "block": [256]})
    assert column(sweep, "target") == ["gfx942", "gfx942", "gfx950", "gfx950"]
    assert column(sweep, "workgroup_bytes") == [8192, None, 8192, 70000]
    assert column(sweep, "occupancy") == [1, None, 1, 0.25]
    sweep = xgpu.sweep(lambda registers: tile(64 // registers), "gfx942", over={"registers": [0]})
    assert sweep.rows[0]["registers (axis)"] == 0
    assert sweep.rows[0]["error"].startswith("ZeroDivisionError")
    assert "failed" in sweep.to_svg()


def test_options_pipelines_and_pass_options():
    def is_bounded(over):
        sweep = xgpu.sweep(xgpu.parse(SAXPY), "gfx942", over=over)
        return [p.error or "rocdl.max_num_workgroups" in p.kernel.attributes for p in sweep.points]

    assert is_bounded({"infer": [True, False]}) == [True, False]
    edits = {"default": None, "less": lambda pipeline: pipeline.replace("infer"), "odd": 3}
    *good, bad = is_bounded({"pipeline": edits})
    assert good == [True, False]
    assert "takes pipelines" in bad
    seen = []
    over = {"convert-gpu-to-rocdl.index-bitwidth": [32, "wide"]}
    sweep = xgpu.sweep(tile(64), "gfx942", over=over, run=lambda p: seen.append(p.llvm_ir))
    assert "i64" not in seen[0].partition("define")[2].partition("{")[0]
    assert "takes an integer, not 'wide'" in sweep.rows[1]["error"]


def test_a_run_is_timed_and_its_failure_keeps_the_figures():
    x, calls = np.ones(256, np.float32), []

    def run(program, point):
        calls.append(point["block"])
        time.sleep(0.002)
        program.run("saxpy" if point["block"] == 128 else "nothing", 2.0, x, x.copy())

    sweep = xgpu.sweep(SAXPY, "gfx942", over={"block": [128, 64]}, run=run)
    timed, failed = sweep.rows
    assert calls == [128] * 6 + [64]
    assert timed["seconds"] >= 0.002
    assert (failed["seconds"], failed["occupancy"]) == (None, 1)
    assert "no host function" in failed["error"]
    assert "time (ms)" in str(sweep)
    assert ">time<" in sweep.to_svg()


@contextmanager
def dask_executor():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        with pytest.raises(xgpu.Error, match="get_executor"):
            xgpu.sweep(SAXPY, "gfx942", over=BLOCKS, executor=client)
        # A worker that cannot import a task shuts down, and Dask would wait for another for ever.
        client.run(exec, "import xgpu.reports.sweep")
        yield client.get_executor()


def test_threads_give_the_same_rows(blocks):
    with ThreadPoolExecutor(3) as executor:
        assert xgpu.sweep(SAXPY, "gfx942", over=BLOCKS, executor=executor).rows == blocks.rows


def test_dask_gives_the_same_rows_and_carries_a_pass_from_a_cell(blocks):
    class Refuse(xgpu.Pass):
        name = "refuse"

        def run(self, root):
            raise xgpu.Error("not here")

    with dask_executor() as executor:
        assert xgpu.sweep(SAXPY, "gfx942", over=BLOCKS, executor=executor).rows == blocks.rows
        over = {"pipeline": [lambda pipeline: pipeline.insert_after("infer", Refuse())]}
        assert (
            "not here" in xgpu.sweep(SAXPY, "gfx942", over=over, executor=executor).rows[0]["error"]
        )


def test_what_an_executor_cannot_send_is_a_row():
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        sweep = xgpu.sweep(
            SAXPY, "gfx942", over={"block": [64]}, run=lambda _: 0, executor=executor
        )
    assert "lambda" in sweep.rows[0]["error"]
    sweep = xgpu.sweep(SAXPY, "gfx942", over={"block": [64]}, executor=executor)
    assert "after shutdown" in sweep.rows[0]["error"]


def test_the_plot_has_a_mark_for_each_figure():
    sweep = xgpu.sweep(tile, "gfx942", over={"size": [8192, 32768, 70000], "name": ["<a>", "b"]})
    svg = ElementTree.fromstring(sweep.to_svg())
    marks = {circle[0].text: circle for circle in svg.findall(".//{*}circle")}
    full, quarter = (marks[f"b, gfx942, name=b at {at}"] for at in ("8192: 100%", "32768: 25%"))
    assert float(full.get("cx")) < float(quarter.get("cx"))
    assert float(full.get("cy")) < float(quarter.get("cy"))
    assert "name=&lt;a&gt;" in sweep._repr_html_()
    assert "<a>" not in sweep._repr_html_()


def test_progress_in_a_terminal(monkeypatch, capsys):
    over = {"block": [0, -1]}
    xgpu.sweep(SAXPY, "gfx942", over=over)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    xgpu.sweep(SAXPY, "gfx942", over=over, progress=False)
    assert capsys.readouterr().err == ""
    xgpu.sweep(SAXPY, "gfx942", over=over)
    states = capsys.readouterr().err.split("\r\033[K")
    assert [state[-3:] for state in states] == ["", "0/2", "1/2", "2/2", ""]


def test_progress_in_jupyter(monkeypatch):
    ipython = pytest.importorskip("IPython")
    shown = []
    handle = SimpleNamespace(update=lambda value, raw: shown.append(raw or value._repr_html_()))
    monkeypatch.setattr(ipython, "get_ipython", lambda: SimpleNamespace(kernel=None))
    monkeypatch.setattr("IPython.display.display", lambda *_, **__: handle)
    xgpu.sweep(SAXPY, "gfx942", over={"block": [0, -1]})
    assert '<progress value="1" max="2">' in shown[1]
    assert shown[3:] == [True]


@pytest.mark.parametrize(
    ("targets", "keywords", "message"),
    [
        ((), {"over": BLOCKS}, "no target"),
        (("sm_90",), {"over": {}}, "needs an axis"),
        (("sm_90",), {"over": {"blocks": [1]}}, "did you mean 'block'"),
        (("sm_90",), {"over": {"block": 64}}, "takes a list"),
        (("sm_90",), {"over": {"block": []}}, "has no values"),
        (("sm_90",), {"over": BLOCKS, "optimise": False}, "no option 'optimise'"),
    ],
)
def test_a_wrong_call_is_an_error_at_once(targets, keywords, message):
    with pytest.raises(xgpu.Error, match=message):
        xgpu.sweep(SAXPY, *targets, **keywords)
