"""Types and values. Integers are unsigned, except in methods that say otherwise."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar, cast, overload

from xgpu.support import integers

from .unit import active_body, active_unit, instruction, statement, symbol

V = TypeVar("V", bound="Value")
V_co = TypeVar("V_co", bound="Value", covariant=True)


class MismatchError(TypeError):
    """Values do not have the types that an instruction needs."""


@dataclass(frozen=True)
class Type(Generic[V_co]):
    text: str
    mangled: str
    """The type as the name of an overloaded intrinsic spells it."""
    bits: int
    alignment: int
    value_class: type[V_co]
    members: tuple[AnyType, ...] = ()

    @property
    def bytes(self) -> int:
        """How many bytes a store writes."""
        return -(-self.bits // 8)

    @property
    def stride(self) -> int:
        return -(-self.bytes // self.alignment) * self.alignment

    @property
    def is_vector(self) -> bool:
        return self.mangled.startswith("v")

    def held_as(self, value_class: type[V]) -> Type[V]:
        return Type(self.text, self.mangled, self.bits, self.alignment, value_class, self.members)

    def require(self, value: V) -> V:
        """Gives `value` back if it has this type."""
        if value.type.text != self.text:
            raise MismatchError(f"expected {self}, but got {value.type}")
        return value

    def named(self, text: str) -> V_co:
        return self.value_class(self, text)

    def emit(self, text: str) -> V_co:
        return self.named(instruction(text))

    def __call__(self, constant: float) -> V_co:
        return self.named(self.value_class.spell(self, constant))

    @property
    def zero(self) -> V_co:
        return self.named("zeroinitializer")

    def __str__(self) -> str:
        return self.text


class Value:
    def __init__(self, type: AnyType, text: str) -> None:
        self._type, self.text = type, text

    @property
    def type(self) -> Type[Self]:
        return cast(Type[Self], self._type)

    @staticmethod
    def spell(type: AnyType, constant: float) -> str:
        raise MismatchError(f"{type} has no numeric constants")

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    def __bool__(self) -> bool:
        raise TypeError("a native value is not known while the code is emitted; use `when`")

    def _like(self, other: Value | float) -> str:
        return (self.type.require(other) if isinstance(other, Value) else self.type(other)).text

    def binary(self, opcode: str, other: Value | float) -> Self:
        return self.type.emit(f"{opcode} {self}, {self._like(other)}")

    def compare(self, predicate: str, other: Value | float) -> Int:
        opcode = "fcmp" if isinstance(self, Float) else "icmp"
        return BOOL.emit(f"{opcode} {predicate} {self}, {self._like(other)}")

    def cast(self, opcode: str, type: Type[V]) -> V:
        return type.emit(f"{opcode} {self} to {type}")

    def bitcast(self, type: Type[V]) -> V:
        return self.cast("bitcast", type)

    def as_bits(self) -> Int:
        return self.cast("bitcast", integer(self.type.bits))

    def scalars(self) -> list[Value]:
        """The leaves of a vector or an aggregate, or else just this."""
        return [self]


def _operator(opcode: str) -> Callable[[V, V | float], V]:
    return lambda left, right: left.binary(opcode, right)


def _comparison(predicate: str) -> Callable[[Int, Int | int], Int]:
    return lambda left, right: left.compare(predicate, right)


class Int(Value):
    @staticmethod
    def spell(type: AnyType, constant: float) -> str:
        return str(integers.signed(int(constant), type.bits))

    __add__ = _operator("add")
    __sub__ = _operator("sub")
    __mul__ = _operator("mul")
    __floordiv__ = _operator("udiv")
    __mod__ = _operator("urem")
    __and__ = _operator("and")
    __or__ = _operator("or")
    __xor__ = _operator("xor")
    __lshift__ = _operator("shl")
    __rshift__ = _operator("lshr")
    __lt__ = _comparison("ult")
    __le__ = _comparison("ule")
    __gt__ = _comparison("ugt")
    __ge__ = _comparison("uge")

    def __eq__(self, other: Int | int) -> Int:  # pyright: ignore[reportIncompatibleMethodOverride]
        return self.compare("eq", other)

    def __ne__(self, other: Int | int) -> Int:  # pyright: ignore[reportIncompatibleMethodOverride]
        return self.compare("ne", other)

    def __invert__(self) -> Self:
        return self.binary("xor", -1)

    def is_negative(self) -> Int:
        return self.compare("slt", 0)

    def to(self, type: Type[Int], *, signed: bool = False) -> Int:
        if type.bits == self.type.bits:
            return self
        widen = "sext" if signed else "zext"
        return self.cast(widen if type.bits > self.type.bits else "trunc", type)

    def to_pointer(self) -> Ptr:
        return self.cast("inttoptr", PTR)

    def has(self, flags: int) -> Int:
        """Whether any of these bits is set."""
        return self & flags != 0

    def bit(self, index: Int | int) -> Int:
        shift = index.to(self.type) if isinstance(index, Int) else index
        return (self >> shift).to(BOOL)

    def max(self, other: Int | int) -> Int:
        return select(self > other, self, other)

    def min(self, other: Int | int) -> Int:
        return select(self < other, self, other)

    def popcount(self) -> Int:
        return intrinsic("ctpop", self)

    def lowest_bit(self) -> Int:
        """The index of the lowest set bit, or the width if there is none."""
        return intrinsic("cttz", self, BOOL(0))


class Float(Value):
    @staticmethod
    def spell(type: AnyType, constant: float) -> str:
        """A constant of a 16-bit type must be exact."""
        if type.bits < 64:
            (constant,) = struct.unpack("f", struct.pack("f", constant))
        return "0x" + struct.pack(">d", constant).hex()

    __add__ = _operator("fadd")
    __sub__ = _operator("fsub")
    __mul__ = _operator("fmul")
    __truediv__ = _operator("fdiv")

    def is_nan(self) -> Int:
        return self.compare("uno", self)

    def is_infinite(self) -> Int:
        return intrinsic("fabs", self).compare("oeq", float("inf"))

    def to(self, type: Type[Float]) -> Float:
        if type == self.type:
            return self
        if type.bits == self.type.bits:
            return self.to(F32).to(type)
        return self.cast("fpext" if type.bits > self.type.bits else "fptrunc", type)


class Ptr(Value):
    """A pointer, whose arithmetic is in bytes."""

    def __add__(self, offset: Int | int) -> Ptr:
        wide = offset.to(I64) if isinstance(offset, Int) else I64(offset)
        return self.type.held_as(Ptr).emit(f"getelementptr i8, {self}, {wide}")

    def __sub__(self, other: Ptr) -> Int:
        return self.address() - other.address()

    def address(self) -> Int:
        return self.cast("ptrtoint", I64)

    def is_null(self) -> Int:
        return BOOL.emit(f"icmp eq {self}, null")

    def load(self, type: Type[V]) -> V:
        return type.emit(f"load {type}, {self}, align 1")

    def store(self, value: Value) -> None:
        statement(f"store {value}, {self}, align 1")

    def fill(self, byte: Int | int, size: Int) -> None:
        value = byte if isinstance(byte, Int) else I8(byte)
        call("llvm.memset.p0.i64", None, self, value, size.to(I64), BOOL(0))

    def copy_from(self, source: Ptr, size: Int) -> None:
        call("llvm.memmove.p0.p0.i64", None, self, source, size.to(I64), BOOL(0))


class Composite(Value):
    """A vector, an array or a structure."""

    def __getitem__(self, index: int) -> Value:
        member = self.type.members[index]
        if self.type.is_vector:
            return member.emit(f"extractelement {self}, i32 {index}")
        return member.emit(f"extractvalue {self}, {index}")

    def scalars(self) -> list[Value]:
        return [leaf for i in range(len(self.type.members)) for leaf in self[i].scalars()]


AnyType = Type[Value]


def _power_of_two(least: int) -> int:
    return 1 << max(least - 1, 0).bit_length()


def integer(bits: int) -> Type[Int]:
    return Type(f"i{bits}", f"i{bits}", bits, min(_power_of_two(-(-bits // 8)), 16), Int)


def vector(count: int, element: AnyType) -> Type[Composite]:
    bits, mangled = count * element.bits, f"v{count}{element.mangled}"
    alignment = _power_of_two(-(-bits // 8))
    return Type(f"<{count} x {element}>", mangled, bits, alignment, Composite, (element,) * count)


def structure(*members: AnyType) -> Type[Composite]:
    """A packed structure."""
    text, bits = ", ".join(map(str, members)), sum(8 * each.stride for each in members)
    return Type(f"<{{ {text} }}>", "sl_s", bits, 1, Composite, members)


BOOL, I8, I16, I32, I64 = map(integer, (1, 8, 16, 32, 64))
F16 = Type("half", "f16", 16, 2, Float)
BF16 = Type("bfloat", "bf16", 16, 2, Float)
F32 = Type("float", "f32", 32, 4, Float)
F64 = Type("double", "f64", 64, 8, Float)
PTR = Type("ptr", "p0", 64, 8, Ptr)
NULL = PTR.named("null")


def composite(type: Type[V], scalars: Sequence[Value]) -> V:
    """Assembles a value of `type` from its leaves, as `Value.scalars` gives them."""
    leaves = iter(scalars)

    def assemble(part: AnyType) -> str:
        if part.value_class is not Composite:
            if (scalar := next(leaves, None)) is None:
                raise MismatchError(f"too few values for {type}")
            return scalar.text
        whole = "poison"
        for index, member in enumerate(part.members):
            opcode, place = ("insertelement", "i32 ") if part.is_vector else ("insertvalue", "")
            leaf = assemble(member)
            whole = instruction(f"{opcode} {part} {whole}, {member} {leaf}, {place}{index}")
        return whole

    return type.named(assemble(type))


def select(condition: Int, chosen: V, otherwise: V | float) -> V:
    other = otherwise if isinstance(otherwise, Value) else chosen.type(otherwise)
    return chosen.type.emit(f"select {condition}, {chosen}, {other}")


def scratch(size: int) -> Ptr:
    """Allocates memory on the native function's own stack."""
    body = active_body()
    name = "%" + body.fresh()
    body.allocas.append(f"{name} = alloca [{size} x i8], align 16")
    return PTR.named(name)


