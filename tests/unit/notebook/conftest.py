import sys

import pytest

SCALE = """\
func.func @scale(%x: memref<64xf32>) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %three = arith.constant 3.0 : f32
    %v = memref.load %x[%tx] : memref<64xf32>
    %r = arith.mulf %v, %three : f32
    memref.store %r, %x[%tx] : memref<64xf32>
    gpu.terminator
  }
  return
}
"""


@pytest.fixture
def scale():
    return SCALE


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """IPython with the extension loaded. `run` gives a cell's result, and what it displayed."""
    pytest.importorskip("IPython")
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.capture import capture_output
    from traitlets.config import Config

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.chdir(tmp_path)
    main = sys.modules["__main__"]
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_formatter.active_types = ["text/plain", "text/html"]

    def run(cell, *, fails=False):
        with capture_output() as captured:
            result = shell.run_cell(cell, store_history=True)
        assert result.success != fails, captured.stdout
        return captured

    shell.run = run
    shell.user_ns["SCALE"] = SCALE
    run("%load_ext xgpu\nimport xgpu")
    yield shell
    InteractiveShell.clear_instance()
    sys.modules["__main__"] = main
