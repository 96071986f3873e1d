"""A user's dialect, passes and rules, as the tests import, load and install them."""

from dataclasses import dataclass

from xdsl.dialects import arith, memref, scf
from xdsl.dialects.builtin import IndexType, IntegerAttr, MemRefType, i32
from xdsl.ir import Block, Dialect, ParametrizedAttribute, Region, TypeAttribute
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    result_def,
)
from xdsl.rewriter import Rewriter

import xgpu

ONE = 2


@irdl_attr_definition
class NumberType(ParametrizedAttribute, TypeAttribute):
    """A count of halves."""

    name = "half.number"


@irdl_attr_definition
class RowType(ParametrizedAttribute, TypeAttribute):
    name = "half.row"


@irdl_op_definition
class OfOp(IRDLOperation):
    name = "half.of"
    whole = operand_def(i32)
    result = result_def(NumberType)
    assembly_format = "$whole attr-dict"


@irdl_op_definition
class AddOp(IRDLOperation):
    name = "half.add"
    lhs = operand_def(NumberType)
    rhs = operand_def(NumberType)
    result = result_def(NumberType)
    assembly_format = "$lhs `,` $rhs attr-dict"


@irdl_op_definition
class TwiceOp(IRDLOperation):
    """Has no rule: a pass lowers it."""

    name = "half.twice"
    value = operand_def(NumberType)
    result = result_def(NumberType)
    assembly_format = "$value attr-dict"


@irdl_op_definition
class FillOp(IRDLOperation):
    name = "half.fill"
    row = operand_def(RowType)
    value = operand_def(NumberType)
    assembly_format = "$row `,` $value attr-dict"


HALF = Dialect("half", [OfOp, AddOp, TwiceOp, FillOp], [NumberType, RowType])

RULES = xgpu.RuleSet()
RULES.on_type(NumberType)(lambda _: i32)
RULES.on(AddOp)(lambda op, rewriter: arith.AddiOp(*rewriter.lowered_all(op.operands)))


@RULES.on_type(RowType)
def row_type(row):
    return MemRefType(NumberType(), [4])


@RULES.on(OfOp)
def lower_of(op, rewriter):
    return arith.MuliOp(op.whole, rewriter.emit(arith.ConstantOp(IntegerAttr(ONE, i32))))


@RULES.on(FillOp)
def lower_fill(op, rewriter):
    row = rewriter.cast(op.row, row_type(op.row.type))
    bounds = [rewriter.emit(arith.ConstantOp(IntegerAttr(n, IndexType()))) for n in (0, 4, 1)]
    body = Block(arg_types=[IndexType()])
    body.add_ops([memref.StoreOp.get(op.value, row, body.args), scf.YieldOp()])
    return scf.ForOp(*bounds, [], Region(body))


@dataclass(frozen=True)
class ExpandTwice(xgpu.Pass):
    name = "half-expand-twice"

    def run(self, root):
        for op in [op for op in root.walk() if isinstance(op, TwiceOp)]:
            Rewriter.replace_op(op, AddOp(operands=[op.value] * 2, result_types=[NumberType()]))
