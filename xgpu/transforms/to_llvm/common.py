"""The base pass and the helpers that the lowerings of the core dialects share."""

from abc import ABC
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

from xdsl.dialects.builtin import AnyFloat, FunctionType, IntegerType, VectorType, i64
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import IRDLOperation
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.core import arith, func
from xgpu.dialects.core.elementwise import element_of, with_element
from xgpu.support.errors import Error, warn
from xgpu.transforms.canonicalize import fold
from xgpu.transforms.conversion import (
    ConversionPass,
    ConversionRewriter,
    Replacement,
    RuleSet,
    TypeConverter,
    convert,
)
from xgpu.transforms.conversion.driver import Patterns
from xgpu.transforms.utils.editing import splat_attribute

_OpT = TypeVar("_OpT", bound=Operation)


@dataclass(frozen=True)
class ToLLVMPass(ConversionPass, ABC):
    index_bitwidth: int = 0
    """The width of `index`; 0 takes it from the data layout."""

    def lower(self, root: Operation, *rules: RuleSet[[]], bare_pointers: bool = False) -> None:
        types = TypeConverter(root, index_bitwidth=self.index_bitwidth, bare_pointers=bare_pointers)
        convert_partly(root, self.patterns, rules, types)


def convert_partly(
    root: Operation, patterns: Patterns, rules: Sequence[RuleSet[[]]], types: TypeConverter
) -> None:
    """Run `convert`, but leave the ops with types that only a later pass may know."""
    warned = set[str]()

    def has_known_types(op: Operation) -> bool:
        try:
            types.convert_all(_types_in(op))
        except Error as error:
            if error.message not in warned:
                warned.add(error.message)
                warn(op, f"'{op.name}' stays as it is: {error.message}")
            return False
        return True

    convert(root, [*patterns, *(each.where(has_known_types) for each in rules)], types)


def _types_in(op: Operation) -> Sequence[Attribute]:
    # A function, its returns and its address are lowered together or not at all.
    match op, op.parent_op():
        case (func.FuncOp() as function, _) | (func.ReturnOp(), func.FuncOp() as function):
            signature = function.function_type
        case func.ConstantOp(), _:
            signature = cast(FunctionType, op.result_types[0])
        case _:
            return *op.operand_types, *op.result_types
    return *signature.inputs, *signature.outputs


def inherit_attributes(new: _OpT, old: Operation) -> _OpT:
    """Give `new` the discardable attributes of `old`, which may be properties to it."""
    if old.attributes:
        own = new.get_irdl_definition().properties if isinstance(new, IRDLOperation) else ()
        for name, value in old.attributes.items():
            (new.properties if name in own else new.attributes).setdefault(name, value)
    return new


def lower_folded(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    """A rule that goes first: as in MLIR, an op that folds is not lowered at all."""
    if (folded := fold(op)) is None:
        return None
    return [
        rewriter.lowered(each)
        if isinstance(each, SSAValue)
        else rewriter.emit(llvm.ConstantOp(each, type))
        for each, type in zip(folded, rewriter.types.convert_all(op.result_types), strict=True)
    ]


def fastmath_of(op: Operation) -> llvm.FastmathAttr:
    flags = op.properties.get("fastmath")
    return llvm.FastmathAttr(flags.data if isinstance(flags, arith.FastMathFlagsAttr) else ())


def has_storage_only_floats(op: Operation) -> bool:
    """
    Whether floats of 8 bits or fewer occur, which LLVM holds as integers and cannot compute with.
    """
    elements = map(element_of, (*op.operand_types, *op.result_types))
    return any(isinstance(type, AnyFloat) and not llvm.is_compatible(type) for type in elements)


def splat(rewriter: ConversionRewriter, type: Attribute, number: float) -> SSAValue:
    """A constant of a scalar type, or of a 1-D vector type."""
    if isa(type, VectorType[IntegerType]) and type.element_type.bitwidth > 64:
        # A dense attribute cannot hold integers that wide.
        return rewriter.emit(llvm.SExtOp(splat(rewriter, with_element(type, i64), number), type))
    return rewriter.emit(llvm.ConstantOp(splat_attribute(type, number), type))
