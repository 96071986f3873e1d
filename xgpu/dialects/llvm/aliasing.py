"""Metadata about memory accesses: access groups, alias scopes and type-based alias analysis."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, BoolAttr, IntAttr, NoneAttr, StringAttr
from xdsl.ir import Attribute, ParametrizedAttribute
from xdsl.irdl import irdl_attr_definition, opt_prop_def
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from xgpu.dialects.utils import DialectOp, StructAttr

__all__ = [
    "AccessGroupAttr",
    "AliasAnalysisOp",
    "AliasScopeAttr",
    "AliasScopeDomainAttr",
    "MMRATagAttr",
    "MemoryAccessOp",
    "TBAAMemberAttr",
    "TBAARootAttr",
    "TBAATagAttr",
    "TBAATypeDescriptorAttr",
]


@irdl_attr_definition
class AccessGroupAttr(StructAttr):
    name = "llvm.access_group"

    id: Attribute


@irdl_attr_definition
class AliasScopeDomainAttr(StructAttr):
    name = "llvm.alias_scope_domain"

    id: Attribute
    description: StringAttr | NoneAttr


@irdl_attr_definition
class AliasScopeAttr(StructAttr):
    name = "llvm.alias_scope"

    id: Attribute
    domain: AliasScopeDomainAttr
    description: StringAttr | NoneAttr


@irdl_attr_definition
class TBAARootAttr(StructAttr):
    name = "llvm.tbaa_root"

    id: StringAttr | NoneAttr


@irdl_attr_definition
class TBAAMemberAttr(ParametrizedAttribute):
    name = "llvm.tbaa_member"

    type_desc: Attribute
    offset: IntAttr


@irdl_attr_definition
class TBAATypeDescriptorAttr(StructAttr):
    name = "llvm.tbaa_type_desc"

    id: StringAttr
    members: ArrayAttr[TBAAMemberAttr]


@irdl_attr_definition
class TBAATagAttr(StructAttr):
    name = "llvm.tbaa_tag"

    base_type: TBAATypeDescriptorAttr
    access_type: TBAATypeDescriptorAttr
    offset: IntAttr
    constant: BoolAttr

    DEFAULTS: ClassVar[Mapping[str, Attribute]] = {"constant": BoolAttr.from_bool(False)}


@irdl_attr_definition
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
