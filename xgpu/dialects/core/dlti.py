"""MLIR's `dlti` dialect: attributes that describe a target and its data layout."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from xdsl.dialects.builtin import (
    AnyFloat,
    ArrayAttr,
    BoolAttr,
    DenseIntElementsAttr,
    DenseIntOrFPElementsAttr,
    IndexType,
    IntAttr,
    IntegerAttr,
    IntegerType,
    ModuleOp,
    StringAttr,
    i64,
)
from xdsl.dialects.dlti import DataLayoutEntryAttr
from xdsl.ir import Attribute, BuiltinAttribute, Operation, ParametrizedAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.utils import AttributeVerifier, collect_dialect
from xgpu.xdsl_ext.deferred import attr_definition

__all__ = [
    "DataLayoutEntryAttr",
    "DataLayoutSpecAttr",
    "FunctionPointerAlignmentAttr",
    "MapAttr",
    "TargetDeviceSpecAttr",
    "TargetSystemSpecAttr",
]


class _Entries(ParametrizedAttribute):
    """An attribute of the form `<key = value, ...>`, where a key is a type or a string."""

    entries: ArrayAttr[DataLayoutEntryAttr]

    def get(self, key: Attribute | str) -> Attribute | None:
        key = StringAttr(key) if isinstance(key, str) else key
        return next((entry.value for entry in self.entries if entry.key == key), None)

    def verify(self) -> None:
        seen = set[Attribute]()
        for entry in self.entries:
            if entry.key in seen:
                raise VerifyException(f"the key {entry.key} occurs twice")
            seen.add(entry.key)

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        def parse_entry() -> Attribute:
            if isinstance(key := parser.parse_attribute(), DataLayoutEntryAttr):
                return key
            parser.parse_punctuation("=")
            return DataLayoutEntryAttr.new((key, parser.parse_attribute()))

        return (ArrayAttr(parser.parse_comma_separated_list(parser.Delimiter.ANGLE, parse_entry)),)

    def print_parameters(self, printer: Printer) -> None:
        def print_entry(entry: DataLayoutEntryAttr) -> None:
            printer.print_list((entry.key, entry.value), printer.print_attribute, " = ")

        with printer.in_angle_brackets():
            printer.print_list(self.entries, print_entry)


@attr_definition
class MapAttr(_Entries):
    name = "dlti.map"


@attr_definition
class DataLayoutSpecAttr(_Entries):
    """`#dlti.dl_spec<index = 32>` sets the width of an index."""

    name = "dlti.dl_spec"


@attr_definition
class TargetDeviceSpecAttr(_Entries):
    name = "dlti.target_device_spec"

    def verify(self) -> None:
        super().verify()
        if not all(isinstance(entry.key, StringAttr) for entry in self.entries):
            raise VerifyException("the keys of a device's description must be strings")


@attr_definition
class TargetSystemSpecAttr(_Entries):
    name = "dlti.target_system_spec"

    def verify(self) -> None:
        super().verify()
        for entry in self.entries:
            if not isinstance(entry.key, StringAttr):
                raise VerifyException("a device's id must be a string")
            if not isinstance(entry.value, TargetDeviceSpecAttr):
                raise VerifyException(f"device {entry.key} needs a #dlti.target_device_spec")


@attr_definition
class FunctionPointerAlignmentAttr(ParametrizedAttribute):
    name = "dlti.function_pointer_alignment"

    alignment: IntAttr
    function_dependent: BoolAttr

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            alignment = parser.parse_integer(allow_boolean=False, allow_negative=False)
            for word in (",", "function_dependent", "="):
                parser.parse_characters(word)
            return IntAttr(alignment), BoolAttr.from_bool(parser.parse_boolean())

    def print_parameters(self, printer: Printer) -> None:
        is_dependent = str(bool(self.function_dependent)).lower()
        printer.print_string(f"<{self.alignment.data}, function_dependent = {is_dependent}>")


_BY_ATTRIBUTE_NAME = {
    "dlti.dl_spec": DataLayoutSpecAttr,
    "dlti.map": MapAttr,
    "dlti.target_system_spec": TargetSystemSpecAttr,
}
_LAYOUT_KEYS = {
    "dlti.alloca_memory_space",
    "dlti.default_memory_space",
    "dlti.endianness",
    "dlti.function_pointer_alignment",
    "dlti.global_memory_space",
    "dlti.legal_int_widths",
    "dlti.mangling_mode",
    "dlti.program_memory_space",
    "dlti.stack_alignment",
}


class _Verifier(AttributeVerifier):
    def verify_op_attribute(self, op: Operation, name: str, value: Attribute) -> None:
        if (kind := _BY_ATTRIBUTE_NAME.get(name)) is None:
            raise VerifyException(f"the dlti dialect has no attribute '{name}'")
        if not isinstance(value, kind):
            raise VerifyException(f"'{name}' must be a #{name}")
        if isinstance(value, DataLayoutSpecAttr) and isinstance(op, ModuleOp):
            for entry in value.entries:
                if isinstance(entry.key, StringAttr):
                    _verify_setting(entry.key.data, entry.value)
                else:
                    _verify_type_layout(entry.key, entry.value)


def _verify_setting(key: str, value: Attribute) -> None:
    if key.startswith("dlti.") and key not in _LAYOUT_KEYS:
        raise VerifyException(f"a data layout has no entry '{key}'")
    if key == "dlti.endianness" and value not in (StringAttr("big"), StringAttr("little")):
        raise VerifyException(f'\'{key}\' must be "big" or "little"')


def _verify_type_layout(type: Attribute, value: Attribute) -> None:
    """Check an entry that gives a type's size and alignment, which are in bits."""
    if isinstance(type, IndexType):
        if not isa(value, IntegerAttr):
            raise VerifyException(f"the layout of {type} must be an integer, its width")
        return
    is_number = issubclass(type.__class__, AnyFloat | IntegerType)
    if type.name == "llvm.ptr":
        lengths, first_alignment = (3, 4), 1
    elif is_number or type.name in ("llvm.struct", "llvm.array"):
        lengths, first_alignment = (1, 2), 0
    elif isinstance(type, BuiltinAttribute):
        raise VerifyException(f"the layout of {type} cannot be set")
    else:
        return
    is_dense = isa(value, DenseIntOrFPElementsAttr) and value.get_element_type() == i64
    numbers = list(cast(DenseIntElementsAttr, value).get_values() if is_dense else ())
    if len(numbers) not in lengths:
        low, high = lengths
        raise VerifyException(f"the layout of {type} must be a dense list of {low} or {high} i64")
    required, *preferred = numbers[first_alignment : first_alignment + 2]
    if preferred and preferred[0] < required:
        raise VerifyException(f"the preferred alignment of {type} is less than the required one")
    if type.name == "llvm.struct" and str(type) != "!llvm.struct<()>":
        raise VerifyException("the layout of structs is set on !llvm.struct<()>")


DIALECT = collect_dialect("dlti", globals(), _Verifier())
