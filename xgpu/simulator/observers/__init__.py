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
"""What `check=True` turns on. Of two that object to one event, the earlier is heard."""
