"""The rewriter that lowering rules are given."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeAlias, TypeVar, cast

from xdsl.builder import InsertOpInvT
from xdsl.dialects.builtin import UNKNOWN_LOC, LocationAttr, UnrealizedConversionCastOp
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu.dialects import gpu
from xgpu.dialects.utils import SymbolNamer, lookup_symbol, nearest_symbol_table, symbol_name
from xgpu.support.errors import Error
from xgpu.support.limits import MAX_OPS_FROM_ONE
from xgpu.syntax.adoption import adopt, own_class

if TYPE_CHECKING:
    from .type_converter import TypeConverter

Rebuilt: TypeAlias = SSAValue | Callable[[], SSAValue]

_T = TypeVar("_T")


class ConversionRewriter(PatternRewriter):
    """
    The rewriter that a lowering rule builds with. An op keeps its original operands until the
    conversion ends, so a rule sees the original types and defining ops (which may be detached by
    then), and asks `lowered` for the new values.
    """

    def __init__(self, point: InsertPoint, types: TypeConverter | None) -> None:
        super().__init__(point)
        self._types = types
        self.location: LocationAttr = UNKNOWN_LOC
        """The location for each inserted op that has none."""
        self.inserted: list[Operation] = []
        self.ops_left: float = math.inf
        """How many more ops may be inserted for the op of the input that is being lowered."""
        self._replacements: dict[SSAValue, SSAValue] = {}
        self._unbuilt: dict[SSAValue, Callable[[], SSAValue]] = {}
        self._replaced: list[Operation] = []
        self._casts: dict[tuple[SSAValue, Attribute], SSAValue] = {}
        self._namers: dict[Operation, SymbolNamer] = {}
        self._first_seen: dict[Operation, dict[str | None, Operation]] = {}
        self._inserted_symbols: dict[tuple[Operation | None, str | None], Operation] = {}

    @property
    def types(self) -> TypeConverter:
        assert self._types is not None, "this conversion changes no types"
        return self._types

    def insert(self, op: InsertOpInvT, insertion_point: InsertPoint | None = None) -> InsertOpInvT:
        point = insertion_point or self.insertion_point
        for each in (op,) if isinstance(op, Operation) else cast(Sequence[Operation], op):
            if "sym_name" in each.properties:
                self._inserted_symbols[point.block.parent_op(), symbol_name(each)] = each
            self.ops_left -= 1
            if self.ops_left < 0:
                message = f"lowering this takes more than the limit of {MAX_OPS_FROM_ONE} ops"
                raise Error(message, hint="work on smaller vectors, in a loop")
            for new in each.walk() if each.regions else (each,):
                if own_class(type(new)) is not type(new):
                    adopt(new)
                if new.location is UNKNOWN_LOC:
                    new.location = self.location
                self.inserted.append(new)
        self.has_done_action = True
        Rewriter.insert_op(op, point)
        return op

    def emit(self, op: Operation) -> SSAValue:
        """Insert an op that has one result, and return that."""
        (result,) = self.insert(op).results
        return result

    def lowered(self, value: SSAValue) -> SSAValue:
        """The value that stands for `value` now, in its converted type."""
        new = self._latest(value)
        return new if self._types is None else self.cast(new, self._types.convert(value.type))

    def lowered_all(self, values: Iterable[SSAValue]) -> list[SSAValue]:
        return [self.lowered(value) for value in values]

    def cast(self, value: SSAValue, type: Attribute) -> SSAValue:
        """`value` as `type`, through an unrealized cast right after its definition."""
        if value.type == type or (value := self._latest(value)).type == type:
            return value
        if (known := self._casts.get((value, type))) is None:
            op, known = UnrealizedConversionCastOp.cast_one(value, type)
            owner = value.owner
            if isinstance(owner, Block):
                op.location, point = self.location, InsertPoint.at_start(owner)
            else:
                op.location, point = owner.location, InsertPoint.after(owner)
            Rewriter.insert_op(op, point)
            self._casts[value, type] = known
        return known

    def replace(
        self,
        op: Operation,
        new_ops: Operation | Sequence[Operation],
        new_results: Sequence[SSAValue | None] | None = None,
        safe_erase: bool = True,
    ) -> None:
        """Replace an op as xDSL does, except that the new results may have other types."""
        new_ops = (new_ops,) if isinstance(new_ops, Operation) else new_ops
        if new_ops:
            self.insert(new_ops, InsertPoint.before(op))
        if new_results is None:
            new_results = new_ops[-1].results if new_ops else ()
        for old, new in zip(op.results, new_results, strict=True):
            if new is not None:
                self._replacements[old] = new
        self.has_done_action = True
        self.handle_operation_removal(op)
        op.detach()
        self._replaced.append(op)

    def erase(self, op: Operation, safe_erase: bool = True) -> None:
        self.replace(op, (), [None] * len(op.results))

    def replace_arguments(
        self,
        block: Block,
        types: Sequence[Attribute],
        rebuild: Callable[[Sequence[SSAValue]], Sequence[Rebuilt]] = lambda arguments: arguments,
    ) -> None:
        """
        Give `block` arguments of `types`. `rebuild` makes a replacement for each old argument
        from the new ones, or a function that makes it when it is first needed. What they insert
        goes to the start of the block.
        """
        old, location = block.args, self.location
        new = [block.insert_arg(type, len(block.args), location) for type in types]

        def at_start(build: Callable[[], _T]) -> _T:
            resume = self.insertion_point, self.location
            self.insertion_point, self.location = InsertPoint.at_start(block), location
            built = build()
            self.insertion_point, self.location = resume
            return built

        for argument, replacement in zip(old, at_start(lambda: rebuild(new)), strict=True):
            # Users keep an operand of the old type, like the users of a replaced op.
            holder = UnrealizedConversionCastOp.get([], [argument.type])
            argument.replace_all_uses_with(stand_in := holder.results[0])
            if isinstance(replacement, SSAValue):
                self._replacements[stand_in] = replacement
            else:
                self._unbuilt[stand_in] = partial(at_start, replacement)
            self._replaced.append(holder)
        for argument in reversed(old):
            block.erase_arg(argument)

    def rebuild_operands(self, op: Operation) -> None:
        """Make the replacements of the arguments that `op` takes, in its order, as MLIR does."""
        for operand in op.operands if self._unbuilt else ():
            if operand in self._unbuilt:
                self._latest(operand)

    def lowered_block(self, block: Block) -> Block:
        """`block`, once its arguments have their converted types."""
        types = [self.types.convert(type) for type in block.arg_types]
        if types != list(block.arg_types):
            self.replace_arguments(block, types)
        return block

    def declare(
        self, name: str, build: Callable[[], Operation], point: InsertPoint | None = None
    ) -> Operation:
        """
        The symbol `name` of the nearest symbol table. If there is none, the op that `build` makes
        goes to `point`, by default the start of the table.
        """
        table = self.symbol_table()
        # A name that `lookup_symbol` does not find would make it index the table again.
        symbol = self._inserted_symbols.get((table, name)) or self.first_seen(name)
        if symbol is not None and symbol.parent is None:
            symbol = lookup_symbol(table, name)
        if symbol is None:
            symbol = self.insert(build(), point or InsertPoint.at_start(table.regions[0].block))
        return symbol

    def first_seen(self, name: str) -> Operation | None:
        """
        The op that had the symbol `name` when the first symbol was asked for: perhaps converted,
        perhaps not. `lookup_symbol` would index the table again after each replaced symbol.
        """
        if (table := self.symbol_table()) not in self._first_seen:
            self._first_seen[table] = {symbol_name(op): op for op in table.regions[0].block.ops}
        return self._first_seen[table].get(name)

    def symbol_table(self) -> Operation:
        """The nearest symbol table around the insertion point."""
        around = self.insertion_point.block.parent_op()
        table = around and nearest_symbol_table(around)
        assert table is not None
        return table

    @property
    def is_on_device(self) -> bool:
        """Whether the insertion point is in a `gpu.module`."""
        return isinstance(self.symbol_table(), gpu.ModuleOp)

    def symbol_namer(self) -> SymbolNamer:
        table = self.symbol_table()
        if table not in self._namers:
            self._namers[table] = SymbolNamer(table)
        return self._namers[table]

    def finish(self) -> None:
        """
        Point the ops that were not converted at the new values, through casts where types differ.
        """
        for op in self._replaced:
            op.drop_all_references()
        self.ops_left = math.inf
        for stand_in in list(self._unbuilt):
            if stand_in.first_use is not None:
                self._latest(stand_in)
        for (value, type), early in list(self._casts.items()):
            # A use can be converted before its definition, which makes its cast needless.
            if value in self._replacements and (new := self._latest(value)).type == type:
                early.replace_all_uses_with(new)
                Rewriter.erase_op(cast(Operation, early.owner))
        for old in list(self._replacements):
            if old.first_use is not None:
                old.replace_all_uses_with(self.cast(self._latest(old), old.type))
        for result in self._casts.values():
            _drop_if_needless(cast(Operation, result.owner))

    def _latest(self, value: SSAValue) -> SSAValue:
        while (newer := self._replacements.get(value)) is not None:
            value = newer
        if (build := self._unbuilt.pop(value, None)) is not None:
            self._replacements[value] = build()
        return self._replacements.get(value, value)


def _drop_if_needless(op: Operation) -> None:
    """Erase a cast that nothing uses, or that only undoes the cast before it."""
    if op.parent is None:
        return
    (result,), before = op.results, op.operands[0].owner
    if (
        isinstance(before, UnrealizedConversionCastOp)
        and len(before.outputs) == 1
        and before.inputs.types == (result.type,)
    ):
        result.replace_all_uses_with(before.inputs[0])
    if result.first_use is None:
        Rewriter.erase_op(op)
