"""Finds the rule for an op, and the hooks for its attributes, in the dialects' extensions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import TypeVar

from xdsl.dialects.builtin import UnregisteredOp
from xdsl.ir import Attribute, Operation

from xgpu.dialects import llvm
from xgpu.dialects.missing_passes import missing_pass_hint
from xgpu.dialects.utils import IntrinsicOp
from xgpu.support.errors import Error, did_you_mean

from .builder import Builder, Rule
from .extension import Extension, FunctionHook, Hooks
from .module import Module
from .values import Value

_Hook = TypeVar("_Hook")

_DIALECTS = ("gpu", "llvm", "nvvm", "rocdl")
"""The translated dialects. Each has a module here with an `EXTENSION`, loaded on first use."""
_BACK_END_PREFIXES = {"amdgpu-": "rocdl"}
_VENDORS = ("nvvm", "rocdl")


@cache
def _extension(dialect: str) -> Extension:
    if dialect not in _DIALECTS:
        return Extension()
    return import_module(f"{__package__}.{dialect}").EXTENSION


def translate_op(op: Operation, builder: Builder) -> Value | Sequence[Value] | None:
    """Emit the instructions for an op of a function, and return the values of its results."""
    emitted = builder.line_count
    results = _rule_for(op.__class__)(op, builder)
    if op.attributes:
        for hook in _hooks_for(op, lambda each: each.instruction_attribute):
            if builder.line_count > emitted:
                hook(op, builder)
    return results


def translate_definition(op: Operation, module: Module) -> None:
    _extension(op.dialect_name()).definition.table.get(op.__class__, _refuse)(op, module)


@cache
def _rule_for(kind: type[Operation]) -> Rule:
    rules = _extension(kind.dialect_name()).op.table
    for base in kind.__mro__:
        if base in rules:
            return rules[base]
    if issubclass(kind, IntrinsicOp):
        return lambda op, builder: builder.intrinsic(op)
    return _refuse


def _refuse(op: Operation, _: object) -> None:
    if isinstance(op, UnregisteredOp):
        raise Error.at(op, f"cannot translate the unregistered op '{op.op_name.data}' to LLVM IR")
    is_misplaced = op.dialect_name() in ("llvm", *_VENDORS)
    hint = "it cannot stand here" if is_misplaced else missing_pass_hint(op)
    raise Error.at(op, f"cannot translate '{op.name}' to LLVM IR", hint=hint)


def function_hooks(op: llvm.FuncOp, passed_through: Iterable[str]) -> list[FunctionHook]:
    """The hooks for a function's attributes, and for prefixes like `amdgpu-` in `passthrough`."""
    hooks = _hooks_for(op, lambda each: each.function_attribute)
    for prefix, dialect in _BACK_END_PREFIXES.items():
        if any(key.startswith(prefix) for key in passed_through):
            hooks.append(_extension(dialect).function_attribute.table[prefix])
    return list(dict.fromkeys(hooks))


def dialect_parameter_attributes(attributes: Mapping[str, Attribute]) -> Iterator[str]:
    for name, hook in _attribute_hooks(attributes, lambda each: each.parameter_attribute):
        yield hook(name, attributes[name])


def refuse_vendor_attributes(op: Operation) -> None:
    """Raise an error if `op`, a module or a global, has a vendor's attribute."""
    _hooks_for(op, lambda _: Hooks[str, object]())


def _hooks_for(op: Operation, place: Callable[[Extension], Hooks[str, _Hook]]) -> list[_Hook]:
    """The hooks for the attributes of `op`, each once."""
    return list(dict.fromkeys(hook for _, hook in _attribute_hooks(op.attributes, place)))


def _attribute_hooks(
    attributes: Mapping[str, Attribute], place: Callable[[Extension], Hooks[str, _Hook]]
) -> Iterator[tuple[str, _Hook]]:
    """The hook for each attribute that has one. A vendor's attribute must have one."""
    for name in sorted(attributes):
        dialect, dot, _ = name.partition(".")
        if not dot:
            continue
        if (hook := place(_extension(dialect)).table.get(name)) is not None:
            yield name, hook
        elif dialect in _VENDORS:
            places = _extension(dialect).attribute_places()
            if name in places:
                raise Error(f"the attribute '{name}' belongs on {places[name]}")
            raise Error(f"unknown attribute '{name}'", hint=did_you_mean(name, places))
