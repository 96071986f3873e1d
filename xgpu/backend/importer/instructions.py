"""Imports the instructions other than calls. Each rule reads what follows its opcode."""

from collections.abc import Callable
from functools import cache

from xdsl.dialects.builtin import UnitAttr, i1
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.backend.llvm_ir.extension import Hooks
from xgpu.dialects import llvm
from xgpu.dialects.utils import CodedEnum, DialectOp
from xgpu.support.errors import Error
from xgpu.support.integers import signed

from .body import Body
from .constants import address, shuffle_mask
from .opcodes import FLAGS, flag_properties, op_class, op_classes
from .operands import NO_WRAP_FLAGS, Constant, Operand
from .tokens import Tokens, unquote

Rule = Callable[[str, Tokens, Body], Operation]
"""Gives the op for an instruction, which it need not have inserted."""

rule = Hooks[str, Rule]()


@cache
def find_rule(opcode: str) -> Rule:
    kind = op_classes().get(opcode, DialectOp)
    if opcode in rule.table:
        return rule.table[opcode]
    if issubclass(kind, llvm.IntegerArithmeticOp | llvm.FloatArithmeticOp):
        return _binary
    if issubclass(kind, llvm.CastOp):
        return _cast
    raise Error(f"cannot import the instruction '{opcode}'")


def _case(enum: type[CodedEnum], keyword: str) -> str:
    """The dialect's spelling, which avoids MLIR's own keywords."""
    for case in enum:
        if case.lstrip("_") == keyword:
            return case
    raise Error(f"cannot import '{keyword}' here")


def _build(
    opcode: str, flags: set[str], operands: list[SSAValue], type: Attribute, **more: Attribute
) -> Operation:
    kind = op_class(opcode)
    properties = flag_properties(kind, flags) | more
    return kind.build(operands=operands, result_types=[type], properties=properties)


def _pair(tokens: Tokens, body: Body) -> list[SSAValue]:
    lhs = body.context.operands.typed(tokens)
    tokens.expect(",")
    return [body.value(lhs), body.value(body.context.operands.read(tokens, lhs.type))]


def _has_more(tokens: Tokens) -> bool:
    """Consume a comma that an operand follows."""
    following = tokens.peek(1)
    is_clause = following.startswith("!") or following in ("align", "addrspace")
    return not is_clause and tokens.accept(",")


def _operands(tokens: Tokens, body: Body) -> list[SSAValue]:
    operands = [body.read(tokens)]
    while not tokens.peek(1).isdigit() and _has_more(tokens):
        operands.append(body.read(tokens))
    return operands


def _binary(opcode: str, tokens: Tokens, body: Body) -> Operation:
    flags, operands = tokens.accept_all(FLAGS), _pair(tokens, body)
    return _build(opcode, flags, operands, operands[0].type)


def _cast(opcode: str, tokens: Tokens, body: Body) -> Operation:
    flags, operand = tokens.accept_all(FLAGS), body.read(tokens)
    tokens.expect("to")
    return _build(opcode, flags, [operand], body.context.types.read(tokens))


@rule("icmp", "fcmp")
def _compare(opcode: str, tokens: Tokens, body: Body) -> Operation:
    enum = llvm.ICmpPredicate if opcode == "icmp" else llvm.FCmpPredicate
    flags, predicate = tokens.accept_all(FLAGS), enum(_case(enum, tokens.next()))
    operands = _pair(tokens, body)
    type = llvm.with_scalar_type(operands[0].type, i1)
    return _build(opcode, flags, operands, type, predicate=predicate.attr())


@rule("fneg", "freeze", "select", "insertelement", "extractelement")
def _plain(opcode: str, tokens: Tokens, body: Body) -> Operation:
    flags, operands = tokens.accept_all(FLAGS), _operands(tokens, body)
    type = operands[opcode == "select"].type
    return _build(
        opcode, flags, operands, llvm.scalar_type(type) if opcode == "extractelement" else type
    )


@rule("extractvalue", "insertvalue")
def _member(_: str, tokens: Tokens, body: Body) -> Operation:
    (container, *inserted), path = _operands(tokens, body), list[int]()
    while _has_more(tokens):
        path.append(tokens.integer())
    if inserted:
        return llvm.InsertValueOp(container, inserted[0], path)
    return llvm.ExtractValueOp(container, path)


@rule("shufflevector")
def _shuffle(_: str, tokens: Tokens, body: Body) -> Operation:
    first, _, second, _ = body.read(tokens), tokens.next(), body.read(tokens), tokens.next()
    mask = body.context.operands.typed_constant(tokens)
    return llvm.ShuffleVectorOp(first, second, shuffle_mask(mask, body.context))


@rule("va_arg")
def _variadic_argument(_: str, tokens: Tokens, body: Body) -> Operation:
    arguments, _ = body.read(tokens), tokens.next()
    return llvm.VaArgOp(arguments, body.context.types.read(tokens))


# Memory


def _alignment(tokens: Tokens) -> int | None:
    return tokens.integer() if tokens.accept_clause("align") else None


def _scope(tokens: Tokens) -> str | None:
    return unquote(tokens.bracketed()[0]) if tokens.accept("syncscope") else None


def _ordering(tokens: Tokens) -> llvm.AtomicOrdering:
    return llvm.AtomicOrdering(tokens.accept_any(tuple(llvm.AtomicOrdering)) or "not_atomic")


