"""Which stream each call of the driver goes to, for arrays of each kind."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from runtime.drivers import OnGpu, SimulatingDriver, WithInterface, bindings

import xgpu


@pytest.fixture
def driver(monkeypatch):
    yield from SimulatingDriver().installed(monkeypatch)


@pytest.fixture
def triple(source, driver):
    """Launches twice, so that the second is a replay, and gives the work of that one."""
    kernel = xgpu.compile(source, "sm_90", infer=False).kernels["triple"]

    def launch(make_source, make_target, **options):
        x, y = np.ones((2, 4), np.float32), np.zeros((4, 2), np.float32)
        arrays, works = (make_source(x), make_target(y.T)), []
        for _ in range(2):
            driver.calls.clear()
            kernel.launch(2, 4, *arrays, **options)
            works.append(work(driver))
        assert (y == 3).all()
        assert works[0] == works[1]
        return works[1]

    return launch


def work(driver):
    places = {"LaunchKernel": -3, "EventRecord": 1, "StreamWaitEvent": 0, "StreamSynchronize": 0}
    places["MemcpyAsync"] = -1
    calls = ((name[2:], rest) for name, *rest in driver.calls if name[2:] in places)
    return [(name, int(rest[places[name]])) for name, rest in calls]


def on_stream(stream):
    return lambda array: WithInterface(array, stream=stream)


def waits(waiting, stream):
    return [("EventRecord", stream), ("StreamWaitEvent", waiting)]


def test_the_arrays_stream_is_used(triple):
    assert triple(on_stream(40), on_stream(40)) == [("LaunchKernel", 40)]
    assert triple(on_stream(1), on_stream(1)) == [("LaunchKernel", 0)]


def test_a_second_stream_is_ordered_on_both_sides(triple):
    expected = [*waits(40, 50), ("LaunchKernel", 40), *waits(50, 40)]
    assert triple(on_stream(40), on_stream(50)) == expected


@pytest.mark.parametrize("kind", [OnGpu, WithInterface])
def test_a_launch_is_awaited_if_a_library_does_not_tell_its_stream(triple, kind):
    assert triple(kind, kind) == [("LaunchKernel", 0), ("StreamSynchronize", 0)]
    assert triple(kind, on_stream(40)) == [("LaunchKernel", 40), ("StreamSynchronize", 40)]


@pytest.mark.parametrize(
    "stream",
    [
        60,
        bindings.CUstream(60),
        SimpleNamespace(__cuda_stream__=lambda: (0, 60)),
        SimpleNamespace(cuda_stream=60),
        SimpleNamespace(ptr=60),
    ],
    ids=["handle", "bindings", "protocol", "torch", "cupy"],
)
def test_a_chosen_stream_waits_for_the_arrays_and_nothing_waits_for_it(triple, stream):
    exported = []
    got = triple(on_stream(40), lambda a: exported.append(OnGpu(a)) or exported[0], stream=stream)
    assert got == [*waits(60, 40), ("LaunchKernel", 60)]
    assert set(exported[0].waiting) == {60}


def test_copies_of_numpy_arrays_go_to_the_same_stream(triple):
    assert {stream for _, stream in triple(on_stream(40), lambda array: array)} == {40}


def test_a_tensor_uses_the_current_stream_of_pytorch(triple, monkeypatch):
    class Tensor(OnGpu):
        dtype, is_cuda, requires_grad = "float32", True, False
        shape = property(lambda self: self.array.shape)
        get_device = is_conj = staticmethod(int)

        def data_ptr(self):
            return self.array.ctypes.data

        def stride(self):
            return self.array.strides

    current = SimpleNamespace(cuda_stream=0)
    torch = SimpleNamespace(Tensor=Tensor, cuda=SimpleNamespace(current_stream=lambda _: current))
    monkeypatch.setitem(sys.modules, "torch", torch)
    for current.cuda_stream in (0, 70):
        assert triple(Tensor, Tensor) == [("LaunchKernel", current.cuda_stream)]


@pytest.mark.parametrize(
    ("make", "options", "words"),
    [
        (OnGpu, {"stream": "main"}, "takes a stream or its handle"),
        (OnGpu, {"stream": -1}, "takes a stream or its handle"),
        (np.asarray, {"stream": 0, "device": "sim"}, "simulator has no streams"),
        (lambda a: WithInterface(a, data=(a.ctypes.data, True)), {}, "#0 .* is read-only"),
        (lambda a: WithInterface(a, typestr="<f8"), {}, "#0 .* must have dtype float32"),
        (lambda a: WithInterface(a, shape=None), {}, "#0 .* has a malformed"),
    ],
)
def test_refusals(triple, make, options, words):
    with pytest.raises(xgpu.Error, match=words):
        triple(make, make, **options)
