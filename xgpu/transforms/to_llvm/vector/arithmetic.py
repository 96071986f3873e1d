"""Rewrites of products and n-D reductions, to arithmetic on rows."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import cast

from xdsl.dialects.builtin import AnyFloat, FixedBitwidthType, VectorType
from xdsl.ir import Attribute, SSAValue

from xgpu.dialects.core import arith, vector
from xgpu.dialects.core.vector import CombiningKindFlag as Kind
from xgpu.dialects.core.vector import shape_of
from xgpu.dialects.utils import as_vector, scalar_of
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, Replacement

from .builder import Builder, positions, row_type
from .rules import DEFAULTS, TUNABLE, Options, rewrite


@rewrite(vector.FMAOp)
def unroll_fma(op: vector.FMAOp, rewriter: ConversionRewriter) -> Replacement:
    if (rank := len(shape_of(op.res))) < 2:
        return None
    build = Builder(rewriter)
    return build.fill(
        build.blank(op.res.type),
        rank - 1,
        lambda *at: build.emit(vector.FMAOp(*(build.extract(each, *at) for each in op.operands))),
    )


def _accumulate(
    build: Builder, kind: Kind, factors: Sequence[SSAValue], acc: SSAValue, mask: SSAValue | None
) -> SSAValue:
    left, right = factors
    if kind is Kind.ADD and isinstance(scalar_of(acc), AnyFloat) and shape_of(acc):
        updated = build.emit(vector.FMAOp(left, right, acc))
    else:
        updated = build.combine(kind, build.combine(Kind.MUL, left, right), acc)
    return build.select(mask, updated, acc)


@rewrite(vector.OuterProductOp)
def unroll_outer_product(
    op: vector.OuterProductOp, rewriter: ConversionRewriter, *, mask: SSAValue | None = None
) -> Replacement:
    build, type = Builder(rewriter), row_type(op.result)

    def row(*at: int) -> SSAValue:
        factors = [build.broadcast(each, type) for each in (build.extract(op.lhs, *at), op.rhs)]
        if op.acc is None:
            return build.combine(Kind.MUL, *factors)
        lanes = mask and build.extract(mask, *at)
        return _accumulate(build, op.kind.data, factors, build.extract(op.acc, *at), lanes)

    return build.fill(build.blank(op.result.type), 1, row) if shape_of(op.rhs) else row()


def _widen(build: Builder, factor: SSAValue, element: Attribute) -> SSAValue:
    if (own := scalar_of(factor)) == element:
        return factor
    widths = [each.bitwidth for each in (own, element) if isinstance(each, FixedBitwidthType)]
    is_float = isinstance(own, AnyFloat)
    if is_float != isinstance(element, AnyFloat) or len(widths) < 2 or widths[0] >= widths[1]:
        raise Error(f"cannot accumulate products of {own} in {element}")
    type = VectorType(element, shape_of(factor))
    return build.emit((arith.ExtFOp if is_float else arith.ExtSIOp)(factor, type))


class _Indexed:
    """A vector with its dimensions in the order of a loop nest."""

    def __init__(
        self, build: Builder, value: SSAValue, loops: Sequence[int], nest: Sequence[int]
    ) -> None:
        self.build = build
        self.loops = [loop for loop in nest if loop in loops]
        self.value = build.transpose(value, [loops.index(loop) for loop in self.loops])

    def at(self, counters: dict[int, int]) -> SSAValue:
        """The part that the counters of the outer loops select."""
        position = (counters[loop] for loop in self.loops if loop in counters)
        return self.build.extract(self.value, *position)


@TUNABLE.on(vector.ContractionOp)
@rewrite(vector.ContractionOp)
def unroll_contraction(
    op: vector.ContractionOp,
    rewriter: ConversionRewriter,
    options: Options = DEFAULTS,
    *,
    mask: SSAValue | None = None,
) -> Replacement:
    build, kind, (left, right, kept) = Builder(rewriter), op.kind.data, op.loops
    bounds = [size for size, _ in op.loop_bounds()]
    reduced = [loop for loop in range(len(bounds)) if loop not in kept]
    reduced.sort(key=lambda loop: loop in left and loop in right)
    by_dots = options.contract == "dot" or not kept
    nest = kept + reduced if by_dots else reduced + kept
    factors = [
        _Indexed(build, _widen(build, value, scalar_of(op.acc)), loops, nest)
        for value, loops in ((op.lhs, left), (op.rhs, right))
    ]
    lanes = mask and _Indexed(build, mask, range(len(bounds)), nest)

    def dot(acc: SSAValue | None, *at: int) -> SSAValue:
        for inner in positions(bounds[loop] for loop in reduced[:-1]):
            counters = dict(zip(nest, (*at, *inner), strict=False))
            products = build.combine(Kind.MUL, *(each.at(counters) for each in factors))
            acc = build.reduce(kind, products, acc, lanes and lanes.at(counters))
        return cast(SSAValue, acc)

    def row(*at: int) -> SSAValue:
        acc = build.extract(op.acc, *at)
        for outer in positions(bounds[loop] for loop in reduced):
            counters = dict(zip(nest, (*outer, *at), strict=False))
            rows = [build.broadcast(each.at(counters), acc.type) for each in factors]
            acc = _accumulate(build, kind, rows, acc, lanes and lanes.at(counters))
        return acc

    if not kept:
        start = op.acc if as_vector(op.acc.type) is None else build.extract(op.acc)
        return build.broadcast(dot(start), op.acc.type)
    if not by_dots:
        return build.by_rows(op.acc.type, row)
    dots = build.fill(build.blank(op.acc.type), len(kept), lambda *at: dot(None, *at))
    return build.combine(kind, dots, op.acc)


@rewrite(vector.MultiDimReductionOp)
def unroll_multi_reduction(
    op: vector.MultiDimReductionOp, rewriter: ConversionRewriter, *, mask: SSAValue | None = None
) -> Replacement:
    build, kind, reduced = Builder(rewriter), op.kind.data, set(op.reduction_dims.get_values())
    if not reduced:
        return build.select(mask, build.combine(kind, op.source, op.acc), op.acc)
    order = sorted(range(len(shape_of(op.source))), key=reduced.__contains__)
    source, lanes = build.transpose(op.source, order), mask and build.transpose(mask, order)

    def reduce(*at: int) -> SSAValue:
        row = build.flatten(build.extract(source, *at))
        acc = build.extract(op.acc, *at) if at else op.acc
        return build.reduce(kind, row, acc, lanes and build.flatten(build.extract(lanes, *at)))

    depth = len(shape_of(op.acc))
    return build.fill(op.acc, depth, reduce) if depth else reduce()


@rewrite(vector.ScanOp)
def unroll_scan(op: vector.ScanOp, rewriter: ConversionRewriter) -> Replacement:
    build, along, rank = Builder(rewriter), op.reduction_dim.value.data, len(shape_of(op.source))
    order = sorted(range(rank), key=lambda dimension: dimension != along)
    source = build.transpose(op.source, order)
    parts = [build.extract(source, at) for at in range(shape_of(source)[0])]
    if not op.inclusive:
        parts = [build.extract(op.initial_value), *parts[:-1]]
    totals = list(accumulate(parts, partial(build.combine, op.kind.data)))
    result = build.fill(source, 1, lambda *at: totals[at[0]])
    return (
        build.transpose(result, [order.index(dimension) for dimension in range(rank)]),
        build.broadcast(totals[-1], op.initial_value.type),
    )
