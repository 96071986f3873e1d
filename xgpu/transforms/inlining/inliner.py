"""Chooses the calls to inline, and their order."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import cast

from xdsl.dialects.builtin import UnregisteredOp
from xdsl.ir import Operation
from xdsl.rewriter import Rewriter

from xgpu.analysis.call_graph import CallGraph
from xgpu.dialects import OPEN_DIALECTS
from xgpu.dialects.utils import lookup_symbol
from xgpu.ir import Call
from xgpu.ir.inlining import Inlinable
from xgpu.transforms.utils.editing import split_after

from .affine import keeps_affine_inputs
from .splicing import can_hold_branches, is_straight, splice


def _calls_in(ops: Iterable[Operation]) -> list[Operation]:
    return [op for op in ops if Inlinable.find(op)]


def _is_unknown(op: Operation) -> bool:
    """Whether `op` is of a dialect that is not loaded, and so might depend on its function."""
    return isinstance(op, UnregisteredOp) and op.op_name.data.partition(".")[0] not in OPEN_DIALECTS


def _size(function: Operation) -> int:
    return sum(1 for _ in function.regions[0].walk())


def _fits(call: Operation, callee: Operation) -> bool:
    has_room = is_straight(callee.regions[0]) or can_hold_branches(call)
    is_allowed = has_room and cast(Inlinable, Inlinable.find(call)).allows(call, callee)
    return is_allowed and keeps_affine_inputs(call, callee)


class Inliner:
    def __init__(
        self,
        root: Operation,
        simplify: Callable[[Operation], None],
        max_rounds: int,
        max_percentage: int | None,
    ) -> None:
        """`max_percentage` limits a callee's size, relative to its caller's."""
        self._graph = CallGraph(root)
        self._is_recursive = self._graph.callees_first()
        self._simplify = simplify
        self._max_rounds = max(max_rounds, 1)
        self._max_percentage = max_percentage

    def run(self) -> None:
        graph, postponed = self._graph, list[Operation]()
        self._erase_unused(self._is_recursive)
        for function in filter(graph.__contains__, self._is_recursive):
            self._simplify(function)
            graph.recount(function)
            # Inlining a chain of functions from the bottom would copy its ops once for each link.
            is_link = graph.uses[function] == 1 and graph.is_discardable(function)
            if is_link and self._max_percentage is None:
                postponed.append(function)
            else:
                self._expand(function)
        for function in reversed(postponed):
            self._erase_unused([function])
            if function in graph:
                self._expand(function)
        self._erase_unused(self._is_recursive)

    def _erase_unused(self, candidates: Iterable[Operation]) -> None:
        """Erase those of `candidates` that can go, and then what only they referred to."""
        graph, pending = self._graph, list(candidates)
        while pending:
            if (op := pending.pop()) in graph and not graph.uses[op] and graph.is_discardable(op):
                pending += graph.remove(op)
                Rewriter.erase_op(op)

    def _expand(self, function: Operation) -> None:
        for round in range(1, self._max_rounds + 1):
            calls, size = _calls_in(function.walk()), _size(function)
            if not (chosen := self._choose(calls, size)):
                return
            while chosen:
                chosen = self._choose(self._inline(chosen), size)
            if round < self._max_rounds:
                self._simplify(function)
            self._graph.recount(function)

    def _choose(self, calls: list[Operation], size: int) -> list[tuple[Operation, Operation]]:
        is_wanted = cache(partial(self._is_wanted, caller_size=size))
        chosen: list[tuple[Operation, Operation]] = []
        for call in calls:
            name = cast(Call, Call.find(call)).callee(call)
            callee = name and lookup_symbol(call, name)
            if callee and is_wanted(callee) and _fits(call, callee):
                chosen.append((call, callee))
        return chosen

    def _is_wanted(self, callee: Operation, caller_size: int) -> bool:
        if callee not in self._graph or self._is_recursive[callee]:
            return False
        most = self._max_percentage
        if most is not None and (most == 0 or _size(callee) * 100 // caller_size > most):
            return False
        return not any(map(_is_unknown, callee.walk()))

    def _inline(self, chosen: list[tuple[Operation, Operation]]) -> list[Operation]:
        """Inline calls, and return those that take their place."""
        # From the end, so that each op moves to a new block only once.
        for call, callee in reversed(chosen):
            if not is_straight(callee.regions[0]):
                split_after(call)
        exposed: list[Operation] = []
        for call, callee in chosen:
            body = callee.regions[0].clone()
            exposed += _calls_in(body.walk())
            splice(call, callee, body)
        return exposed
