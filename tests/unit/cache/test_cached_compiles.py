"""When a compile comes from the cache, and when it must not."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import xgpu
from xgpu.backend import llvm_client, toolchain
from xgpu.backend.generator import CodegenOptions
from xgpu.compiler import cache
from xgpu.compiler.cached_code import CachedCode
from xgpu.targets import find_chip
from xgpu.tools import compile as command
from xgpu.tools.main import main

PLAIN = """
gpu.module @m {
  gpu.func @k(%x: memref<4xf32>, %i: index, %v: f32) kernel {
    %w = arith.negf %v : f32
    memref.store %w, %x[%i] : memref<4xf32>
    gpu.return
  }
}
"""
CALLS_LIBRARY = """
gpu.module @m {
  llvm.func @__nv_mine() -> i32
  llvm.func @k(%p: !llvm.ptr) attributes {nvvm.kernel} {
    %v = llvm.call @__nv_mine() : () -> i32
    llvm.store %v, %p : i32, !llvm.ptr
    llvm.return
  }
}
"""


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XGPU_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    Path("k.mlir").write_text(PLAIN)


def calls_of(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or function(*given))
    return calls


@pytest.fixture
def compiles(monkeypatch):
    """Runs `xgpu compile -o out`, and says whether that compiled."""
    calls = calls_of(monkeypatch, command, "_compile")

    def run(*flags, name="k.mlir"):
        calls.clear()
        assert main(["compile", name, "--target", "sm_90", "-o", "out", *flags]) == 0
        return bool(calls)

    return run


@pytest.fixture
def runs_llvm(monkeypatch):
    calls = calls_of(monkeypatch, llvm_client, "ask")

    def run(make):
        calls.clear()
        make()
        return bool(calls)

    return run


def test_each_input_is_in_the_key(compiles):
    shutil.copy("k.mlir", "other.mlir")
    choices = [[], ["--target=gfx942"], ["--target=gfx942:xnack-"], ["--no-optimize"]]
    choices += [["--emit=llvm"], ["--emit=mlir"], ["--line-tables"]]
    outputs = [compiles(*flags) and Path("out").read_bytes() for flags in choices]
    assert all(outputs)
    assert [compiles(*flags) or Path("out").read_bytes() for flags in choices] == outputs
    assert compiles("--line-tables", name="other.mlir")
    assert "other.mlir" in Path("out").read_text()
    Path("k.mlir").write_text(PLAIN.replace("@k", "@renamed"))
    assert compiles()
    assert "renamed" in Path("out").read_text()


def test_a_library_that_changes_or_is_replaced_is_noticed(compiles, monkeypatch):
    def provide(name, number):
        Path(name).write_text(f"define i32 @__nv_mine() {{ ret i32 {number} }}")
        monkeypatch.setenv("XGPU_LIBDEVICE", name)

    Path("k.mlir").write_text(CALLS_LIBRARY)
    for name, number in (("one.ll", 111), ("one.ll", 2222), ("two.ll", 333)):
        provide(name, number)
        assert (compiles(), compiles()) == (True, False)
        assert f" {number};" in Path("out").read_text()
    Path("two.ll").unlink()
    assert main(["compile", "k.mlir", "--target", "sm_90"]) == 1


@pytest.mark.skipif(toolchain.PTXAS.find() is None, reason="needs ptxas")
def test_a_cubin_depends_on_the_tools_of_its_cached_ptx(compiles, monkeypatch):
    Path("k.mlir").write_text(CALLS_LIBRARY)
    monkeypatch.setenv("XGPU_LIBDEVICE", "library.ll")
    cubins = []
    for number in (1, 22):
        Path("library.ll").write_text(f"define i32 @__nv_mine() {{ ret i32 {number} }}")
        assert (compiles(), compiles("--emit=bin"), compiles("--emit=bin")) == (True, True, False)
        cubins.append(Path("out").read_bytes())
    assert cubins[0] != cubins[1]


def test_an_edit_of_xgpu_is_noticed(tmp_path):
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(xgpu.__file__).parent, tmp_path / "xgpu", ignore=ignore)
    script = "from xgpu.compiler import cache; print(cache._SOFTWARE)"
    first, second = (subprocess.check_output([sys.executable, "-c", script]) for _ in range(2))
    with open("xgpu/dialects/gpu/indices.py", "a") as file:
        file.write("\n")
    assert first == second != subprocess.check_output([sys.executable, "-c", script])


def test_other_software_has_entries_of_its_own(compiles, monkeypatch):
    assert all(any(name in each for each in cache._software()) for name in ("xdsl", "llvmlite"))
    assert compiles()
    monkeypatch.setattr(cache, "_SOFTWARE", b"other")
    assert compiles()


def test_a_warning_is_given_every_time(compiles, capsys):
    Path("k.mlir").write_text(PLAIN.replace("memref<4xf32>,", "memref<4xf32> {llvm.noalias},"))
    for _ in range(2):
        assert compiles("--no-optimize")
        assert capsys.readouterr().err.count("warning: 'llvm.noalias' is dropped") == 1


def test_a_warning_of_llvm_is_given_every_time():
    text = """
    define internal void @f() noinline "dontcall-warn"="careful" { fence seq_cst ret void }
    define ptx_kernel void @k() { call void @f() ret void }
    """
    for _ in range(2):
        code = CachedCode(text, find_chip("sm_90"), CodegenOptions(), use_cache=True)
        with pytest.warns(xgpu.CompileWarning, match="careful"):
            assert ".entry k" in code.assembly


def test_a_cache_that_is_off_damaged_or_unwritable_only_costs_time(compiles, monkeypatch):
    assert compiles()
    expected = Path("out").read_bytes()
    for path in Path("cache").iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert (compiles(), compiles()) == (True, False)
    assert Path("out").read_bytes() == expected
    for variable, value in (("XGPU_CACHE_MIB", "0"), ("XGPU_CACHE_DIR", "k.mlir/cache")):
        with monkeypatch.context() as patch:
            patch.setenv(variable, value)
            assert (compiles(), compiles()) == (True, True)
        assert Path("out").read_bytes() == expected


def test_a_hit_imports_no_compiler():
    Path("k.mlir").write_text(CALLS_LIBRARY)
    Path("library.ll").write_text("define i32 @__nv_mine() { ret i32 1 }")
    script = """
