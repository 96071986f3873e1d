"""Swizzles buffers in shared memory, so that reading down a column meets no bank conflict."""

from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue, Use
from xdsl.traits import MemoryEffectKind

from xgpu.analysis.effects import effects_on
from xgpu.dialects import nvgpu
from xgpu.dialects.core import arith, memref
from xgpu.dialects.utils import bit_width
from xgpu.dialects.utils.constants import constant_integer
from xgpu.ir import IndexedAccess, RowAccess
from xgpu.transforms.base import Pass, ops_within
from xgpu.transforms.utils.editing import Emitter

_PIECE_BITS = 128
"""The widest access of one thread, whose elements stay together."""
_PIECES_IN_LINE = 8
"""So many pieces fill the banks once."""


@dataclass(frozen=True)
class OptimizeSharedMemoryPass(Pass):
    """
    Permutes the 16-byte pieces within each row of a `memref.alloc` or `alloca` in workgroup memory,
    by the row's number. It takes buffers that are only loaded from and stored to, and whose rows
    are a power of two of at least 32 bytes. A vector at a dynamic column must lie within one piece.
    """

    name = "nvgpu-optimize-shared-memory"

    def run(self, root: Operation) -> None:
        for op in ops_within(root, memref.AllocLikeOp):
            (buffer,) = op.results
            if (piece := _piece_length(buffer)) and (accesses := _accesses(buffer, piece)):
                for use in accesses:
                    _permute(use, memref.ranked_type(buffer), piece)


def _piece_length(buffer: SSAValue) -> int | None:
    """The elements in a piece, if the rows of the buffer can be permuted to any gain."""
    type = memref.ranked_type(buffer)
    shape, bits = memref.static_shape(type), bit_width(type.element_type)
    if len(shape) < 2 or not nvgpu.is_shared(memref.memory_space(type)):
        return None
    row_bits = (shape[-1] or 0) * bits
    is_fit = row_bits.bit_count() == 1 and bits <= _PIECE_BITS < row_bits
    return _PIECE_BITS // bits if is_fit and memref.has_unit_inner_stride(type) else None


def _accesses(buffer: SSAValue, piece: int) -> list[Use]:
    """The uses to permute: none, unless all can be, and the buffer is both written and read."""
    accesses, kinds = list[Use](), set[MemoryEffectKind]()
    rank = len(memref.ranked_type(buffer).shape)
    for use in buffer.uses:
        if (effects := effects_on(op := use.operation, buffer)) is None:
            return []
        if effects <= {MemoryEffectKind.FREE}:
            continue
        if (row := RowAccess.find(op)) and getattr(op, row.buffer) is buffer:
            length = row.length(op)
        else:
            length = 1 if (single := IndexedAccess.find(op)) and single.map is None else None
        if length is None:
            return []
        if (constant_integer(op.operands[use.index + rank]) or 0) % piece + length > piece:
            return []
        accesses.append(use)
        kinds |= effects
    return accesses if kinds >= {MemoryEffectKind.READ, MemoryEffectKind.WRITE} else []


def _permute(use: Use, type: memref.Ranked, piece: int) -> None:
    """Flip the number of the piece by the bits that count the row's line of the banks."""
    op, last = use.operation, use.index + len(type.shape)
    emit, pieces = Emitter.before(op), type.get_shape()[-1] // piece
    rows_in_line = max(_PIECES_IN_LINE // pieces, 1)
    bits = emit(arith.AndIOp(op.operands[last - 1], emit.as_index((pieces - 1) * rows_in_line)))
    if shift := piece.bit_length() - rows_in_line.bit_length():
        kind = arith.ShLIOp if shift > 0 else arith.ShRUIOp
        bits = emit(kind(bits, emit.as_index(abs(shift))))
    op.operands[last] = emit(arith.XOrIOp(op.operands[last], bits))
