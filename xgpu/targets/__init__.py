"""Chips and vendors, as data. Nothing here needs xDSL."""

from .chips import CHIPS, Chip, find_chip
from .chipset import Chipset
from .vendors import AMD, NVIDIA, Vendor

__all__ = ["AMD", "CHIPS", "NVIDIA", "Chip", "Chipset", "Vendor", "find_chip"]
