"""Ops that move values between the lanes of a wavefront."""

from collections.abc import Sequence
from typing import ClassVar

from xdsl.dialects.builtin import (
    AnyFloat,
    ArrayAttr,
    BoolAttr,
    IntegerAttr,
    UnitAttr,
    i32,
)
from xdsl.ir import SSAValue
from xdsl.irdl import (
    AnyAttr,
    VarConstraint,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.llvm.constraints import scalar_or_vector_of
from xgpu.dialects.llvm.types import is_integer
from xgpu.dialects.utils import DialectOp, Satisfies, bit_width, is_scalable, scalar_of
from xgpu.ir import Convergent

from .attributes import DPPPerm, DPPPermAttr
from .base import bool_def, integer_def, integers

_NUMBERS = scalar_or_vector_of(
    Satisfies("a signless integer or a float", lambda t: is_integer(t) or isinstance(t, AnyFloat))
)
_FIXED_NUMBERS = Satisfies(_NUMBERS.summary, lambda t: _NUMBERS.holds(t) and not is_scalable(t))


class DPPOp(DialectOp, op="amdgpu.dpp"):
    """Reads `src` from the lane that `kind` picks; a lane that is masked off keeps `old`."""

    T: ClassVar = VarConstraint("T", AnyAttr())
    old = operand_def(T)
    src = operand_def(T)
    kind = prop_def(DPPPermAttr)
    permArgument = opt_prop_def(IntegerAttr | ArrayAttr | UnitAttr)
    row_mask = integer_def(default=0xF)
    bank_mask = integer_def(default=0xF)
    bound_ctrl = bool_def(False)
    result = result_def(T)
    traits = traits_def(Convergent())
    assembly_format = "$old $src $kind (`(` $permArgument^ `)`)? attr-dict `:` type($result)"

    def __init__(
        self,
        old: SSAValue,
        src: SSAValue,
        kind: DPPPerm,
        argument: int | Sequence[int] | None = None,
        *,
        row_mask: int = 0xF,
        bank_mask: int = 0xF,
        bound_ctrl: bool = False,
    ) -> None:
        properties = integers(row_mask=row_mask, bank_mask=bank_mask)
        properties |= {"kind": DPPPermAttr(kind), "bound_ctrl": BoolAttr.from_bool(bound_ctrl)}
        if isinstance(argument, Sequence):
            properties["permArgument"] = ArrayAttr(IntegerAttr(lane, i32) for lane in argument)
        else:
            properties |= integers(permArgument=argument)
        super().__init__(operands=[old, src], result_types=[src.type], properties=properties)

    def verify_(self) -> None:
        if bit_width(scalar_of(self.src)) > 64:
            raise VerifyException(f"moves at most 64 bits, not {self.src.type}")
        kind, argument = self.kind.data, self.permArgument
        if kind is DPPPerm.QUAD_PERM:
            lanes = argument.data if isa(argument, ArrayAttr[IntegerAttr]) else ()
            if len(lanes) != 4 or not all(0 <= lane.value.data <= 3 for lane in lanes):
                raise VerifyException("needs a list of four lanes, each 0 to 3, for quad_perm")
        elif kind in (DPPPerm.ROW_SHL, DPPPerm.ROW_SHR, DPPPerm.ROW_ROR):
            if argument not in [IntegerAttr(distance, i32) for distance in range(1, 16)]:
                raise VerifyException(f"needs a distance of 1 to 15, as an i32, for {kind}")
        elif argument not in (None, UnitAttr()):
            raise VerifyException(f"takes no argument for {kind}")


class PermutationOp(DialectOp):
    T: ClassVar = VarConstraint("T", _FIXED_NUMBERS)
    src = operand_def(T)
    result = result_def(T)
    traits = traits_def(Convergent())


class SwizzleBitModeOp(PermutationOp, op="amdgpu.swizzle_bitmode"):
    """Within each 32 lanes, reads `src` from lane `((id & and_mask) | or_mask) ^ xor_mask`."""

    and_mask = integer_def()
    or_mask = integer_def()
    xor_mask = integer_def()
    assembly_format = "$src $and_mask $or_mask $xor_mask attr-dict `:` type($result)"

    def __init__(self, src: SSAValue, *, and_mask: int = 31, or_mask: int = 0, xor_mask: int = 0):
        properties = integers(and_mask=and_mask, or_mask=or_mask, xor_mask=xor_mask)
        super().__init__(operands=[src], result_types=[src.type], properties=properties)


class PermlaneSwapOp(PermutationOp, op="amdgpu.permlane_swap"):
    """Reads `src` from lane `id ^ row_length`."""

    row_length = integer_def([16, 32])
    fetch_inactive = bool_def(False)
    bound_ctrl = bool_def(False)
    assembly_format = "$src $row_length attr-dict `:` type($result)"

    def __init__(
        self,
        src: SSAValue,
        row_length: int,
        *,
        fetch_inactive: bool = False,
        bound_ctrl: bool = False,
    ) -> None:
        properties = integers(row_length=row_length) | {
            "fetch_inactive": BoolAttr.from_bool(fetch_inactive),
            "bound_ctrl": BoolAttr.from_bool(bound_ctrl),
        }
        super().__init__(operands=[src], result_types=[src.type], properties=properties)
