"""`--load`, and packages that are installed with xDSL's entry point."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from xgpu.tools import main, opt, translate

HERE = Path(__file__).parent
COMMANDS = {"xgpu": main.main, "xgpu-opt": opt.main, "xgpu-translate": translate.main}
LOAD = "--load my_halves.py"
ARGUMENTS = "--entry main --args 3 out.npy row.npy"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(HERE / "halves.py", "my_halves.py")
    text = (HERE / "program.mlir").read_text()
    Path("program.mlir").write_text(text)
    Path("twice.mlir").write_text(text.replace("half.add %a, %b", "half.twice %a"))
    for name in ("out", "row"):
        np.save(name, np.zeros(4, np.int32))


@pytest.fixture
def run(capfd):
    def run(line, status=0):
        command, *arguments = line.split()
        result = COMMANDS[command](arguments)
        output = "".join(capfd.readouterr())
        assert result == status, output
        return output

    return run


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("xgpu compile program.mlir --target gfx942", "s_endpgm"),
        ("xgpu compile twice.mlir --target sm_90 -p half-expand-twice", ".entry main_kernel"),
        ("xgpu report twice.mlir --target gfx942 -p half-expand-twice", "main_kernel on gfx942"),
        (f"xgpu run program.mlir {ARGUMENTS}", "23"),
        (f"xgpu run twice.mlir -p half-expand-twice {ARGUMENTS}", "40"),
        (f"xgpu bisect program.mlir -p cse,lower-affine {ARGUMENTS}", "no pass changes"),
        ("xgpu doctor", "my_halves.py: dialects half; passes half-expand-twice"),
        ("xgpu-opt twice.mlir --half-expand-twice", "half.add %arg0, %arg0"),
        ("xgpu-opt twice.mlir -p func.func(half-expand-twice)", "half.add %arg0, %arg0"),
        ("xgpu-opt program.mlir --gpu-lower-to-nvvm-pipeline=cubin-chip=sm_90", "llvm.func @main"),
    ],
)
def test_every_command_loads_a_file(run, line, expected):
    assert expected in run(f"{line} {LOAD}")


def test_translation_reads_a_loaded_attribute(run):
    Path("f.mlir").write_text("llvm.func @f() attributes {kind = !half.number} { llvm.return }")
    assert "define void @f()" in run(f"xgpu-translate --mlir-to-llvmir f.mlir {LOAD}")
    assert "the half dialect" in run("xgpu-translate --mlir-to-llvmir f.mlir", status=1)


def edit_without_a_trace(file):
    """Change the file, and keep its size and its time stamp."""
    before = os.stat(file)
    Path(file).write_text(Path(file).read_text().replace("ONE = 2", "ONE = 7"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


SCALE = """gpu.module @m { gpu.func @k(%n: i32, %out: memref<!half.number>) kernel {
  %h = half.of %n
  memref.store %h, %out[] : memref<!half.number>
  gpu.return
} }"""


def test_a_changed_file_gives_new_code(run):
    Path("k.mlir").write_text(SCALE)
    line = f"xgpu compile k.mlir --target sm_90 {LOAD}"
    assert ", 7;" not in run(line)
    edit_without_a_trace("my_halves.py")
    assert ", 7;" in run(line)


def test_a_file_may_import_another(run):
    Path("more.py").write_text(
        "from my_halves import HALF, RULES, ExpandTwice\n"
        "class Again(ExpandTwice):\n    name = 'again'\n"
    )
    for flags in (f"{LOAD} --load more.py", f"--load more.py {LOAD}", "--load more.py"):
        assert "half.twice" not in run(f"xgpu-opt twice.mlir --again {flags}")
        sys.modules.pop("my_halves", None)


def test_a_file_may_have_the_name_of_another_module(run):
    shutil.copy("my_halves.py", "json.py")
    assert '"kernels"' in run("xgpu report program.mlir --target gfx942 --json --load json.py")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (None, "error: cannot load 'bad.py': No such file"),
        ("\ndef f(:\n", "bad.py:2:7: error: SyntaxError"),
        ("\n\nimport absent\n", "bad.py:3:1: error: ModuleNotFoundError"),
        ("import sys\nsys.exit(0)", "bad.py:2:1: error: the file exits"),
        ("from xdsl.ir import Dialect\nD = Dialect('gpu')", "dialect 'gpu', which is xgpu's"),
        ("from xdsl.ir import Dialect\nD = Dialect('half')", "both bad.py and my_halves.py"),
        (
            "import xgpu\nfrom xgpu.dialects import gpu\nR = xgpu.RuleSet()\n"
            "R.on(gpu.ReturnOp)(lambda op, rewriter: 1 / 0)",
            "bad.py:4:1: error: ZeroDivisionError",
        ),
    ],
)
def test_a_bad_file_is_blamed(run, text, expected):
    if text is not None:
        Path("bad.py").write_text(text)
    line = f"xgpu compile program.mlir --target sm_90 --load bad.py {LOAD}"
    assert expected in run(line, status=1)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("RULES.on(AddOp)", "", "hint: give it a rule in an xgpu.RuleSet"),
        (
            "AddiOp(*rewriter",
            "AddfOp(*rewriter",
            "rule for 'half.add' built an invalid 'arith.addf'",
        ),
    ],
)
def test_a_slip_in_a_dialect_is_named(run, old, new, expected):
    Path("my_halves.py").write_text(Path("my_halves.py").read_text().replace(old, new))
    assert expected in run(f"xgpu compile program.mlir --target sm_90 {LOAD}", status=1)


def test_a_dialect_that_no_loaded_file_has_is_named(run):
    Path("other.mlir").write_text("third.op")
    assert "no loaded file has a Dialect('third'" in run(f"xgpu-opt other.mlir {LOAD}", status=1)


def test_a_region_that_does_not_end_is_named(run):
    Path("cut.mlir").write_text("func.func @f() {\n  return\n")
    assert "cut.mlir:2:9: error: expected '}' before the end" in run("xgpu-opt cut.mlir", status=1)


def install(name, text):
    Path(f"{name}.py").write_text(text)
    (info := Path(f"{name}-1.dist-info")).mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[xdsl.universe]\n{name} = {name}:UNIVERSE\n")


def in_a_process(line):
    command, *arguments = line.split()
    environment = os.environ | {"PYTHONPATH": os.getcwd(), "PYTHONDONTWRITEBYTECODE": "1"}
    line = [Path(sys.executable).with_name(command), *arguments]
    return subprocess.run(line, env=environment, capture_output=True, text=True, check=True)


def test_an_installed_package_is_found_when_it_is_needed():
    universe = """
