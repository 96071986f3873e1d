"""Finding the function around an op, and making stack slots at its start."""

from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.analysis.functions import is_function
from xgpu.dialects import llvm
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, stack_allocate
from xgpu.transforms.conversion.control_flow import inserting_at


def function_around(op: Operation) -> Operation:
    around = op.parent_op()
    while around is not None and not is_function(around):
        around = around.parent_op()
    if around is None:
        raise Error.at(op, f"'{op.name}' must be in a function")
    return around


def stack_slot(
    rewriter: ConversionRewriter, op: Operation, type: Attribute, one: llvm.ConstantOp
) -> SSAValue:
    """Room for `one` value, made once for each call even if `op` is in a loop."""
    entry = function_around(op).regions[0].first_block
    assert entry is not None
    point = rewriter.insertion_point if op.parent is entry else InsertPoint.at_start(entry)
    with inserting_at(rewriter, point):
        return stack_allocate(rewriter, type, rewriter.emit(one))
