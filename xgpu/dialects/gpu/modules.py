"""`gpu.module` and `gpu.binary`: device code before and after it is compiled."""

from collections.abc import Sequence

from xdsl.dialects.builtin import ArrayAttr, StringAttr, SymbolNameConstraint, SymbolRefAttr
from xdsl.ir import Attribute, Block, BuiltinAttribute, Operation, Region
from xdsl.irdl import opt_prop_def, prop_def, region_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsolatedFromAbove, NoTerminator, SymbolOpInterface, SymbolTable
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import DialectOp, GraphRegions

from .compilation import ObjectAttr, SelectObjectAttr, VerifiesModule, is_target


def _parse_handler(parser: Parser) -> dict[str, Attribute]:
    if not parser.parse_optional_punctuation("<"):
        return {}
    handler = parser.parse_attribute()
    parser.parse_punctuation(">")
    return {"offloadingHandler": handler}


def _print_head(
    printer: Printer, name: StringAttr, handler: Attribute | None, space: str = ""
) -> None:
    printer.print_string(" ")
    printer.print_symbol_name(name.data)
    if handler is not None:
        with printer.delimited(f"{space}<", ">"):
            printer.print_attribute(handler)


def _verify_handler(handler: Attribute | None) -> None:
    if isinstance(handler, BuiltinAttribute):
        raise VerifyException(f"{handler} is no offloading handler, such as #gpu.select_object")


class ModuleOp(DialectOp, op="gpu.module"):
    """Kernels, with the functions and globals that they use."""

    sym_name = prop_def(SymbolNameConstraint())
    targets = opt_prop_def(ArrayAttr[Attribute])
    offloading_handler = opt_prop_def(prop_name="offloadingHandler")
    bodyRegion = region_def("single_block")
    traits = traits_def(
        IsolatedFromAbove(), NoTerminator(), SymbolOpInterface(), SymbolTable(), GraphRegions()
    )

    def __init__(
        self,
        name: str,
        body: Sequence[Operation] | Region = (),
        *,
        targets: Sequence[Attribute] = (),
    ) -> None:
        super().__init__(
            properties={
                "sym_name": StringAttr(name),
                "targets": ArrayAttr(targets) if targets else None,
            },
            regions=[body if isinstance(body, Region) else Region(Block(body))],
        )

    def respell_stock_attributes(self) -> None:
        if isinstance(name := self.properties.get("sym_name"), SymbolRefAttr):
            self.sym_name = name.root_reference

    @property
    def body(self) -> Region:
        return self.bodyRegion

    def verify_(self) -> None:
        _verify_handler(self.offloading_handler)
        if self.body.block.args:
            raise VerifyException("has a body with arguments")
        if self.targets is None:
            return
        if not self.targets.data or not all(map(is_target, self.targets)):
            raise VerifyException(f"needs one or more GPU targets, not {self.targets}")
        for target in self.targets:
            if isinstance(target, VerifiesModule):
                target.verify_target(self)

    @classmethod
    def parse(cls, parser: Parser) -> "ModuleOp":
        name = parser.parse_symbol_name()
        entries = _parse_handler(parser)
        targets = parser.parse_optional_comma_separated_list(
            parser.Delimiter.SQUARE, parser.parse_attribute
        )
        if targets is not None:
            entries["targets"] = ArrayAttr(targets)
        if (written := parser.parse_optional_attr_dict_with_keyword()) is not None:
            entries.update(written.data)
        body = parser.parse_region()
        return cls(name.data, body if body.first_block else ()).with_attributes(entries)

    def print(self, printer: Printer) -> None:
        _print_head(printer, self.sym_name, self.offloading_handler)
        if self.targets is not None:
            printer.print_string(" ")
            printer.print_attribute(self.targets)
        printer.print_op_attributes(self.attributes, print_keyword=True)
        printer.print_string(" ")
        printer.print_region(self.body, print_empty_block=False)


class BinaryOp(DialectOp, op="gpu.binary"):
    """A compiled `gpu.module`, with an object for each target."""

    sym_name = prop_def(SymbolNameConstraint())
    offloading_handler = opt_prop_def(prop_name="offloadingHandler")
    objects = prop_def(ArrayAttr[ObjectAttr])
    traits = traits_def(SymbolOpInterface())

    def __init__(
        self, name: str, objects: Sequence[ObjectAttr], *, handler: Attribute | None = None
    ) -> None:
        super().__init__(
            properties={
                "sym_name": StringAttr(name),
                "objects": ArrayAttr(objects),
                "offloadingHandler": SelectObjectAttr() if handler is None else handler,
            }
        )

    def verify_(self) -> None:
        _verify_handler(self.offloading_handler)
        if not self.objects.data:
            raise VerifyException("needs at least one object")

    @classmethod
    def parse(cls, parser: Parser) -> "BinaryOp":
        op = cls(parser.parse_symbol_name().data, ())
        entries = _parse_handler(parser) | parser.parse_optional_attr_dict()
        return op.with_attributes(entries | {"objects": parser.parse_attribute()})

    def print(self, printer: Printer) -> None:
        handler = self.offloading_handler
        _print_head(printer, self.sym_name, None if handler == SelectObjectAttr() else handler, " ")
        printer.print_op_attributes(self.attributes)
        printer.print_string(" ")
        printer.print_attribute(self.objects)
