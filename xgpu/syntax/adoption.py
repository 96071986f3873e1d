"""Takes over IR that has xDSL's own classes where xgpu defines an op or an attribute anew."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, ModuleOp, UnitAttr
from xdsl.ir import Attribute, Operation, ParametrizedAttribute, SSAValue, TypeAttribute
from xdsl.irdl import IRDLOperation
from xdsl.utils.exceptions import DiagnosticException

from xgpu.dialects import DIALECTS
from xgpu.support.errors import Error
from xgpu.syntax.parser import parse
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.xdsl_ext.internals import swap_dialects


def adopt(context: Context, module: ModuleOp) -> None:
    """Give `context` xgpu's dialects, and rebuild `module` with them if it has stock ones."""
    swap_dialects(context, DIALECTS)
    if not any(_is_stock(context, kind) for kind in _classes_in(module)):
        return
    for op in module.walk():
        if _is_stock(context, type(op)):
            _respell(op, context.get_op(op.name))
    allowed, context.allow_unregistered = context.allow_unregistered, True
    try:
        text = to_text(module, context, generic=True, aliases=False)
        rebuilt = parse(Source(text, "<the output of xDSL's passes>"), context, check=False)
    finally:
        context.allow_unregistered = allowed
    for old, new in zip(module.walk(), rebuilt.walk(), strict=True):
        new.location = old.location
        for old_value, new_value in zip(_values_of(old), _values_of(new), strict=True):
            new_value.name_hint = old_value.name_hint
    module.attributes = rebuilt.attributes
    module.body.detach_block(module.body.block)
    rebuilt.body.move_blocks(module.body)


def _values_of(op: Operation) -> Iterator[SSAValue]:
    yield from op.results
    yield from (each for region in op.regions for block in region.blocks for each in block.args)


def _classes_in(module: ModuleOp) -> set[type[Operation] | type[Attribute]]:
    classes = set[type[Operation] | type[Attribute]]()
    pending: list[Attribute] = []
    for op in module.walk():
        classes.add(type(op))
        pending += (*op.properties.values(), *op.attributes.values())
        pending += (value.type for value in _values_of(op))
    seen = set[int]()
    while pending:
        if id(attribute := pending.pop()) not in seen:
            seen.add(id(attribute))
            classes.add(type(attribute))
            pending += _parts(attribute)
    return classes


def _parts(attribute: Attribute) -> Iterable[Attribute]:
    if isinstance(attribute, ParametrizedAttribute):
        return attribute.parameters
    if isinstance(attribute, DictionaryAttr):
        return attribute.data.values()
    return cast(ArrayAttr[Attribute], attribute) if isinstance(attribute, ArrayAttr) else ()


def _is_stock(context: Context, kind: type[Operation] | type[Attribute]) -> bool:
    dialect, dot, _ = kind.name.partition(".")
    if not dot or dialect not in DIALECTS or not kind.__module__.startswith("xdsl."):
        return False
    if issubclass(kind, Operation):
        return context.get_optional_op(kind.name) is not kind
    find = (
        context.get_optional_type if issubclass(kind, TypeAttribute) else context.get_optional_attr
    )
    return find(kind.name) is not kind


def _respell(op: Operation, kind: type[Operation]) -> None:
    """Move what xDSL keeps elsewhere than MLIR does."""
    if op.name == "gpu.func" and op.properties.pop("kernel", None) is not None:
        op.attributes["gpu.kernel"] = UnitAttr()
    if not issubclass(kind, IRDLOperation):
        return
    defined = kind.get_irdl_definition().properties
    op.attributes |= {name: op.properties.pop(name) for name in op.properties.keys() - defined}
    op.properties |= {name: op.attributes.pop(name) for name in op.attributes.keys() & defined}
    op.attributes.pop("operandSegmentSizes", None)


class _Diagnostic(Error, DiagnosticException):
    """What `xdsl-opt --verify-diagnostics` catches."""


@contextmanager
def as_diagnostics() -> Generator[None]:
    """For code that xDSL calls: errors become its diagnostics, without xgpu's part of the stack."""
    try:
        yield
    except Error as error:
        diagnostic = _Diagnostic(error.message)
        vars(diagnostic).update(vars(error))
        raise diagnostic from None
