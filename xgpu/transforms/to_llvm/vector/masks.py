"""Rewrites of masks, and of the ops under a `vector.mask`."""

import operator
from collections.abc import Sequence
from typing import cast

from xdsl.dialects.builtin import VectorType, i32, i64
from xdsl.ir import Operation, SSAValue

from xgpu.dialects.core import arith, vector
from xgpu.dialects.core.vector import shape_of
from xgpu.dialects.utils.constants import constant_integer
from xgpu.transforms.conversion import ConversionRewriter, Replacement

from .arithmetic import unroll_contraction, unroll_multi_reduction, unroll_outer_product
from .builder import Builder, positions, with_shape
from .rules import DEFAULTS, TUNABLE, Options, refuse_unsupported, rewrite
from .transfers import unroll_transfer_read, unroll_transfer_write


def _constant_mask(build: Builder, mask: SSAValue, bounds: Sequence[int]) -> SSAValue:
    every = positions(shape_of(mask) or (1,))
    return build.integers(mask.type, (all(map(operator.lt, at, bounds)) for at in every))


@rewrite(vector.ConstantMaskOp)
def fold_constant_mask(op: vector.ConstantMaskOp, rewriter: ConversionRewriter) -> Replacement:
    return _constant_mask(Builder(rewriter), op.result, op.mask_dim_sizes.get_values())


@TUNABLE.on(vector.CreateMaskOp)
@rewrite(vector.CreateMaskOp)
def unroll_create_mask(
    op: vector.CreateMaskOp, rewriter: ConversionRewriter, options: Options = DEFAULTS
) -> Replacement:
    build, shape, (bound, *inner) = Builder(rewriter), shape_of(op.result), op.bounds
    if None not in (known := list(map(constant_integer, op.bounds))):
        return _constant_mask(build, op.result, cast(list[int], known))
    if not inner:
        element = i32 if options.narrow_indices else i64
        type = VectorType(element, shape)
        limit = build.broadcast(build.emit(arith.IndexCastOp(bound, element)), type)
        return build.compare("sgt", limit, build.integers(type, range(type.element_count())))
    part = build.emit(vector.CreateMaskOp([*inner], with_shape(op.result, shape[1:])))
    nothing = build.zeros(part.type)
    return build.fill(
        build.zeros(op.result.type),
        1,
        lambda *at: build.select(build.compare("sgt", bound, build.index(*at)), part, nothing),
    )


@TUNABLE.on(vector.MaskOp)
@rewrite(vector.MaskOp)
def apply_mask(
    op: vector.MaskOp, rewriter: ConversionRewriter, options: Options = DEFAULTS
) -> Replacement:
    build, masked = Builder(rewriter), op.masked
    if masked is None:
        values = list(cast(Operation, op.mask_region.block.last_op).operands)
        return values if op.passthru is None else build.select(op.mask, values[0], op.passthru)
    refuse_unsupported(masked)
    match masked:
        case vector.TransferReadOp():
            result = unroll_transfer_read(masked, rewriter, mask=op.mask)
        case vector.TransferWriteOp():
            result = unroll_transfer_write(masked, rewriter, mask=op.mask)
        case vector.ContractionOp():
            result = unroll_contraction(masked, rewriter, options, mask=op.mask)
        case vector.OuterProductOp():
            result = unroll_outer_product(masked, rewriter, mask=op.mask)
        case vector.MultiDimReductionOp():
            result = unroll_multi_reduction(masked, rewriter, mask=op.mask)
        case vector.GatherOp(base=base, offsets=offsets, indices=indices):
            lanes = build.both(masked.mask, op.mask)
            result = build.emit(vector.GatherOp(base, offsets, indices, lanes, masked.pass_thru))
            result = result if op.passthru is None else build.select(op.mask, result, op.passthru)
        case _:
            # LLVM has masked reductions.
            return None
    rewriter.erase(masked)
    return result
