"""
Observers, and the delivery of events to them.

An event is delivered while native code is emitted, and a handler emits the code that will run in
its place. So an observer that is off leaves no instruction and no state behind.
"""

from collections.abc import Callable, Iterator
from typing import Any, Self, TypeVar

from typing_extensions import override

from xgpu.simulator.emit.records import Record
from xgpu.simulator.emit.unit import Unit, active_unit

E = TypeVar("E")
S = TypeVar("S", bound="type[State]")


class Extensible(Record):
    """A record that is followed in memory by the `State` that observers add to it."""

    @classmethod
    @override
    def stride(cls) -> int:
        return cls.SIZE + sum(state.stride() for state in _states_of(cls))


class State(Record):
    """An observer's own fields for a thread, a barrier and so on. They are zero at first."""

    @classmethod
    def of(cls, record: Extensible) -> Self:
        states = list(_states_of(type(record)))
        before = states[: states.index(cls)]
        return cls.at(record + (record.SIZE + sum(state.stride() for state in before)))


class Observer:
    """A check or a counter: its handlers of events, and the state that they keep."""

    def __init__(self) -> None:
        self.handlers: dict[type, Callable[[Any], None]] = {}
        self.states: dict[type[Extensible], type[State]] = {}

    def on(self, event: type[E]) -> Callable[[Callable[[E], None]], Callable[[E], None]]:
        """Makes the decorated function this observer's one handler of `event`."""
        return lambda handler: _add(self.handlers, event, handler)

    def extends(self, record: type[Extensible]) -> Callable[[S], S]:
        """Adds the decorated `State` to every `record`."""
        return lambda state: _add(self.states, record, state)


def _add(table: dict[type, Any], key: type, value: E) -> E:
    if table.setdefault(key, value) is not value:
        raise ValueError(f"this observer already has {table[key].__name__} for {key.__name__}")
    return value


class ObservedUnit(Unit):
    """A unit with the observers that are on, in the order in which they get each event."""

    def __init__(self, observers: tuple[Observer, ...], core: Self | None = None) -> None:
        super().__init__(core.exports if core else ())
        self.observers = observers
        self.counters: dict[str, int] = dict(core.counters) if core else {}
        """The number of each counter that the observers' code adds to."""
        self.notes: dict[Observer, Any] = {}
        """What each observer remembers from one event to the next, while code is emitted."""


def observed_unit() -> ObservedUnit:
    unit = active_unit()
    assert isinstance(unit, ObservedUnit)
    return unit


def _states_of(record: type[Extensible]) -> Iterator[type[State]]:
    return (each.states[record] for each in observed_unit().observers if record in each.states)


def is_observed(event: type) -> bool:
    return any(event in observer.handlers for observer in observed_unit().observers)


def notify(event: object) -> None:
    for observer in observed_unit().observers:
        if handler := observer.handlers.get(type(event)):
            handler(event)
