"""
Runs the manual. In each page, in order, and in a copy of the repository's examples:
```python blocks share one namespace, and each `$ ` line of a ```console block goes to a shell.
Lines below a command must be in its output, in order; `...` stands for any text.
An example that fails for want of a vendor's tool is skipped, and the rest of its page still runs.
"""

import os
import re
import shutil
import subprocess
import sys
import traceback
from functools import partial
from pathlib import Path

import pytest

from xgpu.backend import toolchain

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.M | re.S)


def run_command(command, expected):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    run = subprocess.run(command, shell=True, env=os.environ | {"PATH": path}, **options)
    shows_failure = any("error:" in line for line in expected)
    assert (run.returncode != 0) == shows_failure, f"{command}\n{run.stdout}"
    rest = " ".join(run.stdout.split())
    for part in (part for line in expected for part in line.split("...")):
        wanted = " ".join(part.split())
        assert wanted in rest, f"{command}\n{run.stdout}"
        rest = rest.partition(wanted)[2] if wanted else rest


def examples_of(text):
    """The name of each example in a page, and a function that runs it."""
    namespace = {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        language, body = block.groups()
        if language == "python":
            line = text.count("\n", 0, block.start()) + 1
            # As in a notebook, the source of what a block defines can be found.
            (file := Path(f"block_{line}.py").absolute()).write_text(body)
            code = compile(body, str(file), "exec", dont_inherit=True)
            yield f"the block at line {line}", partial(exec, code, namespace)
        else:
            for entry in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.M)[1:]:
                command, *expected = entry.splitlines()
                yield f"`{command}`", partial(run_command, command, expected)


def run_examples(text):
    """Returns a reason for each example that was skipped."""
    missing = {t.name: f"cannot find {t.name}," for t in toolchain.TOOLS if t.find() is None}
    missing |= {"clang-22": "clang-22: not found", "Triton": "No module named 'triton'"}
    skipped = []
    for name, run in examples_of(text):
        try:
            run()
        except Exception:
            failure = traceback.format_exc()
            if not (needed := [tool for tool, sign in missing.items() if sign in failure]):
                raise
            skipped.append(f"{name} needs {' and '.join(needed)}")
    return skipped


@pytest.fixture
def _in_a_copy(tmp_path, monkeypatch):
    for folder in ("examples", "benchmarks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("_in_a_copy")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda p: p.name
)
def test_examples_run(page):
    if skipped := run_examples(page.read_text()):
        pytest.skip(f"in {page.name}, {'; '.join(skipped)}. Its other examples pass")


@pytest.mark.usefixtures("_in_a_copy")
def test_a_missing_tool_skips_only_the_example_that_needs_it(monkeypatch):
    monkeypatch.setenv("XGPU_LLD", "absent")
    command = "xgpu compile examples/saxpy.mlir --target gfx942 --emit bin -o saxpy.hsaco"
    page = f"```console\n$ {command}\n$ echo one\none\n```\n"
    assert run_examples(page) == [f"`{command}` needs ld.lld"]
    with pytest.raises(AssertionError, match="echo two"):
        run_examples(page.replace("echo one", "echo two"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), flags=re.M)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
