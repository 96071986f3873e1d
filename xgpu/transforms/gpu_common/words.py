"""Lanes exchange 32-bit words, so a value of another type travels in pieces."""

from collections.abc import Callable

from xdsl.dialects.builtin import FixedBitwidthType, IntegerType, VectorType, i32
from xdsl.ir import Attribute, SSAValue

from xgpu.dialects import llvm
from xgpu.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, integer_constant


def map_words(
    rewriter: ConversionRewriter, value: SSAValue, move: Callable[[SSAValue], SSAValue]
) -> SSAValue:
    """`value`, once each of its i32 words has gone through `move`."""
    emit, type = rewriter.emit, value.type
    if isinstance(type, llvm.PointerType):
        address = IntegerType(rewriter.types.pointer_bitwidth(type.address_space))
        moved = map_words(rewriter, emit(llvm.PtrToIntOp(value, address)), move)
        return emit(llvm.IntToPtrOp(moved, type))
    bits = _bits(type)
    count, spare = divmod(bits, 32)
    if spare:
        exact, padded = IntegerType(bits), IntegerType(32 * (count + 1))
        wide = emit(llvm.ZExtOp(_as(rewriter, value, exact), padded))
        return _as(rewriter, emit(llvm.TruncOp(map_words(rewriter, wide, move), exact)), type)
    if count == 1:
        return _as(rewriter, move(_as(rewriter, value, i32)), type)
    words = _as(rewriter, value, VectorType(i32, [count]))
    result = emit(llvm.PoisonOp(words.type))
    for index in range(count):
        position = integer_constant(rewriter, index, i32)
        word = move(emit(llvm.ExtractElementOp(words, position)))
        result = emit(llvm.InsertElementOp(result, word, position))
    return _as(rewriter, result, type)


def _bits(type: Attribute) -> int:
    if (vector := llvm.as_vector(type)) is not None:
        return vector.element_count() * _bits(vector.element_type)
    if not isinstance(type, FixedBitwidthType):
        raise Error(f"lanes cannot exchange a value of type {type}")
    return type.bitwidth


def _as(rewriter: ConversionRewriter, value: SSAValue, type: Attribute) -> SSAValue:
    return value if value.type == type else rewriter.emit(llvm.BitcastOp(value, type))
