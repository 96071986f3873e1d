"""The users' classes in a module, from which a context can be made that reads its text again."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, UnregisteredAttr, UnregisteredOp
from xdsl.ir import Attribute, Dialect, Operation, ParametrizedAttribute
from xdsl.utils.hints import isa

from xgpu.dialects import make_context
from xgpu.support.extensions import is_users
from xgpu.xdsl_ext.internals import load_over


class Vocabulary(NamedTuple):
    """Unlike a context, it can be pickled, and written into a script."""

    kinds: tuple[type[Operation] | type[Attribute], ...] = ()
    has_unregistered: bool = False

    @staticmethod
    def of(root: Operation) -> "Vocabulary":
        found = dict.fromkeys(_classes(root))
        unknown = [each for each in found if issubclass(each, UnregisteredOp | UnregisteredAttr)]
        kinds = sorted((each for each in found if is_users(each)), key=lambda each: each.name)
        return Vocabulary(tuple(kinds), bool(unknown))

    def context(self) -> Context:
        context = make_context(allow_unregistered=self.has_unregistered)
        for dialect in self.dialects():
            load_over(context, dialect)
        return context

    def dialects(self) -> Iterator[Dialect]:
        """The used part of each dialect."""
        for name, group in groupby(self.kinds, lambda kind: kind.name.partition(".")[0]):
            kinds = list(group)
            ops = [each for each in kinds if issubclass(each, Operation)]
            yield Dialect(name, ops, [each for each in kinds if issubclass(each, Attribute)])


def _classes(root: Operation) -> Iterator[type[Operation] | type[Attribute]]:
    pending: list[Attribute] = []
    for op in root.walk():
        yield type(op)
        pending += (*op.properties.values(), *op.attributes.values(), *op.result_types)
        pending += (each for r in op.regions for block in r.blocks for each in block.arg_types)
    # By identity, as hashing walks a shared attribute once for each path to it.
    seen = set[int]()
    while pending:
        if id(attribute := pending.pop()) in seen:
            continue
        seen.add(id(attribute))
        yield type(attribute)
        if isinstance(attribute, ParametrizedAttribute):
            pending += attribute.parameters
        elif isinstance(attribute, DictionaryAttr):
            pending += attribute.data.values()
        elif isa(attribute, ArrayAttr):
            pending += attribute.data
