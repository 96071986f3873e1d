"""Vector ops as the gpu dialect's matrix ops, whose spread over the lanes is opaque."""

from collections.abc import Sequence
from typing import cast

from typing_extensions import override
from xdsl.dialects.builtin import f16, f32, f64, i8, i32
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import gpu
from xgpu.dialects.core import arith, memref, vector
from xgpu.dialects.core.vector.base import shape_of
from xgpu.dialects.gpu.types import si8, ui8
from xgpu.dialects.utils import scalar_of
from xgpu.transforms.utils.editing import Emitter, constant_of

from .target import Role, Target, is_plain_transfer, is_product, is_scalar_broadcast, splat_element

_Kind = gpu.MMAElementwiseOp
ELEMENTWISE: dict[type[Operation], _Kind] = {
    arith.AddfOp: _Kind.ADDF,
    arith.SubfOp: _Kind.SUBF,
    arith.MulfOp: _Kind.MULF,
    arith.DivfOp: _Kind.DIVF,
    arith.MaximumfOp: _Kind.MAXF,
    arith.MinimumfOp: _Kind.MINF,
    arith.NegfOp: _Kind.NEGATEF,
    arith.AddiOp: _Kind.ADDI,
    arith.SubiOp: _Kind.SUBI,
    arith.MuliOp: _Kind.MULI,
    arith.DivSIOp: _Kind.DIVS,
    arith.DivUIOp: _Kind.DIVU,
    arith.ExtFOp: _Kind.EXTF,
}
_EXTENDED: dict[type, Attribute] = {arith.ExtSIOp: si8, arith.ExtUIOp: ui8}


def _byte_type(value: SSAValue) -> Attribute | None:
    """For bytes that are read and then extended, before or after that: their signed type."""
    if type(value.owner) in _EXTENDED:
        value = cast(Operation, value.owner).operands[0]
    if not isinstance(value.owner, vector.TransferReadOp) or scalar_of(value) != i8:
        return None
    kinds = {_EXTENDED.get(type(use.operation)) for use in value.uses}
    return kinds.pop() if len(kinds) == 1 else None


def _lead_dimension(op: vector.TransferOp) -> int | None:
    """The static distance between the rows in memory, if the matrix lies along the last axis."""
    base, indices, _, _ = op.access
    layout, across = memref.strides_and_offset(memref.ranked_type(base)), op.walked_dimensions
    if layout is None or len(across) != 2 or len(indices) - 1 not in across:
        return None
    across.remove(len(indices) - 1)
    stride = 0 if across[0] is None else layout.strides[across[0]]
    return stride if stride is not None and stride >= 0 else None


class SubgroupMma(Target):
    @override
    def type_of(self, value: SSAValue, role: Role) -> gpu.MMAMatrixType | None:
        element = _byte_type(value) or scalar_of(value)
        integers = (i32,) if role == "COp" else (si8, ui8) if _byte_type(value) else ()
        is_held = element in (f16, f32, f64, *integers)
        return gpu.MMAMatrixType(shape_of(value), element, role) if is_held else None

    @override
    def supports(self, op: Operation) -> bool:
        match op:
            case vector.TransferOp():
                return is_plain_transfer(op) and _lead_dimension(op) is not None
            case vector.ContractionOp():
                return is_product(op, transposed_b=False)
            case _ if type(op) in _EXTENDED:
                users = (use.operation for use in op.results[0].uses)
                is_direct = all(isinstance(user, vector.ContractionOp) for user in users)
                return is_direct and _byte_type(op.results[0]) is not None
            case _:
                is_uniform = splat_element(op) is not None or is_scalar_broadcast(op)
                return is_uniform or type(op) in ELEMENTWISE

    @override
    def convert(
        self, op: Operation, role: Role, matrices: Sequence[SSAValue], emit: Emitter
    ) -> SSAValue | None:
        if isinstance(op, vector.TransferWriteOp):
            step = cast(int, _lead_dimension(op))
            emit.op(
                gpu.SubgroupMmaStoreMatrixOp(matrices[0], op.base, op.indices, lead_dimension=step)
            )
            return None
        result = cast(gpu.MMAMatrixType, self.type_of(op.results[0], role))
        match op:
            case vector.TransferReadOp():
                new = gpu.SubgroupMmaLoadMatrixOp(
                    op.base,
                    op.indices,
                    result,
                    lead_dimension=cast(int, _lead_dimension(op)),
                    transpose=op.walked_dimensions[0] == len(op.indices) - 1,
                )
            case vector.ContractionOp():
                new = gpu.SubgroupMmaComputeOp(*matrices)
            case vector.BroadcastOp():
                new = gpu.SubgroupMmaConstantMatrixOp(op.source, result)
            case _ if (number := splat_element(op)) is not None:
                element = emit(constant_of(result.element_type, number))
                new = gpu.SubgroupMmaConstantMatrixOp(element, result)
            case _ if type(op) in _EXTENDED:
                return matrices[0]
            case _:
                new = gpu.SubgroupMmaElementwiseOp(matrices, result, ELEMENTWISE[type(op)])
        return emit(new)
