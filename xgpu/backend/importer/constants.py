"""Turns constants into attributes, and into the ops that compute them."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, cast

from xdsl.dialects.builtin import (
    AnyFloat,
    ArrayAttr,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    TensorType,
    VectorType,
    bf16,
    f16,
    f32,
    f64,
    i8,
    i16,
    i32,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue

from xgpu.backend.llvm_ir.types import integer_width
from xgpu.dialects import llvm
from xgpu.support import limits
from xgpu.support.errors import Error
from xgpu.support.integers import signed
from xgpu.xdsl_ext.builtin.attributes import WideElementsAttr
from xgpu.xdsl_ext.builtin.literals import element_size, float_from_bits, is_wide

from .attributes import string_of
from .context import UNKNOWN, ImportContext
from .opcodes import flag_properties, op_class
from .operands import NO_WRAP_FLAGS, Constant

_UNIFORM = {
    "null": llvm.ZeroOp,
    "zeroinitializer": llvm.ZeroOp,
    "undef": llvm.UndefOp,
    "poison": llvm.PoisonOp,
}
_PACKED_ELEMENTS = (i8, i16, i32, i64, f16, bf16, f32, f64)
"""LLVM holds a sequence of these as plain data, and not as constants of their own."""
_MOST_WRITTEN_ZEROS = 2**24
"""Bytes. xDSL holds each element of a dense attribute, so more become an `llvm.mlir.zero`."""


def scalar_attribute(constant: Constant) -> IntegerAttr | FloatAttr | None:
    type = constant.type
    if constant.kind != "number":
        return None
    if width := integer_width(type):
        return IntegerAttr(signed(constant.bits, width), cast(IntegerType, type))
    try:
        return float_from_bits(constant.bits, type) if isinstance(type, AnyFloat) else None
    except ValueError:
        return None


def as_attribute(constant: Constant, context: ImportContext) -> Attribute | None:
    """`None` for a constant that only ops can make."""
    if constant.kind == "string":
        return string_of(constant.data)
    if constant.kind in ("aggregate", "splat", "zeroinitializer"):
        return _dense(constant, context)
    return scalar_attribute(constant)


def _dense(constant: Constant, context: ImportContext) -> Attribute | None:
    shape, element = list[int](), constant.type
    while isinstance(element, llvm.ArrayType):
        shape, element = [*shape, element.size], element.element_type
    if (vector := llvm.as_vector(element)) is not None:
        shape, element = [*shape, vector.element_count()], vector.element_type
    if not 0 < len(shape) <= limits.MAX_RANK or not isinstance(element, IntegerType | AnyFloat):
        return None
    if vector is not None and (
        llvm.is_scalable(vector) or not 0 < prod(shape) <= limits.MAX_VECTOR_ELEMENTS
    ):
        return None
    element = cast(Attribute, element)
    type: Any = TensorType(element, shape) if vector is None else VectorType(element, shape)
    # An array of zeros has a short form, which only MLIR's output has no use for.
    is_zero = constant.kind == "zeroinitializer"
    if is_zero and vector is None and not context.options.like_mlir:
        return None
    if is_wide(element):
        numbers = [context.operands.zero(element)] if is_zero else _leaves(constant)
        values = [value for value in map(scalar_attribute, numbers) if value is not None]
        is_complete = len(values) == (1 if is_zero or constant.kind == "splat" else prod(shape))
        return WideElementsAttr(type, ArrayAttr(values)) if is_complete else None
    size = element_size(element)
    if is_zero and prod(shape) * size > _MOST_WRITTEN_ZEROS:
        return None
    context.spend(prod(shape) * size * is_zero)
    pieces = [bytes(prod(shape) * size)] if is_zero else list(_pieces(constant, size, context))
    if None in pieces:
        return None
    data = b"".join(filter(None, pieces))
    return DenseIntOrFPElementsAttr.new((type, BytesAttr(data)))


def _leaves(constant: Constant) -> Iterator[Constant]:
    if constant.kind not in ("aggregate", "splat"):
        yield constant
    else:
        for part in constant.operands:
            yield from _leaves(part)


def _pieces(constant: Constant, size: int, context: ImportContext) -> Iterator[bytes | None]:
    """The bytes of the numbers in a constant, with `None` for anything else."""
    match constant.kind:
        case "number":
            width = integer_width(constant.type)
            number = signed(constant.bits, width) if width else constant.bits
            yield (number % (1 << 8 * size)).to_bytes(size, "little")
        case "string":
            yield constant.data
        case "splat":
            context.spend(size * llvm.element_count(constant.type))
            for piece in _pieces(constant.operands[0], size, context):
                yield piece and piece * llvm.element_count(constant.type)
        case "aggregate":
            for element in constant.operands:
                yield from _pieces(element, size, context)
        case _:
            yield None


def shuffle_mask(mask: Constant, context: ImportContext) -> list[int]:
    count = llvm.element_count(mask.type)
    context.spend(4 * count)
    lanes = mask.operands if mask.kind == "aggregate" else (mask.operands or (mask,)) * count
    return [-1 if lane.kind in ("undef", "poison") else lane.bits for lane in lanes]


def address(
    operands: Sequence[SSAValue],
    constants: Sequence[Constant | None],
    element_type: Attribute,
    flags: Sequence[str] | set[str],
) -> llvm.GEPOp:
    """A `getelementptr`. `constants` has an entry for each operand."""
    base, *indices = operands
    path: list[SSAValue | int] = [*indices[:1]]
    type = element_type
    for index, constant in zip(indices[1:], constants[2:], strict=True):
        if isinstance(type, llvm.StructType):
            assert constant is not None
            path.append(field := (constant.operands or (constant,))[0].bits)
            type = type.fields[field]
        else:
            path.append(index)
            type = type.element_type if isinstance(type, llvm.ArrayType) else llvm.scalar_type(type)
    shaped = next((each.type for each in operands if llvm.as_vector(each.type)), base.type)
    no_wrap = llvm.GEPNoWrap.NONE
    for flag in flags:
        no_wrap |= NO_WRAP_FLAGS[flag]
    result_type = llvm.with_scalar_type(shaped, llvm.scalar_type(base.type))
    return llvm.GEPOp(base, element_type, path, no_wrap=no_wrap, result_type=result_type)


class ConstantPool:
    """Makes each constant once, at the start of a block, in the order that MLIR does."""

    def __init__(self, context: ImportContext, block: Block) -> None:
        self._context, self._block = context, block
        self._values: dict[Constant, SSAValue] = {}
        self._last: Operation | None = None

    def value(self, constant: Constant) -> SSAValue:
        if (value := self._values.get(constant)) is None:
            attribute = as_attribute(constant, self._context)
            if attribute is None or self._context.options.like_mlir:
                for part in reversed(self._parts(constant)):
                    self.value(part)
            if attribute is None:
                value = self._compute(constant)
            else:
                value = self._emit(llvm.ConstantOp(attribute, constant.type))
            self._values[constant] = value
        return value

    def _emit(self, op: Operation) -> SSAValue:
        if self._last is not None:
            self._block.insert_op_after(op, self._last)
        elif self._block.first_op is not None:
            self._block.insert_op_before(op, self._block.first_op)
        else:
            self._block.add_op(op)
        op.location, self._last = UNKNOWN, op
        return op.results[0]

    def _parts(self, constant: Constant) -> Sequence[Constant]:
        """The constants that LLVM takes this one to be made of."""
        type, operands, reader = constant.type, constant.operands, self._context.operands
        if constant.kind == "zeroinitializer" and self._context.options.like_mlir:
            if isinstance(type, llvm.ArrayType):
                return [reader.zero(type.element_type)] * bool(type.size)
            if isinstance(type, llvm.StructType):
                return list(map(reader.zero, type.fields))
            return [reader.zero(llvm.scalar_type(type))] if llvm.as_vector(type) else []
        if constant.kind == "splat" and llvm.is_scalable(type):
            index = reader.number(reader.types.integer(64), 0)
            return [index, *operands, reader.make(type, "poison")]
        is_sequence = constant.kind in ("aggregate", "splat") and not isinstance(
            type, llvm.StructType
        )
        if is_sequence and operands[0].type in _PACKED_ELEMENTS:
            return () if all(each.kind == "number" for each in operands) else operands
        return operands[:2] if constant.kind == "shufflevector" else operands

    def _compute(self, constant: Constant) -> SSAValue:
        type, kind, context = constant.type, constant.kind, self._context
        match kind:
            case "number":
                width = llvm.DataLayout().bits(type)
                bits = context.operands.number(context.types.integer(width), constant.bits)
                return self._emit(llvm.BitcastOp(self.value(bits), type))
            case "none":
                return self._emit(llvm.NoneTokenOp())
            case "symbol":
                space = cast(llvm.PointerType, type).address_space
                return self._emit(llvm.AddressOfOp(context.symbol_name(constant.words[0]), space))
            case "dso_local_equivalent":
                name = context.symbol_name(constant.operands[0].words[0])
                return self._emit(llvm.DSOLocalEquivalentOp(name))
            case "blockaddress":
                function, label = constant.words
                if (tag := context.block_tags.get((function, label))) is None:
                    raise Error("cannot import the address of an entry block")
                return self._emit(llvm.BlockAddressOp(context.symbol_name(function), tag))
            case "aggregate" | "splat":
                return self._aggregate(constant)
            case _ if kind in _UNIFORM:
                return self._emit(_UNIFORM[kind](type))
            case _:
                return self._emit(self._expression(constant))

    def _expression(self, constant: Constant) -> Operation:
        operands = list(map(self.value, self._parts(constant)))
        if constant.element_type is not None:
            return address(operands, constant.operands, constant.element_type, constant.words)
        if constant.kind == "shufflevector":
            return llvm.ShuffleVectorOp(
                operands[0], operands[1], shuffle_mask(constant.operands[2], self._context)
            )
        kind = op_class(constant.kind)
        properties = flag_properties(kind, constant.words)
        return kind.build(operands=operands, result_types=[constant.type], properties=properties)

    def _aggregate(self, constant: Constant) -> SSAValue:
        type, elements = constant.type, list(map(self.value, constant.operands))
        if constant.kind == "splat":
            reader = self._context.operands
            empty = self.value(reader.make(type, "poison"))
            lane = self.value(reader.number(reader.types.integer(64), 0))
            first = self._emit(llvm.InsertElementOp(empty, elements[0], lane))
            mask = shuffle_mask(reader.zero(type), self._context)
            return self._emit(llvm.ShuffleVectorOp(first, empty, mask))
        whole = self._emit(llvm.UndefOp(type))
        for index, element in enumerate(elements):
            if llvm.as_vector(type) is None:
                whole = self._emit(llvm.InsertValueOp(whole, element, index))
            else:
                lane = self._emit(llvm.ConstantOp(IntegerAttr(index, i32)))
                whole = self._emit(llvm.InsertElementOp(whole, element, lane))
        return whole
