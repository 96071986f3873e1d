"""A pipeline as a Python script, with the source of the passes and patterns that a user defined."""

import dataclasses
import inspect
import re
import symtable
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from itertools import accumulate, count
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, cast

from xdsl.ir import Dialect
from xdsl.passes import ModulePass

from xgpu.compiler.passes import find_pass
from xgpu.compiler.pipeline import Pipeline, added_patterns, is_stock
from xgpu.compiler.pipeline_syntax import Nested, parse_pipeline
from xgpu.dialects import make_context
from xgpu.notebook.definitions import definition_of, is_lambda
from xgpu.support import extensions
from xgpu.support.errors import Error
from xgpu.syntax.vocabulary import Vocabulary
from xgpu.transforms.conversion import RuleSet

MOVE_IT = "let passes and rules use only imports, functions, classes and plain constants"

_TEMPLATE = '''\
"""The pipeline of a test. It reads MLIR from standard input, and prints what the passes make."""

{imports}


{definitions}


if __name__ == "__main__":
    pipeline = xgpu.Pipeline.of(
{passes}
    )
{context}
    print(xgpu.to_text(pipeline.run(sys.stdin.buffer.read(), context=context)), end="")
'''


def is_named(each: ModulePass) -> bool:
    """Whether `xgpu-opt` makes the same pass from its text: it is stock, or an installed one."""
    if isinstance(each, Nested):
        return all(map(is_named, each.passes))
    if is_stock(each):
        return True
    with suppress(Error):
        return find_pass(each.name) is type(each) and parse_pipeline(str(each)) == [each]
    return False


def unknown_kinds(vocabulary: Vocabulary) -> Vocabulary:
    """The classes that a new context lacks."""
    context = make_context()
    finders = (context.get_optional_op, context.get_optional_type, context.get_optional_attr)
    kinds = (k for k in vocabulary.kinds if not any(find(k.name) is k for find in finders))
    return vocabulary._replace(kinds=tuple(kinds))


def pipeline_script(pipeline: Pipeline, vocabulary: Vocabulary) -> str:
    script = _Script()
    passes = [repr(str(each)) if is_named(each) else script.own_pass(each) for each in pipeline]
    context = "\n".join(f"    {line}" for line in script.context_lines(vocabulary))
    return _TEMPLATE.format(
        context=context,
        imports="\n".join(sorted(script.imports, key=lambda line: (line[0] == "f", line))),
        definitions="\n\n\n".join(script.definitions),
        passes="\n".join(f"        {each}," for each in passes),
    )


