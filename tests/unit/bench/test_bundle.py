"""The offline bundle, rehearsed by a Python that has only what the bundle asks for."""

import subprocess
import sys
import venv
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

import pytest

import xgpu
from benchmarks import peers
from benchmarks.bundle.__main__ import write_bundle
from benchmarks.kernels.workloads import WORKLOADS
from benchmarks.launches import Build, Case
from benchmarks.programs import Gap, find_program


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    pytest.importorskip("cuda.bindings.driver", reason="cuda-bindings is not installed")
    try:
        find_program("mlir-opt"), find_program("nvcc")
    except Gap as gap:
        pytest.skip(str(gap))
    if find_spec("pip") is None:
        pytest.skip("needs pip")
    write_bundle(folder := tmp_path_factory.mktemp("bundle"), ["sm_90"])
    return folder


def python_with(folder, *packages):
    venv.create(folder, symlinks=True)
    (site,) = folder.glob("lib/*/site-packages")
    for file in (each for name in packages for each in distribution(name).files):
        if ".." not in file.parts and file.suffix != ".pyc":
            (site / file).parent.mkdir(parents=True, exist_ok=True)
            (site / file).symlink_to(file.locate())
    return folder / "bin" / Path(sys.executable).name


def run(python, bundle, *flags):
    command = [python, "-I", bundle / "run.py", *flags]
    return subprocess.run(command, capture_output=True, text=True, env={"PATH": "/usr/bin:/bin"})


def test_it_is_small_and_has_every_peer(bundle, monkeypatch):
    assert sum(file.stat().st_size for file in bundle.rglob("*")) < 40 * 2**20
    assert all(wheel.name.endswith("-none-any.whl") for wheel in (bundle / "wheels").iterdir())

    def missing(*_, **__):
        raise Gap("not here")

    for maker in ("_mlir_build", "_nvcc_build"):
        monkeypatch.setattr(peers, maker, missing)
    for name in WORKLOADS:
        builds = peers.peer_builds(Case(name), "sm_90", bundle / "peers.json").values()
        assert list(map(type, builds)) == [Build] * 3


def test_a_rehearsal(bundle, tmp_path):
    python = python_with(tmp_path / "python", "numpy", "llvmlite", "cuda-bindings")
    flags = ["--rehearse", "--only", "saxpy", "-k", "votes or printf", "--results", tmp_path]
    done = run(python, bundle, *flags)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "2 passed" in (tmp_path / "tests.md").read_text()
    (row,) = (line for line in done.stdout.splitlines() if line.startswith("- saxpy"))
    assert row.endswith("xgpu 1.00; xgpu, tuned 1.00")
    assert row in (tmp_path / "kernels.md").read_text()
    assert "| xgpu    | 1.00 |" in (tmp_path / "matmul.md").read_text()

    failed = run(python, bundle, "--rehearse", "--only", "nothing", "-k", "no_such_test")
    assert failed.returncode == 1
    assert "FAILED: tests, matmul, kernels, launch" in failed.stdout


def test_it_names_what_python_lacks(bundle, tmp_path):
    done = run(python_with(tmp_path, "numpy"), bundle)
    assert (done.returncode, done.stderr) == (
        1,
        "error: this Python lacks llvmlite, cuda-bindings\n",
    )


def test_another_folder_is_not_replaced(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(xgpu.Error, match="is not a bundle"):
        write_bundle(tmp_path, ["sm_90"])
    assert (tmp_path / "notes").read_text() == "mine"
