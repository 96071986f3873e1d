"""The base of xgpu's passes."""

import dataclasses
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import (
    Any,
    Literal,
    Self,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, Region
from xdsl.passes import ModulePass
from xdsl.utils.arg_spec import ArgSpec, ParameterListType

from xgpu.ir.walking import all_ops
from xgpu.support.errors import Error, did_you_mean
from xgpu.support.limits import room_for_large_input
from xgpu.syntax.adoption import adopt
from xgpu.xdsl_ext.exceptions import as_diagnostics

_OpT = TypeVar("_OpT", bound=Operation)

NOT_AN_OPTION = {"option": False}
"""Metadata of a pass's field that only Python code can set."""


@dataclass(frozen=True)
class Pass(ModulePass, ABC):
    """
    A pass, whose fields are options, with `_` for `-`. Each is a `bool`, `int`, `float`, `str`,
    `Literal` or string enum, a tuple of those, or optional. The docstring goes into the reference.
    """

    @room_for_large_input
    def apply(self, ctx: Context, op: ModuleOp) -> None:
        with as_diagnostics():
            adopt(op)
            self.run(op)

    @abstractmethod
    def run(self, root: Operation) -> None:
        """Transform `root`: a module or, in a nested pipeline, any op with regions."""

    @classmethod
    def options(cls) -> dict[str, dataclasses.Field[Any]]:
        fields = (f for f in dataclasses.fields(cls) if f.metadata.get("option", True))
        return {field.name.replace("_", "-"): field for field in fields}

    def __str__(self) -> str:
        """The text for `--pass-pipeline`, with the options that differ from their defaults."""
        given = [
            f"{option}={_write_option(value)}"
            for option, field in self.options().items()
            if (value := getattr(self, field.name)) != field.default
        ]
        return f"{self.name}{{{' '.join(given)}}}" if given else self.name

    @classmethod
    def from_spec(cls, spec: ArgSpec) -> Self:
        options = cls.options()
        types = get_type_hints(cls)
        values: dict[str, Any] = {}
        for given, words in spec.parameters.items():
            if (field := options.get(given.replace("_", "-"))) is None:
                known = f"its options are: {', '.join(options) or 'none'}"
                hint = did_you_mean(given, options) or known
                raise Error(f"pass '{cls.name}' has no option '{given}'", hint=hint)
            try:
                values[field.name] = _read_option(words, types[field.name])
            except Error as problem:
                message = f"option '{given}' of pass '{cls.name}' {problem.message}"
                raise Error(message, hint=problem.hint) from None
        for option, field in options.items():
            has_default = (field.default, field.default_factory) != (dataclasses.MISSING,) * 2
            if not has_default and field.name not in values:
                raise Error(f"pass '{cls.name}' needs the option '{option}'")
        return cls(**values)


class ProgramPass(Pass, ABC):
    """A pass that needs host and device code together, and whose result serves every launch."""


class ArgumentPass(Pass, ABC):
    """A pass whose result is right only for some arguments, so xgpu's launches go without it."""


class DevicePass(Pass, ABC):
    """A pass that needs no host code, and that runs again for each variant of a kernel."""


class FlatteningPass(Pass, ABC):
    """A pass after which an access may no longer have its own view, or an index for each axis."""


def ops_within(root: Operation | Region, kind: type[_OpT]) -> Iterator[_OpT]:
    """`root` and the ops in it that are of one kind, found before the first is yielded."""
    return iter([op for op in all_ops(root) if isinstance(op, kind)])


def child_ops(parent: Operation) -> list[Operation]:
    """The ops directly in the regions of `parent`."""
    return [op for region in parent.regions for block in region.blocks for op in block.ops]


def _write_option(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_write_option, cast(tuple[object, ...], value)))
    text = str(value.value if isinstance(value, Enum) else value)
    if isinstance(value, bool):
        return text.lower()
    if re.fullmatch(r"[\w.:+/-]+", text):
        return text
    return f"'{text}'" if '"' in text else f'"{text}"'


def _read_option(words: ParameterListType, kind: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        (kind,) = set(get_args(kind)) - {NoneType}
    if get_origin(kind) is tuple:
        return tuple(_read_option((word,), get_args(kind)[0]) for word in words)
    text = ",".join(str(word).lower() if isinstance(word, bool) else str(word) for word in words)
    if kind is str:
        return text
    if kind in (int, float):
        try:
            return int(text, 0) if kind is int else float(text)
        except ValueError:
            wanted = "an integer" if kind is int else "a number"
            raise Error(f"takes {wanted}, not '{text}'") from None
    choices: dict[str, Any]
    if kind is bool:
        choices = {"true": True, "false": False, "1": True, "0": False}
        text = text.lower() or "true"
    elif get_origin(kind) is Literal:
        choices = {str(choice): choice for choice in get_args(kind)}
    elif isinstance(kind, type) and issubclass(kind, Enum):
        choices = {choice.value: choice for choice in kind}
    else:
        raise Error("has a type that only Python code can give")
    if text not in choices:
        hint = did_you_mean(text, choices)
        raise Error(f"takes one of {', '.join(choices)}, not '{text}'", hint=hint)
    return choices[text]
