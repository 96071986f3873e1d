"""The translation of terminators."""

from xdsl.ir import Block

from xgpu.backend.llvm_ir.builder import Builder
from xgpu.backend.llvm_ir.constants import integer_literal
from xgpu.backend.llvm_ir.properties import integers
from xgpu.backend.llvm_ir.types import integer_width
from xgpu.dialects import llvm
from xgpu.dialects.utils import BranchOp

from .registry import EXTENSION


def successor_labels(op: BranchOp, builder: Builder) -> list[str]:
    labels, seen = list[str](), set[Block]()
    for index, block in enumerate(op.successors):
        labels.append(builder.successor(op, index, is_repeat=block in seen))
        seen.add(block)
    return labels


def annotate_branch(op: BranchOp, builder: Builder) -> None:
    module, metadata = builder.module, builder.metadata
    if weights := [f"i32 {weight}" for weight in integers(op.properties.get("branch_weights"))]:
        builder.attach("prof", metadata.node(metadata.string("branch_weights"), *weights))
    if (loop := op.properties.get("loop_annotation")) is not None:
        builder.attach("llvm.loop", module.annotations.of_loop(loop, module.debug.stated_location))


@EXTENSION.op(llvm.BrOp, llvm.CondBrOp)
def _branch(op: llvm.BrOp | llvm.CondBrOp, builder: Builder) -> None:
    condition = [str(builder.value(op.condition))] if isinstance(op, llvm.CondBrOp) else []
    builder.emit(f"br {', '.join(condition + successor_labels(op, builder))}")
    annotate_branch(op, builder)


@EXTENSION.op(llvm.SwitchOp)
def _switch(op: llvm.SwitchOp, builder: Builder) -> None:
    value = builder.value(op.value)
    width = integer_width(value.type) or 0
    default, *labels = successor_labels(op, builder)
    cases = "".join(
        f"    {value.type_text} {integer_literal(key, width)}, {label}\n"
        for (key, _, _), label in zip(op.cases, labels, strict=True)
    )
    builder.emit(f"switch {value}, {default} [\n{cases}  ]")
    annotate_branch(op, builder)


@EXTENSION.op(llvm.IndirectBrOp)
def _indirect(op: llvm.IndirectBrOp, builder: Builder) -> None:
    labels = ", ".join(successor_labels(op, builder))
    builder.emit(f"indirectbr {builder.value(op.addr)}, [{labels}]")


@EXTENSION.op(llvm.ReturnOp)
def _return(op: llvm.ReturnOp, builder: Builder) -> None:
    builder.emit(f"ret {'void' if op.arg is None else builder.value(op.arg)}")


@EXTENSION.op(llvm.UnreachableOp)
def _unreachable(_: llvm.UnreachableOp, builder: Builder) -> None:
    builder.emit("unreachable")


@EXTENSION.op(llvm.BlockTagOp)
def _tag(op: llvm.BlockTagOp, builder: Builder) -> None:
    function = op.parent_op()
    assert op.parent is not None
    assert function is not None
    builder.name_block(op.parent, builder.module.tag_labels(function)[op.tag])
