import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[3] / "examples" / "notebooks"

# What each must display.
NOTEBOOKS = {
    "tour": ["xg-panes", "xg-added", "Program for sm_90", "did you mean"],
    "launch_bounds": ["known_block_size", "<svg"],
    "writing_a_pass": ["v_div_fixup_f32", "llvm.amdgcn.rcp", "CHECK-NEXT"],
    "hunting_a_race": ["race", "%doubled", "%mirror"],
    "a_missing_wait": ["nvvm.stmatrix", "nvgpu.tma.async.store", "wait_group"],
    "heat_equation": ["gpu.launch", "overlaps argument #0", "heat_kernel", "<svg"],
}


def execute(name, folder):
    """The HTML that the notebook displays."""
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)
    nbclient.NotebookClient(
        notebook, timeout=300, resources={"metadata": {"path": folder}}
    ).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    return "".join(output.get("data", {}).get("text/html", "") for output in outputs)


@pytest.fixture(autouse=True)
def _own_jupyter(tmp_path, monkeypatch):
    """With none of the user's settings, "python3" is the kernel of this interpreter."""
    for variable in "IPYTHONDIR", "JUPYTER_DATA_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME":
        monkeypatch.setenv(variable, str(tmp_path / "settings"))


def test_notebooks_are_stored_without_outputs():
    paths = list(FOLDER.glob("*.ipynb"))
    assert {path.stem for path in paths} == NOTEBOOKS.keys()
    for path in paths:
        assert not any(cell.get("outputs") for cell in json.loads(path.read_text())["cells"])


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_runs(name, tmp_path, monkeypatch):
    # They must not need it; and with it, the reports' own tests cover the figures.
    monkeypatch.setenv("XGPU_PTXAS", str(tmp_path / "absent"))
    # They write files, so they run in a copy of their place in the repository.
    (folder := tmp_path / "examples" / "notebooks").mkdir(parents=True)
    (tmp_path / "benchmarks").symlink_to(FOLDER.parents[1] / "benchmarks")
    html = execute(name, folder)
    assert [mark for mark in NOTEBOOKS[name] if mark not in html] == []
    assert ("ptxas" in html) == (name == "launch_bounds")


def test_marimo_displays_the_views(tmp_path):
    pytest.importorskip("marimo")
    page = tmp_path / "page.html"
    # marimo saves its outputs beside the notebook.
    notebook = shutil.copy(FOLDER / "marimo_tour.py", tmp_path)
    export = ["marimo", "export", "html", notebook, "-o", page]
    subprocess.run([sys.executable, "-m", *export], check=True, cwd=tmp_path)
    html = page.read_text(encoding="utf-8")
    assert html.count("tex2jax_ignore") >= 4
    assert "v_mul_f32" in html
