"""The values that `llvm_client` and `llvm_service` exchange."""

from typing import NamedTuple


class Machine(NamedTuple):
    triple: str
    cpu: str
    features: str = ""
    opt_level: int = 3
    llvm_options: tuple[str, ...] = ()
    """LLVM's command-line flags. They hold for a whole process, so a worker gets only one set."""


class Optimized(NamedTuple):
    text: str
    bitcode: bytes
    unresolved: list[str]
    """The functions and variables that are used but not defined."""
