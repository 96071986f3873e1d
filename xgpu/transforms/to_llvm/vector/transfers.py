"""Rewrites of transfers and n-D accesses, to loads and stores of rows."""

from collections.abc import Sequence
from functools import cache

from xdsl.dialects.builtin import VectorType, i1
from xdsl.ir import SSAValue

from xgpu.dialects.core import arith, memref, vector
from xgpu.dialects.core.vector import shape_of
from xgpu.dialects.utils import as_vector
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, Replacement
from xgpu.transforms.to_llvm.memref.common import alignment_of, without_casts

from .builder import Builder, positions, row_type, with_shape
from .rules import rewrite


class _Transfer:
    """
    A transfer as pieces that are contiguous in memory: rows if it walks the last dimension with
    stride 1, the elements of a buffer of vectors, or else scalars.
    """

    def __init__(self, build: Builder, op: vector.TransferOp, mask: SSAValue | None) -> None:
        base, self.indices, value, own_mask = op.access
        self.build, self.base = build, without_casts(base)
        self.mask = own_mask if mask is None else build.both(own_mask, mask)
        self.walked = op.walked_dimensions
        self.unchecked = [
            walked
            for walked, is_within in zip(self.walked, op.in_bounds, strict=True)
            if walked is not None and not is_within
        ]
        type, shape = memref.ranked_type(self.base), shape_of(value)
        walks_last = self.walked[-1:] == [len(self.indices) - 1]
        self.has_rows = walks_last and memref.has_unit_inner_stride(type)
        if as_vector(type.element_type) is not None:
            self.has_rows = False
            is_whole = type.element_type == with_shape(value, shape[len(self.walked) :])
            if self.unchecked or self.mask is not None or not is_whole:
                raise Error("a transfer on a buffer of vectors must move whole ones, in bounds")
        self.depth = len(self.walked) - self.has_rows
        self.has_scalars = self.depth == len(shape) > 0
        self.piece_type = with_shape(value, [1] if self.has_scalars else shape[self.depth :])

    def locate(self, position: Sequence[int]) -> tuple[list[SSAValue], SSAValue | None]:
        """The indices of a piece, and the mask that it needs."""
        build, indices = self.build, list(self.indices)
        steps = sorted(
            (w, at) for w, at in zip(self.walked, position, strict=False) if w is not None
        )
        for dimension, step in steps:
            indices[dimension] = build.offset(indices[dimension], step)
        lanes = VectorType(i1, self.piece_type.shape)
        mask: SSAValue | None = None
        for dimension in self.unchecked:
            index, size = indices[dimension], build.size(self.base, dimension)
            if self.has_rows and dimension == self.walked[-1]:
                within = build.emit(
                    vector.CreateMaskOp([build.emit(arith.SubiOp(size, index))], lanes)
                )
            else:
                within = build.broadcast(build.compare("slt", index, size), lanes)
            mask = within if mask is None else build.both(within, mask)
        if self.mask is not None:
            given = build.extract(self.mask, *(step for _, step in steps))
            mask = build.both(mask, build.broadcast(given, lanes))
        return indices, mask


@rewrite(vector.TransferReadOp)
def unroll_transfer_read(
    op: vector.TransferReadOp, rewriter: ConversionRewriter, *, mask: SSAValue | None = None
) -> Replacement:
    build = Builder(rewriter)
    transfer = _Transfer(build, op, mask)

    @cache
    def load(*position: int) -> SSAValue:
        indices, lanes = transfer.locate(position)
        if lanes is None:
            piece = build.emit(vector.LoadOp(transfer.base, indices, transfer.piece_type))
        else:
            padding = build.broadcast(op.padding, transfer.piece_type)
            piece = build.emit(vector.MaskedLoadOp(transfer.base, indices, lanes, padding))
        return build.extract(piece, 0) if transfer.has_scalars else piece

    def piece(*position: int) -> SSAValue:
        # What is broadcast is loaded once.
        pairs = zip(transfer.walked, position, strict=False)
        return load(*(0 if walked is None else at for walked, at in pairs))

    if transfer.depth == 0:
        return piece()
    return build.fill(build.poison(op.vector.type), transfer.depth, piece)


