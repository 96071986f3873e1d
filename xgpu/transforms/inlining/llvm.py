"""Inlining `llvm.call`."""

from collections.abc import Mapping, Sequence
from typing import cast

from typing_extensions import override
from xdsl.dialects.builtin import ArrayAttr, CallSiteLoc, FusedLoc, IntegerAttr, StringAttr, i64
from xdsl.ir import Attribute, Block, BlockArgument, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.utils.hints import isa

from xgpu.analysis.aliasing import final_uses, is_parameter
from xgpu.analysis.effects import Effects, effects_of
from xgpu.analysis.functions import is_replaceable, returns_of
from xgpu.analysis.memory_layout import is_sized, layout_at
from xgpu.dialects import llvm
from xgpu.dialects.utils import lookup_symbol, optional_i64
from xgpu.dialects.utils.constants import constant_integer
from xgpu.ir.inlining import Inlinable
from xgpu.transforms.utils.editing import Emitter

from .alias_scopes import inherit_metadata, scope_noalias_parameters
from .splicing import stack_entry

_OWN_FRAME = {"noduplicate", "presplitcoroutine", "returns_twice", "strictfp"}
"""The attributes of LLVM that hold for a function's body, and could not for a part of another."""
_READ_ONLY = (llvm.ModRefInfo.NONE, llvm.ModRefInfo.READ)


def _needs_own_frame(op: Operation) -> bool:
    if isinstance(op, llvm.CallOp):
        return op.tail_call_kind.data is llvm.TailCallKind.MUST_TAIL
    return isinstance(op, llvm.BlockTagOp | llvm.VaStartOp)


class _Call(Inlinable):
    @override
    def allows(self, call: Operation, callee: Operation) -> bool:
        assert isinstance(call, llvm.CallOp)
        if not isinstance(callee, llvm.FuncOp) or call.no_inline or callee.no_inline:
            return False
        marks = {each.data for each in callee.passthrough or () if isinstance(each, StringAttr)}
        parameters = callee.argument_attributes
        return not (
            callee.function_type.is_variadic
            or callee.personality
            or is_replaceable(callee)
            or marks & _OWN_FRAME
            or call.bundles
            or any("llvm.inalloca" in each for each in parameters)
            or not all(is_sized(each.get("llvm.byval", i64)) for each in parameters)
            or any(map(_needs_own_frame, callee.walk()))
        )

    @override
    def jump(self, target: Block, values: Sequence[SSAValue]) -> Operation:
        return llvm.BrOp(target, values)

    @override
    def adapt(self, call: Operation, callee: Operation, body: Region) -> Sequence[SSAValue]:
        assert isinstance(call, llvm.CallOp)
        assert isinstance(callee, llvm.FuncOp)
        passed = zip(call.arguments, callee.argument_attributes, strict=True)
        arguments = [_passed(value, attributes, call, callee) for value, attributes in passed]
        scope_noalias_parameters(call, callee, body)
        inherit_metadata(call, body)
        for parameter, value in zip(cast(Block, body.first_block).args, arguments, strict=True):
            parameter.replace_all_uses_with(value)
        _move_stack(call, body)
        for op in body.walk():
            if isinstance(op, llvm.CallOp) and op.tail_call_kind.data is llvm.TailCallKind.TAIL:
                # `tail` promises not to touch the caller's stack, which is now another's.
                op.tail_call_kind = llvm.TailCallKindAttr(llvm.TailCallKind.NONE)
            elif isinstance(loop := op.properties.get("loop_annotation"), llvm.LoopAnnotationAttr):
                op.properties["loop_annotation"] = _relocated(loop, call)
        return arguments


def _relocated(loop: llvm.LoopAnnotationAttr, call: llvm.CallOp) -> Attribute:
    """`loop`, with its start and end in the scope of the caller."""
    caller = llvm.enclosing_function(call)
    if caller is None or (scope := caller.subprogram) is None:
        return loop
    return loop.new(
        [
            FusedLoc(ArrayAttr([CallSiteLoc(each, call.location)]), scope)
            if isinstance(each, FusedLoc)
            else each
            for each in loop.parameters
        ]
    )


def _number(attribute: Attribute | None) -> int:
    """An alignment, which is 1 if none is stated."""
    return attribute.value.data if isa(attribute, IntegerAttr) else 1


