"""The linkage of symbols, and comdat groups."""

from collections.abc import Sequence
from typing import ClassVar

from xdsl.dialects.builtin import (
    I64,
    IntegerAttr,
    StringAttr,
    SymbolNameConstraint,
    SymbolRefAttr,
    UnitAttr,
)
from xdsl.ir import Block, Operation, Region
from xdsl.irdl import opt_prop_def, prop_def, region_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import NoTerminator, SymbolOpInterface, SymbolTable
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import CodeOf, DialectOp, lookup_symbol, verify_visibility
from xgpu.support.errors import Error

from .attributes import LinkageAttr
from .enums import Comdat, Linkage, UnnamedAddr, Visibility
from .syntax import Properties


class ComdatSelectorOp(DialectOp, op="llvm.comdat_selector"):
    """Says which of several definitions the linker keeps."""

    sym_name = prop_def(SymbolNameConstraint())
    comdat = prop_def(CodeOf(Comdat))

    traits = traits_def(SymbolOpInterface())
    assembly_format = "$sym_name $comdat attr-dict"

    def __init__(self, name: str, kind: Comdat) -> None:
        super().__init__(properties={"sym_name": StringAttr(name), "comdat": kind.attr()})


class ComdatOp(DialectOp, op="llvm.comdat"):
    """A table of comdat selectors."""

    sym_name = prop_def(SymbolNameConstraint())
    body = region_def("single_block")

    traits = traits_def(NoTerminator(), SymbolTable(), SymbolOpInterface())
    assembly_format = "$sym_name $body attr-dict"

    def __init__(self, name: str, selectors: Sequence[ComdatSelectorOp] = ()) -> None:
        super().__init__(
            properties={"sym_name": StringAttr(name)}, regions=[Region(Block(selectors))]
        )

    def verify_(self) -> None:
        if self.body.block.args:
            raise VerifyException("takes no block arguments")
        for op in self.body.ops:
            if not isinstance(op, ComdatSelectorOp):
                raise Error.at(op, f"'{op.name}' op is in a comdat, which holds only selectors")


def verify_at_module_level(op: Operation) -> None:
    if (parent := op.parent_op()) is not None and not parent.has_trait(SymbolTable):
        raise VerifyException("must stand directly in a module")


class GlobalValueOp(DialectOp):
    """A symbol that has an address: a function, a variable or an alias."""

    KEYWORDS: ClassVar[tuple[str, ...]] = (
        "sym_name",
        "linkage",
        "visibility_",
        "unnamed_addr",
        "thread_local_",
    )
    """The properties that custom syntax spells up to the name."""

    sym_name = prop_def(SymbolNameConstraint())
    linkage = prop_def(LinkageAttr, LinkageAttr(Linkage.EXTERNAL))
    dso_local = opt_prop_def(UnitAttr)
    visibility_ = prop_def(CodeOf(Visibility), Visibility.DEFAULT.attr())
    unnamed_addr = opt_prop_def(CodeOf(UnnamedAddr))

    traits = traits_def(SymbolOpInterface())

    @property
    def visibility(self) -> Visibility:
        return Visibility.of(self.visibility_)

    @property
    def address_significance(self) -> UnnamedAddr:
        return UnnamedAddr.NONE if self.unnamed_addr is None else UnnamedAddr.of(self.unnamed_addr)

    @property
    def address_space(self) -> int:
        return 0

    def verify_(self) -> None:
        verify_visibility(self)


class GlobalObjectOp(GlobalValueOp):
    """A symbol that takes up memory: a function or a variable."""

    comdat = opt_prop_def(SymbolRefAttr)
    section = opt_prop_def(StringAttr)
    alignment = opt_prop_def(IntegerAttr[I64])

    def verify_(self) -> None:
        super().verify_()
        if self.comdat is not None and not isinstance(
            lookup_symbol(self, self.comdat), ComdatSelectorOp
        ):
            raise VerifyException(f"names {self.comdat}, which is no comdat selector")

    @classmethod
    def _parse_comdat(cls, parser: Parser, properties: Properties) -> None:
        if parser.parse_optional_keyword("comdat"):
            with parser.in_parens():
                properties["comdat"] = parser.parse_attribute()

    def _print_comdat(self, printer: Printer) -> None:
        if self.comdat is not None:
            printer.print_string(f" comdat({self.comdat})")