@rewrite(vector.TransferWriteOp)
def unroll_transfer_write(
    op: vector.TransferWriteOp, rewriter: ConversionRewriter, *, mask: SSAValue | None = None
) -> Replacement:
    build, value = Builder(rewriter), op.value_to_store
    transfer = _Transfer(build, op, mask)
    for position in positions(shape_of(value)[: transfer.depth]):
        indices, lanes = transfer.locate(position)
        piece = build.extract(value, *position) if position else value
        piece = build.broadcast(piece, transfer.piece_type)
        if lanes is None:
            rewriter.insert(vector.StoreOp(piece, transfer.base, indices))
        else:
            rewriter.insert(vector.MaskedStoreOp(transfer.base, indices, lanes, piece))
    return ()


def has_rows(base: SSAValue, value: SSAValue) -> bool:
    """Whether `value` is loaded or stored as several rows."""
    return len(shape_of(value)) > 1 and memref.ranked_type(base).element_type != value.type


def _row_indices(build: Builder, indices: Sequence[SSAValue], row: Sequence[int]) -> list[SSAValue]:
    if any(row[: max(len(row) + 1 - len(indices), 0)]):
        raise Error("the vector has more dimensions than the memref")
    steps = [*[0] * len(indices), *row, 0]
    return list(map(build.offset, indices, steps[len(steps) - len(indices) :]))


@rewrite(vector.LoadOp, vector.MaskedLoadOp)
def unroll_load(
    op: vector.LoadOp | vector.MaskedLoadOp, rewriter: ConversionRewriter
) -> Replacement:
    if not has_rows(op.base, op.result):
        return None
    build = Builder(rewriter)

    def row(*at: int) -> SSAValue:
        indices = _row_indices(build, op.indices, at)
        if isinstance(op, vector.LoadOp):
            return build.emit(vector.LoadOp(op.base, indices, row_type(op.result)))
        mask, rest = build.extract(op.mask, *at), build.extract(op.pass_thru, *at)
        return build.emit(vector.MaskedLoadOp(op.base, indices, mask, rest))

    return build.by_rows(op.result.type, row)


@rewrite(vector.StoreOp, vector.MaskedStoreOp)
def unroll_store(
    op: vector.StoreOp | vector.MaskedStoreOp, rewriter: ConversionRewriter
) -> Replacement:
    if not has_rows(op.base, op.value_to_store):
        return None
    build = Builder(rewriter)
    for at in positions(shape_of(op.value_to_store)[:-1]):
        indices, row = _row_indices(build, op.indices, at), build.extract(op.value_to_store, *at)
        if isinstance(op, vector.StoreOp):
            rewriter.insert(vector.StoreOp(row, op.base, indices))
        else:
            rewriter.insert(
                vector.MaskedStoreOp(op.base, indices, build.extract(op.mask, *at), row)
            )
    return ()


@rewrite(vector.GatherOp)
def unroll_gather(op: vector.GatherOp, rewriter: ConversionRewriter) -> Replacement:
    if not has_rows(op.base, op.result):
        return None
    build, alignment = Builder(rewriter), alignment_of(op.alignment)

    def row(*at: int) -> SSAValue:
        rows = (build.extract(each, *at) for each in (op.indices, op.mask, op.pass_thru))
        return build.emit(vector.GatherOp(op.base, op.offsets, *rows, alignment=alignment))

    return build.by_rows(op.result.type, row)


@rewrite(vector.ScatterOp)
def unroll_scatter(op: vector.ScatterOp, rewriter: ConversionRewriter) -> Replacement:
    if not has_rows(op.base, op.value_to_store):
        return None
    build, alignment = Builder(rewriter), alignment_of(op.alignment)
    for at in positions(shape_of(op.mask)[:-1]):
        rows = (build.extract(each, *at) for each in (op.indices, op.mask, op.value_to_store))
        rewriter.insert(vector.ScatterOp(op.base, op.offsets, *rows, alignment=alignment))
    return ()
