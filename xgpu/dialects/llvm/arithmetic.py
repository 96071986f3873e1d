"""Integer and floating-point arithmetic, comparisons and selection."""

from collections.abc import Iterable
from typing import ClassVar, Self

from xdsl.dialects.builtin import I32, IntegerAttr, UnitAttr, i1, i32
from xdsl.irdl import (
    IRDLOperation,
    VarConstraint,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.irdl.declarative_assembly_format import (
    AttributeVariable,
    CustomDirective,
    ParsingState,
    PrintingState,
    irdl_custom_directive,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Commutative, NoMemoryEffect, Pure
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.utils import (
    CodedEnum,
    CodeOf,
    DialectOp,
    Satisfies,
    parse_enum,
    print_types,
    unit_if,
    with_scalar_type,
)
from xgpu.dialects.utils.constants import integer_attr
from xgpu.ir import Forwards

from .attributes import FastmathAttr, OverflowAttr
from .constraints import ANY_TYPE, BOOL_LIKE, FLOAT_LIKE, INTEGER_LIKE, POINTER_LIKE
from .enums import FCmpPredicate, ICmpPredicate, Overflow
from .syntax import Properties, Value, parse_attributes, print_attributes, type_of

Fastmath = FastmathAttr | Iterable[str]
"""Fast-math flags, as the attribute or as its keywords."""

_NO_FASTMATH = FastmathAttr()


def fastmath_attr(flags: Fastmath) -> FastmathAttr:
    return flags if isinstance(flags, FastmathAttr) else FastmathAttr(flags)


class FastmathOp(DialectOp):
    """An op that takes fast-math flags."""

    fastmath_flags = prop_def(FastmathAttr, _NO_FASTMATH, prop_name="fastmathFlags")


@irdl_custom_directive
class OverflowFlags(CustomDirective):
    """`overflow<nsw, nuw>`, or nothing."""

    flags: AttributeVariable

    def parse(self, parser: Parser, state: ParsingState) -> None:
        if parser.parse_optional_keyword("overflow"):
            self.flags.set(state, IntegerAttr(OverflowAttr.parse_parameter(parser).value, i32))

    def print(self, printer: Printer, state: PrintingState, op: IRDLOperation) -> None:
        if isa(flags := self.flags.get(op), IntegerAttr) and flags.value.data:
            printer.print_string(" overflow")
            OverflowAttr(Overflow(flags.value.data & 3)).print_parameter(printer)


class OverflowOp(DialectOp):
    """An op that can promise not to wrap."""

    overflow_flags = prop_def(IntegerAttr[I32], IntegerAttr(0, i32), prop_name="overflowFlags")

    custom_directives = (OverflowFlags,)

    def __post_init__(self) -> None:
        # MLIR also reads the flags as `#llvm.overflow<nsw>`, which is how it used to print them.
        if isinstance(flags := self.properties.get("overflowFlags"), OverflowAttr):
            self.properties["overflowFlags"] = IntegerAttr(flags.data.value, i32)
        super().__post_init__()

    @property
    def overflow(self) -> Overflow:
        return Overflow(self.overflow_flags.value.data & 3)


class IntegerArithmeticOp(DialectOp):
    """Combines two integers, or two vectors of them lane by lane."""

    T: ClassVar = VarConstraint("T", INTEGER_LIKE)

    lhs = operand_def(T)
    rhs = operand_def(T)
    res = result_def(T)

    assembly_format = "$lhs `,` $rhs attr-dict `:` type($res)"

    def __init__(self, lhs: Value, rhs: Value) -> None:
        self._initialize(lhs, rhs, {})

    def _initialize(self, lhs: Value, rhs: Value, properties: Properties) -> None:
        self.init_flat([lhs, rhs], [type_of(lhs)], properties)


class OverflowArithmeticOp(IntegerArithmeticOp, OverflowOp):
    """Integer arithmetic that wraps, or gives poison where it promised not to."""

    traits = traits_def(Pure())
    assembly_format = "$lhs `,` $rhs custom<OverflowFlags>($overflowFlags) attr-dict `:` type($res)"

    def __init__(self, lhs: Value, rhs: Value, *, overflow: Overflow = Overflow.NONE) -> None:
        self._initialize(lhs, rhs, {"overflowFlags": integer_attr(overflow.value, i32)})


class ExactArithmeticOp(IntegerArithmeticOp):
    """A division or right shift, which can promise to leave no remainder."""

    is_exact = opt_prop_def(UnitAttr, prop_name="isExact")

    assembly_format = "(`exact` $isExact^)? $lhs `,` $rhs attr-dict `:` type($res)"

    def __init__(self, lhs: Value, rhs: Value, *, exact: bool = False) -> None:
        self._initialize(lhs, rhs, {"isExact": unit_if(exact)})


class AddOp(OverflowArithmeticOp, op="llvm.add"):
    traits = traits_def(Commutative())


class SubOp(OverflowArithmeticOp, op="llvm.sub"): ...


class MulOp(OverflowArithmeticOp, op="llvm.mul"):
    traits = traits_def(Commutative())


class ShlOp(OverflowArithmeticOp, op="llvm.shl"): ...


class LShrOp(ExactArithmeticOp, op="llvm.lshr"):
    traits = traits_def(Pure())


class AShrOp(ExactArithmeticOp, op="llvm.ashr"):
    traits = traits_def(Pure())


# Division by zero is undefined, so these four must not be speculated.
class SDivOp(ExactArithmeticOp, op="llvm.sdiv"):
    traits = traits_def(NoMemoryEffect())


class UDivOp(ExactArithmeticOp, op="llvm.udiv"):
    traits = traits_def(NoMemoryEffect())


class SRemOp(IntegerArithmeticOp, op="llvm.srem"):
    traits = traits_def(NoMemoryEffect())


class URemOp(IntegerArithmeticOp, op="llvm.urem"):
    traits = traits_def(NoMemoryEffect())


class AndOp(IntegerArithmeticOp, op="llvm.and"):
    traits = traits_def(Pure())


class XOrOp(IntegerArithmeticOp, op="llvm.xor"):
    traits = traits_def(Pure())


class OrOp(IntegerArithmeticOp, op="llvm.or"):
    """Bitwise or. `disjoint` promises that no bit is set in both operands."""

    is_disjoint = opt_prop_def(UnitAttr, prop_name="isDisjoint")

    traits = traits_def(Pure())
    assembly_format = "(`disjoint` $isDisjoint^)? $lhs `,` $rhs attr-dict `:` type($res)"

    def __init__(self, lhs: Value, rhs: Value, *, disjoint: bool = False) -> None:
        self._initialize(lhs, rhs, {"isDisjoint": unit_if(disjoint)})


class FloatArithmeticOp(FastmathOp):
    """Combines two floats, or two vectors of them lane by lane."""

    T: ClassVar = VarConstraint("T", FLOAT_LIKE)

    lhs = operand_def(T)
    rhs = operand_def(T)
    res = result_def(T)

    traits = traits_def(Pure())
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($res)"

    def __init__(self, lhs: Value, rhs: Value, *, fastmath: Fastmath = _NO_FASTMATH) -> None:
        properties = {"fastmathFlags": fastmath_attr(fastmath)}
        self.init_flat([lhs, rhs], [type_of(lhs)], properties)


class FAddOp(FloatArithmeticOp, op="llvm.fadd"): ...


class FSubOp(FloatArithmeticOp, op="llvm.fsub"): ...


class FMulOp(FloatArithmeticOp, op="llvm.fmul"): ...


class FDivOp(FloatArithmeticOp, op="llvm.fdiv"): ...


class FRemOp(FloatArithmeticOp, op="llvm.frem"): ...


class FNegOp(FastmathOp, op="llvm.fneg"):
    """Flips the sign bit."""

    T: ClassVar = VarConstraint("T", FLOAT_LIKE)

    operand = operand_def(T)
    res = result_def(T)

    traits = traits_def(Pure())
    assembly_format = "$operand attr-dict `:` type($res)"

    def __init__(self, operand: Value, *, fastmath: Fastmath = _NO_FASTMATH) -> None:
        properties = {"fastmathFlags": fastmath_attr(fastmath)}
        super().__init__(operands=[operand], result_types=[type_of(operand)], properties=properties)


class ComparisonOp(DialectOp):
    """Compares two scalars, or two vectors lane by lane."""

    PREDICATES: ClassVar[type[CodedEnum]]

    res = result_def(BOOL_LIKE)

    traits = traits_def(Pure())

    def _initialize(self, lhs: Value, rhs: Value, predicate: str, properties: Properties) -> None:
        super().__init__(
            operands=[lhs, rhs],
            result_types=[with_scalar_type(type_of(lhs), i1)],
            properties={"predicate": self.PREDICATES(predicate).attr(), **properties},
        )

    def verify_(self) -> None:
        if self.res.type != (expected := with_scalar_type(self.operands[0].type, i1)):
            raise VerifyException(f"must return {expected}, not {self.res.type}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties: Properties = {"predicate": parse_enum(parser, cls.PREDICATES).attr()}
        lhs = parser.parse_unresolved_operand()
        parser.parse_punctuation(",")
        rhs = parser.parse_unresolved_operand()
        attributes = parse_attributes(parser, cls, properties)
        parser.parse_punctuation(":")
        type = parser.parse_type()
        return cls.build(
            operands=[parser.resolve_operand(operand, type) for operand in (lhs, rhs)],
            result_types=[with_scalar_type(type, i1)],
            properties=properties,
            attributes=attributes,
        )

    def print(self, printer: Printer) -> None:
        printer.print_string(f' "{self.PREDICATES.of(self.properties["predicate"])}" ')
        printer.print_list(self.operands, printer.print_ssa_value)
        print_attributes(printer, self, ["predicate"])
        print_types(printer, self.operands[0])


_COMPARABLE = Satisfies(
    "a signless integer, an LLVM pointer or a 1-D vector of them",
    lambda type: INTEGER_LIKE.holds(type) or POINTER_LIKE.holds(type),
)


class ICmpOp(ComparisonOp, op="llvm.icmp"):
    PREDICATES = ICmpPredicate
    T: ClassVar = VarConstraint("T", _COMPARABLE)

    lhs = operand_def(T)
    rhs = operand_def(T)
    predicate = prop_def(CodeOf(ICmpPredicate))

    def __init__(self, lhs: Value, rhs: Value, predicate: ICmpPredicate | str) -> None:
        self._initialize(lhs, rhs, predicate, {})


class FCmpOp(ComparisonOp, FastmathOp, op="llvm.fcmp"):
    PREDICATES = FCmpPredicate
    T: ClassVar = VarConstraint("T", FLOAT_LIKE)

    lhs = operand_def(T)
    rhs = operand_def(T)
    predicate = prop_def(CodeOf(FCmpPredicate))

    def __init__(
        self,
        lhs: Value,
        rhs: Value,
        predicate: FCmpPredicate | str,
        *,
        fastmath: Fastmath = _NO_FASTMATH,
    ) -> None:
        self._initialize(lhs, rhs, predicate, {"fastmathFlags": fastmath_attr(fastmath)})


class SelectOp(FastmathOp, op="llvm.select"):
    """Picks one of two values; lane by lane if the condition is a vector."""

    T: ClassVar = VarConstraint("T", ANY_TYPE)

    condition = operand_def(BOOL_LIKE)
    trueValue = operand_def(T)
    falseValue = operand_def(T)
    res = result_def(T)

    traits = traits_def(
        Pure(), Forwards(lambda op: [(op.trueValue, op.res), (op.falseValue, op.res)])
    )
    assembly_format = (
        "$condition `,` $trueValue `,` $falseValue attr-dict `:` type($condition) `,` type($res)"
    )

    def __init__(
        self,
        condition: Value,
        if_true: Value,
        if_false: Value,
        *,
        fastmath: Fastmath = _NO_FASTMATH,
    ) -> None:
        super().__init__(
            operands=[condition, if_true, if_false],
            result_types=[type_of(if_true)],
            properties={"fastmathFlags": fastmath_attr(fastmath)},
        )


class FreezeOp(DialectOp, op="llvm.freeze"):
    """Turns poison or undef into some fixed value."""

    T: ClassVar = VarConstraint("T", ANY_TYPE)

    val = operand_def(T)
    res = result_def(T)

    traits = traits_def(Pure())
    assembly_format = "$val attr-dict `:` type($val)"

    def __init__(self, value: Value) -> None:
        super().__init__(operands=[value], result_types=[type_of(value)])
