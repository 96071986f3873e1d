"""Ops that involve other threads."""

from .effects import OTHER_LANES, ResourceEffect
from .interface import Interface


class Convergent(Interface):
    """
    The result depends on which threads run the op together, so it must not be merged with
    another or moved across control flow. Such an op is never `Pure`.
    """


class Exchanges(Convergent, ResourceEffect):
    """The lanes of a subgroup pass values to each other, and touch no memory."""

    resource = OTHER_LANES
