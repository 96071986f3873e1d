"""xDSL's printer, made to number values, order attributes and define aliases as MLIR does."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from io import StringIO
from itertools import count

from typing_extensions import override
from xdsl.dialects.builtin import ModuleOp, UnregisteredOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from xgpu.xdsl_ext.printer.attribute_printer import AttributePrinter

_DEFAULT_DIALECTS = {"func.func": "func.", "builtin.module": "builtin."}


class OpPrinter(AttributePrinter):
    def __init__(
        self,
        named_results: Callable[[Operation], list[tuple[str, Sequence[SSAValue]]]],
        alias_stem: Callable[[type[Attribute]], str | None] | None,
        *,
        generic: bool,
        locations: bool,
    ) -> None:
        """Unnamed results are numbered, and attributes without a stem stay inline."""
        self._body = StringIO()
        super().__init__(self._body, print_generic_format=generic, print_debuginfo=locations)
        self._named_results, self._alias_stem = named_results, alias_stem
        self._aliases: dict[str, str] = {}
        self._alias_counts = Counter[str]()
        # By identity, as hashing walks a shared attribute once for each path to it.
        self._alias_of: dict[int, tuple[Attribute, str]] = {}
        self._value_names: dict[SSAValue, str] = {}
        self._definitions: dict[Operation, str] = {}
        self._block_labels: dict[Block, str] = {}

    def text(self) -> str:
        definitions = "".join(f"{alias} = {text}\n" for text, alias in self._aliases.items())
        return definitions + self._body.getvalue().rstrip("\n") + "\n"

    @override
    def print_attribute(self, attribute: Attribute) -> None:
        if self._alias_stem is None or (stem := self._alias_stem(type(attribute))) is None:
            super().print_attribute(attribute)
            return
        if id(attribute) not in self._alias_of:
            outer, self.stream = self.stream, (definition := StringIO())
            super().print_attribute(attribute)
            self.stream = outer
            if (text := definition.getvalue()) not in self._aliases:
                self._aliases[text] = f"#{stem}{self._alias_counts[stem] or ''}"
                self._alias_counts[stem] += 1
            self._alias_of[id(attribute)] = attribute, self._aliases[text]
        self.print_string(self._alias_of[id(attribute)][1])

    def _name_region(self, region: Region, counters: Sequence[int], taken: set[str]) -> None:
        """Name a region's own values first; each nested region then counts on from there."""
        values, arguments, conflicts = map(count, counters)
        added: list[str] = []
        for index, block in enumerate(region.blocks):
            self._block_labels[block] = f"bb{index}"
            for argument in block.args:
                name = f"{next(values)}" if index else f"arg{next(arguments)}"
                self._value_names[argument] = name
            for op in (op for op in block.ops if op.results):
                named = [] if self.print_generic_format else self._named_results(op)
                definitions: list[str] = []
                for stem, results in named or [(str(next(values)), op.results)]:
                    name = stem
                    while name in taken:
                        name = f"{stem}_{next(conflicts)}"
                    if named:
                        taken.add(name)
                        added.append(name)
                    is_single = len(results) == 1
                    definitions.append(f"%{name}" if is_single else f"%{name}:{len(results)}")
                    for position, result in enumerate(results):
                        self._value_names[result] = name if is_single else f"{name}#{position}"
                self._definitions[op] = ", ".join(definitions)
        counters = (next(values), next(arguments), next(conflicts))
        for block in region.blocks:
            for op in block.ops:
                for nested in op.regions:
                    self._name_region(nested, counters, taken)
        taken.difference_update(added)

    @override
    def print_ssa_value(self, value: SSAValue) -> str:
        name = self._value_names.get(value)
        if name is None:
            name = self._value_names[value] = f"outer{len(self._value_names)}"
        self.print_string(f"%{name}")
        return name

    @override
    def print_block_name(self, block: Block) -> str:
        name = self._block_labels.setdefault(block, f"outer{len(self._block_labels)}")
        self.print_string(f"^{name}")
        return name

    @override
    def print_attr_dict(self, attr_dict: Mapping[str, Attribute]) -> None:
        super().print_attr_dict(dict(sorted(attr_dict.items())))

    @override
    def print_op(self, op: Operation) -> None:
        for region in op.regions:
            if region.first_block is not None and region.first_block not in self._block_labels:
                self._name_region(region, (0, 0, 0), set())
        if op.results:
            unnamed = f"%result:{len(op.results)}" if op.results[1:] else "%result"
            self.print_string(f"{self._definitions.get(op, unnamed)} = ")
        if isinstance(op, UnregisteredOp):
            self._print_unregistered(op)
        elif self.print_generic_format or type(op).print is Operation.print:
            self.print_string_literal(op.name)
            self.print_op_with_default_format(op)
        else:
            parent = op.parent_op()
            prefix = _DEFAULT_DIALECTS.get(parent.name if parent else ModuleOp.name, "")
            self.print_string(op.name.removeprefix(prefix))
            op.print(self)
            if self.print_debuginfo:
                self.print_string(" ")
                self.print_attribute(op.location)

    def _print_unregistered(self, op: UnregisteredOp) -> None:
        name = op.attributes.pop("op_name__")
        try:
            self.print_attribute(name)
            self.print_op_with_default_format(op)
        finally:
            op.attributes["op_name__"] = name
