"""The code that CUDA and HIP share. HIP has the functions of CUDA's driver, under other names."""

import ctypes
import os
import sys
import tempfile
import threading
from abc import abstractmethod
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

from typing_extensions import override

from xgpu.backend.codegen import MachineCode
from xgpu.backend.resources import Needs
from xgpu.simulator.image import DYNAMIC_STACK_BYTES
from xgpu.support.errors import Error

from .base import Device
from .launches import Launch, ProgramCode, Start

# Flags that have one value in both.
_ATTACH_GLOBAL, _REGISTER_MAPPED, _EVENT_WITHOUT_TIMING = 1, 2, 2

_ALONE = threading.Lock()
"""Held by a launch that changes what the whole process shares: the stack limit, or C's output."""


class _Module(NamedTuple):
    handle: Any
    needs: Callable[[str], Needs]
    """Takes the name of a kernel."""


class Gpu(Device):
    has_streams = True

    current: Callable[[], tuple[Any, Any]]
    """The driver's function that gives `handle` while this device is the current one."""
    handle: Any
    stack_limit: Any
    """The driver's constant for `cuCtxGetLimit`."""
    local_size: Any
    """The driver's constant for `cuFuncGetAttribute`."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.driver = self.require_driver()
        self._registered: dict[int, int] = {}
        """The end of each range of host memory, by its start."""

    @classmethod
    def require_driver(cls) -> Any:
        if isinstance(driver := cls.load_driver(), Error):
            raise Error(driver.message, hint=driver.hint)
        return driver

    @staticmethod
    @cache
    @abstractmethod
    def load_driver() -> Any:
        """The initialised bindings, or the `Error` that says why there are none."""

    @abstractmethod
    def failure(self, function: str, status: Any) -> Error: ...

    @abstractmethod
    def load_code(self, code: MachineCode) -> Any:
        """The driver's handle of the module."""

    @abstractmethod
    def needs(self, assembly: str, kernel: str) -> Needs: ...

    @abstractmethod
    def launcher(self, function: Any, launch: Launch) -> partial[Any]:
        """The driver's function for `launch`, with all but its last two arguments."""

    def queue_copy(self, destination: int, source: int, size: int, stream: int) -> None:
        self.call("cuMemcpyAsync", destination, source, size, stream)

    def call(self, function: str, *arguments: Any) -> Any:
        """Call a function of the driver, and give its result."""
        status, *results = getattr(self.driver, function)(*arguments)
        if status:
            raise self.failure(function, status)
        return results[0] if results else None

    @override
    def load(self, code: ProgramCode, key: int) -> _Module:
        own = code.machine_code(key)
        return _Module(self.load_code(own), cache(partial(self.needs, own.assembly)))

    @override
    def unload(self, module: _Module) -> None:
        self._release("cuModuleUnload", module.handle)

    @override
    def prepare(self, module: _Module, launch: Launch) -> Start:
        function = self.call("cuModuleGetFunction", module.handle, launch.plan.name.encode())
        queue, parameters = self.launcher(function, launch), launch.parameters
        prints, grows_stack = module.needs(launch.plan.name)
        current, own = self.current, self.handle

        def start() -> None:
            # Asking is cheaper than entering, and most threads have the device already.
            if current()[1] == own:
                (status,) = queue(parameters.address, 0)
            else:
                with self:
                    (status,) = queue(parameters.address, 0)
            if status:
                raise self.failure(queue.func.__name__, status)

        def start_alone() -> None:
            with _ALONE, self, ExitStack() as changes:
                if prints:
                    changes.enter_context(_c_output_to(launch.write))
                if grows_stack:
                    changes.enter_context(self._larger_stack(function))
                start()
                self.synchronize(launch.stream)

        return start_alone if prints or grows_stack else start

    @override
    def allocate(self, size: int, *, shared: bool) -> int:
        if shared:
            return int(self.call("cuMemAllocManaged", size, _ATTACH_GLOBAL))
        return int(self.call("cuMemAlloc", size))

    @override
    def free(self, address: int) -> None:
        self._release("cuMemFree", address)

    @override
    def register(self, address: int, size: int) -> int:
        self.call("cuMemHostRegister", address, size, _REGISTER_MAPPED)
        self._registered[address] = address + size
        return int(self.call("cuMemHostGetDevicePointer", address, 0))

    @override
    def unregister(self, address: int) -> None:
        self._release("cuMemHostUnregister", address)
        del self._registered[address]

    @override
    def copy(self, destination: int, source: int, size: int, stream: int) -> None:
        # A driver refuses a copy that is only partly in registered memory.
        ends = [end for each in self._registered.copy().items() for end in each]
        cuts = {end - start for end in ends for start in (destination, source)}
        for low, high in pairwise(sorted({0, size, *(cut for cut in cuts if 0 < cut < size)})):
            self.queue_copy(destination + low, source + low, high - low, stream)
        self.synchronize(stream)

    @override
    def order(self, earlier: Sequence[int], later: Sequence[int]) -> None:
        for stream in earlier if later else ():
            event = self.call("cuEventCreate", _EVENT_WITHOUT_TIMING)
            try:
                self.call("cuEventRecord", event, stream)
                for waiting in later:
                    self.call("cuStreamWaitEvent", waiting, event, 0)
            finally:
                with suppress(Error):
                    self.call("cuEventDestroy", event)

    @override
    def synchronize(self, stream: int) -> None:
        self.call("cuStreamSynchronize", stream)

    @override
    def synchronize_all(self) -> None:
        self.call("cuCtxSynchronize")

    def _release(self, function: str, resource: Any) -> None:
        # This fails only after a fault, and then must not hide the fault's own error.
        with suppress(Error):
            self.synchronize_all()
            self.call(function, resource)

    @contextmanager
    def _larger_stack(self, function: Any) -> Generator[None]:
        """
        Raise the stack limit for one launch, as far as the driver allows. It reserves the limit
        for every thread that the GPU can hold, which comes to gigabytes.
        """
        before = self.call("cuCtxGetLimit", self.stack_limit)
        size = self.call("cuFuncGetAttribute", self.local_size, function)
        size += DYNAMIC_STACK_BYTES
        while size > before and not self._grants_stack(size):
            size //= 2
        try:
            yield
        except Error as error:
            stack = f"the stack of {max(size, before)} bytes for each thread may have overflowed"
            error.hint = error.hint and f"{stack}. {error.hint}"
            raise
        finally:
            self._grants_stack(before)

    def _grants_stack(self, size: int) -> bool:
        try:
            self.call("cuCtxSetLimit", self.stack_limit, size)
        except Error:
            return False
        return True


@contextmanager
def _c_output_to(write: Callable[[bytes], None]) -> Generator[None]:
    """Capture C's `stdout`, to which the driver prints, and which a notebook does not show."""
    flush = partial(ctypes.CDLL(None).fflush, None)
    sys.stdout.flush()
    flush()
    with tempfile.TemporaryFile() as captured:
        original = os.dup(1)
        os.dup2(captured.fileno(), 1)
        try:
            yield
        finally:
            flush()
            os.dup2(original, 1)
            os.close(original)
            captured.seek(0)
            write(captured.read())
