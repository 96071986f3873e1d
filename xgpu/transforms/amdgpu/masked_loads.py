"""Masked loads and stores that need no mask."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, cast

from xdsl.dialects.builtin import AffineMapAttr, UnitAttr, i1
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineMap, AffineSymExpr

from xgpu.dialects import amdgpu, llvm
from xgpu.dialects.core import affine, arith, memref, scf, vector
from xgpu.dialects.utils import Mixed, scalar_of
from xgpu.transforms.base import Pass, ops_within
from xgpu.transforms.canonicalize import canonicalize
from xgpu.transforms.utils.affine_maps import simplified
from xgpu.transforms.utils.editing import Emitter, replace_op
from xgpu.transforms.utils.index_formulas import compute, linear_offset
from xgpu.xdsl_ext.builtin.affine_algebra import mul

_NEEDS_MASK = "amdgpu.buffer_maskedload_needs_mask"
_BUFFER = amdgpu.AddressSpaceAttr(amdgpu.AddressSpace.FAT_RAW_BUFFER)


@dataclass(frozen=True)
class MaskedLoadToLoadPass(Pass):
    """
    Turns a `vector.maskedload` from a fat raw buffer into a load and a select, as the hardware
    checks the bounds. The mask stays for a load that would meet the buffer's end within a word.
    Elsewhere, a load or a store whose mask is a broadcast of one bit goes into an `scf.if`.
    """

    name: ClassVar[str] = "amdgpu-maskedload-to-load"

    def run(self, root: Operation) -> None:
        for store in ops_within(root, vector.MaskedStoreOp):
            if (condition := _uniform_mask(store.mask)) is not None:
                whole = vector.StoreOp(store.value_to_store, store.base, store.indices)
                _replace_with_if(store, condition, [whole, scf.YieldOp()], [])
        for load in ops_within(root, vector.MaskedLoadOp):
            if _NEEDS_MASK not in load.attributes:
                _unmask(load)
        canonicalize(root, rewrites=False, simplify_regions=False)


def _uniform_mask(mask: SSAValue) -> SSAValue | None:
    op = mask.owner
    return op.source if isinstance(op, vector.BroadcastOp) and op.source.type == i1 else None


def _replace_with_if(
    op: Operation, condition: SSAValue, then: Sequence[Operation], otherwise: Sequence[Operation]
) -> None:
    for each in (*then, *otherwise):
        each.location = op.location
    first, second = (Region(Block(ops)) if ops else Region() for ops in (then, otherwise))
    replace_op(
        op, Emitter.before(op).op(scf.IfOp(condition, op.result_types, first, second)).results
    )


def _unmask(op: vector.MaskedLoadOp) -> None:
    type, condition = memref.ranked_type(op.base), _uniform_mask(op.mask)
    is_buffer = type.memory_space == _BUFFER and memref.strides_and_offset(type) is not None
    if not is_buffer and condition is None:
        return
    emit, load = Emitter.before(op), vector.LoadOp(op.base, op.indices, op.result.type)
    if not is_buffer:
        assert condition is not None
        _replace_with_if(op, condition, [load, scf.YieldOp(load)], [scf.YieldOp(op.pass_thru)])
        return
    select = arith.SelectOp(op.mask, load, op.pass_thru)
    if condition is not None:
        emit.op(load)
        replace_op(op, [emit(select)])
        return
    masked = op.clone()
    masked.attributes[_NEEDS_MASK] = UnitAttr()
    branches = [masked, scf.YieldOp(masked)], [load, select, scf.YieldOp(select)]
    _replace_with_if(op, _ends_within_a_word(emit, op), *branches)


def _ends_within_a_word(emit: Emitter, op: vector.MaskedLoadOp) -> SSAValue:
    """The hardware checks whole words, so it would give zeros for the last elements then."""
    type, found = memref.ranked_type(op.base), emit.op(memref.ExtractStridedMetaDataOp(op.base))
    layout = cast(memref.Strided, memref.strides_and_offset(type))
    sizes = list(map(_known_or, memref.static_shape(type), found.sizes))
    strides = list(map(_known_or, layout.strides, found.strides))
    symbols = [AffineSymExpr(position) for position in range(2 * len(sizes))]

    pairs = [each for pair in zip(op.indices, strides, strict=True) for each in pair]
    position = emit.as_index(compute(emit, linear_offset, 0, *pairs))
    spans = tuple(map(mul, symbols[::2], symbols[1::2])) or (AffineConstantExpr(1),)
    factors = [emit.as_index(each) for pair in zip(strides, sizes, strict=True) for each in pair]
    spans_map, operands = simplified(AffineMap(0, len(symbols), spans), factors)
    length = emit.as_index(op.result.type.element_count())
    total = emit(affine.MaxOp(operands, AffineMapAttr(spans_map)))

    left = emit(arith.SubiOp(total, position))
    is_past_the_end = emit(arith.CmpiOp(left, length, "ult"))
    in_a_word = emit.as_index(-(-32 // (llvm.bit_width(scalar_of(op.result)) or 32)))
    is_uneven = emit(arith.CmpiOp(emit(arith.RemUIOp(left, in_a_word)), emit.as_index(0), "ne"))
    return emit(arith.AndIOp(is_past_the_end, is_uneven))


def _known_or(static: memref.Extent, value: SSAValue) -> Mixed:
    return value if static is None else static
