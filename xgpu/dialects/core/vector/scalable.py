"""Ops for scalable vectors. They are read only so that lowering can say why it refuses them."""

from xdsl.dialects.builtin import I64, IndexType, IntegerAttr, VectorType
from xdsl.irdl import VarConstraint, base, operand_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.core.replacing import CoreOp

__all__ = ["ScalableExtractOp", "ScalableInsertOp", "ScalableOp", "VectorScaleOp"]

_SAME = VarConstraint("T", base(VectorType))


class ScalableOp(CoreOp):
    traits = traits_def(Pure())


class VectorScaleOp(ScalableOp, op="vector.vscale"):
    res = result_def(IndexType)

    assembly_format = "attr-dict"


class ScalableExtractOp(ScalableOp, op="vector.scalable.extract"):
    source = operand_def(VectorType)
    pos = prop_def(IntegerAttr[I64])
    result = result_def(VectorType)

    assembly_format = "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)"


class ScalableInsertOp(ScalableOp, op="vector.scalable.insert"):
    value_to_store = operand_def(VectorType)
    dest = operand_def(_SAME)
    pos = prop_def(IntegerAttr[I64])
    result = result_def(_SAME)

    assembly_format = (
        "$value_to_store `,` $dest `[` $pos `]` attr-dict"
        " `:` type($value_to_store) `into` type($dest)"
    )
