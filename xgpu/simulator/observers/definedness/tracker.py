"""Follows taints through one function, and checks them where values are used."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from xdsl.dialects.builtin import i32
from xdsl.ir import Block, Operation, SSAValue

from xgpu.analysis.functions import is_kernel
from xgpu.dialects import llvm
from xgpu.simulator.emit.values import BOOL, AnyType, Int
from xgpu.simulator.rewrite.copier import Copier
from xgpu.simulator.rewrite.flow import passed_arguments
from xgpu.simulator.rewrite.plan import Plan
from xgpu.simulator.rules.base import Effect
from xgpu.simulator.rules.pointers import Memory

from . import state
from .propagation import Propagation, poison_made_by
from .taints import CLEAN, Emitter, Sources, Taint, is_clean, leaves, member, shaped, whole

_ATOMICS = llvm.AtomicRMWOp | llvm.AtomicCmpXchgOp
_DIVISIONS = llvm.SDivOp | llvm.SRemOp | llvm.UDivOp | llvm.URemOp


def _scalars(type: AnyType, offset: int = 0) -> Iterator[tuple[int, AnyType]]:
    """The offset and the type of each scalar of a value in memory."""
    if not type.members:
        yield offset, type
    bits, packed = 0, type.text.startswith("<{")
    for each in type.members:
        if not type.is_vector and not packed:
            bits += -bits % (8 * each.alignment)
        yield from _scalars(each, offset + bits // 8)
        bits += each.bits if type.is_vector else 8 * each.stride


def _is_pointer(value: SSAValue) -> bool:
    return isinstance(llvm.scalar_type(value.type), llvm.PointerType)


class Tracker:
    def __init__(self, copier: Copier, plan: Plan) -> None:
        """Starts in the function's entry block."""
        self._plan, self._copier, self._emit = plan, copier, Emitter(copier)
        self._values = Propagation(self._emit)
        self._is_speculative = copier.output.target.is_speculative
        self._block: Block = plan.blocks[0]
        self._used: set[Sources] = set()
        self._given: list[Taint] = []
        """The taints of the operands of the rule that is being copied."""
        parameters = () if is_kernel(plan.function) else self._block.args
        self._take(parameters)
        self._slots = {
            argument: [self._slot() for _ in _scalars(self._values.type_of(argument))]
            for argument in self._tainted_arguments(parameters)
        }
        """The stack slots through which branches pass taints."""
        self._printed = {
            copier.origins.get(op.operands[-1])
            for op in plan.meanings
            if self._rule_name(op) == "vprintf"
        } - {None}

    def _slot(self) -> SSAValue:
        return self._emit.add(llvm.AllocaOp(self._emit.constant(1), i32))

    def _tainted_arguments(self, parameters: Sequence[SSAValue]) -> list[SSAValue]:
        """The arguments of blocks that a taint may reach."""
        targets: dict[SSAValue, list[SSAValue]] = {}
        for argument, passed in (p for block in self._plan.blocks for p in passed_arguments(block)):
            targets.setdefault(passed, []).append(argument)
        pending = [
            *parameters,
            *(r for op in self._plan.ops() if self._taints(op) for r in op.results),
        ]
        reached = set(pending)
        while pending:
            value = pending.pop()
            results = (result for use in value.uses for result in use.operation.results)
            fresh = {*results, *targets.get(value, ())} - reached
            reached |= fresh
            pending += fresh
        return [each for block in self._plan.blocks[1:] for each in block.args if each in reached]

    def _taints(self, op: Operation) -> bool:
        if op in self._plan.meanings:
            return self._reaches_out(op)
        is_source = poison_made_by(op, is_speculative=self._is_speculative) is not None
        return is_source or isinstance(op, llvm.LoadOp | llvm.CallOp | _ATOMICS)

    def _rule_name(self, op: Operation) -> str:
        match = self._plan.meanings[op].match
        return match[0] if match else ""

    def _reaches_out(self, op: Operation) -> bool:
        """Whether the rule of `op` may involve memory or other lanes."""
        is_collective = self._plan.meanings[op].rule.effect & (Effect.SUSPENDS | Effect.CONVERGES)
        is_opaque = isinstance(op, llvm.InlineAsmOp)
        return bool(is_collective) or is_opaque or any(map(_is_pointer, op.operands))

    def _use(self, op: Operation, what: str, *taints: Taint) -> None:
        if (sources := whole(*taints)) and sources not in self._used:
            self._used.add(sources)
            self._emit.call(state.use, self._emit.value(sources), self._emit.site(op, what))

    def _leaves(self, value: SSAValue) -> Iterator[Sources]:
        return leaves(self._values.of(value), self._values.type_of(value))

    def _give(self, values: Sequence[SSAValue]) -> None:
        scalars = (leaf for value in values for leaf in self._leaves(value))
        for slot, leaf in enumerate(islice(scalars, state.PASSED_TAINTS)):
            self._emit.call(state.give, slot, self._emit.value(leaf))

    def _take(self, values: Sequence[SSAValue]) -> None:
        scalars = (self._emit.call(state.take, slot) for slot in range(state.PASSED_TAINTS))
        for value in values:
            self._values.taints[value] = shaped(scalars, self._values.type_of(value))

    def before(self, op: Operation) -> None:
        if op.parent is not self._block and op.parent is not None:
            self._start(op.parent)
        of = self._values.of
        if op in self._plan.meanings:
            self._before_rule(op)
        elif isinstance(op, llvm.LoadOp | llvm.StoreOp):
            self._use(op, "the address of an access", of(op.addr))
        elif isinstance(op, _ATOMICS):
            self._use(op, "an atomic update", *map(of, op.operands))
            self._emit.call(state.begin_rule, 0)
        elif isinstance(op, _DIVISIONS):
            self._use(op, "a divisor", of(op.rhs))
        elif isinstance(op, llvm.AllocaOp):
            self._use(op, "the size of an allocation", of(op.arraySize))
        elif isinstance(op, llvm.CallOp):
            self._use(op, "a call", *map(of, op.operands[: op.callee is None]))
            self._give(op.arguments)
        elif isinstance(op, llvm.ReturnOp):
            self._give(op.operands)
        elif op.successors:
            self._branch(op)

    def _start(self, block: Block) -> None:
        self._block = block
        self._emit.start_block()
        self._used.clear()
        for argument in block.args:
            if argument in self._slots:
                loads = (
                    (self._emit.add(llvm.LoadOp(slot, i32)),) for slot in self._slots[argument]
                )
                self._values.taints[argument] = shaped(loads, self._values.type_of(argument))

    def _branch(self, op: Operation) -> None:
        if len(op.successors) > 1:
            self._use(op, "a branch", self._values.of(op.operands[0]))
        given: dict[SSAValue, list[Iterator[Sources]]] = {}
        for argument, passed in passed_arguments(self._block):
            if argument in self._slots:
                given.setdefault(argument, []).append(self._leaves(passed))
        for argument, edges in given.items():
            for slot, *parts in zip(self._slots[argument], *edges, strict=True):
                self._copier.add(llvm.StoreOp(self._emit.value(self._emit.all(parts)), slot))

    def after(self, op: Operation) -> None:
        if op in self._plan.meanings:
            taint = self._after_rule(op)
        elif isinstance(op, llvm.LoadOp):
            taint = self._loaded(op)
        elif isinstance(op, llvm.StoreOp):
            return self._stored(op)
        elif isinstance(op, _ATOMICS):
            taint = self._emit.call(
                state.end_rule, self._emit.site(op, "an atomic update"), 0, 0, 0
            )
            if not isinstance(op, llvm.AtomicRMWOp) or op.bin_op != llvm.AtomicBinOp.XCHG.attr():
                self._use(op, "an atomic update", taint)
        elif isinstance(op, llvm.CallOp):
            return self._take(op.results)
        else:
            taint = self._values.result_of(op) if op.results else CLEAN
        self._values.taints.update(dict.fromkeys(op.results, taint))
        return None

    def _is_plain(self, op: llvm.LoadOp | llvm.StoreOp) -> bool:
        """Whether `op` is one access. One through a buffer's resource is several, or none."""
        return self._copier.memory(op.addr.type) is not Memory.BUFFER

    def _loaded(self, op: llvm.LoadOp) -> Taint:
        if not self._is_plain(op):
            return CLEAN
        type, site = self._values.type_of(op.res), self._emit.site(op, "a load")
        # Integers are loaded with their padding, and LLVM widens loads, before bits are dropped.
        is_wide = all(isinstance(use.operation, llvm.TruncOp) for use in op.res.uses)
        parts = (
            (offset, each.bytes, (is_wide or self._is_speculative) and each.value_class is Int)
            for offset, each in _scalars(type)
        )
        return shaped((self._emit.call(state.loaded, site, *part) for part in parts), type)

    def _stored(self, op: llvm.StoreOp) -> None:
        emit, taint = self._emit, self._values.of(op.value)
        if self._copier.origins.get(op.addr) in self._printed:
            self._use(op, "a print", taint)
        elif not self._is_plain(op):
            self._use(op, "a store", taint)
        elif not is_clean(taint):
            places = _scalars(self._values.type_of(op.value))
            for (offset, type), leaf in zip(places, self._leaves(op.value), strict=True):
                if leaf:
                    site = emit.site(op, "a store")
                    emit.call(state.stored, emit.value(leaf), site, offset, type.bytes)

    def _given_to(self, op: Operation) -> list[Taint]:
        """The taints of a rule's operands, without what it is known to ignore."""
        emit, placeholders = self._emit, self._values.placeholders
        mask = getattr(op, "mask", None) if self._rule_name(op).startswith("llvm.masked.") else None

        def given(operand: SSAValue) -> Taint:
            parts = [
                tuple(s for s in leaf if s not in placeholders) for leaf in self._leaves(operand)
            ]
            if mask is not None and operand is not mask and llvm.as_vector(operand.type):
                is_on = [partial(emit.lane, mask, lane) for lane in range(len(parts))]
                parts = [
                    emit.choose(on, part, CLEAN) for on, part in zip(is_on, parts, strict=True)
                ]
            return shaped(iter(parts), self._values.type_of(operand))

        return [CLEAN if is_clean(self._values.of(each)) else given(each) for each in op.operands]

    def _before_rule(self, op: Operation) -> None:
        self._given = self._given_to(op)
        if "printf" in self._rule_name(op):
            self._use(op, "a print", *self._given)
        elif self._is_followed(op):
            self._emit.call(state.begin_rule, self._emit.value(whole(*self._given)))

    def _is_followed(self, op: Operation) -> bool:
        has_effect = bool(op.results) or not all(map(is_clean, self._given))
        return has_effect and self._reaches_out(op) and "printf" not in self._rule_name(op)

    def _after_rule(self, op: Operation) -> Taint:
        emit, given = self._emit, self._given
        has_result = bool(op.results) and op.results[0] in self._copier.values
        if not self._is_followed(op):
            is_pure = has_result and not self._reaches_out(op)
            return self._values.combined(op, given) if is_pure else CLEAN
        pairs = list(zip(op.operands, given, strict=True))
        addresses = whole(*(taint for operand, taint in pairs if _is_pointer(operand)))
        data = whole(*(taint for operand, taint in pairs if not _is_pointer(operand)))
        type = self._values.type_of(op.results[0]) if has_result else BOOL
        is_plain = not any(map(_is_pointer, op.operands))
        otherwise = data if is_plain and not type.members else CLEAN
        if isinstance(op, llvm.InlineAsmOp):
            # A guard or a `selp` may discard any one operand.
            otherwise, is_plain = emit.all(map(whole, given)), False
        site = emit.site(op, f"'{op.name}'")
        taint = emit.call(state.end_rule, site, *map(emit.value, (addresses, data, otherwise)))
        if not type.members:
            return taint
        if isinstance(op, llvm.MaskedLoadOp | llvm.MaskedGatherOp | llvm.MaskedExpandLoadOp):
            kept = self._values.of(op.operands[2]) if len(op.operands) > 2 else CLEAN
            return [
                emit.choose(partial(emit.lane, op.mask, lane), taint, whole(member(kept, lane)))
                for lane in range(len(type.members))
            ]
        scalars = [each for _, each in _scalars(type)]
        sums = self._accumulators(op, scalars) if is_plain else [CLEAN] * len(scalars)
        # The flag beside a shuffled value says only whether its lane is in range.
        parts = zip(scalars, sums, strict=True)
        return shaped(
            (CLEAN if each == BOOL else emit.any(taint, sum) for each, sum in parts), type
        )

    def _accumulators(self, op: Operation, results: Sequence[AnyType]) -> list[Sources]:
        """The taints of the last operands of a matrix product, which it adds to its results."""
        types = [self._values.type_of(operand) for operand in op.operands]
        scalars = [each for type in types for _, each in _scalars(type)]
        if len(types) < 3 or len(scalars) <= len(results) or scalars[-len(results) :] != results:
            return [CLEAN] * len(results)
        parts = (leaves(*each) for each in zip(self._given, types, strict=True))
        return [leaf for part in parts for leaf in part][-len(results) :]
