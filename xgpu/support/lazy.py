"""A cached property that threads can compute side by side."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

_T = TypeVar("_T")


class lazy(Generic[_T]):
    """`functools.cached_property`, which before Python 3.12 makes all instances share a lock."""

    def __init__(self, compute: Callable[[Any], _T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> _T:
        if instance is None:
            return cast(_T, self)
        known: dict[str, _T] = instance.__dict__
        return known.setdefault(self._compute.__name__, self._compute(instance))
