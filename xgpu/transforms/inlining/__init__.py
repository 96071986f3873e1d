"""Replaces calls by the bodies of their callees. The dialects' files give calls their trait."""

from . import func as func
from . import llvm as llvm
from .inliner import Inliner

__all__ = ["Inliner"]
