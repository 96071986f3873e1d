"""Metadata about memory accesses and loops."""

from collections.abc import Callable, Iterator, Mapping

from xdsl.ir import Attribute

from xgpu.backend.mappings import LICM_OPTIONS, LOOP_FLAGS, LOOP_OPTIONS, SCOPE_LISTS
from xgpu.dialects import llvm
from xgpu.support.errors import Error

from .metadata import Metadata
from .properties import elements, fields, integer, is_array, is_string, string

Locator = Callable[[Attribute], str | None]
"""A function from a location attribute to its debug location."""


class Annotations:
    """Makes one metadata node for each annotation attribute, however many ops refer to it."""

    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata
        self._nodes: dict[Attribute, str] = {}

    def of_access(self, properties: Mapping[str, Attribute]) -> Iterator[tuple[str, str]]:
        """The kind and the node of each piece of an access's aliasing metadata."""
        # LLVM takes one tag. Without any, an access may alias everything, which is always right.
        if len(tags := elements(properties.get("tbaa"))) == 1:
            yield "tbaa", self.node(tags[0])
        for name, kind in SCOPE_LISTS.items():
            if scopes := elements(properties.get(name)):
                yield kind, self._metadata.node(*map(self.node, scopes))
        if groups := [self.node(group) for group in elements(properties.get("access_groups"))]:
            yield "llvm.access.group", self._metadata.node(*groups) if groups[1:] else groups[0]

    def of_relaxation(self, attribute: Attribute) -> str | None:
        """The node for an `llvm.mmra`: one tag or a list of them."""
        tags = elements(attribute) if is_array(attribute) else (attribute,)
        if not all(isinstance(tag, llvm.MMRATagAttr) for tag in tags):
            raise Error("'llvm.mmra' must be an #llvm.mmra_tag or an array of them")
        nodes = [self.node(tag) for tag in tags]
        return self._metadata.node(*nodes) if nodes[1:] else next(iter(nodes), None)

    def node(self, attribute: Attribute) -> str:
        if (node := self._nodes.get(attribute)) is None:
            node = self._nodes[attribute] = self._translate(attribute)
        return node

    def _translate(self, attribute: Attribute) -> str:
        metadata, given = self._metadata, fields(attribute)
        strings = [metadata.string(string(each)) for each in given.values() if is_string(each)]
        match attribute:
            case llvm.AccessGroupAttr():
                return metadata.distinct("!{}")
            case llvm.AliasScopeAttr() | llvm.AliasScopeDomainAttr():
                is_named = is_string(attribute.id)
                domain = [self.node(given["domain"])] if "domain" in given else []
                items = [*strings[:is_named], *domain, *strings[is_named:]]
                return metadata.node(*items) if is_named else metadata.self_referring(*items)
            case llvm.TBAARootAttr() if not strings:
                return metadata.self_referring()
            case llvm.TBAATypeDescriptorAttr():
                for member in attribute.members:
                    strings += [self.node(member.type_desc), f"i64 {member.offset.data}"]
                return metadata.node(*strings)
            case llvm.TBAATagAttr():
                types = map(self.node, (attribute.base_type, attribute.access_type))
                constant = ["i64 1"] if attribute.constant else []
                return metadata.node(*types, f"i64 {attribute.offset.data}", *constant)
            case _:
                return metadata.node(*strings)

    def of_loop(self, annotation: Attribute, locate: Locator) -> str:
        if (node := self._nodes.get(annotation)) is None:
            items = self._loop_items(fields(annotation), locate)
            node = self._nodes[annotation] = self._metadata.self_referring(*items)
        return node

    def _loop_items(self, given: Mapping[str, Attribute], locate: Locator) -> Iterator[str]:
        for key in ("startLoc", "endLoc"):
            if key in given and (location := locate(given[key])) is not None:
                yield location
        options = [(name, given.get(key)) for key, name in LOOP_FLAGS.items()]
        for group, (prefix, names) in LOOP_OPTIONS.items():
            if group == "distribute" and "licm" in given:
                options += [(LICM_OPTIONS[k], v) for k, v in fields(given["licm"]).items()]
            for key, value in fields(given[group]).items() if group in given else ():
                options.append((f"llvm.loop.{prefix}.{names[key]}", value))
        for name, value in options:
            if value is not None and (node := self._loop_option(name, value, locate)):
                yield node
        if groups := [self.node(group) for group in elements(given.get("parallelAccesses"))]:
            yield self._metadata.node(self._metadata.string("llvm.loop.parallel_accesses"), *groups)

    def _loop_option(self, name: str, value: Attribute, locate: Locator) -> str | None:
        match name[-1]:
            case ">":
                argument = self.of_loop(value, locate)
            case "#":
                argument = f"i32 {abs(integer(value))}"
            case "?" | "!":
                argument = f"i1 {str(bool(integer(value)) == (name[-1] == '?')).lower()}"
            case _:
                if not integer(value):
                    if not name.endswith(("unroll.disable", "jam.disable")):
                        return None
                    name = name.removesuffix("disable") + "enable"
                return self._metadata.node(self._metadata.string(name))
        return self._metadata.node(self._metadata.string(name[:-1]), argument)
