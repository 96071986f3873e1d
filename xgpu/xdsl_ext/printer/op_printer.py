"""xDSL's printer, made to number values, label blocks and order attributes as MLIR does."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count

from typing_extensions import override
from xdsl.dialects.builtin import ModuleOp, UnregisteredOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from xgpu.xdsl_ext.printer.alias_printer import AliasPrinter

_DEFAULT_DIALECTS = {"func.func": "func.", "builtin.module": "builtin."}


class OpPrinter(AliasPrinter):
    def __init__(
        self,
        named_results: Callable[[Operation], list[tuple[str, Sequence[SSAValue]]]],
        alias_stem: Callable[[type[Attribute]], str | None] | None,
        *,
        generic: bool,
        locations: bool,
    ) -> None:
        """Unnamed results are numbered."""
        super().__init__(alias_stem, generic=generic, locations=locations)
        self._named_results = named_results
        self._value_names: dict[SSAValue, str] = {}
        self._definitions: dict[Operation, str] = {}
        self._block_labels: dict[Block, str] = {}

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
    def print_block(
        self, block: Block, print_block_args: bool = True, print_block_terminator: bool = True
    ) -> None:
        if print_block_args:
            self.print_string("\n")
            self.print_block_name(block)
            if block.args:
                with self.in_parens():
                    self.print_list(block.args, self.print_block_argument)
            self.print_string(f":{self._predecessor_comment(block)}")
        super().print_block(block, False, print_block_terminator)

    def _predecessor_comment(self, block: Block) -> str:
        sources = (self._block_labels.get(each, "outer") for each in block.predecessors())
        labels = [f"^{label}" for label in sorted(sources, key=lambda label: (len(label), label))]
        if not labels:
            return "" if block.prev_block is None else "  // no predecessors"
        return f"  // {f'{len(labels)} preds' if labels[1:] else 'pred'}: {', '.join(labels)}"

    @override
    def print_operation_type(self, op: Operation) -> None:
        """xDSL's also prints the location."""
        self.print_function_type(op.operand_types, op.result_types)

    @override
    def print_attr_dict(self, attr_dict: Mapping[str, Attribute]) -> None:
        super().print_attr_dict(dict(sorted(attr_dict.items())))

    @override
    def print_op(self, op: Operation) -> None:
        if self.print_debuginfo:
            self.print_located(lambda: self._print_op(op), op.location)
        else:
            self._print_op(op)

    def _print_op(self, op: Operation) -> None:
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

    def _print_unregistered(self, op: UnregisteredOp) -> None:
        name = op.attributes.pop("op_name__")
        try:
            self.print_attribute(name)
            self.print_op_with_default_format(op)
        finally:
            op.attributes["op_name__"] = name
