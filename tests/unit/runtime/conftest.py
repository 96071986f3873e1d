from pathlib import Path

import pytest

import xgpu


@pytest.fixture(scope="session")
def source():
    return Path(__file__).with_name("program.mlir")


@pytest.fixture(scope="session")
def program(source):
    return xgpu.compile(source, "sm_90", infer=False)
