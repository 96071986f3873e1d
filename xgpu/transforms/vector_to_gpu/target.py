"""What the conversion asks of a family of matrix ops, and what both families ask of vector ops."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, TypeAlias, cast

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects.core import arith, memref, vector
from xgpu.dialects.core.vector.base import shape_of
from xgpu.dialects.utils import as_vector, bit_width
from xgpu.dialects.utils.constants import constant_integer
from xgpu.transforms.utils.editing import Emitter

Role: TypeAlias = Literal["AOp", "BOp", "COp"]
"""The part of a matrix in `A * B + C`. Each is spread over the lanes in its own way."""


class Target(ABC):
    @abstractmethod
    def type_of(self, value: SSAValue, role: Role) -> Attribute | None:
        """The type that stands for a 2-D vector, if there is one."""

    @abstractmethod
    def supports(self, op: Operation) -> bool:
        """Whether `op` has a counterpart, provided that its matrices have."""

    @abstractmethod
    def convert(
        self, op: Operation, role: Role, matrices: Sequence[SSAValue], emit: Emitter
    ) -> SSAValue | None:
        """Emit the counterpart of `op`. `matrices` stand for its vector operands."""


def splat_element(op: object) -> float | None:
    """The one number in a constant vector."""
    if not isinstance(op, arith.ConstantOp) or not bit_width(op.result.type):
        return None
    if not isa(value := op.value, DenseIntOrFPElementsAttr):
        return None
    # Bytes are compared, since 0.0 equals -0.0.
    data, size = value.data.data, value.get_element_type().compile_time_size
    return cast(float, next(iter(value.iter_values()))) if data[size:] == data[:-size] else None


def is_scalar_broadcast(op: object) -> bool:
    return isinstance(op, vector.BroadcastOp) and as_vector(op.source.type) is None


def is_product(op: vector.ContractionOp, *, transposed_b: bool) -> bool:
    """Whether `op` is `A * B + C` with the matrices as they are, or with B transposed."""
    loops = [[0, 2], [1, 2] if transposed_b else [2, 1], [0, 1]]
    return op.loops == loops and op.kind.data is vector.CombiningKindFlag.ADD


def is_whole(op: vector.TransferOp) -> bool:
    """Whether the transfer moves each of its elements: it has no mask, and stays in bounds."""
    base, indices, moved, mask = op.access
    if mask is not None or isinstance(op.parent_op(), vector.MaskOp):
        return False
    sizes = memref.static_shape(memref.ranked_type(base))

    def fits(dimension: int, count: int) -> bool:
        start, size = constant_integer(indices[dimension]), sizes[dimension]
        return start is not None and size is not None and 0 <= start <= size - count

    return all(
        is_stated or dimension is None or fits(dimension, count)
        for is_stated, dimension, count in zip(
            op.in_bounds, op.walked_dimensions, shape_of(moved), strict=False
        )
    )


def is_plain_transfer(op: vector.TransferOp) -> bool:
    """Whether the transfer is whole, and on a memref of scalars whose rows are contiguous."""
    base, indices, _, _ = op.access
    if (type := memref.as_ranked(base.type)) is None or as_vector(type.element_type) is not None:
        return False
    is_row_major = op.walked_dimensions[-1:] == [len(indices) - 1]
    if isinstance(op, vector.TransferWriteOp) and not is_row_major:
        return False
    return memref.has_unit_inner_stride(type) and is_whole(op)
