"""Imports the metadata of memory accesses and loops."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from xdsl.dialects.builtin import (
    ArrayAttr,
    BoolAttr,
    FusedLoc,
    IntAttr,
    IntegerAttr,
    StringAttr,
    UnitAttr,
    i32,
)
from xdsl.ir import Attribute
from xdsl.utils.exceptions import VerifyException

from xgpu.backend import mappings
from xgpu.dialects import llvm
from xgpu.support import limits
from xgpu.xdsl_ext.builtin.attributes import Distinct, DistinctAttr

from .metadata import Item, Malformed, Node, as_integer, as_items, as_nodes, as_string

_LOOP_GROUPS: Mapping[str, type[llvm.MetadataAttr]] = {
    "vectorize": llvm.LoopVectorizeAttr,
    "interleave": llvm.LoopInterleaveAttr,
    "unroll": llvm.LoopUnrollAttr,
    "unrollAndJam": llvm.LoopUnrollAndJamAttr,
    "licm": llvm.LoopLICMAttr,
    "distribute": llvm.LoopDistributeAttr,
    "pipeline": llvm.LoopPipelineAttr,
    "peeled": llvm.LoopPeeledAttr,
    "unswitch": llvm.LoopUnswitchAttr,
}


def _loop_options() -> Iterator[tuple[str, str, str]]:
    """The group, the key and the marked name of each option."""
    yield from (("", key, name) for key, name in mappings.LOOP_FLAGS.items())
    yield from (("licm", key, name) for key, name in mappings.LICM_OPTIONS.items())
    for group, (prefix, names) in mappings.LOOP_OPTIONS.items():
        for key, name in names.items():
            yield group, key, f"llvm.loop.{prefix}.{name}"
            if name == "disable":
                yield group, key, f"llvm.loop.{prefix}.enable!"


_LOOP_OPTIONS = {
    name.rstrip("!?#>"): (group, key, name[-1]) for group, key, name in _loop_options()
}


def new_identity() -> DistinctAttr:
    return DistinctAttr(Distinct(UnitAttr()))


def relaxations(node: Node) -> Attribute:
    """The value of an `llvm.mmra`."""
    if node.items and isinstance(node.items[0], str):
        return llvm.MMRATagAttr(*map(as_string, as_items(node, 2)))
    return ArrayAttr(map(relaxations, as_nodes(node)))


class Annotations:
    """Gives each node one attribute. A node that has none raises `Malformed`."""

    def __init__(
        self, locate: Callable[[Node], Attribute], is_kept: Callable[[Item], bool]
    ) -> None:
        """`is_kept` says if a loop keeps an access group: MLIR drops those without members."""
        self._locate, self._is_kept = locate, is_kept
        self._attributes: dict[tuple[str, Node], tuple[Attribute, int]] = {}
        self._sizes = [0]
        """For each node being imported, the nodes within it so far, once they are written out."""

    def scopes(self, node: Item) -> ArrayAttr[Attribute]:
        return ArrayAttr(self._once(self._scope, each) for each in as_nodes(node))

    def access_groups(self, node: Node) -> ArrayAttr[Attribute]:
        return ArrayAttr(self._once(self._group, each) for each in as_nodes(node) or [node])

    def tag(self, node: Node) -> Attribute:
        return self._once(self._tag, node)

    def loop(self, node: Item) -> Attribute:
        return self._once(self._loop, node)

    def _once(self, convert: Callable[[Node], Attribute], node: Item) -> Any:
        if not isinstance(node, Node):
            raise Malformed("expected a node")
        if (key := (convert.__name__, node)) not in self._attributes:
            if len(self._sizes) > limits.MAX_NESTING // 4:
                raise Malformed("it contains itself, or is nested too deeply")
            self._sizes.append(1)
            try:
                self._attributes[key] = convert(node), self._sizes[-1]
            except VerifyException as problem:
                raise Malformed(str(problem)) from None
            finally:
                self._sizes.pop()
        attribute, size = self._attributes[key]
        if size > limits.MAX_OPS_FROM_ONE:
            raise Malformed("it is too large once it is written out")
        self._sizes[-1] += size
        return attribute

    def _group(self, node: Node) -> Attribute:
        if node.items or not node.is_distinct:
            raise Malformed("an access group is an empty distinct node")
        return llvm.AccessGroupAttr(new_identity())

    def _identity(self, node: Node, count: int) -> dict[str, Attribute | None]:
        """The id and the description of a scope or a domain, which has `count` other items."""
        if not count < len(node.items) <= count + 2:
            raise Malformed("expected an alias scope or its domain")
        name, descriptions = node.items[0], node.items[count + 1 :]
        return {
            "id": new_identity() if name is node else StringAttr(as_string(name)),
            "description": StringAttr(as_string(descriptions[0])) if descriptions else None,
        }

    def _domain(self, node: Node) -> Attribute:
        return llvm.AliasScopeDomainAttr.of(**self._identity(node, 0))

    def _scope(self, node: Node) -> Attribute:
        identity = self._identity(node, 1)
        return llvm.AliasScopeAttr.of(**identity, domain=self._once(self._domain, node.items[1]))

    def _tag(self, node: Node) -> Attribute:
        if len(node.items) not in (3, 4):
            raise Malformed("expected two types and an offset")
        base, access, offset, *constant = node.items
        return llvm.TBAATagAttr.of(
            base_type=self._once(self._type, base),
            access_type=self._once(self._type, access),
            offset=IntAttr(as_integer(offset)),
            constant=BoolAttr.from_bool(any(map(as_integer, constant))),
        )

    def _type(self, node: Node) -> Attribute:
        if not node.items or node.items == [node]:
            return llvm.TBAARootAttr.of()
        name, *rest = node.items
        if not rest:
            return llvm.TBAARootAttr.of(id=StringAttr(as_string(name)))
        offsets = [*map(as_integer, rest[1::2]), 0]
        members = (
            llvm.TBAAMemberAttr(self._once(self._type, member), IntAttr(offset))
            for member, offset in zip(rest[::2], offsets, strict=False)
        )
        return llvm.TBAATypeDescriptorAttr(StringAttr(as_string(name)), ArrayAttr(members))

    def _loop(self, node: Node) -> Attribute:
        if node.items[:1] != [node]:
            raise Malformed("a loop's node must start with itself")
        groups: dict[str, dict[str, Attribute]] = {"": {}}
        places = iter(("startLoc", "endLoc"))
        for option in as_nodes(node)[1:]:
            if option.kind == "DILocation":
                if isinstance(place := self._locate(option), FusedLoc) and (
                    key := next(places, "")
                ):
                    groups[""][key] = place
                continue
            name, *arguments = as_items(option) or [None]
            if name == "llvm.loop.parallel_accesses":
                accesses = (self._once(self._group, a) for a in arguments if self._is_kept(a))
                groups[""]["parallelAccesses"] = ArrayAttr(accesses)
                continue
            if as_string(name) not in _LOOP_OPTIONS:
                raise Malformed(f"the dialect has no option '{name}'")
            group, key, mark = _LOOP_OPTIONS[as_string(name)]
            if key in groups.setdefault(group, {}) or arguments[1:]:
                raise Malformed(f"'{name}' has several values")
            groups[group][key] = self._loop_value(key, mark, arguments)
        own = groups.pop("")
        hints = {group: _LOOP_GROUPS[group].of(**values) for group, values in groups.items()}
        return llvm.LoopAnnotationAttr.of(**own, **hints)

    def _loop_value(self, key: str, mark: str, arguments: list[Item]) -> Attribute:
        argument = next(iter(arguments), None)
        if mark == ">":
            return self.loop(argument)
        if mark == "#" and key != "isVectorized":
            return IntegerAttr(as_integer(argument), i32, truncate_bits=True)
        is_set = not arguments or bool(as_integer(argument))
        return BoolAttr.from_bool(is_set != (mark == "!"))
