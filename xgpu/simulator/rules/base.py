"""The registry of rules, and the `Call` that a rule gets."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import NamedTuple, TypeVar

from xdsl.ir import Operation

from xgpu.simulator.core.events import Access, Mode, Precondition
from xgpu.simulator.core.memory import announce_access, stay_inside
from xgpu.simulator.core.observing import is_observed, notify
from xgpu.simulator.core.reporting import Problem, fail
from xgpu.simulator.emit.control import when
from xgpu.simulator.emit.values import (
    I32,
    I64,
    NULL,
    AnyType,
    Float,
    Int,
    Ptr,
    Value,
    composite,
    spilled,
)
from xgpu.simulator.image import Site
from xgpu.support.errors import Error, Location
from xgpu.targets import Chip

from .pointers import SPACES, Memory, offset_of, to_host

V = TypeVar("V", bound=Value)

_MAX_GRANULE = 4


@dataclass
class Target:
    """The chip of an image, and the sites and the granule that its rules collect."""

    chip: Chip
    is_speculative: bool = False
    sites: dict[Site, int] = field(default_factory=lambda: {Site(None, ""): 0})
    granule: int = _MAX_GRANULE


class Origin(NamedTuple):
    """The allocation that a pointer was computed from."""

    address: Ptr
    promises: Int
    """The bits of a `Mode` that name the kernel's parameter, and say what it promises."""

    @staticmethod
    def unknown() -> "Origin":
        return Origin(NULL, I32(0))


class Pointer(NamedTuple):
    value: Value
    memory: Memory = Memory.HOST
    origin: Origin | None = None

    def moved(self, offset: Int | int) -> "Pointer":
        return self._replace(value=expect(self.value, Ptr) + offset)


def expect(value: Value, kind: type[V]) -> V:
    """Checks an argument's kind: a library function or an intrinsic can have any signature."""
    if not isinstance(value, kind):
        raise Error(f"cannot simulate this call with an argument of type {value.type}")
    return value


def paired(*values: Sequence[Value]) -> Iterator[tuple[Value, ...]]:
    """Zips the elements of several arguments, which must have equally many."""
    if len(set(map(len, values))) != 1:
        raise Error("cannot simulate this call on vectors of different lengths")
    return zip(*values, strict=True)