from xdsl.universe import Universe
UNIVERSE = Universe(
    all_dialects={"half": lambda: HALF}, all_passes={"half-expand-twice": lambda: ExpandTwice}
)
"""
    install("plugin", Path("my_halves.py").read_text() + universe)
    install("broken", "raise RuntimeError('no')")
    result = in_a_process(f"xgpu run twice.mlir -p half-expand-twice {ARGUMENTS}")
    assert result.stdout == "40\n"
    assert "cannot load the installed extension 'broken': RuntimeError: no" in result.stderr
    saxpy = HERE.parents[2] / "examples" / "saxpy.mlir"
    assert not in_a_process(f"xgpu compile {saxpy} --target sm_90 --emit llvm").stderr

    shutil.rmtree("broken-1.dist-info")
    Path("k.mlir").write_text(SCALE)
    assert ", 7;" not in in_a_process("xgpu compile k.mlir --target sm_90").stdout
    edit_without_a_trace("plugin.py")
    assert ", 7;" in in_a_process("xgpu compile k.mlir --target sm_90").stdout


def test_a_loaded_pass_reads_its_options(run):
    Path("echo.py").write_text(
        "import dataclasses, xgpu\n@dataclasses.dataclass(frozen=True)\nclass Echo(xgpu.Pass):\n"
        "    name = 'echo'\n    ratio: float\n    table: dict | None = None\n"
        "    def run(self, root): print('twice', self.ratio * 2)"
    )
    line = f"xgpu-opt program.mlir {LOAD} --load echo.py --echo"
    assert "twice 2.5" in run(f"{line}=ratio=1.25")
    assert "pass 'echo' needs the option 'ratio'" in run(line, status=1)
    assert "only Python code can give" in run(f"{line}=table=1", status=1)
