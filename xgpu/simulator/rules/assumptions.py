"""Checks of what the IR promises. The simulated code itself runs without the promises."""

from collections.abc import Callable, Iterator, Mapping

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.simulator.core.shadow import Mode
from xgpu.simulator.emit import BOOL, I64, Float, Int, Ptr, Value, integer

from .base import Call, expect, rule

_WRAPPING: dict[type[Operation], str] = {llvm.AddOp: "add", llvm.SubOp: "sub", llvm.MulOp: "mul"}
_FLOAT_FLAGS: dict[str, Callable[[Float], Int]] = {"nnan": Float.is_nan, "ninf": Float.is_infinite}
_BUNDLES = (("align", 2), ("dereferenceable", 2), ("nonnull", 1))
CHECKED_ATTRIBUTES = frozenset(("llvm.range", "llvm.align", "llvm.nonnull", "llvm.dereferenceable"))


def flags_of(op: Operation) -> list[str]:
    """The promises that `check_flags` can test."""
    flags: list[str] = []
    if isinstance(op, llvm.OverflowOp):
        flags += [str(flag.name).lower() for flag in op.overflow]
    for name, flag in (("isExact", "exact"), ("isDisjoint", "disjoint"), ("nonNeg", "nneg")):
        flags += [flag] * (name in op.properties)
    if isinstance(fastmath := op.properties.get("fastmathFlags"), llvm.FastmathAttr):
        flags += [flag for flag in _FLOAT_FLAGS if flag in fastmath.data]
    return flags


def check_flags(call: Call) -> None:
    """The arguments are the op's operands, and then its result."""
    for flag in flags_of(call.op):
        broken = f"broken assumption '{flag}' of '{call.op.name}'"
        if flag in _FLOAT_FLAGS:
            what = "a NaN" if flag == "nnan" else "an infinity"
            for value in (each for argument in call.arguments for each in argument.scalars()):
                if isinstance(value, Float):
                    call.require(~_FLOAT_FLAGS[flag](value), f"{broken}: it meets {what}")
            continue
        for *operands, result in zip(*(each.scalars() for each in call.arguments), strict=True):
            integers = [expect(operand, Int) for operand in operands]
            shown = "its operands are {} and {}" if len(integers) == 2 else "its operand is {}"
            call.require(_holds(call.op, flag, integers, result), f"{broken}: {shown}", *integers)


def _holds(op: Operation, flag: str, operands: list[Int], result: Value) -> Int:
    left, right, signed = operands[0], operands[-1], flag == "nsw"
    if flag == "nneg":
        return ~left.is_negative()
    outcome, bits = expect(result, Int), left.type.bits
    if opcode := _WRAPPING.get(type(op)):
        wide = integer(2 * bits)
        exact = left.to(wide, signed=signed).binary(opcode, right.to(wide, signed=signed))
        return exact == outcome.to(wide, signed=signed)
    match op:
        case llvm.TruncOp():
            return outcome.to(left.type, signed=signed) == left
        case llvm.OrOp():
            return (left & right) == 0
        case llvm.SDivOp() | llvm.UDivOp():
            return outcome * right == left
        case _:
            back = ("ashr" if signed else "lshr") if isinstance(op, llvm.ShlOp) else "shl"
            restored = outcome.binary(back, right) == left
            return BOOL.emit(f"select {right < bits}, {restored}, i1 false")


def check_step(call: Call) -> None:
    """For a `getelementptr nuw`. The arguments are its base and its result."""
    base, result = (expect(each, Ptr).address() for each in call.arguments)
    back = (base - result).to(integer(call.argument(0).type.bits))
    message = "broken assumption 'nuw' of 'llvm.getelementptr': it goes back by {} bytes"
    call.require(back.compare("sle", 0), message, back)


def _facts(attributes: Mapping[str, Attribute]) -> Iterator[tuple[str, int]]:
    for name in sorted(CHECKED_ATTRIBUTES.intersection(attributes) - {"llvm.range"}):
        value = attributes[name]
        yield name.removeprefix("llvm."), value.value.data if isa(value, IntegerAttr) else 0


def check_value(call: Call, attributes: Mapping[str, Attribute], what: str) -> None:
    """The only argument is a parameter or a result with these attributes."""
    if isinstance(range := attributes.get("llvm.range"), llvm.ConstantRangeAttr):
        lower, upper = range.bounds
        for value in call.argument(0).scalars():
            number = expect(value, Int)
            message = f"broken assumption 'range': {what} is {{}}, outside [{lower}, {upper})"
            call.require(number - lower <= upper - lower - 1, message, number)
    if isinstance(call.argument(0), Ptr):
        for fact, number in _facts(attributes):
            _check_pointer(call, 0, fact, I64(number), what)


def _check_pointer(call: Call, index: int, fact: str, number: Int, what: str) -> None:
    address, broken = expect(call.argument(index), Ptr).address(), f"broken assumption '{fact}'"
    number = number.to(address.type)
    if fact == "align":
        excess = address & number - 1
        message = f"{broken}: {what} is misaligned, {{}} bytes past a multiple of {{}}"
        call.require(excess == 0, message, excess, number)
    elif fact == "nonnull":
        call.require(address != 0, f"{broken}: {what} is null")
    elif fact == "dereferenceable":
        call.access(call.pointer(index), number, 1, Mode(0))


@rule("llvm.assume")
def _assume(call: Call) -> None:
    if not call.target.check:
        return
    call.require(call.integer(0), "broken assumption: the condition of 'llvm.intr.assume' is false")
    if not isinstance(op := call.op, llvm.AssumeOp):
        return
    index = 1
    for tag, size in zip(op.op_bundle_tags or (), op.op_bundle_sizes.get_values(), strict=True):
        if (tag.data, size) in _BUNDLES and index in call.pointers:
            number = call.integer(index + 1) if size == 2 else I64(0)
            _check_pointer(call, index, tag.data, number, "the pointer")
        index += size
