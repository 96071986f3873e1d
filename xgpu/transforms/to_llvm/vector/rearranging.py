"""Rewrites of ops that move elements, to extracts, inserts and one-dimensional shuffles."""

import math
from collections.abc import Sequence
from itertools import islice

from xdsl.ir import SSAValue

from xgpu.dialects.core import vector
from xgpu.dialects.core.memref import Mixed
from xgpu.dialects.core.vector import shape_of
from xgpu.dialects.utils import as_vector
from xgpu.dialects.utils.constants import constant_integer
from xgpu.transforms.conversion import ConversionRewriter, Replacement

from .builder import Builder, positions, row_type, with_shape
from .rules import DEFAULTS, TUNABLE, Options, rewrite


@rewrite(vector.BroadcastOp)
def unroll_broadcast(op: vector.BroadcastOp, rewriter: ConversionRewriter) -> Replacement:
    if as_vector(op.source.type) is None:
        return None
    build, old, new = Builder(rewriter), shape_of(op.source), shape_of(op.vector)
    if old == new:
        return op.source
    if not old or (len(old) == len(new) == 1):
        return build.broadcast(build.extract(op.source, *[0] * len(old)), op.vector.type)
    inner, result = with_shape(op.source, new[1:]), build.poison(op.vector.type)
    if len(old) == len(new) and old[0] == new[0]:
        return build.fill(
            result, 1, lambda *at: build.broadcast(build.extract(op.source, *at), inner)
        )
    part = build.broadcast(op.source if len(old) < len(new) else build.extract(op.source, 0), inner)
    return build.fill(result, 1, lambda *_: part)


def known_position(op: vector.ExtractOp | vector.InsertOp, whole: SSAValue) -> list[Mixed]:
    """The position, with constants for the operands that are valid ones."""
    position = op.position
    for at, (index, size) in enumerate(zip(position, shape_of(whole), strict=False)):
        if (known := constant_integer(index)) is not None and vector.POISON_INDEX <= known < size:
            position[at] = known
    return position


def _dynamic_row(position: Sequence[Mixed], whole: SSAValue) -> tuple[int, SSAValue] | None:
    """The first dynamic index into rows. LLVM takes only constants there."""
    outer = enumerate(position[: len(shape_of(whole)) - 1])
    return next(((at, index) for at, index in outer if isinstance(index, SSAValue)), None)


@rewrite(vector.ExtractOp)
def simplify_extract(op: vector.ExtractOp, rewriter: ConversionRewriter) -> Replacement:
    build, position = Builder(rewriter), known_position(op, op.source)
    if vector.POISON_INDEX in position:
        return build.poison(op.result.type)
    if len(position) == len(shape_of(op.source)) and shape_of(op.result):
        return build.broadcast(build.extract(op.source, *position), op.result.type)
    if (dynamic := _dynamic_row(position, op.source)) is None:
        return None
    at, index = dynamic
    chosen, *others = (
        build.extract(op.source, *position[:at], case, *position[at + 1 :])
        for case in range(shape_of(op.source)[at])
    )
    for case, other in enumerate(others, 1):
        chosen = build.select(build.compare("eq", index, build.index(case)), other, chosen)
    return chosen


@rewrite(vector.InsertOp)
def simplify_insert(op: vector.InsertOp, rewriter: ConversionRewriter) -> Replacement:
    build, position = Builder(rewriter), known_position(op, op.dest)
    if vector.POISON_INDEX in position:
        return build.poison(op.result.type)
    if (dynamic := _dynamic_row(position, op.dest)) is None:
        return None
    (at, index), result = dynamic, op.dest
    for case in range(shape_of(op.dest)[at]):
        old = build.extract(op.dest, *position[:at], case)
        new = build.insert(op.value_to_store, old, *position[at + 1 :])
        part = build.select(build.compare("eq", index, build.index(case)), new, old)
        result = build.insert(part, result, *position[:at], case)
    return result


@rewrite(vector.ExtractStridedSliceOp)
def unroll_extract_slice(
    op: vector.ExtractStridedSliceOp, rewriter: ConversionRewriter
) -> Replacement:
    if op.source.type == op.result.type:
        return op.source
    build = Builder(rewriter)
    (start, *offsets), (size, *sizes) = vector.integers(op.offsets), vector.integers(op.sizes)
    if not offsets:
        return build.shuffle(op.source, op.source, range(start, start + size))
    return build.fill(
        build.blank(op.result.type),
        1,
        lambda *at: build.slice(build.extract(op.source, start + at[0]), offsets, sizes),
    )


@rewrite(vector.InsertStridedSliceOp)
def unroll_insert_slice(
    op: vector.InsertStridedSliceOp, rewriter: ConversionRewriter
) -> Replacement:
    build, value, result = Builder(rewriter), op.value_to_store, op.dest
    (start, *offsets), sizes, shape = vector.integers(op.offsets), shape_of(value), shape_of(result)
    if sizes == shape:
        return value
    if not offsets:
        size, length = sizes[0], shape[0]
        widened = build.shuffle(value, value, [*range(size), *[0] * (length - size)])
        mask = (at - start if 0 <= at - start < size else length + at for at in range(length))
        return build.shuffle(widened, result, mask)
    has_lower_rank = len(sizes) < len(shape)
    for at in range(1 if has_lower_rank else sizes[0]):
        part = value if has_lower_rank else build.extract(value, at)
        merged = build.insert_slice(part, build.extract(op.dest, start + at), offsets)
        result = build.insert(merged, result, start + at)
    return result


