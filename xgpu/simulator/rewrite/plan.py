"""Finds out, before any code is made, where in each function a thread may have to wait."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from xdsl.ir import Block, Operation, SSAValue
from xdsl.traits import Pure

from xgpu.dialects import llvm, rocdl
from xgpu.dialects.utils import lookup_symbol
from xgpu.simulator.rules.base import Effect
from xgpu.simulator.rules.pointers import Memory, memory_of
from xgpu.support.errors import Error
from xgpu.syntax.dominance import reverse_postorder
from xgpu.targets import Chip

from .flow import Cycle, blocks_of, nest, passed_arguments
from .meaning import RuleCall, callee_of, meaning_of

_WAITS = Effect.SUSPENDS | Effect.CONVERGES
_MAX_CHAIN_WAITS = 4


@dataclass
class LoopPlan:
    """A loop at whose header a thread may have to wait."""

    effect: Effect
    position: int
    """Lanes wait at a loop's header for all that are inside, so it counts as the loop's end."""
    only_waits: bool
    """Whether the loop ends only if what it polls changes."""


@dataclass
class Plan:
    """The calls of one function, and the places in it where a thread may wait."""

    function: llvm.FuncOp
    structure: list[Block | Cycle]
    blocks: list[Block]
    meanings: dict[Operation, RuleCall] = field(default_factory=dict[Operation, RuleCall])
    callees: dict[Operation, "Plan"] = field(default_factory=dict[Operation, "Plan"])
    references: list[Operation] = field(default_factory=list[Operation])
    """The functions and globals whose address it takes."""
    positions: dict[Operation, int] = field(default_factory=dict[Operation, int])
    span: int = 0
    loops: dict[Block, LoopPlan] = field(default_factory=dict[Block, LoopPlan])
    awaited: set[Operation] = field(default_factory=set[Operation])
    """The polls of loops that only wait."""
    pinned: set[Operation] = field(default_factory=set[Operation])
    """The ops whose results LLVM must keep, see `_pin_long_chains`."""
    in_step: set[Operation] = field(default_factory=set[Operation])
    """The loads before which the other threads catch up, see `_keep_in_step`."""
    effect: Effect = Effect.NONE
    is_recursive: bool = False
    is_addressed: bool = False
    """Whether the function may be called through a pointer."""

    @property
    def waits(self) -> bool:
        return bool(self.effect & _WAITS)

    def ops(self) -> Iterator[Operation]:
        return (op for block in self.blocks for op in block.ops)


def plan_functions(functions: Sequence[llvm.FuncOp], chip: Chip) -> dict[llvm.FuncOp, Plan]:
    """A plan for each of `functions`, and for each function that they can reach."""
    plans: dict[llvm.FuncOp, Plan] = {}
    pending: list[Plan] = []

    def plan_of(function: llvm.FuncOp) -> Plan:
        if function not in plans:
            structure = nest(reverse_postorder(function.body.blocks[0]))
            plans[function] = Plan(function, structure, list(blocks_of(structure)))
            pending.append(plans[function])
        return plans[function]

    for function in functions:
        plan_of(function)
    while pending:
        plan = pending.pop()
        for op in plan.ops():
            if (meaning := meaning_of(op, chip)) is not None:
                plan.meanings[op] = meaning
            elif (callee := callee_of(op)) is not None:
                plan.callees[op] = plan_of(callee)
        plan.references = _references(plan.ops())
        for target in plan.references:
            if isinstance(target, llvm.FuncOp):
                plan_of(target).is_addressed = True
    for plan in _callees_first(plans):
        plan.effect = _number(plan, plan.structure)
        if plan.waits:
            _pin_long_chains(plan)
        if Effect.IN_STEP in plan.effect:
            _keep_in_step(plan, chip)
    _refuse_waits_out_of_line(plans)
    return plans


def _references(ops: Iterator[Operation]) -> list[Operation]:
    """The symbols whose address `ops` take, also through the initializers of globals."""
    found: dict[Operation, None] = {}
    pending = [op for op in ops if isinstance(op, llvm.AddressOfOp)]
    while pending:
        op = pending.pop()
        target = lookup_symbol(op, op.global_name)
        is_defined = isinstance(target, llvm.FuncOp) and not target.is_declaration
        if target is None or not (is_defined or isinstance(target, llvm.GlobalOp)):
            raise Error.at(op, f"cannot simulate the address of {op.global_name}")
        if target not in found and isinstance(target, llvm.GlobalOp):
            pending += [each for each in target.walk() if isinstance(each, llvm.AddressOfOp)]
        found[target] = None
    return list(found)


def _callees_first(plans: dict[llvm.FuncOp, Plan]) -> list[Plan]:
    graph = {f: [each.function for each in plan.callees.values()] for f, plan in plans.items()}
    while True:
        try:
            return [plans[function] for function in TopologicalSorter(graph).static_order()]
        except CycleError as error:
            cycle: list[llvm.FuncOp] = error.args[1]
            for function in cycle:
                plans[function].is_recursive = True
            graph[cycle[1]] = [callee for callee in graph[cycle[1]] if callee is not cycle[0]]


def _refuse_waits_out_of_line(plans: dict[llvm.FuncOp, Plan]) -> None:
    """A coroutine can only be suspended in code that is inlined into it."""
    for function, plan in plans.items():
        if plan.waits and (plan.is_recursive or plan.is_addressed):
            how = "recursive" if plan.is_recursive else "called through a pointer"
            raise Error.at(
                function,
                f"cannot simulate '{function.sym_name.data}', which is {how} "
                "and has a barrier, a subgroup op or a spin loop",
            )


def _polls(op: Operation) -> bool:
    if isinstance(op, llvm.LoadOp):
        return op.volatile_ is not None or op.ordering != llvm.AtomicOrdering.NOT_ATOMIC.attr()
    return isinstance(op, llvm.AtomicRMWOp | llvm.AtomicCmpXchgOp) and bool(op.res.uses)


def _number(plan: Plan, parts: Sequence[Block | Cycle]) -> Effect:
    """Gives each place where a thread can wait its position, and sums up their effects."""
    effect = Effect.NONE
    for part in parts:
        if isinstance(part, Cycle):
            inside = _number(plan, part.parts)
            polls = _awaited_polls(plan, list(blocks_of(part.parts)))
            inside |= Effect.POLLS if polls else Effect.NONE
            if inside & (Effect.CONVERGES | Effect.POLLS):
                plan.loops[part.header] = LoopPlan(inside, plan.span, only_waits=bool(polls))
                plan.awaited.update(polls)
                plan.span += 1
                inside |= Effect.SUSPENDS
            effect |= inside
            continue
        for op in part.ops:
            plan.positions[op] = plan.span
            if (callee := plan.callees.get(op)) is not None:
                effect |= callee.effect
                plan.span += callee.span
            elif (meaning := plan.meanings.get(op)) is not None and meaning.rule.effect:
                effect |= meaning.rule.effect
                plan.span += meaning.rule.span
            elif _polls(op):
                effect |= Effect.POLLS
    return effect


def _pin_long_chains(plan: Plan) -> None:
    """
    After a suspension LLVM would rather redo arithmetic than keep its result, however long the
    chain. Over many waits, that takes quadratic time both to compile and to run.
    """
    started: dict[SSAValue, int] = {}
    for block in plan.blocks:
        for op in block.ops:
            position = plan.positions[op]
            if op in plan.callees and op.results and plan.callees[op].waits:
                plan.pinned.add(op)
            elif op.has_trait(Pure) and op.operands and len(op.results) == 1:
                start = min(started.get(operand, position) for operand in op.operands)
                if position - start > _MAX_CHAIN_WAITS:
                    plan.pinned.add(op)
                else:
                    started[op.results[0]] = start
        for argument, passed in passed_arguments(block):
            if passed in started:
                started[argument] = min(started[passed], started.get(argument, plan.span))


def _keep_in_step(plan: Plan, chip: Chip) -> None:
    """
    Warps that go on together have all stored to workgroup memory before one of them loads from it.
    Nothing promises that, and a check reports it, but programs that run on a GPU count on it.
    """
    apart, together, stored = range(3)
    states, pending = dict.fromkeys(plan.blocks, apart), plan.blocks[::-1]
    while pending:
        state = states[block := pending.pop()]
        for op in block.ops:
            if (meaning := plan.meanings.get(op)) is not None and meaning.rule.effect & _WAITS:
                state = together if Effect.IN_STEP in meaning.rule.effect else apart
            elif isinstance(op, llvm.LoadOp | llvm.StoreOp) and state != apart:
                if memory_of(op.addr.type, chip) is not Memory.WORKGROUP or op in plan.awaited:
                    continue
                if isinstance(op, llvm.StoreOp):
                    state = stored
                elif state == stored:
                    plan.in_step.add(op)
                    state = apart
            for successor in (each for each in op.successors if states[each] < state):
                states[successor] = state
                pending.append(successor)


def _does_work(plan: Plan, op: Operation) -> bool:
    """Whether `op` can help another thread on, other than as a poll."""
    if (meaning := plan.meanings.get(op)) is not None:
        if meaning.rule.is_passive:
            return False
        has_pointers = any(isinstance(type, llvm.PointerType) for type in op.operand_types)
        is_opaque = isinstance(op, rocdl.BufferAccessOp | llvm.InlineAsmOp)
        return has_pointers or bool(meaning.rule.effect) or is_opaque
    writes = llvm.StoreOp | llvm.AtomicRMWOp | llvm.AtomicCmpXchgOp | llvm.CallOp
    return isinstance(op, writes) and not _polls(op)


def _awaited_polls(plan: Plan, blocks: Sequence[Block]) -> list[Operation]:
    """
    The polls of a loop that has no state of its own and changes nothing else: once they see the
    same values twice, it goes on like that until another thread steps in. In such a loop even a
    plain load is a poll, so that a check gets to see the race that it is part of.
    """
    inside = set(blocks)
    ops = [op for block in blocks for op in block.ops]
    polls = [op for op in ops if _polls(op) or isinstance(op, llvm.LoadOp)]
    ruled = [op for op in ops if op in plan.meanings and op.results]
    watches = [op for op in ruled if Effect.POLLS in plan.meanings[op].rule.effect]
    if not (polls or watches) or any(_does_work(plan, op) for op in ops):
        return []
    sources: dict[SSAValue, list[SSAValue]] = {op.results[0]: [op.operands[0]] for op in polls}
    sources |= {op.results[0]: list(op.operands) for op in watches}
    polls += watches
    for argument, passed in (pair for block in blocks for pair in passed_arguments(block)):
        sources.setdefault(argument, []).append(passed)
    for op in ops:
        if op.has_trait(Pure):
            sources |= {result: list(op.operands) for result in op.results}
    # A failed compare-and-swap feeds itself, so only a poll's address counts as its source.
    pending = [op.operands[0] for op in ops if len(op.successors) > 1]
    pending += [operand for poll in polls for operand in poll.operands]
    graph: dict[SSAValue, list[SSAValue]] = {}
    while pending:
        value = pending.pop()
        block = value.owner if isinstance(value.owner, Block) else value.owner.parent
        if value in graph or block not in inside:
            continue
        if value not in sources:
            return []
        graph[value] = [source for source in sources[value] if source is not value]
        pending += graph[value]
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return []
    return polls
