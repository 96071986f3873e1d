"""Makes a rule of an `llvm.inline_asm`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple

from xdsl.dialects.builtin import IntegerAttr
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.utils.constants import constant_attribute
from xgpu.simulator.emit.control import Label, when
from xgpu.simulator.emit.values import BOOL, MismatchError, Value
from xgpu.simulator.rules.base import Call, Effect, Rule
from xgpu.simulator.rules.waiting import poll
from xgpu.support.errors import Error
from xgpu.targets import NVIDIA, Chip

from .instruction import Entry, Instruction
from .instructions import find_instruction
from .instructions.warpgroup import PRODUCT
from .registers import Constraint, Registers, read_constraints
from .syntax import (
    Address,
    Local,
    Name,
    Negated,
    Operand,
    Pair,
    Placeholder,
    Register,
    Statement,
    Vector,
    read_amdgcn,
    read_ptx,
)

_ESCAPE = re.compile(r"\$(?:(\d{1,9})|\{(\d{1,9})(?::\w+)?\}|(\$|\{:uid\}))")
_CLOCKS = ("%clock", "%globaltimer")


def rule_for_assembly(op: llvm.InlineAsmOp, chip: Chip) -> Rule:
    constraints = read_constraints(op.constraints.data, len(op.operands))
    read = read_ptx if chip.vendor == NVIDIA else read_amdgcn
    snippet = _Snippet(read(_substituted(op, constraints)), constraints, chip)
    return Rule(snippet.emit, snippet.effect, (), snippet.is_passive, len(snippet.statements))


class RegisterRoles(NamedTuple):
    """What a piece of PTX does with its registers, which are named by index."""

    accumulators: set[int]
    """The results that a `wgmma` has in flight."""
    kept: dict[int, int]
    """The results that nothing mentions, each with the operand that is tied to it."""
    used: list[int]
    """The operands that are mentioned, other than as accumulators."""


def register_roles(op: llvm.InlineAsmOp) -> RegisterRoles:
    constraints = read_constraints(op.constraints.data, len(op.operands))
    held = [int(code) if code.isdecimal() else n for n, (code, _) in enumerate(constraints)]

    def registers(operands: Iterable[Operand | None]) -> set[int]:
        return {held[each.index] for each in _leaves(operands) if isinstance(each, Placeholder)}

    accumulators, mentioned = set[int](), set[int]()
    for statement in read_ptx(_substituted(op, constraints)):
        first = int(statement.name.startswith(PRODUCT))
        accumulators |= registers(statement.operands[:first])
        mentioned |= registers((statement.guard, *statement.operands[first:]))
    inputs = [
        (n, c.operand) for n, c in zip(held, constraints, strict=True) if c.operand is not None
    ]
    results = len(constraints) - len(inputs)
    kept = {n: operand for n, operand in inputs if n < results and n not in mentioned}
    used = [operand for n, operand in inputs if n in mentioned - accumulators]
    return RegisterRoles(accumulators, kept, used)


def _substituted(op: llvm.InlineAsmOp, constraints: Sequence[Constraint]) -> str:
    """The text as LLVM hands it to the assembler, but with `#3` for the register of `$3`."""

    def substitute(escape: re.Match[str]) -> str:
        if escape[3]:
            return "$" if escape[3] == "$" else "0"
        if (index := int(escape[1] or escape[2])) >= len(constraints):
            raise Error(f"the inline assembly uses ${index}, which has no constraint")
        code, operand = constraints[index]
        if operand is not None and code in ("n", "i"):
            known = constant_attribute(op.operands[operand])
            if isa(known, IntegerAttr):
                return str(known.value.data)
        return f"#{index}"

    if re.search(r"#\d", re.sub(r"(//|;;).*", "", op.asm_string.data)):
        raise Error("cannot read this inline assembly, which has a '#' before a number")
    return _ESCAPE.sub(substitute, op.asm_string.data)


def _leaves(operands: Iterable[Operand | None]) -> Iterator[Operand | None]:
    for operand in operands:
        match operand:
            case Vector(elements):
                yield from _leaves(elements)
            case Address(base, _, more):
                yield from _leaves((base, *more))
            case Negated(predicate):
                yield from _leaves((predicate,))
            case Pair(first, second):
                yield from _leaves((first, second))
            case _:
                yield operand


def _target(statement: Statement) -> int:
    """The index of the statement that a `bra` goes to."""
    match statement.operands:
        case (Name(label),) if statement.labels is not None and label in statement.labels:
            return statement.labels[label]
        case _:
            raise Error(f"cannot simulate a '{statement.name}' to no label of its own assembly")


class _Snippet:
    def __init__(
        self, statements: Sequence[Statement], constraints: list[Constraint], chip: Chip
    ) -> None:
        self.statements, self._constraints = statements, constraints
        self._entries = [find_instruction(each.name, chip) for each in statements]
        self._targets = {
            index: _target(each)
            for index, each in enumerate(statements)
            if self._entries[index].opcode == "bra"
        }
        self._effects = [*map(Entry.effect_of, self._entries, statements)]
        self._passive = [
            entry.is_passive
            and not any(isinstance(n, Name) and n.text.startswith(_CLOCKS) for n in each.operands)
            for entry, each in zip(self._entries, statements, strict=True)
        ]
        self._polling = {
            index
            for index, target in self._targets.items()
            if any(Effect.POLLS in each for each in self._effects[target:index])
        }
        """The branches back to a statement that polls."""
        self.effect = Effect.SUSPENDS if self._polling else Effect.NONE
        for each in self._effects:
            self.effect |= each
        self.is_passive = all(self._passive) and not self._polling

    def emit(self, call: Call) -> Value | None:
        used = _leaves(each for s in self.statements for each in (s.guard, *s.operands))
        locals = [each for each in dict.fromkeys(used) if isinstance(each, Local)]
        registers = Registers(call, self._constraints, locals)
        labels = {target: Label() for target in self._targets.values()}
        touched: list[tuple[set[Register], set[Register]]] = []
        for index, (statement, entry) in enumerate(
            zip(self.statements, self._entries, strict=True)
        ):
            if index in labels:
                labels[index].place()
            touched.append((reads := set[Register](), writes := set[Register]()))
            registers.reads, registers.writes = reads, writes
            own = replace(call, position=call.position + index, instruction=statement.name)
            instruction, guard = Instruction(statement, entry, own, registers), statement.guard
            try:
                with nullcontext() if guard is None else when(instruction.read(guard, BOOL)):
                    entry.handler(instruction)
                    instruction.finish()
                    if index in self._polling:
                        poll(own, only_waits=self._only_waits(index, touched))
                    if index in self._targets:
                        labels[self._targets[index]].jump()
            except (Error, MismatchError) as error:
                reason = error.message if isinstance(error, Error) else "its types do not fit"
                message = f"cannot simulate the instruction '{statement.name}': {reason}"
                raise Error(message) from error
        if len(self.statements) in labels:
            labels[len(self.statements)].place()
        return registers.result()

    def _only_waits(self, branch: int, touched: list[tuple[set[Register], set[Register]]]) -> bool:
        """Whether the loop that ends at `branch` changes nothing, and carries no register over."""
        loop = slice(self._targets[branch], branch + 1)
        read_first, written = set[Register](), set[Register]()
        for reads, writes in touched[loop]:
            read_first |= reads - written
            written |= writes
        return all(self._passive[loop]) and read_first.isdisjoint(written)
