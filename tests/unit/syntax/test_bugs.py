"""A bug in an op's parser or verifier is not blamed on the input."""

import pytest

import xgpu
from xgpu.dialects import gpu

TEXT = "%0 = gpu.lane_id"


@pytest.mark.parametrize("method", ["parse", "verify_"])
@pytest.mark.parametrize("kind", [AttributeError, TypeError, KeyError, AssertionError])
def test_it_shows_as_what_it_is(method, kind, monkeypatch):
    def slip(*_):
        raise kind

    xgpu.parse(TEXT)
    monkeypatch.setattr(gpu.LaneIdOp, method, slip)
    with pytest.raises(kind):
        xgpu.parse(TEXT)


def test_a_verifier_that_trips_over_a_malformed_op_lets_that_op_be_reported():
    text = '"func.func"() <{sym_name = "f", function_type = 1}> ({ func.return }) : () -> ()'
    with pytest.raises(xgpu.Error, match=r"'func\.func' op 1 : i64 should be"):
        xgpu.parse(text)
