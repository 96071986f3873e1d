"""The taint of the result of an op that only computes."""

from collections.abc import Callable, Sequence
from functools import partial

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, FloatAttr, IntegerAttr, IntegerType, f64
from xdsl.ir import Operation, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.utils.constants import constant_attribute
from xgpu.simulator.emit.values import AnyType
from xgpu.simulator.marks import Undefined
from xgpu.simulator.rewrite.copier import constant_of

from . import state
from .taints import CLEAN, Emitter, Sources, Taint, is_clean, leaves, member, replaced, whole

_SHIFTS = llvm.ShlOp | llvm.LShrOp | llvm.AShrOp
_COUNTS = llvm.CountLeadingZerosOp | llvm.CountTrailingZerosOp
_UNFOLLOWED = (
    *(llvm.FreezeOp, llvm.VectorInsertOp, llvm.VectorExtractOp),
    *(llvm.VectorInterleave2Op, llvm.VectorDeinterleave2Op),
)


def _bits(value: SSAValue) -> int:
    type = llvm.scalar_type(value.type)
    return type.bitwidth if isinstance(type, IntegerType) else 0


def _lanes(value: SSAValue) -> int:
    """The length of a vector, or 0."""
    return 0 if (vector := llvm.as_vector(value.type)) is None else vector.element_count()


def _is_set(flag: object) -> bool:
    return isa(flag, IntegerAttr) and flag.value.data != 0


def _is_below(value: SSAValue, limit: int) -> bool:
    known = constant_attribute(value)
    if isinstance(known, DenseIntOrFPElementsAttr):
        return all(0 <= each < limit for each in known.get_values())
    return isinstance(value.owner, llvm.ZeroOp) or constant_of(value) in range(limit)


def poison_made_by(op: Operation, *, is_speculative: bool) -> Undefined | None:
    """Why the result of `op` may be poison though its operands are not."""
    match op:
        case llvm.ShlOp() | llvm.LShrOp() | llvm.AShrOp():
            return None if _is_below(op.rhs, _bits(op.rhs)) else Undefined.SHIFT
        case llvm.FPToSIOp() | llvm.FPToUIOp():
            return Undefined.CONVERSION
        case llvm.CountLeadingZerosOp() | llvm.CountTrailingZerosOp():
            is_source = _is_set(op.is_zero_poison)
        case llvm.AbsOp():
            is_source = _is_set(op.is_int_min_poison)
        case llvm.ExtractElementOp() | llvm.InsertElementOp():
            is_source = not _is_below(op.position, _lanes(op.vector))
        case llvm.PoisonOp():
            # LLVM's optimiser stores vectors that are poison in part, and aggregates start so.
            is_aggregate = isinstance(op.results[0].type, llvm.StructType | llvm.ArrayType)
            is_source = not is_speculative and not is_aggregate
        case _:
            return None
    return Undefined.POISON if is_source else None


