"""Imports calls, inline assembly and invokes."""

from collections.abc import Iterable

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, StringAttr, SymbolRefAttr, UnitAttr
from xdsl.ir import Attribute, Block, Operation, SSAValue

from xgpu.backend.mappings import CONVERGENT_ASSEMBLY, METADATA_ARGUMENTS
from xgpu.dialects import llvm
from xgpu.dialects.utils import unit_if
from xgpu.support.errors import Error

from .attributes import Keywords, effect_properties
from .body import Body
from .call_site import Argument, Assembly, CallSite, MetadataArgument, read_call
from .instructions import read_label, rule
from .intrinsics import intrinsic_op
from .metadata import Malformed, as_items, as_string
from .opcodes import flag_properties
from .operands import Local
from .tokens import Tokens, name_of


def _values(arguments: Iterable[Argument], body: Body) -> list[SSAValue]:
    values: list[SSAValue] = []
    for argument in arguments:
        if isinstance(argument, MetadataArgument):
            raise Error("cannot import a call that takes metadata, as the dialect has no op for it")
        values.append(body.value(argument))
    return values


def _bundled(call: CallSite, body: Body) -> list[SSAValue]:
    return [body.value(operand) for _, operands in call.bundles for operand in operands]


@rule("call", "tail", "musttail", "notail")
def _call(opcode: str, tokens: Tokens, body: Body) -> Operation:
    tail = llvm.TailCallKindAttr(llvm.TailCallKind(opcode if tokens.accept("call") else "none"))
    call, context = read_call(tokens, body.context), body.context
    if isinstance(call.callee, Assembly):
        return _assembly(call, call.callee, tail, body)
    if call.symbol.startswith(("@llvm.", '@"llvm.')):
        return intrinsic_op(call, body) or _unregistered_intrinsic(call, body)
    operands, properties = _callee_and_arguments(call, body)
    callee = context.callees.get(call.symbol) if "callee" in properties else None
    inherited: Keywords = callee.keywords if callee and context.options.like_mlir else {}
    effects = effect_properties(call.keywords, inherited)
    effects.pop("optimize_none", None)
    return llvm.CallOp.build(
        operands=[operands, _bundled(call, body)],
        result_types=[call.type.outputs],
        properties=properties
        | effects
        | flag_properties(llvm.CallOp, call.flags)
        | {"TailCallKind": tail},
    )


def _callee_and_arguments(
    call: CallSite, body: Body
) -> tuple[list[SSAValue], dict[str, Attribute | None]]:
    """The operands and the properties that `llvm.call` and `llvm.invoke` share."""
    context = body.context
    properties = call.parameter_properties() | {"CConv": call.convention}
    if call.type.is_variadic:
        properties["var_callee_type"] = call.type
    if isinstance(call.callee, Assembly):
        raise Error("cannot import an invoke of inline assembly")
    if (callee := context.callees.get(call.symbol)) is None:
        return _values([call.callee, *call.arguments], body), properties
    name, arguments = context.symbol_name(call.symbol), _values(call.arguments, body)
    if callee.type is call.type:
        return arguments, properties | {"callee": SymbolRefAttr(name)}
    context.warn(f"'{name}' is called as {call.type}, but it is {callee.type}")
    return [body.emit(llvm.AddressOfOp(name)).res, *arguments], properties


def _metadata_entry(argument: Argument) -> Attribute:
    if not isinstance(argument, MetadataArgument):
        return UnitAttr()
    if isinstance(argument.item, str):
        return StringAttr(argument.item)
    try:
        return ArrayAttr(StringAttr(as_string(each)) for each in as_items(argument.item))
    except Malformed:
        raise Error("cannot import a call that takes metadata other than strings") from None


def _unregistered_intrinsic(call: CallSite, body: Body) -> Operation:
    properties = call.parameter_properties() | flag_properties(llvm.CallIntrinsicOp, call.flags)
    properties["intrin"] = StringAttr(name_of(call.symbol))
    arguments, attributes = call.arguments, dict[str, Attribute]()
    operands = [each for each in arguments if not isinstance(each, MetadataArgument)]
    if len(operands) < len(arguments) and not body.context.options.like_mlir:
        attributes[METADATA_ARGUMENTS] = ArrayAttr(map(_metadata_entry, arguments))
        arguments = operands
    return llvm.CallIntrinsicOp.build(
        attributes=attributes,
        operands=[_values(arguments, body), _bundled(call, body)],
        result_types=[call.type.outputs],
        properties=properties,
    )


def _assembly(
    call: CallSite, assembly: Assembly, tail: llvm.TailCallKindAttr, body: Body
) -> Operation:
    like_mlir = body.context.options.like_mlir
    dialect = llvm.AsmDialect.INTEL if "inteldialect" in assembly.flags else llvm.AsmDialect.ATT
    op = llvm.InlineAsmOp.build(
        operands=[_values(call.arguments, body)],
        result_types=[call.type.output if like_mlir else call.type.outputs],  # MLIR's may be void
        properties={
            "asm_string": StringAttr(assembly.text),
            "constraints": StringAttr(assembly.constraints),
            "has_side_effects": unit_if("sideeffect" in assembly.flags),
            "is_align_stack": unit_if("alignstack" in assembly.flags),
            "asm_dialect": dialect.attr(),
            "tail_call_kind": tail,
        },
    )
    types = [each.get("llvm.elementtype") for each in call.argument_attributes]
    if any(types):
        # Without a result, the first entry is taken for the result's all the same.
        entries = [DictionaryAttr({"elementtype": each} if each else {}) for each in types]
        op.operand_attrs = ArrayAttr[Attribute]([DictionaryAttr({})] * (not op.results) + entries)
    if "convergent" in call.keywords and not like_mlir:
        op.attributes[CONVERGENT_ASSEMBLY] = UnitAttr()
    return op


@rule("invoke")
def _invoke(_: str, tokens: Tokens, body: Body) -> Operation:
    call = read_call(tokens, body.context)
    if call.symbol.startswith("@llvm."):
        raise Error("cannot import an invoke of an intrinsic")
    operands, properties = _callee_and_arguments(call, body)
    _, normal, _, unwind = tokens.next(), read_label(tokens), tokens.next(), read_label(tokens)
    landing_pad, unwound = body.edge(unwind)
    passed = body.incoming(normal)
    # An op cannot pass its own result on, so such an edge goes through a block of its own.
    is_own = [isinstance(each, Local) and each.name not in body.values for each in passed]
    target, values = (Block(), []) if any(is_own) else body.edge(normal)
    op = llvm.InvokeOp.build(
        operands=[operands, values, unwound, _bundled(call, body)],
        result_types=[call.type.outputs],
        successors=[target, landing_pad],
        properties=properties,
    )
    if any(is_own):
        values = [
            op.results[0] if own else body.value(v) for own, v in zip(is_own, passed, strict=True)
        ]
        target.add_op(branch := llvm.BrOp(body.blocks[normal], values))
        body.emitted.append(branch)
        region = body.blocks[normal].parent
        assert region is not None
        region.insert_block_before(target, body.blocks[normal])
    return op
