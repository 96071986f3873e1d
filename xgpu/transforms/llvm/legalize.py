"""Rewrites what the llvm dialect allows, but LLVM IR does not."""

from dataclasses import dataclass
from typing import ClassVar, cast

from xdsl.dialects.builtin import ArrayAttr, IntAttr
from xdsl.ir import Attribute, Block, Operation, Region
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.transforms.base import Pass, ops_within
from xgpu.transforms.utils.editing import Emitter


@dataclass(frozen=True)
class LegalizeForExportPass(Pass):
    """
    Gives each further edge from one block to another a block of its own, as a `phi` tells edges
    apart by their source, and merges successive fragments in debug expressions.
    """

    name: ClassVar[str] = "llvm-legalize-for-export"

    def run(self, root: Operation) -> None:
        for function in ops_within(root, llvm.FuncOp):
            for end in [block.last_op for block in function.body.blocks]:
                _separate_edges(cast(Operation, end), function.body)
        for op in root.walk():
            op.properties.update({name: _merged(each) for name, each in op.properties.items()})


def _separate_edges(branch: Operation, region: Region) -> None:
    seen = set[Block]()
    for index, target in enumerate(list(branch.successors)):
        if target in seen and target.args:
            region.add_block(detour := Block())
            for argument in target.args:
                detour.insert_arg(argument.type, argument.index, argument.location)
            Emitter.at_end(detour, branch.location).op(llvm.BrOp(target, detour.args))
            branch.successors[index] = detour
        seen.add(target)


def _merged(attribute: Attribute) -> Attribute:
    if isinstance(attribute, llvm.DIExpressionAttr):
        return attribute.new([ArrayAttr(_merge_fragments(attribute))])
    if isinstance(attribute, llvm.DIGlobalVariableExpressionAttr):
        return attribute.new([attribute.var, _merged(attribute.expr)])
    return ArrayAttr(map(_merged, attribute)) if isa(attribute, ArrayAttr) else attribute


def _fragment(step: llvm.DIExpressionElemAttr) -> list[int] | None:
    """The offset and the size, if `step` is a fragment."""
    numbers = [each.data for each in step.arguments if isinstance(each, IntAttr)]
    return numbers if step.opcode.data == "DW_OP_LLVM_fragment" and len(numbers) == 2 else None


def _merge_fragments(expression: llvm.DIExpressionAttr) -> list[llvm.DIExpressionElemAttr]:
    steps: list[llvm.DIExpressionElemAttr] = []
    for step in expression.operations:
        if steps and (inner := _fragment(steps[-1])) and (outer := _fragment(step)):
            arguments = ArrayAttr([IntAttr(inner[0] + outer[0]), IntAttr(inner[1])])
            steps[-1] = step.new([step.opcode, arguments])
        else:
            steps.append(step)
    return steps
