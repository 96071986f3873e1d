"""The checks, one in each module."""

from . import (
    accumulators,
    aliasing,
    alignment,
    assumptions,
    barriers,
    bounds,
    definedness,
    footprints,
    order,
    permissions,
    races,
    undefined,
    unwritten,
)

CHECKS = [
    order.OBSERVER,
    aliasing.OBSERVER,
    bounds.OBSERVER,
    permissions.OBSERVER,
    footprints.OBSERVER,
    unwritten.OBSERVER,
    races.OBSERVER,
    alignment.OBSERVER,
    barriers.OBSERVER,
    assumptions.OBSERVER,
    definedness.OBSERVER,
    undefined.OBSERVER,
    accumulators.OBSERVER,
]
"""The observers that `check=True` turns on. If two object to one event, the earlier reports."""
