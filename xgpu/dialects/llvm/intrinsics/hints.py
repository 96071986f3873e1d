"""Hints to the optimiser, annotations and traps."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseArrayBase,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    f64,
    i1,
    i8,
    i32,
)
from xdsl.irdl import (
    AnyAttr,
    VarConstraint,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure

from xgpu.dialects.llvm.calls import HasBundlesOp
from xgpu.dialects.llvm.constraints import ANY_TYPE, INTEGER
from xgpu.dialects.llvm.syntax import Properties, Value, parse_bundles, print_bundles, type_of
from xgpu.dialects.llvm.types import PointerType
from xgpu.dialects.utils import IntrinsicCall
from xgpu.ir import SideEffect

from .base import I8_ATTR, LLVMIntrinsicOp


class AssumeOp(HasBundlesOp, LLVMIntrinsicOp, op="llvm.intr.assume"):
    """Promises that `cond` holds, and with it what the operand bundles say."""

    cond = operand_def(i1)
    op_bundle_operands = var_operand_def(ANY_TYPE)
    traits = traits_def(SideEffect())

    def __init__(self, cond: Value, *, bundles: Mapping[str, Sequence[Value]] = {}) -> None:
        """An example of `bundles` is `{"align": [pointer, bytes]}`."""
        self._build(
            [cond, [operand for operands in bundles.values() for operand in operands]],
            op_bundle_sizes=DenseArrayBase.from_list(i32, list(map(len, bundles.values()))),
            op_bundle_tags=ArrayAttr(map(StringAttr, bundles)) if bundles else None,
        )

    def intrinsic_call(self) -> IntrinsicCall:
        return IntrinsicCall(self.intrinsic_name(), [self.cond])

    @classmethod
    def parse(cls, parser: Parser) -> "AssumeOp":
        name, properties = parser.parse_unresolved_operand(), Properties()
        operands = parse_bundles(parser, properties)
        parser.parse_punctuation(":")
        cond = parser.resolve_operand(name, parser.parse_type())
        attributes = parser.parse_optional_attr_dict()
        return cls.build(operands=[cond, operands], properties=properties, attributes=attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_ssa_value(self.cond)
        print_bundles(printer, self.bundles)
        printer.print_string(" : i1")
        printer.print_op_attributes(self.attributes)


class ExpectOp(LLVMIntrinsicOp, op="llvm.intr.expect"):
    """`val`, which is probably `expected`."""

    T: ClassVar = VarConstraint("T", INTEGER)

    val = operand_def(T)
    expected = operand_def(T)
    res = result_def(T)
    traits = traits_def(Pure())
    assembly_format = "$val `,` $expected attr-dict `:` type($val)"
    OVERLOADS = ("val",)

    def __init__(self, val: Value, expected: Value) -> None:
        self._build([val, expected], type_of(val))


class ExpectWithProbabilityOp(LLVMIntrinsicOp, op="llvm.intr.expect.with.probability"):
    """`val`, which is `expected` with the probability `prob`."""

    T: ClassVar = VarConstraint("T", INTEGER)

    val = operand_def(T)
    expected = operand_def(T)
    prob = prop_def(FloatAttr.constr(f64))
    res = result_def(T)
    traits = traits_def(Pure())
    assembly_format = "$val `,` $expected `,` $prob attr-dict `:` type($val)"
    IMMEDIATES = ("prob",)
    OVERLOADS = ("val",)

    def __init__(self, val: Value, expected: Value, *, prob: float) -> None:
        self._build([val, expected], type_of(val), prob=FloatAttr(prob, f64))


class IsConstantOp(LLVMIntrinsicOp, op="llvm.intr.is.constant"):
    """Whether the optimiser found `val` to be a constant."""

    val = operand_def(ANY_TYPE)
    res = result_def(i1)
    traits = traits_def(Pure())
    OVERLOADS = ("val",)

    def __init__(self, val: Value) -> None:
        self._build([val], i1)


class SSACopyOp(LLVMIntrinsicOp, op="llvm.intr.ssa.copy"):
    """The operand under a new name."""

    T: ClassVar = VarConstraint("T", AnyAttr())

    operand = operand_def(T)
    res = result_def(T)
    traits = traits_def(Pure())
    assembly_format = "$operand attr-dict `:` type($operand)"
    OVERLOADS = ("operand",)

    def __init__(self, operand: Value) -> None:
        self._build([operand], type_of(operand))


class VarAnnotationOp(LLVMIntrinsicOp, op="llvm.intr.var.annotation"):
    """Attaches a string to a local variable."""

    val = operand_def(PointerType)
    annotation = operand_def(PointerType)
    fileName = operand_def(PointerType)
    line = operand_def(i32)
    attr = operand_def(PointerType)
    OVERLOADS = ("val", "annotation")
    SAME_TYPE = (("annotation", "fileName", "attr"),)

    def __init__(
        self, val: Value, annotation: Value, file_name: Value, line: Value, attr: Value
    ) -> None:
        self._build([val, annotation, file_name, line, attr])


class PtrAnnotationOp(LLVMIntrinsicOp, op="llvm.intr.ptr.annotation"):
    """`ptr`, with a string attached."""

    ptr = operand_def(PointerType)
    annotation = operand_def(PointerType)
    fileName = operand_def(PointerType)
    line = operand_def(i32)
    attr = operand_def(PointerType)
    res = result_def(PointerType)
    OVERLOADS = ("res", "fileName")
    SAME_TYPE = (("ptr", "res"), ("annotation", "fileName", "attr"))

    def __init__(
        self, ptr: Value, annotation: Value, file_name: Value, line: Value, attr: Value
    ) -> None:
        self._build([ptr, annotation, file_name, line, attr], type_of(ptr))


class AnnotationOp(LLVMIntrinsicOp, op="llvm.intr.annotation"):
    """`integer`, with a string attached."""

    integer = operand_def(INTEGER)
    annotation = operand_def(PointerType)
    fileName = operand_def(PointerType)
    line = operand_def(i32)
    res = result_def(INTEGER)
    OVERLOADS = ("res", "fileName")
    SAME_TYPE = (("integer", "res"), ("annotation", "fileName"))

    def __init__(self, integer: Value, annotation: Value, file_name: Value, line: Value) -> None:
        self._build([integer, annotation, file_name, line], type_of(integer))


class _TrapOp(LLVMIntrinsicOp):
    """Stops the program, or hands it to a debugger."""

    assembly_format = "attr-dict"

    def __init__(self) -> None:
        self._build([])


class TrapOp(_TrapOp, op="llvm.intr.trap"): ...


class DebugTrapOp(_TrapOp, op="llvm.intr.debugtrap"): ...


class UBSanTrapOp(LLVMIntrinsicOp, op="llvm.intr.ubsantrap"):
    """A trap whose instruction tells which check failed."""

    failure_kind = prop_def(I8_ATTR, prop_name="failureKind")
    IMMEDIATES = ("failure_kind",)

    def __init__(self, *, failure_kind: int) -> None:
        self._build([], failureKind=IntegerAttr(failure_kind, i8))

    @classmethod
    def parse(cls, parser: Parser) -> "UBSanTrapOp":
        properties = parser.parse_optional_properties_dict()
        return cls.create(properties=properties, attributes=parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        with printer.in_angle_brackets():
            printer.print_attr_dict(self.properties)
        printer.print_op_attributes(self.attributes)
