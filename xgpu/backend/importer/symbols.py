"""Imports global variables, aliases, and the headers of functions."""

from typing import NamedTuple

from xdsl.dialects.builtin import (
    ArrayAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
    i32,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, Region

from xgpu.dialects import llvm
from xgpu.dialects.utils import unit_if
from xgpu.support.errors import Error

from .attachments import attach
from .attributes import (
    Parameter,
    dictionaries,
    function_properties,
    passthrough,
    read_convention,
    read_parameter,
)
from .constants import ConstantPool, as_attribute
from .context import Callee, ImportContext
from .listing import Function
from .operands import Constant
from .tokens import Tokens, name_of, unquote
from .types import starts_type

COMDATS = "__llvm_global_comdat"

_Properties = dict[str, Attribute | None]
_LIFETIME_HOOKS = {
    "@llvm.global_ctors": llvm.GlobalCtorsOp,
    "@llvm.global_dtors": llvm.GlobalDtorsOp,
}
_SANITIZER_FLAGS = (
    "no_sanitize_address",
    "no_sanitize_hwaddress",
    "sanitize_memtag",
    "sanitize_address_dyninit",
)


class Header(NamedTuple):
    op: llvm.FuncOp
    parameters: list[str]
    """Their names."""


def _binding(tokens: Tokens, name: str) -> _Properties:
    linkage = llvm.Linkage(tokens.accept_any(tuple(llvm.Linkage)) or "external")
    is_local = tokens.accept("dso_local") or linkage in (
        llvm.Linkage.INTERNAL,
        llvm.Linkage.PRIVATE,
    )
    visibility = llvm.Visibility(tokens.accept_any(("hidden", "protected")) or "")
    tokens.accept_any(("dllimport", "dllexport"))
    is_implied = visibility and linkage is not llvm.Linkage.EXTERN_WEAK
    return {
        "sym_name": StringAttr(name),
        "linkage": llvm.LinkageAttr(linkage),
        "dso_local": unit_if(bool(is_local or is_implied)),
        "visibility_": visibility.attr(),
    }


def _significance(tokens: Tokens) -> Attribute:
    return llvm.UnnamedAddr(tokens.accept_any(tuple(llvm.UnnamedAddr)) or "").attr()


def _placement(tokens: Tokens, symbol: str, context: ImportContext) -> _Properties:
    """The clauses that variables have after commas, and functions without."""
    properties: _Properties = {}
    keywords = ("section", "comdat", "align", "partition", "code_model", *_SANITIZER_FLAGS)
    while tokens.peek(tokens.peek() == ",") in keywords:
        tokens.accept(",")
        match tokens.next():
            case "section":
                properties["section"] = StringAttr(unquote(tokens.next()))
            case "comdat":
                selector = tokens.bracketed()[0] if tokens.peek() == "(" else symbol
                context.comdats[f"${selector[1:]}"] = None
                properties["comdat"] = SymbolRefAttr(COMDATS, [name_of(selector)])
            case "align":
                properties["alignment"] = IntegerAttr(tokens.integer(), i64)
            case "partition" | "code_model":
                tokens.next()
            case _:
                pass
    return properties


def _initializer(constant: Constant, context: ImportContext) -> Region:
    block = Block()
    block.add_op(end := llvm.ReturnOp(ConstantPool(context, block).value(constant)))
    end.location = context.location()
    return Region(block)


def import_global(symbol: str, tokens: Tokens, context: ImportContext) -> Operation:
    """A variable, an alias or an ifunc. `tokens` follow the `=`."""
    is_declared = tokens.peek() in ("external", "extern_weak")
    properties = _binding(tokens, context.symbol_name(symbol))
    if tokens.accept("thread_local"):
        properties["thread_local_"] = UnitAttr()
        if tokens.peek() == "(":
            tokens.bracketed()
    properties["unnamed_addr"] = _significance(tokens)
    if keyword := tokens.accept_any(("alias", "ifunc")):
        return _indirection(keyword, symbol, properties, tokens, context)
    properties["addr_space"] = IntegerAttr(tokens.address_space(), i32)
    properties["externally_initialized"] = unit_if(tokens.accept("externally_initialized"))
    properties["constant"] = unit_if(tokens.next() == "constant")
    type = properties["global_type"] = context.types.read(tokens)
    value = None if is_declared else context.operands.constant(tokens, type)
    if symbol in _LIFETIME_HOOKS and value is not None:
        return _lifetime_hooks(_LIFETIME_HOOKS[symbol], value, context)
    properties |= _placement(tokens, symbol, context)
    attached = context.metadata.attachments(tokens)
    variables = (context.debug.global_variable(node) for kind, node in attached if kind == "dbg")
    if described := [each for each in variables if each is not None]:
        properties["dbg_exprs"] = ArrayAttr(described)
    properties["target_specific_attrs"] = passthrough(context.keywords(tokens))
    tokens.finish()
    properties["value"] = value and as_attribute(value, context)
    needs_ops = value is not None and properties["value"] is None
    region = _initializer(value, context) if value and needs_ops else Region()
    op = llvm.GlobalOp.build(properties=properties, regions=[region])
    attach(op, attached, context)
    return op


def _indirection(
    keyword: str, symbol: str, properties: _Properties, tokens: Tokens, context: ImportContext
) -> Operation:
    type, _ = context.types.read(tokens), tokens.next()
    if starts_type(tokens.peek()):
        target = context.operands.typed_constant(tokens)
    else:
        target = context.operands.untyped_address(tokens)
    if keyword == "alias":
        regions = [_initializer(target, context)]
        return llvm.AliasOp.build(properties=properties | {"alias_type": type}, regions=regions)
    if target.kind != "symbol":
        raise Error("cannot import an ifunc whose resolver is an expression")
    if isinstance(type, llvm.FunctionType):
        context.callees[symbol] = Callee(type, {})
    resolver = SymbolRefAttr(context.symbol_name(target.words[0]))
    own = {"i_func_type": type, "resolver": resolver, "resolver_type": target.type}
    return llvm.IFuncOp.build(properties=properties | own)


def _lifetime_hooks(
    kind: type[llvm.GlobalCtorsOp | llvm.GlobalDtorsOp], table: Constant, context: ImportContext
) -> Operation:
    def reference(pointer: Constant) -> Attribute:
        if pointer.kind not in ("symbol", "null"):
            raise Error(f"cannot import an expression among the {kind.KEY}")
        return (
            SymbolRefAttr(context.symbol_name(*pointer.words)) if pointer.words else llvm.ZeroAttr()
        )

    rows = [row.operands for row in table.operands]
    if any(len(row) != 3 or row[1].kind != "symbol" for row in rows):
        raise Error(f"each of the {kind.KEY} needs a priority, a function and a datum")
    properties = {
        kind.KEY: ArrayAttr(reference(function) for _, function, _ in rows),
        "priorities": ArrayAttr(IntegerAttr(row[0].bits, i32, truncate_bits=True) for row in rows),
        "data": ArrayAttr(reference(datum) for _, _, datum in rows),
    }
    return kind.build(properties=properties)


def import_header(function: Function, context: ImportContext) -> Header:
    tokens, types, like_mlir = (
        Tokens(function.header.text),
        context.types,
        context.options.like_mlir,
    )

    def parameter() -> tuple[Attribute, Parameter, str] | None:
        if tokens.accept("..."):
            return None
        type = types.read(tokens)
        attributes = read_parameter(tokens, types, () if like_mlir else ("nvvm.grid_constant",))
        return type, attributes, tokens.next() if function.blocks else ""

    tokens.next()
    attached = context.metadata.attachments(tokens)
    properties = _binding(tokens, context.symbol_name(function.name))
    properties["CConv"] = read_convention(tokens)
    properties["res_attrs"] = dictionaries([read_parameter(tokens, types)])
    output = types.read(tokens)
    tokens.expect(function.name, "(")
    listed = tokens.until(")", parameter)
    parameters = [each for each in listed if each is not None]
    inputs, is_variadic = [type for type, _, _ in parameters], len(parameters) < len(listed)
    type = properties["function_type"] = types.function(inputs, output, is_variadic=is_variadic)
    properties["arg_attrs"] = dictionaries([attributes for _, attributes, _ in parameters])
    properties["unnamed_addr"] = _significance(tokens)
    if tokens.address_space():
        raise Error("cannot import a function in an address space of its own")
    keywords = context.keywords(tokens)
    properties |= function_properties(keywords, like_mlir=like_mlir)
    properties |= _placement(tokens, function.name, context)
    if tokens.accept("gc"):
        properties["garbageCollector"] = StringAttr(unquote(tokens.next()))
    while keyword := tokens.accept_any(("prefix", "prologue", "personality")):
        value = context.operands.typed_constant(tokens)
        if keyword == "personality" and value.kind == "symbol":
            properties[keyword] = SymbolRefAttr(context.symbol_name(*value.words))
        else:
            context.warn(f"dropped the function's {keyword}, which the dialect cannot express")
    attached += context.metadata.attachments(tokens)
    tokens.finish()

    op = llvm.FuncOp.build(properties=properties, regions=[Region()])
    attach(op, attached, context)
    debug = dict(attached).get("dbg")
    op.location = context.debug.function_location(debug) if debug else context.location()
    context.callees[function.name] = Callee(type, keywords)
    return Header(op, [name for _, _, name in parameters])
