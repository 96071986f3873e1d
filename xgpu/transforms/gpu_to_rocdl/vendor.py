"""AMD's ids, launch attributes and ways to reach another lane."""

from collections.abc import Mapping, Sequence
from math import prod

from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseArrayBase,
    DictionaryAttr,
    IntegerType,
    StringAttr,
    UnitAttr,
    i1,
    i32,
)
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.analysis.bounds import LaunchBounds
from xgpu.analysis.launch_bounds import check_site
from xgpu.dialects import gpu, llvm, rocdl
from xgpu.support.errors import Error
from xgpu.support.integers import ceil_divide
from xgpu.targets import AMD, Chipset
from xgpu.targets.chips import SIMDS
from xgpu.transforms.conversion import ConversionRewriter, integer_constant
from xgpu.transforms.gpu_common.vendor import VendorLowering

_IDS: dict[type[gpu.BoundedOp], Sequence[type[rocdl.RangedOp]]] = {
    gpu.ThreadIdOp: (rocdl.ThreadIdXOp, rocdl.ThreadIdYOp, rocdl.ThreadIdZOp),
    gpu.BlockDimOp: (rocdl.BlockDimXOp, rocdl.BlockDimYOp, rocdl.BlockDimZOp),
    gpu.BlockIdOp: (rocdl.BlockIdXOp, rocdl.BlockIdYOp, rocdl.BlockIdZOp),
    gpu.GridDimOp: (rocdl.GridDimXOp, rocdl.GridDimYOp, rocdl.GridDimZOp),
}


class ROCDLLowering(VendorLowering):
    vendor = AMD

    def __init__(self, chipset: Chipset, subgroup_size: int | None) -> None:
        super().__init__(subgroup_size)
        self._chipset = chipset

    def kernel_attributes(
        self, kernel: Operation, bounds: LaunchBounds, launches: Sequence[gpu.LaunchFuncOp]
    ) -> Mapping[str, Attribute]:
        attributes: dict[str, Attribute] = {rocdl.KERNEL: UnitAttr()}
        if block := bounds.exact("block"):
            attributes[rocdl.REQD_WORK_GROUP_SIZE] = DenseArrayBase.from_list(i32, block)
            flat = (prod(block), prod(block))
        else:
            flat = _flat_size(bounds, launches)
        if flat is not None:
            attributes[rocdl.FLAT_WORK_GROUP_SIZE] = StringAttr(f"{flat[0]},{flat[1]}")
        grid = [size.most for size in bounds.grid]
        if any(most.is_stated and most.value < AMD.max_grid[0] for most in grid):
            counts = [most.value for most in grid]
            attributes[rocdl.MAX_NUM_WORKGROUPS] = DenseArrayBase.from_list(i32, counts)
        return attributes

    def residency(self, blocks: int, threads: int) -> int:
        return ceil_divide(blocks * ceil_divide(threads, self.subgroup_size), SIMDS)

    def register_limit(self, registers: int) -> int:
        if not self._chipset.major:
            hint = "name it, as in convert-gpu-to-rocdl{chipset=gfx942}"
            raise Error("a limit on registers depends on the chip", hint=hint)
        # Where accumulators share the vector registers' file, LLVM doubles the number.
        is_shared = (9, 0, 10) <= self._chipset < (10, 0, 0)
        return max(registers // 2, 1) if is_shared else registers

    def read_index(
        self, rewriter: ConversionRewriter, op: gpu.BoundedOp, range: llvm.ConstantRangeAttr | None
    ) -> SSAValue | None:
        if isinstance(op, gpu.IndexOp):
            kinds = _IDS.get(type(op))
            return None if kinds is None else rewriter.emit(kinds[op.axis](i32, range=range))
        if isinstance(op, gpu.SubgroupSizeOp):
            return rewriter.emit(rocdl.WavefrontSizeOp(i32, range=range))
        lanes = AMD.max_subgroup_size if range is None else range.bounds[1]
        zero, everyone = (integer_constant(rewriter, number, i32) for number in (0, -1))
        # Each lane of the upper half has all 32 of the lower half below it.
        below = min(lanes, 32 if self.bounds.subgroup_size == 32 else 33)
        low = rewriter.emit(rocdl.MbcntLoOp(everyone, zero, res_attrs=_below(below)))
        return rewriter.emit(rocdl.MbcntHiOp(everyone, low, res_attrs=_below(lanes)))

    def active_lanes(self, rewriter: ConversionRewriter, *, uniform: bool) -> SSAValue:
        true = integer_constant(rewriter, 1, i1)
        return rewriter.emit(rocdl.BallotOp(true, IntegerType(self.subgroup_size)))

    def read_lane(
        self, rewriter: ConversionRewriter, word: SSAValue, lane: SSAValue, active: SSAValue
    ) -> SSAValue:
        address = rewriter.emit(llvm.ShlOp(lane, integer_constant(rewriter, 2, i32)))
        return rewriter.emit(rocdl.DsBpermuteOp(address, word))


def _flat_size(
    bounds: LaunchBounds, launches: Sequence[gpu.LaunchFuncOp]
) -> tuple[int, int] | None:
    """The range of workgroup sizes to state; `None` if the kernel or the default has it already."""
    least, most = bounds.threads
    if most.is_stated:
        return None if most.origin.startswith("'rocdl.") else (least.value, most.value)
    launched = [check_site(bounds, launch).threads for launch in launches]
    if all(threads.least.value <= AMD.default_max_threads for threads in launched):
        return None
    return 1, max(threads.most.value for threads in launched)


def _below(end: int) -> ArrayAttr[DictionaryAttr]:
    attributes = {"llvm.noundef": UnitAttr(), "llvm.range": llvm.ConstantRangeAttr(32, 0, end)}
    return ArrayAttr([DictionaryAttr(attributes)])
