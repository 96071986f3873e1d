"""Numbers and dense attributes, bit for bit. xDSL reads `0xFF800000` in a list as 4.29e9."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias, cast

from typing_extensions import override
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AnyFloat,
    ArrayAttr,
    BytesAttr,
    ComplexType,
    DenseArrayBase,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    StringAttr,
    TensorType,
    VectorType,
    f64,
    i1,
    i64,
)
from xdsl.ir import Attribute
from xdsl.parser import Parser
from xdsl.utils.hints import isa
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.support.limits import MAX_CONSTANT_BYTES, MAX_DIGITS, MAX_RANK
from xgpu.xdsl_ext.builtin.attributes import SparseElementsAttr, WideElementsAttr
from xgpu.xdsl_ext.builtin.literals import element_size, float_bits, float_from_bits, is_wide
from xgpu.xdsl_ext.parser.lexer import string_value

_Shaped: TypeAlias = VectorType | TensorType | MemRefType


class _Number(NamedTuple):
    text: str
    position: int


class _Elements(NamedTuple):
    values: Sequence[Sequence[_Number]]
    """Each element as one number, or two if it is complex."""
    shape: tuple[int, ...] | None
    """The shape of the list, or `None` for a splat."""


class LiteralParser(Parser):
    _constant_bytes = 0

    @override
    def parse_optional_str_literal(self) -> str | None:
        token = self._parse_optional_token(MLIRTokenKind.STRING_LIT)
        return token and string_value(token.text)

    @override
    def parse_optional_symbol_name(self) -> StringAttr | None:
        if (token := self._parse_optional_token(MLIRTokenKind.AT_IDENT)) is None:
            return None
        name = token.text[1:]
        return StringAttr(string_value(name) if name.startswith('"') else name)

    def _parse_optional_number(self) -> _Number | None:
        position = self.pos
        if self._current_token.text in ("true", "false"):
            return _Number(self._consume_token().text, position)
        sign = self.parse_optional_punctuation("-") or ""
        if self._current_token.kind in (MLIRTokenKind.INTEGER_LIT, MLIRTokenKind.FLOAT_LIT):
            return _Number(sign + self._consume_token().text, position)
        if sign:
            self.raise_error("expected a number after '-'")
        return None

    def _parse_number(self) -> _Number:
        return self.expect(self._parse_optional_number, "expected a number")

    def _typed(self, number: _Number, type: Attribute) -> IntegerAttr | FloatAttr:
        text, position = number
        is_hex = "x" in text
        if isinstance(type, AnyFloat):
            if "." in text:
                return FloatAttr(float(text), type)
            if not is_hex or text.startswith("-"):
                self.raise_error(f"expected a {type} such as 1.0, or its bits in hex", position)
            if int(text, 16).bit_length() > type.bitwidth:
                self.raise_error(f"too many bits for {type}", position)
            return float_from_bits(int(text, 16), type)
        if not isa(type, IntegerType | IndexType):
            self.raise_error(f"a number cannot have type {type}", position)
        if text in ("true", "false") and type == i1:
            return IntegerAttr(int(text == "true"), i1)
        if not is_hex and not text.lstrip("-").isdigit():
            self.raise_error(f"expected an integer of type {type}", position)
        low, high = (-(2**63), 2**63) if isinstance(type, IndexType) else type.value_range()
        is_too_long = len(text) > (MAX_DIGITS if high > 2**64 else 1000)
        if is_too_long or not low <= (value := int(text, 16 if is_hex else 10)) < high:
            self.raise_error(f"integer constant out of range for {type}", position)
        return IntegerAttr(value, type)

    @override
    def parse_optional_builtin_int_or_float_attr(self) -> IntegerAttr | FloatAttr | None:
        if (number := self._parse_optional_number()) is None:
            return None
        if number.text in ("true", "false"):
            return IntegerAttr(int(number.text == "true"), i1)
        if self.parse_optional_punctuation(":"):
            return self._typed(number, self.parse_type())
        return self._typed(number, f64 if "." in number.text else i64)

    def _parse_elements(self, depth: int = 0) -> _Elements:
        if depth > MAX_RANK:
            self.raise_error(f"constants have at most {MAX_RANK} dimensions")
        start = self.pos
        rows = self.parse_optional_comma_separated_list(
            self.Delimiter.SQUARE, lambda: self._parse_elements(depth + 1)
        )
        if rows is None:
            pair = self.parse_optional_comma_separated_list(
                self.Delimiter.PAREN, self._parse_number
            )
            return _Elements([pair or [self._parse_number()]], None)
        if len(shapes := {row.shape for row in rows}) > 1:
            self.raise_error("the rows of this list differ in shape", start)
        shape = (len(rows), *(next(iter(shapes), None) or ()))
        return _Elements([value for row in rows for value in row.values], shape)

    def _parse_contents(self) -> _Elements | str:
        if self._current_token.kind is MLIRTokenKind.GREATER:
            return _Elements([], None)
        text = self.parse_optional_str_literal()
        return self._parse_elements() if text is None else text

    def _parse_shaped_type(self) -> _Shaped:
        self.parse_punctuation(":")
        start, type = self.pos, self.parse_type()
        if not isa(type, _Shaped) or DYNAMIC_INDEX in type.get_shape():
            self.raise_error("elements need a vector, tensor or memref of static shape", start)
        if not isinstance(type.element_type, IntegerType | IndexType | AnyFloat | ComplexType):
            self.raise_error(f"elements of type {type.element_type} are not supported", start)
        return type

    def _encode(self, parts: Sequence[_Number], type: Attribute) -> bytes:
        is_complex = isinstance(type, ComplexType)
        if len(parts) != 1 + is_complex:
            self.raise_error(f"this is no value of type {type}", parts[0].position)
        if is_complex:
            part_type = cast(ComplexType, type).element_type
            return b"".join(self._encode([part], part_type) for part in parts)
        value = self._typed(parts[0], type)
        if isinstance(value, FloatAttr):
            return float_bits(value.value.data, value.type).to_bytes(element_size(type), "little")
        return value.type.pack((value.value.data,))

    def _dense(self, contents: _Elements | str, type: _Shaped, start: int) -> Any:
        size, count = element_size(type.element_type), math.prod(type.get_shape())
        self._constant_bytes += size * count
        if self._constant_bytes > MAX_CONSTANT_BYTES:
            self.raise_error(f"constants exceed the limit of {MAX_CONSTANT_BYTES >> 20} MiB", start)
        if isinstance(contents, str):
            if not contents.startswith("0x"):
                self.raise_error("expected a string of hexadecimal digits after 0x", start)
            data = bytes.fromhex(contents[2:])
            if type.element_type == i1:
                bits = int.from_bytes(data, "little")
                is_splat = data in (b"\x00", b"\xff")
                data = i1.pack([-(bits >> i & 1) for i in range(1 if is_splat else count)])
        elif contents.values and contents.shape not in (None, type.get_shape()):
            self.raise_error(f"elements of shape {list(contents.shape or ())} are no {type}", start)
        else:
            data = b"".join(self._encode(value, type.element_type) for value in contents.values)
        if len(data) not in (size, size * count):
            self.raise_error(f"{type} has {count} elements, not {len(data) / size:g}", start)
        data *= count if len(data) == size else 1
        return DenseIntOrFPElementsAttr.new((type, BytesAttr(data)))

    @override
    def parse_dense_int_or_fp_elements_attr(self, type: Any) -> DenseIntOrFPElementsAttr:
        start = self.pos
        with self.in_angle_brackets():
            contents = self._parse_contents()
        type = self._parse_shaped_type() if type is None else type
        if is_wide(type.element_type) and not isinstance(contents, str):
            return self._wide(contents, type, start)
        return self._dense(contents, type, start)

    def _wide(self, contents: _Elements, type: _Shaped, start: int) -> Any:
        is_short = contents.shape is None and (contents.values or not type.element_count())
        if not is_short and contents.shape != type.get_shape():
            self.raise_error(f"elements of shape {list(contents.shape or ())} are no {type}", start)
        if any(len(parts) != 1 for parts in contents.values):
            self.raise_error(f"a pair is no value of type {type.element_type}", start)
        values = (self._typed(number, type.element_type) for (number,) in contents.values)
        return WideElementsAttr(type, ArrayAttr(values))

    @override
    def _parse_builtin_densearray_attr(self) -> DenseArrayBase[Any]:
        with self.in_angle_brackets():
            start, type = self.pos, self.parse_type()
            if not isa(type, IntegerType | AnyFloat):
                self.raise_error("the elements of an array must be integers or floats", start)
            numbers: list[_Number] = []
            if self.parse_optional_punctuation(":"):
                numbers = self.parse_comma_separated_list(self.Delimiter.NONE, self._parse_number)
        data = b"".join(self._encode([number], type) for number in numbers)
        return DenseArrayBase[Any].new((type, BytesAttr(data)))

    def _parse_sparse(self) -> SparseElementsAttr:
        start = self.pos
        with self.in_angle_brackets():
            where = what = self._parse_contents()
            if self.parse_optional_punctuation(","):
                what = self._parse_contents()
        type = self._parse_shaped_type()
        shape, size = type.get_shape(), element_size(type.element_type)
        if isinstance(where, str) or not shape:
            self.raise_error("expected a list of indices", start)
        count = where.shape[0] if where.shape else len(where.values)
        where = where._replace(shape=None)
        indices = self._dense(where, TensorType(i64, (count, len(shape))), start)
        values = self._dense(what, TensorType(type.element_type, (count,)), start)
        data = bytearray(self._dense("0x" + "00" * size, type, start).data.data)
        coordinates = iter(indices.get_values())
        for entry in range(count):
            offset = 0
            for extent, coordinate in zip(shape, coordinates, strict=False):
                if not 0 <= coordinate < extent:
                    self.raise_error(f"sparse index #{entry} lies outside {type}", start)
                offset = offset * extent + coordinate
            element = values.data.data[entry * size : (entry + 1) * size]
            data[offset * size : (offset + 1) * size] = element
        dense = DenseIntOrFPElementsAttr[Any].new((type, BytesAttr(bytes(data))))
        return SparseElementsAttr(indices, values, dense)
