from contextlib import closing

import pytest

import xgpu
from xgpu.devices.cuda import Cuda
from xgpu.support.worker import Worker


@pytest.fixture(scope="session")
def chip():
    """That of this machine's GPU. A test that asks for it is marked `gpu`."""
    try:
        return Cuda.find().chip
    except xgpu.Error as error:
        pytest.skip(f"needs a GPU: {error.message}")


@pytest.fixture(params=["sim", "mock", pytest.param("gpu", marks=pytest.mark.gpu)])
def place(request, monkeypatch):
    """A chip and a device: the simulator, CUDA on the mock driver, and CUDA on the GPU."""
    if request.param == "mock":
        from runtime.drivers import SimulatingDriver

        for _ in SimulatingDriver().installed(monkeypatch):
            yield "sm_90", "cuda"
    else:
        yield (
            ("sm_90", "sim")
            if request.param == "sim"
            else (request.getfixturevalue("chip"), "cuda")
        )


def pytest_itemcollected(item):
    if "chip" in item.fixturenames:
        item.add_marker("gpu")


@pytest.fixture(scope="session")
def apart(chip):
    """Calls a function in another process, where a fault or a hang leaves later tests their GPU."""

    def call(function, *arguments):
        try:
            return worker.call(f"{function.__module__}:{function.__name__}", *arguments, timeout=60)
        except BaseException:
            worker.close()
            raise

    with closing(Worker("the GPU's process")) as worker:
        yield call
