"""The conversion driver, which every lowering runs on."""

from .driver import ConversionPass, convert
from .rewriter import ConversionRewriter
from .rules import Replacement, RuleSet

__all__ = ["ConversionPass", "ConversionRewriter", "Replacement", "RuleSet", "convert"]
