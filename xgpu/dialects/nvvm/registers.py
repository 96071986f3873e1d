"""Reads of PTX's special registers."""

from typing import ClassVar

from xdsl.dialects.builtin import IntegerType, i32, i64
from xdsl.irdl import result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.llvm.attributes import ConstantRangeAttr
from xgpu.dialects.llvm.constraints import ANY_TYPE
from xgpu.dialects.llvm.ranges import HasRangeOp
from xgpu.dialects.utils import require

from .base import NVVMOp
from .requirements import RequiresSM


class RegisterOp(NVVMOp):
    """Reads a special register."""

    TYPE: ClassVar[IntegerType] = i32

    res = result_def(ANY_TYPE)
    assembly_format = "attr-dict `:` type($res)"

    def __init__(self) -> None:
        super().__init__([], [self.TYPE])

    def intrinsic_name(self) -> str:
        if self.res.type != self.TYPE:
            raise self._untranslatable(f"gives {self.TYPE}, not {self.res.type}")
        return super().intrinsic_name()


class ConstantRegisterOp(RegisterOp):
    """Reads a register that does not change while a thread runs."""

    traits = traits_def(Pure())


class SpecialRegisterOp(HasRangeOp, ConstantRegisterOp):
    """Reads a hardware index or size; `range` is a half-open bound on the result."""

    assembly_format = None

    def __init__(self, range: ConstantRangeAttr | None = None) -> None:
        NVVMOp.__init__(self, [], [i32], range=range)

    def verify_(self) -> None:
        super().verify_()
        if self.range is not None:
            lower, upper = self.range.bounds
            # LLVM spells the range of all values with both bounds at their maximum.
            require(lower != upper or lower == -1, f"has the empty range [{lower}, {upper})")

    def intrinsic_name(self) -> str:
        if self.range is not None and self.range.width != 32:
            raise self._untranslatable(f"has a range of i{self.range.width} for an i32 register")
        return super().intrinsic_name()


class _ClusterRegisterOp(SpecialRegisterOp):
    traits = traits_def(RequiresSM(90, 78))


class _VerifiedClusterRegisterOp(SpecialRegisterOp):
    traits = traits_def(RequiresSM(90, 78, verified=True))


class LaneIdOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.laneid"): ...


class WarpSizeOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.warpsize"): ...


class WarpIdOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.warpid"): ...


class WarpDimOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.nwarpid"): ...


class SmIdOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.smid"): ...


class SmDimOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.nsmid"): ...


class GridIdOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.gridid"): ...


class ThreadIdXOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.tid.x"): ...


class ThreadIdYOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.tid.y"): ...


class ThreadIdZOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.tid.z"): ...


class BlockDimXOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.ntid.x"): ...


class BlockDimYOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.ntid.y"): ...


class BlockDimZOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.ntid.z"): ...


class BlockIdXOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.ctaid.x"): ...


class BlockIdYOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.ctaid.y"): ...


class BlockIdZOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.ctaid.z"): ...


class GridDimXOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.nctaid.x"): ...


class GridDimYOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.nctaid.y"): ...


class GridDimZOp(SpecialRegisterOp, op="nvvm.read.ptx.sreg.nctaid.z"): ...


class ClusterIdXOp(_VerifiedClusterRegisterOp, op="nvvm.read.ptx.sreg.clusterid.x"): ...


class ClusterIdYOp(_ClusterRegisterOp, op="nvvm.read.ptx.sreg.clusterid.y"): ...


class ClusterIdZOp(_ClusterRegisterOp, op="nvvm.read.ptx.sreg.clusterid.z"): ...


class ClusterDimXOp(_ClusterRegisterOp, op="nvvm.read.ptx.sreg.nclusterid.x"): ...


class ClusterDimYOp(_ClusterRegisterOp, op="nvvm.read.ptx.sreg.nclusterid.y"): ...


class ClusterDimZOp(_ClusterRegisterOp, op="nvvm.read.ptx.sreg.nclusterid.z"): ...


class BlockInClusterIdXOp(_VerifiedClusterRegisterOp, op="nvvm.read.ptx.sreg.cluster.ctaid.x"): ...


