"""Which chips have an op."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from xdsl.traits import OpTrait


@dataclass(frozen=True)
class OnlyOn(OpTrait):
    """The chips that have an op. For any other, LLVM aborts or gives poison."""

    chips: str
    """The chips' names between spaces, where `?` stands for any digit: `gfx950 gfx12??`."""

    def missing_on(self, chip_name: str) -> str | None:
        """None if the chip has the op, or else the words "needs ..., not <chip>"."""
        patterns = self.chips.split()
        if any(fnmatchcase(chip_name, pattern) for pattern in patterns):
            return None
        *others, last = (pattern.replace("?", "x") for pattern in patterns)
        return f"needs {', '.join(others)}{' or ' if others else ''}{last}, not {chip_name}"


GFX950 = "gfx950"
GFX1250 = "gfx125?"
FROM_GFX942 = "gfx942 gfx950"
FROM_GFX90A = f"gfx90a {FROM_GFX942}"
FROM_GFX908 = f"gfx908 {FROM_GFX90A}"
FROM_GFX12 = "gfx12?? gfx13??"
FROM_GFX11 = f"gfx11?? {FROM_GFX12}"
FROM_GFX10 = f"gfx10?? {FROM_GFX11}"
BEFORE_GFX11 = "gfx9?? gfx10??"
BEFORE_GFX1250 = f"{BEFORE_GFX11} gfx11?? gfx120?"
