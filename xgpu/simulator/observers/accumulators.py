"""
Finds uses of a `wgmma`'s results before the wait for its group.

Beside each value that may be such a result goes a ticket: the product's site, and how many groups
must be complete. It follows the value through aggregates, casts, tied operands and branches.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from xdsl.dialects.builtin import IntegerAttr, i32, i64
from xdsl.ir import Block, Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.simulator.asynchronous.lifetime import take_off
from xgpu.simulator.core.observing import Observer, observed_unit
from xgpu.simulator.core.reporting import Problem, fail_with
from xgpu.simulator.core.state import this_thread
from xgpu.simulator.emit.control import when
from xgpu.simulator.emit.functions import Int32, Int64, native
from xgpu.simulator.emit.values import I32, I64, Value
from xgpu.simulator.rewrite.copier import Copier
from xgpu.simulator.rewrite.events import FunctionEntered, OpExecuted, OpReached
from xgpu.simulator.rewrite.flow import passed_arguments
from xgpu.simulator.rules.base import Call

OBSERVER = Observer()
_IN_FLIGHT = Problem(
    "missing wait: {site} by {thread} uses an accumulator that a 'wgmma' has in flight",
    "the 'wgmma' is here",
    "commit it, and put a 'wgmma.wait_group' that covers its group before this use",
)

_Position = tuple[int, ...]
_Source = Operation | tuple[SSAValue, _Position]
"""Where a ticket is made: at a product, or for a part of a block's argument."""
_Sources = dict[_Position, _Source]
_MOVES = (
    llvm.BitcastOp | llvm.FreezeOp | llvm.InsertElementOp | llvm.ExtractElementOp
) | llvm.ShuffleVectorOp
_UNFOLLOWED = llvm.SelectOp | llvm.CallOp | llvm.ReturnOp


@dataclass
class _Tickets:
    sources: dict[SSAValue, _Sources] = field(default_factory=dict[SSAValue, _Sources])
    used: dict[Operation, list[SSAValue]] = field(default_factory=dict[Operation, list[SSAValue]])
    products: set[Operation] = field(default_factory=set[Operation])
    slots: dict[_Source, SSAValue] = field(default_factory=dict[_Source, SSAValue])
    """The stack slots in which branches pass tickets."""
    values: dict[_Source, SSAValue] = field(default_factory=dict[_Source, SSAValue])
    block: Block | None = None
    checked: set[_Source] = field(default_factory=set[_Source])

    def of(self, value: SSAValue) -> _Sources:
        return self.sources.get(value, {})

    def trace(self, blocks: Iterable[Block]) -> bool:
        """Follows results forward once, and says whether they reached any new argument."""
        has_grown = False
        for block in blocks:
            for op in block.ops:
                if found := self._through(op):
                    self.sources[op.results[0]] = found
            for argument, passed in passed_arguments(block):
                for position in self.of(passed).keys() - self.of(argument).keys():
                    self.sources.setdefault(argument, {})[position] = argument, position
                    has_grown = True
        return has_grown

    def _through(self, op: Operation) -> _Sources:
        match op:
            case llvm.InsertValueOp():
                at, whole = op.indices, self.of(op.container)
                kept = {place: each for place, each in whole.items() if place[: len(at)] != at}
                return kept | {at + place: each for place, each in self.of(op.value).items()}
            case llvm.ExtractValueOp():
                at, whole = op.indices, self.of(op.container)
                return {place[len(at) :]: s for place, s in whole.items() if place[: len(at)] == at}
            case llvm.InlineAsmOp():
                return self._through_assembly(op)
            case _ if isinstance(op, _MOVES):
                return next((found for each in op.operands if (found := self.of(each))), _Sources())
            case _:
                if not (isinstance(op, _UNFOLLOWED) or op.successors):
                    self.used[op] = [each for each in op.operands if each in self.sources]
                return {}

    def _through_assembly(self, op: llvm.InlineAsmOp) -> _Sources:
        from xgpu.simulator.assembly.snippet import register_roles  # few kernels need it

        roles, found = register_roles(op), _Sources()
        self.used[op] = [op.operands[index] for index in roles.used]
        for result in (*roles.kept, *roles.accumulators):
            position = (result,) if isinstance(op.results[0].type, llvm.StructType) else ()
            if result in roles.accumulators:
                self.products.add(op)
                found[position] = op
            elif (source := self.of(op.operands[roles.kept[result]]).get(())) is not None:
                found[position] = source
        return found


@OBSERVER.on(FunctionEntered)
def _trace(event: FunctionEntered) -> None:
    copier, function = event
    notes = observed_unit().notes
    texts = (op.asm_string.data for op in function.walk() if isinstance(op, llvm.InlineAsmOp))
    notes[OBSERVER] = tickets = _Tickets() if any("wgmma" in each for each in texts) else None
    if tickets is None:
        return
    while tickets.trace(copier.blocks):
        pass
    one = copier.add(llvm.ConstantOp(IntegerAttr(1, i32)))
    for argument in (each for block in copier.blocks for each in block.args):
        for source in tickets.of(argument).values():
            tickets.slots[source] = copier.add(llvm.AllocaOp(one, i64)).results[0]


def _tickets() -> _Tickets | None:
    """Those of the function that is being copied, if it has products."""
    return observed_unit().notes[OBSERVER]


@native()
def _require_complete(ticket: Int64, site: Int32) -> None:
    with when(take_off().products_done < ticket.to(I32)):
        fail_with(_IN_FLIGHT, site, (ticket >> 32).to(I32), this_thread().number)


def _check(call: Call) -> None:
    _require_complete(call.integer(0), call.site())


def _issue(call: Call) -> Value:
    return call.site().to(I64) << 32 | take_off().last_product.to(I64)


def _pass_on(copier: Copier, tickets: _Tickets, block: Block) -> None:
    for argument, passed in passed_arguments(block):
        for position, target in tickets.of(argument).items():
            source = tickets.of(passed).get(position)
            none = llvm.ConstantOp(IntegerAttr(0, i64))
            ticket = copier.add(none) if source is None else tickets.values[source]
            copier.add(llvm.StoreOp(ticket, tickets.slots[target]))


@OBSERVER.on(OpReached)
def _check_uses(event: OpReached) -> None:
    copier, op = event
    if (tickets := _tickets()) is None or (block := op.parent) is None:
        return
    if block is not tickets.block:
        tickets.block, tickets.checked = block, set()
        for source in (each for argument in block.args for each in tickets.of(argument).values()):
            tickets.values[source] = copier.add(llvm.LoadOp(tickets.slots[source], i64)).res
    for source in (s for value in tickets.used.get(op, ()) for s in tickets.of(value).values()):
        if source not in tickets.checked:
            tickets.checked.add(source)
            copier.native(op, _check, [tickets.values[source]])
    if op is block.last_op:
        _pass_on(copier, tickets, block)


@OBSERVER.on(OpExecuted)
def _hand_out(event: OpExecuted) -> None:
    copier, op = event
    if (tickets := _tickets()) is not None and op in tickets.products:
        (tickets.values[op],) = copier.native(op, _issue, [], i64)
