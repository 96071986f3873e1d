"""Constants: from attributes to trees of literals, and from those to text."""

import math
import struct
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import cast

from xdsl.dialect_interfaces.op_asm import OpAsmDialectInterface
from xdsl.dialects.builtin import (
    AnyFloat,
    Builtin,
    ComplexType,
    ContainerType,
    DenseArrayBase,
    DenseIntOrFPElementsAttr,
    DenseResourceAttr,
    FloatAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    Signedness,
    SymbolRefAttr,
    bf16,
    f16,
    f32,
    f64,
    f80,
)
from xdsl.ir import Attribute
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.support.errors import Error
from xgpu.support.integers import signed
from xgpu.support.limits import MAX_WRITTEN_ELEMENTS
from xgpu.xdsl_ext.builtin.attributes import SparseElementsAttr, WideElementsAttr
from xgpu.xdsl_ext.builtin.literals import element_size, float_bits, is_splat

from .properties import elements, is_array, is_string, string
from .types import TypePrinter, integer_width
from .values import identifier, quote, to_bytes

Constant = str | bytes | list["Constant"]
"""A literal without its type, an array of i8, or the elements of an aggregate or a vector."""

_ZEROS = frozenset(
    ("0", "false", "null", "zeroinitializer", "0.000000e+00", "0xH0000", "0xR0000"),
)


def zero(type: Attribute) -> str:
    if (width := integer_width(type)) is not None:
        return integer_literal(0, width)
    if isinstance(type, AnyFloat):
        return _float_literal(0, type)
    if isinstance(type, llvm.TokenType):
        return "none"
    return "null" if isinstance(type, llvm.PointerType) else "zeroinitializer"


def integer_literal(value: int, width: int) -> str:
    if width == 1:
        return "true" if value & 1 else "false"
    return str(signed(value, width))