def _passed(
    pointer: SSAValue, attributes: Mapping[str, Attribute], call: Operation, callee: llvm.FuncOp
) -> SSAValue:
    """What the callee gets for an argument: a copy of its memory, if that is `byval`."""
    if (type := attributes.get("llvm.byval")) is None:
        return pointer
    layout, wanted = layout_at(call), _number(attributes.get("llvm.align"))
    natural = layout.alignment(type)
    if _cannot_notice_sharing(callee) and (wanted <= natural or _align(pointer, wanted, layout)):
        return pointer
    owner = pointer.owner
    location = (owner if isinstance(owner, Operation) else cast(BlockArgument, pointer)).location
    entry = Emitter(InsertPoint.at_start(stack_entry(call)), location)
    one = entry(llvm.ConstantOp.integer(1, i64))
    space = cast(llvm.PointerType, pointer.type).address_space
    copy = entry(llvm.AllocaOp(one, type, address_space=space, alignment=max(wanted, natural)))
    emit = Emitter(InsertPoint.before(call), location)
    size = emit(llvm.ConstantOp.integer(layout.store_size(type), i64))
    emit.op(llvm.MemcpyOp(copy, pointer, size))
    return copy


def _cannot_notice_sharing(callee: llvm.FuncOp) -> bool:
    """Whether the callee writes neither its arguments nor memory that they might point to."""
    if (effects := callee.memory_effects) is None or effects.argMem.data not in _READ_ONLY:
        return False
    ops = (op for block in callee.body.blocks for op in block.ops)
    return effects.other.data in _READ_ONLY or all(
        effects_of(op) < Effects.OBSERVABLE for op in ops
    )


def _align(pointer: SSAValue, wanted: int, layout: llvm.DataLayout) -> bool:
    """Whether `pointer` is aligned, or has been made so without realigning the whole stack."""
    match pointer.owner:
        case llvm.AllocaOp() as alloca if (given := _number(alloca.alignment)) < wanted:
            if given <= layout.stack_alignment < wanted:
                return False
            alloca.alignment = optional_i64(wanted)
            return True
        case llvm.AllocaOp():
            return True
        case llvm.AddressOfOp() as address:
            target = lookup_symbol(address, address.global_name)
            return isinstance(target, llvm.GlobalOp) and _number(target.alignment) >= wanted
        case Block() as block if isinstance(function := block.parent_op(), llvm.FuncOp):
            index, parameters = cast(BlockArgument, pointer).index, function.argument_attributes
            return is_parameter(pointer) and _number(parameters[index].get("llvm.align")) >= wanted
        case _:
            return False


def _move_stack(call: Operation, body: Region) -> None:
    """Move allocations of a fixed size to the caller's entry, and free the rest on return."""
    entry, exits = cast(Block, body.first_block), returns_of(body)
    allocations = [op for op in body.walk() if isinstance(op, llvm.AllocaOp)]
    sizes = {
        op: constant_integer(op.arraySize) if op.parent is entry else None for op in allocations
    }
    if growing := next((op for op, size in sizes.items() if size is None), None):
        mark = Emitter(InsertPoint.at_start(entry), call.location)(
            llvm.StackSaveOp(growing.res.type)
        )
        for op in exits:
            Emitter(InsertPoint.before(op), call.location).op(llvm.StackRestoreOp(mark))
    start = InsertPoint.at_start(stack_entry(call))
    for alloca, size in sizes.items():
        if size is None:
            continue
        users = (use.operation for use in final_uses(alloca.res, into_calls=False))
        if size and not any(
            isinstance(op, llvm.LifetimeStartOp | llvm.LifetimeEndOp) for op in users
        ):
            Emitter.before(alloca).op(llvm.LifetimeStartOp(alloca.res))
            for op in exits:
                Emitter(InsertPoint.before(op), alloca.location).op(llvm.LifetimeEndOp(alloca.res))
        count = llvm.ConstantOp.integer(size, alloca.arraySize.type)
        alloca.operands[0] = Emitter(start, alloca.location)(count)
        alloca.detach()
        Rewriter.insert_op(alloca, start)


_Call().attach(llvm.CallOp)
