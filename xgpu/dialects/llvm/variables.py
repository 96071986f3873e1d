"""Global variables, aliases, and the addresses of symbols."""

from typing import Self

from xdsl.dialects.builtin import (
    I32,
    ArrayAttr,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    FlatSymbolRefAttrConstr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
    i32,
)
from xdsl.ir import Attribute, Region, TypeAttribute
from xdsl.irdl import opt_prop_def, prop_def, region_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import ConstantLike, IsolatedFromAbove, IsTerminator, Pure, is_side_effect_free
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.utils import DialectOp, lookup_symbol, optional_i64, unit_if
from xgpu.ir import GlobalAddress
from xgpu.support.errors import Error
from xgpu.xdsl_ext.builtin.attributes import SparseElementsAttr, WideElementsAttr

from .attributes import LinkageAttr
from .constants import String, string_type, verify_string_type
from .constraints import ANY_TYPE
from .debug_info import DIGlobalVariableExpressionAttr
from .enums import Linkage, UnnamedAddr, Visibility
from .functions import FuncOp, ReturnOp
from .linking import GlobalObjectOp, GlobalValueOp, verify_at_module_level
from .syntax import (
    Properties,
    parse_attributes,
    parse_attributes_into,
    parse_keyword_or,
    print_attributes,
    print_keywords,
)
from .types import (
    ArrayType,
    LabelType,
    MetadataType,
    PointerType,
    TargetExtType,
    TokenType,
    VoidType,
)

_SPACE_ZERO = IntegerAttr(0, i32)


def _parse_keywords(parser: Parser) -> Properties:
    return {
        "linkage": LinkageAttr(parse_keyword_or(parser, Linkage.EXTERNAL)),
        "visibility_": parse_keyword_or(parser, Visibility.DEFAULT).attr(),
        "thread_local_": unit_if(parser.parse_optional_keyword("thread_local")),
        "unnamed_addr": parse_keyword_or(parser, UnnamedAddr.NONE).attr(),
    }


def _print_keywords_and_name(printer: Printer, op: GlobalValueOp) -> None:
    print_keywords(
        printer,
        op.linkage.data,
        op.visibility,
        "thread_local" if "thread_local_" in op.properties else None,
        op.address_significance,
        "constant" if "constant" in op.properties else None,
    )
    printer.print_string(" ")
    printer.print_symbol_name(op.sym_name.data)


def _verify_value_type(type: Attribute) -> None:
    if not ANY_TYPE.holds(type) or isinstance(
        type, VoidType | TokenType | MetadataType | LabelType
    ):
        raise VerifyException(f"cannot have the type {type}")


def _initial_type(initializer: Region) -> Attribute:
    """Checks an initializer, and gives the type that it returns."""
    if initializer.first_block is not initializer.last_block:
        raise VerifyException("needs an initializer of a single block")
    if (end := initializer.block.last_op) is not None and not end.has_trait(IsTerminator):
        raise Error.at(end, f"'{end.name}' op ends an initializer, which needs an 'llvm.return'")
    if not isinstance(end, ReturnOp) or end.arg is None:
        raise VerifyException("needs an initializer that ends by returning a value")
    for op in initializer.block.ops:
        if not is_side_effect_free(op):
            raise Error.at(
                op, f"'{op.name}' op has side effects, so it cannot be in an initializer"
            )
    return end.arg.type


def _is_zero(value: Attribute) -> bool:
    if isa(value, IntegerAttr) or isa(value, FloatAttr):
        return value.value.data == 0
    if isinstance(value, WideElementsAttr):
        return _is_zero(value.values)
    if isinstance(value, SparseElementsAttr):
        return _is_zero(value.dense)
    if isa(value, DenseIntOrFPElementsAttr):
        return not any(value.get_values())
    return isa(value, ArrayAttr[Attribute]) and all(map(_is_zero, value))


