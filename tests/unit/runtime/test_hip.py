"""The HIP device. Each test starts a process, as the bindings keep the library that they load."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from runtime.hip_stand_in import HEADERS

from xgpu.backend.toolchain import LLD, OCKL

needs_bindings = pytest.mark.skipif(not find_spec("rocm"), reason="hip-python is not installed")


@needs_bindings
@pytest.mark.skipif(HEADERS is None, reason="HIP's headers are not installed")
@pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
@pytest.mark.skipif(not (LLD.find() and OCKL.find()), reason="needs lld and ROCm's bitcode")
def test_on_the_stand_in(request):
    tests = Path(__file__).with_name("on_hip.py")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", tests]
    done = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def error_of_a_run(source, preparation):
    script = f"""import os, sys
from xgpu.tools.main import main
{preparation}
main(["run", {str(source)!r}, "--target", "gfx942", "--entry", "count", "--args", "true",
      "--device", "hip"])"""
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr


def test_without_the_bindings_the_error_names_the_extra(source):
    assert "pip install 'xgpu[hip]'" in error_of_a_run(source, "sys.modules['rocm'] = None")


@needs_bindings
def test_without_rocm_the_error_says_what_to_install(source, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/libamdhip64.so").touch()
    error = error_of_a_run(source, f"os.environ['ROCM_PATH'] = {str(tmp_path)!r}")
    assert "cannot load HIP's runtime" in error
    assert "install ROCm 6.3 or later" in error
