"""Expands the ops that LLVM would round twice, or in the wrong direction."""

from dataclasses import dataclass
from typing import ClassVar, cast

from xdsl.dialects.builtin import AnyFloat, IntegerType, bf16, f16, f32, f64, i32
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import gpu
from xgpu.dialects.core import arith, math
from xgpu.dialects.core.elementwise import element_of, with_element
from xgpu.dialects.utils.symbols import nearest_symbol_table
from xgpu.ir.walking import all_ops
from xgpu.transforms.base import DevicePass
from xgpu.transforms.utils.editing import Emitter, constant_of, replace_op

_F32_DIGITS = 24


@dataclass(frozen=True)
class RoundExactlyPass(DevicePass):
    """
    Makes `math.fma` on bf16, and conversions of integers to bf16, round once and not by way of f32.
    Makes `arith.truncf` follow its rounding mode, which LLVM takes as a mere promise about the
    chip's mode. An `afn` flag leaves a `math.fma` alone.
    """

    name: ClassVar[str] = "arith-round-exactly"

    has_fma: bool = False
    """The chip has an instruction for `math.fma`, as NVIDIA's have from sm_80."""

    def run(self, root: Operation) -> None:
        kinds = (math.FmaOp, arith.SIToFPOp, arith.UIToFPOp, arith.TruncFOp)
        for op in [op for op in all_ops(root) if type(op) in kinds]:
            if isinstance(op, arith.TruncFOp):
                _follow_rounding_mode(op)
                continue
            if element_of(type_ := op.results[0].type) != bf16 or self._is_left_alone(op):
                continue
            emit = Emitter.before(op)
            wide = _fused(op, emit) if isinstance(op, math.FmaOp) else _converted(op, emit)
            replace_op(op, [emit(arith.TruncFOp(wide, type_))])

    def _is_left_alone(self, op: Operation) -> bool:
        if not isinstance(op, math.FmaOp):
            return _width(op) <= _F32_DIGITS
        is_native = self.has_fma and isinstance(nearest_symbol_table(op), gpu.ModuleOp)
        return is_native or "afn" in op.fastmath.data


def _cast(emit: Emitter, kind: type[Operation], value: SSAValue, element: Attribute) -> SSAValue:
    return emit(kind.create(operands=[value], result_types=[with_element(value.type, element)]))


def _follow_rounding_mode(op: arith.TruncFOp) -> None:
    """Round to nearest, and then step to the neighbour if the mode asks for it."""
    element = element_of(op.result.type)
    if op.roundingmode is None or element not in (f16, bf16, f32, f64):
        return
    emit, exact, mode = Emitter.before(op), op.input, arith.RoundingMode.of(op.roundingmode)
    word = IntegerType(cast(AnyFloat, element).bitwidth)
    bits = _cast(emit, arith.BitcastOp, emit(arith.TruncFOp(exact, op.result.type)), word)
    size = emit(math.AbsFOp(exact))

    def size_of(bits: SSAValue) -> SSAValue:
        narrow = _cast(emit, arith.BitcastOp, bits, element)
        return emit(math.AbsFOp(emit(arith.ExtFOp(narrow, exact.type))))

    def step_if(predicate: str) -> SSAValue:
        return _cast(emit, arith.ExtUIOp, emit(arith.CmpfOp(size_of(bits), size, predicate)), word)

    def inward() -> SSAValue:
        return emit(arith.SubiOp(bits, step_if("ogt")))

    def outward() -> SSAValue:
        return emit(arith.AddiOp(bits, step_if("olt")))

    if mode is arith.RoundingMode.TOWARD_ZERO:
        bits = inward()
    elif mode is arith.RoundingMode.TO_NEAREST_AWAY:
        beyond = outward()
        gaps = emit(arith.SubfOp(size, size_of(bits))), emit(arith.SubfOp(size_of(beyond), size))
        bits = emit(arith.SelectOp(emit(arith.CmpfOp(*gaps, "oeq")), beyond, bits))
    elif mode is not arith.RoundingMode.TO_NEAREST_EVEN:
        predicate = "ogt" if mode is arith.RoundingMode.UPWARD else "olt"
        grows = emit(arith.CmpfOp(exact, emit(constant_of(exact.type, 0)), predicate))
        bits = emit(arith.SelectOp(grows, outward(), inward()))
    replace_op(op, [_cast(emit, arith.BitcastOp, bits, element)])


def _fused(op: math.FmaOp, emit: Emitter) -> SSAValue:
    a, b, c = (_cast(emit, arith.ExtFOp, each, f32) for each in op.operands)
    total, product = emit(math.FmaOp(a, b, c)), emit(arith.MulfOp(a, b))

    def less(left: SSAValue, right: SSAValue) -> SSAValue:
        return emit(arith.SubfOp(left, right))

    # The product is exact in f32, so Knuth's two-sum gives what the total lacks.
    share = less(total, product)
    lack = emit(arith.AddfOp(less(product, less(total, share)), less(c, share)))
    bits, lack_bits = (_cast(emit, arith.BitcastOp, each, i32) for each in (total, lack))
    one, top = (emit(constant_of(bits.type, number)) for number in (1, 31))
    is_too_large = emit(arith.ShRUIOp(emit(arith.XOrIOp(bits, lack_bits)), top))
    odd = emit(arith.OrIOp(emit(arith.SubiOp(bits, is_too_large)), one))
    is_inexact = emit(arith.CmpfOp(lack, emit(constant_of(lack.type, 0)), "one"))
    return _cast(emit, arith.BitcastOp, emit(arith.SelectOp(is_inexact, odd, bits)), f32)


def _converted(op: Operation, emit: Emitter) -> SSAValue:
    (number,) = op.operands
    ones, one, top, digits = (
        emit(constant_of(number.type, each)) for each in (-1, 1, _width(op) - 1, _F32_DIGITS)
    )
    size = number
    if isinstance(op, arith.SIToFPOp):
        size = emit(arith.XOrIOp(number, emit(arith.ShRSIOp(number, top))))
    zeros = emit(math.CountLeadingZerosOp(emit(arith.OrIOp(size, one))))
    # The bits that an f32 has no room for carry into the last that it has, if any is set.
    lost = emit(arith.ShRUIOp(emit(arith.ShRUIOp(ones, zeros)), digits))
    carry = emit(arith.AddiOp(emit(arith.AndIOp(number, lost)), lost))
    odd = emit(arith.AndIOp(emit(arith.OrIOp(number, carry)), emit(arith.XOrIOp(lost, ones))))
    return _cast(emit, type(op), odd, f32)


def _width(conversion: Operation) -> int:
    return cast(IntegerType, element_of(conversion.operands[0].type)).bitwidth
