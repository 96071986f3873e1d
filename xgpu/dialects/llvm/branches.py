"""Branches."""

from collections.abc import Sequence
from typing import Self, cast

from xdsl.dialects.builtin import (
    I32,
    DenseArrayBase,
    DenseIntElementsAttr,
    DenseIntOrFPElementsAttr,
    IntegerAttr,
    IntegerType,
    VectorType,
    i1,
    i32,
)
from xdsl.ir import Block, SSAValue
from xdsl.irdl import (
    operand_def,
    opt_prop_def,
    prop_def,
    successor_def,
    traits_def,
    var_operand_def,
    var_successor_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsTerminator, Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import (
    SEGMENTED,
    BranchOp,
    DialectOp,
    split_segments,
    verify_segments,
)

from .constraints import ANY_TYPE, INTEGER
from .loops import LoopAnnotationAttr
from .syntax import (
    Value,
    parse_attributes_into,
    parse_destination,
    parse_pointer_type,
    print_attributes,
    print_destination,
    type_of,
)
from .types import PointerType


def _weights(weights: Sequence[int] | None) -> DenseArrayBase[I32] | None:
    return None if weights is None else DenseArrayBase.from_list(i32, weights)


class BrOp(BranchOp, op="llvm.br"):
    """Jumps to `dest`."""

    destOperands = var_operand_def(ANY_TYPE)
    loop_annotation = opt_prop_def(LoopAnnotationAttr)
    dest = successor_def()

    PASSED = ("destOperands",)
    traits = traits_def(Pure())
    assembly_format = "$dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict"

    def __init__(self, dest: Block, operands: Sequence[Value] = ()) -> None:
        super().__init__(operands=[operands], successors=[dest])


class WeightedBranchOp(BranchOp):
    """A branch that can say how likely each successor is."""

    branch_weights = opt_prop_def(DenseArrayBase[I32])

    def verify_(self) -> None:
        count = len(self.branch_weights or ())
        if count not in (0, len(self.successors)):
            raise VerifyException(f"has {count} weights for {len(self.successors)} successors")


class CondBrOp(WeightedBranchOp, op="llvm.cond_br"):
    """Jumps to one of two blocks."""

    condition = operand_def(i1)
    trueDestOperands = var_operand_def(ANY_TYPE)
    falseDestOperands = var_operand_def(ANY_TYPE)
    loop_annotation = opt_prop_def(LoopAnnotationAttr)
    trueDest = successor_def()
    falseDest = successor_def()

    PASSED = ("trueDestOperands", "falseDestOperands")
    traits = traits_def(Pure())
    irdl_options = SEGMENTED
    assembly_format = (
        "$condition (`weights` `(` $branch_weights^ `)`)? `,` "
        "$trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,` "
        "$falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)? attr-dict"
    )

    def __init__(
        self,
        condition: Value,
        true_dest: Block,
        true_operands: Sequence[Value],
        false_dest: Block,
        false_operands: Sequence[Value],
        *,
        weights: Sequence[int] | None = None,
    ) -> None:
        super().__init__(
            operands=[condition, true_operands, false_operands],
            successors=[true_dest, false_dest],
            properties={"branch_weights": _weights(weights)},
        )


class SwitchOp(WeightedBranchOp, op="llvm.switch"):
    """Jumps to the block of the case that equals `value`, or else to the default."""

    value = operand_def(INTEGER)
    defaultOperands = var_operand_def()
    caseOperands = var_operand_def()
    case_values = opt_prop_def(DenseIntElementsAttr)
    case_operand_segments = prop_def(DenseArrayBase[I32])
    defaultDestination = successor_def()
    caseDestinations = var_successor_def()

    PASSED = ("defaultOperands",)
    CASES = "caseOperands", "case_operand_segments"
    traits = traits_def(Pure())
    irdl_options = SEGMENTED

    def __init__(
        self,
        value: Value,
        default: Block,
        default_operands: Sequence[Value],
        cases: Sequence[tuple[int, Block, Sequence[Value]]],
        *,
        weights: Sequence[int] | None = None,
    ) -> None:
        type = cast(IntegerType, type_of(value))
        keys = [IntegerAttr(key, type, truncate_bits=True).value.data for key, _, _ in cases]
        sizes = [len(operands) for _, _, operands in cases]
        vector = VectorType(type, [len(keys)])
        super().__init__(
            operands=[value, default_operands, [each for _, _, group in cases for each in group]],
            successors=[default, [block for _, block, _ in cases]],
            properties={
                "case_values": DenseIntOrFPElementsAttr.from_list(vector, keys) if keys else None,
                "case_operand_segments": DenseArrayBase.from_list(i32, sizes),
                "branch_weights": _weights(weights),
            },
        )

    @property
    def cases(self) -> list[tuple[int, Block, Sequence[SSAValue]]]:
        keys = () if self.case_values is None else self.case_values.get_values()
        groups = split_segments(self.caseOperands, self.case_operand_segments.get_values())
        return list(zip(keys, self.caseDestinations, groups, strict=True))

    def verify_(self) -> None:
        super().verify_()
        count = len(self.caseDestinations)
        verify_segments(
            "case_operand_segments", self.case_operand_segments, self.caseOperands, count
        )
        if (0 if self.case_values is None else len(self.case_values)) != count:
            raise VerifyException(f"needs a case value for each of its {count} cases")
        if self.case_values is not None and self.case_values.get_element_type() != self.value.type:
            raise VerifyException(f"needs case values of type {self.value.type}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def parse_case() -> tuple[int, Block, Sequence[SSAValue]]:
            key = parser.parse_integer()
            parser.parse_punctuation(":")
            return key, *parse_destination(parser)

        name = parser.parse_unresolved_operand()
        parser.parse_punctuation(":")
        value = parser.resolve_operand(name, parser.parse_type())
        if not INTEGER.holds(value.type):
            parser.raise_error(f"cannot switch on {value.type}", name.span)
        if cast(IntegerType, value.type).bitwidth > 64:
            parser.raise_error("switching on more than 64 bits is not supported", name.span)
        parser.parse_punctuation(",")
        default = parse_destination(parser)
        op = cls(
            value, *default, parser.parse_comma_separated_list(parser.Delimiter.SQUARE, parse_case)
        )
        parse_attributes_into(parser, op)
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_ssa_value(self.value)
        printer.print_string(f" : {self.value.type}, ")
        print_destination(printer, self.defaultDestination, self.defaultOperands)
        printer.print_string(" [")
        with printer.indented():
            for index, (key, block, operands) in enumerate(self.cases):
                printer.print_string(f"{',' if index else ''}\n{key}: ")
                print_destination(printer, block, operands)
        printer.print_string("\n]")
        print_attributes(printer, self, ["case_values", "case_operand_segments"])


class IndirectBrOp(BranchOp, op="llvm.indirectbr"):
    """Jumps to the block at `addr`, which must be one of the successors."""

    addr = operand_def(PointerType)
    succOperands = var_operand_def()
    indbr_operand_segments = prop_def(DenseArrayBase[I32])
    destinations = var_successor_def()

    CASES = "succOperands", "indbr_operand_segments"
    traits = traits_def(Pure())

    def __init__(self, address: Value, targets: Sequence[tuple[Block, Sequence[Value]]]) -> None:
        sizes = [len(operands) for _, operands in targets]
        super().__init__(
            operands=[address, [each for _, operands in targets for each in operands]],
            successors=[[block for block, _ in targets]],
            properties={"indbr_operand_segments": DenseArrayBase.from_list(i32, sizes)},
        )

    def verify_(self) -> None:
        sizes, count = self.indbr_operand_segments, len(self.successors)
        verify_segments("indbr_operand_segments", sizes, self.succOperands, count)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name = parser.parse_unresolved_operand()
        parser.parse_punctuation(":")
        address = parser.resolve_operand(name, parse_pointer_type(parser))
        parser.parse_punctuation(",")
        targets = parser.parse_comma_separated_list(
            parser.Delimiter.SQUARE, lambda: parse_destination(parser)
        )
        op = cls(address, targets)
        parse_attributes_into(parser, op)
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_ssa_value(self.addr)
        printer.print_string(f" : {self.addr.type}, [")
        for index, block in enumerate(self.successors):
            printer.print_string(",\n" if index else "\n")
            print_destination(printer, block, self.successor_operands(index))
        printer.print_string("\n]" if self.successors else "]")
        print_attributes(printer, self, ["indbr_operand_segments"])


class UnreachableOp(DialectOp, op="llvm.unreachable"):
    """Promises that control never gets here."""

    traits = traits_def(IsTerminator())
    assembly_format = "attr-dict"

    def __init__(self) -> None:
        super().__init__()
