"""Arithmetic, comparisons and casts of scalar constants, from literal to literal."""

import math
import operator
import re
import struct
from collections.abc import Callable, Sequence
from typing import cast

from xdsl.dialects.builtin import AnyFloat, FloatAttr, f32, f64
from xdsl.ir import Attribute, Operation

from xgpu.backend.llvm_ir.constants import Constant, from_attribute, integer_literal
from xgpu.backend.llvm_ir.types import integer_width
from xgpu.dialects import llvm
from xgpu.support.integers import truncating_divide

_INTEGER = re.compile("-?[0-9]+")
_ADDRESS = re.compile(r"inttoptr \(i[0-9]+ (-?[0-9]+) to ptr\)")


def _remainder(lhs: int, rhs: int) -> int:
    return lhs - rhs * truncating_divide(lhs, rhs)


_SIGNED: dict[str, Callable[..., int]] = {
    "add": int.__add__,
    "sub": int.__sub__,
    "mul": int.__mul__,
    "and": int.__and__,
    "or": int.__or__,
    "xor": int.__xor__,
    "ashr": int.__rshift__,
    "sdiv": truncating_divide,
    "srem": _remainder,
    "sext": int,
    "trunc": int,
}
_UNSIGNED: dict[str, Callable[..., int]] = {
    "shl": int.__lshift__,
    "lshr": int.__rshift__,
    "udiv": int.__floordiv__,
    "urem": int.__mod__,
    "zext": int,
}
_FLOATS: dict[str, Callable[..., float]] = {
    "fadd": float.__add__,
    "fsub": float.__sub__,
    "fmul": float.__mul__,
    "fdiv": float.__truediv__,
    "fneg": float.__neg__,
}


def compute(op: Operation, operands: Sequence[Constant]) -> Constant | None:
    """The literal that `op` gives for `operands`, if they are numbers that it can fold."""
    match op:
        case llvm.IntegerArithmeticOp():
            return _compute_integers(op, operands)
        case llvm.CastOp():
            return _compute_integers(op, operands) or _convert(op, operands[0])
        case llvm.FloatArithmeticOp() | llvm.FNegOp():
            return _compute_floats(op, operands)
        case llvm.ICmpOp():
            return _compare(op, operands)
        case _:
            return None


def as_integer(constant: Constant) -> int | None:
    if constant in ("true", "false"):
        return -(constant == "true")
    return int(constant) if isinstance(constant, str) and _INTEGER.fullmatch(constant) else None


def as_address(constant: Constant) -> int | None:
    if constant == "null":
        return 0
    match = isinstance(constant, str) and _ADDRESS.fullmatch(constant)
    return int(match[1]) if match else None


def _as_float(constant: Constant, type: Attribute) -> float | None:
    if type not in (f32, f64) or not isinstance(constant, str) or constant[0] not in "-0123456789":
        return None
    if constant.startswith("0x"):
        return struct.unpack(">d", bytes.fromhex(constant[2:]))[0]
    return float(constant)


def _float_constant(number: float, type: Attribute) -> Constant | None:
    """Which NaN an op gives is left to LLVM."""
    if type not in (f32, f64) or math.isnan(number):
        return None
    return from_attribute(FloatAttr(float(number), cast(AnyFloat, type)), type)


def _compute_floats(op: Operation, operands: Sequence[Constant]) -> Constant | None:
    type, fold = op.results[0].type, _FLOATS.get(op.name.removeprefix("llvm."))
    numbers = [_as_float(each, type) for each in operands]
    if fold is None or None in numbers or (fold is float.__truediv__ and not numbers[1]):
        return None
    return _float_constant(fold(*numbers), type)


def _compare(op: llvm.ICmpOp, operands: Sequence[Constant]) -> Constant | None:
    lhs, rhs = map(as_integer, operands)
    if lhs is None or rhs is None or (width := integer_width(op.operands[0].type)) is None:
        return None
    predicate = llvm.ICmpPredicate.of(op.predicate)
    if predicate.startswith("u"):
        lhs, rhs = lhs % 2**width, rhs % 2**width
    return integer_literal(getattr(operator, predicate[-2:])(lhs, rhs), 1)


def _compute_integers(op: Operation, operands: Sequence[Constant]) -> Constant | None:
    opcode = op.name.removeprefix("llvm.")
    numbers = [number for number in map(as_integer, operands) if number is not None]
    width, source_width = integer_width(op.results[0].type), integer_width(op.operands[0].type)
    fold = _SIGNED.get(opcode) or _UNSIGNED.get(opcode)
    if not (fold and width and source_width and len(numbers) == len(operands)):
        return None
    if opcode in _UNSIGNED:
        numbers = [number % 2**source_width for number in numbers]
    is_bad_shift = "sh" in opcode and not 0 <= numbers[1] < width
    if is_bad_shift or (opcode.endswith(("div", "rem")) and not numbers[1]):
        return "poison"
    return integer_literal(fold(*numbers), width)


def _convert(op: llvm.CastOp, constant: Constant) -> Constant | None:
    """Casts to floats, and between integers and addresses that count from null."""
    type, number = op.res.type, as_integer(constant)
    match op:
        case llvm.PtrToIntOp():
            address, width = as_address(constant), integer_width(type)
            is_known = address is not None and address >= 0
            return integer_literal(cast(int, address), width) if is_known and width else None
        case llvm.IntToPtrOp() if number == 0:
            return "null"
        case llvm.SIToFPOp() | llvm.UIToFPOp() if number is not None and abs(number) < 2**53:
            is_read_right = number >= 0 or isinstance(op, llvm.SIToFPOp)
            return _float_constant(number, type) if is_read_right else None
        case llvm.FPExtOp() | llvm.FPTruncOp():
            real = _as_float(constant, op.arg.type)
            return None if real is None else _float_constant(real, type)
        case _:
            return None
