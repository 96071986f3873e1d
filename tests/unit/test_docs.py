"""
Runs the manual. In each page, in order, and in a copy of the repository's examples:
```python blocks share one namespace, and each `$ ` line of a ```console block goes to a shell.
Lines below a command must be in its output, in order; `...` stands for any text.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from xgpu.backend import toolchain

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.M | re.S)


def run_commands(session):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for entry in re.split(r"^\$ ", session.replace("\\\n", ""), flags=re.M)[1:]:
        command, *expected = entry.splitlines()
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        run = subprocess.run(command, shell=True, env=os.environ | {"PATH": path}, **options)
        shows_failure = any("error:" in line for line in expected)
        assert (run.returncode != 0) == shows_failure, f"{command}\n{run.stdout}"
        rest = " ".join(run.stdout.split())
        for part in (part for line in expected for part in line.split("...")):
            wanted = " ".join(part.split())
            assert wanted in rest, f"{command}\n{run.stdout}"
            rest = rest.partition(wanted)[2] if wanted else rest


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    missing = [tool.name for tool in toolchain.TOOLS if tool.find() is None]
    if missing and page.name != "README.md":
        pytest.skip(f"the manual's examples may need {', '.join(missing)}")
    for folder in ("examples", "benchmarks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for number, (language, text) in enumerate(BLOCK.findall(page.read_text())):
        if language == "python":
            # As in a notebook, the source of what a block defines can be found.
            (block := tmp_path / f"block_{number}.py").write_text(text)
            exec(compile(text, str(block), "exec", dont_inherit=True), namespace)
        else:
            run_commands(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", prose):
        assert (page.parent / target).exists(), target