class Propagation:
    def __init__(self, emit: Emitter) -> None:
        self._emit, self._output = emit, emit.copier.output
        self.taints: dict[SSAValue, Taint] = {}
        self.placeholders: set[SSAValue] = set()
        """The taints of `llvm.mlir.poison`, which fills the operands that an intrinsic ignores."""

    def of(self, value: SSAValue) -> Taint:
        return self.taints.get(value, CLEAN)

    def type_of(self, value: SSAValue) -> AnyType:
        return self._output.types.layout(value.type)

    def result_of(self, op: Operation) -> Taint:
        given = [self.of(operand) for operand in op.operands]
        kind = poison_made_by(op, is_speculative=self._output.target.is_speculative)
        if kind is None:
            return CLEAN if all(map(is_clean, given)) else self._passed_on(op, given)
        (result,), emit = op.results, self._emit
        made = (emit.made_by(op, kind),)
        if isinstance(op, llvm.PoisonOp):
            self.placeholders.update(made)
            return made
        # The host's LLVM must not act on poison before the check has.
        emit.copier.values[result] = emit.add(llvm.FreezeOp(emit.copier.values[result]))
        passed = self._passed_on(op, given)
        return self._by_lane(result, lambda i: emit.any(member(passed, i), self._made(op, i, made)))

    def _by_lane(self, result: SSAValue, compute: Callable[[int], Taint]) -> Taint:
        return [compute(lane) for lane in range(_lanes(result))] or compute(0)

    def _made(self, op: Operation, lane: int, made: Sources) -> Sources:
        emit, last = self._emit, op.operands[-1]
        value = emit.lane(last, lane)
        if isinstance(op, llvm.FPToSIOp | llvm.FPToUIOp):
            bits, is_signed = min(_bits(op.results[0]), 1023), isinstance(op, llvm.FPToSIOp)
            limits = (-(2.0 ** (bits - 1)), 2.0 ** (bits - 1)) if is_signed else (0.0, 2.0**bits)
            bounds = (emit.add(llvm.ConstantOp(FloatAttr(each, f64), f64)) for each in limits)
            # AMD's math library converts a NaN to an exponent, for a result that is NaN anyway.
            of_nan = emit.value(CLEAN if self._output.target.is_speculative else made)
            return emit.call(state.outside, emit.add(llvm.FreezeOp(value)), *bounds, *made, of_nan)
        if isinstance(op, _COUNTS | llvm.AbsOp):
            bad = -(1 << _bits(last) - 1) if isinstance(op, llvm.AbsOp) else 0
            return emit.choose(partial(emit.equals, value, bad), made, CLEAN)
        limit = _bits(last) if isinstance(op, _SHIFTS) else _lanes(op.operands[0])
        if limit >= 1 << _bits(last):
            return CLEAN
        return emit.choose(partial(emit.at_least, value, limit), made, CLEAN)

    def _passed_on(self, op: Operation, given: Sequence[Taint]) -> Taint:
        emit, result = self._emit, op.results[0]
        match op:
            case llvm.ExtractValueOp():
                taint = given[0]
                for index in op.indices:
                    taint = member(taint, index)
                return taint
            case llvm.InsertValueOp():
                return replaced(
                    self.of(op.container), self.type_of(result), op.indices, self.of(op.value)
                )
            case llvm.ExtractElementOp() | llvm.InsertElementOp():
                return self._element(op)
            case llvm.ShuffleVectorOp():
                both = [member(each, lane) for each in given for lane in range(_lanes(op.v1))]
                return [both[at] if at >= 0 else CLEAN for at in op.mask.get_values()]
            case llvm.SelectOp():
                return self._selected(op, *given)
            case llvm.BitcastOp() if _lanes(result) != _lanes(op.operands[0]):
                parts = list(leaves(given[0], self.type_of(op.operands[0])))
                old, new = len(parts), _lanes(result) or 1
                return self._by_lane(
                    result, lambda i: emit.all(parts[i * old // new : -(-(i + 1) * old // new)])
                )
            case llvm.AndOp() | llvm.OrOp() | llvm.MulOp():
                return self._by_lane(result, partial(self._unless_decided, op))
            case _ if isinstance(op, _UNFOLLOWED) or op.name.startswith("llvm.intr.vp."):
                return CLEAN
            case _:
                return self.combined(op, given)

    def combined(self, op: Operation, given: Sequence[Taint]) -> Taint:
        """The result depends on all operands: lane by lane, if they are vectors like it."""
        lanes = _lanes(op.results[0])
        if lanes and all(_lanes(operand) in (0, lanes) for operand in op.operands):
            pairs = list(zip(op.operands, given, strict=True))
            spread = [taint if _lanes(operand) else whole(taint) for operand, taint in pairs]
            return [self._emit.any(*(member(each, i) for each in spread)) for i in range(lanes)]
        return self._emit.any(*given)

    def _unless_decided(self, op: llvm.AndOp | llvm.OrOp | llvm.MulOp, lane: int) -> Sources:
        """One operand decides the result if it is all zeros, or for `or`, all ones."""
        emit, deciding = self._emit, -1 if isinstance(op, llvm.OrOp) else 0
        left, right = (whole(member(self.of(each), lane)) for each in op.operands)
        taint = emit.any(left, right)
        for operand, own, other in ((op.lhs, left, right), (op.rhs, right, left)):
            if other and constant_of(operand) in (None, 0, -1, _bits(operand) == 1):
                decides = partial(emit.equals, emit.lane(operand, lane), deciding)
                taint = emit.choose(decides, own, taint)
        return taint

    def _selected(self, op: llvm.SelectOp, condition: Taint, one: Taint, other: Taint) -> Taint:
        emit = self._emit

        def choose(type: AnyType, lane: int, one: Taint, other: Taint) -> Taint:
            is_whole = not (isinstance(one, list) or isinstance(other, list))
            if not type.members or (is_whole and not _lanes(op.condition)):
                chosen = emit.choose(
                    partial(emit.lane, op.condition, lane), whole(one), whole(other)
                )
                return emit.any(member(condition, lane), chosen)
            parts = enumerate(type.members)
            return [choose(each, i, member(one, i), member(other, i)) for i, each in parts]

        return choose(self.type_of(op.results[0]), 0, one, other)

    def _element(self, op: llvm.ExtractElementOp | llvm.InsertElementOp) -> Taint:
        emit, lanes, position = self._emit, _lanes(op.vector), constant_of(op.position)
        parts = [whole(member(self.of(op.vector), lane)) for lane in range(lanes)]
        index, unsure = emit.copier.values[op.position], self.of(op.position)
        reachable = range(min(lanes, 1 << _bits(op.position)))

        def at(lane: int, there: Sources, elsewhere: Sources) -> Sources:
            if position is not None or lane not in reachable:
                return there if lane == position else elsewhere
            return emit.choose(partial(emit.equals, index, lane), there, elsewhere)

        if isinstance(op, llvm.InsertElementOp):
            new = whole(self.of(op.value))
            return [emit.any(unsure, at(lane, new, part)) for lane, part in enumerate(parts)]
        taint = parts[0]
        for lane, part in enumerate(parts):
            taint = at(lane, part, taint)
        return emit.any(unsure, taint)