@dataclass
class Call:
    """The op that a rule emits native code for, with its arguments as native values."""

    target: Target
    op: Operation
    arguments: Sequence[Value]
    pointers: dict[int, Pointer]
    """The arguments that are pointers, by index."""
    constants: Sequence[int | None]
    result_type: AnyType | None
    result_memory: Memory | None
    position: int
    """See `Thread.position`."""
    match: re.Match[str] | None = None
    instruction: str = ""
    """In inline assembly, the instruction that this is part of."""
    has_own_transfers: bool = False
    """Whether the rule emits `Transfer` itself, as its accesses are not those of the chip."""

    @property
    def name(self) -> str:
        """What messages call the op."""
        return self.instruction or self.op.name

    @property
    def chip(self) -> Chip:
        return self.target.chip

    @property
    def result(self) -> AnyType:
        if self.result_type is None:
            raise Error("cannot simulate this call without a result")
        return self.result_type

    def __getitem__(self, group: int | str) -> str:
        """A part of the name, by its group in the rule's pattern."""
        assert self.match is not None
        return self.match[group] or ""

    def argument(self, index: int) -> Value:
        if not -len(self.arguments) <= index < len(self.arguments):
            raise Error("cannot simulate this call with so few arguments")
        return self.arguments[index]

    def integer(self, index: int) -> Int:
        return expect(self.argument(index), Int)

    def real(self, index: int) -> Float:
        return expect(self.argument(index), Float)

    def pointer(self, index: int) -> Pointer:
        if index not in self.pointers:
            raise Error(f"cannot simulate this call unless argument {index} is a pointer")
        return self.pointers[index]

    def constant(self, index: int) -> int:
        """The unsigned value of an argument that must be a constant."""
        bits = self.integer(index).type.bits
        if (value := self.constants[index]) is None:
            raise Error(f"argument {index} of '{self[0]}' must be a constant")
        return value % (1 << bits)

    def elementwise(self, count: int, compute: Callable[..., Value]) -> Value:
        """Applies `compute` to each element of the first `count` arguments."""
        elements = paired(*(self.argument(index).scalars() for index in range(count)))
        return composite(self.result, [compute(*each) for each in elements])

    def site(self, what: str | None = None) -> Int:
        site = Site(Location.of(self.op), what or f"'{self.name}'")
        return I32(self.target.sites.setdefault(site, len(self.target.sites)))

    def require(self, condition: Int, message: str, *values: Int) -> None:
        """Ends the launch unless `condition` holds. The message has a `{}` for each value."""
        with when(~condition):
            fail(Problem(message + ", in {thread}"), self.site(), *map(_widened, values))

    def assume(self, condition: Int, message: str, *values: Int) -> None:
        """Like `require`, for a condition that the simulator can do without: only a check cares."""
        problem = Problem(message + ", in {thread}")
        notify(Precondition(self.site(), condition, problem, [*map(_widened, values)]))

    def access(
        self, pointer: Pointer, size: Int | int, alignment: int, mode: Mode, data: Ptr = NULL
    ) -> Ptr:
        """
        The host address for an access that is about to happen, once observers have seen it.
        `data` has the bytes that a store will write.
        """
        action = _ACTIONS[mode & (Mode.READ | Mode.WRITE)]
        what = f"{size}-byte " * isinstance(size, int) + "atomic " * (Mode.ATOMIC in mode) + action
        site, length = self.site(what), size.to(I64) if isinstance(size, Int) else I64(size)
        address, origin = to_host(pointer.value, pointer.memory), pointer.origin
        if pointer.memory is not Memory.HOST and origin is None:
            stay_inside(SPACES[pointer.memory], offset_of(pointer.value), length, site)
        if not self.has_own_transfers:
            notify(Transfer(self, pointer, size, mode))
        if not is_observed(Access):
            return address
        step = (size if isinstance(size, int) else 1) | alignment if mode else _MAX_GRANULE
        self.target.granule = min(self.target.granule, step & -step)
        base, promises = origin or Origin.unknown()
        announce_access(site, promises | mode, address, length, I64(alignment), base, data)
        return address

    def load(self, pointer: Pointer, type: AnyType, alignment: int | None = None) -> Value:
        return self.access(pointer, type.bytes, alignment or type.alignment, Mode.READ).load(type)

    def store(
        self, pointer: Pointer, value: Value, alignment: int | None = None, mode: Mode = Mode.WRITE
    ) -> None:
        size, alignment = value.type.bytes, alignment or value.type.alignment
        self.access(pointer, size, alignment, mode | Mode.WRITE, spilled(value)).store(value)


class Transfer(NamedTuple):
    """The event that a rule accesses memory, with what is known of it before the kernel runs."""

    call: Call
    pointer: Pointer
    size: Int | int
    mode: Mode


_ACTIONS = {
    Mode.READ: "load",
    Mode.WRITE: "store",
    Mode.READ | Mode.WRITE: "update",
    Mode(0): "broken assumption 'dereferenceable'",
}


def _widened(value: Int) -> Int:
    return value.to(I64, signed=value.type.bits > 1)


class Effect(Flag):
    """What the scheduler must know of an op."""

    NONE = 0
    SUSPENDS = auto()
    CONVERGES = auto()
    """The op is carried out by whichever lanes are there together."""
    POLLS = auto()
    """The op's result can change through the work of other threads."""
    IN_STEP = auto()
    """Several warps go on from the op at the same moment."""


Body = Callable[[Call], Value | None]


class Rule(NamedTuple):
    body: Body
    effect: Effect
    ops: tuple[str, ...]
    """The ops that the rule serves whose intrinsic is not named like them."""
    is_passive: bool = False
    """Whether no other thread can tell that the op has run. A loop of such ops only waits."""
    span: int = 1
    """How many places a thread can wait at, from `Call.position` on."""


RULES: list[tuple[re.Pattern[str], Rule]] = []

_OVERLOADS = r"(?:\.(?:p\d+|(?:v\d+)?(?:[ifp]\d+|bf16)))*"


def rule(
    pattern: str, effect: Effect = Effect.NONE, ops: str = "", *, passive: bool = False
) -> Callable[[Body], Body]:
    """
    Gives a meaning to the intrinsics and library functions whose names match `pattern`, in which
    a dot is only a dot.
    """

    def register(body: Body) -> Body:
        compiled = re.compile("(?:" + pattern.replace(".", r"\.") + ")" + _OVERLOADS)
        RULES.append((compiled, Rule(body, effect, tuple(ops.split()), passive)))
        return body

    return register
