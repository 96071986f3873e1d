"""Locations, in the forms that MLIR keeps them in."""

from collections.abc import Iterable
from typing import cast

from xdsl.dialects.builtin import (
    ArrayAttr,
    FileLineColLoc,
    FusedLoc,
    LocationAttr,
    NoneAttr,
    UnknownLoc,
)
from xdsl.ir import Attribute

# Many locations may share one, and copying a long one into each would be quadratic.
_MOST_FLATTENED = 64


def fuse(locations: Iterable[LocationAttr], metadata: Attribute | None = None) -> LocationAttr:
    """One location for several, without the unknown ones, repeats and needless nesting."""
    parts: dict[object, LocationAttr] = {}
    for each in locations:
        for part in _flattened(each, metadata):
            if not isinstance(part, UnknownLoc):
                # Others may share their parts, and hashing walks each path to one.
                parts.setdefault(part if isinstance(part, FileLineColLoc) else id(part), part)
    first, *others = parts.values() or [UnknownLoc()]
    if metadata is None and not others:
        return first
    return FusedLoc(ArrayAttr([first, *others]), NoneAttr() if metadata is None else metadata)


def parts_of(location: FusedLoc) -> tuple[LocationAttr, ...]:
    return cast(ArrayAttr[LocationAttr], location.locations).data


def _flattened(location: LocationAttr, metadata: Attribute | None) -> tuple[LocationAttr, ...]:
    if isinstance(location, FusedLoc) and len(parts_of(location)) <= _MOST_FLATTENED:
        held = None if isinstance(location.metadata, NoneAttr) else location.metadata
        if held is metadata:
            return parts_of(location)
    return (location,)
