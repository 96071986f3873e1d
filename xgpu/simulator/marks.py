"""What a check keeps for each byte of global memory from launch to launch. The caller owns it."""

from enum import IntEnum, IntFlag, auto
from typing import NamedTuple


class Undefined(IntEnum):
    """Why a byte or a value is not defined. 0 says that it is."""

    DEVICE_MEMORY = 1
    STACK_MEMORY = auto()
    SHIFT = auto()
    CONVERSION = auto()
    POISON = auto()
    ABSENT_LANE = auto()


class Touch(IntFlag):
    """How a launch has accessed a byte."""

    READ = 1
    WRITE = 2
    ATOMIC_READ = 4
    ATOMIC_WRITE = 8


class Marks(NamedTuple):
    """The addresses of arrays with a byte for each byte of a buffer, or 0 for no array."""

    undefined: int = 0
    """Each holds an `Undefined`, which a store changes."""
    touched: int = 0
    """Each gathers the launch's `Touch`es."""
    registered: int = 0
    """For the host's memory: whether a kernel may use the byte."""
