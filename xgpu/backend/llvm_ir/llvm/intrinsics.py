"""The intrinsics whose calls need attributes, metadata or further instructions."""

from xdsl.dialects.builtin import i1

from xgpu.backend.llvm_ir.builder import Builder
from xgpu.backend.llvm_ir.values import Value
from xgpu.dialects import llvm
from xgpu.support.errors import Error

from .registry import EXTENSION


def _call_aligned(
    op: llvm.MaskedAccessOp | llvm.MatrixAccessOp, builder: Builder, alignment: int, *extra: Value
) -> Value:
    """Call a load or store intrinsic, with `alignment` on its address argument."""
    name, arguments, overloads = op.intrinsic_call()
    return builder.call_intrinsic(
        name,
        [*arguments, *extra],
        next(iter(op.result_types), None),
        overloads,
        op=op,
        argument_attributes=[*([] if op.results else [""]), f"align {alignment}"],
    )


@EXTENSION.op(llvm.MaskedAccessOp)
def _masked(op: llvm.MaskedAccessOp, builder: Builder) -> Value:
    alignment = op.alignment.value.data or 1
    if alignment & (alignment - 1):
        raise Error(f"the alignment must be a power of two, but is {alignment}")
    is_unfilled = len(op.operands) == 2
    pass_through = [builder.constant(op.results[0].type, "poison")] if is_unfilled else []
    return _call_aligned(op, builder, alignment, *pass_through)


@EXTENSION.op(llvm.MatrixAccessOp)
def _matrix(op: llvm.MatrixAccessOp, builder: Builder) -> Value:
    element = llvm.scalar_type((*op.result_types, *op.operand_types)[0])
    layout = builder.module.layout or llvm.DataLayout()
    return _call_aligned(op, builder, layout.alignment(element))


@EXTENSION.op(llvm.ConstrainedOp)
def _constrained(op: llvm.ConstrainedOp, builder: Builder) -> Value:
    name, arguments, overloads = op.intrinsic_call()
    return builder.call_intrinsic(name, arguments, op.res.type, overloads, keywords=["strictfp"])


@EXTENSION.op(llvm.CoroEndOp)
def _end_coroutine(op: llvm.CoroEndOp, builder: Builder) -> Value:
    """End a coroutine, and ask LLVM separately whether it was resumed, which is the result."""
    builder.call_intrinsic(op.intrinsic_name(), op.operands)
    if op.res.first_use is None:
        return builder.constant(op.res.type, "poison")
    return builder.emit(f"xor {builder.call_intrinsic('llvm.coro.is_in_ramp', [], i1)}, true", i1)


@EXTENSION.op(llvm.NoAliasScopeDeclOp)
def _declare_scope(op: llvm.NoAliasScopeDeclOp, builder: Builder) -> None:
    scopes = builder.metadata.node(builder.module.annotations.node(op.scope))
    builder.call_intrinsic(op.intrinsic_name(), [builder.constant(llvm.MetadataType(), scopes)])


@EXTENSION.op(llvm.DbgDeclareOp, llvm.DbgValueOp, llvm.DbgLabelOp)
def _debug_record(
    op: llvm.DbgDeclareOp | llvm.DbgValueOp | llvm.DbgLabelOp, builder: Builder
) -> None:
    debug = builder.module.debug
    location = debug.stated_location(op.location, builder.scope)
    if not location:
        # LLVM has no use for a record without a place in the source.
        return
    if isinstance(op, llvm.DbgLabelOp):
        parts = [debug.nodes.node(op.label)]
    else:
        parts = [
            str(builder.value(op.operands[0])),
            *map(debug.nodes.node, (op.variable, op.expression)),
        ]
    builder.record(f"#dbg_{op.name.rpartition('.')[2]}({', '.join([*parts, location])})")
