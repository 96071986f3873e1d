import subprocess
import sys

import pytest

from xgpu.backend import toolchain
from xgpu.support.errors import Error


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("tool", toolchain.TOOLS, ids=lambda tool: tool.name)
def test_a_missing_tool_says_what_to_install(tool, monkeypatch, tmp_path):
    monkeypatch.setenv(tool.variable, str(tmp_path / "nothing"))
    assert (tool.find(), tool.version()) == (None, None)
    with pytest.raises(Error, match=f"cannot find {tool.name}.*\nhint: {tool.variable}.*install"):
        tool.require()


def test_the_variable_beats_the_toolkit_which_beats_the_search(monkeypatch, tmp_path):
    named = program(tmp_path / "my linker", "echo 'AMD LLD 19.1.2 (compatible)'")
    given, installed = (program(tmp_path / root / "llvm/bin/ld.lld", "") for root in "ab")
    monkeypatch.delenv("XGPU_LLD", raising=False)
    monkeypatch.setenv("ROCM_PATH", str(tmp_path / "b"))
    assert toolchain.LLD.find() == installed
    assert toolchain.LLD.find(str(tmp_path / "a")) == given
    monkeypatch.setenv("XGPU_LLD", str(named))
    assert toolchain.LLD.find(str(tmp_path / "a")) == named
    assert toolchain.LLD.version() == "19.1.2"


def test_a_failure_carries_the_tools_message(monkeypatch, tmp_path):
    monkeypatch.setenv("XGPU_PTXAS", str(program(tmp_path / "ptxas", "echo bad $1 >&2; exit 3")))
    with pytest.raises(Error, match="ptxas failed: bad input"):
        toolchain.PTXAS.run(["input"], tmp_path)


def test_the_search_stamp_follows_the_tools_file(monkeypatch, tmp_path):
    (library := tmp_path / "ocml.bc").write_bytes(b"one")
    monkeypatch.setenv("XGPU_OCML", str(library))
    own, other = toolchain.OCML.search_stamp(), toolchain.PTXAS.search_stamp()
    version = toolchain.OCML.version()
    library.write_bytes(b"another")
    assert toolchain.OCML.search_stamp() != own
    assert toolchain.PTXAS.search_stamp() == other
    assert toolchain.OCML.version() != version


def test_heavy_imports_stay_where_they_are_needed():
    script = """
import sys
from xgpu.backend import codegen, toolchain
from xgpu.targets import find_chip
toolchain.PTXAS.search_stamp()
codegen.MachineCode("", find_chip("sm_90")).assembly
print(sorted({"xdsl", "llvmlite"} & set(sys.modules)))
print(codegen.llvm_worker(()).call("builtins:eval", "'xdsl' in __import__('sys').modules"))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\nFalse\n"
