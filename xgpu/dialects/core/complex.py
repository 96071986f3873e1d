"""The complex dialect, with the op that xDSL lacks."""

from typing import ClassVar

from xdsl.dialects import complex as stock
from xdsl.dialects.builtin import SignlessIntegerConstraint
from xdsl.ir import Dialect, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    VarConstraint,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure

from xgpu.dialects.core.arith import FastMathFlagsAttr


@irdl_op_definition
class PowiOp(IRDLOperation):
    """A complex number to the power of a signed integer."""

    name = "complex.powi"

    T: ClassVar = VarConstraint("T", stock.ComplexTypeConstr)
    lhs = operand_def(T)
    rhs = operand_def(SignlessIntegerConstraint)
    result = result_def(T)
    fastmath = opt_prop_def(FastMathFlagsAttr)

    traits = traits_def(Pure())

    assembly_format = (
        "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result) `,` type($rhs)"
    )

    def __init__(self, lhs: SSAValue, rhs: SSAValue) -> None:
        super().__init__(operands=[lhs, rhs], result_types=[lhs.type])


DIALECT = Dialect(
    "complex",
    [*stock.Complex.operations, PowiOp],
    list(stock.Complex.attributes),
    [stock.ComplexConstantMaterializationInterface()],
)
