"""A module's constructors, destructors, linker options and flags."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import (
    I32,
    ArrayAttr,
    FloatAttr,
    IntAttr,
    IntegerAttr,
    NoneAttr,
    StringAttr,
    SymbolRefAttr,
    i32,
)
from xdsl.ir import Attribute, ParametrizedAttribute
from xdsl.irdl import prop_def
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.utils import DialectOp, KeywordAttr, StructAttr, lookup_symbol
from xgpu.xdsl_ext.deferred import attr_definition

from .attributes import ZeroAttr
from .enums import ModFlagBehavior, ProfileSummaryFormat
from .functions import FuncOp
from .linking import verify_at_module_level
from .metadata import MetadataAttr


class _LifetimeHooksOp(DialectOp):
    KEY: ClassVar[str]

    priorities = prop_def(ArrayAttr[IntegerAttr[I32]])
    data = prop_def(ArrayAttr[SymbolRefAttr | ZeroAttr])

    def __init__(self, priorities: Mapping[str, int]) -> None:
        """Takes the priority of each function, by name."""
        super().__init__(
            properties={
                self.KEY: ArrayAttr(map(SymbolRefAttr, priorities)),
                "priorities": ArrayAttr(IntegerAttr(each, i32) for each in priorities.values()),
                "data": ArrayAttr(ZeroAttr() for _ in priorities),
            }
        )

    def _verify_functions(self, names: ArrayAttr[SymbolRefAttr]) -> None:
        if not len(names) == len(self.priorities) == len(self.data):
            raise VerifyException("needs a priority and a datum for each function")
        for name in names:
            if not isinstance(function := lookup_symbol(self, name), FuncOp):
                raise VerifyException(f"names {name}, which is no LLVM function")
            if function.is_declaration:
                raise VerifyException(f"names {name}, which has no body")


_HOOKS = "`,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"


class GlobalCtorsOp(_LifetimeHooksOp, op="llvm.mlir.global_ctors"):
    """Functions to run when the program is loaded."""

    KEY = "ctors"

    ctors = prop_def(ArrayAttr[SymbolRefAttr])

    assembly_format = f"`ctors` `=` $ctors {_HOOKS}"

    def verify_(self) -> None:
        self._verify_functions(self.ctors)


class GlobalDtorsOp(_LifetimeHooksOp, op="llvm.mlir.global_dtors"):
    """Functions to run when the program is unloaded."""

    KEY = "dtors"

    dtors = prop_def(ArrayAttr[SymbolRefAttr])

    assembly_format = f"`dtors` `=` $dtors {_HOOKS}"

    def verify_(self) -> None:
        self._verify_functions(self.dtors)


class LinkerOptionsOp(DialectOp, op="llvm.linker_options"):
    """Command-line options for the linker."""

    options = prop_def(ArrayAttr[StringAttr])

    assembly_format = "$options attr-dict"

    def __init__(self, options: Sequence[str]) -> None:
        super().__init__(properties={"options": ArrayAttr(map(StringAttr, options))})

    def verify_(self) -> None:
        verify_at_module_level(self)


@attr_definition
class DependentLibrariesAttr(ParametrizedAttribute):
    """`#llvm.dependent_libraries<"m", "c">`"""

    name = "llvm.dependent_libraries"

    libs: ArrayAttr[StringAttr]

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        names = parser.parse_comma_separated_list(parser.Delimiter.ANGLE, parser.parse_str_literal)
        return (ArrayAttr(map(StringAttr, names)),)

    def print_parameters(self, printer: Printer) -> None:
        printer.print_paramattr_parameters(self.libs.data, always_print_brackets=True)


@attr_definition
class CGProfileEntryAttr(StructAttr):
    """How often one function calls another."""

    name = "llvm.cgprofile_entry"

    from_: SymbolRefAttr | NoneAttr
    to: SymbolRefAttr | NoneAttr
    count: IntAttr


@attr_definition
class ProfileSummaryDetailedAttr(StructAttr):
    name = "llvm.profile_summary_detailed"

    cut_off: IntAttr
    min_count: IntAttr
    num_counts: IntAttr


class ProfileFormatAttr(KeywordAttr[ProfileSummaryFormat], name="llvm.profile_format"): ...


@attr_definition
class ProfileSummaryAttr(MetadataAttr):
    name = "llvm.profile_summary"

    format: ProfileFormatAttr
    total_count: IntAttr
    max_count: IntAttr
    max_internal_count: IntAttr
    max_function_count: IntAttr
    num_counts: IntAttr
    num_functions: IntAttr
    is_partial_profile: IntAttr | NoneAttr
    partial_profile_ratio: FloatAttr | NoneAttr
    detailed_summary: ArrayAttr[ProfileSummaryDetailedAttr]

    ELEMENTS: ClassVar[Mapping[str, type[ParametrizedAttribute]]] = {
        "detailed_summary": ProfileSummaryDetailedAttr
    }

    def print_value(self, printer: Printer, key: str, value: Attribute) -> None:
        if key == "detailed_summary":
            printer.print_list(self.detailed_summary, lambda entry: entry.print_parameters(printer))
        else:
            super().print_value(printer, key, value)


class _BehaviorAttr(KeywordAttr[ModFlagBehavior], name="llvm.flag_behavior"): ...


@attr_definition
class ModuleFlagAttr(ParametrizedAttribute):
    """`#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>`"""

    name = "llvm.mlir.module_flag"

    behavior: _BehaviorAttr
    key: StringAttr
    value: Attribute

    def __init__(self, behavior: ModFlagBehavior, key: str, value: Attribute) -> None:
        super().__init__(_BehaviorAttr(behavior), StringAttr(key), value)

    def verify(self) -> None:
        if self.key.data == "CG Profile":
            expected = "a list of #llvm.cgprofile_entry"
            is_valid = isa(self.value, ArrayAttr[CGProfileEntryAttr])
        elif self.key.data == "ProfileSummary":
            expected, is_valid = (
                "a #llvm.profile_summary",
                isinstance(self.value, ProfileSummaryAttr),
            )
        else:
            expected, is_valid = (
                "an integer or a string",
                isinstance(self.value, IntegerAttr | StringAttr),
            )
        if not is_valid:
            raise VerifyException(f"the module flag {self.key} needs {expected}")

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            behavior = _BehaviorAttr(_BehaviorAttr.parse_parameter(parser))
            parser.parse_punctuation(",")
            key = StringAttr(parser.parse_str_literal())
            parser.parse_punctuation(",")
            return behavior, key, parser.parse_attribute()

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_string(f"{self.behavior.data}, ")
            printer.print_list((self.key, self.value), printer.print_attribute)


class ModuleFlagsOp(DialectOp, op="llvm.module_flags"):
    """Settings of the module, each with a rule for merging it with another module's."""

    flags = prop_def(ArrayAttr[ModuleFlagAttr])

    assembly_format = "$flags attr-dict"

    def __init__(self, flags: Sequence[ModuleFlagAttr]) -> None:
        super().__init__(properties={"flags": ArrayAttr(flags)})

    def verify_(self) -> None:
        verify_at_module_level(self)
