"""Where xDSL's exceptions meet xgpu's."""

from collections.abc import Generator
from contextlib import contextmanager
from traceback import walk_tb

from xdsl.utils.exceptions import DiagnosticException

from xgpu.support.errors import Error

SLIPS = (AssertionError, AttributeError, LookupError, TypeError)
"""Exceptions with which xDSL trips over malformed input. From any other code, they are bugs."""


def is_bug(problem: Exception) -> bool:
    """Whether `problem`, which was caught, must not be blamed on the input."""
    *_, (frame, _) = walk_tb(problem.__traceback__)
    module: str = frame.f_globals.get("__name__", "")
    return isinstance(problem, SLIPS) and not module.startswith("xdsl.")


class _Diagnostic(Error, DiagnosticException):
    """An error that `xdsl-opt --verify-diagnostics` catches."""


@contextmanager
def as_diagnostics() -> Generator[None]:
    """Turn errors into xDSL's diagnostics, without xgpu's part of the stack."""
    try:
        yield
    except Error as error:
        diagnostic = _Diagnostic(error.message)
        vars(diagnostic).update(vars(error))
        raise diagnostic from None
