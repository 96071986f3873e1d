"""The checks, one in each module."""

from . import (
    accumulators,
    aliasing,
    alignment,
    assumptions,
    barriers,
    bounds,
    order,
    races,
    undefined,
    unwritten,
)

CHECKS = [
    order.OBSERVER,
    aliasing.OBSERVER,
    bounds.OBSERVER,
    unwritten.OBSERVER,
    races.OBSERVER,
    alignment.OBSERVER,
    barriers.OBSERVER,
    assumptions.OBSERVER,
    undefined.OBSERVER,
    accumulators.OBSERVER,
]
"""The observers that `check=True` turns on. If two object to one event, the earlier reports."""