import sys
from xgpu.tools.main import main
assert main(["compile", "k.mlir", "--target", "sm_90", "-o", "out"]) == 0
heavy = "xdsl llvmlite numpy cuda.pathfinder importlib.metadata subprocess tempfile shutil"
print(*(name for name in heavy.split() if name in sys.modules))
"""
    environment = os.environ | {"XGPU_LIBDEVICE": "library.ll"}
    run = [sys.executable, "-c", script]
    miss, hit = (subprocess.check_output(run, env=environment).split() for _ in range(2))
    assert b"xdsl" in miss
    assert hit == []


def test_the_api_skips_llvm_for_ir_that_it_has_seen(runs_llvm):
    assert runs_llvm(lambda: xgpu.compile(PLAIN, "sm_90").assembly)
    assert not runs_llvm(lambda: xgpu.compile(f"// moved\n{PLAIN}", "sm_90").assembly)
    assert runs_llvm(lambda: xgpu.compile(PLAIN, "sm_80").assembly)
    assert runs_llvm(lambda: xgpu.compile(PLAIN.replace("@k", "@j"), "sm_90").assembly)


def test_a_users_pass_or_pattern_keeps_the_cache_out(runs_llvm):
    @dataclass(frozen=True)
    class Mine(xgpu.Pass):
        name = "mine"

        def run(self, root): ...

    stock = xgpu.pipeline("sm_90")
    assert runs_llvm(lambda: xgpu.compile(PLAIN, "sm_90").assembly)
    for own in (
        stock.insert_after("outline", Mine()),
        stock.with_patterns("lower", xgpu.RuleSet()),
    ):
        assert runs_llvm(lambda own=own: xgpu.compile(PLAIN, "sm_90", pipeline=own).assembly)


def test_a_file_that_the_target_links_keeps_the_cache_out(compiles):
    target = '@m [#nvvm.target<chip = "sm_90", link = ["mine.ll"]>]'
    Path("k.mlir").write_text(CALLS_LIBRARY.replace("@m", target, 1).replace("__nv_", ""))
    for number in (111, 2222):
        Path("mine.ll").write_text(f"define i32 @mine() {{ ret i32 {number} }}")
        assert compiles()
        assert f" {number};" in Path("out").read_text()


def test_the_doctor_shows_the_cache(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("XGPU_CACHE_MIB", "7")
    assert main(["doctor"]) == 0
    assert f"{tmp_path / 'cache'} (0.0 of 7 MiB)" in capsys.readouterr().out
