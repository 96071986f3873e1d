"""Moving values into and out of the 32-bit registers that intrinsics take."""

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import IntegerType, VectorType, bf16, i16, i32
from xdsl.ir import Attribute, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.llvm import bit_width, element_count
from xgpu.support.errors import Error

from .builders import bitcast, integer_constant, resize
from .rewriter import ConversionRewriter


def element(rewriter: ConversionRewriter, vector: SSAValue, index: int) -> SSAValue:
    return rewriter.emit(llvm.ExtractElementOp(vector, integer_constant(rewriter, index)))


def elements(rewriter: ConversionRewriter, value: SSAValue) -> list[SSAValue]:
    """The elements of a vector. A scalar is its own only element."""
    if llvm.as_vector(value.type) is None:
        return [value]
    return [element(rewriter, value, index) for index in range(element_count(value.type))]


def vector_from(rewriter: ConversionRewriter, values: Sequence[SSAValue]) -> SSAValue:
    vector = rewriter.emit(llvm.PoisonOp(VectorType(values[0].type, [len(values)])))
    for index, value in enumerate(values):
        position = integer_constant(rewriter, index)
        vector = rewriter.emit(llvm.InsertElementOp(vector, value, position))
    return vector


def pad(
    rewriter: ConversionRewriter,
    value: SSAValue,
    length: int,
    filler: type[llvm.UndefOp | llvm.ZeroOp],
) -> SSAValue:
    """A scalar or a vector as a vector of `length`."""
    type = VectorType(llvm.scalar_type(value.type), [length])
    if value.type == type:
        return value
    padded = rewriter.emit(filler(type))
    for index in range(element_count(value.type)):
        position, part = integer_constant(rewriter, index), value
        if llvm.as_vector(value.type) is not None:
            part = rewriter.emit(llvm.ExtractElementOp(value, position))
        padded = rewriter.emit(llvm.InsertElementOp(padded, part, position))
    return padded


def registers_for(type: Attribute) -> Attribute:
    """The type of the registers that hold `type`: an i32, or a vector of them."""
    count = -(-bit_width(type) // 32)
    return i32 if count == 1 else VectorType(i32, [count])


def to_registers(rewriter: ConversionRewriter, value: SSAValue) -> SSAValue:
    """The bits of a number or a vector, with zeros up to a whole register."""
    registers, bits = registers_for(value.type), bit_width(value.type)
    if bits % 32:
        whole = bitcast(rewriter, value, IntegerType(bits))
        value = resize(rewriter, whole, IntegerType(bit_width(registers)))
    return bitcast(rewriter, value, registers)


def split(rewriter: ConversionRewriter, value: SSAValue) -> list[SSAValue]:
    return elements(rewriter, to_registers(rewriter, value))


def join(rewriter: ConversionRewriter, registers: Sequence[SSAValue], type: Attribute) -> SSAValue:
    """The inverse of `split`."""
    value = registers[0] if len(registers) == 1 else vector_from(rewriter, registers)
    if (bits := bit_width(type)) % 32:
        whole = bitcast(rewriter, value, IntegerType(32 * len(registers)))
        value = resize(rewriter, whole, IntegerType(bits))
    return bitcast(rewriter, value, type)


def map_words(
    rewriter: ConversionRewriter, value: SSAValue, move: Callable[[SSAValue], SSAValue]
) -> SSAValue:
    """`value`, once each of its i32 words has gone through `move`."""
    if isinstance(type := value.type, llvm.PointerType):
        address = IntegerType(rewriter.types.pointer_bitwidth(type.address_space))
        moved = map_words(rewriter, rewriter.emit(llvm.PtrToIntOp(value, address)), move)
        return rewriter.emit(llvm.IntToPtrOp(moved, type))
    if not bit_width(type):
        raise Error(f"lanes cannot exchange a value of type {type}")
    return join(rewriter, [move(word) for word in split(rewriter, value)], type)


def without_bf16(rewriter: ConversionRewriter, value: SSAValue) -> SSAValue:
    """The value with i16 in place of bf16, as the intrinsics that are older than bf16 take it."""
    if llvm.scalar_type(value.type) != bf16:
        return value
    return bitcast(rewriter, value, llvm.with_scalar_type(value.type, i16))
