"""Metadata about memory accesses: access groups, alias scopes and type-based alias analysis."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, BoolAttr, IntAttr, NoneAttr, StringAttr
from xdsl.ir import Attribute, ParametrizedAttribute
from xdsl.irdl import opt_prop_def
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from xgpu.dialects.utils import DialectOp
from xgpu.xdsl_ext.builtin.attributes import DistinctAttr
from xgpu.xdsl_ext.deferred import attr_definition

from .metadata import MetadataAttr, parse_node


@attr_definition
class AccessGroupAttr(MetadataAttr):
    name = "llvm.access_group"

    id: DistinctAttr


@attr_definition
class AliasScopeDomainAttr(MetadataAttr):
    name = "llvm.alias_scope_domain"

    id: DistinctAttr | StringAttr
    description: StringAttr | NoneAttr


@attr_definition
class AliasScopeAttr(MetadataAttr):
    name = "llvm.alias_scope"

    id: DistinctAttr | StringAttr
    domain: AliasScopeDomainAttr
    description: StringAttr | NoneAttr


class TBAANodeAttr(MetadataAttr):
    """A node of the tree of types."""


@attr_definition
class TBAARootAttr(TBAANodeAttr):
    name = "llvm.tbaa_root"

    id: StringAttr | NoneAttr

    def print_parameters(self, printer: Printer) -> None:
        if isinstance(self.id, StringAttr):
            super().print_parameters(printer)


@attr_definition
class TBAAMemberAttr(ParametrizedAttribute):
    name = "llvm.tbaa_member"

    type_desc: TBAANodeAttr
    offset: IntAttr

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            node = parser.parse_attribute()
            parser.parse_punctuation(",")
            return node, IntAttr(parser.parse_integer())

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_attribute(self.type_desc)
            printer.print_string(f", {self.offset.data}")


@attr_definition
class TBAATypeDescriptorAttr(TBAANodeAttr):
    name = "llvm.tbaa_type_desc"

    id: StringAttr
    members: ArrayAttr[TBAAMemberAttr]

    @classmethod
    def parse_value(cls, parser: AttrParser, key: str) -> Attribute:
        if key != "members":
            return super().parse_value(parser, key)
        return ArrayAttr(
            parser.parse_comma_separated_list(
                parser.Delimiter.BRACES, lambda: parse_node(parser, TBAAMemberAttr)
            )
        )

    def print_value(self, printer: Printer, key: str, value: Attribute) -> None:
        if key != "members":
            super().print_value(printer, key, value)
            return
        with printer.in_braces():
            printer.print_list(self.members, lambda member: member.print_parameters(printer))


@attr_definition
class TBAATagAttr(MetadataAttr):
    name = "llvm.tbaa_tag"

    base_type: TBAATypeDescriptorAttr
    access_type: TBAATypeDescriptorAttr
    offset: IntAttr
    constant: BoolAttr

    DEFAULTS: ClassVar[Mapping[str, Attribute]] = {"constant": BoolAttr.from_bool(False)}


@attr_definition
class MMRATagAttr(ParametrizedAttribute):
    """`#llvm.mmra_tag<"amdgpu-synchronize-as":"local">`: a memory model relaxation annotation."""

    name = "llvm.mmra_tag"

    prefix: StringAttr
    suffix: StringAttr

    def __init__(self, prefix: str, suffix: str) -> None:
        super().__init__(StringAttr(prefix), StringAttr(suffix))

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            prefix = parser.parse_str_literal()
            parser.parse_punctuation(":")
            return StringAttr(prefix), StringAttr(parser.parse_str_literal())

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_list(self.parameters, printer.print_attribute, ":")


class AliasAnalysisOp(DialectOp):
    """An op that can say what its memory accesses may alias."""

    alias_scopes = opt_prop_def(ArrayAttr[AliasScopeAttr])
    noalias_scopes = opt_prop_def(ArrayAttr[AliasScopeAttr])
    tbaa = opt_prop_def(ArrayAttr[TBAATagAttr])


class MemoryAccessOp(AliasAnalysisOp):
    """An op whose memory accesses can also belong to the parallel accesses of a loop."""

    access_groups = opt_prop_def(ArrayAttr[AccessGroupAttr])
