"""Constants, arithmetic, casts, and the parts of vectors and aggregates."""

from xdsl.dialects.builtin import VectorType, i32
from xdsl.ir import Operation

from xgpu.backend.llvm_ir.builder import Builder, fastmath_flags, spell_fastmath
from xgpu.backend.llvm_ir.constants import render
from xgpu.backend.llvm_ir.properties import integers
from xgpu.backend.llvm_ir.values import Value, words
from xgpu.backend.mappings import UNIT_FLAGS
from xgpu.dialects import llvm

from .initializers import LEAF_CONSTANTS, leaf_constant
from .memory import attach_dereferenceable
from .registry import EXTENSION

_OVERFLOW_FLAGS = ("", "nsw", "nuw", "nuw nsw")


def _opcode(op: Operation) -> str:
    """The instruction that is named like `op`, with its flags."""
    opcode = op.name.removeprefix("llvm.")
    if isinstance(op, llvm.OverflowOp):
        return words(opcode, _OVERFLOW_FLAGS[op.overflow_flags.value.data & 3])
    if isinstance(op, llvm.FastmathOp):
        return words(opcode, op.fastmath_flags.data and spell_fastmath(op.fastmath_flags))
    return words(opcode, *map(UNIT_FLAGS.get, op.properties))


@EXTENSION.op(*LEAF_CONSTANTS)
def _constant(op: Operation, builder: Builder) -> Value:
    type, module = op.results[0].type, builder.module
    return builder.constant(type, render(leaf_constant(op, module), type, module.types))


@EXTENSION.op(llvm.IntegerArithmeticOp, llvm.FloatArithmeticOp)
def _binary(op: Operation, builder: Builder) -> Value:
    lhs, rhs = map(builder.value, op.operands)
    return builder.emit(f"{_opcode(op)} {lhs}, {rhs.text}", lhs.type)


@EXTENSION.op(llvm.ICmpOp, llvm.FCmpOp)
def _compare(op: llvm.ICmpOp | llvm.FCmpOp, builder: Builder) -> Value:
    enum = llvm.ICmpPredicate if isinstance(op, llvm.ICmpOp) else llvm.FCmpPredicate
    predicate = enum.of(op.predicate).lstrip("_")
    lhs, rhs = map(builder.value, op.operands)
    return builder.emit(f"{_opcode(op)} {predicate} {lhs}, {rhs.text}", op.res.type)


@EXTENSION.op(llvm.FNegOp, llvm.FreezeOp, llvm.ExtractElementOp, llvm.InsertElementOp)
def _plain(op: Operation, builder: Builder) -> Value:
    return builder.emit(f"{_opcode(op)} {_operands(op, builder)}", op.results[0].type)


@EXTENSION.op(llvm.SelectOp)
def _select(op: llvm.SelectOp, builder: Builder) -> Value:
    flags = fastmath_flags(op, op.res.type)
    return builder.emit(words("select", flags, _operands(op, builder)), op.res.type)


@EXTENSION.op(llvm.CastOp)
def _cast(op: llvm.CastOp, builder: Builder) -> Value:
    result = builder.cast(_opcode(op), op.operands[0], op.results[0].type)
    attach_dereferenceable(op, builder)
    return result


@EXTENSION.op(llvm.ExtractValueOp, llvm.InsertValueOp)
def _member(op: llvm.ExtractValueOp | llvm.InsertValueOp, builder: Builder) -> Value:
    if not op.indices:
        return builder.value(op.operands[-1])
    path = ", ".join(map(str, op.indices))
    return builder.emit(f"{_opcode(op)} {_operands(op, builder)}, {path}", op.res.type)


@EXTENSION.op(llvm.ShuffleVectorOp)
def _shuffle(op: llvm.ShuffleVectorOp, builder: Builder) -> Value:
    lanes = [str(lane) if lane >= 0 else "poison" for lane in integers(op.mask)]
    mask = render([*lanes], VectorType(i32, [len(lanes)]), builder.module.types)
    mask_type = builder.type(llvm.with_scalar_type(op.res.type, i32))
    return builder.emit(f"shufflevector {_operands(op, builder)}, {mask_type} {mask}", op.res.type)


def _operands(op: Operation, builder: Builder) -> str:
    return ", ".join([str(builder.value(operand)) for operand in op.operands])
