"""The types of the LLVM dialect. Integers, floats and vectors are the builtin ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import cast

from xdsl.dialects.builtin import (
    ArrayAttr,
    BFloat16Type,
    BoolAttr,
    Float16Type,
    Float32Type,
    Float64Type,
    Float80Type,
    Float128Type,
    IntAttr,
    IntegerType,
    NoneAttr,
    Signedness,
    StringAttr,
    UnitAttr,
)
from xdsl.ir import Attribute, ParametrizedAttribute, TypeAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.dialects.utils import as_vector
from xgpu.support.errors import did_you_mean
from xgpu.xdsl_ext.deferred import attr_definition
from xgpu.xdsl_ext.internals import peek


class _DialectType(ParametrizedAttribute, TypeAttribute):
    """A type of the llvm dialect. Inside another, it is written without `!llvm.`."""

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        return ()


def _parse_nested(parser: AttrParser) -> Attribute:
    token = peek(parser)
    if token.kind is MLIRTokenKind.BARE_IDENT and (nested := _BY_KEYWORD.get(token.text)):
        parser.parse_identifier()
        return nested.new(nested.parse_parameters(parser))
    if (type := parser.parse_optional_type()) is None:
        hint = did_you_mean(token.text, list(_BY_KEYWORD))
        parser.raise_error(f"expected a type; {hint}" if hint else "expected a type")
    return type


def _print_nested(printer: Printer, type: Attribute) -> None:
    if isinstance(type, _DialectType):
        printer.print_string(type.name.removeprefix("llvm."))
        type.print_parameters(printer)
    else:
        printer.print_attribute(type)


def _parse_size(parser: AttrParser) -> IntAttr:
    return IntAttr(parser.parse_integer(allow_boolean=False, allow_negative=False))


@attr_definition
class VoidType(_DialectType):
    name = "llvm.void"


@attr_definition
class TokenType(_DialectType):
    name = "llvm.token"


@attr_definition
class LabelType(_DialectType):
    name = "llvm.label"


@attr_definition
class MetadataType(_DialectType):
    name = "llvm.metadata"


@attr_definition
class PPCFP128Type(_DialectType):
    name = "llvm.ppc_fp128"


@attr_definition
class X86AMXType(_DialectType):
    name = "llvm.x86_amx"


@attr_definition
class PointerType(_DialectType):
    """`!llvm.ptr<3>`"""

    name = "llvm.ptr"

    space: IntAttr

    def __init__(self, address_space: int = 0) -> None:
        super().__init__(IntAttr(address_space))

    @property
    def address_space(self) -> int:
        return self.space.data

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        if not parser.parse_optional_punctuation("<"):
            return (IntAttr(0),)
        if peek(parser).kind is not MLIRTokenKind.INTEGER_LIT:
            parser.raise_error("expected an address space; pointers have no element type")
        space = _parse_size(parser)
        parser.parse_punctuation(">")
        return (space,)

    def print_parameters(self, printer: Printer) -> None:
        if self.address_space:
            printer.print_string(f"<{self.address_space}>")


@attr_definition
class ArrayType(_DialectType):
    """`!llvm.array<4 x f32>`"""

    name = "llvm.array"

    length: IntAttr
    element_type: Attribute

    def __init__(self, size: int, element_type: Attribute) -> None:
        super().__init__(IntAttr(size), element_type)

    @property
    def size(self) -> int:
        return self.length.data

    def verify(self) -> None:
        if isinstance(self.element_type, (*_NEVER_ELEMENTS, X86AMXType)):
            raise VerifyException(f"invalid array element type: {self.element_type}")

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            size = parser.parse_shape_dimension(allow_dynamic=False)
            parser.parse_shape_delimiter()
            return IntAttr(size), _parse_nested(parser)

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_string(f"{self.size} x ")
            _print_nested(printer, self.element_type)


@attr_definition
class StructType(_DialectType):
    """`!llvm.struct<(i32, f32)>`, or with a name, `!llvm.struct<"pair", packed (i32, f32)>`."""

    name = "llvm.struct"

    name_attr: StringAttr | NoneAttr
    body: ArrayAttr[Attribute] | UnitAttr | NoneAttr
    """The fields; `NoneAttr` if the struct is opaque, `UnitAttr` where it occurs within itself."""
    packed_attr: BoolAttr

    def __init__(
        self, fields: Iterable[Attribute] | None, *, name: str | None = None, packed: bool = False
    ) -> None:
        """A named struct whose `fields` are `None` is opaque."""
        super().__init__(
            NoneAttr() if name is None else StringAttr(name),
            NoneAttr() if fields is None else ArrayAttr(fields),
            BoolAttr.from_bool(packed),
        )

    @property
    def fields(self) -> tuple[Attribute, ...]:
        return self.body.data if isinstance(self.body, ArrayAttr) else ()

    @property
    def identifier(self) -> str | None:
        return self.name_attr.data if isinstance(self.name_attr, StringAttr) else None

    @property
    def is_packed(self) -> bool:
        return bool(self.packed_attr)

    @property
    def is_opaque(self) -> bool:
        return isinstance(self.body, NoneAttr)

    @property
    def is_self_reference(self) -> bool:
        return isinstance(self.body, UnitAttr)

    def verify(self) -> None:
        if self.identifier is None and not isinstance(self.body, ArrayAttr):
            raise VerifyException("only a named struct can be opaque")
        for field in self.fields:
            if isinstance(field, _NEVER_ELEMENTS):
                raise VerifyException(f"invalid struct element type: {field}")

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            start = parser.pos
            if (name := parser.parse_optional_str_literal()) is None:
                return NoneAttr(), *cls._parse_body(parser)
            # A name holds for the whole input, as an alias does. No alias can have this key.
            known, key = parser.attribute_aliases, f'!llvm.struct<"{name}">'
            earlier = cast(StructType | None, known.get(key))
            if earlier is not None and earlier.is_self_reference:
                if peek(parser).kind is MLIRTokenKind.COMMA:
                    parser.raise_error(f'the name "{name}" is taken by an enclosing struct', start)
                return earlier.parameters
            if not parser.parse_optional_punctuation(","):
                parser.raise_error("a struct may lack a body only within itself", start)
            known[key] = cls.new((StringAttr(name), UnitAttr(), BoolAttr.from_bool(False)))
            known[key] = struct = cls.new((StringAttr(name), *cls._parse_body(parser)))
            if earlier is not None and _outline(earlier) != _outline(struct):
                parser.raise_error(f'struct "{name}" already has a different body', start)
            return struct.parameters

    @staticmethod
    def _parse_body(parser: AttrParser) -> tuple[Attribute, Attribute]:
        if parser.parse_optional_keyword("opaque"):
            return NoneAttr(), BoolAttr.from_bool(False)
        is_packed = parser.parse_optional_keyword("packed") is not None
        fields = parser.parse_comma_separated_list(
            parser.Delimiter.PAREN, lambda: _parse_nested(parser)
        )
        return ArrayAttr(fields), BoolAttr.from_bool(is_packed)

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            if self.identifier is not None:
                printer.print_string_literal(self.identifier)
                if self.is_self_reference:
                    return
                printer.print_string(", ")
            if self.is_opaque:
                printer.print_string("opaque")
                return
            if self.is_packed:
                printer.print_string("packed ")
            with printer.in_parens():
                printer.print_list(self.fields, lambda field: _print_nested(printer, field))


def _outline(type: Attribute, *, is_outermost: bool = True) -> object:
    """A type with the named structs within it cut down to their names."""
    if isinstance(type, StructType) and type.identifier is not None and not is_outermost:
        return type.identifier
    if isinstance(type, _DialectType):
        parts = type.parameters
    elif isinstance(type, ArrayAttr):
        parts = cast(ArrayAttr[Attribute], type).data
    else:
        return type
    return [_outline(part, is_outermost=False) for part in parts]


@attr_definition
class FunctionType(_DialectType):
    """`!llvm.func<i32 (ptr, ...)>`"""

    name = "llvm.func"

    input_types: ArrayAttr[Attribute]
    output: Attribute
    """The result type, which is `VoidType` if the function returns nothing."""
    variadic_attr: BoolAttr

    def __init__(
        self, inputs: Iterable[Attribute], output: Attribute | None = None, variadic: bool = False
    ) -> None:
        result = VoidType() if output is None else output
        super().__init__(ArrayAttr(inputs), result, BoolAttr.from_bool(variadic))

    @property
    def inputs(self) -> tuple[Attribute, ...]:
        return self.input_types.data

    @property
    def outputs(self) -> tuple[Attribute, ...]:
        """The result types of a call: none or one."""
        return () if isinstance(self.output, VoidType) else (self.output,)

    @property
    def is_variadic(self) -> bool:
        return bool(self.variadic_attr)

    def verify(self) -> None:
        if isinstance(self.output, FunctionType | MetadataType | LabelType):
            raise VerifyException(f"invalid function result type: {self.output}")
        for type in self.inputs:
            if isinstance(type, VoidType | FunctionType):
                raise VerifyException(f"invalid function argument type: {type}")

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        inputs: list[Attribute] = []
        is_variadic = False
        with parser.in_angle_brackets():
            output = _parse_nested(parser)
            with parser.in_parens():
                has_more = peek(parser).kind is not MLIRTokenKind.R_PAREN
                while has_more:
                    if is_variadic := parser.parse_optional_punctuation("...") is not None:
                        break
                    inputs.append(_parse_nested(parser))
                    has_more = parser.parse_optional_punctuation(",") is not None
        return ArrayAttr(inputs), output, BoolAttr.from_bool(is_variadic)

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            _print_nested(printer, self.output)
            printer.print_string(" ")
            with printer.in_parens():
                printer.print_list(self.inputs, lambda type: _print_nested(printer, type))
                if self.is_variadic:
                    printer.print_string(", ..." if self.inputs else "...")


@attr_definition
class TargetExtType(_DialectType):
    """`!llvm.target<"spirv.Image", i32, 0>`"""

    name = "llvm.target"

    ext_type_name: StringAttr
    type_params: ArrayAttr[Attribute]
    int_params: ArrayAttr[IntAttr]

    def __init__(self, name: str, types: Iterable[Attribute] = (), ints: Iterable[int] = ()):
        super().__init__(StringAttr(name), ArrayAttr(types), ArrayAttr(map(IntAttr, ints)))

    @property
    def has_zero(self) -> bool:
        return self.ext_type_name.data.startswith("spirv.")

    @property
    def can_be_global(self) -> bool:
        return self.ext_type_name.data.startswith("spirv.")

    @property
    def supports_memory_ops(self) -> bool:
        return self.can_be_global or self.ext_type_name.data == "aarch64.svcount"

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        types: list[Attribute] = []
        ints: list[IntAttr] = []
        with parser.in_angle_brackets():
            name = parser.parse_str_literal()
            while parser.parse_optional_punctuation(","):
                if ints or peek(parser).kind is MLIRTokenKind.INTEGER_LIT:
                    ints.append(_parse_size(parser))
                else:
                    types.append(parser.parse_type())
        return StringAttr(name), ArrayAttr(types), ArrayAttr(ints)

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_attribute(self.ext_type_name)
            for type in self.type_params:
                printer.print_string(", ")
                printer.print_attribute(type)
            for number in self.int_params:
                printer.print_string(f", {number.data}")


_BY_KEYWORD = {type.name.removeprefix("llvm."): type for type in _DialectType.__subclasses__()}
_NEVER_ELEMENTS = (VoidType, LabelType, MetadataType, FunctionType, TokenType)
_FLOATS = frozenset(
    (BFloat16Type, Float16Type, Float32Type, Float64Type, Float80Type, Float128Type, PPCFP128Type)
)


def is_integer(type: Attribute) -> bool:
    """Whether this is a signless integer, the only kind that LLVM has."""
    return (
        isinstance(type, IntegerType)
        and cast(IntegerType, type).signedness.data is Signedness.SIGNLESS
    )


def is_float(type: Attribute) -> bool:
    """Whether this is one of the floating-point types that LLVM has."""
    return type.__class__ in _FLOATS


def is_compatible(type: Attribute) -> bool:
    """Whether LLVM has this type, and every type within it."""
    if (vector := as_vector(type)) is not None:
        return len(vector.shape) == 1 and is_compatible(vector.element_type)
    if not isinstance(type, _DialectType):
        return is_integer(type) or is_float(type)
    match type:
        case StructType():
            return all(map(is_compatible, type.fields))
        case ArrayType():
            return is_compatible(type.element_type)
        case FunctionType():
            return all(map(is_compatible, (type.output, *type.inputs)))
        case TargetExtType():
            return all(map(is_compatible, type.type_params))
        case _:
            return True
