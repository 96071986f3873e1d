"""NVIDIA's driver and its GPUs, through `cuda-bindings`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from xgpu.support.errors import Error
from xgpu.targets import NVIDIA, Chip

if TYPE_CHECKING:
    from xgpu.runtime.streams import Streams

_LOSES_THE_CONTEXT = re.compile(
    "ILLEGAL_(ADDRESS|INSTRUCTION)|MISALIGNED|ASSERT|LAUNCH_(FAILED|TIMEOUT)"
    "|INVALID_(PC|ADDRESS_SPACE)|HARDWARE_STACK"
)


@cache
def _load_driver() -> Any:
    """The initialised bindings, or the reason that there are none."""
    try:
        driver = import_module("cuda.bindings.driver")
    except ImportError:
        return Error("the package cuda-bindings is not installed", hint="pip install 'xgpu[cuda]'")
    try:
        (status,) = driver.cuInit(0)
    except (RuntimeError, OSError):
        return Error("no NVIDIA driver is installed", hint="use the simulator, device 'sim'")
    if status:
        return Error(
            f"the NVIDIA driver finds no usable GPU: {status.name}",
            hint="use the simulator, device 'sim'",
        )
    return driver


def _driver() -> Any:
    if isinstance(driver := _load_driver(), Error):
        raise Error(driver.message, hint=driver.hint)
    return driver


class Gpu:
    """One GPU's primary context, which PyTorch and CuPy use too."""

    def __init__(self, number: int) -> None:
        self.driver, self.number = _driver(), number
        device = self.call("cuDeviceGet", number)
        self.major, self.minor = (
            self.call("cuDeviceGetAttribute", getattr(self.driver.CUdevice_attribute, name), device)
            for name in (
                "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR",
                "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR",
            )
        )
        self.chip = f"sm_{self.major}{self.minor}"
        self.context = self.call("cuDevicePrimaryCtxRetain", device)

    def call(self, function: str, *arguments: Any) -> Any:
        status, *results = getattr(self.driver, function)(*arguments)
        if status:
            raise self.failure(function, status)
        return results[0] if results else None

    def failure(self, function: str, status: Any) -> Error:
        _, text = self.driver.cuGetErrorString(status)
        hint = None
        if _LOSES_THE_CONTEXT.search(status.name):
            hint = "CUDA is unusable until Python restarts; look for the fault with check=True"
        elif "LAUNCH_OUT_OF_RESOURCES" in status.name:
            hint = "the kernel has too many registers for this block; state its known_block_size"
        return Error(f"{function} failed with {status.name}: {(text or b'').decode()}", hint=hint)

    def __enter__(self) -> None:
        (status,) = self.driver.cuCtxPushCurrent(self.context)
        if status:
            raise self.failure("cuCtxPushCurrent", status)

    def __exit__(self, *_: object) -> None:
        self.driver.cuCtxPopCurrent()

    def order(self, earlier: Sequence[int], later: Sequence[int]) -> None:
        """Make the streams in `later` wait for the work that is now on those in `earlier`."""
        driver = self.driver
        for stream in earlier if later else ():
            event = self.call("cuEventCreate", driver.CUevent_flags.CU_EVENT_DISABLE_TIMING.value)
            try:
                self.call("cuEventRecord", event, driver.CUstream(stream))
                for waiting in later:
                    self.call("cuStreamWaitEvent", driver.CUstream(waiting), event, 0)
            finally:
                driver.cuEventDestroy(event)

    def ordered(self, start: Callable[[], None], streams: Streams) -> Callable[[], None]:
        """`start`, with the waits that `streams` asks for around it."""

        def start_in_order() -> None:
            with self:
                self.order(streams.earlier, [streams.launch])
                start()
                self.order([streams.launch], streams.later)
                if streams.is_awaited:
                    self.call("cuStreamSynchronize", self.driver.CUstream(streams.launch))

        return start_in_order if streams.earlier or streams.is_awaited else start

    def runs(self, chip: Chip) -> bool:
        """Whether code for `chip` runs here, if need be after the driver has compiled its PTX."""
        if chip.vendor != NVIDIA:
            return False
        own, wanted = (self.major, self.minor), divmod(chip.sm, 10)
        if chip.sm_suffix == "a":
            return own == wanted
        return own >= wanted and (not chip.sm_suffix or self.major == wanted[0])


find_gpu = cache(Gpu)


def current_gpu() -> Gpu:
    """The GPU that this thread works with already, or the first."""
    status, device = _driver().cuCtxGetDevice()
    return find_gpu(0 if status else int(device))


def gpu_holding(address: int | None) -> int:
    """Its number. An empty array may have no address."""
    with (gpu := current_gpu()):
        if not address:
            return gpu.number
        ordinal = gpu.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
        try:
            return int(gpu.call("cuPointerGetAttribute", ordinal, address))
        except Error as error:
            raise Error(f"is not memory that CUDA knows: {error.message}") from None