def spilled(value: Value) -> Ptr:
    """The address of a copy of `value`."""
    slot = scratch(value.type.stride)
    slot.store(value)
    return slot


def opaque(value: V) -> V:
    """The same value, though the optimiser cannot tell."""
    return value.type.emit(f"load volatile {value.type}, {spilled(value)}, align 1")


@overload
def call(callee: str | Ptr, result: Type[V], *arguments: Value) -> V: ...
@overload
def call(callee: str | Ptr, result: AnyType | None, *arguments: Value) -> Value | None: ...
def call(callee: str | Ptr, result: Type[Any] | None, *arguments: Value) -> Any:
    """Calls a function by its address, or by its name, which is declared if it is new."""
    if isinstance(callee, str):
        parameters = ", ".join(argument.type.text for argument in arguments)
        declaration = f"declare {result or 'void'} {symbol(callee)}({parameters}) nounwind"
        active_unit().symbols.setdefault(callee, declaration)
    target = symbol(callee) if isinstance(callee, str) else callee.text
    text = f"call {result or 'void'} {target}({', '.join(map(str, arguments))})"
    text += "" if isinstance(callee, str) else " nounwind"
    return statement(text) if result is None else result.emit(text)


def intrinsic(name: str, first: V, *rest: Value) -> V:
    """Calls an intrinsic that is overloaded on its first argument, and returns that type."""
    return call(f"llvm.{name}.{first.type.mangled}", first.type, first, *rest)
