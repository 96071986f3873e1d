"""Reads a call."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, StringAttr, i32
from xdsl.ir import Attribute

from xgpu.dialects import llvm

from .attributes import Keywords, Parameter, dictionaries, read_convention, read_parameter
from .context import ImportContext
from .metadata import Item
from .opcodes import FLAGS
from .operands import Constant, Operand
from .tokens import Tokens, unquote


class Assembly(NamedTuple):
    flags: set[str]
    text: str
    constraints: str


class MetadataArgument(NamedTuple):
    type: Attribute
    item: Item


Argument = Operand | MetadataArgument


class CallSite(NamedTuple):
    flags: set[str]
    convention: llvm.CConvAttr
    type: llvm.FunctionType
    callee: Operand | Assembly
    arguments: Sequence[Argument]
    argument_attributes: Sequence[Parameter]
    result_attributes: Parameter
    keywords: Keywords
    bundles: Sequence[tuple[str, Sequence[Operand]]]

    @property
    def symbol(self) -> str:
        """The callee as LLVM spells it, if it is a name."""
        callee = self.callee
        return callee.words[0] if isinstance(callee, Constant) and callee.kind == "symbol" else ""

    def parameter_properties(self) -> dict[str, Attribute | None]:
        """The properties that hold the attributes of its values, and the shape of its bundles."""
        tags = [StringAttr(tag) for tag, _ in self.bundles]
        sizes = [len(operands) for _, operands in self.bundles]
        return {
            "arg_attrs": dictionaries(self.argument_attributes),
            "res_attrs": dictionaries([self.result_attributes]),
            "op_bundle_sizes": DenseArrayBase.from_list(i32, sizes),
            "op_bundle_tags": ArrayAttr(tags) if tags else None,
        }


def read_call(tokens: Tokens, context: ImportContext) -> CallSite:
    """What follows `call` or `invoke`."""
    types, operands = context.types, context.operands

    def argument() -> tuple[Argument, Parameter]:
        type = types.read(tokens)
        attributes = read_parameter(tokens, types)
        if isinstance(type, llvm.MetadataType):
            return MetadataArgument(type, context.metadata.read(tokens)), attributes
        return operands.read(tokens, type), attributes

    def bundle() -> tuple[str, list[Operand]]:
        tag, _ = unquote(tokens.next()), tokens.next()
        return tag, tokens.until(")", lambda: operands.typed(tokens))

    flags, convention = tokens.accept_all(FLAGS), read_convention(tokens)
    result_attributes, space = read_parameter(tokens, types), tokens.address_space()
    type = types.read(tokens)
    if tokens.accept("asm"):
        marks = tokens.accept_all(("sideeffect", "alignstack", "inteldialect", "unwind"))
        text, _, constraints = tokens.next(), tokens.next(), tokens.next()
        callee = Assembly(marks, unquote(text), unquote(constraints))
    else:
        callee = operands.read(tokens, types.pointer(space))
    tokens.expect("(")
    passed = tokens.until(")", lambda: None if tokens.accept("...") else argument())
    arguments = [each[0] for each in passed if each]
    attributes = [each[1] for each in passed if each]
    if not isinstance(type, llvm.FunctionType):
        type = types.function([each.type for each in arguments], type)
    keywords = context.keywords(tokens)
    bundles = tokens.until("]", bundle) if tokens.accept("[") else []
    return CallSite(
        flags, convention, type, callee, arguments, attributes, result_attributes, keywords, bundles
    )
