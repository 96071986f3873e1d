"""Textual pipelines, in MLIR's nested syntax and in xDSL's flat one."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeAlias

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass
from xdsl.utils.arg_spec import ArgSpec, ParameterListType, parse_spec
from xdsl.utils.exceptions import ArgSpecParseError

from xgpu.compiler.inputs import mend_views
from xgpu.compiler.passes import find_pass
from xgpu.support.errors import Error
from xgpu.support.extensions import is_users
from xgpu.syntax.adoption import adopt
from xgpu.transforms.base import Pass, child_ops

_ELEMENT = re.compile(r"\s*([\w.-]+)\s*(?:\{(.*)\}|\((.*)\))?\s*", re.DOTALL)

Watcher: TypeAlias = Callable[[ModulePass, Operation], AbstractContextManager[object]]

WATCHER = ContextVar[Watcher | None]("WATCHER", default=None)
"""Is entered around each run of a pass on an op, also within nested and ready-made pipelines."""


def _watched(each: ModulePass, op: Operation) -> AbstractContextManager[object]:
    watcher = WATCHER.get()
    return nullcontext() if watcher is None or isinstance(each, Nested) else watcher(each, op)


@dataclass(frozen=True)
class Nested(Pass):
    """`anchor(passes)`: runs passes on each op of one name directly within the current op."""

    name = "nested"

    anchor: str
    passes: tuple[Pass, ...]

    def run(self, root: Operation) -> None:
        for child in child_ops(root):
            if child.regions and self.anchor in (child.name, "any"):
                for each in self.passes:
                    with _watched(each, child):
                        _run(each, child)

    def __str__(self) -> str:
        return f"{self.anchor}({','.join(map(str, self.passes))})"


def parse_pipeline(text: str) -> list[ModulePass]:
    """The passes of `a,b{x=1},gpu.module(c)`, with or without `builtin.module(...)` around it."""
    whole = _ELEMENT.fullmatch(text) if len(list(_split(text, ","))) == 1 else None
    if whole and whole[1] in (ModuleOp.name, "any") and whole[3] is not None:
        text = whole[3]
    return _parse_elements(text)


def make_pass(name: str, options: str = "") -> ModulePass:
    """A pass from its name and options, written as on `mlir-opt`'s command line."""
    kind = find_pass(name)
    if issubclass(kind, Pass):
        return kind.from_spec(ArgSpec(name, dict(map(_parse_option, _split(options, " \t\n")))))
    try:
        return kind.from_spec(parse_spec(f"{name}{{{options}}}"))
    except (ValueError, ArgSpecParseError) as problem:
        raise Error(f"bad options for pass '{name}': {problem}") from None


def apply_pass(each: ModulePass, context: Context, module: ModuleOp) -> None:
    """Run a pass on a module that has xgpu's dialects, and keep it in those dialects."""
    with _watched(each, module):
        if isinstance(each, Pass):
            _run(each, module)
        else:
            _apply_foreign(each, context, module)


def _apply_foreign(each: ModulePass, context: Context, module: ModuleOp) -> None:
    try:
        each.apply(context, module)
    except Error:
        raise
    except Exception as problem:
        # xDSL appends the module to some messages.
        what = str(problem).strip().partition("\n")[0][:300] or type(problem).__name__
        raise Error(f"pass '{each.name}' failed: {what}") from problem
    adopt(module)
    mend_views(module)


def _run(each: Pass, root: Operation) -> None:
    each.run(root)
    if is_users(type(each)):
        adopt(root)  # it may have built xDSL's own ops


def _parse_elements(text: str) -> list[ModulePass]:
    passes: list[ModulePass] = []
    for element in _split(text, ","):
        if (match := _ELEMENT.fullmatch(element)) is None:
            raise Error(f"'{element.strip()}' is not a pass, nor a nested pipeline")
        name, options, nested = match.groups()
        if nested is None:
            passes.append(make_pass(name, options or ""))
        else:
            passes.append(Nested(name, parse_nestable(nested)))
    return passes


def parse_nestable(text: str) -> tuple[Pass, ...]:
    """The passes of a pipeline that runs on ops other than the whole module."""
    passes = _parse_elements(text)
    for each in passes:
        if not isinstance(each, Pass):
            raise Error(f"xDSL's pass '{each.name}' runs on whole modules, and cannot be nested")
    return tuple(each for each in passes if isinstance(each, Pass))


def _parse_option(text: str) -> tuple[str, ParameterListType]:
    name, _, value = text.partition("=")
    if value.startswith("{") and value.endswith("}"):
        value = value[1:-1]
    words = (word.strip() for word in _split(value, ","))
    return name, tuple(word[1:-1] if word[0] in "\"'" else word for word in words)


def _split(text: str, separators: str) -> Iterator[str]:
    """The non-blank parts between separators that are outside brackets and quotes."""
    closers: list[str] = []
    start = 0
    for index, character in enumerate(text + separators[0]):
        if closers and character == closers[-1]:
            closers.pop()
        elif closers and closers[-1] in "\"'":
            continue
        elif character in "({\"'":
            closers.append({"(": ")", "{": "}"}.get(character, character))
        elif character in separators and not closers:
            if text[start:index].strip():
                yield text[start:index]
            start = index + 1
    if closers:
        raise Error(f"a closing {closers[-1]} is missing in '{text}'")
