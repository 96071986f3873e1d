"""Vector ops as each lane's share of them, around `nvgpu.mma.sync`."""

from collections.abc import Sequence
from typing import cast

from typing_extensions import override
from xdsl.dialects.builtin import AffineMapAttr, VectorType
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineExpr, AffineMap, AffineSymExpr

from xgpu.analysis.functions import is_function
from xgpu.dialects import gpu, nvgpu
from xgpu.dialects.core import affine, memref, vector
from xgpu.dialects.core.vector.base import shape_of
from xgpu.dialects.utils import scalar_of
from xgpu.transforms.utils.affine_maps import simplified
from xgpu.transforms.utils.editing import Emitter, constant_of
from xgpu.xdsl_ext.builtin.affine_algebra import add

from .fragments import Fragment
from .subgroup_mma import ELEMENTWISE
from .target import Role, Target, is_plain_transfer, is_product, is_scalar_broadcast, splat_element

_WORKGROUP = gpu.AddressSpaceAttr(gpu.AddressSpace.WORKGROUP)
"""As in MLIR, a memref that names this space by number gets no `ldmatrix`."""


class MmaSync(Target):
    @override
    def type_of(self, value: SSAValue, role: Role) -> Attribute | None:
        fragment = Fragment.of(value, role)
        if isinstance(op := value.owner, vector.ExtractStridedSliceOp):
            row, column = _start_of(op)
            if not fragment._replace(rows=row, columns=column).exists:
                return None
        return fragment.type if fragment.exists else None

    @override
    def supports(self, op: Operation) -> bool:
        match op:
            case vector.TransferOp():
                return is_plain_transfer(op)
            case vector.ContractionOp():
                return is_product(op, transposed_b=True)
            case vector.ExtractStridedSliceOp():
                return True
            case _ if type(op) in ELEMENTWISE:
                return scalar_of(op.operands[0]) == scalar_of(op.results[0])
            case _:
                return splat_element(op) is not None or is_scalar_broadcast(op)

    @override
    def convert(
        self, op: Operation, role: Role, matrices: Sequence[SSAValue], emit: Emitter
    ) -> SSAValue | None:
        if isinstance(op, vector.TransferWriteOp):
            return _store(op, matrices[0], emit)
        fragment = Fragment.of(op.results[0], role)
        match op:
            case vector.TransferReadOp():
                return _load(op, fragment, emit)
            case vector.ContractionOp():
                a, b, c = matrices
                return emit(nvgpu.MmaSyncOp(a, b, c, (*shape_of(op.acc), shape_of(op.lhs)[1])))
            case vector.ExtractStridedSliceOp():
                return _slice(op, fragment, matrices[0], emit)
            case _ if (number := splat_element(op)) is not None:
                return emit(constant_of(fragment.type, number))
            case _:
                operands, types = matrices or op.operands, [fragment.type]
                properties = dict(op.properties)
                return emit(op.create(operands=operands, result_types=types, properties=properties))


def _indices(
    op: vector.TransferOp, offsets: Sequence[AffineExpr], lane: SSAValue, emit: Emitter
) -> list[SSAValue]:
    """The indices of the transfer, moved by a row and a column."""
    indices = list(op.access[1])
    for dimension, offset in zip(op.walked_dimensions, offsets, strict=True):
        if dimension is not None:
            start = indices[dimension]
            if is_function(cast(Operation, start.owner.parent_op())):
                moved, given = AffineMap(0, 2, (add(offset, AffineSymExpr(1)),)), [lane, start]
            else:
                moved, given = AffineMap(1, 1, (add(offset, AffineDimExpr(0)),)), [start, lane]
            map, operands = simplified(moved, given)
            indices[dimension] = emit(affine.ApplyOp(operands, AffineMapAttr(map)))
    return indices


def _zeros(fragment: Fragment, emit: Emitter) -> SSAValue:
    return emit(vector.BroadcastOp(emit(constant_of(fragment.element, 0)), fragment.type))


def _load(op: vector.TransferReadOp, fragment: Fragment, emit: Emitter) -> SSAValue:
    lane, walked, last = emit(gpu.LaneIdOp()), op.walked_dimensions, len(op.indices) - 1
    is_shared = memref.memory_space(memref.ranked_type(op.base)) == _WORKGROUP
    transposed = walked[0] == last
    if is_shared and last in walked and fragment.suits_ldmatrix(transposed=transposed):
        indices = _indices(op, fragment.ldmatrix_offsets(transposed=transposed), lane, emit)
        return emit(nvgpu.LdMatrixOp(op.base, indices, fragment.type, transpose=transposed))
    result, length = _zeros(fragment, emit), fragment.register_length
    for register, tile in enumerate(fragment.tiles):
        if walked[1] == last:
            indices = _indices(op, fragment.offsets(tile), lane, emit)
            row = emit(vector.LoadOp(op.base, indices, VectorType(fragment.element, [length])))
            result = emit(vector.InsertOp(row, result, [register]))
            continue
        for position in range(length):
            indices = _indices(op, fragment.offsets(tile, position), lane, emit)
            element = emit(memref.LoadOp.get(op.base, indices))
            result = emit(vector.InsertOp(element, result, [register, position]))
    return result


def _store(op: vector.TransferWriteOp, matrix: SSAValue, emit: Emitter) -> None:
    fragment, lane = Fragment.of(op.value_to_store, "COp"), emit(gpu.LaneIdOp())
    for register, tile in enumerate(fragment.tiles):
        row = emit(vector.ExtractOp(matrix, [register]))
        emit.op(vector.StoreOp(row, op.base, _indices(op, fragment.offsets(tile), lane, emit)))


def _start_of(op: vector.ExtractStridedSliceOp) -> Sequence[int]:
    return [*(each.value.data for each in op.offsets), 0, 0][:2]


def _slice(
    op: vector.ExtractStridedSliceOp, part: Fragment, whole: SSAValue, emit: Emitter
) -> SSAValue:
    top, left = _start_of(op)
    numbers = {tile: n for n, tile in enumerate(Fragment.of(op.source, part.role).tiles)}
    taken = [numbers[top + row, left + column] for row, column in part.tiles]
    if taken == list(range(taken[0], taken[-1] + 1)):
        return emit(vector.ExtractStridedSliceOp(whole, [taken[0], 0], part.type.get_shape()))
    result = _zeros(part, emit)
    for position, register in enumerate(taken):
        row = emit(vector.ExtractOp(whole, [register]))
        result = emit(vector.InsertOp(row, result, [position]))
    return result
