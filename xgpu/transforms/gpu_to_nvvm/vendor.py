"""NVIDIA's registers, launch attributes and ways to reach another lane."""

from collections.abc import Mapping, Sequence
from math import inf, prod

from xdsl.dialects.builtin import DenseArrayBase, IntegerAttr, UnitAttr, i1, i32, i64
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.analysis.bounds import INFERENCE, LaunchBounds
from xgpu.analysis.launch_bounds import EXPORTED
from xgpu.dialects import gpu, llvm, nvvm
from xgpu.targets import NVIDIA
from xgpu.transforms.conversion import ConversionRewriter, integer_constant
from xgpu.transforms.gpu_common.vendor import VendorLowering

WARP_SIZE = 32
_LAYOUT = llvm.DataLayout("e-i64:64")

_REGISTERS: dict[type[gpu.BoundedOp], Sequence[type[nvvm.SpecialRegisterOp]]] = {
    gpu.ThreadIdOp: (nvvm.ThreadIdXOp, nvvm.ThreadIdYOp, nvvm.ThreadIdZOp),
    gpu.BlockDimOp: (nvvm.BlockDimXOp, nvvm.BlockDimYOp, nvvm.BlockDimZOp),
    gpu.BlockIdOp: (nvvm.BlockIdXOp, nvvm.BlockIdYOp, nvvm.BlockIdZOp),
    gpu.GridDimOp: (nvvm.GridDimXOp, nvvm.GridDimYOp, nvvm.GridDimZOp),
    gpu.ClusterIdOp: (nvvm.ClusterIdXOp, nvvm.ClusterIdYOp, nvvm.ClusterIdZOp),
    gpu.ClusterDimOp: (nvvm.ClusterDimXOp, nvvm.ClusterDimYOp, nvvm.ClusterDimZOp),
    gpu.ClusterBlockIdOp: (
        nvvm.BlockInClusterIdXOp,
        nvvm.BlockInClusterIdYOp,
        nvvm.BlockInClusterIdZOp,
    ),
    gpu.ClusterDimBlocksOp: (
        nvvm.ClusterDimBlocksXOp,
        nvvm.ClusterDimBlocksYOp,
        nvvm.ClusterDimBlocksZOp,
    ),
}


class NVVMLowering(VendorLowering):
    vendor = NVIDIA

    def __init__(self) -> None:
        super().__init__()
        self.tile_alignments: dict[int, int] = {}
        """The alignment that the nvgpu ops need of tiles in shared memory, by their bytes."""

    def finish(self, module: gpu.ModuleOp) -> None:
        """Align each buffer that can hold a tile, since dynamic shared memory has no way to ask."""
        for op in module.body.block.ops if self.tile_alignments else ():
            if isinstance(op, llvm.GlobalOp) and op.address_space == NVIDIA.workgroup_space:
                size = _LAYOUT.size(op.global_type) or inf
                needs = [each for tile, each in self.tile_alignments.items() if tile <= size]
                if needs and (op.alignment is None or op.alignment.value.data < max(needs)):
                    op.alignment = IntegerAttr(max(needs), i64)

    def kernel_attributes(
        self, kernel: Operation, bounds: LaunchBounds, launches: Sequence[gpu.LaunchFuncOp]
    ) -> Mapping[str, Attribute]:
        attributes: dict[str, Attribute] = {nvvm.KERNEL: UnitAttr()}
        threads = bounds.threads.most
        is_inferred = any(size.least.origin == INFERENCE for size in bounds.block)
        if EXPORTED in kernel.attributes and is_inferred and (block := bounds.exact("block")):
            # Only this makes the driver refuse a smaller block.
            attributes[nvvm.REQNTID] = DenseArrayBase.from_list(i32, block)
        elif threads.is_stated and not threads.origin.startswith("'nvvm."):
            sizes = [size.most.value for size in bounds.block]
            sizes = sizes if prod(sizes) == threads.value else [threads.value, 1, 1]
            attributes[nvvm.MAXNTID] = DenseArrayBase.from_list(i32, sizes)
        if (cluster := bounds.exact("cluster")) and nvvm.CLUSTER_DIM not in kernel.attributes:
            attributes[nvvm.CLUSTER_DIM] = DenseArrayBase.from_list(i32, cluster)
        return attributes

    def read_index(
        self, rewriter: ConversionRewriter, op: gpu.BoundedOp, range: llvm.ConstantRangeAttr | None
    ) -> SSAValue | None:
        if isinstance(op, gpu.IndexOp):
            return rewriter.emit(_REGISTERS[type(op)][op.axis](range))
        if isinstance(op, gpu.LaneIdOp):
            return rewriter.emit(nvvm.LaneIdOp(range or llvm.ConstantRangeAttr(32, 0, WARP_SIZE)))
        return integer_constant(rewriter, WARP_SIZE, i32)

    def active_lanes(self, rewriter: ConversionRewriter, *, uniform: bool) -> SSAValue:
        if not uniform:
            return rewriter.emit(llvm.CallIntrinsicOp("llvm.nvvm.activemask", [], i32))
        # Unlike `activemask`, a vote waits for lanes that have fallen behind.
        everyone, true = integer_constant(rewriter, -1, i32), integer_constant(rewriter, 1, i1)
        return rewriter.emit(nvvm.VoteSyncOp(everyone, true, nvvm.VoteSyncKind.BALLOT))

    def read_lane(
        self, rewriter: ConversionRewriter, word: SSAValue, lane: SSAValue, active: SSAValue
    ) -> SSAValue:
        last = integer_constant(rewriter, WARP_SIZE - 1, i32)
        return rewriter.emit(nvvm.ShflOp(active, word, lane, last, nvvm.ShflKind.IDX))
