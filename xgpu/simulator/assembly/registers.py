"""The registers of a piece of assembly, and how its constraints bind them to the op's values."""

import re
from typing import NamedTuple

from xgpu.simulator.emit.control import Variable
from xgpu.simulator.emit.values import I64, AnyType, Composite, Int, Ptr, Value, composite, integer
from xgpu.simulator.rules.base import Call, Pointer
from xgpu.support.errors import Error

from .syntax import Local, Placeholder, Register

_WIDTHS = {"c": 16, "h": 16, "r": 32, "f": 32, "l": 64, "d": 64, "q": 128}
_CONSTRAINT = re.compile(r"(=&?)?([A-Za-z]+|\d{1,9})")


class Constraint(NamedTuple):
    code: str
    """A class of registers, `n` for a constant, or the number of the result that it starts as."""
    operand: int | None
    """The op's operand, or `None` for a result."""


def read_constraints(text: str, operands: int) -> list[Constraint]:
    """The constraints that `$0`, `$1` and so on stand for, which leaves out the clobbers."""
    constraints: list[Constraint] = []
    inputs = 0
    for each in text.split(",") if text else ():
        if each.startswith("~"):
            continue
        if (match := _CONSTRAINT.fullmatch(each)) is None or "m" in each or (match[1] and inputs):
            raise Error(f"cannot simulate inline assembly with the constraint '{each:.40}'")
        constraints.append(Constraint(match[2], None if match[1] else inputs))
        inputs += not match[1]
    if inputs != operands:
        raise Error(f"the inline assembly has {operands} operands, but constraints for {inputs}")
    return constraints


def _as_bits(value: Value) -> Int:
    return value.address() if isinstance(value, Ptr) else value.as_bits()


def _from_bits(bits: Int, type: AnyType) -> Value:
    if type.value_class is Ptr:
        return bits.to(I64).cast("inttoptr", type)
    return bits.to(integer(type.bits)).bitcast(type)


def _first_register(value: Value) -> Value:
    """LLVM spreads a structure over several registers, and its placeholder names the first."""
    while isinstance(value, Composite) and value.type.members and not value.type.is_vector:
        value = value[0]
    return value


def _check_fit(type: AnyType) -> None:
    if type.members and not (type.is_vector and type.members[0].value_class is not Ptr):
        raise Error(f"cannot simulate inline assembly with a register of type {type}")


class Registers:
    """Each holds bits. One that nothing has written holds zero."""

    def __init__(self, call: Call, constraints: list[Constraint], locals: list[Local]) -> None:
        self._call, self._constraints = call, constraints
        results = sum(each.operand is None for each in constraints)
        self._types = self._result_types(results)
        self._values: dict[Register, Variable[Int]] = {
            each: Variable(integer(each.bits).zero) for each in locals
        }
        self.reads: set[Register] = set()
        self.writes: set[Register] = set()
        """What has been read and written since these were last replaced."""
        for index, (code, operand) in enumerate(constraints):
            given = None if operand is None else _first_register(call.argument(operand))
            type = self._types[index] if given is None else given.type
            _check_fit(type)
            held = integer(max(type.bits, _WIDTHS.get(code, 1)))
            if given is None:
                self._values[Placeholder(index)] = Variable(held.zero)
            elif not code.isdecimal():
                bits = _as_bits(given)
                self._values[Placeholder(index)] = Variable(bits.to(held, signed=code in "ni"))
            elif int(code) < results:
                tied = self._values[Placeholder(index)] = self._values[Placeholder(int(code))]
                tied.value = _as_bits(given).to(tied.value.type)
            else:
                raise Error(f"the inline assembly has no result {code} to tie an operand to")

    def _result_types(self, count: int) -> tuple[AnyType, ...]:
        whole = self._call.result_type
        types = () if whole is None else whole.members if count > 1 else (whole,)
        if len(types) != count or (count > 1 and self._call.result.is_vector):
            raise Error(f"the inline assembly has constraints for {count} results, unlike its type")
        return types

    def _canonical(self, register: Register) -> Register:
        if isinstance(register, Placeholder):
            code = self._constraints[register.index].code
            return Placeholder(int(code)) if code.isdecimal() else register
        return register

    def _operand(self, register: Register) -> int | None:
        """The op's operand that `register` holds from start to end."""
        register = self._canonical(register)
        is_bound = isinstance(register, Placeholder)
        return self._constraints[register.index].operand if is_bound else None

    def __getitem__(self, register: Register) -> Int:
        self.reads.add(self._canonical(register))
        return self._values[register].value

    def width(self, register: Register) -> int:
        return self._values[register].type.bits

    def __setitem__(self, register: Register, bits: Int) -> None:
        if (operand := self._operand(register)) is not None:
            raise Error(f"it writes operand {operand}, which is only an input")
        self.writes.add(self._canonical(register))
        self._values[register].value = bits

    def pointer(self, register: Register) -> Pointer | None:
        """The pointer that `register` holds, with its origin, if the op was given one."""
        operand = self._operand(register)
        return None if operand is None else self._call.pointers.get(operand)

    def result(self) -> Value | None:
        values = [_from_bits(self[Placeholder(i)], type) for i, type in enumerate(self._types)]
        leaves = [leaf for value in values for leaf in value.scalars()]
        return composite(self._call.result, leaves) if values else None
