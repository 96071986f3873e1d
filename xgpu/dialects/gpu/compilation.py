"""Attributes that describe compiled device code."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Protocol, Self, runtime_checkable

from xdsl.dialects.builtin import (
    ArrayAttr,
    BytesAttr,
    DictionaryAttr,
    IntegerAttr,
    NoneAttr,
    StringAttr,
)
from xdsl.ir import Attribute, BuiltinAttribute, Operation, ParametrizedAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.utils import KeywordAttr, parse_optional_enum
from xgpu.xdsl_ext.deferred import attr_definition


@runtime_checkable
class VerifiesModule(Protocol):
    """A target attribute that makes demands of the `gpu.module` that it is on."""

    def verify_target(self, module: Operation) -> None:
        """Raise `VerifyException` or `Error` if `module` cannot be compiled for this target."""


def is_target(attribute: Attribute) -> bool:
    """Whether `attribute` may be a target. The gpu dialect does not know the vendors' classes."""
    return not isinstance(attribute, BuiltinAttribute) and not attribute.name.startswith("gpu.")


class CompilationTarget(StrEnum):
    OFFLOAD = "offload"
    ASSEMBLY = "assembly"
    BINARY = "bin"
    FATBIN = "fatbin"


class _FormatAttr(KeywordAttr[CompilationTarget], name="gpu.object_format"): ...


@attr_definition
class KernelMetadataAttr(ParametrizedAttribute):
    """A compiled kernel's signature, and what the compiler reported about it."""

    name = "gpu.kernel_metadata"

    kernel: StringAttr
    function_type: Attribute
    arg_attrs: ArrayAttr[DictionaryAttr] | NoneAttr
    metadata: DictionaryAttr | NoneAttr

    def verify(self) -> None:
        if not self.kernel.data:
            raise VerifyException("a kernel needs a name")

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        optional: dict[str, Attribute] = {"arg_attrs": NoneAttr(), "metadata": NoneAttr()}
        with parser.in_angle_brackets():
            kernel = StringAttr(parser.parse_str_literal())
            parser.parse_punctuation(",")
            function_type = parser.parse_type()
            while parser.parse_optional_punctuation(","):
                if (key := parser.parse_optional_keyword_in(optional)) is None:
                    parser.raise_error("expected 'arg_attrs' or 'metadata'")
                parser.parse_punctuation("=")
                optional[key] = parser.parse_attribute()
        return kernel, function_type, *optional.values()

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_list((self.kernel, self.function_type), printer.print_attribute)
            for key, value in (("arg_attrs", self.arg_attrs), ("metadata", self.metadata)):
                if not isinstance(value, NoneAttr):
                    printer.print_string(f", {key} = ")
                    printer.print_attribute(value)


@attr_definition
class KernelTableAttr(ParametrizedAttribute):
    """The kernels of an object, in the order of their names."""

    name = "gpu.kernel_table"

    kernel_table: ArrayAttr[KernelMetadataAttr]

    @classmethod
    def of(cls, kernels: Sequence[KernelMetadataAttr]) -> Self:
        return cls(ArrayAttr(sorted(kernels, key=lambda each: each.kernel.data)))

    def verify(self) -> None:
        if len({each.kernel for each in self.kernel_table}) != len(self.kernel_table):
            raise VerifyException("two kernels of a table have the same name")

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            kernels = parser.parse_optional_attribute() or ArrayAttr([])
        if not isa(kernels, ArrayAttr[KernelMetadataAttr]):
            parser.raise_error("expected a list of #gpu.kernel_metadata")
        return cls.of(kernels.data).parameters

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            if self.kernel_table.data:
                printer.print_attribute(self.kernel_table)


@attr_definition
class ObjectAttr(ParametrizedAttribute):
    """A `gpu.module`, compiled for one target."""

    name = "gpu.object"

    target: Attribute
    format: _FormatAttr
    object: BytesAttr
    properties: DictionaryAttr | NoneAttr
    kernels: KernelTableAttr | NoneAttr

    def __init__(
        self,
        target: Attribute,
        format: CompilationTarget,
        object: bytes,
        *,
        properties: DictionaryAttr | None = None,
        kernels: KernelTableAttr | None = None,
    ) -> None:
        optional = (NoneAttr() if each is None else each for each in (properties, kernels))
        super().__init__(target, _FormatAttr(format), BytesAttr(object), *optional)

    def verify(self) -> None:
        if not is_target(self.target):
            raise VerifyException(f"{self.target} is no GPU target")

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        properties = kernels = NoneAttr()
        with parser.in_angle_brackets():
            target = parser.parse_attribute()
            parser.parse_punctuation(",")
            if parser.parse_optional_keyword("properties"):
                parser.parse_punctuation("=")
                properties = parser.parse_attribute()
                parser.parse_punctuation(",")
            if parser.parse_optional_keyword("kernels"):
                parser.parse_punctuation("=")
                kernels = parser.parse_optional_attribute() or KernelTableAttr.new(
                    KernelTableAttr.parse_parameters(parser)
                )
                parser.parse_punctuation(",")
            if format := parse_optional_enum(parser, CompilationTarget):
                parser.parse_punctuation("=")
            contents = parser.parse_optional_bytes_literal() or parser.parse_str_literal().encode()
        format = _FormatAttr(format or CompilationTarget.FATBIN)
        return target, format, BytesAttr(contents), properties, kernels

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_attribute(self.target)
            if not isinstance(self.properties, NoneAttr):
                printer.print_string(", properties = ")
                printer.print_attribute(self.properties)
            if not isinstance(self.kernels, NoneAttr):
                printer.print_string(", kernels = ")
                self.kernels.print_parameters(printer)
            format = self.format.data
            printer.print_string(", " if format is CompilationTarget.FATBIN else f", {format} = ")
            printer.print_bytes_literal(self.object.data)


@attr_definition
class SelectObjectAttr(ParametrizedAttribute):
    """Picks the object of a `gpu.binary` to embed: by position, by target, or the first."""

    name = "gpu.select_object"

    target: Attribute

    def __init__(self, target: Attribute | None = None) -> None:
        super().__init__(NoneAttr() if target is None else target)

    def verify(self) -> None:
        if isa(self.target, IntegerAttr):
            if self.target.value.data < 0:
                raise VerifyException("the position of an object cannot be negative")
        elif not isinstance(self.target, NoneAttr) and not is_target(self.target):
            raise VerifyException(f"{self.target} is neither a position nor a GPU target")

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        if not parser.parse_optional_punctuation("<"):
            return (NoneAttr(),)
        target = parser.parse_attribute()
        parser.parse_punctuation(">")
        return (target,)

    def print_parameters(self, printer: Printer) -> None:
        if not isinstance(self.target, NoneAttr):
            with printer.in_angle_brackets():
                printer.print_attribute(self.target)