@rewrite(vector.ShapeCastOp)
def unroll_shape_cast(op: vector.ShapeCastOp, rewriter: ConversionRewriter) -> Replacement:
    build, old, new = Builder(rewriter), shape_of(op.source), shape_of(op.result)
    if old == new:
        return op.source
    if not old or not new:
        element = build.extract(op.source, *[0] * len(old))
        return build.insert(element, build.poison(op.result.type), *[0] * len(new))
    # The longest pieces that lie within one row of both shapes.
    length = math.gcd(old[-1], new[-1])
    rows = (build.extract(op.source, *position) for position in positions(old[:-1]))
    pieces = (build.slice(row, [at], [length]) for row in rows for at in range(0, old[-1], length))

    def next_row(*_: int) -> SSAValue:
        if length == new[-1]:
            return next(pieces)
        row = build.poison(row_type(op.result))
        for at in range(0, new[-1], length):
            row = build.insert_slice(next(pieces), row, [at])
        return row

    return build.by_rows(op.result.type, next_row)


@TUNABLE.on(vector.TransposeOp)
@rewrite(vector.TransposeOp)
def unroll_transpose(
    op: vector.TransposeOp, rewriter: ConversionRewriter, options: Options = DEFAULTS
) -> Replacement:
    build, order, shape = Builder(rewriter), op.permutation.get_values(), shape_of(op.vector)
    depth = max((at + 1 for at, source in enumerate(order) if at != source), default=0)
    if depth == 0:
        return op.vector
    if options.transpose != "eltwise" and len(shape) == 2:
        flat, (rows, columns) = build.flatten(op.vector), shape
        mask = (row * columns + column for column in range(columns) for row in range(rows))
        return build.reshape(build.shuffle(flat, flat, mask), (columns, rows))
    result = build.poison(op.result.type)
    for position in positions(shape[:depth]):
        part = build.extract(op.vector, *position)
        result = build.insert(part, result, *(position[source] for source in order[:depth]))
    return result


@rewrite(vector.BitcastOp)
def unroll_bitcast(op: vector.BitcastOp, rewriter: ConversionRewriter) -> Replacement:
    if len(shape_of(op.result)) < 2:
        return None
    build, row = Builder(rewriter), row_type(op.result)
    return build.by_rows(
        op.result.type, lambda *at: build.emit(vector.BitcastOp(build.extract(op.source, *at), row))
    )


@rewrite(vector.InterleaveOp)
def unroll_interleave(op: vector.InterleaveOp, rewriter: ConversionRewriter) -> Replacement:
    build, half = Builder(rewriter), shape_of(op.result)[-1] // 2
    mask = [index for at in range(half) for index in (at, half + at)]
    if len(shape_of(op.lhs)) < 2:
        return build.shuffle(op.lhs, op.rhs, mask)
    return build.fill(
        build.blank(op.result.type),
        len(shape_of(op.lhs)) - 1,
        lambda *at: build.shuffle(build.extract(op.lhs, *at), build.extract(op.rhs, *at), mask),
    )


@rewrite(vector.DeinterleaveOp)
def unroll_deinterleave(op: vector.DeinterleaveOp, rewriter: ConversionRewriter) -> Replacement:
    if len(shape := shape_of(op.source)) < 2:
        return None
    build = Builder(rewriter)
    halves = [build.blank(op.res1.type)] * 2
    for at in positions(shape[:-1]):
        rows = rewriter.insert(vector.DeinterleaveOp(build.extract(op.source, *at))).results
        halves = [build.insert(row, half, *at) for row, half in zip(rows, halves, strict=True)]
    return halves


@rewrite(vector.FromElementsOp)
def unroll_from_elements(op: vector.FromElementsOp, rewriter: ConversionRewriter) -> Replacement:
    if len(shape := shape_of(op.dest)) < 2:
        return None
    elements, row = iter(op.elements), row_type(op.dest)
    return Builder(rewriter).by_rows(
        op.dest.type,
        lambda *_: rewriter.emit(vector.FromElementsOp(list(islice(elements, shape[-1])), row)),
    )


@rewrite(vector.ToElementsOp)
def unroll_to_elements(op: vector.ToElementsOp, rewriter: ConversionRewriter) -> Replacement:
    build = Builder(rewriter)
    return [build.extract(op.source, *position) for position in positions(shape_of(op.source))]


@rewrite(vector.StepOp)
def fold_step(op: vector.StepOp, rewriter: ConversionRewriter) -> Replacement:
    return Builder(rewriter).integers(op.result.type, range(*shape_of(op.result)))
