"""Lowers the affine dialect to arith, scf, memref and vector."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import ClassVar, cast

from xdsl.dialects.builtin import IntegerType, VectorType
from xdsl.ir import Operation, Region, SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineConstraintKind

from xgpu.dialects.core import affine, arith, memref, scf, vector
from xgpu.dialects.core.structure import terminator
from xgpu.dialects.utils import MixedList
from xgpu.support.errors import Error
from xgpu.transforms.base import DevicePass
from xgpu.transforms.conversion.driver import ConversionPass, convert
from xgpu.transforms.conversion.rewriter import ConversionRewriter
from xgpu.transforms.conversion.rules import Replacement, RuleSet
from xgpu.transforms.utils.affine_expansion import expand, expand_map, expand_max, expand_min
from xgpu.transforms.utils.editing import Emitter, constant_of
from xgpu.transforms.utils.reductions import neutral_element, reduction_region

RULES = RuleSet[[]]()

_NSW = arith.IntegerOverflowAttr([arith.IntegerOverflowFlag.NSW])
_NO_WRAP = arith.IntegerOverflowAttr(arith.IntegerOverflowFlag)
_ZERO = AffineConstantExpr(0)
_RELATIONS = {
    AffineConstraintKind.eq: "eq",
    AffineConstraintKind.ge: "sge",
    AffineConstraintKind.le: "sle",
}


@dataclass(frozen=True)
class LowerAffinePass(ConversionPass, DevicePass):
    """Replaces affine ops with arithmetic, scf's loops and plain memory accesses."""

    name: ClassVar[str] = "lower-affine"

    def run(self, root: Operation) -> None:
        convert(root, [*self.patterns, RULES])


def _take(region: Region) -> Region:
    taken = Region()
    region.move_blocks(taken)
    return taken


@RULES.on(affine.MapOp)
def lower_map(op: affine.MapOp, _: ConversionRewriter) -> Replacement:
    choose = expand_max if isinstance(op, affine.MaxOp) else expand_min
    return choose(Emitter.before(op), op.map.data, op.operands)


@RULES.on(affine.LoadOp, affine.VectorLoadOp)
def lower_load(op: affine.LoadOp | affine.VectorLoadOp, _: ConversionRewriter) -> Replacement:
    indices = expand_map(Emitter.before(op), op.map.data, op.indices)
    if isinstance(op, affine.LoadOp):
        return memref.LoadOp(op.memref, indices)
    return vector.LoadOp(op.memref, indices, cast(VectorType, op.result.type))


@RULES.on(affine.StoreOp, affine.VectorStoreOp)
def lower_store(op: affine.StoreOp | affine.VectorStoreOp, _: ConversionRewriter) -> Replacement:
    indices = expand_map(Emitter.before(op), op.map.data, op.indices)
    store = memref.StoreOp if isinstance(op, affine.StoreOp) else vector.StoreOp
    return store(op.value, op.memref, indices)


@RULES.on(affine.PrefetchOp)
def lower_prefetch(op: affine.PrefetchOp, _: ConversionRewriter) -> Replacement:
    indices = expand_map(Emitter.before(op), op.map.data, op.indices)
    write, locality, data = (
        a.value.data for a in (op.is_write, op.locality_hint, op.is_data_cache)
    )
    return memref.PrefetchOp(op.memref, indices, bool(write), locality, bool(data))


@RULES.on(affine.DmaOp)
def lower_dma(op: affine.DmaOp, _: ConversionRewriter) -> Replacement:
    emit, (accesses, (count, *strides)) = Emitter.before(op), op.split_operands()
    *ends, tag = [
        (each.memref, *expand_map(emit, each.map.data, each.indices)) for each in accesses
    ]
    if isinstance(op, affine.DmaWaitOp):
        return memref.DmaWaitOp(tag[0], tag[1:], count)
    return memref.DmaStartOp([*ends[0], *ends[1], count, *tag, *strides])


@RULES.on(affine.ForOp)
def lower_for(op: affine.ForOp, _: ConversionRewriter) -> Replacement:
    emit = Emitter.before(op)
    lower = expand_max(emit, op.lowerBoundMap.data, op.lowerBoundOperands)
    upper = expand_min(emit, op.upperBoundMap.data, op.upperBoundOperands)
    return emit.op(
        scf.ForOp(lower, upper, emit.as_index(op.step.value.data), op.inits, _take(op.body))
    )


