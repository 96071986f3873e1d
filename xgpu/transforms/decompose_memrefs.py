"""Makes the address arithmetic of a launch explicit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from xdsl.dialects.builtin import MemRefType, StridedLayoutAttr
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.dialects import gpu
from xgpu.dialects.core import memref
from xgpu.dialects.utils import Mixed

from .base import Pass, ops_within
from .canonicalize import canonicalize
from .utils.editing import Emitter, replace_op
from .utils.index_formulas import compute, linear_offset, product


@dataclass(frozen=True)
class GpuDecomposeMemrefsPass(Pass):
    """
    Rewrites each `memref.load`, `store` and `subview` in a `gpu.launch` to use a memref of rank 0
    and an offset. Once outlined, the kernel takes plain pointers, and the strides that it needs.
    """

    name: ClassVar[str] = "gpu-decompose-memrefs"

    def run(self, root: Operation) -> None:
        known: dict[SSAValue, _Parts] = {}
        for op in dict.fromkeys(
            op for each in ops_within(root, gpu.LaunchOp) for op in each.walk()
        ):
            if not isinstance(op, memref.LoadOp | memref.StoreOp | memref.SubviewOp):
                continue
            buffer = op.source if isinstance(op, memref.SubviewOp) else op.memref
            type = memref.ranked_type(buffer)
            if not type.shape or (layout := memref.strides_and_offset(type)) is None:
                continue
            if buffer not in known:
                known[buffer] = _take_apart(buffer, layout, op)
            if isinstance(op, memref.SubviewOp):
                _rewrite_view(op, known[buffer])
            else:
                _rewrite_access(op, known[buffer])
        canonicalize(root, rewrites=False)


class _Parts(NamedTuple):
    base: SSAValue
    offset: Mixed
    strides: Sequence[Mixed]

    def offset_of(self, indices: Sequence[Mixed], emit: Emitter) -> Mixed:
        pairs = (each for pair in zip(indices, self.strides, strict=True) for each in pair)
        offset = compute(emit, linear_offset, self.offset, *pairs)
        # `memref.reinterpret_cast` takes a negative offset only as an operand.
        return emit.as_index(offset) if isinstance(offset, int) and offset < 0 else offset


def _take_apart(buffer: SSAValue, layout: memref.Strided, user: Operation) -> _Parts:
    """The parts, read where `buffer` is defined, so that only they enter the launch."""
    owner = buffer.owner
    point = (
        InsertPoint.after(owner) if isinstance(owner, Operation) else InsertPoint.at_start(owner)
    )
    read = Emitter(point, user.location).op(memref.ExtractStridedMetaDataOp(buffer))
    pairs = zip((layout.offset, *layout.strides), (read.offset, *read.strides), strict=True)
    offset, *strides = (value if stated is None else stated for stated, value in pairs)
    return _Parts(read.base_buffer, offset, strides)


def _rewrite_access(op: memref.LoadOp | memref.StoreOp, parts: _Parts) -> None:
    emit, whole = Emitter.before(op), memref.ranked_type(op.memref)
    offset = parts.offset_of(op.indices, emit)
    layout = StridedLayoutAttr([], offset if isinstance(offset, int) else None)
    type = MemRefType(whole.element_type, [], layout, whole.memory_space)
    element = emit(memref.ReinterpretCastOp.from_dynamic(parts.base, [offset], (), (), type))
    op.operands = [op.value, element] if isinstance(op, memref.StoreOp) else [element]


def _rewrite_view(op: memref.SubviewOp, parts: _Parts) -> None:
    emit, kept, type = Emitter.before(op), op.kept_dimensions(), memref.ranked_type(op.result)
    sizes, steps = op.mixed_sizes, op.mixed_strides
    strides = [compute(emit, product, steps[at], parts.strides[at]) for at in kept]
    offset = parts.offset_of(op.mixed_offsets, emit)
    view = memref.ReinterpretCastOp.from_dynamic(
        parts.base, [offset], [sizes[at] for at in kept], strides, type
    )
    replace_op(op, [emit(view)])