@rule("alloca")
def _alloca(_: str, tokens: Tokens, body: Body) -> Operation:
    context, flags = body.context, tokens.accept_all(("inalloca", "swifterror"))
    type, one = context.types.read(tokens), context.operands.number(context.types.integer(32), 1)
    count = body.read(tokens) if _has_more(tokens) else body.value(one)
    alignment = _alignment(tokens)
    space = int(tokens.bracketed()[0]) if tokens.accept_clause("addrspace") else 0
    op = llvm.AllocaOp(count, type, address_space=space, alignment=alignment)
    op.inalloca = UnitAttr() if "inalloca" in flags else None
    return op


@rule("getelementptr")
def _address(_: str, tokens: Tokens, body: Body) -> Operation:
    flags, type = tokens.accept_all(NO_WRAP_FLAGS), body.context.types.read(tokens)
    operands: list[Operand] = []
    while _has_more(tokens):
        operands.append(body.context.operands.typed(tokens))
    constants = [each if isinstance(each, Constant) else None for each in operands]
    return address(list(map(body.value, operands)), constants, type, flags)


@rule("load")
def _load(_: str, tokens: Tokens, body: Body) -> Operation:
    is_volatile = "volatile" in tokens.accept_all(("atomic", "volatile"))
    type, _, pointer = body.context.types.read(tokens), tokens.next(), body.read(tokens)
    return llvm.LoadOp(
        pointer,
        type,
        volatile=is_volatile,
        syncscope=_scope(tokens),
        ordering=_ordering(tokens),
        alignment=_alignment(tokens),
    )


@rule("store")
def _store(_: str, tokens: Tokens, body: Body) -> Operation:
    is_volatile = "volatile" in tokens.accept_all(("atomic", "volatile"))
    value, pointer = _operands(tokens, body)
    return llvm.StoreOp(
        value,
        pointer,
        volatile=is_volatile,
        syncscope=_scope(tokens),
        ordering=_ordering(tokens),
        alignment=_alignment(tokens),
    )


@rule("atomicrmw")
def _update(_: str, tokens: Tokens, body: Body) -> Operation:
    is_volatile, kind = tokens.accept("volatile"), _case(llvm.AtomicBinOp, tokens.next())
    (pointer, value), scope = _operands(tokens, body), _scope(tokens)
    return llvm.AtomicRMWOp(
        pointer,
        value,
        llvm.AtomicBinOp(kind),
        _ordering(tokens),
        syncscope=scope,
        alignment=_alignment(tokens),
        volatile=is_volatile,
    )


@rule("cmpxchg")
def _exchange(_: str, tokens: Tokens, body: Body) -> Operation:
    flags = tokens.accept_all(("weak", "volatile"))
    (pointer, expected, value), scope = _operands(tokens, body), _scope(tokens)
    return llvm.AtomicCmpXchgOp(
        pointer,
        expected,
        value,
        _ordering(tokens),
        _ordering(tokens),
        syncscope=scope,
        alignment=_alignment(tokens),
        weak="weak" in flags,
        volatile="volatile" in flags,
    )


@rule("fence")
def _fence(_: str, tokens: Tokens, __: Body) -> Operation:
    scope = _scope(tokens)
    return llvm.FenceOp(_ordering(tokens), syncscope=scope)


# Control flow


def read_label(tokens: Tokens) -> str:
    tokens.expect("label")
    return tokens.next()


@rule("br")
def _branch(_: str, tokens: Tokens, body: Body) -> Operation:
    if tokens.peek() == "label":
        return llvm.BrOp(*body.edge(read_label(tokens)))
    condition, _ = body.context.operands.typed(tokens), tokens.next()
    taken, _, other = body.edge(read_label(tokens)), tokens.next(), body.edge(read_label(tokens))
    return llvm.CondBrOp(body.value(condition), *taken, *other)


@rule("switch")
def _switch(_: str, tokens: Tokens, body: Body) -> Operation:
    value, _, default = body.read(tokens), tokens.next(), body.edge(read_label(tokens))
    if (width := llvm.bit_width(value.type)) > 64:
        raise Error("switching on more than 64 bits is not supported")
    tokens.expect("[")
    cases: list[tuple[int, str]] = []
    while not tokens.accept("]"):
        key, _ = body.context.operands.typed_constant(tokens), tokens.next()
        cases.append((signed(key.bits, width), read_label(tokens)))
    return llvm.SwitchOp(value, *default, [(key, *body.edge(label)) for key, label in cases])


@rule("indirectbr")
def _indirect(_: str, tokens: Tokens, body: Body) -> Operation:
    pointer = body.read(tokens)
    tokens.expect(",", "[")
    return llvm.IndirectBrOp(pointer, tokens.until("]", lambda: body.edge(read_label(tokens))))


@rule("ret")
def _return(_: str, tokens: Tokens, body: Body) -> Operation:
    return llvm.ReturnOp(None if tokens.accept("void") else body.read(tokens))


@rule("unreachable")
def _unreachable(*_: object) -> Operation:
    return llvm.UnreachableOp()


@rule("resume")
def _resume(_: str, tokens: Tokens, body: Body) -> Operation:
    return llvm.ResumeOp(body.read(tokens))


@rule("landingpad")
def _landing_pad(_: str, tokens: Tokens, body: Body) -> Operation:
    type, is_cleanup = body.context.types.read(tokens), tokens.accept("cleanup")
    clauses = [
        body.read(tokens) for _ in iter(lambda: tokens.accept_any(("catch", "filter")), None)
    ]
    return llvm.LandingpadOp(clauses, type, cleanup=is_cleanup)
