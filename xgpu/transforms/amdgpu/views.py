"""Seeing through the views that amdgpu's ops make and take."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Operation, SSAValue

from xgpu.dialects import amdgpu
from xgpu.dialects.core import memref
from xgpu.transforms.base import Pass, ops_within
from xgpu.transforms.canonicalize import canonicalize
from xgpu.transforms.fold_alias_ops import place_in_source
from xgpu.transforms.utils.editing import Emitter, replace_op


@dataclass(frozen=True)
class ResolveStridedMetadataPass(Pass):
    """
    Takes the offset, sizes and strides of an `amdgpu.fat_raw_buffer_cast` from its source, for
    `memref.extract_strided_metadata`.
    """

    name: ClassVar[str] = "amdgpu-resolve-strided-metadata"

    def run(self, root: Operation) -> None:
        for op in ops_within(root, memref.ExtractStridedMetaDataOp):
            while isinstance(cast := op.source.owner, amdgpu.FatRawBufferCastOp):
                op = _resolve(op, cast)
        canonicalize(root, rewrites=False, simplify_regions=False)


def _resolve(
    op: memref.ExtractStridedMetaDataOp, cast: amdgpu.FatRawBufferCastOp
) -> memref.ExtractStridedMetaDataOp:
    emit, base = Emitter.before(op), cast.result
    source = emit.op(memref.ExtractStridedMetaDataOp(cast.source))
    if base.type != op.base_buffer.type:
        base = emit(memref.ReinterpretCastOp.from_dynamic(base, [0], [], [], op.base_buffer.type))
    offset = source.offset if cast.resetOffset is None else emit.as_index(0)
    replace_op(op, [base, offset, *source.sizes, *source.strides])
    return source


@dataclass(frozen=True)
class FoldMemRefOpsPass(Pass):
    """
    Folds `memref.subview`, `expand_shape` and `collapse_shape` into the indices of the
    `amdgpu.gather_to_lds` ops that use them. The views stay.
    """

    name: ClassVar[str] = "amdgpu-fold-memrefs-ops"

    def run(self, root: Operation) -> None:
        for op in ops_within(root, amdgpu.GatherToLDSOp):
            emit = Emitter.before(op)
            source = place_in_source(emit, op.src, op.srcIndices, in_bounds=False)
            source = source or (op.src, op.srcIndices)
            target = place_in_source(emit, op.dst, op.dstIndices, in_bounds=False)
            if target is None or not _has_adjacent_elements(target[0]):
                target = op.dst, op.dstIndices
            emit.op(
                amdgpu.GatherToLDSOp(source, target, op.transferType)
            ).attributes |= op.attributes
            replace_op(op, ())


def _has_adjacent_elements(buffer: SSAValue) -> bool:
    """As the target of a gather must."""
    layout = memref.strides_and_offset(memref.ranked_type(buffer))
    return layout is not None and all(stride == 1 for stride in layout.strides[-1:])
