"""Arithmetic that LLVM has no instruction for."""

from xdsl.dialects.builtin import BoolAttr, f32, i8, i16, i32
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, opt_operand_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.utils import IntrinsicCall, require

from .base import NVVMOp, dotted, llvm_nvvm, vector
from .enums import DotAccumulateType, DotAccumulateTypeAttr, PermuteMode, PermuteModeAttr
from .requirements import RequiresSM


class RcpApproxFtzF32Op(NVVMOp, op="nvvm.rcp.approx.ftz.f"):
    """An approximate reciprocal, with subnormal values flushed to zero."""

    arg = operand_def(f32)
    res = result_def(f32)
    traits = traits_def(Pure())
    assembly_format = "$arg attr-dict `:` type($res)"

    def __init__(self, arg: SSAValue) -> None:
        super().__init__([arg], [f32])


class PermuteOp(NVVMOp, op="nvvm.prmt"):
    """Picks four of the bytes of `lo` and `hi`."""

    lo = operand_def(i32)
    hi = opt_operand_def(i32)
    selector = operand_def(i32)
    mode = prop_def(PermuteModeAttr)
    res = result_def(i32)
    traits = traits_def(Pure())
    assembly_format = "$mode $selector `,` $lo (`,` $hi^)? attr-dict `:` type($res)"

    def __init__(
        self,
        lo: SSAValue,
        hi: SSAValue | None,
        selector: SSAValue,
        mode: PermuteMode = PermuteMode.DEFAULT,
    ) -> None:
        super().__init__([lo, hi, selector], [i32], mode=mode)

    def verify_(self) -> None:
        takes_hi = self.mode.data in (PermuteMode.DEFAULT, PermuteMode.F4E, PermuteMode.B4E)
        require(
            takes_hi == bool(self.hi),
            f"{'needs' if takes_hi else 'takes no'} 'hi' in mode '{self.mode.data}'",
        )

    def intrinsic_name(self) -> str:
        return llvm_nvvm("prmt", self.mode.data is not PermuteMode.DEFAULT and self.mode)


class DotAccumulateOp(NVVMOp):
    """Adds a dot product of packed integers to `c`."""

    a_type = prop_def(DotAccumulateTypeAttr)
    b_type = prop_def(DotAccumulateTypeAttr)
    res = result_def(i32)
    traits = traits_def(Pure(), RequiresSM(61, 50))
    assembly_format = "$a $a_type `,` $b $b_type `,` $c attr-dict `:` type($a) `,` type($b)"

    def intrinsic_name(self) -> str:
        return dotted(self.INTRINSIC, self.a_type.data[0], self.b_type.data[0])


class DotAccumulate4WayOp(DotAccumulateOp, op="nvvm.dot.accumulate.4way"):
    INTRINSIC = "llvm.nvvm.idp4a"

    a = operand_def(vector(4, i8))
    b = operand_def(vector(4, i8))
    c = operand_def(i32)

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        c: SSAValue,
        a_type: DotAccumulateType,
        b_type: DotAccumulateType,
    ) -> None:
        super().__init__([a, b, c], [i32], a_type=a_type, b_type=b_type)


class DotAccumulate2WayOp(DotAccumulateOp, op="nvvm.dot.accumulate.2way"):
    """`b_hi` says which half of `b` takes part."""

    INTRINSIC = "llvm.nvvm.idp2a"

    a = operand_def(vector(2, i16))
    b = operand_def(vector(4, i8))
    c = operand_def(i32)
    b_hi = prop_def(BoolAttr)

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        c: SSAValue,
        a_type: DotAccumulateType,
        b_type: DotAccumulateType,
        *,
        b_hi: bool = False,
    ) -> None:
        super().__init__([a, b, c], [i32], a_type=a_type, b_type=b_type, b_hi=b_hi)

    def intrinsic_call(self) -> IntrinsicCall:
        return IntrinsicCall(self.intrinsic_name(), [self.a, self.b, self.b_hi, self.c])
