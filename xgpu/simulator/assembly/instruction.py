"""The table of instructions, and the `Instruction` that a handler gets."""

import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar, overload

from xgpu.simulator.emit.values import (
    BF16,
    BOOL,
    F16,
    F32,
    F64,
    I32,
    I64,
    AnyType,
    Float,
    Int,
    Type,
    Value,
    integer,
    vector,
)
from xgpu.simulator.rules import find_rule
from xgpu.simulator.rules.base import Call, Effect, Pointer, expect
from xgpu.simulator.rules.pointers import Memory
from xgpu.support.errors import Error

from .registers import Registers
from .syntax import (
    Address,
    Local,
    Name,
    Negated,
    Number,
    Operand,
    Pair,
    Placeholder,
    Statement,
    Vector,
)

V = TypeVar("V", bound=Value)

_FLOATS: dict[str, AnyType] = {"f16": F16, "bf16": BF16, "f32": F32, "tf32": F32, "f64": F64}
_KIND = r"pred|[bsu](?:8|16|32|64)|b128|[su]16x2|(?:b?f16|f32)(?:x2)?|tf32|f64"
_SPACES = {"shared": Memory.WORKGROUP, "local": Memory.PRIVATE}
_SINK = Name("_")


class Kind(NamedTuple):
    """One of PTX's types, such as `s32` or `f16x2`."""

    name: str

    @property
    def element(self) -> AnyType:
        name = self.name.removesuffix("x2")
        return BOOL if name == "pred" else _FLOATS.get(name) or integer(int(name[1:]))

    @property
    def type(self) -> AnyType:
        return vector(2, self.element) if self.name.endswith("x2") else self.element

    @property
    def is_signed(self) -> bool:
        return self.name.startswith("s")

    @property
    def is_float(self) -> bool:
        return self.element.value_class is Float


class Instruction:
    """
    A statement that a handler emits native code for. The handler must take each modifier and use
    each operand, or the statement is refused: so none that it does not know is ignored.
    """

    def __init__(self, statement: Statement, entry: "Entry", call: Call, held: Registers) -> None:
        self.call, self.opcode, self.operands = call, entry.opcode, statement.operands
        self.modifiers = statement.name.removeprefix(entry.opcode).split(".")[1:]
        """Those that have not been taken."""
        self._effect, self._registers = entry.effect_of(statement), held
        self._unused = set(range(len(self.operands)))

    def take(self, pattern: str) -> str:
        """Removes the first modifier that matches `pattern` and gives it, or else gives ""."""
        found = next((each for each in self.modifiers if re.fullmatch(pattern, each)), "")
        if found:
            self.modifiers.remove(found)
        return found

    def need(self, pattern: str) -> str:
        if not (found := self.take(pattern)):
            self._refuse_modifiers()
            raise Error("it lacks a modifier")
        return found

    def options(self, *patterns: str) -> str:
        """Takes a modifier for each pattern, and gives them in that order, each after a dot."""
        return "".join(f".{found}" for found in map(self.take, patterns) if found)

    def kind(self, pattern: str = _KIND) -> Kind:
        return Kind(self.need(f"(?=(?:{_KIND})$)(?:{pattern})"))

    def space(self) -> Memory:
        """Takes a state space. Without one, an address is generic."""
        space = self.take("global|const|local|shared(::cta|::cluster)?")
        return _SPACES.get(space.partition(":")[0], Memory.HOST)

    def operand(self, index: int) -> Operand:
        if index >= len(self.operands):
            raise Error("it has too few operands")
        self._unused.discard(index)
        return self.operands[index]

    def _resolved(self, operand: int | Operand) -> Operand:
        return self.operand(operand) if isinstance(operand, int) else operand

    def elements(self, index: int) -> Sequence[Operand]:
        """The operands of a vector, or else just this one."""
        operand = self.operand(index)
        return operand.elements if isinstance(operand, Vector) else (operand,)

    def is_predicate(self, index: int) -> bool:
        operand = self.operand(index)
        return isinstance(operand, Placeholder | Local) and self._registers.width(operand) == 1

    def constant(self, operand: int | Operand) -> int:
        match self._resolved(operand):
            case Number(int(value)):
                return value
            case _:
                raise Error("an operand must be an integer constant")

    def read(self, operand: int | Operand, type: Type[V]) -> V:
        """An operand, or the one at an index. A vector is joined, and a wider register is cut."""
        bits = integer(type.bits)
        match operand := self._resolved(operand):
            case Placeholder() | Local():
                self._check_width(operand, type)
                value = self._registers[operand].to(bits)
            case Number():
                value = bits(_encoded(operand, type))
            case Negated(predicate) if type == BOOL:
                value = ~self.read(predicate, BOOL)
            case Vector(elements):
                part, value = _part_of(type, len(elements)), bits(0)
                for index, each in enumerate(elements):
                    value |= self.read(each, part).to(bits) << index * part.bits
            case Name(text):
                value = self._special_register(text).to(bits)
            case _:
                raise Error(f"an operand is no {type}")
        return type.named(value.text) if type == bits else value.bitcast(type)

    def write(self, operand: int | Operand, value: Value, *, signed: bool = False) -> None:
        """Sets an operand. A vector gets equal parts, and a wider register is extended."""
        match operand := self._resolved(operand):
            case Placeholder() | Local():
                self._check_width(operand, value.type)
                type = integer(self._registers.width(operand))
                self._registers[operand] = value.as_bits().to(type, signed=signed)
            case Vector(elements):
                part, bits = _part_of(value.type, len(elements)), value.as_bits()
                for index, each in enumerate(elements):
                    self.write(each, (bits >> index * part.bits).to(part), signed=signed)
            case Name(text) if operand != _SINK:
                raise _undeclared(text)
            case _ if operand != _SINK:
                raise Error("a result does not go to a register")
            case _:
                pass

    def write_pair(self, index: int, first: Value, second: Value) -> None:
        """Sets `d|p`, or only `d`."""
        operand = self.operand(index)
        both = operand if isinstance(operand, Pair) else Pair(operand, _SINK)
        self.write(both.first, first)
        self.write(both.second, second)

    def pointer(self, operand: int | Operand, memory: Memory) -> Pointer:
        """An address in `memory`, with or without brackets."""
        match operand := self._resolved(operand):
            case Address(base, offset, ()):
                return self.pointer(base, memory).moved(offset)
            case Placeholder() | Local():
                bits, given = self._registers[operand], self._registers.pointer(operand)
                if given is not None and given.memory is memory:
                    return given
                return Pointer(bits.to(I64).to_pointer(), memory)
            case _:
                return Pointer(self.read(operand, I64).to_pointer(), memory)

    @overload
    def run(self, name: str, result: Type[V], *arguments: Value | Pointer) -> V: ...
    @overload
    def run(self, name: str, result: None, *arguments: Value | Pointer) -> None: ...
    def run(self, name: str, result: AnyType | None, *arguments: Value | Pointer) -> Value | None:
        """Runs the rule of the intrinsic `name`. A pointer that it gives is generic."""
        if (found := find_rule(name)) is None:
            raise Error("this form of it is unknown")
        rule, match = found
        assert rule.effect in self._effect, f"'{self.opcode}' must have the effect of '{name}'"
        values = [each.value if isinstance(each, Pointer) else each for each in arguments]
        call = replace(
            self.call,
            arguments=values,
            pointers={i: each for i, each in enumerate(arguments) if isinstance(each, Pointer)},
            constants=[int(v.text) if v.text.lstrip("-").isdecimal() else None for v in values],
            result_type=result,
            result_memory=None,
            match=match,
        )
        value = rule.body(call)
        return None if result is None or value is None else result.require(value)

    def finish(self) -> None:
        self._refuse_modifiers()
        if self._unused:
            raise Error("it has too many operands")

    def _refuse_modifiers(self) -> None:
        if self.modifiers:
            raise Error(f"'.{'.'.join(self.modifiers)}' is unknown here")

    def _check_width(self, register: Placeholder | Local, type: AnyType) -> None:
        width = self._registers.width(register)
        if width < type.bits or (type == BOOL and width > 1):
            raise Error(f"a register of {width} bits stands for a value of {type.bits}")

    def _special_register(self, text: str) -> Int:
        name = "llvm.nvvm.read.ptx.sreg." + text.removeprefix("%").replace("_", ".")
        if not text.startswith("%") or find_rule(name) is None:
            raise _undeclared(text)
        is_wide = text in ("%clock64", "%globaltimer", "%gridid")
        return expect(self.run(name, I64 if is_wide else I32), Int)


