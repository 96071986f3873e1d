import argparse

import numpy as np
import pytest

import xgpu
from xgpu.tools import run

WIDTH = """
func.func @width(%out: memref<2xindex>) {
  %one = arith.constant 1 : index
  gpu.launch blocks(%a, %b, %c) in (%d = %one, %e = %one, %f = %one)
             threads(%g, %h, %i) in (%j = %one, %k = %one, %l = %one) {
    %size = gpu.subgroup_size : index
    memref.store %size, %out[%j] : memref<2xindex>
    gpu.terminator
  }
  return
}
"""


def xgpu_run(*words):
    run.add_arguments(parser := argparse.ArgumentParser())
    return run.run(parser.parse_args([*map(str, words), "--device", "sim"]))


def test_arrays_are_saved_back_only_on_request(source, tmp_path, capsys):
    np.save(array := tmp_path / "a b.npy", np.zeros(4, np.int32))
    command = (source, "--entry", "poke_and_read", "--args", array, 1)
    assert xgpu_run(*command) == 0
    assert capsys.readouterr().out == "7\n"
    assert not np.load(array).any()
    xgpu_run(*command, "--save", "--results", tmp_path / "results.npz")
    assert np.load(array).tolist() == [0, 7, 0, 0]
    assert np.load(tmp_path / "results.npz")["arr_0"] == 7


def test_two_targets_show_their_first_difference(tmp_path):
    (source := tmp_path / "width.mlir").write_text(WIDTH)
    np.save(array := tmp_path / "out.npy", np.zeros(2, np.int64))
    with pytest.raises(
        xgpu.Error, match=r"argument #0, element \[1\].*\n  sm_90: 32\n  gfx942: 64"
    ):
        xgpu_run(source, "--target", "sm_90", "--target", "gfx942", "--args", array)


@pytest.mark.parametrize(
    ("word", "message"),
    [("absent.npy", "cannot read"), ("empty.npy", "as a NumPy array"), ("x", "neither a number")],
)
def test_bad_arguments(source, tmp_path, word, message):
    (tmp_path / "empty.npy").touch()
    with pytest.raises(xgpu.Error, match=message):
        xgpu_run(source, "--args", tmp_path / word)
