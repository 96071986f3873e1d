import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import xgpu
from xgpu.notebook import write_test

ROOT = Path(__file__).parents[3]
CHECKERS = {
    "filecheck": shutil.which("filecheck", path=Path(sys.executable).parent),
    "LLVM's FileCheck": shutil.which(
        "FileCheck", path=os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin")
    ),
}

AWKWARD = r"""
// RUN: false
// CHECK: stale
#map = affine_map<(d0) -> (d0 floordiv 2)>
memref.global constant @g : memref<1x2xi32> = dense<[[1, 2]]>
func.func private @"a b"(i32) attributes {a = "RUN: x [[y]] {{z}} %0 // CHECK: COM:", b = [[[1]]]}
func.func @f(%c: i1, %i: index) -> (index, i32) {
  %m = arith.constant -1 : i32
  %r:2 = scf.if %c -> (index, i32) {
    %j = affine.apply #map(%i)
    scf.yield %j, %m : index, i32
  } else {
    %j = arith.addi %i, %i : index
    scf.yield %j, %m : index, i32
  }
  cf.br ^next(%r#0 : index)
^next(%k: index):
  cf.cond_br %c, ^next(%k : index), ^end
^end:
  return %k, %r#1 : index, i32
}
module { func.func private @f() }
"""

CELLS = [
    """
from dataclasses import dataclass
import numpy as np
from xdsl.dialects.builtin import FloatAttr, f32
from xdsl.rewriter import Rewriter
from xgpu.dialects import llvm
from xgpu.dialects.core import arith
from xgpu.notebook import write_test
FACTORS = {"up": (2.0,)}
op = np.zeros(3)
def scaled(value):
    return FloatAttr(value * FACTORS["up"][0], f32)
rules, pipeline = xgpu.RuleSet(), xgpu.pipeline("sm_90")
""",
    """
@dataclass(frozen=True)
class SetConstants(xgpu.Pass):
    name = "set-constants"
    to: int = 1
    def run(self, root):
        for op in list(root.walk()):
            if isinstance(op, arith.ConstantOp) and op.result.type == f32:
                Rewriter.replace_op(op, arith.ConstantOp(scaled(self.to)))
""",
    *(
        f"""
@rules.on(arith.MulfOp)
def instead(op: arith.MulfOp, rewriter: xgpu.ConversionRewriter):
    return llvm.{name}(*rewriter.lowered_all(op.operands))
pipeline = pipeline.with_patterns("lower", rules)
"""
        for name in ("FAddOp", "FSubOp")
    ),
    "write_test('own.mlir', SCALE, pipeline.insert_after('outline', SetConstants(to=21)))",
]


@pytest.fixture(params=CHECKERS)
def checker(request):
    if CHECKERS[request.param] is None:
        pytest.skip(f"{request.param} is not installed")
    return CHECKERS[request.param]


def passes(checker, test, output):
    return subprocess.run([checker, test], input=output, text=True).returncode == 0


def lit(folder, checker):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    (folder / "lit.cfg.py").write_text(
        "import lit.formats\n"
        "config.name, config.suffixes = 'written', ['.mlir']\n"
        "config.test_format = lit.formats.ShTest()\n"
        f"config.environment['PATH'] = {path!r}\n"
        f"config.substitutions.append(('FileCheck', {checker!r}))\n"
    )
    command = [shutil.which("lit", path=path), "-j1", "-v", folder]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-3000:]


def test_written_tests_pass_under_lit(tmp_path, checker):
    folder = tmp_path / "a b"
    write_test(folder / "awkward.mlir", AWKWARD, "cse")
    asserting = (
        'gpu.module @m {\n gpu.func @k(%c: i1) kernel {\n cf.assert %c, "100%"\n gpu.return\n}\n}'
    )
    write_test(folder / "located.mlir", xgpu.parse(asserting), xgpu.pipeline("sm_90"))
    nbody = ROOT / "benchmarks/kernels/small/nbody.mlir"
    write_test(folder / "nbody.mlir", nbody, xgpu.pipeline("gfx942").until("lower"))
    lit(folder, checker)


def test_checks_take_other_names_but_not_other_operands(tmp_path, scale, checker):
    write_test(test := tmp_path / "scale.mlir", scale, "gpu-kernel-outlining")
    output = xgpu.to_text(xgpu.Pipeline.of("gpu-kernel-outlining").run(scale))
    assert passes(checker, test, output.replace("%", "%other_"))
    assert not passes(checker, test, output.replace("%arg0[%thread_id_x]", "%arg0[%thread_id_y]"))
    assert not passes(checker, test, output.replace("gpu.return", "gpu.barrier\ngpu.return"))


def test_a_test_can_be_written_again_from_itself(tmp_path, scale):
    first = write_test(test := tmp_path / "scale.mlir", scale, xgpu.pipeline("sm_90"))
    assert repr(write_test(test, test, xgpu.pipeline("sm_90"))) == repr(first) == test.read_text()


def test_passes_and_rules_from_cells_go_into_a_script(shell, tmp_path, checker):
    for cell in CELLS:
        shell.run(cell)
    test = (tmp_path / "own.mlir").read_text()
    assert "llvm.fsub" in test
    assert "4.200000e+01" in test
    lit(tmp_path, checker)


def test_what_cannot_go_into_a_script_is_named_and_nothing_is_written(shell, tmp_path):
    for cell in CELLS[:2]:
        shell.run(cell)
    shell.run("FACTORS = {'up': np.ones(1).tolist(), 'down': np.ones(1)}")
    output = shell.run("write_test('own.mlir', SCALE, SetConstants())", fails=True).stdout
    assert "ndarray cannot be written into a test, and 'FACTORS' needs it" in output
    assert not list(tmp_path.glob("**/own.*"))


def test_a_dialect_from_a_cell_goes_into_the_script(shell):
    shell.run("""
from xdsl.dialects.builtin import i32
from xdsl.ir import Dialect
from xdsl.irdl import IRDLOperation, irdl_op_definition, result_def
from xgpu.dialects import nvvm
from xgpu.notebook import write_test

@irdl_op_definition
class LaneOp(IRDLOperation):
    name = "my.lane"
    result = result_def(i32)
    assembly_format = "attr-dict"
""")
    shell.run("""
context, rules = xgpu.make_context(), xgpu.RuleSet()
context.load_dialect(Dialect("my", [LaneOp]))
decline, lower = lambda op, _: None, lambda op, _: nvvm.LaneIdOp()
rules.on(LaneOp)(decline), rules.on(LaneOp)(lower)
pipeline = xgpu.pipeline("sm_90").with_patterns("lower", rules)
""")
    kernel = "gpu.module @m { gpu.func @k() kernel { %0 = my.lane\ngpu.return } }"
    shell.run(f"%%xgpu --context context -o module\n{kernel}")
    shell.run("write_test('lane.mlir', module, pipeline.until('lower'))")
    assert "nvvm.read.ptx.sreg.laneid" in Path("lane.mlir").read_text()
    assert "class LaneOp(IRDLOperation):" in Path("Inputs/lane.py").read_text()
