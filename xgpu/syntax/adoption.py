"""Turns xDSL's own ops and attributes into xgpu's. Every op and value stays the same object."""

from collections.abc import Iterable
from functools import cache, partial
from operator import is_
from typing import TypeVar, cast

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr
from xdsl.ir import Attribute, Operation, ParametrizedAttribute
from xdsl.irdl import AttrSizedOperandSegments
from xdsl.utils.exceptions import ParseError, VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects import DIALECTS, make_context
from xgpu.dialects.utils import DialectOp
from xgpu.support.errors import Error
from xgpu.support.limits import room_for_large_input
from xgpu.xdsl_ext.extension import change_class
from xgpu.xdsl_ext.internals import change_type
from xgpu.xdsl_ext.parser.attribute_parser import AttributeParser

_Kind = TypeVar("_Kind", bound=type[Operation] | type[Attribute])


@room_for_large_input
def adopt(root: Operation) -> None:
    """Give `root`, and all that is in it, xgpu's classes."""
    attributes = _Attributes()
    for op in root.walk():
        arguments = (each for region in op.regions for b in region.blocks for each in b.args)
        try:
            for table in (op.properties, op.attributes):
                for name, attribute in table.items():
                    table[name] = attributes.adopted(attribute)
            for value in (*op.results, *arguments):
                change_type(value, attributes.adopted(value.type))
        except (ParseError, VerifyException) as problem:
            reason = problem.msg if isinstance(problem, ParseError) else problem
            raise Error.at(op, f"'{op.name}' op has a bad attribute: {reason}") from None
        if (kind := own_class(type(op))) is not type(op):
            _change_op(cast(DialectOp, op), cast(type[DialectOp], kind))


@cache
def own_class(kind: _Kind) -> _Kind:
    """xgpu's class for one of xDSL's. Any other class, and a family of ops, is its own."""
    dialect, dot, _ = str(getattr(kind, "name", "")).partition(".")
    if not dot or dialect not in DIALECTS or not kind.__module__.startswith("xdsl."):
        return kind
    own = DIALECTS[dialect]()
    kinds = own.operations if issubclass(kind, Operation) else own.attributes
    return cast(_Kind, next((each for each in kinds if each.name == kind.name), kind))


def _change_op(op: DialectOp, kind: type[DialectOp]) -> None:
    """Change the class of `op`, and sort its properties and attributes as that defines them."""
    defined = kind.get_irdl_definition().properties.keys()
    op.attributes |= {name: op.properties.pop(name) for name in op.properties.keys() - defined}
    op.properties |= {name: op.attributes.pop(name) for name in op.attributes.keys() & defined}
    op.attributes.pop(AttrSizedOperandSegments.attribute_name, None)
    change_class(op, kind)
    op.respell_stock_attributes()


class _Attributes:
    def __init__(self) -> None:
        # By identity, as hashing walks a shared attribute once for each path to it.
        self._known: dict[int, tuple[Attribute, Attribute]] = {}

    def adopted(self, attribute: Attribute) -> Attribute:
        """`attribute` with xgpu's classes throughout; the same object if it has them already."""
        if (known := self._known.get(id(attribute))) is None:
            known = self._known[id(attribute)] = attribute, self._convert(attribute)
        return known[1]

    def _convert(self, attribute: Attribute) -> Attribute:
        if own_class(type(attribute)) is not type(attribute):
            # The two classes have their syntax in common, and not their parameters.
            context = make_context(allow_unregistered=True)
            return AttributeParser(context, str(attribute)).parse_attribute()
        if isinstance(attribute, ParametrizedAttribute):
            parts, build = attribute.parameters, attribute.new
        elif isinstance(attribute, DictionaryAttr):
            parts, build = attribute.data.values(), partial(_dictionary, attribute.data)
        elif isa(attribute, ArrayAttr):
            parts, build = attribute.data, ArrayAttr[Attribute]
        else:
            return attribute
        adopted = tuple(map(self.adopted, parts))
        return attribute if all(map(is_, parts, adopted)) else build(adopted)


def _dictionary(names: Iterable[str], values: Iterable[Attribute]) -> DictionaryAttr:
    return DictionaryAttr(dict(zip(names, values, strict=True)))