class GlobalOp(GlobalObjectOp, op="llvm.mlir.global"):
    """A variable, whose first contents are `value` or what `initializer` returns."""

    global_type = prop_def(TypeAttribute)
    constant = opt_prop_def(UnitAttr)
    thread_local_ = opt_prop_def(UnitAttr)
    externally_initialized = opt_prop_def(UnitAttr)
    value = opt_prop_def()
    addr_space = prop_def(IntegerAttr[I32], _SPACE_ZERO)
    dbg_exprs = opt_prop_def(ArrayAttr[DIGlobalVariableExpressionAttr])
    target_specific_attrs = opt_prop_def(ArrayAttr[Attribute])
    initializer = region_def()

    traits = traits_def(IsolatedFromAbove())

    def __init__(
        self,
        name: str,
        type: Attribute,
        value: Attribute | None = None,
        *,
        linkage: Linkage = Linkage.EXTERNAL,
        constant: bool = False,
        address_space: int = 0,
        alignment: int | None = None,
        initializer: Region | None = None,
    ) -> None:
        super().__init__(
            properties={
                "sym_name": StringAttr(name),
                "global_type": type,
                "value": value,
                "linkage": LinkageAttr(linkage),
                "constant": unit_if(constant),
                "addr_space": IntegerAttr(address_space, i32),
                "alignment": optional_i64(alignment or None),
            },
            regions=[Region() if initializer is None else initializer],
        )

    @classmethod
    def string(cls, name: str, text: str | bytes, *, address_space: int = 0) -> Self:
        """An internal constant that holds `text`. No null is appended."""
        value = StringAttr(text) if isinstance(text, str) else BytesAttr(text)
        return cls(
            name,
            string_type(value),
            value,
            linkage=Linkage.INTERNAL,
            constant=True,
            address_space=address_space,
        )

    @property
    def address_space(self) -> int:
        return self.addr_space.value.data

    def verify_(self) -> None:
        super().verify_()
        type, value = self.global_type, self.value
        _verify_value_type(type)
        verify_at_module_level(self)
        if isinstance(value, String):
            verify_string_type(value, type)
        if isinstance(type, TargetExtType) and not type.can_be_global:
            raise VerifyException(f"cannot have the type {type}")
        if isinstance(type, TargetExtType) and value is not None:
            raise VerifyException(f"needs an initializer region for a value of {type}")
        if self.linkage.data is Linkage.COMMON and value is not None and not _is_zero(value):
            raise VerifyException("has 'common' linkage, so its value must be zero")
        if self.linkage.data is Linkage.APPENDING and not isinstance(type, ArrayType):
            raise VerifyException("has 'appending' linkage, so it must be an array")
        if self.address_space < 0:
            raise VerifyException("has a negative address space")
        if self.alignment is not None and max(self.alignment.value.data, 0).bit_count() != 1:
            raise VerifyException("needs an alignment that is a power of two")
        if self.initializer.first_block is None:
            return
        if (initial := _initial_type(self.initializer)) != type:
            raise VerifyException(f"has the type {type}, but its initializer returns {initial}")
        if value is not None:
            raise VerifyException("cannot have both a value and an initializer")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start, properties = parser.pos, _parse_keywords(parser)
        properties["constant"] = unit_if(parser.parse_optional_keyword("constant"))
        properties["sym_name"] = parser.parse_symbol_name()
        with parser.in_parens():
            properties["value"] = parser.parse_optional_attribute()
        cls._parse_comdat(parser, properties)
        attributes = parse_attributes(parser, cls, properties)
        initializer = None
        if parser.parse_optional_punctuation(":"):
            properties["global_type"] = parser.parse_type()
            initializer = parser.parse_optional_region()
        elif isinstance(value := properties["value"], String):
            properties["global_type"] = string_type(value)
        else:
            parser.raise_error("expected ':' and a type, which only a string can do without", start)
        return cls.build(
            properties=properties, attributes=attributes, regions=[initializer or Region()]
        )

    def print(self, printer: Printer) -> None:
        _print_keywords_and_name(printer, self)
        with printer.in_parens():
            if self.value is not None:
                printer.print_attribute(self.value)
        self._print_comdat(printer)
        shown = (*self.KEYWORDS, "constant", "value", "comdat", "global_type")
        print_attributes(printer, self, shown, always=["addr_space"])
        if not isinstance(self.value, String):
            _print_type_and_initializer(printer, self.global_type, self.initializer)