@RULES.on(affine.IfOp)
def lower_if(op: affine.IfOp, _: ConversionRewriter) -> Replacement:
    emit, set = Emitter.before(op), op.condition.data
    zero = emit.as_index(0)
    condition: SSAValue | None = None
    for constraint in set.constraints:
        sides = [constraint.lhs] if constraint.rhs == _ZERO else [constraint.lhs, constraint.rhs]
        left, right = [*(expand(emit, side, set.num_dims, op.args) for side in sides), zero][:2]
        holds = emit(arith.CmpiOp(left, right, _RELATIONS[constraint.kind]))
        condition = holds if condition is None else emit(arith.AndIOp(condition, holds))
    condition = condition or emit(constant_of(IntegerType(1), 1))
    then, other = map(_take, op.regions)
    return emit.op(scf.IfOp(condition, op.result_types, then, other))


@RULES.on(affine.ParallelOp)
def lower_parallel(op: affine.ParallelOp, rewriter: ConversionRewriter) -> Replacement:
    if "assign" in op.kinds:
        raise Error("cannot lower a reduction by 'assign', which has no neutral element")
    emit, (lower, upper) = Emitter.before(op), op.bounds()
    bounds = [
        (expand_max(emit, first, lower.operands), expand_min(emit, last, upper.operands))
        for first, last in zip(lower.groups(), upper.groups(), strict=True)
    ]
    steps = [emit.as_index(step.value.data) for step in op.steps]
    if not steps:
        # scf has no nest of no loops, and one trip does the same.
        bounds, steps = [(emit.as_index(0), emit.as_index(1))], [emit.as_index(1)]
        op.body.block.insert_arg(steps[0].type, 0)
    kinds = list(zip(op.kinds, op.result_types, strict=True))
    initial = [emit(neutral_element(kind, type)) for kind, type in kinds]
    end = terminator(op.body)
    regions = [reduction_region(kind, type, emit.location) for kind, type in kinds]
    Emitter.before(end).op(scf.ReduceOp(end.operands, regions))
    rewriter.erase(end)
    firsts, lasts = zip(*bounds, strict=True)
    return emit.op(scf.ParallelOp(firsts, lasts, steps, _take(op.body), initial))


@RULES.on(affine.YieldOp)
def lower_yield(op: affine.YieldOp, _: ConversionRewriter) -> Replacement:
    return scf.YieldOp(*op.operands)


def _strides(emit: Emitter, basis: MixedList, rank: int) -> list[SSAValue]:
    """The strides of all `rank` dimensions but the last, in a row-major array of sizes `basis`."""
    strides: list[SSAValue] = []
    static, dynamic = 1, None
    for size in reversed(basis[len(basis) - rank + 1 :]):
        if isinstance(size, int):
            static *= size
        else:
            dynamic = (
                size if dynamic is None else emit(arith.MuliOp(dynamic, size, overflow=_NO_WRAP))
            )
        if dynamic is None:
            strides.append(emit.as_index(static))
        elif static == 1:
            strides.append(dynamic)
        else:
            strides.append(emit(arith.MuliOp(dynamic, emit.as_index(static), overflow=_NO_WRAP)))
    return strides[::-1]


@RULES.on(affine.LinearizeIndexOp)
def lower_linearize(op: affine.LinearizeIndexOp, _: ConversionRewriter) -> Replacement:
    emit, (*outer, last) = Emitter.before(op), op.multi_index
    strides = _strides(emit, op.basis, len(op.multi_index))
    terms = [
        emit(arith.MuliOp(i, stride, overflow=_NSW))
        for i, stride in zip(outer, strides, strict=True)
    ]
    return reduce(lambda a, b: emit(arith.AddiOp(a, b, overflow=_NSW)), [*terms, last])


@RULES.on(affine.DelinearizeIndexOp)
def lower_delinearize(op: affine.DelinearizeIndexOp, _: ConversionRewriter) -> Replacement:
    emit, offset = Emitter.before(op), op.linear_index
    if not (strides := _strides(emit, op.basis, len(op.results))):
        return offset
    zero = emit.as_index(0)

    def within(stride: SSAValue) -> SSAValue:
        rest = emit(arith.RemSIOp(offset, stride))
        is_negative = emit(arith.CmpiOp(rest, zero, "slt"))
        return emit(
            arith.SelectOp(is_negative, emit(arith.AddiOp(rest, stride, overflow=_NSW)), rest)
        )

    first = emit(arith.FloorDivSIOp(offset, strides[0]))
    middle = [emit(arith.DivSIOp(within(outer), inner)) for outer, inner in pairwise(strides)]
    return [first, *middle, within(strides[-1])]
