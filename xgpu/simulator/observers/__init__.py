"""The checks, one in each module."""

from . import aliasing, alignment, assumptions, barriers, bounds, races, undefined, unwritten

CHECKS = [
    aliasing.OBSERVER,
    bounds.OBSERVER,
    unwritten.OBSERVER,
    races.OBSERVER,
    alignment.OBSERVER,
    barriers.OBSERVER,
    assumptions.OBSERVER,
    undefined.OBSERVER,
]
"""The observers that `check=True` turns on. If two object to one event, the earlier reports."""
