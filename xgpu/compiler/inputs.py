"""The forms in which Python code gives xgpu a module."""

from contextlib import nullcontext
from pathlib import Path
from typing import TypeAlias

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp

from xgpu.dialects import make_context
from xgpu.support.errors import Error
from xgpu.support.limits import room_for_large_input
from xgpu.syntax.adoption import adopt
from xgpu.syntax.parser import parse
from xgpu.syntax.source import Source
from xgpu.syntax.verifier import check_nesting, verify
from xgpu.xdsl_ext.builtin.module import displayable

Input: TypeAlias = str | bytes | Path | Source | ModuleOp


def read_source(source: object) -> Source:
    if isinstance(source, Source):
        return source
    if isinstance(source, Path):
        return Source.read(source)
    if isinstance(source, bytes):
        return Source.decode(source, "<bytes>")
    if not isinstance(source, str):
        raise Error(f"expected MLIR text or a Path, not {type(source).__name__}")
    if source.endswith((".mlir", ".ll", ".bc")) and "\n" not in source and "//" not in source:
        raise Error(f"'{source}' is not MLIR text", hint="to read a file, pass a pathlib.Path")
    return Source.of(source)


def read_input(source: Input) -> Source | ModuleOp:
    return source if isinstance(source, ModuleOp) else read_source(source)


def checked_context(context: object) -> Context:
    """The context that a user gave, or a new one for `None`."""
    if not isinstance(context, Context | None):
        hint = "start from xgpu.make_context()"
        raise Error(f"expected a Context, not {type(context).__name__}", hint=hint)
    return context or make_context()


@room_for_large_input
def own_copy(
    source: Source | ModuleOp, context: Context | None = None, *, may_be_from_xdsl: bool = False
) -> ModuleOp:
    """
    A verified copy of `source` with xgpu's dialects, which the caller may change. A module may
    always be the work of xDSL's passes, and text only if the caller says so.
    """
    if isinstance(source, Source) and source.is_llvm:
        from xgpu.backend.importer import ImportOptions, import_llvm

        # Members are most of C++'s debug information, and no use to a report.
        return import_llvm(source, ImportOptions(drop_composite_elements=True))
    if not isinstance(source, Source):
        check_nesting(source)
        adopt(module := source.clone())
    elif may_be_from_xdsl:
        module = parse(source, checked_context(context), check=False)
    else:
        return parse(source, checked_context(context))
    with source.quoted_in_errors() if isinstance(source, Source) else nullcontext():
        mend_views(module)
        verify(module)
    return displayable(module)


def mend_views(module: ModuleOp) -> None:
    """xDSL's stencil lowering makes subviews that the verifier would refuse."""
    if any(op.name == "memref.subview" for op in module.walk()):
        from xgpu.transforms.fold_alias_ops import fold_stray_views

        fold_stray_views(module)
