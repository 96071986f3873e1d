"""The interface through which the shared rules reach a vendor's ops."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.analysis.bounds import LaunchBounds
from xgpu.analysis.launch_bounds import BoundsAnalysis
from xgpu.dialects import gpu, llvm
from xgpu.support.errors import Error
from xgpu.targets import Vendor
from xgpu.transforms.conversion import ConversionRewriter


class VendorLowering(ABC):
    """A vendor's registers, kernel attributes and lane exchanges, for one `gpu.module`."""

    vendor: ClassVar[Vendor]

    def __init__(self, subgroup_size: int | None = None) -> None:
        self.bounds = BoundsAnalysis(self.vendor, subgroup_size)

    @property
    def subgroup_size(self) -> int:
        if self.bounds.subgroup_size is None:
            raise Error(
                "this op needs the size of a subgroup, which depends on the chip",
                hint="name the chip, as in convert-gpu-to-rocdl{chipset=gfx942}",
            )
        return self.bounds.subgroup_size

    def finish(self, module: gpu.ModuleOp) -> None:  # noqa: B027
        """Make the changes to the lowered `module` that its rules have asked for."""

    @abstractmethod
    def kernel_attributes(
        self, kernel: Operation, bounds: LaunchBounds, launches: Sequence[gpu.LaunchFuncOp]
    ) -> Mapping[str, Attribute]:
        """The attributes that mark `kernel` as one, and tell the code generator its bounds."""

    def residency(self, blocks: int, threads: int) -> int:
        """The value of the vendor's attribute that keeps `blocks` blocks of `threads` resident."""
        return blocks

    def register_limit(self, registers: int) -> int:
        """The value of the vendor's attribute that leaves a thread at most `registers`."""
        return registers

    @abstractmethod
    def read_index(
        self, rewriter: ConversionRewriter, op: gpu.BoundedOp, range: llvm.ConstantRangeAttr | None
    ) -> SSAValue | None:
        """The id or size that `op` asks for as an i32, or `None` if no register holds it."""

    @abstractmethod
    def active_lanes(self, rewriter: ConversionRewriter, *, uniform: bool) -> SSAValue:
        """A bit for each lane that runs this op. If `uniform`, all that have not ended do."""

    @abstractmethod
    def read_lane(
        self, rewriter: ConversionRewriter, word: SSAValue, lane: SSAValue, active: SSAValue
    ) -> SSAValue:
        """The i32 `word` of another lane. Each of the `active` lanes may name its own."""
