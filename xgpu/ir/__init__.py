"""The interfaces through which ops describe themselves to analyses and passes."""

from .convergence import Convergent

__all__ = ["Convergent"]
