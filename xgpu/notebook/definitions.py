"""Finds the source of a user's function or class. `inspect` finds no class in a cell."""

import ast
import inspect
import linecache
import sys
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from xgpu.support.errors import Error


class Definition(NamedTuple):
    text: str
    scope: dict[str, Any]
    """The values of the names that the text may use."""


def is_lambda(value: object) -> bool:
    return isinstance(value, FunctionType) and value.__name__ == "<lambda>"


def definition_of(value: type | FunctionType) -> Definition:
    members = vars(value).values() if isinstance(value, type) else [value]
    unwrapped = (inspect.unwrap(each) for each in members if not isinstance(each, type))
    functions = [
        each
        for each in unwrapped
        if isinstance(each, FunctionType) and each.__module__ == value.__module__
    ]
    closed: dict[str, Any] = {}
    for function in functions:
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        closed |= dict(zip(function.__code__.co_freevars, cells, strict=True))
    for function in functions:
        code = function.__code__
        for node, text in _nodes(code.co_filename, value.__name__):
            if _holds(node, code):
                around = next((scope for scope, _ in _scopes_with(value)), dict[str, Any]())
                scope = function.__globals__ | around | closed
                return Definition(_source_of(node, text), scope)
    # An op or a type often has no method by which to find it.
    for scope, file in _scopes_with(value) if isinstance(value, type) else ():
        for each in (file, *_cells()):
            if found := list(_nodes(each, value.__name__)):
                return Definition(_source_of(*found[-1]), scope)
    hint = "define it in a cell or in a file"
    raise Error(f"the source of '{value.__name__}' cannot be found", hint=hint)


_Node = ast.FunctionDef | ast.ClassDef | ast.Lambda


def _nodes(file: str, name: str) -> Iterator[tuple[_Node, str]]:
    """The definitions of `name` in a file, the outer first, each with the file's text."""
    text = "".join(linecache.getlines(file))
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, _Node) and getattr(node, "name", "<lambda>") == name:
                yield node, text


def _holds(node: _Node, code: CodeType) -> bool:
    if not isinstance(node, ast.Lambda):
        first = min(each.lineno for each in (node, *node.decorator_list))
        return first <= code.co_firstlineno <= (node.end_lineno or 0)
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    places = [(line or 0, column) for line, _, column, _ in code.co_positions() if column]
    return node.lineno == code.co_firstlineno and any(start <= each < end for each in places)


def _scopes_with(value: type | FunctionType) -> Iterator[tuple[dict[str, Any], str]]:
    """The namespaces that have a class under its name, each with its file."""
    module = sys.modules.get(value.__module__)
    places = [(vars(module), getattr(module, "__file__", ""))] if module else []
    frame = inspect.currentframe()
    while frame is not None:
        places.append(({**frame.f_globals, **frame.f_locals}, frame.f_code.co_filename))
        frame = frame.f_back
    is_class = isinstance(value, type)
    return (each for each in places if is_class and each[0].get(value.__name__) is value)


def _cells() -> Iterator[str]:
    """The names of IPython's cells, the latest first. Unlike files, they have no time stamp."""
    entries = reversed(list(linecache.cache.items()))
    return (name for name, entry in entries if len(entry) == 4 and entry[1] is None)


def _source_of(node: _Node, text: str) -> str:
    """The source of a definition without `@rules.on(...)`, as the script fills its rule sets."""
    if isinstance(node, ast.Lambda):
        return ast.unparse(node)
    decorators = [f"@{ast.unparse(each)}\n" for each in node.decorator_list]
    body = textwrap.dedent("\n".join(text.split("\n")[node.lineno - 1 : node.end_lineno]))
    return "".join(d for d in decorators if ".on(" not in d and ".on_type(" not in d) + body
