"""Attributes that are spelt `<key = value, ...>`."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Self, cast

from xdsl.dialects.builtin import IntAttr, NoneAttr
from xdsl.ir import Attribute, BuiltinAttribute, Data, ParametrizedAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.support.errors import did_you_mean
from xgpu.xdsl_ext.internals import peek

__all__ = ["StructAttr"]


class StructAttr(ParametrizedAttribute):
    """
    An attribute of keys and values. Parameters are named as MLIR's keys. One that may be
    `NoneAttr`, or that is in `DEFAULTS`, can be left out. An `IntAttr` is a bare integer, and an
    attribute of a known dialect class goes without its `#dialect.name`. Override `parse_value` and
    `print_value` for the rest. Where Python reserves a key, the parameter ends in `_`: `name_`,
    `from_`.
    """

    DEFAULTS: ClassVar[Mapping[str, Attribute]] = {}

    @classmethod
    def of(cls, **values: Attribute | None) -> Self:
        """Build from the parameters that are not left out."""
        given = {key: value for key, value in values.items() if value is not None}
        return cls.new([given.get(key, cls._default(key)) for key in cls._keys()])

    @classmethod
    @cache
    def _keys(cls) -> list[str]:
        return [field.removesuffix("_") for field, _ in cls.get_irdl_definition().parameters]

    @classmethod
    @cache
    def _default(cls, key: str) -> Attribute:
        return cls.DEFAULTS.get(key, NoneAttr())

    @classmethod
    @cache
    def _class_of(cls, key: str) -> type[Attribute] | None:
        constraint = cls.get_irdl_definition().parameters[cls._keys().index(key)][1].constr
        bases = (constraint.get_bases() or set()) - {NoneAttr}
        return bases.pop() if len(bases) == 1 else None

    @classmethod
    def parse_value(cls, parser: AttrParser, key: str) -> Attribute:
        base = cls._class_of(key)
        if base is IntAttr:
            return IntAttr(parser.parse_integer())
        is_spelt_out = peek(parser).kind is MLIRTokenKind.HASH_IDENT
        if base is None or is_spelt_out or issubclass(base, BuiltinAttribute):
            return parser.parse_attribute()
        if issubclass(base, ParametrizedAttribute):
            return base.new(base.parse_parameters(parser))
        data = cast(type[Data[Any]], base)
        return data.new(data.parse_parameter(parser))

    def print_value(self, printer: Printer, key: str, value: Attribute) -> None:
        if self._class_of(key) is IntAttr:
            printer.print_int(cast(IntAttr, value).data)
        elif self._class_of(key) is None or isinstance(value, BuiltinAttribute):
            printer.print_attribute(value)
        elif isinstance(value, ParametrizedAttribute):
            value.print_parameters(printer)
        else:
            cast(Data[Any], value).print_parameter(printer)

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        keys = cls._keys()
        values: dict[str, Attribute] = {}

        def parse_entry() -> None:
            start = parser.pos
            key = parser.parse_identifier()
            if key in values:
                parser.raise_error(f"parameter '{key}' is given twice", start)
            if key not in keys:
                hint = did_you_mean(key, keys) or f"it has {', '.join(keys)}"
                parser.raise_error(f"#{cls.name} has no parameter '{key}'; {hint}", start)
            parser.parse_punctuation("=")
            values[key] = cls.parse_value(parser, key)

        parser.parse_optional_comma_separated_list(parser.Delimiter.ANGLE, parse_entry)
        for key, (_, definition) in zip(keys, cls.get_irdl_definition().parameters, strict=True):
            if key not in values and not definition.constr.verifies(cls._default(key)):
                parser.raise_error(f"#{cls.name} needs the parameter '{key}'")
        return [values.get(key, cls._default(key)) for key in keys]

    def print_parameters(self, printer: Printer) -> None:
        def print_entry(key: str) -> None:
            printer.print_string(f"{key} = ")
            self.print_value(printer, key, values[key])

        values = dict(zip(self._keys(), self.parameters, strict=True))
        given = [key for key, value in values.items() if value != self._default(key)]
        with printer.in_angle_brackets():
            printer.print_list(given, print_entry)
