"""Which chips, and which versions of PTX, have an instruction."""

import re
from dataclasses import dataclass

from xdsl.traits import OpTrait

_CHIP = re.compile(r"sm_([0-9]{1,4})([af]?)")


def split_chip(chip_name: str) -> tuple[int, str] | None:
    """The version and the suffix of a chip's name: `(90, "a")` for `sm_90a`."""
    parts = _CHIP.fullmatch(chip_name)
    return None if parts is None else (int(parts[1]), parts[2])


@dataclass(frozen=True)
class RequiresSM(OpTrait):
    """
    The chips that have an op. Some variants of an op need more than its trait says, so ask
    `NVVMOp.requires` about a given op.
    """

    chips: int | str = 0
    """
    The oldest SM version or, for an instruction that later chips do not inherit, a list such as
    `"90a 100f"`. `100f` stands for its family: sm_100f, sm_100a, sm_103f and sm_103a.
    """
    ptx: int = 0
    """The oldest PTX with the instruction, as in `+ptx80`. The chip may need a newer one."""
    verified: bool = False
    """Whether MLIR, and so the verifier, holds the op against the target of its `gpu.module`."""

    def missing_on(self, chip_name: str) -> str | None:
        """What the op needs, such as `sm_90 or later`, if the chip lacks it."""
        version, suffix = split_chip(chip_name) or (0, "")
        if isinstance(self.chips, int):
            return None if version >= self.chips else f"sm_{self.chips} or later"
        # CUDA 13 renamed sm_101 to sm_110.
        version = 110 if version == 101 else version
        for chip in self.chips.split():
            first = int(chip[:-1])
            in_family = chip[-1] == "f" and first <= version and first // 10 == version // 10
            if chip == f"{version}{suffix}" or (suffix and in_family):
                return None
        return " or ".join(
            f"sm_{chip}" if chip[-1] == "a" else f"sm_{chip[:-1]}a or sm_{chip}"
            for chip in self.chips.split()
        )
