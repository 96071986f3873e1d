"""Finds flags and attributes that are false. The simulated code itself runs without them."""

from collections.abc import Callable, Mapping
from functools import partial

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, IntegerAttr
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.traits import Pure
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.simulator.core.events import Mode
from xgpu.simulator.core.observing import Observer
from xgpu.simulator.emit.values import BOOL, I64, Float, Int, Ptr, Value, integer
from xgpu.simulator.rewrite.accesses import AccessOp, is_wide
from xgpu.simulator.rewrite.copier import Copier
from xgpu.simulator.rewrite.events import FunctionEntered, OpExecuted, OpReached
from xgpu.simulator.rules.base import Call, expect

OBSERVER = Observer()
_WRAPPING: dict[type[Operation], str] = {llvm.AddOp: "add", llvm.SubOp: "sub", llvm.MulOp: "mul"}
_FLOAT_FLAGS: dict[str, Callable[[Float], Int]] = {"nnan": Float.is_nan, "ninf": Float.is_infinite}
_BUNDLES = (("align", 2), ("dereferenceable", 2), ("nonnull", 1))


@OBSERVER.on(FunctionEntered)
def _check_parameters(event: FunctionEntered) -> None:
    copier, function = event
    described = zip(function.body.blocks[0].args, function.argument_attributes, strict=True)
    for index, (parameter, attributes) in enumerate(described):
        _check_attributes(copier, function, parameter, attributes, f"parameter {index}")


@OBSERVER.on(OpReached)
def _check_operands(event: OpReached) -> None:
    copier, op = event
    if copier.output.target.is_speculative and not _can_be_speculated(op):
        _check_sources(copier, op)
    operands = op.arguments if isinstance(op, llvm.CallOp) else op.operands
    described = zip(operands, _dictionaries(op, "arg_attrs"), strict=False)
    for index, (operand, attributes) in enumerate(described):
        _check_attributes(copier, op, operand, attributes, f"argument {index}")
    if isinstance(op, llvm.ReturnOp) and isinstance(function := op.parent_op(), llvm.FuncOp):
        for operand in op.operands:
            _check_attributes(copier, op, operand, function.result_attributes, "the result")


@OBSERVER.on(OpExecuted)
def _check_results(event: OpExecuted) -> None:
    copier, op = event
    if not (copier.output.target.is_speculative and _can_be_speculated(op)):
        _check_promised_results(copier, op)
    if isinstance(op, llvm.AssumeOp):
        copier.native(op, partial(_check_bundles, op=op), op.operands)
    # A step is checked after its access, whose own report is better if it is out of bounds.
    for step in (operand.owner for operand in op.operands if isinstance(op, AccessOp)):
        if not isinstance(step, llvm.GEPOp) or is_wide(copier, step):
            continue
        if llvm.GEPNoWrap.NUW in step.no_wrap and llvm.as_vector(step.res.type) is None:
            copier.native(step, _check_step, [step.base, step.res])


def _can_be_speculated(op: Operation) -> bool:
    return op.has_trait(Pure) and bool(op.results)


def _check_sources(copier: Copier, user: Operation) -> None:
    """
    Checks the ops that the operands of `user` are certain to come from. A false promise only makes
    a value poison, which is harmless while a `select`, a branch or a mask can still discard it.
    """
    if isinstance(user, AccessOp):
        used = [user.addr if isinstance(user, llvm.LoadOp | llvm.StoreOp) else user.operands[0]]
        used += [user.value] if isinstance(user, llvm.StoreOp) else []
    else:
        used = list(user.operands[:1]) if len(user.successors) > 1 else []
    sources: list[Operation] = []
    while used:
        op = used.pop().owner
        if isinstance(op, Operation) and _can_be_speculated(op) and op not in copier.checked:
            copier.checked.add(op)
            sources.append(op)
            is_scalar = all(llvm.as_vector(type) is None for type in op.operand_types)
            if isinstance(op, llvm.SelectOp):
                used.append(op.operands[0])
            elif is_scalar and not isinstance(op, llvm.FreezeOp | llvm.InsertValueOp):
                used += op.operands
    for op in reversed(sources):
        _check_promised_results(copier, op)


def _check_promised_results(copier: Copier, op: Operation) -> None:
    if _flags_of(op):
        copier.native(op, _check_flags, [*op.operands, *op.results])
    promised = {k: v for each in _dictionaries(op, "res_attrs") for k, v in each.items()}
    if (range := op.properties.get("range")) is not None:
        promised["llvm.range"] = range
    for result in op.results:
        _check_attributes(copier, op, result, promised, f"the result of '{op.name}'")


def _dictionaries(op: Operation, name: str) -> list[Mapping[str, Attribute]]:
    given = op.properties.get(name)
    return [each.data for each in given] if isa(given, ArrayAttr[DictionaryAttr]) else []


def _flags_of(op: Operation) -> list[str]:
    flags: list[str] = []
    if isinstance(op, llvm.OverflowOp):
        flags += [str(flag.name).lower() for flag in op.overflow]
    for name, flag in (("isExact", "exact"), ("isDisjoint", "disjoint"), ("nonNeg", "nneg")):
        flags += [flag] * (name in op.properties)
    if isinstance(fastmath := op.properties.get("fastmathFlags"), llvm.FastmathAttr):
        flags += [flag for flag in _FLOAT_FLAGS if flag in fastmath.data]
    return flags


def _check_flags(call: Call) -> None:
    """Checks an op's flags. The call's arguments are the op's operands, and then its result."""
    for flag in _flags_of(call.op):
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


def _check_step(call: Call) -> None:
    """Checks a `getelementptr nuw`. The call's arguments are its base and its result."""
    base, result = (expect(each, Ptr).address() for each in call.arguments)
    back = (base - result).to(integer(call.argument(0).type.bits))
    message = "broken assumption 'nuw' of 'llvm.getelementptr': it goes back by {} bytes"
    call.require(back.compare("sle", 0), message, back)


def _check_attributes(
    copier: Copier, op: Operation, value: SSAValue, attributes: Mapping[str, Attribute], what: str
) -> None:
    """Checks the `attributes` of `value`, which is a parameter, argument or result of `op`."""

    def check(call: Call) -> None:
        if isinstance(range := attributes.get("llvm.range"), llvm.ConstantRangeAttr):
            lower, upper = range.bounds
            message = f"broken assumption 'range': {what} is {{}}, outside [{lower}, {upper})"
            for number in (expect(each, Int) for each in call.argument(0).scalars()):
                call.require(number - lower <= upper - lower - 1, message, number)
        if isinstance(call.argument(0), Ptr):
            for fact in facts:
                stated = attributes[f"llvm.{fact}"]
                number = I64(stated.value.data if isa(stated, IntegerAttr) else 0)
                _check_pointer(call, 0, fact, number, what)

    facts = [fact for fact, _ in _BUNDLES if f"llvm.{fact}" in attributes]
    if facts or "llvm.range" in attributes:
        copier.native(op, check, [value])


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


def _check_bundles(call: Call, op: llvm.AssumeOp) -> None:
    index = 1
    for tag, size in zip(op.op_bundle_tags or (), op.op_bundle_sizes.get_values(), strict=True):
        if (tag.data, size) in _BUNDLES and index in call.pointers:
            number = call.integer(index + 1) if size == 2 else I64(0)
            _check_pointer(call, index, tag.data, number, "the pointer")
        index += size
