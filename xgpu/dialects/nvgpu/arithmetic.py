"""Approximate arithmetic."""

from xdsl.dialects.builtin import UnitAttr, f32
from xdsl.ir import SSAValue
from xdsl.irdl import VarConstraint, operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.utils import DialectOp, require, scalar_of

from .attributes import RcpRounding, RcpRoundingAttr
from .matrices import VECTOR

_APPROXIMATE = RcpRoundingAttr(RcpRounding.APPROX)
_SAME_VECTOR = VarConstraint("T", VECTOR)


class RcpOp(DialectOp, op="nvgpu.rcp"):
    """The approximate reciprocal of each element, with subnormal values flushed to zero."""

    in_ = operand_def(_SAME_VECTOR)
    out = result_def(_SAME_VECTOR)
    rounding = prop_def(RcpRoundingAttr, _APPROXIMATE)
    ftz = opt_prop_def(UnitAttr)
    traits = traits_def(Pure())
    assembly_format = (
        "$in_ `{` `rounding` `=` $rounding (`,` `ftz` $ftz^)? `}` attr-dict `:` type($out)"
    )

    def __init__(self, value: SSAValue) -> None:
        super().__init__(
            operands=[value], result_types=[value.type], properties={"ftz": UnitAttr()}
        )

    def verify_(self) -> None:
        require(scalar_of(self.out) == f32, f"needs a vector of f32, not {self.out.type}")
        is_offered = self.rounding == _APPROXIMATE and self.ftz is not None
        require(is_offered, "has only the form {rounding = approx, ftz}")
