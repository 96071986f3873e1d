"""Calls, inline assembly and exceptions."""

from collections.abc import Iterable, Iterator
from itertools import islice

from xdsl.dialects.builtin import DictionaryAttr, UnitAttr
from xdsl.ir import Attribute

from xgpu.backend.llvm_ir.attributes import calling_convention, effect_keywords
from xgpu.backend.llvm_ir.builder import Builder, fastmath_flags
from xgpu.backend.llvm_ir.properties import elements, integer, is_array, string
from xgpu.backend.llvm_ir.values import Value, identifier, quote, words
from xgpu.backend.mappings import CONVERGENT_ASSEMBLY, METADATA_ARGUMENTS
from xgpu.dialects import llvm

from .branches import annotate_branch, successor_labels
from .registry import EXTENSION

_FIXED_ARGUMENTS = {
    "llvm.experimental.deoptimize": 0,
    "llvm.experimental.gc.statepoint": 5,
    "llvm.experimental.guard": 1,
    "llvm.experimental.patchpoint": 4,
    "llvm.experimental.stackmap": 2,
    "llvm.fake.use": 0,
    "llvm.icall.branch.funnel": 0,
    "llvm.localescape": 0,
}
"""The count of fixed arguments of each variadic intrinsic, whose calls state the whole type."""


def _tail(kind: llvm.TailCallKindAttr) -> str:
    return "" if kind.data is llvm.TailCallKind.NONE else kind.data


def _result_type(op: llvm.BundledOp | llvm.InlineAsmOp) -> Attribute | None:
    type = next(iter(op.result_types), None)
    return None if isinstance(type, llvm.VoidType) else type


def _function_call(op: llvm.FunctionCallOp, builder: Builder, keywords: Iterable[str] = ()) -> str:
    if op.callee is None:
        pointer = builder.value(op.callee_operands[0])
        assert isinstance(pointer.type, llvm.PointerType)
        callee, space = pointer.text, pointer.type.address_space
    else:
        callee, space = identifier("@", string(op.callee)), 0
    arguments = [builder.value(argument) for argument in op.arguments]
    type = op.var_callee_type or _result_type(op)
    text = builder.call_text(op, callee, arguments, type, keywords=keywords, address_space=space)
    return words(calling_convention(op.cconv), text)


@EXTENSION.op(llvm.CallOp)
def _call(op: llvm.CallOp, builder: Builder) -> Value:
    type = _result_type(op)
    call = _function_call(op, builder, effect_keywords(op.properties))
    result = builder.emit(
        words(_tail(op.tail_call_kind), "call", fastmath_flags(op, type), call), type
    )
    builder.annotate(op)
    return result


def _intrinsic_arguments(op: llvm.CallIntrinsicOp, builder: Builder) -> Iterator[Value]:
    operands, metadata = map(builder.value, op.args), builder.metadata
    for entry in elements(op.attributes.get(METADATA_ARGUMENTS)):
        if isinstance(entry, UnitAttr):
            yield from islice(operands, 1)
        elif is_array(entry):
            node = metadata.node(*(metadata.string(string(each)) for each in elements(entry)))
            yield builder.constant(llvm.MetadataType(), node)
        else:
            yield builder.constant(llvm.MetadataType(), metadata.string(string(entry)))
    yield from operands


@EXTENSION.op(llvm.CallIntrinsicOp)
def _call_intrinsic(op: llvm.CallIntrinsicOp, builder: Builder) -> Value:
    """Call an intrinsic undeclared, so LLVM picks the overload and refuses an unknown name."""
    name, result_type = op.intrin.data, _result_type(op)
    arguments = list(_intrinsic_arguments(op, builder))
    type = result_type
    for prefix, count in _FIXED_ARGUMENTS.items():
        if name.startswith(prefix):
            type = llvm.FunctionType([each.type for each in arguments[:count]], result_type, True)
    call = builder.call_text(op, identifier("@", name), arguments, type)
    return builder.emit(words("call", fastmath_flags(op, result_type), call), result_type)


@EXTENSION.op(llvm.InlineAsmOp)
def _inline_asm(op: llvm.InlineAsmOp, builder: Builder) -> Value:
    callee = words(
        "asm",
        op.has_side_effects and "sideeffect",
        op.is_align_stack and "alignstack",
        integer(op.asm_dialect) == llvm.AsmDialect.INTEL.code and "inteldialect",
        f"{quote(op.asm_string.data)}, {quote(op.constraints.data)}",
    )
    attributes: list[str] = []
    for given in op.operand_attrs or ():
        element = given.data.get("elementtype") if isinstance(given, DictionaryAttr) else None
        attributes.append("" if element is None else f"elementtype({builder.type(element)})")
    if not op.results and attributes[:1] == [""]:
        # Without a result, MLIR takes the first entry for the result's all the same.
        del attributes[0]
    arguments, type = [builder.value(operand) for operand in op.operands], _result_type(op)
    keywords = ["convergent"] if CONVERGENT_ASSEMBLY in op.attributes else []
    call = builder.call_text(
        None, callee, arguments, type, argument_attributes=attributes, keywords=keywords
    )
    return builder.emit(words(_tail(op.tail_call_kind), "call", call), type)


@EXTENSION.op(llvm.InvokeOp)
def _invoke(op: llvm.InvokeOp, builder: Builder) -> Value:
    normal, unwind = successor_labels(op, builder)
    text = f"invoke {_function_call(op, builder)}\n          to {normal} unwind {unwind}"
    result = builder.emit(text, _result_type(op))
    annotate_branch(op, builder)
    return result


@EXTENSION.op(llvm.LandingpadOp)
def _landing_pad(op: llvm.LandingpadOp, builder: Builder) -> Value:
    lines = [f"landingpad {builder.type(op.res.type)}", *(["cleanup"] if op.cleanup else [])]
    for clause in map(builder.value, op.clauses):
        lines.append(f"{'filter' if isinstance(clause.type, llvm.ArrayType) else 'catch'} {clause}")
    return builder.emit("\n          ".join(lines), op.res.type)


@EXTENSION.op(llvm.ResumeOp)
def _resume(op: llvm.ResumeOp, builder: Builder) -> None:
    builder.emit(f"resume {builder.value(op.value)}")


@EXTENSION.op(llvm.VaArgOp)
def _variadic_argument(op: llvm.VaArgOp, builder: Builder) -> Value:
    return builder.emit(f"va_arg {builder.value(op.arg)}, {builder.type(op.res.type)}", op.res.type)
