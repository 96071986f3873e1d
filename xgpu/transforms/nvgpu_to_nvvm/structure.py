"""Converts the types that the scf ops carry, so that no cast is left on an accumulator."""

from xdsl.ir import Operation

from xgpu.dialects.core import scf
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, Replacement, RuleSet

RULES = RuleSet[[]]()

_CARRIERS = (scf.ForOp, scf.IfOp, scf.WhileOp)


@RULES.on(*_CARRIERS)
def convert_carried_types(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    carried = [*op.result_types, *(op.operand_types if isinstance(op, scf.WhileOp) else ())]
    try:
        if rewriter.types.convert_all(carried) == carried:
            return None
    except Error:  # The type is for a later pass.
        return None
    operands = rewriter.lowered_all(op.operands)
    regions = [op.detach_region(region) for region in list(op.regions)]
    new = op.create(
        operands=operands,
        result_types=rewriter.types.convert_all(op.result_types),
        properties=dict(op.properties),
        attributes=dict(op.attributes),
        regions=regions,
    )
    rewriter.insert(new)
    for block in (block for region in regions for block in region.blocks):
        end = rewriter.lowered_block(block).last_op
        assert end is not None
        end.operands = rewriter.lowered_all(end.operands)
    return new
