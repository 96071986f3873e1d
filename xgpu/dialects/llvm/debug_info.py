"""Debug information: source files, scopes, types and variables, as DWARF describes them."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, BoolAttr, IntAttr, NoneAttr, StringAttr
from xdsl.ir import Attribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.xdsl_ext.builtin.attributes import DistinctAttr
from xgpu.xdsl_ext.deferred import attr_definition

from .dwarf import (
    DIExpressionAttr,
    DIFlags,
    DISubprogramFlags,
    DwarfConvention,
    DwarfEncoding,
    DwarfLanguage,
    DwarfTag,
    EmissionKindAttr,
    NameTableKindAttr,
)
from .metadata import MetadataAttr


class DINodeAttr(MetadataAttr):
    """A node of debug information. A key has the same default in every kind of node."""

    DEFAULTS: ClassVar[Mapping[str, Attribute]] = {
        **dict.fromkeys(("line", "scopeLine", "column", "arg"), IntAttr(0)),
        **dict.fromkeys(("sizeInBits", "alignInBits", "offsetInBits"), IntAttr(0)),
        **dict.fromkeys(
            ("isRecSelf", "isDecl", "isLocalToUnit", "isDefined"), BoolAttr.from_bool(False)
        ),
        **dict.fromkeys(("elements", "types", "retainedNodes", "annotations"), ArrayAttr([])),
        "flags": DIFlags(0),
        "subprogramFlags": DISubprogramFlags(0),
        "nameTableKind": NameTableKindAttr("Default"),
    }


class DIScopeAttr(DINodeAttr):
    """A node that others can be declared in."""


class DITypeAttr(DIScopeAttr):
    """A type of the source language."""


class DIVariableAttr(DINodeAttr):
    """A variable of the source program."""


@attr_definition
class DIFileAttr(DIScopeAttr):
    """`#llvm.di_file<"kernel.cu" in "/src">`"""

    name = "llvm.di_file"

    name_: StringAttr
    directory: StringAttr

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            name = parser.parse_str_literal()
            parser.parse_keyword("in")
            return StringAttr(name), StringAttr(parser.parse_str_literal())

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_list(self.parameters, printer.print_attribute, " in ")


@attr_definition
class DINullTypeAttr(DITypeAttr):
    name = "llvm.di_null_type"

    def print_parameters(self, printer: Printer) -> None:
        pass


@attr_definition
class DIBasicTypeAttr(DITypeAttr):
    name = "llvm.di_basic_type"

    tag: DwarfTag | NoneAttr
    name_: StringAttr
    sizeInBits: IntAttr
    encoding: DwarfEncoding | NoneAttr


@attr_definition
class DIDerivedTypeAttr(DITypeAttr):
    name = "llvm.di_derived_type"

    tag: DwarfTag | NoneAttr
    name_: StringAttr | NoneAttr
    baseType: DITypeAttr | NoneAttr
    sizeInBits: IntAttr
    alignInBits: IntAttr
    offsetInBits: IntAttr
    dwarfAddressSpace: IntAttr | NoneAttr
    extraData: DINodeAttr | NoneAttr


@attr_definition
class DICompositeTypeAttr(DITypeAttr):
    name = "llvm.di_composite_type"

    recId: DistinctAttr | NoneAttr
    isRecSelf: BoolAttr
    tag: DwarfTag | NoneAttr
    name_: StringAttr | NoneAttr
    file: DIFileAttr | NoneAttr
    line: IntAttr
    scope: DIScopeAttr | NoneAttr
    baseType: DITypeAttr | NoneAttr
    flags: DIFlags
    sizeInBits: IntAttr
    alignInBits: IntAttr
    dataLocation: DIExpressionAttr | NoneAttr
    rank: DIExpressionAttr | NoneAttr
    allocated: DIExpressionAttr | NoneAttr
    associated: DIExpressionAttr | NoneAttr
    elements: ArrayAttr[DINodeAttr]


@attr_definition
class DIStringTypeAttr(DITypeAttr):
    name = "llvm.di_string_type"

    tag: DwarfTag | NoneAttr
    name_: StringAttr
    sizeInBits: IntAttr
    alignInBits: IntAttr
    stringLength: DIVariableAttr | NoneAttr
    stringLengthExp: DIExpressionAttr | NoneAttr
    stringLocationExp: DIExpressionAttr | NoneAttr
    encoding: DwarfEncoding | NoneAttr


@attr_definition
class DISubroutineTypeAttr(DITypeAttr):
    name = "llvm.di_subroutine_type"

    callingConvention: DwarfConvention | NoneAttr
    types: ArrayAttr[DITypeAttr]


@attr_definition
class DISubrangeAttr(DINodeAttr):
    name = "llvm.di_subrange"

    count: Attribute
    lowerBound: Attribute
    upperBound: Attribute
    stride: Attribute


@attr_definition
class DIGenericSubrangeAttr(DINodeAttr):
    name = "llvm.di_generic_subrange"

    count: Attribute
    lowerBound: Attribute
    upperBound: Attribute
    stride: Attribute

    def verify(self) -> None:
        if NoneAttr() in (self.lowerBound, self.stride):
            raise VerifyException("a generic subrange needs 'lowerBound' and 'stride'")


@attr_definition
class DICompileUnitAttr(DIScopeAttr):
    name = "llvm.di_compile_unit"

    id: DistinctAttr
    sourceLanguage: DwarfLanguage
    file: DIFileAttr
    producer: StringAttr | NoneAttr
    isOptimized: BoolAttr
    emissionKind: EmissionKindAttr
    nameTableKind: NameTableKindAttr
    splitDebugFilename: StringAttr | NoneAttr


@attr_definition
class DISubprogramAttr(DIScopeAttr):
    name = "llvm.di_subprogram"

    recId: DistinctAttr | NoneAttr
    isRecSelf: BoolAttr
    id: DistinctAttr | NoneAttr
    compileUnit: DICompileUnitAttr | NoneAttr
    scope: DIScopeAttr | NoneAttr
    name_: StringAttr | NoneAttr
    linkageName: StringAttr | NoneAttr
    file: DIFileAttr | NoneAttr
    line: IntAttr
    scopeLine: IntAttr
    subprogramFlags: DISubprogramFlags
    type: DISubroutineTypeAttr | NoneAttr
    retainedNodes: ArrayAttr[DINodeAttr]
    annotations: ArrayAttr[DINodeAttr]


@attr_definition
class DILexicalBlockAttr(DIScopeAttr):
    name = "llvm.di_lexical_block"

    scope: DIScopeAttr
    file: DIFileAttr | NoneAttr
    line: IntAttr
    column: IntAttr


@attr_definition
class DILexicalBlockFileAttr(DIScopeAttr):
    name = "llvm.di_lexical_block_file"

    scope: DIScopeAttr
    file: DIFileAttr | NoneAttr
    discriminator: IntAttr


@attr_definition
class DIModuleAttr(DIScopeAttr):
    name = "llvm.di_module"

    file: DIFileAttr | NoneAttr
    scope: DIScopeAttr | NoneAttr
    name_: StringAttr | NoneAttr
    configMacros: StringAttr | NoneAttr
    includePath: StringAttr | NoneAttr
    apinotes: StringAttr | NoneAttr
    line: IntAttr
    isDecl: BoolAttr


@attr_definition
class DINamespaceAttr(DIScopeAttr):
    name = "llvm.di_namespace"

    name_: StringAttr | NoneAttr
    scope: DIScopeAttr | NoneAttr
    exportSymbols: BoolAttr


@attr_definition
class DILocalVariableAttr(DIVariableAttr):
    name = "llvm.di_local_variable"

    scope: DIScopeAttr
    name_: StringAttr | NoneAttr
    file: DIFileAttr | NoneAttr
    line: IntAttr
    arg: IntAttr
    alignInBits: IntAttr
    type: DITypeAttr | NoneAttr
    flags: DIFlags


@attr_definition
class DIGlobalVariableAttr(DIVariableAttr):
    name = "llvm.di_global_variable"

    scope: DIScopeAttr | NoneAttr
    name_: StringAttr | NoneAttr
    linkageName: StringAttr | NoneAttr
    file: DIFileAttr
    line: IntAttr
    type: DITypeAttr
    isLocalToUnit: BoolAttr
    isDefined: BoolAttr
    alignInBits: IntAttr

    DEFAULTS: ClassVar[Mapping[str, Attribute]] = {
        key: value for key, value in DINodeAttr.DEFAULTS.items() if key != "line"
    }


@attr_definition
class DIGlobalVariableExpressionAttr(MetadataAttr):
    name = "llvm.di_global_variable_expression"

    var: DIGlobalVariableAttr
    expr: DIExpressionAttr | NoneAttr


@attr_definition
class DICommonBlockAttr(DIScopeAttr):
    name = "llvm.di_common_block"

    scope: DIScopeAttr
    decl: DIGlobalVariableAttr | NoneAttr
    name_: StringAttr
    file: DIFileAttr | NoneAttr
    line: IntAttr


@attr_definition
class DIImportedEntityAttr(DINodeAttr):
    name = "llvm.di_imported_entity"

    tag: DwarfTag | NoneAttr
    scope: DIScopeAttr
    entity: DINodeAttr
    file: DIFileAttr | NoneAttr
    line: IntAttr
    name_: StringAttr | NoneAttr
    elements: ArrayAttr[DINodeAttr]


@attr_definition
class DILabelAttr(DINodeAttr):
    name = "llvm.di_label"

    scope: DIScopeAttr
    name_: StringAttr | NoneAttr
    file: DIFileAttr | NoneAttr
    line: IntAttr


@attr_definition
class DIAnnotationAttr(DINodeAttr):
    name = "llvm.di_annotation"

    name_: StringAttr
    value: StringAttr
