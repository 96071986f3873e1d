"""AMD's version numbers."""

from __future__ import annotations

import re
from typing import NamedTuple

from xgpu.support.errors import Error


class Chipset(NamedTuple):
    """An AMD chip's version: `gfx90a` is `(9, 0, 10)`. Later chips compare greater."""

    major: int
    minor: int
    stepping: int

    @staticmethod
    def parse(name: str) -> Chipset:
        """The version in a chip's name. Settings, as in `gfx942:xnack-`, are ignored."""
        pattern = r"gfx(\d{1,3})([0-9a-f])([0-9a-f])(:\w+[+-])*"
        if (match := re.fullmatch(pattern, name.strip().lower())) is None:
            raise Error(f"invalid chipset name '{name}'", hint="AMD chips are named like gfx942")
        return Chipset(int(match[1]), int(match[2], 16), int(match[3], 16))

    def __str__(self) -> str:
        return f"gfx{self.major}{self.minor:x}{self.stepping:x}"
