"""Ops that involve other threads."""

from xdsl.traits import OpTrait


class Convergent(OpTrait):
    """
    The result depends on which threads run the op together, so it must not be merged with
    another or moved across control flow. Such an op is never `Pure`.
    """
