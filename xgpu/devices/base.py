"""The interface of a device."""

# ruff: noqa: B027, as a device overrides only what it has to do something for.

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Self

from xgpu.runtime.heap import Heap
from xgpu.runtime.tensor_maps import TensorMap
from xgpu.support.errors import Error
from xgpu.targets import Chip, Vendor

from .launches import Launch, ProgramCode, Start

_FOUND: dict[tuple[type, int], Any] = {}
"""The devices, by their class and their number."""


class Rows(NamedTuple):
    address: int
    pitch: int
    """The bytes from the start of one row to that of the next."""


class Device(ABC):
    """
    A GPU, or something that acts as one. All programs share it. Its methods are called inside
    `with device`; only a prepared launch is started outside.
    """

    name: ClassVar[str]
    """The name that `device=` takes."""
    title: ClassVar[str]
    """The name in messages."""
    vendor: ClassVar[Vendor | None] = None
    """The vendor whose code it runs, or `None` for all."""
    can_check: ClassVar[bool] = False
    is_optimized: ClassVar[bool] = False
    """Whether it simulates the very code that a GPU would get, to which a check adds nothing."""
    has_streams: ClassVar[bool] = False
    dlpack_types: ClassVar[tuple[int, ...]] = ()
    """The `DLDeviceType`s of the arrays that it uses in place."""
    in_child_process: ClassVar[bool] = False
    """Whether its kernels run on the CPU, where they must not be able to crash the caller."""
    fill_sizes: ClassVar[tuple[int, ...]] = (1, 2, 4, 8)
    """The sizes of the patterns that `fill` takes."""

    chip: str
    """The target to compile for, if the user names none."""

    def __init__(self, number: int) -> None:
        """Raises an `Error` that says what to install, if the machine lacks the device."""
        self.number = number
        self.heap = Heap()
        """Where host code allocates."""

    @classmethod
    def find(cls, number: int | None = None) -> Self:
        """The device with this number, by default the thread's current one."""
        key = (cls, cls.current_number() if number is None else number)
        return _FOUND.get(key) or _FOUND.setdefault(key, cls(key[1]))

    @staticmethod
    def synchronize_found() -> None:
        """Wait for the work on every device that has been used."""
        for device in list(_FOUND.values()):
            with device:
                device.synchronize_all()

    @classmethod
    def current_number(cls) -> int:
        return 0

    def number_holding(self, address: int) -> int:
        """The number of the device of this kind whose memory holds `address`."""
        return self.number

    def runs(self, chip: Chip) -> bool:
        """Whether code for `chip`, which is of the right vendor, runs here."""
        return True

    def __enter__(self) -> None:
        """Make this the thread's current device."""

    def __exit__(self, *_: object) -> None:
        """Put back the device that was current."""

    @abstractmethod
    def load(self, code: ProgramCode, key: int) -> Any:
        """Load a module of `code`, and give what `prepare` and `unload` need of it."""

    def unload(self, module: Any) -> None:
        """Release a module whose program has gone."""

    @abstractmethod
    def prepare(self, module: Any, launch: Launch) -> Start:
        """A function that starts `launch`, with the parameters as they are by then."""

    @abstractmethod
    def allocate(self, size: int, *, shared: bool) -> int:
        """The address of new device memory. If it is `shared`, the host can use it too."""

    @abstractmethod
    def free(self, address: int) -> None: ...

    @abstractmethod
    def copy(self, destination: int, source: int, size: int, stream: int) -> None:
        """Copy within or between the host and the device, and wait for the copy."""

    @abstractmethod
    def copy_rows(self, to: Rows, source: Rows, width: int, height: int, stream: int) -> None:
        """Like `copy`, for `height` rows of `width` bytes."""

    @abstractmethod
    def fill(self, destination: int, pattern: bytes, count: int, stream: int) -> None:
        """Write `pattern` `count` times, and wait for that."""

    def encode_tensor_map(self, map: TensorMap) -> bytes:
        """The 128 bytes that its kernels take for `map`."""
        raise Error(f"{self.title} has no tensor maps")

    def register(self, address: int, size: int) -> int:
        """Let kernels use host memory, and give the address at which they see it."""
        return address

    def unregister(self, address: int) -> None:
        """Undo `register`."""

    def order(self, earlier: Sequence[int], later: Sequence[int]) -> None:
        """Make the streams in `later` wait for the work that is now on those in `earlier`."""

    def synchronize(self, stream: int) -> None:
        """Wait for the work on `stream`."""

    def synchronize_all(self) -> None:
        """Wait for the work on all streams."""
