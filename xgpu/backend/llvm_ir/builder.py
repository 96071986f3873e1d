"""Emits the body of one function."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any, cast

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue, TypedAttribute

from xgpu.dialects import llvm
from xgpu.dialects.utils import BranchOp, IntrinsicOp
from xgpu.support.errors import Error, blaming

from .attributes import parameter_attributes, range_attribute
from .module import Module
from .properties import elements, integers, string
from .types import mangle
from .values import Value, identifier, quote, words

Rule = Callable[[Any, "Builder"], Value | Sequence[Value] | None]
"""A function that emits the instructions of an op, and returns the values of its results."""

Argument = Value | SSAValue | Attribute
"""An argument of a call. An attribute stands for a constant, or for metadata if it is a string."""

# Stands for a block, or for a value of a later block, until it has its number. No quoted text
# can contain it.
_FORWARD_REFERENCE = re.compile("\0([0-9]+)\0")
_METADATA = llvm.MetadataType()


class Builder:
    """Emits a function's instructions, and numbers values and blocks in order, as LLVM does."""

    def __init__(self, module: Module, scope: str | None = None) -> None:
        """Start a function in `module`. `scope` is its debug information, if it has any."""
        self.module = module
        self.metadata = module.metadata
        self.type = module.types.text
        self.scope = scope
        self._lines: list[str] = []
        self._count = 0
        self._location = ""
        self._values: dict[SSAValue, Value] = {}
        self._labels: dict[Block, str] = {}
        self._awaited: list[SSAValue | Block] = []
        self._incoming: dict[Block, list[tuple[Block, Sequence[Value]]]] = {}
        self._detours: list[tuple[Block, Block]] = []

    @property
    def line_count(self) -> int:
        return len(self._lines)

    def value(self, source: Argument) -> Value:
        if isinstance(source, SSAValue):
            known = self._values.get(source)
            return self.constant(source.type, self._await(source)) if known is None else known
        if isinstance(source, Value):
            return source
        if isinstance(source, StringAttr):
            return self.constant(_METADATA, self.metadata.string(source.data))
        return self.module.constant(source, cast(TypedAttribute, source).get_type())

    def constant(self, type: Attribute, text: str) -> Value:
        return Value(type, self.type(type), text)

    def emit(self, text: str, result_type: Attribute | None = None) -> Value:
        """Add an instruction and return its value, which is unusable without a `result_type`."""
        if result_type is None:
            self._lines.append(f"  {text}{self._location}")
            return _NOTHING
        result = self._fresh(result_type)
        self._lines.append(f"  {result.text} = {text}{self._location}")
        return result

    def record(self, text: str) -> None:
        """Add a debug record, which does not count as an instruction."""
        self._lines.append(f"    {text}")

    def attach(self, kind: str, node: str) -> None:
        """Put metadata on the last instruction."""
        self._lines[-1] += f", !{kind} {node}"

    def annotate(self, op: Operation) -> None:
        """Attach the aliasing and caching metadata of `op` to the last instruction."""
        properties = op.properties
        if "nontemporal" in properties:
            self.attach("nontemporal", self.metadata.node("i32 1"))
        if not _ALIASING.isdisjoint(properties):
            for kind, node in self.module.annotations.of_access(properties):
                self.attach(kind, node)

    def cast(self, opcode: str, source: Argument, type: Attribute) -> Value:
        """Convert `source` with `opcode`, unless it has `type` already."""
        value = self.value(source)
        if value.type == type:
            return value
        return self.emit(f"{opcode} {value} to {self.type(type)}", type)

    def extract(self, source: Argument, index: int) -> Value:
        value = self.value(source)
        assert isinstance(value.type, llvm.StructType)
        return self.emit(f"extractvalue {value}, {index}", value.type.fields[index])

    def intrinsic(self, op: IntrinsicOp) -> Sequence[Value]:
        """Emit an op that is one call of an intrinsic, and return its results."""
        name, arguments, overloads = op.intrinsic_call()
        types = op.result_types
        result_type = llvm.StructType(types) if len(types) > 1 else next(iter(types), None)
        result = self.call_intrinsic(name, arguments, result_type, overloads, op=op)
        if len(types) > 1:
            return [self.extract(result, index) for index in range(len(types))]
        return [result] * len(types)

    def call_intrinsic(
        self,
        name: str,
        arguments: Iterable[Argument],
        result_type: Attribute | None = None,
        overloads: Iterable[Attribute] = (),
        *,
        op: Operation | None = None,
        argument_attributes: Sequence[str] | None = None,
        keywords: Iterable[str] = (),
    ) -> Value:
        """Emit a call of an intrinsic, with the `range` and `fastmathFlags` of `op` on it."""
        values = [self.value(argument) for argument in arguments]
        callee = identifier("@", ".".join([name, *map(mangle, overloads)]))
        inputs = ", ".join([value.type_text for value in values])
        declaration = f"declare {self.result_text(result_type)} {callee}({inputs})"
        if self.module.declarations.setdefault(callee, declaration) != declaration:
            # LLVM tells overloads apart by itself if it finds no declaration.
            self.module.declarations[callee] = None
        call = self.call_text(
            op,
            callee,
            values,
            result_type,
            argument_attributes=argument_attributes,
            keywords=keywords,
        )
        result = self.emit(words("call", fastmath_flags(op, result_type), call), result_type)
        if op is not None:
            self.annotate(op)
        return result

    def result_text(self, type: Attribute | None) -> str:
        return "void" if type is None else self.type(type)

    def call_text(
        self,
        op: Operation | None,
        callee: str,
        arguments: Sequence[Value],
        type: Attribute | None,
        *,
        argument_attributes: Sequence[str] | None = None,
        keywords: Iterable[str] = (),
        address_space: int = 0,
    ) -> str:
        """A call's text after its calling convention. `type` is the result's or the function's."""
        properties: Mapping[str, Attribute] = {} if op is None else op.properties
        if argument_attributes is None:
            argument_attributes = parameter_attributes(properties.get("arg_attrs"), self.module)
        pairs = zip_longest(arguments, argument_attributes[: len(arguments)])
        passed = ", ".join([words(value.type_text, text, value.text) for value, text in pairs])
        known = properties.get("range")
        return words(
            *parameter_attributes(properties.get("res_attrs"), self.module),
            isinstance(known, llvm.ConstantRangeAttr) and range_attribute(known),
            address_space and f"addrspace({address_space})",
            self.result_text(type),
            f"{callee}({passed})",
            self.module.attribute_group(keywords, {}),
            op is not None and self._bundles(op),
        )

    def _bundles(self, op: Operation) -> str:
        """The text of a call's operand bundles, which take the last operands of `op`."""
        if not (sizes := integers(op.properties.get("op_bundle_sizes"))):
            return ""
        operands = op.operands[len(op.operands) - sum(sizes) :]
        values = (str(self.value(operand)) for operand in operands)
        bundles = [
            f"{quote(string(tag))}({', '.join(islice(values, size))})"
            for tag, size in zip(elements(op.properties.get("op_bundle_tags")), sizes, strict=True)
        ]
        return f"[ {', '.join(bundles)} ]"

    def successor(self, op: BranchOp, index: int, *, is_repeat: bool = False) -> str:
        """
        The `label %n` of a successor. A phi has one value for each predecessor, so a repeated edge
        goes through a block of its own.
        """
        source, target = op.parent, op.successors[index]
        assert source is not None
        passed = [self.value(operand) for operand in op.successor_operands(index)]
        if is_repeat and passed:
            detour = Block(arg_types=target.arg_types)
            self._detours.append((detour, target))
            target = detour
        self._incoming.setdefault(target, []).append((source, passed))
        return f"label {self._await(target)}"

    def name_block(self, block: Block, label: str) -> None:
        self._labels[block] = label

    def parameters(self, block: Block) -> list[Value]:
        """Number the arguments of a block."""
        values = [self._fresh(argument.type) for argument in block.args]
        self._values.update(zip(block.args, values, strict=True))
        return values

    def body(self, region: Region, rule: Rule) -> str:
        """Translate a function's blocks. The arguments of the first must have their numbers."""
        headers: list[tuple[Block, int]] = []

        def begin(block: Block) -> list[Value]:
            self._labels[block] = f"%{self._count}"
            self._count += 1
            if block is region.first_block:
                return []
            headers.append((block, len(self._lines)))
            self._lines.append("")
            return self.parameters(block)

        for block in region.blocks:
            begin(block)
            for op in block.ops:
                self._translate(op, rule)
        for detour, target in self._detours:
            self._incoming[target].append((detour, begin(detour)))
            self._lines.append(f"  br label {self._labels[target]}")
        for block, position in headers:
            self._lines[position] = "\n".join(
                ["", f"{self._labels[block][1:]}:", *self._phis(block)]
            )
        return _FORWARD_REFERENCE.sub(self._resolve, "\n".join(self._lines))

    def _translate(self, op: Operation, rule: Rule) -> None:
        if self.scope is not None:
            location = self.module.debug.location(op.location, self.scope)
            self._location = "" if location is None else f", !dbg {location}"
        with blaming(op):
            results = rule(op, self)
        if op.results:
            assert results is not None
            results = (results,) if isinstance(results, Value) else results
            self._values.update(zip(op.results, results, strict=True))

    def _phis(self, block: Block) -> Iterable[str]:
        for index, argument in enumerate(block.args):
            phi = self._values[argument]
            edges = ", ".join(
                f"[ {passed[index].text}, {self._labels[source]} ]"
                for source, passed in reversed(self._incoming.get(block, ()))
            )
            location = self.scope and self.module.debug.stated_location(
                argument.location, self.scope
            )
            place = f", !dbg {location}" if location else ""
            yield f"  {phi.text} = phi {phi.type_text} {edges}{place}"

    def _fresh(self, type: Attribute) -> Value:
        self._count += 1
        return Value(type, self.type(type), f"%{self._count - 1}")

    def _await(self, item: SSAValue | Block) -> str:
        self._awaited.append(item)
        return f"\0{len(self._awaited) - 1}\0"

    def _resolve(self, reference: re.Match[str]) -> str:
        item = self._awaited[int(reference[1])]
        if isinstance(item, Block):
            return self._labels[item]
        if item not in self._values:
            raise Error("a function uses a value that is defined outside it")
        return _FORWARD_REFERENCE.sub(self._resolve, self._values[item].text)


_NOTHING = Value(llvm.VoidType(), "void", "")
_ALIASING = frozenset(("tbaa", "alias_scopes", "noalias_scopes", "access_groups"))


def fastmath_flags(op: Operation | None, result_type: Attribute | None) -> str:
    """The fastmath flags of `op`, or none unless it gives floats, as LLVM requires."""
    flags = None if op is None else op.properties.get("fastmathFlags")
    if not isinstance(flags, llvm.FastmathAttr) or not flags.data or result_type is None:
        return ""
    while isinstance(result_type, llvm.ArrayType):
        result_type = result_type.element_type
    if isinstance(result_type, llvm.StructType) and len(set(result_type.fields)) == 1:
        result_type = result_type.fields[0]
    return spell_fastmath(flags) if llvm.is_float(llvm.scalar_type(result_type)) else ""


def spell_fastmath(flags: llvm.FastmathAttr) -> str:
    return " ".join(sorted(flags.keywords, key=lambda keyword: keyword != "reassoc"))
