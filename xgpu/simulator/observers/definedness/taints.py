"""Taints while code is emitted: their shapes, and the ops that combine them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import TypeAlias

from xdsl.dialects.builtin import i32
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.simulator.emit.control import leave
from xgpu.simulator.emit.functions import defining
from xgpu.simulator.emit.unit import active_unit
from xgpu.simulator.emit.values import I32, AnyType, Value
from xgpu.simulator.image import Site
from xgpu.simulator.marks import Undefined
from xgpu.simulator.rewrite.copier import Copier
from xgpu.support.errors import Location

from .state import SITE_SHIFT

Sources: TypeAlias = tuple[SSAValue, ...]
"""The taint of a scalar is the greatest of these, which is computed only where it is needed."""
Taint: TypeAlias = "Sources | list[Taint]"
"""The same for all of a value, or a taint for each member."""
CLEAN: Sources = ()
_MOST_SOURCES = 3


def is_clean(taint: Taint) -> bool:
    return all(map(is_clean, taint)) if isinstance(taint, list) else not taint


def member(taint: Taint, index: int) -> Taint:
    return taint[index] if isinstance(taint, list) else taint


def leaves(taint: Taint, type: AnyType) -> Iterator[Sources]:
    if not type.members:
        yield whole(taint)
    for index, each in enumerate(type.members):
        yield from leaves(member(taint, index), each)


def shaped(scalars: Iterator[Sources], type: AnyType) -> Taint:
    """The reverse of `leaves`. Scalars that are lacking are clean."""
    return [shaped(scalars, each) for each in type.members] or next(scalars, CLEAN)


def whole(*taints: Taint) -> Sources:
    parts = (whole(*each) if isinstance(each, list) else each for each in taints)
    return tuple(dict.fromkeys(source for part in parts for source in part))


def replaced(taint: Taint, type: AnyType, position: Sequence[int], part: Taint) -> Taint:
    if not position:
        return part
    if not type.members or (is_clean(part) and taint == CLEAN):
        return CLEAN
    members = [member(taint, index) for index in range(len(type.members))]
    at = position[0]
    members[at] = replaced(members[at], type.members[at], position[1:], part)
    return members


class Emitter:
    """Adds the code for taints to the block that is being copied."""

    def __init__(self, copier: Copier) -> None:
        self.copier = copier
        self._constants: dict[tuple[int, Attribute], SSAValue] = {}
        self._values: dict[Sources, SSAValue] = {}

    def start_block(self) -> None:
        self._constants.clear()
        self._values.clear()

    def add(self, op: Operation) -> SSAValue:
        return self.copier.add(op).results[0]

    def constant(self, value: int, type: Attribute = i32) -> SSAValue:
        if (known := self._constants.get((value, type))) is None:
            known = self._constants[value, type] = self.add(llvm.ConstantOp.integer(value, type))
        return known

    def site(self, op: Operation, what: str) -> int:
        sites = self.copier.output.target.sites
        return sites.setdefault(Site(Location.of(op), what), len(sites))

    def made_by(self, op: Operation, kind: Undefined) -> SSAValue:
        return self.constant(self.site(op, f"'{op.name}'") << SITE_SHIFT | kind)

    def value(self, sources: Sources) -> SSAValue:
        if not sources:
            return self.constant(0)
        if (known := self._values.get(sources)) is None:
            known = reduce(lambda one, other: self.add(llvm.UMaxOp(one, other)), sources)
            self._values[sources] = known
        return known

    def any(self, *taints: Taint) -> Sources:
        sources = whole(*taints)
        return (self.value(sources),) if len(sources) > _MOST_SOURCES else sources

    def all(self, parts: Iterable[Sources]) -> Sources:
        """Clean if any of `parts` is."""
        distinct = list(dict.fromkeys(parts))
        if len(distinct) < 2 or CLEAN in distinct:
            return min(distinct, key=len, default=CLEAN)
        values = map(self.value, distinct)
        return (reduce(lambda one, other: self.add(llvm.UMinOp(one, other)), values),)

    def choose(self, condition: Callable[[], SSAValue], one: Sources, other: Sources) -> Sources:
        if one == other:
            return one
        # The condition itself may be poison.
        frozen = self.add(llvm.FreezeOp(condition()))
        return (self.add(llvm.SelectOp(frozen, self.value(one), self.value(other))),)

    def lane(self, value: SSAValue, index: int) -> SSAValue:
        """The copy of a scalar of the original, or one element of that of a vector."""
        copy = self.copier.values[value]
        if llvm.as_vector(value.type) is None:
            return copy
        return self.add(llvm.ExtractElementOp(copy, self.constant(index)))

    def equals(self, value: SSAValue, number: int) -> SSAValue:
        constant = self.constant(number, value.type)
        return self.add(llvm.ICmpOp(value, constant, llvm.ICmpPredicate.EQ))

    def at_least(self, value: SSAValue, number: int) -> SSAValue:
        constant = self.constant(number, value.type)
        return self.add(llvm.ICmpOp(value, constant, llvm.ICmpPredicate.UGE))

    def call(self, body: Callable[..., Value | None], *arguments: SSAValue | int) -> Sources:
        """Calls a native function, of which an image has one copy. It may give a taint."""
        values = [self.constant(int(each)) if isinstance(each, int) else each for each in arguments]
        output = self.copier.output
        types = [output.types.native(each.type) for each in values]
        name = ".".join(("xgpu.taint", body.__name__, *(each.mangled for each in types)))
        result = None if body.__annotations__["return"] is None else i32
        if name not in active_unit().symbols:
            with defining(name, types, result and I32, "noinline nounwind") as parameters:
                leave(body(*parameters))
            type = llvm.FunctionType([each.type for each in values], result)
            output.ops.append(llvm.FuncOp(name, type))
        return tuple(self.copier.add(llvm.CallOp(name, values, result)).results)
