"""How a dialect says what its ops and attributes become in LLVM IR."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from xdsl.ir import Attribute, Operation

from xgpu.support.errors import Error, did_you_mean

from .metadata import Metadata
from .values import Value

if TYPE_CHECKING:
    from xgpu.dialects import llvm

    from .builder import Builder
    from .module import Module

Rule = Callable[[Any, "Builder"], Value | Sequence[Value] | None]
"""Emits the instructions of an op, and gives the values of its results."""

_Key = TypeVar("_Key")
_Hook = TypeVar("_Hook")

_DIALECTS = ("gpu", "llvm", "nvvm", "rocdl")
"""Each has a module of its name in this package, with an `EXTENSION`."""
_BACK_END_PREFIXES = {"amdgpu-": "rocdl"}
_VENDORS = ("nvvm", "rocdl")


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


class Hooks(Generic[_Key, _Hook]):
    """A decorator that files a function under each of its keys."""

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
        self.definition = Hooks[type[Operation], Callable[[Any, "Module"], None]]()
        """For the ops that stand in a module, not in a function."""
        self.function_attribute = Hooks[str, Callable[["llvm.FuncOp", Function], None]]()
        self.parameter_attribute = Hooks[str, Callable[[str, Attribute], str]]()
        self.instruction_attribute = Hooks[str, Callable[[Operation, "Builder"], None]]()
        self.global_attribute = Hooks[str, Callable[["llvm.GlobalOp", "Module"], None]]()
        self.module_attribute = Hooks[str, Callable[[Operation, "Module"], None]]()

    def attribute_places(self) -> Mapping[str, str]:
        places: dict[str, Hooks[str, Any]] = {
            "a parameter": self.parameter_attribute,
            "an instruction": self.instruction_attribute,
            "a global": self.global_attribute,
            "a module": self.module_attribute,
            "a function": self.function_attribute,
        }
        return {name: place for place, hooks in places.items() for name in hooks.table}


@cache
def extension_of(dialect: str) -> Extension | None:
    return import_module(f"{__package__}.{dialect}").EXTENSION if dialect in _DIALECTS else None


def attribute_hooks(
    attributes: Mapping[str, Attribute], place: Callable[[Extension], Hooks[str, _Hook]]
) -> Iterator[tuple[str, _Hook]]:
    """The hook for each attribute that has one. A vendor's attribute must have one."""
    for name in sorted(attributes):
        dialect, dot, _ = name.partition(".")
        if not dot or (extension := extension_of(dialect)) is None:
            continue
        if (hook := place(extension).table.get(name)) is not None:
            yield name, hook
        elif dialect in _VENDORS:
            places = extension.attribute_places()
            if name in places:
                raise Error(f"the attribute '{name}' belongs on {places[name]}")
            raise Error(f"unknown attribute '{name}'", hint=did_you_mean(name, places))


def hooks_for(op: Operation, place: Callable[[Extension], Hooks[str, _Hook]]) -> list[_Hook]:
    """The hooks that the attributes of `op` call for, each once."""
    return list(dict.fromkeys(hook for _, hook in attribute_hooks(op.attributes, place)))


def function_hooks(
    op: llvm.FuncOp, passed_through: Iterable[str]
) -> list[Callable[[llvm.FuncOp, Function], None]]:
    """A hook filed under a prefix such as `amdgpu-` also runs for such keys in `passthrough`."""
    hooks = hooks_for(op, lambda each: each.function_attribute)
    for prefix, dialect in _BACK_END_PREFIXES.items():
        if any(key.startswith(prefix) for key in passed_through):
            extension = extension_of(dialect)
            assert extension is not None
            hooks.append(extension.function_attribute.table[prefix])
    return list(dict.fromkeys(hooks))
