"""Turns views of memrefs into arithmetic on offsets, sizes and strides."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineExpr
from xdsl.rewriter import Rewriter

from xgpu.dialects.core import affine, memref
from xgpu.dialects.core.memref import Mixed
from xgpu.ir.walking import all_ops
from xgpu.transforms.base import DevicePass, FlatteningPass
from xgpu.xdsl_ext.builtin.affine_algebra import floor_div, mul

from .utils.editing import Emitter, replace_op
from .utils.index_formulas import compute, linear_offset, product
from .utils.views import View, is_identity_view

_LEFTOVERS = (memref.ReinterpretCastOp, memref.ExtractStridedMetaDataOp, affine.ApplyOp)


@dataclass(frozen=True)
class ExpandStridedMetadataPass(DevicePass, FlatteningPass):
    """
    Rewrites `memref.subview`, `collapse_shape` and `expand_shape` to `memref.reinterpret_cast`
    and `affine.apply`, and resolves `memref.extract_strided_metadata` where it can.
    """

    name = "expand-strided-metadata"

    def run(self, root: Operation) -> None:
        for op in all_ops(root):
            if is_identity_view(op):
                replace_op(op, op.operands[:1])
            elif isinstance(op, View):
                _expand(op)
            elif isinstance(op, memref.ExtractStridedMetaDataOp):
                _resolve(op)
            elif isinstance(op, memref.ExtractAlignedPointerAsIndexOp):
                op.operands = [_underlying(op.source)]
        for op in reversed([op for op in all_ops(root) if isinstance(op, _LEFTOVERS)]):
            if all(result.first_use is None for result in op.results):
                Rewriter.erase_op(op)


def _layout(type: memref.Ranked) -> memref.Strided:
    return cast(memref.Strided, memref.strides_and_offset(type))


class _Metadata(NamedTuple):
    base: SSAValue
    """Any memref that has the right pointers."""
    offset: Mixed
    sizes: Sequence[Mixed]
    strides: Sequence[Mixed]

    def refined(self, type: memref.Ranked) -> "_Metadata":
        """This metadata, with a constant wherever `type` has one."""

        def prefer(static: memref.Extent, computed: Mixed) -> Mixed:
            return computed if static is None else static

        strides, offset = _layout(type)
        return _Metadata(
            self.base,
            prefer(offset, self.offset),
            list(map(prefer, memref.static_shape(type), self.sizes)),
            list(map(prefer, strides, self.strides)),
        )


def _underlying(buffer: SSAValue) -> SSAValue:
    """The furthest ranked memref that has the same pointers."""
    while isinstance(op := buffer.owner, memref.ReinterpretCastOp | memref.CastOp):
        source = memref.as_ranked(op.source.type)
        if source is None or memref.strides_and_offset(source) is None:
            break
        buffer = op.source
    return buffer


def _metadata(emit: Emitter, buffer: SSAValue) -> _Metadata:
    op, type = buffer.owner, memref.ranked_type(buffer)
    if isinstance(op, memref.ReinterpretCastOp):
        found = _Metadata(op.source, op.mixed_offsets[0], op.mixed_sizes, op.mixed_strides)
    elif isinstance(op, memref.CastOp) and _underlying(buffer) is not buffer:
        found = _metadata(emit, op.source)
    elif isinstance(op, memref.AllocLikeOp) and memref.has_identity_layout(type):
        dynamic = iter(op.dynamic_sizes)
        sizes = [next(dynamic) if size is None else size for size in memref.static_shape(type)]
        strides = [compute(emit, product, *sizes[at + 1 :]) for at in range(len(sizes))]
        found = _Metadata(buffer, 0, sizes, strides)
    else:
        parts = emit.op(memref.ExtractStridedMetaDataOp(buffer))
        found = _Metadata(parts.base_buffer, parts.offset, parts.sizes, parts.strides)
    return found.refined(type)


def _subview(emit: Emitter, op: memref.SubviewOp, source: _Metadata) -> _Metadata:
    kept, sizes, steps = op.kept_dimensions(), op.mixed_sizes, op.mixed_strides
    strides = [compute(emit, product, steps[at], source.strides[at]) for at in kept]
    pairs = [each for pair in zip(op.mixed_offsets, source.strides, strict=True) for each in pair]
    offset = compute(emit, linear_offset, source.offset, *pairs)
    return _Metadata(source.base, offset, [sizes[at] for at in kept], strides)


def _collapse(emit: Emitter, op: memref.CollapseShapeOp, source: _Metadata) -> _Metadata:
    sizes: list[Mixed] = []
    strides: list[Mixed] = []
    for group in op.groups:
        sizes.append(compute(emit, product, *(source.sizes[at] for at in group)))
        # The stride of a dimension of size 1 means nothing.
        real = [at for at in group if source.sizes[at] != 1] or group[:1]
        strides.append(source.strides[real[-1]])
    return source._replace(sizes=sizes, strides=strides)


def _split(
    emit: Emitter,
    size: Mixed,
    stride: Mixed,
    static: Sequence[memref.Extent],
    given: Sequence[Mixed],
) -> tuple[Sequence[Mixed], Sequence[Mixed]]:
    """The sizes and strides of the dimensions that one dimension is split into."""
    if static.count(None) != 1 or 0 in static:
        after = (given[at + 1 :] for at in range(len(given)))
        return given, [compute(emit, product, stride, *inner) for inner in after]

    def product_after(position: int) -> int:
        return math.prod(filter(None, static[position + 1 :]))

    def outer_stride(size: AffineExpr, stride: AffineExpr, divisor: AffineExpr) -> AffineExpr:
        return mul(floor_div(size, divisor), stride)

    total, dynamic = product_after(-1), static.index(None)
    sizes = [compute(emit, floor_div, size, total) if each is None else each for each in static]
    return sizes, [
        compute(emit, outer_stride, size, stride, total // product_after(at))
        if at < dynamic
        else compute(emit, product, stride, product_after(at))
        for at in range(len(static))
    ]


def _expand_shape(emit: Emitter, op: memref.ExpandShapeOp, source: _Metadata) -> _Metadata:
    static, given = memref.static_shape(memref.ranked_type(op.result)), op.mixed_sizes
    sizes: list[Mixed] = [1] * len(static)
    strides = list(sizes)
    for group, size, stride in zip(op.groups, source.sizes, source.strides, strict=True):
        part = slice(group[0], group[-1] + 1)
        sizes[part], strides[part] = _split(emit, size, stride, static[part], given[part])
    return source._replace(sizes=sizes, strides=strides)


def _expand(op: View) -> None:
    emit, type = Emitter.before(op), memref.ranked_type(op.result)
    source = _metadata(emit, op.operands[0])
    match op:
        case memref.SubviewOp():
            view = _subview(emit, op, source)
        case memref.CollapseShapeOp():
            view = _collapse(emit, op, source)
        case memref.ExpandShapeOp():
            view = _expand_shape(emit, op, source)
    base, offset, sizes, strides = view.refined(type)
    if isinstance(offset, int) and offset < 0:
        # The op takes a negative offset only as an operand.
        offset = emit.as_index(offset)
    replace_op(
        op, [emit(memref.ReinterpretCastOp.from_dynamic(base, [offset], sizes, strides, type))]
    )


def _resolve(op: memref.ExtractStridedMetaDataOp) -> None:
    emit = Emitter.before(op)
    base, offset, sizes, strides = _metadata(emit, op.source)
    if base.type != op.base_buffer.type or not isinstance(base.owner, type(op)):
        base = emit(memref.ReinterpretCastOp.from_dynamic(base, [0], (), (), op.base_buffer.type))
    replace_op(op, [base, *map(emit.as_index, (offset, *sizes, *strides))])
