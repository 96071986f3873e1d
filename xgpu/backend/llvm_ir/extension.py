"""The tables in which a dialect registers the translation of its ops and attributes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from xdsl.ir import Attribute, Operation

from xgpu.dialects import llvm

from .builder import Builder, Rule
from .metadata import Metadata
from .module import Module

_Key = TypeVar("_Key")
_Hook = TypeVar("_Hook")


@dataclass
class Function:
    """The parts of a function's header that attributes decide."""

    metadata: Metadata
    calling_convention: str = ""
    keywords: set[str] = field(default_factory=set[str])
    """Attributes such as `nounwind`."""
    strings: dict[str, str] = field(default_factory=dict[str, str])
    """Attributes of the form `"key"="value"`. The value may be empty."""
    attachments: dict[str, str] = field(default_factory=dict[str, str])
    """Metadata nodes, by kind."""


FunctionHook = Callable[[llvm.FuncOp, Function], None]


class Hooks(Generic[_Key, _Hook]):
    """A decorator that registers a function under each of its keys."""

    def __init__(self) -> None:
        self.table: dict[_Key, _Hook] = {}

    def __call__(self, *keys: _Key) -> Callable[[_Hook], _Hook]:
        def register(hook: _Hook) -> _Hook:
            self.table.update(dict.fromkeys(keys, hook))
            return hook

        return register


class Extension:
    """
    The translation of one dialect. An `IntrinsicOp` needs no rule, and the rule of a family
    covers its ops. A hook for attributes runs once for an op that has any of its names.
    """

    def __init__(self) -> None:
        self.op = Hooks[type[Operation], Rule]()
        self.definition = Hooks[type[Operation], Callable[[Any, Module], None]]()
        """The rules for ops that stand in a module, not in a function."""
        self.function_attribute = Hooks[str, FunctionHook]()
        self.parameter_attribute = Hooks[str, Callable[[str, Attribute], str]]()
        self.instruction_attribute = Hooks[str, Callable[[Operation, Builder], None]]()

    def attribute_places(self) -> Mapping[str, str]:
        """For each attribute that has a hook, the kind of thing that it belongs on."""
        places: dict[str, Hooks[str, Any]] = {
            "a parameter": self.parameter_attribute,
            "an instruction": self.instruction_attribute,
            "a function": self.function_attribute,
        }
        return {name: place for place, hooks in places.items() for name in hooks.table}