def _print_type_and_initializer(printer: Printer, type: Attribute, initializer: Region) -> None:
    printer.print_string(" : ")
    printer.print_attribute(type)
    if initializer.first_block is not None:
        printer.print_string(" ")
        printer.print_region(initializer)


_DEFINING_LINKAGES = frozenset(Linkage) - {Linkage.APPENDING, Linkage.EXTERN_WEAK, Linkage.COMMON}


class AliasOp(GlobalValueOp, op="llvm.mlir.alias"):
    """Another name for the address that `initializer` returns."""

    alias_type = prop_def(TypeAttribute)
    thread_local_ = opt_prop_def(UnitAttr)
    initializer = region_def("single_block")

    traits = traits_def(IsolatedFromAbove())

    def __init__(
        self,
        name: str,
        type: Attribute,
        initializer: Region,
        *,
        linkage: Linkage = Linkage.EXTERNAL,
    ) -> None:
        properties = {
            "sym_name": StringAttr(name),
            "alias_type": type,
            "linkage": LinkageAttr(linkage),
        }
        super().__init__(properties=properties, regions=[initializer])

    @property
    def address_space(self) -> int:
        end = self.initializer.block.last_op
        type = end.arg.type if isinstance(end, ReturnOp) and end.arg is not None else None
        return type.address_space if isinstance(type, PointerType) else 0

    def verify_(self) -> None:
        super().verify_()
        _verify_value_type(self.alias_type)
        if self.linkage.data not in _DEFINING_LINKAGES:
            raise VerifyException(f"cannot have '{self.linkage.data}' linkage")
        if not isinstance(_initial_type(self.initializer), PointerType):
            raise VerifyException("needs an initializer that returns a pointer")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties = _parse_keywords(parser)
        properties["sym_name"] = parser.parse_symbol_name()
        attributes = parse_attributes(parser, cls, properties)
        parser.parse_punctuation(":")
        properties["alias_type"] = parser.parse_type()
        return cls.build(
            properties=properties, attributes=attributes, regions=[parser.parse_region()]
        )

    def print(self, printer: Printer) -> None:
        _print_keywords_and_name(printer, self)
        print_attributes(printer, self, [*self.KEYWORDS, "alias_type"])
        _print_type_and_initializer(printer, self.alias_type, self.initializer)


