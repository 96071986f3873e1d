"""How the lanes of a warp hold a matrix in their registers."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import IntegerType, f16, f32, f64, i32
from xdsl.ir import Attribute
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.types import StructType

from .base import vector
from .matrix_attributes import MMAFrag, MMATypes, Shape

_T = MMATypes
HALF_PAIR = vector(2, f16)
FP8_AND_SMALLER = (_T.E4M3, _T.E5M2, _T.E3M2, _T.E2M3, _T.E2M1)
INTEGERS = (_T.S8, _T.U8, _T.S4, _T.U4)

_REGISTERS: dict[MMATypes, Attribute] = {_T.F16: HALF_PAIR, _T.F32: f32, _T.F64: f64}
_PER_REGISTER = {
    _T.F16: 2,
    _T.BF16: 2,
    _T.S8: 4,
    _T.U8: 4,
    _T.S4: 8,
    _T.U4: 8,
    _T.B1: 32,
} | dict.fromkeys(FP8_AND_SMALLER, 4)
_WARP_SIZE = 32


class Fragment(NamedTuple):
    """One lane's part of a matrix."""

    length: int
    register: Attribute

    @property
    def types(self) -> list[Attribute]:
        return [self.register] * self.length

    @property
    def struct(self) -> StructType:
        return StructType(self.types)

    def __str__(self) -> str:
        return f"{self.length} x {self.register}"


def extent(shape: Shape, frag: MMAFrag) -> tuple[int, int]:
    """The rows and columns of one matrix of a product."""
    m, n, k = shape
    return {MMAFrag.A: (m, k), MMAFrag.B: (k, n), MMAFrag.C: (m, n)}[frag]


def spread_evenly(shape: Shape, frag: MMAFrag, type: MMATypes) -> Fragment:
    """The fragment where exactly one lane holds each element."""
    rows, columns = extent(shape, frag)
    return Fragment(
        rows * columns // (_WARP_SIZE * _PER_REGISTER.get(type, 1)), _REGISTERS.get(type, i32)
    )


def implied_type(register: Attribute, *, is_accumulator: bool) -> MMATypes | None:
    """The element type that a register's type implies, if it implies one."""
    if register in (HALF_PAIR, f16):
        return _T.F16
    if register == f64:
        return _T.F64
    if register == f32:
        return _T.F32 if is_accumulator else _T.TF32
    return _T.S32 if is_accumulator and isinstance(register, IntegerType) else None


def expect_fragment(what: str, types: Sequence[Attribute], *allowed: Fragment) -> None:
    if all(list(types) != fragment.types for fragment in allowed):
        given = ", ".join(map(str, types))
        raise VerifyException(f"needs {' or '.join(map(str, allowed))} as {what}, not ({given})")
