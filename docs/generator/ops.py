"""A page for each dialect, from its ops' classes."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from xdsl import traits
from xdsl.irdl import IRDLOperation, OptionalDef, VariadicDef

from xgpu.dialects import DIALECTS, nvvm, rocdl
from xgpu.ir import Allocates, Convergent, Exchanges, Frees, Orders, SideEffect

from .markdown import codes, contents, page, summary, table

OpClass = type[IRDLOperation]

_INTRODUCTION = """
    The {count} ops of `xgpu.dialects.{name}`, by the file that defines them. Their syntax and their
    fields' names are MLIR 22's, and [the support table](support.md#{name}) says how far each gets.
    Ops that differ only in name share a row.

    A signature is (operands) → (results), then {{properties}}. `?` marks a field that may be left
    out, and `*` a list. An op with no trait about effects may do anything, and is never removed.
    The chips are those of an op's plainest form; `x` stands for any digit.
"""

_TRAITS: Sequence[tuple[type[traits.OpTrait], str]] = (
    (Convergent, "convergent"),
    (Exchanges, "convergent, no memory"),
    (traits.Pure, "pure"),
    (traits.NoMemoryEffect, "no effects"),
    (traits.MemoryReadEffect, "reads"),
    (traits.MemoryWriteEffect, "writes"),
    (Allocates, "allocates"),
    (Frees, "frees"),
    (Orders, "orders memory"),
    (SideEffect, "side effect"),
    (traits.RecursiveMemoryEffect, "its regions' effects"),
    (traits.Commutative, "commutative"),
    (traits.ConstantLike, "constant"),
    (traits.IsTerminator, "terminator"),
    (traits.SymbolOpInterface, "symbol"),
    (traits.SymbolTable, "symbol table"),
    (traits.IsolatedFromAbove, "isolated"),
)


def ops_of(dialect: str) -> list[OpClass]:
    ops = (op for op in DIALECTS[dialect]().operations if issubclass(op, IRDLOperation))
    return sorted(ops, key=lambda op: op.name)


def by_file(ops: Iterable[OpClass]) -> dict[str, list[OpClass]]:
    """The key is the module's name within its dialect, such as `intrinsics.floats`."""
    files: dict[str, list[OpClass]] = {}
    for op in sorted(ops, key=lambda op: op.__module__):
        files.setdefault(op.__module__.split(".", 3)[3], []).append(op)
    return files


def ops_page(dialect: str) -> str:
    ops = ops_of(dialect)
    files = by_file(ops)
    introduction = _INTRODUCTION.format(count=len(ops), name=dialect)
    sections = (paragraph for file in files for paragraph in _section(file, files[file]))
    return page(f"The {dialect} dialect", introduction, contents(files), *sections)


def _section(file: str, ops: Sequence[OpClass]) -> Iterator[str]:
    yield f"## {file}"
    yield summary(sys.modules[ops[0].__module__].__doc__)
    rows: dict[tuple[str, str, str], list[str]] = {}
    for op in ops:
        description = summary(next(base.__doc__ for base in op.__mro__ if base.__doc__))
        names = rows.setdefault((_signature(op), ", ".join(_traits(op)), description), [])
        names.append(f"`{op.name}` {op.__name__}")
    header = ("op and class", "signature", "traits and chips", "summary")
    yield table(header, (("<br>".join(names), *rest) for rest, names in rows.items()))


def _signature(op: OpClass) -> str:
    definition = op.get_irdl_definition()
    text = f"({_fields(definition.operands)})"
    if definition.results:
        text += f" → ({_fields(definition.results)})"
    properties = [
        name + "?" * (isinstance(field, OptionalDef) or field.default_value is not None)
        for name, field in definition.properties.items()
        if not name.endswith("SegmentSizes")
    ]
    if properties:
        text += f"<br>{{{codes(properties)}}}"
    for label, fields in (("regions", definition.regions), ("successors", definition.successors)):
        if fields:
            text += f"<br>{label}: {_fields(fields)}"
    return text


def _fields(fields: Sequence[tuple[str, object]]) -> str:
    return codes(
        name + ("?" if isinstance(field, OptionalDef) else "*" * isinstance(field, VariadicDef))
        for name, field in fields
    )


def _traits(op: OpClass) -> Iterator[str]:
    shown = [(kind, word) for kind, word in _TRAITS if op.has_trait(kind)]
    for kind, word in shown:
        if not any(other is not kind and issubclass(other, kind) for other, _ in shown):
            yield word
    if not any(issubclass(kind, traits.MemoryEffect) for kind, _ in shown) and op.has_trait(
        traits.MemoryEffect
    ):
        yield "effects that depend on the form"
    if (only_on := op.get_trait(rocdl.OnlyOn)) is not None:
        yield from only_on.chips.replace("?", "x").split()
    if (requirement := op.get_trait(nvvm.RequiresSM)) and (chips := requirement.missing_on("")):
        yield chips
