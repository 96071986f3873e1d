"""A user's dialect in the Python functions."""

import pickle
import subprocess
import sys
from concurrent.futures import Executor, Future
from pathlib import Path

import numpy as np
import pytest
from extensions import halves
from xdsl.dialects.builtin import IndexType, i32

import xgpu
from xgpu.dialects import rocdl
from xgpu.dialects.core import arith
from xgpu.notebook import source_view, write_test

PROGRAM = Path(__file__).with_name("program.mlir")
TWICE = PROGRAM.read_text().replace("half.add %a, %b", "half.twice %a")


@pytest.fixture
def context():
    context = xgpu.make_context()
    context.load_dialect(halves.HALF)
    return context


@pytest.fixture(params=["text", "module"])
def given(request, context):
    """The arguments that name the program."""
    if request.param == "text":
        return PROGRAM, {"context": context}
    return xgpu.parse(PROGRAM, context), {}


def lowering(chip, rules=halves.RULES):
    return xgpu.pipeline(chip).with_patterns("lower", rules)


def arguments():
    return 3, np.zeros(4, np.int32), np.zeros(4, np.int32)


@pytest.mark.parametrize("chip", ["sm_90", "gfx942"])
def test_a_type_is_converted_everywhere(chip, context):
    program = xgpu.compile(PROGRAM, chip, pipeline=lowering(chip), context=context)
    step, out, row = arguments()
    assert program.run("main", step, out, row, device="sim", check=True) == 23
    assert (out.tolist(), row.tolist()) == ([3, 23, 26, 29], [3] * 4)
    assert "main_kernel" in program.assembly


def test_a_kernel_takes_what_its_types_stand_for(context):
    source = """gpu.module @m { gpu.func @k(%row: !half.row, %n: !half.number) kernel {
      half.fill %row, %n
      gpu.return
    } }"""
    kernel = xgpu.compile(source, "sm_90", pipeline=lowering("sm_90"), context=context).kernels["k"]
    for number in (5, 6):
        kernel.launch(1, 1, row := np.zeros(4, np.int32), number)
        assert row.tolist() == [number] * 4


def test_a_rule_for_a_stock_op_leaves_host_code_alone(context):
    rules = halves.RULES.copy()
    rules.on(arith.AddiOp)(lambda op, _: rocdl.ThreadIdXOp(i32) if op.result.type == i32 else None)
    program = xgpu.compile(PROGRAM, "gfx942", pipeline=lowering("gfx942", rules), context=context)
    assert program.run("main", *arguments()) == 23


def test_reports_views_and_traces(given):
    source, more = given
    pipeline = lowering("gfx942")
    assert xgpu.report(source, "gfx942", pipeline=pipeline, **more).kernels[0].workgroup_bytes <= 16
    assert "s_endpgm" in str(source_view(source, "gfx942", pipeline=pipeline, **more))
    assert "half.fill" in pipeline.trace(source, **more)["convert-gpu-to-rocdl"].before
    assert xgpu.bisect(source, "gfx942", *arguments(), pipeline=pipeline, **more).culprit is None


class Pickling(Executor):
    def submit(self, task):
        (future := Future()).set_result(pickle.loads(pickle.dumps(task))())
        return future


def test_a_sweep_sends_the_dialect_to_its_workers(context):
    source = "gpu.module @m { gpu.func @k(%n: i32) kernel { %h = half.of %n\n gpu.return } }"
    pipeline = xgpu.pipeline("gfx942").insert_before("outline", Erase())
    options = {"pipeline": pipeline, "progress": False, "executor": Pickling()}
    for each, more in ((source, {"context": context}), (xgpu.parse(source, context), {})):
        rows = xgpu.sweep(each, "gfx942", over={"block": [32, 64]}, **options, **more).rows
        assert [row["error"] for row in rows] == [None, None]


class Erase(xgpu.Pass):
    name = "erase"

    def run(self, root):
        for op in [op for op in root.walk() if isinstance(op, halves.OfOp)]:
            op.parent.erase_op(op)


def test_bisection_starts_at_the_first_module_that_runs(context):
    class Miscount(xgpu.Pass):
        name = "miscount"

        def run(self, root):
            add = next(op for op in root.walk() if isinstance(op, halves.AddOp))
            add.operands[1] = add.parent.args[1]

    pipeline = lowering("sm_90").insert_before("outline", halves.ExpandTwice(), Miscount())
    found = xgpu.bisect(TWICE, "sm_90", *arguments(), pipeline=pipeline, context=context)
    assert found.culprit == "miscount"
    assert found.verdicts[0].text == "is not judged: the module cannot run before it"
    with pytest.raises(xgpu.Error, match=r"'half\.twice'"):
        xgpu.bisect(
            TWICE, "sm_90", *arguments(), pipeline=lowering("sm_90").until("lower"), context=context
        )


def test_lit_runs_a_written_folder(tmp_path, context):
    pytest.importorskip("lit")
    own = lowering("sm_90").insert_before("outline", halves.ExpandTwice()).until("lower")
    write_test(tmp_path / "rules.mlir", xgpu.parse(TWICE, context), own)
    write_test(tmp_path / "dialect.mlir", PROGRAM, "gpu-kernel-outlining", context=context)
    write_test(tmp_path / "deeper" / "stock.mlir", "func.func @f() { return }", "cse")
    assert [each.parent for each in tmp_path.rglob("lit.cfg.py")] == [tmp_path]
    lit = [Path(sys.executable).with_name("lit"), "-v", "-j1", tmp_path]
    run = subprocess.run(lit, capture_output=True, text=True, env={"PATH": "/usr/bin:/bin"})
    assert "Passed: 3 (100.00%)" in run.stdout, run.stdout + run.stderr


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda _: None, "cannot lower !half.number"),
        (lambda _: "i32", "the rule for !half.number gave 'i32', which is not a type"),
        (lambda _: halves.NumberType(), "one type after another, without end"),
    ],
)
def test_a_bad_type_rule_is_a_located_error(context, rule, message):
    (rules := halves.RULES.copy()).on_type(halves.NumberType)(rule)
    with pytest.raises(xgpu.Error, match=message) as caught:
        xgpu.compile(PROGRAM, "sm_90", pipeline=lowering("sm_90", rules), context=context)
    assert caught.value.location.file == str(PROGRAM)


def test_misuse_is_an_error():
    with pytest.raises(xgpu.Error, match="takes the class of a type"):
        xgpu.RuleSet().on_type(halves.NumberType())
    with pytest.raises(xgpu.Error, match="xgpu converts IndexType itself"):
        xgpu.RuleSet().on_type(IndexType)
    with pytest.raises(xgpu.Error, match="expected a Context, not Dialect"):
        xgpu.compile(PROGRAM, "sm_90", context=halves.HALF)


def test_bisection_dates_an_error_that_no_pass_mends(context):
    with pytest.raises(xgpu.Error, match=r"(?s)no host function 'absent'.*before any pass"):
        xgpu.bisect(PROGRAM, "sm_90", entry="absent", pipeline=lowering("sm_90"), context=context)