def _undeclared(name: str) -> Error:
    return Error(f"'{name}' is neither declared in this assembly nor a known special register")


def _part_of(type: AnyType, count: int) -> Type[Int]:
    if type.bits % (8 * count):
        raise Error(f"{type.bits} bits do not fill a vector of {count}")
    return integer(type.bits // count)


def _encoded(number: Number, type: AnyType) -> int:
    """The bits of a constant that stands for a `type`."""
    if 8 * len(number.encoding) == type.bits:
        return int.from_bytes(number.encoding)
    if isinstance(number.value, int) and (type.value_class is Int or number.value == 0):
        return number.value != 0 if type == BOOL else number.value
    if type not in (F32, F64) or isinstance(number.value, int):
        raise Error(f"the constant {number.value} is no {type}")
    try:
        return int.from_bytes(struct.pack(">f" if type == F32 else ">d", number.value))
    except OverflowError:
        return 0x7F80_0000 | (number.value < 0) << 31


Handler = Callable[[Instruction], None]


class Entry(NamedTuple):
    opcode: str
    handler: Handler
    effect: Effect | Callable[[Statement], Effect]
    is_passive: bool
    """Whether no other thread can tell that the instruction has run."""

    def effect_of(self, statement: Statement) -> Effect:
        return self.effect if isinstance(self.effect, Effect) else self.effect(statement)


INSTRUCTIONS: dict[str, Entry] = {}


def instruction(
    opcodes: str,
    effect: Effect | Callable[[Statement], Effect] = Effect.NONE,
    *,
    passive: bool = False,
) -> Callable[[Handler], Handler]:
    """
    Gives a meaning to each of `opcodes`. An opcode may have dots, as `cp.async` does, and the
    longest one that fits a statement serves it. A loop of `passive` instructions only waits.
    """

    def register(handler: Handler) -> Handler:
        for opcode in opcodes.split():
            assert opcode not in INSTRUCTIONS, f"'{opcode}' has two handlers"
            INSTRUCTIONS[opcode] = Entry(opcode, handler, effect, passive)
        return handler

    return register