class BlockInClusterIdYOp(_VerifiedClusterRegisterOp, op="nvvm.read.ptx.sreg.cluster.ctaid.y"): ...


class BlockInClusterIdZOp(_VerifiedClusterRegisterOp, op="nvvm.read.ptx.sreg.cluster.ctaid.z"): ...


class ClusterDimBlocksXOp(_VerifiedClusterRegisterOp, op="nvvm.read.ptx.sreg.cluster.nctaid.x"): ...


class ClusterDimBlocksYOp(_VerifiedClusterRegisterOp, op="nvvm.read.ptx.sreg.cluster.nctaid.y"): ...


class ClusterDimBlocksZOp(_ClusterRegisterOp, op="nvvm.read.ptx.sreg.cluster.nctaid.z"): ...


class ClusterIdOp(_VerifiedClusterRegisterOp, op="nvvm.read.ptx.sreg.cluster.ctarank"): ...


class ClusterDimOp(_ClusterRegisterOp, op="nvvm.read.ptx.sreg.cluster.nctarank"): ...


class LaneMaskEqOp(ConstantRegisterOp, op="nvvm.read.ptx.sreg.lanemask.eq"): ...


class LaneMaskLeOp(ConstantRegisterOp, op="nvvm.read.ptx.sreg.lanemask.le"): ...


class LaneMaskLtOp(ConstantRegisterOp, op="nvvm.read.ptx.sreg.lanemask.lt"): ...


class LaneMaskGeOp(ConstantRegisterOp, op="nvvm.read.ptx.sreg.lanemask.ge"): ...


class LaneMaskGtOp(ConstantRegisterOp, op="nvvm.read.ptx.sreg.lanemask.gt"): ...


class TotalSmemSizeOp(ConstantRegisterOp, op="nvvm.read.ptx.sreg.total.smem.size"):
    INTRINSIC = "llvm.nvvm.read.ptx.sreg.total_smem_size"


class DynamicSmemSizeOp(ConstantRegisterOp, op="nvvm.read.ptx.sreg.dynamic.smem.size"):
    INTRINSIC = "llvm.nvvm.read.ptx.sreg.dynamic_smem_size"


class AggrSmemSizeOp(ConstantRegisterOp, op="nvvm.read.ptx.sreg.aggr.smem.size"):
    INTRINSIC = "llvm.nvvm.read.ptx.sreg.aggr_smem_size"
    traits = traits_def(RequiresSM(90, 81, verified=True))


class ClockOp(RegisterOp, op="nvvm.read.ptx.sreg.clock"): ...


class Clock64Op(RegisterOp, op="nvvm.read.ptx.sreg.clock64"):
    TYPE = i64


class GlobalTimerOp(RegisterOp, op="nvvm.read.ptx.sreg.globaltimer"):
    TYPE = i64


class GlobalTimerLoOp(RegisterOp, op="nvvm.read.ptx.sreg.globaltimer.lo"): ...


class EnvReg0Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg0"): ...


class EnvReg1Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg1"): ...


class EnvReg2Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg2"): ...


class EnvReg3Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg3"): ...


class EnvReg4Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg4"): ...


class EnvReg5Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg5"): ...


class EnvReg6Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg6"): ...


class EnvReg7Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg7"): ...


class EnvReg8Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg8"): ...


class EnvReg9Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg9"): ...


class EnvReg10Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg10"): ...


class EnvReg11Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg11"): ...


class EnvReg12Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg12"): ...


class EnvReg13Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg13"): ...


class EnvReg14Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg14"): ...


class EnvReg15Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg15"): ...


class EnvReg16Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg16"): ...


class EnvReg17Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg17"): ...


class EnvReg18Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg18"): ...


class EnvReg19Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg19"): ...


class EnvReg20Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg20"): ...


class EnvReg21Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg21"): ...


class EnvReg22Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg22"): ...


class EnvReg23Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg23"): ...


class EnvReg24Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg24"): ...


class EnvReg25Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg25"): ...


class EnvReg26Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg26"): ...


class EnvReg27Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg27"): ...


class EnvReg28Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg28"): ...


class EnvReg29Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg29"): ...


class EnvReg30Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg30"): ...


class EnvReg31Op(ConstantRegisterOp, op="nvvm.read.ptx.sreg.envreg31"): ...