class _Script:
    """The imports and definitions of a script, each written after those that it needs."""

    def __init__(self) -> None:
        self.imports = {"import sys", "import xgpu"}
        self.definitions: list[str] = []
        self._bound: dict[str, object] = {"sys": sys, "xgpu": sys.modules["xgpu"]}

    def context_lines(self, vocabulary: Vocabulary) -> Iterator[str]:
        options = "allow_unregistered=True" if vocabulary.has_unregistered else ""
        yield f"context = xgpu.make_context({options})"
        for dialect in vocabulary.dialects():
            ops, attributes = list(dialect.operations), list(dialect.attributes)
            if make_context().get_optional_dialect(dialect.name) is None:
                parts = self._list([dialect.name, ops, attributes])
                yield f"context.load_dialect({self._expression(Dialect)}({parts}))"
                continue
            yield f"context.load_registered_dialect({dialect.name!r})"
            yield from (f"context.load_op({self._expression(each)})" for each in ops)
            yield from (f"context.load_attr_or_type({self._expression(a)})" for a in attributes)

    def own_pass(self, each: ModulePass) -> str:
        if not (patterns := added_patterns(each)):
            return self._expression(each)
        plain = dataclasses.replace(cast(Any, each), patterns=())
        given = repr(str(plain)) if is_stock(plain) else self._expression(plain)
        arguments = self._list([each.name, *patterns])
        return f"xgpu.Pipeline.of({given}).with_patterns({arguments})"

    def _list(self, values: Iterable[object]) -> str:
        return ", ".join(map(self._expression, values))

    def _expression(self, value: Any) -> str:
        kind = cast(type[Any], type(value))
        if value is None or kind in (bool, int, str, bytes):
            return repr(value)
        if kind is float:
            return repr(value) if value - value == 0 else f"float('{value}')"
        if kind is list:
            return f"[{self._list(value)}]"
        if kind is tuple:
            return f"({self._list(value)}{',' * (len(value) == 1)})"
        if kind in (set, frozenset):
            return f"{kind.__name__}([{self._list(value)}])"
        if kind is dict:
            pairs = (f"{self._expression(k)}: {self._expression(v)}" for k, v in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, Enum):
            return f"{self._expression(kind)}({self._expression(value.value)})"
        if isinstance(value, RuleSet):
            return self._rule_set(value)
        if is_lambda(value):
            return self._text_of(value)
        if isinstance(value, type | FunctionType):
            return self._reference(value)
        return self._instance(value)

    def _reference(self, value: type | FunctionType) -> str:
        """The script's name for `value`, qualified by its module if the script imports that."""
        name = value.__name__
        for alias, known in self._bound.items():
            if isinstance(known, ModuleType) and vars(known).get(name) is value:
                return f"{alias}.{name}"
        name = self._unused(name, value)
        self._bind(name, value)
        return name

    def _instance(self, value: Any) -> str:
        kind = cast(type[Any], type(value))
        if _is_installed(kind.__module__) and not dataclasses.is_dataclass(kind):
            raise Error(f"a {kind.__name__} cannot be written into a test", hint=MOVE_IT)
        # Like a dataclass, it must keep what its constructor takes, under the same names.
        names = list(inspect.signature(kind).parameters)
        if missing := [name for name in names if not hasattr(value, name)]:
            message = f"a {kind.__name__} does not tell what '{missing[0]}' it was made with"
            raise Error(message, hint="make the class a dataclass")
        options = (f"{name}={self._expression(getattr(value, name))}" for name in names)
        return f"{self._expression(kind)}({', '.join(options)})"

    def _rule_set(self, rules: RuleSet[...]) -> str:
        self._bound[name := self._unused("RULES", rules)] = rules
        lines = [f"{name} = xgpu.RuleSet()"]
        for method, pairs in (("on", rules), ("on_type", rules.type_rules.items())):
            for kind, rule in pairs:
                function = self._expression(rule)
                lines.append(f"{name}.{method}({self._expression(kind)})({function})")
        self.definitions.append("\n".join(lines))
        return name

    def _unused(self, stem: str, value: object) -> str:
        names = (f"{stem}_{number}" if number else stem for number in count())
        return next(name for name in names if self._bound.get(name, value) is value)

    def _bind(self, name: str, value: Any) -> None:
        if name in self._bound:
            if self._bound[name] is not value:
                hint = "if you have defined it again, build the pipeline again too"
                raise Error(f"the pipeline uses two things that are called '{name}'", hint=hint)
            return
        self._bound[name] = value
        own_name = getattr(value, "__name__", name)
        if isinstance(value, ModuleType):
            package, _, last = value.__name__.rpartition(".")
            self._import(package, last, name)
        elif home := _home(own_name, value):
            self._import(home, own_name, name)
        elif isinstance(value, type | FunctionType) and not is_lambda(value):
            self.definitions.append(self._text_of(value, name))
        else:
            try:
                self.definitions.append(f"{name} = {self._expression(value)}")
            except Error as error:
                raise Error(f"{error.message}, and '{name}' needs it", hint=error.hint) from None

    def _import(self, package: str, name: str, alias: str) -> None:
        statement = f"from {package} import {name}" if package else f"import {name}"
        self.imports.add(statement if alias == name else f"{statement} as {alias}")

    def _text_of(self, value: type | FunctionType, alias: str = "") -> str:
        """The source of `value` under the name `alias`, once the script has what that uses."""
        if _is_installed(value.__module__):
            hint = (
                "in place of RuleSet.bind and .where, write the settings and tests into the rules"
            )
            raise Error(f"'{value.__qualname__}' cannot be written into a test", hint=hint)
        text, scope = definition_of(value)
        text = re.sub(r"^(def|class) +\w+", rf"\1 {alias}", text, count=1, flags=re.MULTILINE)
        for name in dict.fromkeys(_global_names(symtable.symtable(text, "<cell>", "exec"))):
            if name in scope and name != alias:
                self._bind(name, scope[name])
        return text


def _is_installed(module: str) -> bool:
    """Whether any script can import `module`, and not only one that starts in this folder."""
    package = module.partition(".")[0]
    if package in ("xgpu", "xdsl", *sys.stdlib_module_names):
        return True
    if any(each.package == package for each in extensions.installed()):
        return True
    file = getattr(sys.modules.get(package), "__file__", None) if package != "__main__" else None
    return file is not None and not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)


def _home(name: str, value: object) -> str | None:
    """The outermost installed module that has `value` as `name`."""
    module = getattr(value, "__module__", None)
    if not isinstance(module, str) or not _is_installed(module):
        return None
    packages = accumulate(module.split("."), "{}.{}".format)
    return next((p for p in packages if getattr(sys.modules.get(p), name, None) is value), None)


def _global_names(table: symtable.SymbolTable) -> Iterator[str]:
    symbols = table.get_symbols()
    yield from (each.get_name() for each in symbols if each.is_global() and each.is_referenced())
    for child in table.get_children():
        yield from _global_names(child)
