"""Removes source locations."""

from dataclasses import dataclass

from xdsl.dialects.builtin import UNKNOWN_LOC
from xdsl.ir import Operation

from xgpu.transforms.base import Pass


@dataclass(frozen=True)
class StripDebugInfoPass(Pass):
    """Makes the location of every op and block argument unknown."""

    name = "strip-debuginfo"

    def run(self, root: Operation) -> None:
        for op in root.walk():
            op.location = UNKNOWN_LOC
            for region in op.regions:
                for block in region.blocks:
                    for argument in block.args:
                        argument.location = UNKNOWN_LOC
