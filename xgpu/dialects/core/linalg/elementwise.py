"""Named ops that compute each element of their output on its own."""

from collections.abc import Sequence

from typing_extensions import override
from xdsl.dialects.builtin import AffineMapAttr, ArrayAttr
from xdsl.dialects.linalg import ops as stock
from xdsl.ir import SSAValue
from xdsl.ir.affine import AffineMap
from xdsl.irdl import opt_prop_def, prop_def
from xdsl.utils.exceptions import VerifyException

from .named import NamedOp
from .scalars import ElementwiseKind, ElementwiseKindAttr, Scalars, TypeFnAttr
from .structured import projection, rank_of

__all__ = [
    "AbsOp",
    "AddOp",
    "CeilOp",
    "CopyOp",
    "DivOp",
    "DivUnsignedOp",
    "ElementwiseOp",
    "ErfOp",
    "ExpOp",
    "FillOp",
    "FloorOp",
    "LogOp",
    "MaxOp",
    "MinOp",
    "MulOp",
    "NegFOp",
    "PowFOp",
    "ReciprocalOp",
    "RoundOp",
    "RsqrtOp",
    "SelectOp",
    "SqrtOp",
    "SquareOp",
    "SubOp",
    "TanhOp",
]


class _PointwiseOp(NamedOp):
    """Applies a function to the elements of its inputs."""

    def function(self) -> ElementwiseKind:
        return ElementwiseKind(self.FUNCTION)

    @override
    def input_count(self) -> int:
        return self.function().arity

    @override
    def implied_maps(self) -> Sequence[AffineMap]:
        return [AffineMap.identity(rank_of(self.outputs[0]))] * len(self.operands)

    @override
    def compute(self, scalars: Scalars, inputs: Sequence[SSAValue], output: SSAValue) -> SSAValue:
        return scalars.apply(self.function(), *inputs)


class ElementwiseOp(_PointwiseOp, op="linalg.elementwise"):
    """Applies the function that `kind` names. Its maps can broadcast and transpose."""

    kind = prop_def(ElementwiseKindAttr)
    indexing_maps = opt_prop_def(ArrayAttr[AffineMapAttr])

    @override
    def function(self) -> ElementwiseKind:
        if not isinstance(kind := self.properties.get("kind"), ElementwiseKindAttr):
            raise VerifyException("needs a 'kind', such as #linalg.elementwise_kind<add>")
        return kind.data


class _AssignmentOp(_PointwiseOp):
    @override
    def input_count(self) -> int:
        return 1

    @override
    def compute(self, scalars: Scalars, inputs: Sequence[SSAValue], output: SSAValue) -> SSAValue:
        return scalars.cast(inputs[0], output.type)


class CopyOp(_AssignmentOp, stock.CopyOp):
    """Casts each element to the type of the output."""

    cast = opt_prop_def(TypeFnAttr)


class FillOp(_AssignmentOp, stock.FillOp):
    """Sets each element to a scalar."""

    @override
    def implied_maps(self) -> Sequence[AffineMap]:
        rank = rank_of(self.outputs[0])
        return [projection(rank, ()), AffineMap.identity(rank)]


class AbsOp(_PointwiseOp, op="linalg.abs", function="abs"): ...


class CeilOp(_PointwiseOp, op="linalg.ceil", function="ceil"): ...


class ErfOp(_PointwiseOp, op="linalg.erf", function="erf"): ...


class ExpOp(_PointwiseOp, stock.ExpOp, function="exp"): ...


class FloorOp(_PointwiseOp, op="linalg.floor", function="floor"): ...


class LogOp(_PointwiseOp, stock.LogOp, function="log"): ...


class NegFOp(_PointwiseOp, op="linalg.negf", function="negf"): ...


class ReciprocalOp(_PointwiseOp, op="linalg.reciprocal", function="reciprocal"): ...


class RoundOp(_PointwiseOp, op="linalg.round", function="round"): ...


class RsqrtOp(_PointwiseOp, op="linalg.rsqrt", function="rsqrt"): ...


class SqrtOp(_PointwiseOp, stock.SqrtOp, function="sqrt"): ...


class SquareOp(_PointwiseOp, op="linalg.square", function="square"): ...


class TanhOp(_PointwiseOp, op="linalg.tanh", function="tanh"): ...


class AddOp(_PointwiseOp, stock.AddOp, function="add"): ...


class DivOp(_PointwiseOp, op="linalg.div", function="div"): ...


class DivUnsignedOp(_PointwiseOp, op="linalg.div_unsigned", function="div_unsigned"): ...


class MaxOp(_PointwiseOp, stock.MaxOp, function="max_signed"): ...


class MinOp(_PointwiseOp, stock.MinOp, function="min_signed"): ...


class MulOp(_PointwiseOp, stock.MulOp, function="mul"): ...


class PowFOp(_PointwiseOp, op="linalg.powf", function="powf"): ...


class SubOp(_PointwiseOp, stock.SubOp, function="sub"): ...


class SelectOp(_PointwiseOp, stock.SelectOp, function="select"): ...
