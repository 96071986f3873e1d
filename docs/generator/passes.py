"""The page of passes, from their classes."""

import ast
import inspect
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise
from types import NoneType, UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from xgpu.compiler.passes import PASS_NAMES, find_pass
from xgpu.transforms.base import Pass

from .markdown import codes, contents, page, summary, table

_INTRODUCTION = """
    Name a pass as a flag, `xgpu-opt --convert-gpu-to-rocdl='chipset=gfx942 runtime=HIP'`, or in a
    pipeline, `-p 'convert-gpu-to-rocdl{chipset=gfx942 runtime=HIP}'`. A list has commas between
    its items. From Python, an option is a field of the class, with `_` for `-`. A pass that MLIR
    also has gives MLIR's output, apart from [the deliberate differences](../differences.md).
"""


def passes_page() -> str:
    names = sorted(PASS_NAMES)
    sections = (paragraph for name in names for paragraph in _section(name))
    return page("Passes", _INTRODUCTION, contents(names), *sections)


def _section(name: str) -> Iterator[str]:
    kind = find_pass(name)
    assert issubclass(kind, Pass)
    yield f"## {name}"
    yield f"`{kind.__module__}.{kind.__name__}`"
    yield inspect.getdoc(kind) or ""
    types, meanings = get_type_hints(kind), option_docstrings(kind)
    rows = [
        (f"`{option}`", _values(types[f.name]), _default(f.default), summary(meanings.get(f.name)))
        for option, f in kind.options().items()
    ]
    if rows:
        yield table(("option", "takes", "default", "meaning"), rows)


def option_docstrings(kind: type[Pass]) -> dict[str, str]:
    """Python drops the string that follows a field, so it is read from the source."""
    found: dict[str, str] = {}
    for base in reversed([base for base in kind.__mro__ if issubclass(base, Pass)]):
        (definition,) = ast.parse(inspect.getsource(base)).body
        assert isinstance(definition, ast.ClassDef)
        for statements in pairwise(definition.body):
            match statements:
                case ast.AnnAssign(target=ast.Name(field)), ast.Expr(ast.Constant(str(text))):
                    found[field] = text
                case _:
                    pass
    return found


def _values(kind: Any) -> str:
    if get_origin(kind) in (Union, UnionType):
        return _values(next(each for each in get_args(kind) if each is not NoneType))
    if get_origin(kind) is tuple:
        return f"list of {_values(get_args(kind)[0])}"
    if get_origin(kind) is Literal:
        return codes(get_args(kind))
    if issubclass(kind, Enum):
        return codes(choice.value for choice in kind)
    return {bool: "boolean", int: "integer", str: "text"}[kind]


def _default(value: Any) -> str:
    if value in (None, "", ()):
        return ""
    if isinstance(value, Enum):
        return f"`{value.value}`"
    if isinstance(value, tuple):
        return f"`{','.join(map(str, cast(tuple[object, ...], value)))}`"
    return f"`{str(value).lower() if isinstance(value, bool) else value}`"
