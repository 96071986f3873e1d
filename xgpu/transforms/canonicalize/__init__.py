"""Folds constants, applies identities and removes dead code, in time linear in the module."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from xdsl.ir import Operation

from xgpu.transforms.base import Pass

from .driver import canonicalize
from .registry import fold

__all__ = ["CanonicalizePass", "canonicalize", "fold"]


@dataclass(frozen=True)
class CanonicalizePass(Pass):
    """
    Folds constants and identities, keeps each constant once at the start of its function, resolves
    branches and loops whose outcome is known, and removes dead code.
    """

    name: ClassVar[str] = "canonicalize"

    region_simplify: Literal["disabled", "normal", "aggressive"] = "normal"
    """Whether to remove unreachable blocks and needless block arguments."""

    max_iterations: int = 10
    """How often rewriting ops and simplifying regions may take turns; -1 sets no limit."""

    top_down: bool = True
    """Accepted as MLIR has it. xgpu always starts at the top."""

    def run(self, root: Operation) -> None:
        canonicalize(
            root,
            simplify_regions=self.region_simplify != "disabled",
            max_rounds=self.max_iterations,
        )
