"""What the lowerings of the core dialects share."""

from abc import ABC
from dataclasses import dataclass
from typing import TypeVar

from xdsl.dialects.builtin import AnyFloat, IntegerType, VectorType, i64
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import IRDLOperation
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.core import arith
from xgpu.dialects.core.elementwise import element_of, with_element
from xgpu.transforms.conversion import (
    ConversionPass,
    ConversionRewriter,
    RuleSet,
    TypeConverter,
    convert,
)
from xgpu.transforms.editing import splat_attribute

_OpT = TypeVar("_OpT", bound=Operation)


@dataclass(frozen=True)
class ToLLVMPass(ConversionPass, ABC):
    index_bitwidth: int = 0
    """The width of `index`; 0 takes it from the data layout."""

    def lower(self, root: Operation, *rules: RuleSet[[]], bare_pointers: bool = False) -> None:
        types = TypeConverter(root, index_bitwidth=self.index_bitwidth, bare_pointers=bare_pointers)
        convert(root, [*self.patterns, *rules], types)


def inherit_attributes(new: _OpT, old: Operation) -> _OpT:
    """Give `new` the discardable attributes of `old`, which may be properties to it."""
    if old.attributes:
        own = new.get_irdl_definition().properties if isinstance(new, IRDLOperation) else ()
        for name, value in old.attributes.items():
            (new.properties if name in own else new.attributes)[name] = value
    return new


def fastmath_of(op: Operation) -> llvm.FastmathAttr:
    flags = op.properties.get("fastmath")
    return llvm.FastmathAttr(flags.data if isinstance(flags, arith.FastMathFlagsAttr) else ())


def has_storage_only_floats(op: Operation) -> bool:
    """LLVM holds a float of 8 bits or fewer as an integer, and cannot compute with it."""
    elements = map(element_of, (*op.operand_types, *op.result_types))
    return any(isinstance(type, AnyFloat) and not llvm.is_compatible(type) for type in elements)


def splat(rewriter: ConversionRewriter, type: Attribute, number: float) -> SSAValue:
    """A constant of a scalar type, or of a 1-D vector type."""
    if isa(type, VectorType[IntegerType]) and type.element_type.bitwidth > 64:
        # A dense attribute cannot hold integers that wide.
        return rewriter.emit(llvm.SExtOp(splat(rewriter, with_element(type, i64), number), type))
    return rewriter.emit(llvm.ConstantOp(splat_attribute(type, number), type))
