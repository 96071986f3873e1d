"""What an op costs in machine code."""

from .interface import Interface


class Expensive(Interface):
    """The op takes about as many instructions as an exponential or a division."""