class IFuncOp(GlobalValueOp, op="llvm.mlir.ifunc"):
    """A function whose address `resolver` picks when the program is loaded."""

    i_func_type = prop_def(TypeAttribute)
    resolver = prop_def(FlatSymbolRefAttrConstr)
    resolver_type = prop_def(TypeAttribute)
    addr_space = prop_def(IntegerAttr[I32], _SPACE_ZERO, prop_name="address_space")

    def __init__(
        self,
        name: str,
        type: Attribute,
        resolver: str,
        resolver_type: Attribute,
        *,
        linkage: Linkage = Linkage.EXTERNAL,
    ) -> None:
        super().__init__(
            properties={
                "sym_name": StringAttr(name),
                "i_func_type": type,
                "resolver": SymbolRefAttr(resolver),
                "resolver_type": resolver_type,
                "linkage": LinkageAttr(linkage),
            }
        )

    @property
    def address_space(self) -> int:
        return self.addr_space.value.data

    def verify_(self) -> None:
        super().verify_()
        if self.linkage.data not in _DEFINING_LINKAGES - {Linkage.AVAILABLE_EXTERNALLY}:
            raise VerifyException(f"cannot have '{self.linkage.data}' linkage")
        resolver = lookup_symbol(self, self.resolver)
        aliases: set[AliasOp] = set()
        while isinstance(resolver, AliasOp) and resolver not in aliases:
            aliases.add(resolver)
            address = resolver.initializer.block.first_op
            if not isinstance(address, AddressOfOp):
                return
            resolver = lookup_symbol(resolver, address.global_name)
        if not isinstance(resolver, FuncOp):
            raise VerifyException("needs a function as its resolver")
        if resolver.is_declaration or resolver.linkage.data is Linkage.AVAILABLE_EXTERNALLY:
            raise VerifyException("needs a resolver that is defined here")
        if not isinstance(resolver.function_type.output, PointerType):
            raise VerifyException("needs a resolver that returns a pointer")
        if self.resolver_type != PointerType(self.address_space):
            raise VerifyException(f"needs {PointerType(self.address_space)} as its resolver's type")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        keywords = {
            key: value for key, value in _parse_keywords(parser).items() if value is not None
        }
        name = parser.parse_symbol_name().data
        parser.parse_punctuation(":")
        type = parser.parse_type()
        parser.parse_punctuation(",")
        resolver_type = parser.parse_type()
        op = cls(name, type, parser.parse_symbol_name().data, resolver_type)
        op.properties |= keywords
        parse_attributes_into(parser, op)
        return op

    def print(self, printer: Printer) -> None:
        _print_keywords_and_name(printer, self)
        printer.print_string(" : ")
        printer.print_list((self.i_func_type, self.resolver_type), printer.print_attribute)
        printer.print_string(f" {self.resolver}")
        print_attributes(
            printer, self, [*self.KEYWORDS, "i_func_type", "resolver_type", "resolver"]
        )


class AddressOfOp(DialectOp, op="llvm.mlir.addressof"):
    """The address of a variable or function."""

    global_name = prop_def(FlatSymbolRefAttrConstr)
    res = result_def(PointerType)

    traits = traits_def(Pure(), ConstantLike(), GlobalAddress("global_name"))
    assembly_format = "$global_name attr-dict `:` type($res)"

    def __init__(self, symbol: str | GlobalValueOp, address_space: int = 0) -> None:
        """An op as `symbol` brings its own address space."""
        if not isinstance(symbol, str):
            symbol, address_space = symbol.sym_name.data, symbol.address_space
        super().__init__(
            result_types=[PointerType(address_space)],
            properties={"global_name": SymbolRefAttr(symbol)},
        )

    def verify_(self) -> None:
        if not isinstance(symbol := lookup_symbol(self, self.global_name), GlobalValueOp):
            raise VerifyException(f"names {self.global_name}, which is no LLVM global or function")
        expected = PointerType(symbol.address_space)
        if isinstance(symbol, GlobalOp | AliasOp) and self.res.type != expected:
            raise VerifyException(f"must return {expected}, for the address space of its symbol")


class DSOLocalEquivalentOp(DialectOp, op="llvm.dso_local_equivalent"):
    """The address of a stand-in for a function, which is sure to be in this linkage unit."""

    function_name = prop_def(FlatSymbolRefAttrConstr)
    res = result_def(PointerType)

    traits = traits_def(Pure(), ConstantLike())
    assembly_format = "$function_name attr-dict `:` type($res)"

    def __init__(self, name: str) -> None:
        super().__init__(
            result_types=[PointerType()], properties={"function_name": SymbolRefAttr(name)}
        )

    def verify_(self) -> None:
        symbol = lookup_symbol(self, self.function_name)
        if not isinstance(symbol, FuncOp | AliasOp):
            raise VerifyException(f"names {self.function_name}, which is no LLVM function or alias")
        if symbol.linkage.data is Linkage.EXTERN_WEAK:
            raise VerifyException("cannot stand in for a function with 'extern_weak' linkage")
        for op in symbol.initializer.walk() if isinstance(symbol, AliasOp) else ():
            if isinstance(op, AddressOfOp) and isinstance(
                lookup_symbol(op, op.global_name), GlobalOp
            ):
                raise VerifyException(
                    f"names {self.function_name}, which is an alias of a variable"
                )
