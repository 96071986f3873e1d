"""Integer ranges that follow calls: from a callee's returns, and into a private function."""

from collections import defaultdict
from collections.abc import Sequence
from typing import cast

from xdsl.ir import Block, Operation, SSAValue
from xdsl.traits import CallableOpInterface

from xgpu.dialects.utils import lookup_symbol
from xgpu.ir import Call, Interval

from .call_graph import CallGraph
from .data_layout import DataLayout
from .functions import is_replaceable, returns_of
from .integer_ranges import IntegerRanges
from .launch_bounds import BoundsAnalysis


def ranges_across_calls(root: Operation) -> dict[Operation, IntegerRanges]:
    """The ranges in each function within `root`. Nothing is followed around a cycle of calls."""
    graph, bounds = CallGraph(root), BoundsAnalysis()
    order = graph.callees_first()
    calls = defaultdict[Operation, list[tuple[Operation, Operation]]](list)
    for caller in order:
        for op in caller.walk():
            name = (call := Call.find(op)) and call.callee(op)
            if (
                (callee := name and lookup_symbol(op, name))
                and order.get(callee) is False
                and _matches(op, callee)
            ):
                calls[callee].append((caller, op))
    given = defaultdict[Operation, dict[SSAValue, Interval]](dict)
    found: dict[Operation, IntegerRanges] = {}
    stale = set(order)

    def ranges_in(function: Operation) -> IntegerRanges:
        if function in stale:
            stale.remove(function)
            bits = DataLayout.at(function).index_bitwidth
            found[function] = IntegerRanges(function, bits, bounds, given[function])
        return found[function]

    def learn(function: Operation, values: Sequence[SSAValue], known: dict[int, Interval]) -> None:
        for index, interval in known.items():
            if given[function].get(values[index]) != interval:
                given[function][values[index]] = interval
                stale.add(function)

    def follow_results() -> None:
        for callee in order:
            if calls[callee] and not is_replaceable(callee):
                known = _joined([(ranges_in(callee), op) for op in returns_of(callee.regions[0])])
                for caller, call in calls[callee]:
                    learn(caller, call.results, known)

    follow_results()
    for callee in reversed(order):
        if graph.is_discardable(callee) and graph.uses[callee] == len(calls[callee]):
            parameters = cast(Block, callee.regions[0].first_block).args
            known = _joined([(ranges_in(caller), call) for caller, call in calls[callee]])
            learn(callee, parameters, {at: known[at] for at in known if at < len(parameters)})
    follow_results()
    return {function: ranges_in(function) for function in order}


def _matches(call: Operation, callee: Operation) -> bool:
    """Whether `call` has the types of `callee`, which no verifier checks of `llvm.invoke`."""
    trait = cast(CallableOpInterface, callee.get_trait(CallableOpInterface))
    inputs, outputs = trait.get_argument_types(callee), trait.get_result_types(callee)
    return (call.operand_types[: len(inputs)], call.result_types) == (inputs, outputs)


def _joined(users: Sequence[tuple[IntegerRanges, Operation]]) -> dict[int, Interval]:
    """By position, the range of the integers that `users` take."""
    ends = defaultdict[int, list[int]](list)
    for ranges, op in users:
        for index, value in enumerate(op.operands):
            if ranges.bits(value.type):
                ends[index] += ranges.of(value, op)
    return {index: Interval.around(numbers) for index, numbers in ends.items()}
