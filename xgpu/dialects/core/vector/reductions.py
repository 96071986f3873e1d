"""Ops that combine the elements of vectors."""

from collections.abc import Sequence

from xdsl.dialects import vector as stock
from xdsl.dialects.builtin import I64, BoolAttr, DenseArrayBase, IntegerAttr, VectorType, i64
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import (
    AnyAttr,
    VarConstraint,
    base,
    operand_def,
    opt_operand_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure

from xgpu.dialects.core.arith import FastMathFlagsAttr
from xgpu.dialects.core.memref.base import I64_ARRAY
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import require, scalar_of

from .base import (
    CombiningKindAttr,
    CombiningKindFlag,
    MaskableOp,
    Vector,
    dimensions,
    make_vector,
    mask_for,
    shape_of,
    vector_or_scalar,
    verify_kind,
    verify_nonzero_rank,
    verify_type,
)

__all__ = ["MultiDimReductionOp", "ReductionOp", "ScanOp"]

_ACCUMULATOR = VarConstraint("A", AnyAttr())
_SOURCE = VarConstraint("S", base(VectorType))


class ReductionOp(MaskableOp, stock.ReductionOp):
    """Combines all elements of a one-dimensional vector, and the accumulator if there is one."""

    vector = operand_def(VectorType.constr(_ACCUMULATOR))
    acc = opt_operand_def(_ACCUMULATOR)
    dest = result_def(_ACCUMULATOR)

    traits = traits_def(Pure())

    def __init__(
        self,
        vector: SSAValue | Operation,
        kind: CombiningKindAttr,
        acc: SSAValue | Operation | None = None,
        fastmath: FastMathFlagsAttr | None = None,
    ) -> None:
        # xDSL's gives the result the type of the vector.
        self.init_parts(
            operands=[vector, acc],
            result_types=[scalar_of(SSAValue.get(vector))],
            properties={"kind": kind, "fastmath": fastmath},
        )

    def mask_type(self) -> Vector:
        return mask_for(self.vector.type)

    def verify_(self) -> None:
        require(len(shape_of(self.vector)) <= 1, "needs a vector of at most one dimension")
        verify_kind(self.kind, self.dest.type)


class MultiDimReductionOp(MaskableOp, op="vector.multi_reduction"):
    """Combines the accumulator with the elements along some dimensions."""

    kind = prop_def(CombiningKindAttr)
    source = operand_def(VectorType)
    acc = operand_def(_ACCUMULATOR)
    reduction_dims = prop_def(I64_ARRAY)
    dest = result_def(_ACCUMULATOR)

    traits = traits_def(Pure())
    assembly_format = (
        "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)"
    )

    def __init__(
        self, kind: CombiningKindFlag, source: SSAValue, acc: SSAValue, reduced: Sequence[int]
    ) -> None:
        super().__init__(
            operands=[source, acc],
            result_types=[acc.type],
            properties={
                "kind": CombiningKindAttr(kind),
                "reduction_dims": DenseArrayBase.from_list(i64, reduced),
            },
        )

    def mask_type(self) -> Vector:
        return mask_for(self.source.type)

    def verify_(self) -> None:
        verify_nonzero_rank(self.source)
        reduced, old = self.reduction_dims.get_values(), dimensions(self.source.type)
        require(set(reduced) <= set(range(len(old))), "names a dimension that does not exist")
        kept = (each for position, each in enumerate(old) if position not in reduced)
        verify_type(self.dest, vector_or_scalar(scalar_of(self.source), kept))
        verify_kind(self.kind, scalar_of(self.source))


class ScanOp(CoreOp, op="vector.scan"):
    """The running combination along one dimension, and its last value."""

    kind = prop_def(CombiningKindAttr)
    source = operand_def(_SOURCE)
    initial_value = operand_def(_ACCUMULATOR)
    reduction_dim = prop_def(IntegerAttr[I64])
    inclusive = prop_def(BoolAttr)
    dest = result_def(_SOURCE)
    accumulated_value = result_def(_ACCUMULATOR)

    traits = traits_def(Pure())
    assembly_format = (
        "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)"
    )

    def __init__(
        self,
        kind: CombiningKindFlag,
        source: SSAValue,
        initial_value: SSAValue,
        dimension: int,
        *,
        inclusive: bool,
    ) -> None:
        super().__init__(
            operands=[source, initial_value],
            result_types=[source.type, initial_value.type],
            properties={
                "kind": CombiningKindAttr(kind),
                "reduction_dim": IntegerAttr(dimension, i64),
                "inclusive": BoolAttr.from_bool(inclusive),
            },
        )

    def verify_(self) -> None:
        kept, reduced = dimensions(self.source.type), self.reduction_dim.value.data
        require(0 <= reduced < len(kept), "names a dimension that does not exist")
        del kept[reduced]
        element = scalar_of(self.source)
        verify_type(self.initial_value, make_vector(element, kept), "initial value")
        verify_kind(self.kind, element)