def _float_literal(bits: int, type: AnyFloat) -> str:
    if type == f32 and bits >> 23 & 0xFF == 0xFF:
        # Converting would quieten a signalling NaN.
        return f"0x{bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29:016X}"
    if type in (f32, f64):
        data = bits.to_bytes(type.bitwidth // 8, "little")
        (value,) = struct.unpack("<f" if type == f32 else "<d", data)
        if math.isfinite(value) and float(f"{value:.5e}") == value:
            return f"{value:.6e}"
        return f"0x{bits if type == f64 else float_bits(value, f64):016X}"
    if type in (f16, bf16):
        return f"0x{'H' if type == f16 else 'R'}{bits:04X}"
    return f"0xK{bits:020X}" if type == f80 else f"0xL{bits % 2**64:016X}{bits >> 64:016X}"


def _scalar(bits: int, source: Attribute, type: Attribute) -> str:
    """The literal of `type` for a number of type `source`. Narrow floats travel as integers."""
    if (width := integer_width(type)) is not None:
        if isinstance(source, AnyFloat) and source.bitwidth != width:
            raise Error(f"a constant of type {source} does not fit {type}")
        return integer_literal(bits, width)
    if isinstance(type, AnyFloat) and source == type:
        return _float_literal(bits, type)
    raise Error(f"a constant of type {source} does not fit {type}")


def _check_count(count: int) -> None:
    if count > MAX_WRITTEN_ELEMENTS:
        raise Error(
            f"a constant that is not all zeros has at most {MAX_WRITTEN_ELEMENTS} elements",
            hint="leave it zero or uninitialized, and fill it at run time",
        )


def scalar_count(type: Attribute) -> int:
    if isinstance(type, llvm.StructType):
        return sum(map(scalar_count, type.fields))
    if isinstance(type, llvm.ArrayType):
        return type.size * scalar_count(type.element_type)
    return 1 if (vector := llvm.as_vector(type)) is None else vector.element_count()


def element_types(type: Attribute) -> Sequence[Attribute] | None:
    """The type of each element of an aggregate or a vector."""
    if isinstance(type, llvm.StructType):
        return type.fields
    if isinstance(type, llvm.ArrayType):
        _check_count(type.size)
        return [type.element_type] * type.size
    vector = llvm.as_vector(type)
    return None if vector is None else [vector.element_type] * vector.element_count()


def from_attribute(attribute: Attribute, type: Attribute) -> Constant:
    match attribute:
        case IntegerAttr():
            value = attribute.value.data
            return _scalar(
                value & 1 if integer_width(attribute.type) == 1 else value, attribute.type, type
            )
        case FloatAttr():
            return _scalar(float_bits(attribute.value.data, attribute.type), attribute.type, type)
        case DenseIntOrFPElementsAttr():
            return _from_dense(attribute, type)
        case DenseResourceAttr():
            return _from_resource(attribute, type)
        case SparseElementsAttr():
            return _from_dense(attribute.dense, type)
        case WideElementsAttr():
            return _from_wide(attribute, type)
        case DenseArrayBase():
            return _from_bytes(attribute.data.data, attribute.elt_type, type, is_splat=False)
        case llvm.ZeroAttr():
            return zero(type)
        case llvm.UndefAttr():
            return "undef"
        case llvm.PoisonAttr():
            return "poison"
        case SymbolRefAttr():
            return identifier("@", string(attribute))
        case _ if is_string(attribute):
            return to_bytes(string(attribute))
        case _:
            types = element_types(type)
            if not is_array(attribute) or types is None or len(types) != len(elements(attribute)):
                raise Error(f"cannot make a constant of type {type} from {attribute}")
            return list(map(from_attribute, elements(attribute), types))


def _from_dense(dense: DenseIntOrFPElementsAttr, type: Attribute) -> Constant:
    return _from_bytes(dense.data.data, dense.get_element_type(), type, is_splat=is_splat(dense))


def _from_wide(wide: WideElementsAttr, type: Attribute) -> Constant:
    numbers = [
        float_bits(each.value.data, each.type) if isinstance(each, FloatAttr) else each.value.data
        for each in wide.values
    ]
    if not any(numbers):
        return zero(type)
    _check_count(wide.type.element_count())
    return _from_numbers(iter(numbers), wide.type.element_type, type, is_splat=len(numbers) == 1)


def _from_resource(resource: DenseResourceAttr, type: Attribute) -> Constant:
    key, blobs = resource.resource_handle.data, Builtin.get_interface(OpAsmDialectInterface)
    try:
        # A blob begins with its alignment, in four bytes.
        data = bytes.fromhex(((blobs and blobs.lookup(key)) or "").removeprefix("0x"))[4:]
    except ValueError:
        raise Error(f"the resource '{key}' is not hexadecimal") from None
    source = cast(ContainerType[Attribute], resource.type).get_element_type()
    if len(data) != (size := resource.type.element_count() * _element_size(source)):
        raise Error(f"the resource '{key}' has {len(data)} bytes, but its type needs {size}")
    return _from_bytes(data, source, type, is_splat=False)


def _element_size(type: Attribute) -> int:
    if not isinstance(type, IntegerType | IndexType | AnyFloat | ComplexType):
        raise Error(f"cannot make a constant from elements of type {type}")
    try:
        return element_size(cast(Attribute, type))
    except ValueError as problem:
        raise Error(str(problem)) from None


def _from_bytes(data: bytes, source: Attribute, type: Attribute, *, is_splat: bool) -> Constant:
    """The constant of `type` whose scalars, at any depth, are the numbers in `data`."""
    count = scalar_count(type)
    if data.count(0) == len(data) and (data or not count):
        return zero(type)
    _check_count(count)
    if is_splat:
        data = data[: element_size(source)]
    if source.__class__ is ComplexType:
        source = cast(ComplexType, source).element_type
    size = _element_size(source)
    is_unsigned = isa(source, IntegerType) and source.signedness.data is Signedness.UNSIGNED
    is_signed = not is_unsigned and not isinstance(source, AnyFloat)
    numbers: Iterator[int] = (
        int.from_bytes(data[start : start + size], "little", signed=is_signed)
        for start in range(0, len(data), size)
    )
    return _from_numbers(numbers, source, type, is_splat=is_splat)


def _from_numbers(
    numbers: Iterator[int], source: Attribute, type: Attribute, *, is_splat: bool
) -> Constant:
    if is_splat:
        numbers = cycle(numbers)

    def deal(type: Attribute) -> Constant:
        if (types := element_types(type)) is None:
            if (number := next(numbers, None)) is None:
                raise Error("the constant has fewer elements than its type")
            return _scalar(number, source, type)
        if is_splat and types and not isinstance(type, llvm.StructType):
            return [deal(types[0])] * len(types)
        return list(map(deal, types))

    constant = deal(type)
    if not is_splat and next(numbers, None) is not None:
        raise Error("the constant has more elements than its type")
    return constant


def expand(constant: Constant, type: Attribute) -> list[Constant]:
    """The elements of an aggregate or a vector, in a list of their own."""
    if isinstance(constant, list):
        return list(constant)
    if isinstance(constant, bytes):
        return [integer_literal(byte, 8) for byte in constant]
    types = element_types(type) or ()
    if constant == "zeroinitializer":
        return list(map(zero, types))
    if constant not in ("undef", "poison"):
        raise Error(f"cannot take the constant expression '{constant}' apart")
    return [constant] * len(types)


def render(constant: Constant, type: Attribute, types: TypePrinter) -> str:
    if isinstance(constant, str):
        return constant
    if isinstance(constant, bytes):
        return f"c{quote(constant)}" if any(constant) else "zeroinitializer"
    inner = element_types(type) or []
    if isinstance(type, llvm.ArrayType) and constant and constant.count(constant[0]) == len(inner):
        parts = [render(constant[0], inner[0], types)] * len(inner)
    else:
        parts = [render(*pair, types) for pair in zip(constant, inner, strict=True)]
    distinct = set(parts)
    if distinct <= _ZEROS:
        return "zeroinitializer"
    if distinct in ({"undef"}, {"poison"}):
        return parts[0]
    if llvm.as_vector(type) is not None and len(distinct) == 1:
        return f"splat ({types.text(inner[0])} {parts[0]})"
    if isinstance(type, llvm.StructType):
        text = ", ".join(f"{types.text(t)} {part}" for t, part in zip(inner, parts, strict=True))
        return f"<{{ {text} }}>" if type.is_packed else f"{{ {text} }}"
    element = types.text(inner[0])
    text = f"{element} " + f", {element} ".join(parts)
    return f"[{text}]" if isinstance(type, llvm.ArrayType) else f"<{text}>"
