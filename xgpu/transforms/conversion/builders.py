"""Short sequences of llvm ops that many lowerings need."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import cast

from xdsl.dialects.builtin import (
    BytesAttr,
    DenseIntOrFPElementsAttr,
    IntegerType,
    TensorType,
    i8,
    i32,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.dialects import llvm
from xgpu.dialects.utils.constants import integer_attr
from xgpu.support.errors import Error, Note
from xgpu.targets import AMD

from .rewriter import ConversionRewriter


def index_constant(rewriter: ConversionRewriter, value: int) -> SSAValue:
    type = rewriter.types.index_type
    if not -(2 ** (type.bitwidth - 1)) <= value < 2**type.bitwidth:
        raise Error(f"{value} does not fit in an index of {type.bitwidth} bits")
    return rewriter.emit(llvm.ConstantOp(integer_attr(value), type))


def integer_constant(rewriter: ConversionRewriter, value: int, type: IntegerType = i32) -> SSAValue:
    """`value`, wrapped to `type`."""
    return rewriter.emit(llvm.ConstantOp.integer(value, type))


def bitcast(rewriter: ConversionRewriter, value: SSAValue, type: Attribute) -> SSAValue:
    return value if value.type == type else rewriter.emit(llvm.BitcastOp(value, type))


def integer_cast(value: SSAValue, type: Attribute, *, signed: bool) -> Operation:
    """The op that takes an integer, or a vector of them, to another width."""
    if llvm.bit_width(value.type) > llvm.bit_width(type):
        return llvm.TruncOp(value, type)
    return (llvm.SExtOp if signed else llvm.ZExtOp)(value, type)


def resize(
    rewriter: ConversionRewriter, value: SSAValue, type: Attribute, *, signed: bool = False
) -> SSAValue:
    return value if value.type == type else rewriter.emit(integer_cast(value, type, signed=signed))


def struct_from(
    rewriter: ConversionRewriter, type: Attribute, fields: Iterable[SSAValue]
) -> SSAValue:
    struct = rewriter.emit(llvm.PoisonOp(type))
    for position, field in enumerate(fields):
        struct = rewriter.emit(llvm.InsertValueOp(struct, field, position))
    return struct


def fields_of(rewriter: ConversionRewriter, value: SSAValue) -> list[SSAValue]:
    """The fields of a struct. Any other value is its own only field."""
    if not isinstance(value.type, llvm.StructType):
        return [value]
    return [rewriter.emit(llvm.ExtractValueOp(value, i)) for i in range(len(value.type.fields))]


def host_string(rewriter: ConversionRewriter, stem: str, text: str) -> SSAValue:
    """A pointer to `text` with a null after it, in a global of its own."""
    data = text.encode(errors="surrogateescape") + b"\0"
    string = llvm.GlobalOp(
        rewriter.symbol_namer().unique(stem),
        type := llvm.ArrayType(len(data), i8),
        DenseIntOrFPElementsAttr(TensorType(i8, [len(data)]), BytesAttr(data)),
        linkage=llvm.Linkage.PRIVATE,
        constant=True,
    )
    rewriter.insert(string, InsertPoint.at_start(rewriter.symbol_table().regions[0].block))
    return rewriter.emit(llvm.GEPOp(rewriter.emit(llvm.AddressOfOp(string)), type, [0]))


def size_in_bytes(
    rewriter: ConversionRewriter, type: Attribute, count: SSAValue | int = 1
) -> SSAValue:
    """The size of `count` values, as the distance that they take a null pointer."""
    null = rewriter.emit(llvm.ZeroOp(llvm.PointerType()))
    end = rewriter.emit(llvm.GEPOp(null, rewriter.types.convert(type), [count]))
    return rewriter.emit(llvm.PtrToIntOp(end, rewriter.types.index_type))


def address_space_of(pointer: SSAValue) -> int:
    return cast(llvm.PointerType, pointer.type).address_space


def to_address_space(rewriter: ConversionRewriter, pointer: SSAValue, space: int) -> SSAValue:
    if address_space_of(pointer) == space:
        return pointer
    return rewriter.emit(llvm.AddrSpaceCastOp(pointer, llvm.PointerType(space)))


def stack_allocate(
    rewriter: ConversionRewriter,
    type: Attribute,
    count: SSAValue,
    space: int = 0,
    alignment: int | None = None,
) -> SSAValue:
    """A pointer in address space `space` to room on the stack for `count` values."""
    stack = rewriter.types.layout_at(rewriter.symbol_table()).stack_space
    if stack == 0 and (not rewriter.is_on_device or space == AMD.private_space):
        # NVIDIA numbers local memory as AMD does. Of a host's address spaces nothing is known.
        stack = space
    if space not in (0, stack):
        raise Error(
            f"address space {space} cannot hold stack memory",
            hint="for memory that threads share, use a workgroup attribution or a memref.global",
        )
    allocation = llvm.AllocaOp(count, type, address_space=stack, alignment=alignment or None)
    return to_address_space(rewriter, rewriter.emit(allocation), space)


def declare_function(
    rewriter: ConversionRewriter,
    name: str,
    inputs: Sequence[Attribute],
    output: Attribute | None = None,
    point: InsertPoint | None = None,
) -> llvm.FuncOp:
    """The external function `name`, which is declared at `point` if the nearest module lacks it."""
    type = llvm.FunctionType(inputs, output)
    function = rewriter.declare(name, lambda: llvm.FuncOp(name, type), point)
    if not isinstance(function, llvm.FuncOp) or function.function_type != type:
        raise Error(
            f"lowering needs '{name}' to be an llvm.func of type {type}",
            notes=[Note.at(function, "it is defined differently here")],
        )
    return function


def call_function(
    rewriter: ConversionRewriter,
    name: str,
    arguments: Sequence[SSAValue],
    output: Attribute | None = None,
    point: InsertPoint | None = None,
) -> Sequence[SSAValue]:
    """Call an external function, and return its results: none or one."""
    function = declare_function(rewriter, name, [value.type for value in arguments], output, point)
    return rewriter.insert(llvm.CallOp.to(function, arguments)).results
